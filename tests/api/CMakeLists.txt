# These see the library as its users do: the public headers and the shared object.
add_library(api_test_rig STATIC rig.c)
target_include_directories(api_test_rig PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(api_test_rig PUBLIC oriel::oriel)

foreach(name assigner batch clock extensions failure function owned_state snapshot spec)
    oriel_test(api_${name} SOURCES ${name}_test.c LIBRARIES api_test_rig)
endforeach()
