/* Tells whoever watches of the rows that missed a window, and by how much. */
#include "base/time_math.h"
#include "stream/keyed/keyed.h"

static void tell(const lane *l, const chunk *rows, size_t row, int64_t progress_ms,
                 int64_t kept_until_ms, bool is_late)
{
    const keyed_stage *k = l->owner;
    const missed_row missed = {
        rows->sequences[row],
        ori_event_time(&k->def, rows, row),
        ori_add_saturating(progress_ms, k->def.watermark_lag_ms),
        ori_max(ori_add_saturating(ori_subtract_saturating(progress_ms, kept_until_ms), 1), 1),
        is_late,
    };
    k->note_miss(k->miss_user, l->index, &missed);
}

void ori_tell_of_late_row(const lane *l, const chunk *rows, size_t row)
{
    const definition *def = &l->owner->def;
    if (l->owner->note_miss == NULL) {
        return;
    }
    const int64_t time_ms = ori_event_time(def, rows, row);
    int64_t first_ms;
    int64_t last_ms;
    if (!ori_time_kept_until(def, time_ms, &first_ms, &last_ms)) {
        last_ms = ori_add_saturating(time_ms, def->lateness_ms);
    }
    tell(l, rows, row, ori_operator_progress(l->op).reached_ms, last_ms, true);
}

/* A later time's first window never closes sooner. */
static bool may_have_missed(const lane *l, const int64_t *times_ms, size_t count)
{
    int64_t earliest_ms = ORIEL_TIME_MAX;
    for (size_t row = 0; row < count; row++) {
        earliest_ms = ori_min(earliest_ms, times_ms[row]);
    }
    int64_t first_ms;
    int64_t last_ms;
    return !ori_time_kept_until(&l->owner->def, earliest_ms, &first_ms, &last_ms) ||
           first_ms <= ori_operator_progress(l->op).reached_ms;
}

void ori_tell_of_partly_late_rows(const lane *l, const chunk *rows, int64_t progress_ms)
{
    const definition *def = &l->owner->def;
    if (l->owner->note_miss == NULL || rows->row_count == 0 || def->domain != ORIEL_EVENT_TIME ||
        def->windows.kind != WINDOWS_GRID || !ori_grid_overlaps(&def->windows.grid)) {
        return;
    }
    const int64_t *times_ms = ori_event_times(def, rows).integers;
    if (!may_have_missed(l, times_ms, rows->row_count)) {
        return;
    }
    for (size_t row = 0, mark = 0; row < rows->row_count; row++) {
        for (; mark < rows->watermark_count && rows->watermarks[mark].before_row == row; mark++) {
            progress_ms =
                ori_max(progress_ms, ori_subtract_saturating(rows->watermarks[mark].time_ms,
                                                             def->watermark_lag_ms));
        }
        int64_t first_ms;
        int64_t last_ms;
        if (times_ms[row] <= progress_ms &&
            ori_time_kept_until(def, times_ms[row], &first_ms, &last_ms) &&
            first_ms <= progress_ms && last_ms > progress_ms) {
            tell(l, rows, row, progress_ms, first_ms, false);
        }
    }
}
