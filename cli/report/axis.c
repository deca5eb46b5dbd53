#include "report/axis.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "io/calendar.h"
#include "io/time_format.h"

/* Times on an axis stay within this, so that steps and calendars do not overflow. */
#define FARTHEST_TIME_MS 9e18
#define MONTH_MS 2629746e3 /* on average */

enum {
    FAR_OFF = 20, /* times the length of the rest */
    VALUES_PER_STRAY = 50,
};

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

range range_of_most(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    const size_t most_strays = count < 4 ? 0 : 1 + count / VALUES_PER_STRAY;
    size_t first = most_strays;
    size_t last = count - 1 - most_strays;
    const double reach = FAR_OFF * (values[last] - values[first]);
    while (first > 0 && (reach == 0 || values[first] - values[first - 1] <= reach)) {
        first--;
    }
    while (last + 1 < count && (reach == 0 || values[last + 1] - values[last] <= reach)) {
        last++;
    }
    return (range){values[first], values[last]};
}

axis axis_over(axis_unit unit, range span)
{
    /* Ticks need digits that differ. */
    const double size = fmax(fabs(span.low), fabs(span.high));
    const double least = unit == UNIT_TIME    ? fmax(2, size * 1e-13)
                         : unit == UNIT_COUNT ? fmax(1, size * 1e-13)
                                              : fmax(1 / LARGEST_DRAWN, size * 1e-5);
    if (span.high - span.low < least) {
        const double room = unit == UNIT_TIME && span.low == span.high ? fmax(least, 2 * SECOND_MS)
                            : unit == UNIT_NUMBER && size == 0         ? 1
                                                                       : least;
        span = (range){span.low - room, span.high + room};
    }
    return (axis){unit, .span = span};
}

axis axis_padded(axis line, double share)
{
    const double room = share * (line.span.high - line.span.low);
    line.span = (range){line.span.low - room, line.span.high + room};
    return line;
}

double axis_place(const axis *line, double value)
{
    const range span = line->span;
    const double within = fmin(fmax(value, span.low), span.high);
    return line->from + (within - span.low) / (span.high - span.low) * (line->to - line->from);
}

spelled spell_real(double value)
{
    const double size = fabs(value);
    if (size < 1e15 && (size >= 1e5 || value == round(value))) {
        return spell_count((int64_t)round(value));
    }
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "%.6g", value);
    return out;
}

spelled spell_briefly(double value, int digits)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    size_t thousands = 0;
    double scaled = value;
    for (; fabs(scaled) >= 999.5 && thousands < ORI_COUNT(suffixes); thousands++) {
        scaled /= 1000;
    }
    spelled out;
    if (thousands == ORI_COUNT(suffixes)) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, value);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%.*g%s", fabs(scaled) >= 99.5 ? 3 : digits,
                       scaled, suffixes[thousands]);
    }
    return out;
}

static int64_t time_of(double time_ms)
{
    return (int64_t)fmin(fmax(time_ms, -FARTHEST_TIME_MS), FARTHEST_TIME_MS);
}

/* ---- Ticks on numbers ---- */

/* The least of 1, 2, 5, 10, 20 and so on that is this large. */
static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static spelled label_number(axis_unit unit, double value, double step)
{
    if (step >= 1e6 && fabs(value) < 1e15 && fabs(value) < 100 * step) {
        return spell_briefly(value, 3);
    }
    if (step >= 1 && fabs(value) < (unit == UNIT_COUNT ? 1e15 : 1e9)) {
        return spell_count((int64_t)round(value));
    }
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "%.7g", value);
    return out;
}

static size_t tick_numbers(const axis *line, double least_step, tick *ticks)
{
    const double step = round_step(line->unit == UNIT_COUNT ? fmax(least_step, 1) : least_step);
    const double first = ceil(line->span.low / step);
    size_t count = 0;
    for (; count < MOST_TICKS && (first + (double)count) * step <= line->span.high; count++) {
        const double value = (first + (double)count) * step;
        ticks[count] = (tick){value, .label = label_number(line->unit, value, step)};
    }
    return count;
}

/* ---- Ticks on times ---- */

static const char *month_name(uint32_t month)
{
    static const char *const names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    return names[month - 1];
}

static tick tick_at(int64_t time_ms, int64_t step_ms)
{
    const date day = ori_date_of_days(ori_floor_div(time_ms, DAY_MS));
    tick out = {.value = (double)time_ms};
    if (step_ms >= DAY_MS) {
        (void)snprintf(out.label.text, sizeof out.label, "%u %s", day.day, month_name(day.month));
        (void)snprintf(out.context.text, sizeof out.context, "%d", day.year);
        return out;
    }
    (void)ori_print_time_of_day(out.label.text, (uint32_t)ori_floor_mod(time_ms, DAY_MS));
    const char *form = step_ms >= MINUTE_MS ? "00:00" : step_ms >= SECOND_MS ? "00:00:00" : NULL;
    out.label.text[form != NULL ? strlen(form) : TIME_OF_DAY_LENGTH] = '\0';
    (void)snprintf(out.context.text, sizeof out.context, "%u %s %d", day.day, month_name(day.month),
                   day.year);
    return out;
}

static size_t tick_steps(range span, int64_t step_ms, tick *ticks)
{
    size_t count = 0;
    for (int64_t time_ms = -ori_floor_div(-time_of(ceil(span.low)), step_ms) * step_ms;
         count < MOST_TICKS && time_ms <= time_of(floor(span.high)); time_ms += step_ms) {
        ticks[count++] = tick_at(time_ms, step_ms);
    }
    return count;
}

/* For any year, since the calendar repeats after 400. Months count from January of year 0. */
static double start_of_month(int64_t months)
{
    const int64_t year = ori_floor_div(months, 12);
    const date first = {(int32_t)ori_floor_mod(year, 400), (uint32_t)ori_floor_mod(months, 12) + 1,
                        1};
    const int64_t days = ori_days_of_date(first) + ori_floor_div(year, 400) * DAYS_IN_400_YEARS;
    return (double)days * (double)DAY_MS;
}

static size_t tick_months(range span, double least_months, tick *ticks)
{
    const int64_t step = least_months <= 3   ? (int64_t)ceil(least_months)
                         : least_months <= 6 ? 6
                                             : 12 * (int64_t)round_step(fmax(least_months / 12, 1));
    const date first = ori_date_of_days(ori_floor_div(time_of(span.low), DAY_MS));
    size_t count = 0;
    for (int64_t months = ori_floor_div(first.year * INT64_C(12) + first.month - 1, step) * step;
         count < MOST_TICKS && start_of_month(months) <= span.high; months += step) {
        tick one = {.value = start_of_month(months)};
        spelled *year = step < 12 ? &one.context : &one.label;
        (void)snprintf(one.label.text, sizeof one.label, "%s",
                       month_name((uint32_t)ori_floor_mod(months, 12) + 1));
        (void)snprintf(year->text, sizeof *year, "%d", (int)ori_floor_div(months, 12));
        if (one.value >= span.low) {
            ticks[count++] = one;
        }
    }
    return count;
}

static size_t tick_times(range span, double least_step_ms, tick *ticks)
{
    static const int64_t steps_ms[] = {
        SECOND_MS,  2 * SECOND_MS, 5 * SECOND_MS, 10 * SECOND_MS, 15 * SECOND_MS, 30 * SECOND_MS,
        MINUTE_MS,  2 * MINUTE_MS, 5 * MINUTE_MS, 10 * MINUTE_MS, 15 * MINUTE_MS, 30 * MINUTE_MS,
        HOUR_MS,    2 * HOUR_MS,   3 * HOUR_MS,   6 * HOUR_MS,    12 * HOUR_MS,   DAY_MS,
        2 * DAY_MS, 4 * DAY_MS,    7 * DAY_MS,    14 * DAY_MS};
    if (least_step_ms < SECOND_MS) {
        return tick_steps(span, (int64_t)round_step(fmax(least_step_ms, 1)), ticks);
    }
    for (size_t i = 0; i < ORI_COUNT(steps_ms); i++) {
        if (least_step_ms <= (double)steps_ms[i]) {
            return tick_steps(span, steps_ms[i], ticks);
        }
    }
    return tick_months(span, least_step_ms / MONTH_MS, ticks);
}

size_t axis_ticks(const axis *line, double spacing, tick ticks[MOST_TICKS])
{
    const double room = fmin(fabs(line->to - line->from) / spacing, MOST_TICKS - 1);
    const double least_step = (line->span.high - line->span.low) / room;
    const size_t count = line->unit == UNIT_TIME ? tick_times(line->span, least_step, ticks)
                                                 : tick_numbers(line, least_step, ticks);
    for (size_t i = count; i-- > 1;) {
        if (strcmp(ticks[i].context.text, ticks[i - 1].context.text) == 0) {
            ticks[i].context = (spelled){""};
        }
    }
    return count;
}
