add_library(oriel_sql STATIC
    aggregates.c
    binder.c
    coercion.c
    comparands.c
    diagnostic.c
    evaluator.c
    evaluators.c
    expression.c
    function.c
    functions_arithmetic.c
    functions_cast.c
    functions_logic.c
    functions_math.c
    functions_text.c
    lexer.c
    parser.c
    scope.c
    speller.c
)
target_link_libraries(oriel_sql PUBLIC oriel_io)
oriel_warnings(oriel_sql)
