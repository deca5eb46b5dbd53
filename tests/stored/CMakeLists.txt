oriel_test(stored_snapshots SOURCES snapshots_test.c kinds.c LIBRARIES oriel::oriel)
target_compile_definitions(test_stored_snapshots PRIVATE
                           RELEASES="${CMAKE_CURRENT_SOURCE_DIR}/snapshots")

if(ORIEL_COMMAND)
    add_test(NAME stored_checkpoints
             COMMAND "${ORIEL_PYTHON}" -B -m pytest -q -p no:cacheprovider
                     "${CMAKE_CURRENT_SOURCE_DIR}/test_checkpoints.py")
    set_tests_properties(stored_checkpoints PROPERTIES ENVIRONMENT
        "ORIEL_BINARY=$<TARGET_FILE:oriel_command>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/crash")
endif()
