foreach(name clock order)
    oriel_test(stream_${name} SOURCES ${name}_test.c LIBRARIES oriel_core)
endforeach()
