foreach(name clock figures join order read_ahead)
    oriel_test(stream_${name} SOURCES ${name}_test.c LIBRARIES oriel_core)
endforeach()
oriel_test(stream_capture SOURCES capture_test.c random_job.c rig.c supplier.c LIBRARIES oriel_core)

# These see jobs as their users do: through the public headers and the shared object.
find_package(Threads REQUIRED)
add_library(job_test_rig STATIC random_job.c rig.c story.c supplier.c)
target_include_directories(job_test_rig PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(job_test_rig PUBLIC oriel::oriel Threads::Threads)

foreach(name checkpoint counters determinism driving failure idleness jump memory misuse snapshot)
    oriel_test(job_${name} SOURCES ${name}_test.c LIBRARIES job_test_rig)
    set_tests_properties(job_${name} PROPERTIES TIMEOUT 600)
endforeach()
