/*
 * An expression as it was written, before any name is looked up.
 *
 * Operators are calls of functions with names such as "+" and "is null". The parser spells out
 * shorthand: BETWEEN, CASE with a subject and the negated predicates have no nodes of their own.
 */
#ifndef ORIEL_SQL_SYNTAX_SYNTAX_H
#define ORIEL_SQL_SYNTAX_SYNTAX_H

#include "io/data_type.h"
#include "sql/diagnostic.h"

typedef enum syntax_kind {
    SYNTAX_LITERAL,
    SYNTAX_NAME,
    SYNTAX_CALL,
    SYNTAX_CAST,
    SYNTAX_CASE, /* condition, result, condition, result ... and the result of ELSE */
    SYNTAX_IN,   /* the subject, then the members, which the loose dialect has only as literals */

    /* Only in Flink's dialect. */
    SYNTAX_SUBQUERY,    /* one that stands for a value */
    SYNTAX_EXISTS,      /* has a `query` */
    SYNTAX_IN_SUBQUERY, /* the subject, and a `query` */
} syntax_kind;

typedef struct name_part {
    const char *text;
    place where;
    struct name_part *next;
} name_part;

typedef struct syntax {
    syntax_kind kind;
    place where;
    size_t height;    /* 0 for a leaf */
    const char *name; /* of a column, with its parts joined by dots; or of a function */

    const name_part *parts; /* of a column */
    const struct query_syntax *query;

    data_type type; /* of a literal, or the target of a cast */
    oriel_value literal;
    bool gives_null_on_failure; /* TRY_CAST */

    struct syntax *operands; /* the first, and the others through `next` */
    struct syntax *last_operand;
    size_t operand_count;
    struct syntax *next;

    /* What only the call of an aggregate may have. */
    bool has_star;
    bool is_distinct;
    struct syntax *filter;
    const struct over_syntax *over;
} syntax;

typedef struct select_item {
    const syntax *value;
    const char *name; /* the one after AS, or else the text of the value */
    struct select_item *next;
} select_item;

#endif
