foreach(name dense_table key ordering timer_wheel wire)
    oriel_test(base_${name} SOURCES ${name}_test.c LIBRARIES oriel_core)
endforeach()
