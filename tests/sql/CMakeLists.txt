if(NOT ORIEL_COMMAND)
    return()
endif()

foreach(part binder evaluator functions parser)
    oriel_test(sql_${part} SOURCES ${part}_test.c query.c LIBRARIES oriel_sql)
endforeach()
