/* The grammar of what operators work on: literals, names, calls, casts and CASE. */
#include <string.h>

#include "sql/syntax/parser_state.h"

/* name: identifier { "." identifier } */
const char *ori_dotted_name_rule(parser *p)
{
    char *name = NULL;
    size_t length = 0;
    size_t parts = 0;
    do {
        check_depth(p, ++parts);
        if (p->current.kind != TOKEN_WORD && p->current.kind != TOKEN_QUOTED_NAME) {
            refuse_token(p, "a name");
        }
        char *longer = allocate(p, length + p->current.where.text.length + sizeof ".");
        if (longer == NULL) {
            return NULL;
        }
        if (name != NULL) {
            memcpy(longer, name, length);
            longer[length++] = '.';
        }
        name = longer;
        length += ori_token_unquote(&p->current, name + length);
        advance(p);
    } while (accept(p, "."));
    return name;
}

/* call: name "(" [ "*" | [DISTINCT] expression { "," expression } ] ")"
 *       [ FILTER "(" WHERE expression ")" ] */
static syntax *parse_call(parser *p, const char *name, const char *start)
{
    syntax *node = new_call(p, name);
    if (node == NULL) {
        return NULL;
    }
    node->has_star = accept(p, "*");
    if (!node->has_star && !at(p, ")")) {
        node->is_distinct = !(p->is_flink && accept(p, "ALL")) && accept(p, "DISTINCT");
        do {
            add_operand(p, node, ori_expression_rule(p));
        } while (accept(p, ","));
    }
    expect(p, ")");
    if (accept(p, "FILTER")) {
        expect(p, "(");
        expect(p, "WHERE");
        node->filter = ori_expression_rule(p);
        expect(p, ")");
    }
    if (p->is_flink && accept(p, "OVER")) {
        node->over = ori_over_rule(p);
    }
    if (node->filter != NULL) {
        node->height = ori_max_size(node->height, node->filter->height + 1);
    }
    return finish(p, node, start);
}

/* type: BIGINT | INT | INTEGER | DOUBLE [PRECISION] | STRING | VARCHAR | BOOLEAN */
static oriel_type parse_type(parser *p)
{
    static const oriel_field types[] = {
        {"BIGINT", ORIEL_INT64},    {"INT", ORIEL_INT64},   {"INTEGER", ORIEL_INT64},
        {"DOUBLE", ORIEL_DOUBLE},   {"STRING", ORIEL_TEXT}, {"VARCHAR", ORIEL_TEXT},
        {"BOOLEAN", ORIEL_BOOLEAN},
    };
    for (size_t i = 0; i < ORI_COUNT(types); i++) {
        if (accept(p, types[i].name)) {
            (void)(types[i].type == ORIEL_DOUBLE && accept(p, "PRECISION"));
            return types[i].type;
        }
    }
    refuse_token(p, "BIGINT, DOUBLE, STRING or BOOLEAN");
    return ORIEL_NULL;
}

/* cast: ( CAST | TRY_CAST ) "(" expression AS type ")" */
static syntax *parse_cast(parser *p)
{
    const char *start = here(p);
    syntax cast = {.kind = SYNTAX_CAST, .gives_null_on_failure = at(p, "TRY_CAST")};
    advance(p);
    expect(p, "(");
    add_operand(p, &cast, ori_expression_rule(p));
    expect(p, "AS");
    cast.type = p->is_flink ? ori_type_rule(p) : ori_plain_type(parse_type(p));
    expect(p, ")");
    return finish(p, new_node(p, cast), start);
}

/* matches: expression { "," expression }, of which the loose dialect takes one */
static syntax *parse_matches(parser *p, const syntax *subject)
{
    const char *start = here(p);
    syntax *test = binary(p, "=", subject, ori_expression_rule(p), start);
    if (p->is_flink && at(p, ",")) {
        test = unary(p, "or", test, start);
        while (accept(p, ",")) {
            add_operand(p, test, binary(p, "=", subject, ori_expression_rule(p), start));
        }
    }
    return finish(p, test, start);
}

/* case: CASE [expression] WHEN expression THEN expression { WHEN ... } [ELSE expression] END */
static syntax *parse_case(parser *p)
{
    const char *start = here(p);
    advance(p);
    syntax *node = new_node(p, (syntax){.kind = SYNTAX_CASE});
    const syntax *subject = at(p, "WHEN") ? NULL : ori_expression_rule(p);
    expect(p, "WHEN");
    do {
        add_operand(p, node, subject == NULL ? ori_expression_rule(p) : parse_matches(p, subject));
        expect(p, "THEN");
        add_operand(p, node, ori_expression_rule(p));
    } while (accept(p, "WHEN"));
    add_operand(p, node,
                accept(p, "ELSE")
                    ? ori_expression_rule(p)
                    : literal(p, ori_plain_type(ORIEL_NULL), (oriel_value){0}, start));
    expect(p, "END");
    return finish(p, node, start);
}

/* END is left out: columns are called that, and no operand can be mistaken for the keyword. */
static bool at_name(const parser *p)
{
    static const char *const reserved[] = {"AND", "AS",   "BETWEEN", "DISTINCT", "ELSE", "IN",
                                           "IS",  "LIKE", "NOT",     "OR",       "THEN", "WHEN"};
    for (size_t i = 0; i < ORI_COUNT(reserved); i++) {
        if (at(p, reserved[i])) {
            return false;
        }
    }
    return p->current.kind == TOKEN_WORD || p->current.kind == TOKEN_QUOTED_NAME;
}

/* column: identifier { "." identifier }. It leaves a ".*" unread. */
static syntax *parse_column(parser *p)
{
    const char *start = here(p);
    name_part *last = ori_identifier_rule(p);
    syntax column = {.kind = SYNTAX_NAME, .parts = last};
    for (size_t count = 1; last != NULL && !next_is(p, "*") && accept(p, "."); count++) {
        check_depth(p, count);
        last = last->next = ori_identifier_rule(p);
    }
    column.name = last == NULL ? NULL : last->text;
    return finish(p, new_node(p, column), start);
}

/* subquery: query ")" */
syntax *ori_subquery_rule(parser *p, syntax_kind kind, const char *start)
{
    syntax node = {.kind = kind, .query = ori_query_rule(p)};
    expect(p, ")");
    return finish(p, new_node(p, node), start);
}

/* collection: ( ARRAY | MAP ) "[" expression { "," expression } "]" */
static syntax *parse_collection(parser *p)
{
    const char *start = here(p);
    syntax *node = new_call(p, at(p, "MAP") ? "map []" : "array []");
    advance(p);
    expect(p, "[");
    do {
        add_operand(p, node, ori_expression_rule(p));
    } while (accept(p, ","));
    expect(p, "]");
    return finish(p, node, start);
}

/* primary: number | string | NULL | TRUE | FALSE | "(" expression ")" | case | cast | call | name
 */
syntax *ori_primary_rule(parser *p)
{
    const char *start = here(p);
    if (p->current.kind == TOKEN_NUMBER) {
        return ori_number_rule(p, false, start);
    }
    if (p->current.kind == TOKEN_STRING) {
        return ori_string_literal_rule(p);
    }
    if (accept(p, "NULL")) {
        return literal(p, ori_plain_type(ORIEL_NULL), (oriel_value){0}, start);
    }
    if (p->is_flink && accept(p, "UNKNOWN")) {
        return literal(p, ori_plain_type(ORIEL_BOOLEAN), (oriel_value){0}, start);
    }
    bool is_true = accept(p, "TRUE");
    if (is_true || accept(p, "FALSE")) {
        return literal(p, ori_plain_type(ORIEL_BOOLEAN), oriel_int64_value(is_true), start);
    }
    syntax *special = p->is_flink ? ori_special_form_rule(p) : NULL;
    if (special != NULL) {
        return special;
    }
    if (p->is_flink && accept(p, "EXISTS")) {
        expect(p, "(");
        return ori_subquery_rule(p, SYNTAX_EXISTS, start);
    }
    if (accept(p, "(")) {
        if (p->is_flink && ori_at_query(p)) {
            return ori_subquery_rule(p, SYNTAX_SUBQUERY, start);
        }
        syntax *inner = ori_expression_rule(p);
        if (p->is_flink && at(p, ",")) {
            inner = unary(p, "row", inner, start);
            while (accept(p, ",")) {
                add_operand(p, inner, ori_expression_rule(p));
            }
        }
        expect(p, ")");
        return inner;
    }
    if (p->is_flink && (at(p, "ARRAY") || at(p, "MAP")) && next_is(p, "[")) {
        return parse_collection(p);
    }
    if (p->is_flink && at(p, "PI") && !next_is(p, "(") && !next_is(p, ".")) {
        advance(p);
        return finish(p, new_call(p, "pi"), start);
    }
    if (at(p, "CASE")) {
        return parse_case(p);
    }
    if ((at(p, "CAST") || at(p, "TRY_CAST")) && next_is(p, "(")) {
        return parse_cast(p);
    }
    if (p->is_flink && (p->current.kind == TOKEN_QUOTED_NAME ||
                        (p->current.kind == TOKEN_WORD && !next_is(p, "(")))) {
        return parse_column(p);
    }
    if (!at_name(p)) {
        refuse_token(p, "an expression");
        return NULL;
    }
    const char *name = ori_dotted_name_rule(p);
    if (accept(p, "(")) {
        return parse_call(p, name, start);
    }
    return finish(p, new_node(p, (syntax){.kind = SYNTAX_NAME, .name = name}), start);
}
