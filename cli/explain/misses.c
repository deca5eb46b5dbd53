#include "explain/misses.h"

#include "base/time_math.h"

static void join_runs(late_run *run, const late_run *more)
{
    if (run->count == 0) {
        *run = *more;
        return;
    }
    run->count += more->count;
    run->first = more->first.sequence < run->first.sequence ? more->first : run->first;
    run->last = more->last.sequence > run->last.sequence ? more->last : run->last;
    run->earliest_ms = ori_min(run->earliest_ms, more->earliest_ms);
    run->latest_ms = ori_max(run->latest_ms, more->latest_ms);
}

void misses_add(misses *all, const missed_row *row, int64_t delay_ms)
{
    all->whole_delay_ms =
        ori_max(all->whole_delay_ms, ori_add_saturating(delay_ms, row->first_shortfall_ms));
    if (row->last_shortfall_ms == 0) {
        all->partly_late++;
        return;
    }
    delay_tally_add(&all->late, ori_add_saturating(delay_ms, row->last_shortfall_ms));
    all->longest_shortfall_ms = ori_max(all->longest_shortfall_ms, row->last_shortfall_ms);
    if (row->watermark_ms != all->present.watermark_ms) {
        all->longest = all->present.count > all->longest.count ? all->present : all->longest;
        all->present.count = 0;
    }
    join_runs(&all->present,
              &(late_run){row->watermark_ms, 1, *row, *row, row->time_ms, row->time_ms});
}

static late_run run_under(int64_t watermark_ms, const misses *each, size_t count)
{
    late_run run = {0};
    for (size_t i = 0; i < 2 * count; i++) {
        const late_run *one = i % 2 == 0 ? &each[i / 2].present : &each[i / 2].longest;
        if (one->count > 0 && one->watermark_ms == watermark_ms) {
            join_runs(&run, one);
        }
    }
    return run;
}

void misses_merge(misses *all, const misses *each, size_t count)
{
    for (const misses *one = each; one < each + count; one++) {
        delay_tally_merge(&all->late, &one->late);
        all->longest_shortfall_ms = ori_max(all->longest_shortfall_ms, one->longest_shortfall_ms);
        all->partly_late += one->partly_late;
        all->whole_delay_ms = ori_max(all->whole_delay_ms, one->whole_delay_ms);
        const late_run *best =
            one->present.count > one->longest.count ? &one->present : &one->longest;
        const late_run run = run_under(best->watermark_ms, each, count);
        all->longest = run.count > all->longest.count ? run : all->longest;
    }
}
