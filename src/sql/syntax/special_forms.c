/* The calls that have keywords among their arguments, or no brackets. */
#include "sql/syntax/special_forms.h"

#include "sql/syntax/time_units.h"

/* A call whose first operand is the expression at hand. */
static syntax *start_call(parser *p, const char *name)
{
    syntax *call = new_call(p, name);
    add_expression(p, call);
    return call;
}

/* ---- Times ---- */

static syntax *parse_unit(parser *p, time_unit last)
{
    static const struct {
        const char *names[3];
        time_unit unit;
    } units[] = {
        {{"MILLENNIUM"}, UNIT_MILLENNIUM},
        {{"CENTURY"}, UNIT_CENTURY},
        {{"DECADE"}, UNIT_DECADE},
        {{"YEAR", "SQL_TSI_YEAR"}, UNIT_YEAR},
        {{"QUARTER", "SQL_TSI_QUARTER"}, UNIT_QUARTER},
        {{"MONTH", "SQL_TSI_MONTH"}, UNIT_MONTH},
        {{"WEEK", "SQL_TSI_WEEK"}, UNIT_WEEK},
        {{"DAY", "SQL_TSI_DAY"}, UNIT_DAY},
        {{"HOUR", "SQL_TSI_HOUR"}, UNIT_HOUR},
        {{"MINUTE", "SQL_TSI_MINUTE"}, UNIT_MINUTE},
        {{"SECOND", "SQL_TSI_SECOND"}, UNIT_SECOND},
        {{"MILLISECOND"}, UNIT_MILLISECOND},
        {{"MICROSECOND", "SQL_TSI_MICROSECOND"}, UNIT_MICROSECOND},
        {{"NANOSECOND", "FRAC_SECOND", "SQL_TSI_FRAC_SECOND"}, UNIT_NANOSECOND},
        {{"EPOCH"}, UNIT_EPOCH},
        {{"DOW", "DAYOFWEEK"}, UNIT_DOW},
        {{"DOY", "DAYOFYEAR"}, UNIT_DOY},
        {{"ISODOW"}, UNIT_ISODOW},
        {{"ISOYEAR"}, UNIT_ISOYEAR},
    };
    const char *start = here(p);
    for (size_t i = 0; i < ORI_COUNT(units) && units[i].unit <= last; i++) {
        for (size_t k = 0; k < ORI_COUNT(units[i].names) && units[i].names[k] != NULL; k++) {
            if (accept(p, units[i].names[k])) {
                return choice(p, units[i].unit, start);
            }
        }
    }
    refuse_token(p, last == UNIT_MILLISECOND
                        ? "a unit from MILLISECOND to MILLENNIUM, in the singular and unquoted"
                        : "a unit such as SECOND or DAY, in the singular and unquoted");
    return NULL;
}

/* extract: unit FROM expression */
static syntax *parse_extract(parser *p)
{
    const syntax *unit = parse_unit(p, UNIT_ISOYEAR);
    expect(p, "FROM");
    syntax *call = start_call(p, "extract from");
    add_operand(p, call, unit);
    return call;
}

/* rounding: expression [TO unit] */
static syntax *parse_rounding(parser *p, const char *of_number, const char *of_time)
{
    syntax *call = start_call(p, of_number);
    if (call != NULL && accept(p, "TO")) {
        call->name = of_time;
        add_operand(p, call, parse_unit(p, UNIT_MILLISECOND));
    }
    return call;
}

static syntax *parse_floor(parser *p)
{
    return parse_rounding(p, "floor", "floor to");
}

static syntax *parse_ceil(parser *p)
{
    return parse_rounding(p, "ceil", "ceil to");
}

/* unit_and_pair: unit "," expression "," expression */
static syntax *parse_unit_and_pair(parser *p, const char *name, time_unit last)
{
    const syntax *unit = parse_unit(p, last);
    expect(p, ",");
    syntax *call = start_call(p, name);
    expect(p, ",");
    add_expression(p, call);
    add_operand(p, call, unit);
    return call;
}

static syntax *parse_timestampadd(parser *p)
{
    return parse_unit_and_pair(p, "timestamp add", UNIT_MILLISECOND);
}

static syntax *parse_timestampdiff(parser *p)
{
    return parse_unit_and_pair(p, "timestamp diff", UNIT_NANOSECOND);
}

/* ---- Strings ---- */

/* trim: [ [ BOTH | LEADING | TRAILING ] [expression] FROM ] expression */
static syntax *parse_trim(parser *p)
{
    const char *side = accept(p, "LEADING")    ? "ltrim"
                       : accept(p, "TRAILING") ? "rtrim"
                       : accept(p, "BOTH")     ? "trim"
                                               : NULL;
    const char *start = here(p);
    const syntax *first = side != NULL && at(p, "FROM") ? NULL : ori_expression_rule(p);
    if (side == NULL && !at(p, "FROM")) {
        return unary(p, "trim", first, start);
    }
    expect(p, "FROM");
    syntax *call = start_call(p, side != NULL ? side : "trim");
    add_operand(p, call, first);
    return call;
}

/* substring: expression ( FROM | "," ) expression [ ( FOR | "," ) expression ] */
static syntax *parse_substring(parser *p)
{
    syntax *call = start_call(p, "substring");
    if (!accept(p, ",")) {
        expect(p, "FROM");
    }
    add_expression(p, call);
    if (accept(p, ",") || accept(p, "FOR")) {
        add_expression(p, call);
    }
    return call;
}

/* position: sum IN expression [FROM expression] */
static syntax *parse_position(parser *p)
{
    syntax *call = new_call(p, "locate");
    add_operand(p, call, ori_sum_rule(p));
    expect(p, "IN");
    add_expression(p, call);
    if (accept(p, "FROM")) {
        add_expression(p, call);
    }
    return call;
}

/* overlay: expression PLACING expression FROM expression [FOR expression] */
static syntax *parse_overlay(parser *p)
{
    syntax *call = start_call(p, "overlay");
    expect(p, "PLACING");
    add_expression(p, call);
    expect(p, "FROM");
    add_expression(p, call);
    if (accept(p, "FOR")) {
        add_expression(p, call);
    }
    return call;
}

/* ---- Choosing one ---- */

static syntax *parse_bracketed_form(parser *p)
{
    static const struct {
        const char *name;
        rule arguments;
    } forms[] = {
        {"EXTRACT", parse_extract},
        {"FLOOR", parse_floor},
        {"CEIL", parse_ceil},
        {"CEILING", parse_ceil},
        {"TIMESTAMPADD", parse_timestampadd},
        {"TIMESTAMPDIFF", parse_timestampdiff},
        {"TRIM", parse_trim},
        {"SUBSTRING", parse_substring},
        {"POSITION", parse_position},
        {"OVERLAY", parse_overlay},
        {"JSON_EXISTS", ori_json_exists_rule},
        {"JSON_VALUE", ori_json_value_rule},
        {"JSON_QUERY", ori_json_query_rule},
        {"JSON_OBJECT", ori_json_object_rule},
        {"JSON_ARRAY", ori_json_array_rule},
    };
    const char *start = here(p);
    for (size_t i = 0; i < ORI_COUNT(forms); i++) {
        if (accept(p, forms[i].name)) {
            expect(p, "(");
            syntax *call = forms[i].arguments(p);
            expect(p, ")");
            return finish(p, call, start);
        }
    }
    return NULL;
}

syntax *ori_special_form_rule(parser *p)
{
    static const char *const clocks[] = {"current_date", "current_time", "current_timestamp",
                                         "localtime", "localtimestamp"};
    if (p->current.kind != TOKEN_WORD) {
        return NULL;
    }
    if (!at(p, "INTERVAL") && next_is(p, "(")) {
        return parse_bracketed_form(p);
    }
    const char *start = here(p);
    for (size_t i = 0; i < ORI_COUNT(clocks); i++) {
        if (accept(p, clocks[i])) {
            return finish(p, new_call(p, clocks[i]), start);
        }
    }
    return ori_time_literal_rule(p);
}
