/* The functions that make times from text and numbers, and text from times. */
#include <math.h>

#include "io/scaled.h"
#include "sql/expression/typing.h"
#include "sql/functions/date_pattern.h"
#include "sql/functions/text_values.h"
#include "sql/functions/time_spelling.h"

enum {
    LONGEST_ZONE_NAME = 63
};

typedef struct named_zone {
    bool is_known;
    char name[LONGEST_ZONE_NAME + 1];
    time_zone zone;
} named_zone;

typedef struct conversion_state {
    time_zone session;
    named_zone latest[2];
    date_pattern pattern; /* one that is not constant */
} conversion_state;

/* yyyy-MM-dd HH:mm:ss */
static const date_pattern plain_pattern = {LENIENT_PARSING, .count = 11,
                                           .items = {{'y', 4},
                                                     {0, '-'},
                                                     {'M', 2},
                                                     {0, '-'},
                                                     {'d', 2},
                                                     {0, ' '},
                                                     {'H', 2},
                                                     {0, ':'},
                                                     {'m', 2},
                                                     {0, ':'},
                                                     {'s', 2}}};

/* ---- Patterns, which are the second argument. The variant is their use. ---- */

/* Flink's TO_TIMESTAMP gives NULL for a pattern that Java refuses. */
static bool is_harmless(const date_pattern *pattern)
{
    return pattern->is_invalid && pattern->use == STRICT_PARSING;
}

static oriel_status settle_pattern(const typing *context, expression **call)
{
    expression *node = *call;
    const oriel_value *text =
        node->operand_count > 1 ? ori_constant_value(node->operands[1]) : NULL;
    if (text == NULL) {
        return ORIEL_OK;
    }
    date_pattern *pattern = ori_pool_alloc(context->store, sizeof *pattern);
    if (pattern == NULL) {
        return ori_fail_nomem(context->err);
    }
    oriel_error cause;
    if (ori_date_pattern_compile(text->text, node->callee->variant, pattern, &cause) != ORIEL_OK &&
        !is_harmless(pattern)) {
        return ori_fail_at(context->err, node->operands[1]->where, "%s", cause.message);
    }
    node->prepared = pattern;
    return ORIEL_OK;
}

static oriel_status find_pattern(const row_call *call, const date_pattern **pattern)
{
    *pattern = call->node->operand_count > 1 ? call->node->prepared : &plain_pattern;
    if (*pattern != NULL) {
        return ORIEL_OK;
    }
    conversion_state *state = call->state;
    *pattern = &state->pattern;
    oriel_error cause;
    if (ori_date_pattern_compile(call->arguments[1].text, call->node->callee->variant,
                                 &state->pattern, &cause) != ORIEL_OK &&
        !is_harmless(*pattern)) {
        return ori_call_fail(call, cause.message);
    }
    return ORIEL_OK;
}

static oriel_status give_printed(const row_call *call, const date_pattern *pattern, moment wall,
                                 int64_t offset_ms, oriel_value *result)
{
    char text[PRINTED_DATE_SIZE];
    const char *end = ori_date_pattern_print(pattern, wall, offset_ms, text);
    return ori_give_copy(call, ori_text_between(text, end), result);
}

static oriel_status give_instant(const row_call *call, const date_pattern *pattern,
                                 int64_t instant_ms, time_zone *zone, oriel_value *result)
{
    const int64_t wall_ms = ori_time_zone_to_wall(zone, instant_ms);
    return give_printed(call, pattern, (moment){wall_ms, 0}, wall_ms - instant_ms, result);
}

/* ---- Zones named by an argument ---- */

static bool is_offset(const char *name)
{
    time_cursor text = {name, name + strlen(name)};
    int64_t offset_ms;
    return ori_take_offset(&text, &offset_ms) && text.at == text.end;
}

/* As java.util.TimeZone, which has some short names, and takes an offset only after GMT. */
static bool find_old_zone(const char *name, time_zone *zone)
{
    static const char *const short_names[][2] = {
        {"ACT", "Australia/Darwin"},
        {"AET", "Australia/Sydney"},
        {"AGT", "America/Argentina/Buenos_Aires"},
        {"ART", "Africa/Cairo"},
        {"AST", "America/Anchorage"},
        {"BET", "America/Sao_Paulo"},
        {"BST", "Asia/Dhaka"},
        {"CAT", "Africa/Harare"},
        {"CNT", "America/St_Johns"},
        {"CST", "America/Chicago"},
        {"CTT", "Asia/Shanghai"},
        {"EAT", "Africa/Addis_Ababa"},
        {"ECT", "Europe/Paris"},
        {"IET", "America/Indiana/Indianapolis"},
        {"IST", "Asia/Kolkata"},
        {"JST", "Asia/Tokyo"},
        {"MIT", "Pacific/Apia"},
        {"NET", "Asia/Yerevan"},
        {"NST", "Pacific/Auckland"},
        {"PLT", "Asia/Karachi"},
        {"PNT", "America/Phoenix"},
        {"PRT", "America/Puerto_Rico"},
        {"PST", "America/Los_Angeles"},
        {"SST", "Pacific/Guadalcanal"},
        {"VST", "Asia/Ho_Chi_Minh"},
    };
    for (size_t i = 0; i < ORI_COUNT(short_names); i++) {
        name = strcmp(name, short_names[i][0]) == 0 ? short_names[i][1] : name;
    }
    return (strncmp(name, "GMT", 3) == 0 || !is_offset(name)) &&
           ori_time_zone_find(name, zone, NULL) == ORIEL_OK;
}

static bool find_new_zone(const char *name, time_zone *zone)
{
    return ori_time_zone_find(name, zone, NULL) == ORIEL_OK;
}

/* The zone is UTC if the name is not known. */
static named_zone *zone_named(named_zone *latest, oriel_text name,
                              bool (*find)(const char *, time_zone *))
{
    if (ori_text_equals(name, ori_text_of(latest->name))) {
        return latest;
    }
    *latest = (named_zone){0};
    if (name.length <= LONGEST_ZONE_NAME && memchr(name.bytes, '\0', name.length) == NULL) {
        (void)ori_put_text(latest->name, name);
        latest->is_known = find(latest->name, &latest->zone);
    }
    return latest;
}

/* ---- Reading text ---- */

static oriel_status to_timestamp_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    moment wall;
    if (call->node->operand_count == 1) {
        return ori_read_timestamp(text, &wall) ? ori_give_integer(result, wall.ms) : ORIEL_OK;
    }
    const date_pattern *pattern;
    ORI_TRY(find_pattern(call, &pattern));
    const date_reading outcome =
        pattern->is_invalid ? DATE_IMPOSSIBLE : ori_parse_strictly(pattern, text, &wall.ms);
    const bool is_read = outcome == DATE_READ ||
                         (outcome == DATE_MISMATCH && ori_read_jdbc_timestamp(text, &wall.ms));
    return is_read ? ori_give_integer(result, wall.ms) : ORIEL_OK;
}

/* With no zone given, Flink reads the text in UTC, and not in the session's zone. */
static oriel_status text_to_instant_row(const row_call *call, oriel_value *result)
{
    ORI_TRY(to_timestamp_row(call, result));
    if (call->node->operand_count == 1 && result->type == ORIEL_NULL) {
        return ori_call_fail(call, "expected a time such as 2026-01-31 23:59:00.000");
    }
    if (call->node->operand_count == 3 && result->type != ORIEL_NULL) {
        conversion_state *state = call->state;
        named_zone *given = zone_named(state->latest, call->arguments[2].text, find_new_zone);
        *result = given->is_known
                      ? oriel_int64_value(ori_time_zone_to_instant(&given->zone, result->integer))
                      : (oriel_value){0};
    }
    return ORIEL_OK;
}

/* As in Flink, text that does not match gives INT64_MIN. */
static oriel_status parse_leniently(const row_call *call, time_zone *zone, int64_t *instant_ms)
{
    const date_pattern *pattern;
    ORI_TRY(find_pattern(call, &pattern));
    const date_reading outcome =
        ori_parse_leniently(pattern, call->arguments[0].text, zone, instant_ms);
    if (outcome == DATE_UNKNOWN_ZONE) {
        return ori_call_fail(call, "oriel reads no name of a zone but UTC and GMT");
    }
    *instant_ms = outcome == DATE_READ ? *instant_ms : INT64_MIN;
    return ORIEL_OK;
}

static oriel_status to_date_row(const row_call *call, oriel_value *result)
{
    if (call->node->operand_count == 1) {
        int64_t days;
        return ori_read_date(call->arguments[0].text, &days) ? ori_give_integer(result, days)
                                                             : ORIEL_OK;
    }
    int64_t instant_ms;
    ORI_TRY(parse_leniently(call, &(time_zone){0}, &instant_ms));
    /* That date is what Flink's 32-bit sums make of INT64_MIN. */
    return ori_give_integer(result, instant_ms == INT64_MIN
                                        ? ori_days_of(1705471, 9, 27)
                                        : ori_wrap_integer(ori_floor_div(instant_ms, DAY_MS), 32));
}

static oriel_status unix_timestamp_row(const row_call *call, oriel_value *result)
{
    int64_t instant_ms;
    ORI_TRY(parse_leniently(call, ori_session_zone(call->node, call->state), &instant_ms));
    return ori_give_integer(result, instant_ms == INT64_MIN ? INT64_MIN : instant_ms / SECOND_MS);
}

static oriel_status settle_unix_timestamp(const typing *context, expression **call)
{
    if ((*call)->operand_count == 0) {
        return ori_typed_call(context, "unix_timestamp of now", NULL, 0, (*call)->where, call);
    }
    return settle_pattern(context, call);
}

/* ---- Writing text ---- */

static oriel_status from_unixtime_row(const row_call *call, oriel_value *result)
{
    const date_pattern *pattern;
    ORI_TRY(find_pattern(call, &pattern));
    return give_instant(call, pattern, ori_multiply_wrapping(call->arguments[0].integer, SECOND_MS),
                        ori_session_zone(call->node, call->state), result);
}

static oriel_status convert_tz_row(const row_call *call, oriel_value *result)
{
    conversion_state *state = call->state;
    named_zone *from = zone_named(&state->latest[0], call->arguments[1].text, find_old_zone);
    named_zone *to = zone_named(&state->latest[1], call->arguments[2].text, find_old_zone);
    int64_t instant_ms;
    if (ori_parse_leniently(&plain_pattern, call->arguments[0].text, &from->zone, &instant_ms) !=
        DATE_READ) {
        return ORIEL_OK;
    }
    return give_instant(call, &plain_pattern, instant_ms, &to->zone, result);
}

static oriel_status format_timestamp_row(const row_call *call, oriel_value *result)
{
    const date_pattern *pattern;
    ORI_TRY(find_pattern(call, &pattern));
    const moment wall = ori_wall_moment(call->node->operands[0]->type, call->arguments[0].integer,
                                        ori_session_zone(call->node, call->state));
    return give_printed(call, pattern, wall, 0, result);
}

static oriel_status format_text_row(const row_call *call, oriel_value *result)
{
    const date_pattern *pattern;
    ORI_TRY(find_pattern(call, &pattern));
    time_zone utc = {0};
    int64_t instant_ms;
    if (ori_parse_leniently(&plain_pattern, call->arguments[0].text, &utc, &instant_ms) !=
        DATE_READ) {
        return ORIEL_OK;
    }
    return give_instant(call, pattern, instant_ms, &utc, result);
}

/* ---- Numbers since 1970 ---- */

/* The years 0 to 9999. Beyond them the result is NULL. */
static const int64_t FIRST_MS = INT64_C(-62167219200000);
static const int64_t LAST_MS = INT64_C(253402300799999);

/* As in Flink, seconds keep their fraction in a DOUBLE but lose it in a DECIMAL. */
static oriel_status number_to_instant_row(const row_call *call, oriel_value *result)
{
    const int64_t places = call->node->operand_count > 1 ? call->arguments[1].integer : 3;
    if (places != 0 && places != 3) {
        return ori_call_fail(call, "the precision must be 0 for seconds or 3 for milliseconds");
    }
    const int64_t unit_ms = places == 0 ? SECOND_MS : 1;
    const int64_t first = FIRST_MS / unit_ms;
    const int64_t last = LAST_MS / unit_ms;
    const oriel_value *number = &call->arguments[0];
    if (number->type == ORIEL_DOUBLE) {
        const double real = places == 0           ? number->real
                            : isnan(number->real) ? 0
                                                  : trunc(number->real);
        const bool fits = real >= (double)first && real <= (double)last;
        return fits ? ori_give_integer(result, (int64_t)(real * (double)unit_ms)) : ORIEL_OK;
    }
    const int128 whole =
        ori_unscaled(number) / ori_wide_power_of_ten(call->node->operands[0]->type.scale);
    return whole >= first && whole <= last ? ori_give_integer(result, (int64_t)whole * unit_ms)
                                           : ORIEL_OK;
}

static bool are_within(const int64_t *numbers, size_t count, int64_t first, int64_t last)
{
    /* Usually no number is negative and their bits together stay in range, which is quick to see.
     */
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= (uint64_t)numbers[i];
    }
    for (size_t i = 0; bits > (uint64_t)last && i < count; i++) {
        if (numbers[i] < first || numbers[i] > last) {
            return false;
        }
    }
    return true;
}

static bool number_to_instant_batch(const batch_call *call, vector *result)
{
    const expression *node = call->node;
    const oriel_value *places = node->operand_count > 1 ? ori_constant_value(node->operands[1])
                                                        : &(oriel_value){.integer = 3};
    if (ori_integer_bits(node->operands[0]->type) == 0 ||
        call->arguments[0].storage != ORIEL_INT64 || places == NULL) {
        return false;
    }
    const int64_t *numbers = call->arguments[0].integers;
    const size_t count = call->row_count;
    result->storage = ORIEL_INT64;
    if (places->integer == 3) {
        result->integers = numbers;
        return are_within(numbers, count, FIRST_MS, LAST_MS);
    }
    int64_t *restrict out = call->room->integers;
    for (size_t i = 0; i < count; i++) {
        out[i] = ori_multiply_wrapping(numbers[i], SECOND_MS);
    }
    return are_within(numbers, count, FIRST_MS / SECOND_MS, LAST_MS / SECOND_MS);
}

static oriel_status settle_precision(const typing *context, expression **call)
{
    const expression *operand = (*call)->operand_count > 1 ? (*call)->operands[1] : NULL;
    const oriel_value *places = operand != NULL ? ori_constant_value(operand) : NULL;
    if (places != NULL && places->integer != 0 && places->integer != 3) {
        return ori_fail_at(context->err, operand->where,
                           "the precision must be 0 for seconds or 3 for milliseconds; "
                           "divide a number of finer units first");
    }
    return ORIEL_OK;
}

/* ---- The entries ---- */

#define WITH_PATTERN(use, settler)                                 \
    .variant = (use), .dialects = FLINK_ONLY, .settle = (settler), \
    .state_size = sizeof(conversion_state)

/* clang-format off */
static const function text_to_instant =
    {"to_timestamp_ltz", 1, 3, {ORIEL_TEXT}, TYPE_TIMESTAMP_LTZ, text_to_instant_row,
     WITH_PATTERN(STRICT_PARSING, settle_pattern)};
static const function number_to_instant =
    {"to_timestamp_ltz", 1, 2, {TYPE_NUMBER, TYPE_INT}, TYPE_TIMESTAMP_LTZ, number_to_instant_row,
     number_to_instant_batch, .settle = settle_precision};
static const function format_text =
    {"date_format", 2, 2, {ORIEL_TEXT}, ORIEL_TEXT, format_text_row,
     WITH_PATTERN(LENIENT_PRINTING, settle_pattern)};
static const function format_timestamp =
    {"date_format", 2, 2, {ORIEL_TIMESTAMP, ORIEL_TEXT}, ORIEL_TEXT, format_timestamp_row,
     WITH_PATTERN(STRICT_PRINTING, settle_pattern)};
/* clang-format on */

static oriel_status become(const typing *context, expression **call, const function *callee)
{
    const expression *node = *call;
    ORI_TRY(ori_function_check_count(callee->name, node->operand_count, callee->least_arguments,
                                     callee->most_arguments, node->where, context->err));
    return ori_typed_call_of(context, callee, node->operands, node->operand_count, node->where,
                             call);
}

static oriel_status settle_to_instant(const typing *context, expression **call)
{
    const bool is_text = ori_is_string((*call)->operands[0]->type);
    return become(context, call, is_text ? &text_to_instant : &number_to_instant);
}

static oriel_status settle_date_format(const typing *context, expression **call)
{
    const expression *time = (*call)->operands[0];
    if (time->type.kind == TYPE_DATE || time->type.kind == TYPE_TIME) {
        return ori_refuse_type(context, time, "a timestamp",
                               "convert it with CAST(... AS TIMESTAMP(3))");
    }
    return become(context, call, ori_is_string(time->type) ? &format_text : &format_timestamp);
}

/* clang-format off */
const function ori_time_conversion_functions[] = {
    {"to_timestamp_ltz", 1, 3, {TYPE_ANY}, TYPE_ANY, .dialects = FLINK_ONLY,
     .settle = settle_to_instant},
    {"date_format", 2, 2, {TYPE_ANY}, TYPE_ANY, .dialects = FLINK_ONLY,
     .settle = settle_date_format},
    {"to_timestamp", 1, 2, {ORIEL_TEXT}, ORIEL_TIMESTAMP, to_timestamp_row,
     WITH_PATTERN(STRICT_PARSING, settle_pattern)},
    {"to_date", 1, 2, {ORIEL_TEXT}, TYPE_DATE, to_date_row,
     WITH_PATTERN(LENIENT_PARSING, settle_pattern)},
    {"unix_timestamp", 0, 2, {ORIEL_TEXT}, ORIEL_INT64, unix_timestamp_row,
     WITH_PATTERN(LENIENT_PARSING, settle_unix_timestamp)},
    {"from_unixtime", 1, 2, {ORIEL_INT64, ORIEL_TEXT}, ORIEL_TEXT, from_unixtime_row,
     WITH_PATTERN(LENIENT_PRINTING, settle_pattern)},
    {"convert_tz", 3, 3, {ORIEL_TEXT}, ORIEL_TEXT, convert_tz_row, .dialects = FLINK_ONLY,
     .state_size = sizeof(conversion_state)},
    {0},
};
/* clang-format on */
