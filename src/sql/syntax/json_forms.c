/* The clauses of the JSON functions. json_clauses.h says which operands they become. */
#include <string.h>
#include <strings.h>

#include "sql/syntax/json_clauses.h"
#include "sql/syntax/special_forms.h"

typedef struct fallback {
    const syntax *choice;
    const syntax *otherwise;
} fallback;

static syntax *null_of(parser *p, data_type type, const char *start)
{
    return literal(p, type, (oriel_value){0}, start);
}

/* document_and_path: expression "," expression */
static syntax *parse_document_and_path(parser *p, const char *name)
{
    syntax *call = new_call(p, name);
    add_expression(p, call);
    expect(p, ",");
    add_expression(p, call);
    return call;
}

/* returning: [RETURNING type] */
static syntax *parse_returning(parser *p)
{
    const char *start = here(p);
    return null_of(p, accept(p, "RETURNING") ? ori_type_rule(p) : ori_plain_type(ORIEL_TEXT),
                   start);
}

static json_fallback parse_fallback_kind(parser *p, bool is_query)
{
    if (accept(p, "NULL")) {
        return FALLBACK_NULL;
    }
    if (accept(p, "ERROR")) {
        return FALLBACK_ERROR;
    }
    if (!accept(p, is_query ? "EMPTY" : "DEFAULT")) {
        refuse_token(p, is_query ? "NULL, ERROR, EMPTY or ')'" : "NULL, ERROR, DEFAULT or ')'");
    }
    if (!is_query) {
        return FALLBACK_DEFAULT;
    }
    if (accept(p, "OBJECT")) {
        return FALLBACK_EMPTY_OBJECT;
    }
    expect(p, "ARRAY");
    return FALLBACK_EMPTY_ARRAY;
}

/* fallbacks: { ( NULL | ERROR | DEFAULT expression | EMPTY ARRAY | EMPTY OBJECT )
 *              ON ( EMPTY | ERROR ) } */
static void parse_fallbacks(parser *p, bool is_query, fallback *on_error, fallback *on_empty)
{
    const syntax *nothing = null_of(p, ori_plain_type(ORIEL_NULL), here(p));
    *on_error = *on_empty = (fallback){choice(p, FALLBACK_NULL, here(p)), nothing};
    while (p->status == ORIEL_OK && !at(p, ")")) {
        const char *start = here(p);
        const json_fallback kind = parse_fallback_kind(p, is_query);
        fallback clause = {choice(p, kind, start), nothing};
        if (kind == FALLBACK_DEFAULT) {
            clause.otherwise = ori_expression_rule(p);
        }
        expect(p, "ON");
        if (accept(p, "EMPTY")) {
            *on_empty = clause;
        } else {
            expect(p, "ERROR");
            *on_error = clause;
        }
    }
}

/* json_exists: document_and_path [ ( TRUE | FALSE | UNKNOWN | ERROR ) ON ERROR ] */
syntax *ori_json_exists_rule(parser *p)
{
    syntax *call = parse_document_and_path(p, "json exists");
    const char *start = here(p);
    const json_fallback kind = at(p, "TRUE")      ? FALLBACK_TRUE
                               : at(p, "UNKNOWN") ? FALLBACK_NULL
                               : at(p, "ERROR")   ? FALLBACK_ERROR
                                                  : FALLBACK_FALSE;
    if (kind != FALLBACK_FALSE || at(p, "FALSE")) {
        advance(p);
        expect(p, "ON");
        expect(p, "ERROR");
    }
    add_operand(p, call, choice(p, kind, start));
    return call;
}

/* json_value: document_and_path returning fallbacks */
syntax *ori_json_value_rule(parser *p)
{
    syntax *call = parse_document_and_path(p, "json value");
    const syntax *type = parse_returning(p);
    fallback on_error;
    fallback on_empty;
    parse_fallbacks(p, false, &on_error, &on_empty);
    add_operand(p, call, on_error.choice);
    add_operand(p, call, on_empty.choice);
    add_operand(p, call, type);
    add_operand(p, call, on_error.otherwise);
    add_operand(p, call, on_empty.otherwise);
    return call;
}

/* wrapper: [ ( WITHOUT | WITH [ CONDITIONAL | UNCONDITIONAL ] ) [ARRAY] WRAPPER ] */
static syntax *parse_wrapper(parser *p)
{
    const char *start = here(p);
    json_wrapper kind = WRAPPER_NEVER;
    if (accept(p, "WITH")) {
        kind = accept(p, "CONDITIONAL") ? WRAPPER_UNLESS_ARRAY : WRAPPER_ALWAYS;
        (void)(kind == WRAPPER_ALWAYS && accept(p, "UNCONDITIONAL"));
    }
    if (kind != WRAPPER_NEVER || accept(p, "WITHOUT")) {
        (void)accept(p, "ARRAY");
        expect(p, "WRAPPER");
    }
    return choice(p, kind, start);
}

/* json_query: document_and_path returning wrapper fallbacks */
syntax *ori_json_query_rule(parser *p)
{
    syntax *call = parse_document_and_path(p, "json query");
    const syntax *type = parse_returning(p);
    const syntax *wrapper = parse_wrapper(p);
    fallback on_error;
    fallback on_empty;
    parse_fallbacks(p, true, &on_error, &on_empty);
    add_operand(p, call, on_error.choice);
    add_operand(p, call, on_empty.choice);
    add_operand(p, call, type);
    add_operand(p, call, wrapper);
    return call;
}

static bool at_on_null(const parser *p)
{
    return (at(p, "NULL") || at(p, "ABSENT")) && next_is(p, "ON");
}

/* element: JSON "(" expression ")" | expression */
static void parse_element(parser *p, syntax *call)
{
    const char *start = here(p);
    syntax *value = ori_expression_rule(p);
    const char *name = value != NULL && value->kind == SYNTAX_CALL ? value->name : "";
    const bool is_text = strcasecmp(name, "json") == 0;
    if (is_text) {
        value->name = "json text";
    }
    const bool is_json =
        is_text || strcmp(name, "json object") == 0 || strcmp(name, "json array") == 0;
    add_operand(p, call, choice(p, is_json, start));
    add_operand(p, call, value);
}

/* member: [KEY] expression ( VALUE | ":" | "," ) element */
static void parse_member(parser *p, syntax *call)
{
    (void)(!next_is(p, "VALUE") && !next_is(p, ":") && accept(p, "KEY"));
    add_expression(p, call);
    if (!accept(p, ":") && !accept(p, ",")) {
        expect(p, "VALUE");
    }
    parse_element(p, call);
}

/* constructor: [ part { "," part } ] [ ( NULL | ABSENT ) ON NULL ] */
static syntax *parse_constructor(parser *p, const char *name, void (*part)(parser *, syntax *),
                                 bool keeps_nulls)
{
    syntax *call = new_call(p, name);
    add_operand(p, call, choice(p, keeps_nulls, here(p)));
    if (!at(p, ")") && !at_on_null(p)) {
        do {
            part(p, call);
        } while (accept(p, ","));
    }
    if (at_on_null(p) && call != NULL && call->operands != NULL) {
        call->operands->literal.integer = at(p, "NULL");
        advance(p);
        expect(p, "ON");
        expect(p, "NULL");
    }
    return call;
}

syntax *ori_json_object_rule(parser *p)
{
    return parse_constructor(p, "json object", parse_member, true);
}

syntax *ori_json_array_rule(parser *p)
{
    return parse_constructor(p, "json array", parse_element, false);
}

/* json_test: [ VALUE | SCALAR | ARRAY | OBJECT ] */
const char *ori_json_test_rule(parser *p)
{
    return accept(p, "SCALAR")   ? "is json scalar"
           : accept(p, "ARRAY")  ? "is json array"
           : accept(p, "OBJECT") ? "is json object"
                                 : ((void)accept(p, "VALUE"), "is json value");
}
