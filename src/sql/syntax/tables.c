/* The grammar of what follows FROM: tables, their options, table functions and joins. */
#include <string.h>
#include <strings.h>

#include "sql/syntax/script_rules.h"

/* names: "(" identifier { "," identifier } ")" */
const name_part *ori_names_rule(parser *p)
{
    expect(p, "(");
    name_part *first = ori_identifier_rule(p);
    for (name_part *last = first; last != NULL && accept(p, ","); last = last->next) {
        last->next = ori_identifier_rule(p);
    }
    expect(p, ")");
    return first;
}

/* table name: [[default_catalog "."] identifier "."] identifier */
const name_part *ori_table_name_rule(parser *p)
{
    name_part *name = ori_identifier_rule(p);
    if (name != NULL && strcmp(name->text, "default_catalog") == 0 && accept(p, ".")) {
        name = ori_identifier_rule(p);
    }
    name_part *database = name;
    if (name != NULL && accept(p, ".") && (name = ori_identifier_rule(p)) != NULL) {
        name->next = database;
    }
    if (name != NULL && at(p, ".")) {
        refuse(p, database->where, "oriel does not support catalogs other than default_catalog");
    }
    return name;
}

/* option: string "=" string */
static option_syntax *parse_option(parser *p)
{
    option_syntax option = {.key_place = p->current.where};
    option.key = ori_string_rule(p);
    expect(p, "=");
    option.value_place = p->current.where;
    option.value = ori_string_rule(p);
    option_syntax *made = allocate(p, sizeof option);
    if (made != NULL) {
        *made = option;
    }
    return made;
}

/* options: "(" [ option { "," option } ] ")" */
const option_syntax *ori_options_rule(parser *p)
{
    expect(p, "(");
    option_syntax *first = at(p, ")") ? NULL : parse_option(p);
    for (option_syntax *last = first; last != NULL && accept(p, ","); last = last->next) {
        last->next = parse_option(p);
    }
    if (p->current.kind == TOKEN_STRING) {
        refuse_token(p, "a comma");
    }
    expect(p, ")");
    return first;
}

/* To the lexer a hint is a comment. All but OPTIONS only tune Flink. */
const option_syntax *ori_hinted_options_rule(parser *p)
{
    const char *hint = p->consumed_end;
    while (hint < here(p) && strchr(" \t\r\n", *hint) != NULL) {
        hint++;
    }
    if (here(p) - hint < (ptrdiff_t)strlen("/*+") || memcmp(hint, "/*+", strlen("/*+")) != 0) {
        return NULL;
    }
    parser inside = *p;
    inside.input.offset = (size_t)(hint - p->input.source->text.bytes) + strlen("/*+");
    advance(&inside);
    while (inside.status == ORIEL_OK && here(&inside) < here(p) && !at(&inside, "*") &&
           !at(&inside, "OPTIONS")) {
        advance(&inside);
    }
    const option_syntax *options = accept(&inside, "OPTIONS") ? ori_options_rule(&inside) : NULL;
    if (inside.status != ORIEL_OK) {
        stop(p, inside.status);
    }
    return options;
}

static from_syntax *new_from(parser *p, from_syntax model, const char *start)
{
    from_syntax *from = allocate(p, sizeof *from);
    if (from != NULL) {
        *from = model;
        from->where = place_from(p, start);
    }
    return from;
}

static from_syntax *parse_named_table(parser *p)
{
    const char *start = here(p);
    from_syntax table = {FROM_NAME, .name = ori_table_name_rule(p)};
    table.hinted_options = ori_hinted_options_rule(p);
    return new_from(p, table, start);
}

/* ---- Table functions ---- */

/* data: ( TABLE name | TABLE "(" name ")" | "(" query ")" ) [ PARTITION BY ( name | names ) ] */
static void parse_data(parser *p, from_syntax *call)
{
    const char *start = here(p);
    const bool says_table = accept(p, "TABLE");
    if (accept(p, "(")) {
        call->left =
            says_table && !ori_at_query(p)
                ? parse_named_table(p)
                : new_from(p, (from_syntax){FROM_QUERY, .query = ori_query_rule(p)}, start);
        expect(p, ")");
    } else if (says_table) {
        call->left = parse_named_table(p);
    } else {
        refuse_token(p, "TABLE and the name of a table");
    }
    if (accept_two(p, "PARTITION", "BY")) {
        call->partition = ori_value_item_rule(p);
    }
}

/* descriptor: DESCRIPTOR "(" identifier ")" */
static const name_part *parse_descriptor(parser *p)
{
    if (!accept(p, "DESCRIPTOR")) {
        refuse_token(p, "DESCRIPTOR(the time column)");
    }
    expect(p, "(");
    const name_part *column = ori_identifier_rule(p);
    expect(p, ")");
    return column;
}

/* argument: [ identifier "=>" ] ( data | descriptor | expression ) */
static item_syntax *parse_argument(parser *p, from_syntax *call, size_t position)
{
    const name_part *name = next_is(p, "=>") ? ori_identifier_rule(p) : NULL;
    (void)accept(p, "=>");
    if (name != NULL ? strcasecmp(name->text, "DATA") == 0 : position == 0) {
        parse_data(p, call);
        return NULL;
    }
    if (name != NULL ? strcasecmp(name->text, "TIMECOL") == 0 : position == 1) {
        call->time_column = parse_descriptor(p);
        return NULL;
    }
    item_syntax *interval = ori_value_item_rule(p);
    if (interval != NULL) {
        interval->alias = name;
    }
    return interval;
}

static bool at_windows(const parser *p, window_form *form)
{
    for (*form = FORM_TUMBLE; *form <= FORM_SESSION; ++*form) {
        if (at(p, ori_form_name(*form))) {
            return next_is(p, "(");
        }
    }
    return false;
}

/* windows: ( TUMBLE | HOP | CUMULATE | SESSION ) "(" argument { "," argument } ")" */
static from_syntax *parse_windows(parser *p)
{
    const char *start = here(p);
    from_syntax call = {.kind = FROM_WINDOWS};
    if (!at_windows(p, &call.form)) {
        refuse(p, p->current.where,
               "oriel does not support the table function %s; it has TUMBLE, HOP, CUMULATE and "
               "SESSION",
               ori_quote(p->current.where.text).text);
        return NULL;
    }
    advance(p);
    expect(p, "(");
    item_syntax *last = NULL;
    size_t position = 0;
    do {
        item_syntax *interval = parse_argument(p, &call, position++);
        if (interval != NULL) {
            *(last == NULL ? (item_syntax **)&call.intervals : &last->next) = interval;
            last = interval;
        }
    } while (accept(p, ","));
    if (call.left == NULL || call.time_column == NULL) {
        refuse_token(p, call.left == NULL ? "DATA => TABLE" : "a comma and DESCRIPTOR");
    }
    expect(p, ")");
    return new_from(p, call, start);
}

/* unnest: UNNEST "(" expression ")" [WITH ORDINALITY] */
static from_syntax *parse_unnest(parser *p, const char *start)
{
    expect(p, "(");
    from_syntax call = {FROM_UNNEST, .value = ori_expression_rule(p)};
    expect(p, ")");
    call.has_ordinality = accept_two(p, "WITH", "ORDINALITY");
    return new_from(p, call, start);
}

/* ---- Tables and joins ---- */

static bool at_bracketed_query(const parser *p)
{
    parser ahead = *p;
    ahead.err = NULL;
    for (size_t depth = 0; depth < SYNTAX_DEPTH_LIMIT && accept(&ahead, "(");) {
        depth++;
    }
    return ori_at_query(&ahead);
}

/* `((SELECT ...) a JOIN ...)` starts as `((SELECT ...) UNION ALL ...)` does. */
static bool at_bracketed_join(const parser *p)
{
    parser ahead = *p;
    ahead.err = NULL;
    if (!at_bracketed_query(p) || !at(p, "(")) {
        return !ori_at_query(p);
    }
    size_t depth = 0;
    do {
        depth += at(&ahead, "(");
        depth -= at(&ahead, ")");
        advance(&ahead);
    } while (depth > 0 && ahead.current.kind != TOKEN_END);
    return at(&ahead, "AS") || at(&ahead, "JOIN") || ori_at_identifier(&ahead);
}

/* table: name | windows | TABLE "(" windows ")" | unnest | "(" ( query | from ) ")" */
static from_syntax *parse_table(parser *p)
{
    const char *start = here(p);
    if (at(p, "LATERAL") && !next_is(p, "UNNEST")) {
        refuse_lacking(p, "LATERAL");
    }
    if (accept(p, "UNNEST") || accept_two(p, "LATERAL", "UNNEST")) {
        return parse_unnest(p, start);
    }
    const bool is_call = accept_two(p, "TABLE", "(");
    if (!is_call && !accept(p, "(")) {
        return next_is(p, "(") ? parse_windows(p) : parse_named_table(p);
    }
    from_syntax *inner =
        is_call ? parse_windows(p)
        : at_bracketed_join(p)
            ? (from_syntax *)ori_from_rule(p)
            : new_from(p, (from_syntax){FROM_QUERY, .query = ori_query_rule(p)}, start);
    expect(p, ")");
    return inner;
}

/* aliased: table [ [AS] identifier [names] ] */
static const from_syntax *parse_aliased(parser *p)
{
    from_syntax *table = parse_table(p);
    if (at(p, "FOR")) {
        refuse_lacking(p, "temporal and lookup joins (FOR SYSTEM_TIME AS OF)");
    } else if (at(p, "MATCH_RECOGNIZE") || at(p, "TABLESAMPLE") || at(p, "PIVOT")) {
        refuse_lacking(p, ori_quote(p->current.where.text).text);
    }
    if (table != NULL && (accept(p, "AS") || ori_at_identifier(p))) {
        table->alias = ori_identifier_rule(p);
        table->column_aliases = at(p, "(") ? ori_names_rule(p) : NULL;
    }
    return table;
}

/* joiner: "," | CROSS JOIN | [ INNER | ( LEFT | RIGHT | FULL ) [OUTER] ] JOIN */
static bool accept_joiner(parser *p, join_kind *kind, bool *needs_condition)
{
    *kind = JOIN_INNER;
    *needs_condition = !accept(p, ",") && !accept_two(p, "CROSS", "JOIN");
    if (!*needs_condition) {
        return true;
    }
    if (at(p, "NATURAL")) {
        refuse_lacking(p, "NATURAL JOIN; it has ON and USING");
    }
    *kind = accept(p, "LEFT")    ? JOIN_LEFT
            : accept(p, "RIGHT") ? JOIN_RIGHT
            : accept(p, "FULL")  ? JOIN_FULL
                                 : JOIN_INNER;
    if (*kind == JOIN_INNER && !accept(p, "INNER")) {
        return accept(p, "JOIN");
    }
    if (at(p, "SEMI") || at(p, "ANTI")) {
        refuse(p, p->current.where,
               "Flink SQL writes this join as WHERE [NOT] EXISTS (SELECT ...)");
    }
    (void)(*kind != JOIN_INNER && accept(p, "OUTER"));
    expect(p, "JOIN");
    return true;
}

/* from: aliased { joiner aliased [ ON expression | USING names ] } */
const from_syntax *ori_from_rule(parser *p)
{
    const size_t depth = p->depth;
    check_depth(p, ++p->depth);
    const from_syntax *left = p->status == ORIEL_OK ? parse_aliased(p) : NULL;
    join_kind kind;
    bool needs_condition;
    for (const char *start = here(p); accept_joiner(p, &kind, &needs_condition); start = here(p)) {
        check_depth(p, ++p->depth);
        from_syntax join = {FROM_JOIN, .left = left, .right = parse_aliased(p), .join = kind};
        if (needs_condition && accept(p, "USING")) {
            join.using_columns = ori_names_rule(p);
        } else if (needs_condition) {
            expect(p, "ON");
            join.value = ori_expression_rule(p);
        }
        left = new_from(p, join, start);
    }
    p->depth = depth;
    return left;
}
