/* The rules behind ori_special_form_rule. */
#ifndef ORIEL_SQL_SYNTAX_SPECIAL_FORMS_H
#define ORIEL_SQL_SYNTAX_SPECIAL_FORMS_H

#include "sql/syntax/parser_state.h"

/* time_literals.c. NULL, with nothing read, if no such literal starts here. */
syntax *ori_time_literal_rule(parser *p);

/* json_forms.c. Each reads what stands between the brackets. */
syntax *ori_json_exists_rule(parser *p);
syntax *ori_json_value_rule(parser *p);
syntax *ori_json_query_rule(parser *p);
syntax *ori_json_object_rule(parser *p);
syntax *ori_json_array_rule(parser *p);

/* The keyword that was read from `start` on, as an operand. */
static inline syntax *choice(parser *p, int64_t which, const char *start)
{
    return literal(p, ori_plain_type(TYPE_INT), oriel_int64_value(which), start);
}

static inline void add_expression(parser *p, syntax *call)
{
    add_operand(p, call, ori_expression_rule(p));
}

#endif
