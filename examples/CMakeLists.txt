# A project of its own against an installed oriel, and part of oriel's own build.
cmake_minimum_required(VERSION 3.22)
project(oriel_examples LANGUAGES C)
if(PROJECT_IS_TOP_LEVEL)
    find_package(oriel REQUIRED)
    enable_testing()
endif()

function(example name library)
    add_executable(example_${name} ${name}.c)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE ${library})
    if(COMMAND oriel_warnings)
        oriel_warnings(example_${name})
    endif()
endfunction()

function(checked_example name library)
    example(${name} ${library})
    add_test(NAME example_${name}
             COMMAND sh -c [["$1" > "$1.out" && diff -u "$2" "$1.out"]] sh
                     $<TARGET_FILE:example_${name}>
                     "${CMAKE_CURRENT_SOURCE_DIR}/expected/${name}.txt")
endfunction()

foreach(name tumbling late_sessions custom_trigger custom_aggregate snapshot
        daily_spending active_users unpaid_orders checkpoints)
    checked_example(${name} oriel::oriel)
endforeach()
if(TARGET oriel::sql)
    checked_example(monthly_bills oriel::sql)
    checked_example(sql oriel::sql)
endif()

example(wordcount oriel::oriel)
add_test(NAME example_wordcount
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-wordcount" $<TARGET_FILE:example_wordcount>)
