#include "base/error.h"
#include "io/calendar.h"
#include "io/number.h"
#include "io/scaled.h"
#include "io/time_format.h"
#include "io/write/spelling.h"

enum {
    MINUTES_LENGTH = 5, /* hh:mm */
    SECONDS_LENGTH = 8,
    FRACTION_PLACES = 9,
    LEAST_PLAIN_EXPONENT = -6,
};

/* As BigDecimal.toString, which takes an exponent for a small number or a negative scale. */
static char *print_big_decimal(char *out, int128 unscaled, int32_t scale)
{
    char digits[SCALED_TEXT_SIZE];
    const size_t count =
        (size_t)(ori_print_scaled(digits, unscaled < 0 ? -unscaled : unscaled, 0) - digits);
    const int64_t exponent = (int64_t)count - 1 - scale;
    if (scale >= 0 && exponent >= LEAST_PLAIN_EXPONENT) {
        return ori_print_scaled(out, unscaled, scale);
    }
    out = ori_print_scaled(out, unscaled, (int32_t)count - 1);
    char suffix[NUMBER_TEXT_SIZE + 1];
    *ori_print_integer(suffix, exponent) = '\0';
    return stpcpy(stpcpy(out, exponent < 0 ? "E" : "E+"), suffix);
}

static char *print_decimal(char *out, const flink_format *format, int128 unscaled, int32_t scale)
{
    if (format != NULL && format->writes_plain_decimals) {
        return ori_print_scaled(out, unscaled, scale);
    }
    for (; format != NULL && unscaled != 0 && unscaled % 10 == 0; scale--) {
        unscaled /= 10;
    }
    return print_big_decimal(out, unscaled, format != NULL && unscaled == 0 ? 0 : scale);
}

/* Drops the zeros at its end, `group` at a time. */
static char *print_fraction(char *out, uint32_t nanosecond, size_t group)
{
    char digits[NUMBER_TEXT_SIZE];
    (void)ori_print_integer(digits, INT64_C(1000000000) + nanosecond);
    size_t places = FRACTION_PLACES;
    while (places > 0 && memcmp(digits + 1 + places - group, "000", group) == 0) {
        places -= group;
    }
    digits[0] = '.';
    memcpy(out, digits, 1 + places);
    return places > 0 ? out + 1 + places : out;
}

/* Ends the hh:mm:ss at `clock`. LocalTime.toString leaves out a zero second; nothing else does. */
static char *end_clock(char *clock, const flink_format *format, data_type type, uint32_t nanosecond)
{
    if (format == NULL && type.kind != TYPE_TIMESTAMP_LTZ && nanosecond == 0 &&
        memcmp(clock + MINUTES_LENGTH, ":00", 3) == 0) {
        return clock + MINUTES_LENGTH;
    }
    char *end = print_fraction(clock + SECONDS_LENGTH, nanosecond, format == NULL ? 3 : 1);
    return type.kind == TYPE_TIMESTAMP_LTZ ? stpcpy(end, "Z") : end;
}

static char *print_timestamp(char *out, const flink_format *format, data_type type, int64_t ticks)
{
    const int64_t per_ms = ori_ticks_per_ms(type);
    const int64_t per_second = per_ms * SECOND_MS;
    char *clock = ori_print_timestamp(out, ori_floor_div(ticks, per_ms)) - TIME_OF_DAY_LENGTH;
    clock[-1] = format == NULL || format->has_iso_timestamps ? 'T' : ' ';
    return end_clock(clock, format, type,
                     (uint32_t)(ori_floor_mod(ticks, per_second) * (1000000000 / per_second)));
}

static char *print_scalar(char *out, const flink_format *format, data_type type,
                          const oriel_value *value)
{
    switch (type.kind) {
    case ORIEL_BOOLEAN:
        return stpcpy(out, value->integer != 0 ? "true" : "false");
    case ORIEL_DOUBLE:
        return ori_print_double(out, value->real);
    case TYPE_FLOAT:
        return ori_print_float(out, value->real);
    case TYPE_DECIMAL:
        return print_decimal(out, format, ori_unscaled(value), type.scale);
    case TYPE_DATE:
        return ori_print_timestamp(out, value->integer * DAY_MS) - TIME_OF_DAY_LENGTH - 1;
    case TYPE_TIME:
        (void)ori_print_time_of_day(out, (uint32_t)value->integer);
        return end_clock(out, format, type, (uint32_t)(value->integer % SECOND_MS) * 1000000);
    case ORIEL_TIMESTAMP:
    case TYPE_TIMESTAMP_LTZ:
        return print_timestamp(out, format, type, value->integer);
    default:
        return ori_print_integer(out, value->integer);
    }
}

void ori_spell_scalar(spelling *text, data_type type, const oriel_value *value)
{
    char *room = ori_spelling_room(text, SPELT_SCALAR_SIZE);
    if (room != NULL) {
        ori_spelt_until(text, print_scalar(room, text->format, type, value));
    }
}
