/*
 * Functions and operators. Each is one entry in the table at the end of a file in functions/.
 *
 * `row` defines a function. `batch` is an optional shortcut for the storages that are common, which
 * never fails: where a row might, it declines, and the evaluator goes row by row.
 *
 * In Flink's dialect, `parameters` are patterns, which convert nothing that Flink would not:
 *
 *     TYPE_ANY          anything, as it is
 *     TYPE_COMMON       cast to the type that all such arguments share
 *     TYPE_MERGED       the same by ori_merged_type, as COALESCE has it
 *     TYPE_NUMBER       any number, as it is
 *     ORIEL_DOUBLE      any number, cast to DOUBLE
 *     ORIEL_INT64       any integer
 *     TYPE_INT          any integer but a BIGINT
 *     ORIEL_TEXT        any string
 *     ORIEL_TIMESTAMP   a TIMESTAMP or TIMESTAMP_LTZ of any precision
 *     another kind      any type of that kind
 *
 * and `result` is TYPE_COMMON; TYPE_FIRST or TYPE_NUMBER for the type of the first argument;
 * TYPE_ANY if `settle` sets it; or a kind, which stands for its ori_plain_type. The loose dialect
 * reads TYPE_INT as ORIEL_INT64, TYPE_MERGED as TYPE_COMMON and TYPE_FIRST as the first parameter.
 */
#ifndef ORIEL_SQL_EXPRESSION_FUNCTION_H
#define ORIEL_SQL_EXPRESSION_FUNCTION_H

#include "base/vector.h"
#include "sql/expression/expression.h"
#include "sql/speller.h"
#include "sql/syntax/syntax.h"

enum {
    /* As a parameter or a result: the one type that all such arguments can take. */
    TYPE_COMMON = 252,
    TYPE_FIRST = 251,
    TYPE_MERGED = 250,
    ANY_NUMBER_OF = 255,
    LISTED_PARAMETERS = 3,
};

typedef struct row_call {
    const expression *node;
    const oriel_value *arguments;
    size_t row;
    pool *texts; /* for text results, which may also borrow from the arguments */
    oriel_error *err;
    void *state; /* see `state_size` */
} row_call;

typedef struct batch_call {
    const struct function *callee;
    const vector *arguments;
    size_t row_count;
    vector_buffer *room; /* for the cells of the result, but not its `nulls` */
    const expression *node;
    pool *texts;
    void *state;
} batch_call;

typedef enum dialects {
    BOTH_DIALECTS,
    FLINK_ONLY,
    LOOSE_ONLY,
} dialects;

/* What is needed to build expressions in Flink's dialect. The means are in typing.h. */
typedef struct typing {
    pool *store;
    const struct time_zone *zone;
    oriel_error *err;
} typing;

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

    dialects dialects;
    /*
     * Optional, and run only in Flink's dialect, after the patterns and before constants are
     * folded. The operands that could be folded are constants by then. It may change the call (its
     * type, callee, `prepared` and which operands it has) or put another expression in its place,
     * but it may not change an operand, since other trees share those. Data that outlives it goes
     * in the pool, with ori_pool_on_free if it needs a release.
     */
    oriel_status (*settle)(const typing *context, expression **call);
    bool can_run_away; /* it may take long to fail, so it is left to the job, which fails once */
    bool is_volatile;  /* equal arguments may give different results, so it is never folded */

    /* Each evaluator, and so each thread, has this many bytes for each call, zeroed at first. */
    size_t state_size;
    void (*release)(void *state); /* optional; it may find the state still zeroed */
} function;

/* Each table ends with an entry that has no name. */
extern const function ori_arithmetic_functions[];
extern const function ori_collection_functions[];
extern const function ori_comparison_functions[];
extern const function ori_constructor_functions[];
extern const function ori_loose_arithmetic_functions[];
extern const function ori_membership_functions[];
extern const function ori_random_functions[];
extern const function ori_rounding_functions[];
extern const function ori_str_to_map_functions[];
extern const function ori_logic_functions[];
extern const function ori_math_functions[];
extern const function ori_text_functions[];
extern const function ori_text_case_functions[];
extern const function ori_text_code_functions[];
extern const function ori_text_like_functions[];
extern const function ori_text_printf_functions[];
extern const function ori_text_url_functions[];
extern const function ori_time_arithmetic_functions[];
extern const function ori_time_clock_functions[];
extern const function ori_time_conversion_functions[];
extern const function ori_time_field_functions[];
extern const function ori_time_overlap_functions[];
extern const function ori_regex_functions[];
extern const function ori_json_build_functions[];
extern const function ori_json_query_functions[];

/* In any case. NULL if the dialect has none. */
const function *ori_function_find(const char *name, bool is_flink);
void ori_function_offer_names(speller *guess, bool is_flink);
oriel_status ori_function_check_count(const char *name, size_t count, size_t least, size_t most,
                                      place where, oriel_error *err);

/* The parameter that an operand of a call or CASE is given to. */
oriel_type ori_parameter_of(const expression *call, size_t operand);

/* What the binder puts around a value to give it another type. */
typedef enum cast_mode {
    CAST_IMPLICIT, /* refuses to lose a fraction */
    CAST_EXPLICIT,
    CAST_OR_NULL,
} cast_mode;

/* To an integer, a double or a boolean in any mode; to TYPE_NUMBER or text, implicitly only. */
const function *ori_function_cast(oriel_type type, cast_mode mode);

/*
 * Settles a cast from or to a DATE, TIME, timestamp or interval: *cast is a call with its type, its
 * zone and one operand of another type, and needs a callee; if it is left with none, the cast is
 * refused. The target may be STRING but no shorter string. The callee refuses a row that it cannot
 * convert, unless the mode is CAST_OR_NULL.
 */
oriel_status ori_settle_time_cast(const typing *context, expression **cast, cast_mode mode);

/* The `settle` of "+", "-", "*", "/", "unary -", "unary +" and "abs", by the name of the callee,
 * when an operand has one of those types. It must set the type and replace the callee. */
oriel_status ori_settle_time_arithmetic(const typing *context, expression **call);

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

/* Refuses what only the call of an aggregate may have. */
oriel_status ori_check_plain_call(const char *name, const syntax *call, oriel_error *err);

#endif
