#include "delays.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/time_math.h"

/* Each goes on from the end of the one before. After the last, delays double. */
static const struct stretch {
    int64_t step_ms;
    int64_t end_ms;
} stretches[] = {
    {1, 10},
    {10, 100},
    {100, SECOND_MS},
    {SECOND_MS, 2 * MINUTE_MS},
    {MINUTE_MS, 2 * HOUR_MS},
    {10 * MINUTE_MS, 24 * HOUR_MS},
    {HOUR_MS, 4 * DAY_MS},
    {DAY_MS, 128 * DAY_MS},
};

int64_t round_delay(size_t index)
{
    int64_t left = (int64_t)index;
    int64_t delay_ms = 0;
    for (size_t i = 0; i < ORI_COUNT(stretches); i++) {
        const int64_t steps = (stretches[i].end_ms - delay_ms) / stretches[i].step_ms;
        if (left <= steps) {
            return delay_ms + left * stretches[i].step_ms;
        }
        left -= steps;
        delay_ms = stretches[i].end_ms;
    }
    for (; left > 0 && delay_ms < INT64_MAX; left--) {
        delay_ms = ori_add_saturating(delay_ms, delay_ms);
    }
    return delay_ms;
}

size_t round_delay_index(int64_t delay_ms)
{
    if (delay_ms <= 0) {
        return 0;
    }
    int64_t index = 0;
    int64_t start_ms = 0;
    for (size_t i = 0; i < ORI_COUNT(stretches); i++) {
        const struct stretch *one = &stretches[i];
        if (delay_ms <= one->end_ms) {
            return (size_t)(index + (delay_ms - start_ms - 1) / one->step_ms + 1);
        }
        index += (one->end_ms - start_ms) / one->step_ms;
        start_ms = one->end_ms;
    }
    for (; start_ms < delay_ms; index++) {
        start_ms = ori_add_saturating(start_ms, start_ms);
    }
    return (size_t)index;
}

void delay_tally_add(delay_tally *tally, int64_t needed_ms)
{
    tally->rows[round_delay_index(needed_ms)]++;
    tally->total++;
    tally->longest_ms = ori_max(tally->longest_ms, needed_ms);
}

void delay_tally_merge(delay_tally *tally, const delay_tally *more)
{
    for (size_t i = 0; i < ROUND_DELAY_COUNT; i++) {
        tally->rows[i] += more->rows[i];
    }
    tally->total += more->total;
    tally->longest_ms = ori_max(tally->longest_ms, more->longest_ms);
}

int64_t delay_tally_lost(const delay_tally *tally, int64_t delay_ms)
{
    int64_t lost = 0;
    for (size_t i = round_delay_index(delay_ms) + 1; i < ROUND_DELAY_COUNT; i++) {
        lost += tally->rows[i];
    }
    return lost;
}

int64_t delay_tally_enough(const delay_tally *tally, int64_t most_lost)
{
    size_t index = 0;
    for (int64_t lost = tally->total - tally->rows[0]; lost > most_lost;) {
        lost -= tally->rows[++index];
    }
    return round_delay(index);
}
