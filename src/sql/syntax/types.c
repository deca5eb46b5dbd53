/* The grammar of Flink's types. */
#include <string.h>

#include "sql/speller.h"
#include "sql/syntax/parser_state.h"

enum {
    MOST_FIELDS = 4096
};

static const struct spelling {
    const char *name;
    data_type type; /* with no parameters given */
} spellings[] = {
    {"BOOLEAN", {.kind = ORIEL_BOOLEAN}},
    {"TINYINT", {.kind = TYPE_TINYINT}},
    {"SMALLINT", {.kind = TYPE_SMALLINT}},
    {"INT", {.kind = TYPE_INT}},
    {"INTEGER", {.kind = TYPE_INT}},
    {"BIGINT", {.kind = ORIEL_INT64}},
    {"FLOAT", {.kind = TYPE_FLOAT}},
    {"DOUBLE", {.kind = ORIEL_DOUBLE}},
    {"DECIMAL", {TYPE_DECIMAL, .precision = 10}},
    {"DEC", {TYPE_DECIMAL, .precision = 10}},
    {"NUMERIC", {TYPE_DECIMAL, .precision = 10}},
    {"STRING", {ORIEL_TEXT, .precision = LONGEST_STRING}},
    {"VARCHAR", {ORIEL_TEXT, .precision = LONGEST_STRING}},
    {"CHAR", {TYPE_CHAR, .precision = 1}},
    {"CHARACTER", {TYPE_CHAR, .precision = 1}},
    {"DATE", {.kind = TYPE_DATE}},
    {"TIME", {.kind = TYPE_TIME}},
    {"TIMESTAMP", {ORIEL_TIMESTAMP, .precision = 6}},
    {"TIMESTAMP_LTZ", {TYPE_TIMESTAMP_LTZ, .precision = 6}},
    {"ROW", {.kind = TYPE_ROW}},
    {"ARRAY", {.kind = TYPE_ARRAY}},
    {"MAP", {.kind = TYPE_MAP}},
};

static void refuse_type(parser *p)
{
    static const char *const lacking[] = {"BYTES", "BINARY",   "VARBINARY", "MULTISET",
                                          "RAW",   "INTERVAL", "VARIANT",   "STRUCTURED"};
    static const char *const foreign[][2] = {
        {"TEXT", "STRING"},  {"LONG", "BIGINT"},        {"REAL", "FLOAT"},
        {"BOOL", "BOOLEAN"}, {"DATETIME", "TIMESTAMP"}, {"TIMESTAMPTZ", "TIMESTAMP_LTZ"},
        {"STRUCT", "ROW"},   {"NUMBER", "DECIMAL"},
    };
    const place where = p->current.where;
    for (size_t i = 0; i < ORI_COUNT(lacking); i++) {
        if (at(p, lacking[i])) {
            refuse(p, where, "oriel does not support the type %s", lacking[i]);
        }
    }
    if (p->current.kind != TOKEN_WORD) {
        refuse_token(p, "a type");
        return;
    }
    speller guess = {.word = ori_pool_string(p->store, where.text)};
    for (size_t i = 0; guess.word != NULL && i < ORI_COUNT(spellings); i++) {
        ori_speller_offer(&guess, spellings[i].name);
    }
    for (size_t i = 0; i < ORI_COUNT(foreign); i++) {
        guess.nearest = at(p, foreign[i][0]) ? foreign[i][1] : guess.nearest;
    }
    refuse(p, where, "there is no type %s%s", ori_quote(where.text).text,
           ori_speller_hint(&guess).text);
}

/* parameters: "(" count [ "," count ] ")" */
static void parse_parameters(parser *p, data_type *type)
{
    if (type->kind == TYPE_DECIMAL) {
        type->precision = ori_count_rule(p, "a precision", 1, MOST_DECIMAL_DIGITS);
        type->scale = accept(p, ",") ? ori_count_rule(p, "a scale", 0, type->precision) : 0;
    } else if (ori_is_string(*type)) {
        type->precision = ori_count_rule(p, "a length", 1, LONGEST_STRING);
    } else if (ori_is_timestamp(*type) || type->kind == TYPE_TIME) {
        type->precision = ori_count_rule(p, "a precision", 0, 9);
    } else {
        refuse(p, p->current.where, "%s takes no parameter", ori_data_type_name(*type).text);
    }
    expect(p, ")");
}

/* zone: ( WITHOUT | WITH LOCAL ) TIME ZONE */
static void parse_zone(parser *p, data_type *type)
{
    if (type->kind == ORIEL_TIMESTAMP && at(p, "WITH") && !next_is(p, "(")) {
        advance(p);
        expect(p, "LOCAL");
        type->kind = TYPE_TIMESTAMP_LTZ;
    } else if ((type->kind != ORIEL_TIMESTAMP && type->kind != TYPE_TIME) ||
               !accept(p, "WITHOUT")) {
        return;
    }
    expect(p, "TIME");
    expect(p, "ZONE");
}

typedef struct listed_field {
    data_field field;
    struct listed_field *previous;
} listed_field;

/* part: [identifier] type [string]. Only those of a ROW have names and descriptions. */
static listed_field *parse_part(parser *p, bool is_named, listed_field *previous)
{
    const name_part *name = is_named ? ori_identifier_rule(p) : NULL;
    for (listed_field *other = previous; name != NULL && other != NULL; other = other->previous) {
        if (strcmp(other->field.name, name->text) == 0) {
            refuse(p, name->where, "the ROW has two fields named %s",
                   ori_quote_string(name->text).text);
        }
    }
    const data_type type = ori_type_rule(p);
    if (is_named && p->current.kind == TOKEN_STRING) {
        advance(p);
    }
    listed_field *part = allocate(p, sizeof *part);
    if (part != NULL) {
        *part = (listed_field){{name == NULL ? "" : name->text, type}, previous};
    }
    return part;
}

/* parts: "<" part { "," part } ">", or for a ROW the same in round brackets */
static void parse_parts(parser *p, data_type *type)
{
    const bool is_round = type->kind == TYPE_ROW && accept(p, "(");
    if (!is_round) {
        expect(p, "<");
    }
    const uint32_t most = type->kind == TYPE_ROW ? MOST_FIELDS : type->kind == TYPE_MAP ? 2 : 1;
    listed_field *last = NULL;
    do {
        last = parse_part(p, type->kind == TYPE_ROW, last);
    } while (++type->part_count < most && accept(p, ","));
    if (type->kind == TYPE_MAP && type->part_count < 2) {
        refuse_token(p, "a comma and the type of the values");
    }
    expect(p, is_round ? ")" : ">");
    data_field *parts = allocate(p, type->part_count * sizeof *parts);
    for (size_t i = type->part_count; parts != NULL && last != NULL; last = last->previous) {
        parts[--i] = last->field;
    }
    type->parts = parts;
    type->part_count *= parts != NULL;
}

static data_type parse_named_type(parser *p)
{
    for (size_t i = 0; i < ORI_COUNT(spellings); i++) {
        if (!accept(p, spellings[i].name)) {
            continue;
        }
        data_type type = spellings[i].type;
        (void)(type.kind == ORIEL_DOUBLE && accept(p, "PRECISION"));
        if (type.kind == TYPE_CHAR && accept(p, "VARYING")) {
            type = ori_plain_type(ORIEL_TEXT);
        }
        if (ori_is_composite(type)) {
            parse_parts(p, &type);
        } else if (accept(p, "(")) {
            parse_parameters(p, &type);
        }
        parse_zone(p, &type);
        return type;
    }
    refuse_type(p);
    return (data_type){0};
}

/* Whether a value may be NULL is a promise about the data, on which no result here depends. */
static void skip_nullability(parser *p)
{
    if (at(p, "NOT") && next_is(p, "NULL")) {
        advance(p);
    }
    (void)accept(p, "NULL");
}

/* type: name [ parameters | parts ] [zone] [[NOT] NULL] { ARRAY [[NOT] NULL] } */
data_type ori_type_rule(parser *p)
{
    const size_t depth = p->depth;
    check_depth(p, ++p->depth);
    data_type type = parse_named_type(p);
    for (skip_nullability(p); accept(p, "ARRAY"); skip_nullability(p)) {
        check_depth(p, ++p->depth);
        data_field *element = allocate(p, sizeof *element);
        if (element != NULL) {
            *element = (data_field){"", type};
            type = (data_type){TYPE_ARRAY, .part_count = 1, .parts = element};
        }
    }
    p->depth = depth;
    return type;
}
