#include "sql/connectors/generators.h"

#include "io/calendar.h"
#include "io/java_map.h"
#include "io/number.h"
#include "io/packed.h"
#include "io/scaled.h"
#include "io/text.h"

/* SplitMix64. */
static const uint64_t STEP = UINT64_C(0x9e3779b97f4a7c15);

static uint64_t next_bits(draw *from)
{
    uint64_t bits = from->random += STEP;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

void ori_start_draw(draw *from, size_t column)
{
    from->random = ((uint64_t)column << 48) + (uint64_t)from->row * STEP;
    from->random = next_bits(from);
}

static double next_fraction(draw *from)
{
    return (double)(next_bits(from) >> 11) * 0x1p-53;
}

static int64_t next_integer(const generator *rule, draw *from)
{
    const uint128 span = (uint128)((uint64_t)rule->greatest - (uint64_t)rule->least) + 1;
    return (int64_t)((uint64_t)rule->least + (uint64_t)(span * next_bits(from) >> 64));
}

/* The difference of the ends may be too large for a double. */
static double next_real(const generator *rule, draw *from)
{
    const double share = next_fraction(from);
    const double real = rule->least_real * (1 - share) + rule->greatest_real * share;
    return real < rule->least_real      ? rule->least_real
           : real > rule->greatest_real ? rule->greatest_real
                                        : real;
}

static oriel_value real_value(data_type type, double real)
{
    return oriel_double_value(type.kind == TYPE_FLOAT ? (float)real : real);
}

static char *room_for(draw *from, size_t size)
{
    return ori_arena_alloc(&from->texts->blocks, &from->texts->mem, size);
}

static bool next_in_sequence(const generator *rule, draw *from, oriel_value *out)
{
    const int64_t number = rule->least + from->row;
    *out = ori_is_real(rule->type) ? real_value(rule->type, (double)number)
                                   : oriel_int64_value(number);
    if (!ori_is_string(rule->type)) {
        return true;
    }
    char *room = room_for(from, NUMBER_TEXT_SIZE);
    if (room != NULL) {
        *out = oriel_text_value(room, (size_t)(ori_print_integer(room, number) - room));
    }
    return room != NULL;
}

static bool next_string(const generator *rule, draw *from, oriel_value *out)
{
    const size_t length = (size_t)next_integer(rule, from);
    char *room = room_for(from, length);
    uint64_t bits = 0;
    for (size_t i = 0; room != NULL && i < length; i++, bits >>= 4) {
        bits = i % 16 == 0 ? next_bits(from) : bits;
        room[i] = "0123456789abcdef"[bits & 0xf];
    }
    *out = oriel_text_value(room, length);
    return room != NULL;
}

static bool next_decimal(const generator *rule, draw *from, oriel_value *out)
{
    const int128 limit = ori_wide_power_of_ten(rule->type.precision) - 1;
    const double scaled = next_real(rule, from) * (double)ori_wide_power_of_ten(rule->type.scale);
    const int128 unscaled = (int128)(scaled + (scaled < 0 ? -0.5 : 0.5));
    char *room = room_for(from, WIDE_DECIMAL_SIZE);
    if (room != NULL) {
        *out = ori_decimal_value(rule->type,
                                 unscaled > limit    ? limit
                                 : unscaled < -limit ? -limit
                                                     : unscaled,
                                 room);
    }
    return room != NULL;
}

static bool next_composite(const generator *rule, draw *from, oriel_value *out)
{
    const size_t width = rule->type.part_count;
    size_t length = (size_t)rule->greatest;
    oriel_value *parts = ori_pool_alloc(from->texts, length * width * sizeof *parts);
    bool is_made = parts != NULL;
    for (size_t i = 0; is_made && i < length * width; i++) {
        is_made = ori_generate(&rule->parts[i % width], from, &parts[i]);
    }
    if (!is_made ||
        (rule->type.kind == TYPE_MAP && !ori_merge_equal_keys(&from->texts->mem, parts, &length))) {
        return false;
    }
    size_t size = 0;
    for (size_t i = 0; i < length * width; i++) {
        size += ori_packed_size(&parts[i]);
    }
    char *at = room_for(from, size);
    *out = oriel_text_value(at, size);
    for (size_t i = 0; at != NULL && i < length * width; i++) {
        at = ori_pack(at, &parts[i]);
    }
    return at != NULL;
}

bool ori_generate(const generator *rule, draw *from, oriel_value *out)
{
    const data_type type = rule->type;
    if (rule->is_sequence) {
        return next_in_sequence(rule, from, out);
    }
    if (type.kind == ORIEL_NULL || (rule->null_rate > 0 && next_fraction(from) < rule->null_rate)) {
        *out = (oriel_value){ORIEL_NULL, {0}};
        return true;
    }
    switch (type.kind) {
    case ORIEL_TEXT:
    case TYPE_CHAR:
        return next_string(rule, from, out);
    case TYPE_DECIMAL:
        return next_decimal(rule, from, out);
    case TYPE_ROW:
    case TYPE_ARRAY:
    case TYPE_MAP:
        return next_composite(rule, from, out);
    case ORIEL_DOUBLE:
    case TYPE_FLOAT:
        *out = real_value(type, next_real(rule, from));
        return true;
    case TYPE_DATE:
        *out = oriel_int64_value(ori_floor_div(from->wall_ms, DAY_MS));
        return true;
    case TYPE_TIME:
        *out = oriel_int64_value(ori_floor_mod(from->wall_ms, DAY_MS) / SECOND_MS * SECOND_MS);
        return true;
    case ORIEL_TIMESTAMP: /* which in Flink shows the time in UTC */
    case TYPE_TIMESTAMP_LTZ: {
        const int64_t per_ms = ori_ticks_per_ms(type);
        *out = oriel_int64_value(
            ori_max(from->now_ms - next_integer(rule, from), INT64_MIN / per_ms) * per_ms);
        return true;
    }
    default:
        *out = oriel_int64_value(next_integer(rule, from));
        return true;
    }
}
