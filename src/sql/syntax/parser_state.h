/*
 * What the rules of the grammar work with: the token at hand, and the building of nodes.
 *
 * The first failure sticks: from then on the parser sees only the end of the text, so every loop
 * ends, and a rule may return NULL, which the functions that build nodes accept.
 */
#ifndef ORIEL_SQL_SYNTAX_PARSER_STATE_H
#define ORIEL_SQL_SYNTAX_PARSER_STATE_H

#include "sql/syntax/lexer.h"
#include "sql/syntax/parser.h"

typedef struct parser {
    pool *store;
    lexer input;
    token current;
    const char *consumed_end; /* of the token before the current one */
    size_t depth;
    bool is_flink; /* otherwise the dialect is that of columns with no declared types */
    oriel_status status;
    oriel_error *err;
} parser;

typedef syntax *(*rule)(parser *p);

/* ---- Tokens ---- */

static inline void stop(parser *p, oriel_status status)
{
    p->status = status;
    p->current = (token){TOKEN_END, {p->input.source, {p->consumed_end, 0}}};
}

#define refuse(p, where, ...) \
    stop(p, (p)->status != ORIEL_OK ? (p)->status : ori_fail_at((p)->err, where, __VA_ARGS__))

static inline void advance(parser *p)
{
    if (p->status != ORIEL_OK) {
        return;
    }
    p->consumed_end = p->current.where.text.bytes + p->current.where.text.length;
    oriel_status status = ori_lexer_next(&p->input, &p->current, p->err);
    if (status != ORIEL_OK) {
        stop(p, status);
    }
}

static inline bool at(const parser *p, const char *spelling)
{
    return ori_token_is(&p->current, spelling);
}

static inline bool next_is(const parser *p, const char *spelling)
{
    lexer ahead = p->input;
    token next;
    return ori_lexer_next(&ahead, &next, NULL) == ORIEL_OK && ori_token_is(&next, spelling);
}

static inline bool accept(parser *p, const char *spelling)
{
    if (!at(p, spelling)) {
        return false;
    }
    advance(p);
    return true;
}

static inline void refuse_token(parser *p, const char *expected)
{
    const char *advice = at(p, "==")                     ? "; SQL compares with ="
                         : at(p, "&&")                   ? "; SQL has AND"
                         : at(p, ":") && next_is(p, ":") ? "; Flink SQL has CAST(x AS type)"
                                                         : "";
    refuse(p, p->current.where, "expected %s, found %s%s", expected,
           p->current.kind == TOKEN_END ? "the end" : ori_quote(p->current.where.text).text,
           advice);
}

static inline void expect(parser *p, const char *spelling)
{
    if (!accept(p, spelling)) {
        refuse_token(p, ori_quote_string(spelling).text);
    }
}

static inline const char *here(const parser *p)
{
    return p->current.where.text.bytes;
}

static inline place place_from(const parser *p, const char *start)
{
    size_t length = p->consumed_end > start ? (size_t)(p->consumed_end - start) : 0;
    return (place){p->input.source, {start, length}};
}

static inline parser start_parser(pool *store, const sql_text *source, oriel_error *err)
{
    parser p = {.store = store, .input = {source, 0}, .err = err};
    p.current.where = (place){source, {source->text.bytes, 0}};
    advance(&p);
    return p;
}

static inline oriel_status expect_end(parser *p, const char *expected)
{
    if (p->current.kind != TOKEN_END) {
        refuse_token(p, expected);
    }
    return p->status;
}

/* ---- Nodes ---- */

static inline void *allocate(parser *p, size_t size)
{
    if (p->status != ORIEL_OK) {
        return NULL;
    }
    void *block = ori_pool_alloc(p->store, size);
    if (block == NULL) {
        stop(p, ori_fail_nomem(p->err));
    }
    return block;
}

static inline syntax *new_node(parser *p, syntax model)
{
    syntax *node = allocate(p, sizeof *node);
    if (node != NULL) {
        *node = model;
    }
    return node;
}

static inline syntax *new_call(parser *p, const char *name)
{
    return new_node(p, (syntax){.kind = SYNTAX_CALL, .name = name});
}

static inline void check_depth(parser *p, size_t depth)
{
    if (depth > SYNTAX_DEPTH_LIMIT) {
        refuse(p, p->current.where, "this is nested more than %d deep", SYNTAX_DEPTH_LIMIT);
    }
}

/* Adds a copy, since shorthand uses its subject more than once. */
static inline void add_operand(parser *p, syntax *node, const syntax *operand)
{
    syntax *copy = node == NULL || operand == NULL ? NULL : new_node(p, *operand);
    if (copy == NULL) {
        return;
    }
    copy->next = NULL;
    *(node->operands == NULL ? &node->operands : &node->last_operand->next) = copy;
    node->last_operand = copy;
    node->operand_count++;
    node->height = ori_max_size(node->height, copy->height + 1);
    check_depth(p, node->height);
}

/* Gives the node the text from `start` to the last token read. */
static inline syntax *finish(parser *p, syntax *node, const char *start)
{
    if (node != NULL) {
        node->where = place_from(p, start);
    }
    return node;
}

static inline syntax *unary(parser *p, const char *name, const syntax *operand, const char *start)
{
    syntax *node = new_call(p, name);
    add_operand(p, node, operand);
    return finish(p, node, start);
}

static inline syntax *binary(parser *p, const char *name, const syntax *left, const syntax *right,
                             const char *start)
{
    syntax *node = unary(p, name, left, start);
    add_operand(p, node, right);
    return node;
}

static inline syntax *literal(parser *p, data_type type, oriel_value value, const char *start)
{
    syntax model = {.kind = SYNTAX_LITERAL, .type = type, .literal = value};
    return finish(p, new_node(p, model), start);
}

/* Every cycle of rules passes through here. */
static inline syntax *descend(parser *p, rule inner)
{
    check_depth(p, ++p->depth);
    syntax *node = p->status == ORIEL_OK ? inner(p) : NULL;
    p->depth--;
    return node;
}

/* ---- The rules that files share ---- */

/* expressions.c */
syntax *ori_expression_rule(parser *p);
syntax *ori_sum_rule(parser *p); /* stops before a comparison or IN */

/* operands.c */
syntax *ori_primary_rule(parser *p);
syntax *ori_subquery_rule(parser *p, syntax_kind kind, const char *start); /* after its "(" */
const char *ori_dotted_name_rule(parser *p);

/* literals.c. A minus sign belongs to the number, or the least integer could not be written. */
syntax *ori_number_rule(parser *p, bool is_negative, const char *start);
syntax *ori_string_literal_rule(parser *p);

/* special_forms.c: literals of times and intervals, and the calls that have keywords among their
 * arguments or no brackets. NULL, with nothing read, if none starts here. */
syntax *ori_special_form_rule(parser *p);

/* json_forms.c: after IS JSON. It returns the name of the function. */
const char *ori_json_test_rule(parser *p);

/* names.c */
bool ori_at_identifier(const parser *p);
name_part *ori_identifier_rule(parser *p); /* refuses a reserved word, with advice */
const char *ori_string_rule(parser *p);
int32_t ori_count_rule(parser *p, const char *what, int32_t least, int32_t most);

/* types.c */
data_type ori_type_rule(parser *p);

/* queries.c */
bool ori_at_query(const parser *p);
const struct query_syntax *ori_query_rule(parser *p);
const struct over_syntax *ori_over_rule(parser *p); /* after OVER */

#endif
