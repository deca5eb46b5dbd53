add_library(scenario_player STATIC
    operator/runner/definition.c
    operator/runner/functions.c
    operator/runner/player.c
    operator/runner/scenario.c
    operator/runner/support.c
    operator/runner/user_triggers.c
    operator/runner/words.c
)
target_link_libraries(scenario_player PUBLIC oriel::oriel m)

add_executable(scenario-runner operator/runner/main.c)
target_link_libraries(scenario-runner PRIVATE scenario_player)
set_target_properties(scenario-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(NOT ORIEL_TESTS)
    return()
endif()

function(conformance_test name runner_options)
    add_test(NAME conformance_${name}
             COMMAND "${ORIEL_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/operator/check.py" --ordered
                     --departures "'$<TARGET_FILE:scenario-runner>' ${runner_options}")
endfunction()

conformance_test(picked "")
conformance_test(picked_batches "--batches")
conformance_test(picked_restarts "--restart-every 1")
conformance_test(general "--general")
conformance_test(general_batches "--general --batches")
conformance_test(general_restarts "--general --restart-every 1")

oriel_test(allocation_failures SOURCES operator/allocation_failures_test.c
           LIBRARIES scenario_player)
target_compile_definitions(test_allocation_failures PRIVATE
                           EXAMPLES_PATH="${CMAKE_CURRENT_SOURCE_DIR}/operator/cases/examples.txt")
