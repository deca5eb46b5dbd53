foreach(name collision dense_table key ordering timer_wheel wire)
    oriel_test(base_${name} SOURCES ${name}_test.c LIBRARIES oriel_core)
endforeach()
target_include_directories(test_base_collision SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
