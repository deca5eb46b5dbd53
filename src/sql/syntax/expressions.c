/* The grammar of operators, by recursive descent, with each function under its rule. */
#include "sql/syntax/parser.h"

#include <string.h>

#include "sql/syntax/parser_state.h"

static syntax *parse_not(parser *p);
static syntax *parse_or(parser *p);

syntax *ori_expression_rule(parser *p)
{
    return descend(p, parse_or);
}

/* ---- Operators, from the tightest to the loosest ---- */

/* selection: primary { "[" expression "]" | "." identifier }. It leaves a ".*" unread. */
static syntax *parse_selection(parser *p)
{
    const char *start = here(p);
    syntax *node = ori_primary_rule(p);
    while (p->is_flink && (at(p, "[") || (at(p, ".") && !next_is(p, "*")))) {
        const syntax *index = NULL;
        if (accept(p, "[")) {
            index = ori_expression_rule(p);
            expect(p, "]");
        } else {
            advance(p);
            const char *name_start = here(p);
            const name_part *name = ori_identifier_rule(p);
            index = name == NULL
                        ? NULL
                        : literal(p, ori_plain_type(ORIEL_TEXT),
                                  oriel_text_value(name->text, strlen(name->text)), name_start);
        }
        node = binary(p, "item", node, index, start);
    }
    return node;
}

/* signed: ( "-" | "+" ) signed | selection. Flink also takes a NOT here, as in a = NOT b. */
static syntax *parse_signed(parser *p)
{
    const char *start = here(p);
    bool is_negative = accept(p, "-");
    if (!is_negative && !accept(p, "+")) {
        return p->is_flink && at(p, "NOT") ? parse_not(p) : parse_selection(p);
    }
    if (p->current.kind == TOKEN_NUMBER) {
        return ori_number_rule(p, is_negative, start);
    }
    return unary(p, is_negative ? "unary -" : "unary +", descend(p, parse_signed), start);
}

/* `operators` ends with NULL, which is also the answer if none is there. */
static const char *accept_one_of(parser *p, const char *const *operators)
{
    while (*operators != NULL && !accept(p, *operators)) {
        operators++;
    }
    return *operators;
}

static syntax *parse_left_to_right(parser *p, const char *const *operators, rule operand)
{
    const char *start = here(p);
    syntax *left = operand(p);
    for (const char *name; (name = accept_one_of(p, operators)) != NULL;) {
        left = binary(p, name, left, operand(p), start);
    }
    return left;
}

/* product: signed { ( "*" | "/" | "%" | "||" ) signed }. Flink binds || as tightly as this. */
static syntax *parse_product(parser *p)
{
    return parse_left_to_right(p, (const char *const[]){"*", "/", "%", "||", NULL}, parse_signed);
}

/* sum: product { ( "+" | "-" ) product } */
static syntax *parse_sum(parser *p)
{
    return parse_left_to_right(p, (const char *const[]){"+", "-", NULL}, parse_product);
}

syntax *ori_sum_rule(parser *p)
{
    return descend(p, parse_sum);
}

/* in: "(" expression { "," expression } ")" */
static syntax *parse_in(parser *p, const syntax *subject, const char *start)
{
    syntax list = {.kind = SYNTAX_IN};
    bool has_only_literals = true;
    add_operand(p, &list, subject);
    expect(p, "(");
    if (p->is_flink && ori_at_query(p)) {
        syntax *test = ori_subquery_rule(p, SYNTAX_IN_SUBQUERY, start);
        add_operand(p, test, subject);
        return test;
    }
    do {
        const syntax *member = ori_expression_rule(p);
        has_only_literals &= member != NULL && member->kind == SYNTAX_LITERAL;
        add_operand(p, &list, member);
    } while (accept(p, ","));
    expect(p, ")");
    if (p->is_flink || has_only_literals || list.operands == NULL) {
        return finish(p, new_node(p, list), start);
    }
    syntax *any = new_call(p, "or");
    for (const syntax *member = list.operands->next; member != NULL; member = member->next) {
        add_operand(p, any, binary(p, "=", subject, member, start));
    }
    return finish(p, any, start);
}

static syntax *between(parser *p, const syntax *subject, const syntax *low, const syntax *high,
                       const char *start)
{
    return binary(p, "and", binary(p, ">=", subject, low, start),
                  binary(p, "<=", subject, high, start), start);
}

/* between: [SYMMETRIC | ASYMMETRIC] sum AND sum */
static syntax *parse_between(parser *p, const syntax *subject, const char *start)
{
    const bool is_symmetric = p->is_flink && !accept(p, "ASYMMETRIC") && accept(p, "SYMMETRIC");
    const syntax *first = parse_sum(p);
    expect(p, "AND");
    const syntax *second = parse_sum(p);
    syntax *test = between(p, subject, first, second, start);
    return is_symmetric ? binary(p, "or", test, between(p, subject, second, first, start), start)
                        : test;
}

static bool at_test(const parser *p)
{
    if (at(p, "NOT")) {
        /* In a table's definition, NOT NULL or NOT ENFORCED may follow an expression. */
        return !p->is_flink || (!next_is(p, "NULL") && !next_is(p, "ENFORCED"));
    }
    return at(p, "IN") || at(p, "BETWEEN") || at(p, "LIKE") ||
           (p->is_flink && (at(p, "SIMILAR") || at(p, "ILIKE") || at(p, "RLIKE")));
}

/* test: IN in | BETWEEN between | ( LIKE | SIMILAR TO ) sum [ESCAPE sum] */
static syntax *parse_test(parser *p, const syntax *subject, const char *start)
{
    if (accept(p, "IN")) {
        return parse_in(p, subject, start);
    }
    if (accept(p, "BETWEEN")) {
        return parse_between(p, subject, start);
    }
    const bool is_similar = p->is_flink && accept(p, "SIMILAR");
    if (is_similar) {
        expect(p, "TO");
    } else if (p->is_flink && (at(p, "ILIKE") || at(p, "RLIKE"))) {
        refuse(p, p->current.where, "Flink SQL has no %s",
               at(p, "ILIKE") ? "ILIKE; use LOWER(text) LIKE" : "RLIKE; use REGEXP(text, pattern)");
    } else if (!accept(p, "LIKE")) {
        refuse_token(p, "IN, BETWEEN or LIKE");
    }
    syntax *like = binary(p, is_similar ? "similar to" : "like", subject, parse_sum(p), start);
    if (accept(p, "ESCAPE")) {
        add_operand(p, like, parse_sum(p));
    }
    return finish(p, like, start);
}

static syntax *parse_negatable_test(parser *p, const syntax *subject, const char *start)
{
    return accept(p, "NOT") ? unary(p, "not", parse_test(p, subject, start), start)
                            : parse_test(p, subject, start);
}

/* tested: sum [OVERLAPS sum] { [NOT] test } */
static syntax *parse_tested(parser *p)
{
    const char *start = here(p);
    syntax *node = parse_sum(p);
    if (accept(p, "OVERLAPS")) {
        node = binary(p, "overlaps with", node, parse_sum(p), start);
    }
    while (at_test(p)) {
        node = parse_negatable_test(p, node, start);
    }
    return node;
}

/* is: [NOT] ( NULL | TRUE | FALSE | UNKNOWN | DISTINCT FROM tested ), the last two in Flink's */
static syntax *parse_is(parser *p, const syntax *subject, const char *start)
{
    const bool is_negated = accept(p, "NOT");
    if (p->is_flink && accept(p, "DISTINCT")) {
        expect(p, "FROM");
        syntax *same = binary(p, "is not distinct from", subject, parse_tested(p), start);
        return is_negated ? same : unary(p, "not", same, start);
    }
    const char *name = accept(p, "NULL")                     ? "is null"
                       : accept(p, "TRUE")                   ? "is true"
                       : accept(p, "FALSE")                  ? "is false"
                       : p->is_flink && accept(p, "UNKNOWN") ? "is unknown"
                                                             : NULL;
    if (name == NULL && p->is_flink && accept(p, "JSON")) {
        name = ori_json_test_rule(p);
    } else if (name == NULL) {
        refuse_token(p, "NULL, TRUE or FALSE");
    }
    syntax *test = unary(p, name, subject, start);
    return is_negated ? unary(p, "not", test, start) : test;
}

static const char *const comparisons[] = {"=", "<>", "!=", "<", "<=", ">", ">=", NULL};

/* predicate: sum [ comparison sum | [NOT] test ] { IS is } */
static syntax *parse_loose_predicate(parser *p)
{
    const char *start = here(p);
    syntax *node = parse_sum(p);
    const char *name = accept_one_of(p, comparisons);
    if (name != NULL) {
        node = binary(p, name, node, parse_sum(p), start);
    } else if (at_test(p)) {
        node = parse_negatable_test(p, node, start);
    }
    while (accept(p, "IS")) {
        node = parse_is(p, node, start);
    }
    return node;
}

/* compared: tested | ( SOME | ANY | ALL ) "(" expression { "," expression } ")" */
static syntax *parse_compared(parser *p, const char *name, const syntax *left, const char *start)
{
    if (!(at(p, "SOME") || at(p, "ANY") || at(p, "ALL")) || !next_is(p, "(")) {
        return binary(p, name, left, parse_tested(p), start);
    }
    const place quantifier = p->current.where;
    syntax *chain = new_call(p, at(p, "ALL") ? "and" : "or");
    advance(p);
    expect(p, "(");
    if (ori_at_query(p)) {
        refuse(p, quantifier, "oriel does not support %s with a subquery",
               ori_quote(quantifier.text).text);
    }
    do {
        add_operand(p, chain, binary(p, name, left, ori_expression_rule(p), start));
    } while (accept(p, ","));
    expect(p, ")");
    return finish(p, chain, start);
}

/* predicate: tested { comparison compared | IS is } */
static syntax *parse_predicate(parser *p)
{
    const char *start = here(p);
    syntax *node = parse_tested(p);
    for (;;) {
        if (at(p, "!=")) {
            refuse(p, p->current.where, "Flink SQL has no !=; write <>");
        }
        const char *name = accept_one_of(p, comparisons);
        if (name != NULL) {
            node = parse_compared(p, name, node, start);
        } else if (accept(p, "IS")) {
            node = parse_is(p, node, start);
        } else {
            return node;
        }
    }
}

/* not: NOT not | predicate */
static syntax *parse_not(parser *p)
{
    const char *start = here(p);
    if (accept(p, "NOT")) {
        return unary(p, "not", descend(p, parse_not), start);
    }
    return p->is_flink ? parse_predicate(p) : parse_loose_predicate(p);
}

/* All the operands go in one node, so that a long chain is not a deep tree. */
static syntax *parse_chain(parser *p, const char *keyword, rule operand)
{
    const char *start = here(p);
    syntax *first = operand(p);
    if (!at(p, keyword)) {
        return first;
    }
    syntax *chain = unary(p, keyword, first, start);
    while (accept(p, keyword)) {
        add_operand(p, chain, operand(p));
    }
    return finish(p, chain, start);
}

/* and: not { AND not } */
static syntax *parse_and(parser *p)
{
    return parse_chain(p, "and", parse_not);
}

/* expression: and { OR and } */
static syntax *parse_or(parser *p)
{
    return parse_chain(p, "or", parse_and);
}

/* ---- Whole texts ---- */

/* item: expression [AS name] */
static select_item *parse_select_item(parser *p)
{
    const char *start = here(p);
    const syntax *value = ori_expression_rule(p);
    oriel_text written = place_from(p, start).text;
    select_item *item = allocate(p, sizeof *item + written.length + 1);
    if (item != NULL) {
        item->value = value;
        item->name =
            accept(p, "AS") ? ori_dotted_name_rule(p) : memcpy(item + 1, start, written.length);
    }
    return item;
}

oriel_status ori_parse_expression(pool *store, const sql_text *source, const syntax **out,
                                  oriel_error *err)
{
    parser p = start_parser(store, source, err);
    *out = ori_expression_rule(&p);
    return expect_end(&p, "an operator or the end");
}

oriel_status ori_parse_flink_expression(pool *store, const sql_text *source, const syntax **out,
                                        oriel_error *err)
{
    parser p = start_parser(store, source, err);
    p.is_flink = true;
    *out = ori_expression_rule(&p);
    return expect_end(&p, "an operator or the end");
}

oriel_status ori_parse_select_list(pool *store, const sql_text *source, const select_item **out,
                                   oriel_error *err)
{
    parser p = start_parser(store, source, err);
    select_item *last = parse_select_item(&p);
    *out = last;
    while (last != NULL && accept(&p, ",")) {
        last->next = parse_select_item(&p);
        last = last->next;
    }
    return expect_end(&p, "an operator, AS or a comma");
}
