/* Moves event time on with the clock while all input is quiet, so that the last windows close. */
#include "base/time_math.h"
#include "stream/input/feed.h"
#include "stream/input/input.h"
#include "stream/timing.h"

/* With nothing to close, moving on could only make rows late, and keep the job awake. */
static bool has_open_windows(const graph *job)
{
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->shown.open_windows > 0) {
            return true;
        }
    }
    return false;
}

/* Below 0 if the job is not quiet, or has no need to know. */
static int64_t quiet_time(const graph *job)
{
    const reading *all = job->reading;
    if (job->options.advance_after_ms == 0 || all->open_count == 0 || !has_open_windows(job)) {
        return -1;
    }
    int64_t quiet_ms = INT64_MAX;
    for (size_t i = 0; i < all->partitions.count; i++) {
        const partition *p = all->partitions.items[i];
        if (!ori_partition_state(p)->has_ended) {
            quiet_ms = ori_min(quiet_ms, ori_partition_quiet_ms(p));
        }
    }
    return quiet_ms;
}

int64_t ori_advance_time(const graph *job)
{
    const int64_t quiet_ms = quiet_time(job);
    const int64_t left_ms = job->options.advance_after_ms - quiet_ms;
    return quiet_ms < 0
               ? ORIEL_TIME_MAX
               : ori_add_saturating(job->rested_at_ms, left_ms > 0 ? left_ms : CLOCK_PERIOD_MS);
}

/* Of a partition that has ended too, since the rows that wait may all be its. */
static int64_t newest_watermark(const feed *f)
{
    int64_t newest_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; ori_makes_watermarks(&f->options.time) && i < f->watermarks.count; i++) {
        newest_ms = ori_max(newest_ms, f->watermarks.inputs[i].watermark_ms);
    }
    return newest_ms;
}

void ori_advance_in_quiet(graph *job)
{
    const int64_t quiet_ms = quiet_time(job);
    if (quiet_ms < job->options.advance_after_ms) {
        return;
    }
    const reading *all = job->reading;
    int64_t newest_of_all_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; i < all->feeds.count; i++) {
        newest_of_all_ms = ori_max(newest_of_all_ms, newest_watermark(all->feeds.items[i]));
    }
    for (size_t i = 0; newest_of_all_ms != ORIEL_TIME_MIN && i < all->feeds.count; i++) {
        feed *f = all->feeds.items[i];
        /* An input that has had no row would hold back those that it is joined with. */
        const int64_t own_ms = newest_watermark(f);
        const int64_t from_ms = own_ms != ORIEL_TIME_MIN ? own_ms : newest_of_all_ms;
        if (ori_makes_watermarks(&f->options.time)) {
            const int64_t to_ms =
                ori_min(ori_add_saturating(from_ms, quiet_ms), ORIEL_TIME_MAX - 1);
            ori_feed_tell(f, ori_combiner_raise(&f->watermarks, to_ms));
        }
    }
}
