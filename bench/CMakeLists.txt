add_library(bench_harness STATIC harness.c)
target_link_libraries(bench_harness PUBLIC oriel::oriel)
oriel_warnings(bench_harness)

function(bench_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE bench_harness)
    oriel_warnings(${name})
endfunction()

bench_program(bids bids.c)
bench_program(scaling scaling.c)
bench_program(oriel-bench operator.c)
set_target_properties(oriel-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
