if(NOT ORIEL_COMMAND)
    return()
endif()

if(ORIEL_METRICS)
    list(APPEND optional_parts metrics)
endif()

foreach(part checkpoints signals ${optional_parts} docs failures follow input kafka_options live memory_limit output part_files real_data sql sql_connectors sql_errors sql_random sql_real_data sql_recordings threads triggers windows)
    add_test(NAME cli_${part}
             COMMAND "${ORIEL_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider
                     "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
    set_tests_properties(cli_${part} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "ORIEL_BINARY=$<TARGET_FILE:oriel_command>")
endforeach()
set_tests_properties(cli_real_data cli_sql_real_data
                     PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
