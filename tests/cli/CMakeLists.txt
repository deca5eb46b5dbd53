if(NOT ORIEL_COMMAND)
    return()
endif()

file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
list(TRANSFORM parts REPLACE "^test_(.*)[.]py$" "\\1")
if(NOT ORIEL_METRICS)
    list(REMOVE_ITEM parts metrics)
endif()

foreach(part ${parts})
    add_test(NAME cli_${part}
             COMMAND "${ORIEL_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider
                     "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
    set_tests_properties(cli_${part} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "ORIEL_BINARY=$<TARGET_FILE:oriel_command>")
    if(part MATCHES real_data)
        set_tests_properties(cli_${part} PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
    endif()
endforeach()
