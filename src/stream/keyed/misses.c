/* Tells whoever watches of the rows that missed a window, and by how much. */
#include "base/time_math.h"
#include "stream/keyed/keyed.h"

/* The rows never fall from one call to the next. */
static int64_t watermark_before(watermark_cursor *at, const chunk *rows, size_t row)
{
    for (;
         at->next_mark < rows->watermark_count && rows->watermarks[at->next_mark].before_row <= row;
         at->next_mark++) {
        at->time_ms = ori_max(at->time_ms, rows->watermarks[at->next_mark].time_ms);
    }
    return at->time_ms;
}

static int64_t shortfall(int64_t watermark_ms, int64_t kept_until_ms)
{
    return ori_max(ori_add_saturating(ori_subtract_saturating(watermark_ms, kept_until_ms), 1), 1);
}

static void tell(const lane *l, const chunk *rows, size_t row, int64_t watermark_ms,
                 int64_t first_kept_ms, int64_t last_shortfall_ms)
{
    const keyed_stage *k = l->owner;
    const missed_row missed = {
        rows->sequences[row], ori_event_time(&k->def, rows, row),
        watermark_ms,         shortfall(watermark_ms, first_kept_ms),
        last_shortfall_ms,
    };
    k->face.note_miss(k->face.miss_user, l->index, &missed);
}

void ori_tell_of_late_row(lane *l, size_t row)
{
    const chunk *rows = l->input;
    const definition *def = &l->owner->def;
    if (l->owner->face.note_miss == NULL) {
        return;
    }
    const int64_t time_ms = ori_event_time(def, rows, row);
    int64_t first_ms;
    int64_t last_ms;
    (void)ori_time_kept_until(def, &l->local, time_ms, &first_ms, &last_ms);
    const int64_t watermark_ms = watermark_before(&l->late_cursor, rows, row);
    tell(l, rows, row, watermark_ms, first_ms, shortfall(watermark_ms, last_ms));
}

/* A later time's first window never closes sooner. */
static bool may_have_missed(lane *l, const int64_t *times_ms, size_t count)
{
    int64_t earliest_ms = ORIEL_TIME_MAX;
    for (size_t row = 0; row < count; row++) {
        earliest_ms = ori_min(earliest_ms, times_ms[row]);
    }
    int64_t first_ms;
    int64_t last_ms;
    return !ori_time_kept_until(&l->owner->def, &l->local, earliest_ms, &first_ms, &last_ms) ||
           first_ms <= ori_operator_progress(l->op).reached_ms;
}

void ori_tell_of_partly_late_rows(lane *l, watermark_cursor start)
{
    const chunk *rows = l->input;
    const definition *def = &l->owner->def;
    if (l->owner->face.note_miss == NULL || rows->row_count == 0 ||
        def->domain != ORIEL_EVENT_TIME || def->windows.kind != WINDOWS_GRID ||
        !ori_grid_overlaps(&def->windows.grid)) {
        return;
    }
    const int64_t *times_ms = ori_event_times(def, rows).integers;
    if (!may_have_missed(l, times_ms, rows->row_count)) {
        return;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        const int64_t watermark_ms = watermark_before(&start, rows, row);
        int64_t first_ms;
        int64_t last_ms;
        if (times_ms[row] <= watermark_ms &&
            ori_time_kept_until(def, &l->local, times_ms[row], &first_ms, &last_ms) &&
            first_ms <= watermark_ms && last_ms > watermark_ms) {
            tell(l, rows, row, watermark_ms, first_ms, 0);
        }
    }
}
