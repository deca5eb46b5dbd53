if(NOT ORIEL_COMMAND)
    return()
endif()

oriel_test(sql_api SOURCES api_test.c LIBRARIES oriel::sql)
oriel_test(sql_zones SOURCES zones_test.c LIBRARIES oriel::sql api_test_rig)
oriel_test(sql_folds SOURCES folds_test.c LIBRARIES oriel_sql)

foreach(part binder evaluator functions parser)
    oriel_test(sql_${part} SOURCES ${part}_test.c query.c LIBRARIES oriel_sql)
endforeach()

oriel_test(sql_expressions SOURCES recordings_test.c typed_table.c LIBRARIES oriel_sql)
target_compile_definitions(test_sql_expressions
    PRIVATE RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/expressions")

foreach(part typed_batches typed_binder)
    oriel_test(sql_${part} SOURCES ${part}_test.c typed_table.c LIBRARIES oriel_sql)
endforeach()

oriel_test(sql_time_text SOURCES time_text_test.c typed_table.c LIBRARIES oriel_sql)
