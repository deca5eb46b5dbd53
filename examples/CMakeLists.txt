function(example name)
    add_executable(example_${name} ${name}.c)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    if(name IN_LIST needing_sql)
        target_link_libraries(example_${name} PRIVATE oriel::sql)
    endif()
    target_link_libraries(example_${name} PRIVATE oriel::oriel)
    oriel_warnings(example_${name})
endfunction()

if(ORIEL_COMMAND)
    set(needing_sql monthly_bills sql)
endif()
foreach(name tumbling late_sessions custom_trigger custom_aggregate snapshot
        daily_spending active_users unpaid_orders checkpoints ${needing_sql})
    example(${name})
    if(ORIEL_TESTS)
        add_test(NAME example_${name}
                 COMMAND sh -c [["$1" > "$1.out" && diff -u "$2" "$1.out"]] sh
                         $<TARGET_FILE:example_${name}>
                         "${CMAKE_CURRENT_SOURCE_DIR}/expected/${name}.txt")
    endif()
endforeach()

example(wordcount)
if(ORIEL_TESTS)
    add_test(NAME example_wordcount
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-wordcount" $<TARGET_FILE:example_wordcount>)
endif()
