/*
 * Functions and operators. Each is one entry in the table at the end of a file in functions/.
 *
 * `row` defines a function. `batch` is an optional shortcut for the storages that are common, which
 * never fails: where a row might, it declines, and the evaluator goes row by row.
 */
#ifndef ORIEL_SQL_EXPRESSION_FUNCTION_H
#define ORIEL_SQL_EXPRESSION_FUNCTION_H

#include "base/vector.h"
#include "sql/expression/expression.h"
#include "sql/speller.h"

enum {
    /* As a parameter or a result: the one type that all such arguments can take. */
    TYPE_COMMON = 252,
    ANY_NUMBER_OF = 255,
    LISTED_PARAMETERS = 3,
};

typedef struct row_call {
    const expression *node;
    const oriel_value *arguments;
    size_t row;
    pool *texts; /* for text results, which may also borrow from the arguments */
    oriel_error *err;
} row_call;

typedef struct batch_call {
    const struct function *callee;
    const vector *arguments;
    size_t row_count;
    vector_buffer *room; /* for the cells of the result, but not its `nulls` */
} batch_call;

typedef enum comparison_kind {
    COMPARES_NOTHING,
    COMPARES_EQUALITY,
    COMPARES_ORDER,
} comparison_kind;

typedef struct function {
    const char *name;
    unsigned least_arguments;
    unsigned most_arguments;
    oriel_type parameters[LISTED_PARAMETERS]; /* the last that is given stands for the rest */
    oriel_type result;

    /* `result` starts as NULL. A row that has no result is refused with ori_fail_row. */
    oriel_status (*row)(const row_call *call, oriel_value *result);
    /* `result` starts with the cells of `room` and the right `nulls`, and needs its storage. */
    bool (*batch)(const batch_call *call, vector *result);

    bool sees_nulls;      /* otherwise a NULL argument gives NULL without a call */
    expression_kind kind; /* if it is not a call, the evaluator computes it itself */
    int variant;          /* for entries that share their code */
    comparison_kind compares;
    double (*real)(double);
} function;

/* Each table ends with an entry that has no name. */
extern const function ori_arithmetic_functions[];
extern const function ori_logic_functions[];
extern const function ori_math_functions[];
extern const function ori_text_functions[];

/* In any case. NULL if there is none. */
const function *ori_function_find(const char *name);
void ori_function_offer_names(speller *guess);

/* What the binder puts around a value to give it another type. */
typedef enum cast_mode {
    CAST_IMPLICIT, /* refuses to lose a fraction */
    CAST_EXPLICIT,
    CAST_OR_NULL,
} cast_mode;

/* To an integer, a double or a boolean in any mode; to TYPE_NUMBER or text, implicitly only. */
const function *ori_function_cast(oriel_type type, cast_mode mode);

/* ---- For those who write functions ---- */

/* A value as a message shows it. */
quoted ori_quote_value(const oriel_value *value);

/* Each refuses the row, and shows the call. */
oriel_status ori_call_fail(const row_call *call, const char *cause);
oriel_status ori_call_overflow(const row_call *call);

/* Makes `result` a text of this length, to be written at the pointer returned; NULL without
 * memory. */
char *ori_call_new_text(const row_call *call, size_t length, oriel_value *result);

/* Whether no row holds text. It reads the cells only if their types vary. */
bool ori_vector_has_only_numbers(const vector *column, size_t count);

/* A vector of numbers as doubles: its own cells, or a copy in `room`. */
const double *ori_vector_reals(const vector *numbers, size_t count, double *room);

#endif
