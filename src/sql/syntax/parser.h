/* Reads SQL into syntax trees, which live in `store` and point into the source. */
#ifndef ORIEL_SQL_SYNTAX_PARSER_H
#define ORIEL_SQL_SYNTAX_PARSER_H

#include "sql/pool.h"
#include "sql/syntax/script.h"

enum {
    /* Bounds the recursion of the parser, and of everything that walks its trees. */
    SYNTAX_DEPTH_LIMIT = 200,
    SCRIPT_SIZE_LIMIT = 1 << 20,
};

/* Both take the whole text. A mistake in it is ORIEL_ERR_INVALID. */
oriel_status ori_parse_expression(pool *store, const sql_text *source, const syntax **out,
                                  oriel_error *err);
oriel_status ori_parse_select_list(pool *store, const sql_text *source, const select_item **out,
                                   oriel_error *err);

/* The same for an expression in Flink's dialect. */
oriel_status ori_parse_flink_expression(pool *store, const sql_text *source, const syntax **out,
                                        oriel_error *err);

/* The statements of a script in Flink's dialect; NULL if it has none. */
oriel_status ori_parse_script(pool *store, const sql_text *source, const statement_syntax **out,
                              oriel_error *err);

#endif
