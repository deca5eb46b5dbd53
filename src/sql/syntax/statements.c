/* The grammar of statements. */
#include <ctype.h>
#include <string.h>

#include "sql/syntax/script_rules.h"

static void skip_comment(parser *p)
{
    if (accept(p, "COMMENT")) {
        (void)ori_string_rule(p);
    }
}

/* A key is a promise that rows differ, and no result here depends on it. */
static bool accept_primary_key(parser *p, bool has_columns)
{
    if (accept(p, "CONSTRAINT")) {
        (void)ori_identifier_rule(p);
    }
    if (!accept_two(p, "PRIMARY", "KEY")) {
        return false;
    }
    if (has_columns) {
        (void)ori_names_rule(p);
    }
    if (!accept_two(p, "NOT", "ENFORCED")) {
        refuse_token(p, "NOT ENFORCED");
    }
    return true;
}

/* column: identifier ( AS expression | type [ METADATA [FROM string] [VIRTUAL] ] [key] ) [comment]
 */
static column_syntax *parse_column(parser *p)
{
    column_syntax column = {.name = ori_identifier_rule(p)};
    if (accept(p, "AS")) {
        column.computed = ori_expression_rule(p);
    } else {
        column.type = ori_type_rule(p);
        if (accept(p, "METADATA") && column.name != NULL) {
            column.metadata_key = accept(p, "FROM") ? ori_string_rule(p) : column.name->text;
            column.is_virtual = accept(p, "VIRTUAL");
        }
        (void)accept_primary_key(p, false);
    }
    skip_comment(p);
    column_syntax *made = allocate(p, sizeof column);
    if (made != NULL) {
        *made = column;
    }
    return made;
}

/* elements: "(" element { "," element } ")"
 * element: column | WATERMARK FOR identifier AS expression | key */
static void parse_elements(parser *p, statement_syntax *table)
{
    column_syntax *last = NULL;
    expect(p, "(");
    do {
        if (at(p, "WATERMARK") && table->watermark != NULL) {
            refuse(p, p->current.where, "a table has at most one WATERMARK");
        } else if (accept_two(p, "WATERMARK", "FOR")) {
            table->watermark_column = ori_identifier_rule(p);
            expect(p, "AS");
            table->watermark = ori_expression_rule(p);
        } else if (at(p, ")")) {
            refuse_token(p, "a column after the comma");
        } else if (!accept_primary_key(p, true)) {
            column_syntax *column = parse_column(p);
            *(last == NULL ? (column_syntax **)&table->columns : &last->next) = column;
            last = column;
        }
    } while (accept(p, ","));
    if (!accept(p, ")")) {
        refuse_token(p, "a comma or ')'");
    }
}

/* merging: ( INCLUDING | EXCLUDING | OVERWRITING ) ( ALL | feature ) */
static void parse_merging(parser *p, statement_syntax *table, bool *is_named)
{
    static const char *const features[] = {"GENERATED", "METADATA", "OPTIONS", "PARTITIONS",
                                           "WATERMARKS"};
    const merging way = accept(p, "EXCLUDING")     ? EXCLUDING
                        : accept(p, "OVERWRITING") ? OVERWRITING
                                                   : INCLUDING;
    if (way == INCLUDING) {
        expect(p, "INCLUDING");
    }
    bool is_known = at(p, "ALL") || at(p, "CONSTRAINTS") || at(p, "DISTRIBUTION");
    for (size_t i = 0; i < LIKE_FEATURE_COUNT; i++) {
        is_known |= at(p, features[i]);
        is_named[i] |= at(p, features[i]);
        table->mergings[i] =
            at(p, features[i]) || (at(p, "ALL") && !is_named[i]) ? way : table->mergings[i];
    }
    if (!is_known) {
        refuse_token(p, "ALL, OPTIONS, GENERATED, WATERMARKS or the like");
    }
    advance(p);
}

/* like: name [ "(" merging { merging } ")" ] */
static void parse_like(parser *p, statement_syntax *table)
{
    table->like = ori_table_name_rule(p);
    bool is_named[LIKE_FEATURE_COUNT] = {0};
    for (bool is_open = accept(p, "("); is_open && p->status == ORIEL_OK;
         is_open = !accept(p, ")")) {
        parse_merging(p, table, is_named);
    }
}

/* table: [elements] [comment] [PARTITIONED BY names] [WITH options] [LIKE like] */
static void parse_table_body(parser *p, statement_syntax *table)
{
    if (at(p, "(")) {
        parse_elements(p, table);
    }
    skip_comment(p);
    table->partition_columns = accept_two(p, "PARTITIONED", "BY") ? ori_names_rule(p) : NULL;
    table->options = accept(p, "WITH") ? ori_options_rule(p) : NULL;
    if (accept(p, "LIKE")) {
        parse_like(p, table);
    } else if (at(p, "AS") || at(p, "DISTRIBUTED")) {
        refuse(p, p->current.where, "oriel does not support CREATE TABLE with %s",
               ori_quote(p->current.where.text).text);
    } else if (table->columns == NULL) {
        refuse_token(p, "the table's columns");
    }
}

static void refuse_statement(parser *p, const char *start)
{
    if (p->current.kind != TOKEN_WORD) {
        refuse_token(p, "a statement");
    }
    place words = {p->input.source, {start, (size_t)(here(p) - start)}};
    words.text.length += p->current.where.text.length;
    refuse(p, words,
           "oriel does not support the statement %s; it has SELECT, INSERT, SET, USE, EXPLAIN, and "
           "CREATE and DROP of tables and views",
           ori_quote(words.text).text);
}

/* definition: ( CREATE | DROP ) [TEMPORARY] ( TABLE | VIEW | DATABASE ) [IF [NOT] EXISTS] name ...
 * view: [names] [comment] AS query */
static void parse_definition(parser *p, statement_syntax *made)
{
    const char *start = here(p);
    const bool creates = at(p, "CREATE");
    advance(p);
    const bool is_database = creates && accept(p, "DATABASE");
    made->is_temporary = !is_database && accept(p, "TEMPORARY");
    const bool is_table = !is_database && accept(p, "TABLE");
    if (!is_database && !is_table && !accept(p, "VIEW")) {
        refuse_statement(p, start);
    }
    made->is_conditional = accept_two(p, "IF", creates ? "NOT" : "EXISTS");
    if (made->is_conditional && creates) {
        expect(p, "EXISTS");
    }
    made->name = ori_table_name_rule(p);
    if (is_database) {
        made->kind = STATEMENT_CREATE_DATABASE;
        skip_comment(p);
        made->options = accept(p, "WITH") ? ori_options_rule(p) : NULL;
    } else if (!creates) {
        made->kind = is_table ? STATEMENT_DROP_TABLE : STATEMENT_DROP_VIEW;
    } else if (is_table) {
        made->kind = STATEMENT_CREATE_TABLE;
        parse_table_body(p, made);
    } else {
        made->kind = STATEMENT_CREATE_VIEW;
        made->column_names = at(p, "(") ? ori_names_rule(p) : NULL;
        skip_comment(p);
        expect(p, "AS");
        made->query = ori_query_rule(p);
    }
}

/* Flink's client also takes a key or value with no quotes, up to `end` or the statement's own. */
static const char *parse_bare_text(parser *p, char end, place *where)
{
    if (p->current.kind == TOKEN_STRING) {
        *where = p->current.where;
        return ori_string_rule(p);
    }
    const oriel_text all = p->input.source->text;
    const char *start = here(p);
    const char *stop_at = start;
    while (stop_at < all.bytes + all.length && *stop_at != end && *stop_at != ';' &&
           !isspace((unsigned char)*stop_at)) {
        stop_at++;
    }
    if (stop_at == start || p->status != ORIEL_OK) {
        return ori_string_rule(p);
    }
    *where = p->current.where = (place){p->input.source, {start, (size_t)(stop_at - start)}};
    p->input.offset = (size_t)(stop_at - all.bytes);
    char *text = allocate(p, where->text.length + 1);
    advance(p);
    return text == NULL ? NULL : memcpy(text, start, where->text.length);
}

/* setting: SET key "=" value | RESET [key] */
static void parse_setting(parser *p, statement_syntax *made)
{
    made->kind = at(p, "SET") ? STATEMENT_SET : STATEMENT_RESET;
    advance(p);
    if (made->kind == STATEMENT_RESET && (at(p, ";") || p->current.kind == TOKEN_END)) {
        return;
    }
    option_syntax *option = allocate(p, sizeof *option);
    if (option == NULL) {
        return;
    }
    option->key = parse_bare_text(p, '=', &option->key_place);
    if (made->kind == STATEMENT_SET) {
        expect(p, "=");
        option->value = parse_bare_text(p, ';', &option->value_place);
    }
    made->options = option;
}

/* insert: INSERT ( INTO | OVERWRITE ) name [names] query */
static void parse_insert(parser *p, statement_syntax *made)
{
    made->kind = STATEMENT_INSERT;
    expect(p, "INSERT");
    made->overwrites = accept(p, "OVERWRITE");
    if (!made->overwrites) {
        expect(p, "INTO");
    }
    made->name = ori_table_name_rule(p);
    made->options = ori_hinted_options_rule(p);
    if (at(p, "PARTITION")) {
        refuse_lacking(p, "INSERT with PARTITION; select the partition's columns instead");
    }
    if (at(p, "(") && !next_is(p, "(") && !next_is(p, "SELECT") && !next_is(p, "WITH") &&
        !next_is(p, "VALUES")) {
        made->column_names = ori_names_rule(p);
    }
    made->query = ori_query_rule(p);
}

/* inserts: insert ";" { insert ";" } END */
static void parse_inserts(parser *p, statement_syntax *made)
{
    made->kind = STATEMENT_SET_OF_INSERTS;
    statement_syntax *last = NULL;
    do {
        const char *start = here(p);
        statement_syntax *insert = allocate(p, sizeof *insert);
        if (insert == NULL) {
            return;
        }
        parse_insert(p, insert);
        insert->where = place_from(p, start);
        expect(p, ";");
        *(last == NULL ? (statement_syntax **)&made->inserts : &last->next) = insert;
        last = insert;
    } while (!accept(p, "END"));
}

/* job: query | insert | STATEMENT SET BEGIN inserts | BEGIN STATEMENT SET ";" inserts */
static void parse_job(parser *p, statement_syntax *made)
{
    if (accept_two(p, "STATEMENT", "SET")) {
        expect(p, "BEGIN");
        parse_inserts(p, made);
    } else if (accept_two(p, "BEGIN", "STATEMENT")) {
        expect(p, "SET");
        expect(p, ";");
        parse_inserts(p, made);
    } else if (at(p, "INSERT")) {
        parse_insert(p, made);
    } else if (ori_at_query(p) || at(p, "(")) {
        made->kind = STATEMENT_SELECT;
        made->query = ori_query_rule(p);
    } else {
        refuse_statement(p, here(p));
    }
}

/* The details that Flink can add to a plan are about its own planner. */
static void skip_explain_details(parser *p)
{
    if (accept_two(p, "PLAN", "FOR")) {
        return;
    }
    while (accept(p, "ESTIMATED_COST") || accept(p, "CHANGELOG_MODE") || accept(p, "PLAN_ADVICE") ||
           accept(p, "JSON_EXECUTION_PLAN")) {
        (void)accept(p, ",");
    }
}

/* statement: definition | USE name | setting | [ EXPLAIN [PLAN FOR] ] [EXECUTE] job */
static statement_syntax *parse_statement(parser *p)
{
    const char *start = here(p);
    statement_syntax *made = allocate(p, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    if (at(p, "CREATE") || at(p, "DROP")) {
        parse_definition(p, made);
    } else if (at(p, "USE") && !next_is(p, "CATALOG") && !next_is(p, "MODULES")) {
        advance(p);
        made->kind = STATEMENT_USE;
        made->name = ori_table_name_rule(p);
    } else if (at(p, "SET") || at(p, "RESET")) {
        parse_setting(p, made);
    } else {
        made->is_explained = accept(p, "EXPLAIN");
        if (made->is_explained) {
            skip_explain_details(p);
        }
        (void)accept(p, "EXECUTE");
        parse_job(p, made);
    }
    made->where = place_from(p, start);
    return made;
}

oriel_status ori_parse_script(pool *store, const sql_text *source, const statement_syntax **out,
                              oriel_error *err)
{
    *out = NULL;
    if (source->text.length > SCRIPT_SIZE_LIMIT) {
        return ori_fail(err, ORIEL_ERR_INVALID, "%s: the script is longer than %d MiB, the limit",
                        source->name, SCRIPT_SIZE_LIMIT >> 20);
    }
    parser p = start_parser(store, source, err);
    p.is_flink = true;
    statement_syntax *last = NULL;
    while (p.current.kind != TOKEN_END) {
        if (accept(&p, ";")) {
            continue;
        }
        statement_syntax *statement = parse_statement(&p);
        *(last == NULL ? (statement_syntax **)out : &last->next) = statement;
        last = statement;
        if (p.current.kind != TOKEN_END && !accept(&p, ";")) {
            refuse_token(&p, "a semicolon, or the rest of the statement");
        }
    }
    return p.status;
}
