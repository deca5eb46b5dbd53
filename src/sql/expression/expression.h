/*
 * A bound expression: names are columns, every node has a type, and each operand has the type that
 * its user needs. Once bound it never changes, so threads may share it.
 */
#ifndef ORIEL_SQL_EXPRESSION_EXPRESSION_H
#define ORIEL_SQL_EXPRESSION_EXPRESSION_H

#include "io/data_type.h"
#include "sql/diagnostic.h"
#include "sql/pool.h"

/* Beside the public types and TYPE_ANY. To the other layers, both are TYPE_ANY. */
enum {
    TYPE_NUMBER = 254,  /* an integer or a double, value by value */
    TYPE_VERBATIM = 253 /* as TYPE_ANY, but codes such as 007 stay text */
};

typedef enum expression_kind {
    EXPRESSION_CALL,
    EXPRESSION_CONSTANT,
    EXPRESSION_COLUMN,
    EXPRESSION_IN,

    /* A row reaches an operand of these only if the ones before it have not settled the result. */
    EXPRESSION_AND,
    EXPRESSION_OR,
    EXPRESSION_CASE, /* condition, result, condition, result ... and the result of ELSE */
    EXPRESSION_COALESCE,
} expression_kind;

typedef struct expression {
    expression_kind kind;
    data_type type;
    place where;

    const struct function *callee;
    /* A job has only one. In Flink's dialect, every call has that of the session. */
    const struct time_zone *zone;
    /* What the callee's `settle` worked out. Equality ignores it, so it must follow from the
     * callee, the type and the operands. */
    const void *prepared;

    /* The one value of a constant; the set of IN, sorted, so with any NULL first; or a callee's
     * own. */
    const oriel_value *values;
    size_t value_count;

    size_t column;
    const char *column_name; /* NULL for the result of an aggregate */
    bool is_undeclared;      /* the column will be read as whatever type the binder leaves here */
    /* Optional, of a ROW: what gives each field without unpacking the whole. */
    struct expression *const *members;

    size_t operand_count;
    struct expression *operands[];
} expression;

/* Zeroed but for the arguments, or NULL without memory. */
expression *ori_expression_new(pool *store, expression_kind kind, place where,
                               size_t operand_count);

/* It shares the operands. NULL without memory. */
expression *ori_expression_copy(pool *store, const expression *node);

/* Whether the two compute the same, however they were spelt. */
bool ori_expression_equal(const expression *a, const expression *b);

/* The type of a column that holds the expression's values. */
oriel_type ori_expression_field_type(const expression *node);

/* Its memory comes from the `mem` of the pool that holds the expressions. */
typedef ORI_ARRAY(const expression *) expression_list;

/* False without memory. */
bool ori_expression_list_add(expression_list *list, pool *store, const expression *node);

/* Finds an equal expression in the list, or else adds this one. */
bool ori_expression_list_intern(expression_list *list, pool *store, const expression *node,
                                size_t *index);

void ori_expression_list_free(expression_list *list, pool *store);

#endif
