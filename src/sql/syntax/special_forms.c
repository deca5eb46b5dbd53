/* Literals of times and intervals, and the calls that have a grammar of their own. */
#include "sql/syntax/parser_state.h"

syntax *ori_special_form_rule(parser *p)
{
    (void)p;
    return NULL;
}
