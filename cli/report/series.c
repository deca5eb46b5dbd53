#include "report/series.h"

#include <string.h>

#include "base/error.h"
#include "base/span_tree.h"
#include "io/calendar.h"

/* Each divides the next. They are hours, days and weeks, since the means of other lengths would
 * beat against the rhythm that most streams have. After the last, widths double. */
static const int64_t widths_ms[] = {1,
                                    5,
                                    10,
                                    50,
                                    100,
                                    500,
                                    SECOND_MS,
                                    5000,
                                    10000,
                                    30000,
                                    MINUTE_MS,
                                    5 * MINUTE_MS,
                                    10 * MINUTE_MS,
                                    30 * MINUTE_MS,
                                    HOUR_MS,
                                    3 * HOUR_MS,
                                    6 * HOUR_MS,
                                    DAY_MS,
                                    7 * DAY_MS};

int64_t series_width_ms(const series *all)
{
    const size_t last = ORI_COUNT(widths_ms) - 1;
    return all->widenings <= last ? widths_ms[all->widenings]
                                  : widths_ms[last] << (all->widenings - last);
}

static void join_summaries(value_summary *into, const value_summary *later)
{
    if (into->count == 0 || later->count == 0) {
        *into = into->count == 0 ? *later : *into;
        return;
    }
    into->count += later->count;
    into->extremes = range_join(into->extremes, later->extremes);
    into->mean += (later->mean - into->mean) * ((double)later->count / (double)into->count);
    into->last = later->last;
}

static void join_buckets(bucket *into, const bucket *later)
{
    into->has_one_window &= later->has_one_window && ori_span_equal(into->covered, later->covered);
    into->covered.start_ms = ori_min(into->covered.start_ms, later->covered.start_ms);
    into->covered.end_ms = ori_max(into->covered.end_ms, later->covered.end_ms);
    for (size_t i = 0; i < MOST_VALUES; i++) {
        join_summaries(&into->values[i], &later->values[i]);
    }
}

double bucket_value(const bucket *one, size_t index)
{
    const value_summary *value = &one->values[index];
    return value->count == 0 ? NAN : one->has_one_window ? value->last : value->mean;
}

static int64_t period_of(const series *all, const bucket *one)
{
    return ori_floor_div(ori_subtract_saturating(one->covered.end_ms, 1), series_width_ms(all));
}

void series_widen(series *all)
{
    bucket *items = all->buckets.items;
    size_t kept = 0;
    all->widenings++;
    for (size_t i = 0; i < all->buckets.count; i++) {
        if (kept > 0 && period_of(all, &items[i]) == period_of(all, &items[kept - 1])) {
            join_buckets(&items[kept - 1], &items[i]);
        } else {
            items[kept++] = items[i];
        }
    }
    all->buckets.count = kept;
}

/* Results come nearly in order, so this and the next search from the end. */
static bool add_bucket(series *all, memory *mem, const bucket *one)
{
    if (!ori_array_reserve(mem, &all->buckets, all->buckets.count + 1)) {
        return false;
    }
    bucket *items = all->buckets.items;
    const int64_t period = period_of(all, one);
    size_t at = all->buckets.count;
    while (at > 0 && period_of(all, &items[at - 1]) > period) {
        at--;
    }
    if (at > 0 && period_of(all, &items[at - 1]) == period) {
        join_buckets(&items[at - 1], one);
        return true;
    }
    memmove(items + at + 1, items + at, (all->buckets.count++ - at) * sizeof *items);
    items[at] = *one;
    while (all->buckets.count > MOST_BUCKETS) {
        series_widen(all);
    }
    return true;
}

static bool add_to_opening(series *all, memory *mem, window_value one)
{
    if (!ori_array_reserve(mem, &all->opening, all->opening.count + 1)) {
        return false;
    }
    window_value *items = all->opening.items;
    size_t at = all->opening.count;
    while (at > 0 && items[at - 1].window.end_ms > one.window.end_ms) {
        at--;
    }
    if (at > 0 && ori_span_equal(items[at - 1].window, one.window)) {
        items[at - 1] = one;
        return true;
    }
    memmove(items + at + 1, items + at, (all->opening.count - at) * sizeof *items);
    items[at] = one;
    all->outgrows_opening |= all->opening.count == OPENING_WINDOWS;
    all->opening.count += !all->outgrows_opening;
    return true;
}

bool series_add(series *all, memory *mem, const result *one)
{
    bucket own = {one->window, .has_one_window = true};
    for (size_t i = 0; i < MOST_VALUES; i++) {
        const double value = one->values[i];
        own.values[i] = (value_summary){!isnan(value), {value, value}, value, value};
    }
    return add_bucket(all, mem, &own) &&
           add_to_opening(all, mem, (window_value){one->window, one->values[0]});
}

void series_free(series *all, memory *mem)
{
    ori_array_free(mem, &all->buckets);
    ori_array_free(mem, &all->opening);
}
