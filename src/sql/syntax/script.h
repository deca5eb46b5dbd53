/* Queries and statements as they were written. Lists are linked through `next`. The name of
 * a table has that of its database as its `next`, if one was written. */
#ifndef ORIEL_SQL_SYNTAX_SCRIPT_H
#define ORIEL_SQL_SYNTAX_SCRIPT_H

#include "sql/syntax/syntax.h"

/* One of a list after SELECT, ORDER BY, PARTITION BY or VALUES, or a table function's argument. */
typedef struct item_syntax {
    const syntax *value;      /* NULL for a star */
    const name_part *star_of; /* the t of t.* */
    const name_part *alias;   /* or the name before => */
    bool is_descending;
    bool has_nulls_last;
    place where;
    struct item_syntax *next;
} item_syntax;

typedef struct over_syntax {
    const item_syntax *partition;
    const item_syntax *order;
} over_syntax;

/* 'key' = 'value' */
typedef struct option_syntax {
    const char *key;
    const char *value;
    place key_place;
    place value_place;
    struct option_syntax *next;
} option_syntax;

typedef enum window_form {
    FORM_TUMBLE,
    FORM_HOP,
    FORM_CUMULATE,
    FORM_SESSION,
} window_form;

static inline const char *ori_form_name(window_form form)
{
    static const char *const names[] = {"TUMBLE", "HOP", "CUMULATE", "SESSION"};
    return names[form];
}

typedef enum join_kind {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SEMI, /* these two are written with IN and EXISTS */
    JOIN_ANTI,
} join_kind;

typedef enum from_kind {
    FROM_NAME,
    FROM_QUERY,
    FROM_WINDOWS,
    FROM_JOIN,
    FROM_UNNEST,
} from_kind;

typedef struct from_syntax {
    from_kind kind;
    place where;
    const name_part *alias;
    const name_part *column_aliases;

    const name_part *name;
    const option_syntax *hinted_options;
    const struct query_syntax *query;

    const struct from_syntax *left; /* or the table of a table function */
    const struct from_syntax *right;
    join_kind join;
    const syntax *value; /* the condition of a join, or what UNNEST takes */
    const name_part *using_columns;
    bool has_ordinality;

    window_form form;
    const item_syntax *partition;
    const name_part *time_column;
    const item_syntax *intervals;
} from_syntax;

typedef enum group_kind {
    GROUP_VALUE, /* a call of "row" is a list of values, and NULL an empty one */
    GROUP_ROLLUP,
    GROUP_CUBE,
    GROUP_SETS,
} group_kind;

typedef struct group_syntax {
    group_kind kind;
    place where;
    const syntax *value;
    const struct group_syntax *members;
    struct group_syntax *next;
} group_syntax;

typedef struct named_query {
    const name_part *name;
    const name_part *columns;
    const struct query_syntax *query;
    struct named_query *next;
} named_query;

typedef enum query_kind {
    QUERY_SELECT,
    QUERY_UNION_ALL,
    QUERY_VALUES,
} query_kind;

typedef struct query_syntax {
    query_kind kind;
    place where;
    const named_query *with;

    bool is_distinct;
    const item_syntax *items; /* or the rows of VALUES */
    const from_syntax *from;
    const syntax *condition;
    const group_syntax *groups;
    const syntax *having;
    const syntax *qualify;

    const struct query_syntax *branches; /* a query in brackets is a union of one */
    struct query_syntax *next;

    const item_syntax *order;
    place limit_place; /* zeroed if there is no LIMIT */
    int64_t limit;
} query_syntax;

typedef struct column_syntax {
    const name_part *name;
    data_type type;
    const syntax *computed;
    const char *metadata_key;
    bool is_virtual;
    struct column_syntax *next;
} column_syntax;

typedef enum statement_kind {
    STATEMENT_CREATE_TABLE,
    STATEMENT_CREATE_VIEW,
    STATEMENT_DROP_TABLE,
    STATEMENT_DROP_VIEW,
    STATEMENT_CREATE_DATABASE,
    STATEMENT_USE,
    STATEMENT_SET,
    STATEMENT_RESET,
    STATEMENT_SELECT,
    STATEMENT_INSERT,
    STATEMENT_SET_OF_INSERTS,
} statement_kind;

/* What a table takes from the one that it is LIKE. */
typedef enum like_feature {
    LIKE_GENERATED,
    LIKE_METADATA,
    LIKE_OPTIONS,
    LIKE_PARTITIONS,
    LIKE_WATERMARKS,
    LIKE_FEATURE_COUNT,
} like_feature;

typedef enum merging {
    INCLUDING,
    EXCLUDING,
    OVERWRITING,
} merging;

typedef struct statement_syntax {
    statement_kind kind;
    place where;
    bool is_explained;

    const name_part *name;
    bool is_temporary;
    bool is_conditional; /* IF [NOT] EXISTS */
    const column_syntax *columns;
    const name_part *watermark_column;
    const syntax *watermark;
    const name_part *partition_columns;
    const name_part *like;
    merging mergings[LIKE_FEATURE_COUNT];
    const option_syntax *options; /* also of SET and RESET, and those that INSERT hints at */

    const name_part *column_names; /* of a view, or after INSERT */
    const query_syntax *query;
    bool overwrites;
    const struct statement_syntax *inserts;
    struct statement_syntax *next;
} statement_syntax;

#endif
