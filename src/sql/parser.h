/* Reads SQL into syntax trees, which live in `store` and point into the source. */
#ifndef ORIEL_SQL_PARSER_H
#define ORIEL_SQL_PARSER_H

#include "sql/pool.h"
#include "sql/syntax.h"

enum {
    /* Bounds the recursion of the parser, and of everything that walks its trees. */
    SYNTAX_DEPTH_LIMIT = 200
};

/* Both take the whole text. A mistake in it is ORIEL_ERR_INVALID. */
oriel_status ori_parse_expression(pool *store, const sql_text *source, const syntax **out,
                                  oriel_error *err);
oriel_status ori_parse_select_list(pool *store, const sql_text *source, const select_item **out,
                                   oriel_error *err);

#endif
