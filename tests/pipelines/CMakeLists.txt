add_executable(pipeline-runner
    oriel/feed.c
    oriel/functions.c
    oriel/input.c
    oriel/main.c
    oriel/parts.c
    oriel/recorder.c
    oriel/timers.c
    oriel/two_inputs.c
    oriel/watermarks.c
    oriel/windows.c
)
target_link_libraries(pipeline-runner PRIVATE oriel::oriel)
set_target_properties(pipeline-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(ORIEL_TESTS)
    add_test(NAME pipelines
             COMMAND "${ORIEL_PYTHON}" check.py $<TARGET_FILE:pipeline-runner> input.csv
                     recording.txt.gz
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endif()
