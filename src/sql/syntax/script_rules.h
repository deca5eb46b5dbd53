/* What the grammars of queries, of tables in them and of statements share. */
#ifndef ORIEL_SQL_SYNTAX_SCRIPT_RULES_H
#define ORIEL_SQL_SYNTAX_SCRIPT_RULES_H

#include "sql/syntax/parser_state.h"
#include "sql/syntax/script.h"

static inline bool accept_two(parser *p, const char *first, const char *second)
{
    return at(p, first) && next_is(p, second) && accept(p, first) && accept(p, second);
}

static inline void refuse_lacking(parser *p, const char *feature)
{
    refuse(p, p->current.where, "oriel does not support %s", feature);
}

/* queries.c */
item_syntax *ori_value_item_rule(parser *p);

/* tables.c */
const from_syntax *ori_from_rule(parser *p);
const name_part *ori_table_name_rule(parser *p);
const name_part *ori_names_rule(parser *p);
const option_syntax *ori_options_rule(parser *p);
const option_syntax *ori_hinted_options_rule(parser *p); /* just after a table's name */

#endif
