add_library(faults MODULE faults.c)
set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default COMPILE_OPTIONS "" LINK_OPTIONS "")

foreach(part faults kills)
    add_test(NAME crash_${part}
             COMMAND "${ORIEL_PYTHON}" -B -m pytest -q -p no:cacheprovider
                     "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
    set_tests_properties(crash_${part} PROPERTIES TIMEOUT 900 ENVIRONMENT
        "ORIEL_BINARY=$<TARGET_FILE:oriel_command>;ORIEL_FAULTS=$<TARGET_FILE:faults>")
endforeach()
