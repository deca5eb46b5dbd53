#include "stream/input/jump_guard.h"

#include <string.h>

#include "base/error.h"
#include "base/time_math.h"

enum {
    VOTERS = 3,
    MAJORITY = 2,
};

static bool is_in_doubt(const jump_guard *guard, int64_t newest_ms, int64_t time_ms)
{
    return newest_ms == ORIEL_TIME_MIN || time_ms > ori_add_saturating(newest_ms, guard->limit_ms);
}

static int64_t time_of(const jump_guard *guard, const chunk *rows, size_t row)
{
    return rows->columns[guard->column].integers[row];
}

bool ori_guard_waves_through(jump_guard *guard, const chunk *rows)
{
    if (guard->held.count > 0) {
        return false;
    }
    int64_t newest_ms = guard->newest_ms;
    for (size_t row = 0; row < rows->row_count; row++) {
        if (is_in_doubt(guard, newest_ms, time_of(guard, rows, row))) {
            return false;
        }
        newest_ms = ori_max(newest_ms, time_of(guard, rows, row));
    }
    guard->newest_ms = newest_ms;
    return true;
}

bool ori_guard_hold(jump_guard *guard, memory *mem, parcel_pool *parcels, const chunk *rows,
                    const char *reason)
{
    /* It has a bookmark at most, and the one before will do. */
    if (rows->row_count == 0 && rows->watermark_count == 0) {
        return true;
    }
    parcel *home = ori_parcel_new(parcels);
    return home != NULL && ori_parcel_add_read(home, rows, reason) &&
           ori_array_push(mem, &guard->held, home->last);
}

/* For a row of the first chunk that is held. A bad row takes a voter's place, and abstains. */
static verdict judge(const jump_guard *guard, size_t row)
{
    const int64_t time_ms = time_of(guard, &guard->held.items[0]->rows, row);
    if (!is_in_doubt(guard, guard->newest_ms, time_ms)) {
        return VERDICT_ROWS;
    }
    const int64_t near_ms = ori_subtract_saturating(time_ms, guard->limit_ms);
    int asked = 0;
    int in_favour = 0;
    int against = 0;
    row++;
    for (size_t i = 0; i < guard->held.count; i++, row = 0) {
        const parcel_item *item = guard->held.items[i];
        for (; row < item->rows.row_count && asked < VOTERS; row++, asked++) {
            if (item->note == NULL) {
                *(time_of(guard, &item->rows, row) >= near_ms ? &in_favour : &against) += 1;
            }
        }
    }
    if (asked < VOTERS && in_favour < MAJORITY && against < MAJORITY && !guard->is_told_all) {
        return VERDICT_NONE;
    }
    return against > in_favour ? VERDICT_LONE_ROW : VERDICT_ROWS;
}

/* The watermarks that the source gave before the row `end`. */
static bool add_marks(jump_guard *guard, memory *mem, const chunk *from, size_t end)
{
    guard->marks.count = 0;
    for (; guard->next_watermark < from->watermark_count &&
           from->watermarks[guard->next_watermark].before_row <= end;
         guard->next_watermark++) {
        oriel_watermark mark = from->watermarks[guard->next_watermark];
        mark.before_row -= guard->next_row;
        if (!ori_array_push(mem, &guard->marks, mark)) {
            return false;
        }
    }
    return true;
}

static void move_on(jump_guard *guard, size_t end)
{
    parcel_item *first = guard->held.items[0];
    guard->next_row = end;
    if (end == first->rows.row_count && guard->next_watermark == first->rows.watermark_count) {
        guard->lent = first->home;
        guard->next_row = guard->next_watermark = 0;
        memmove(guard->held.items, guard->held.items + 1,
                --guard->held.count * sizeof(parcel_item *));
    }
    guard->is_told_all &= guard->held.count > 0;
}

oriel_status ori_guard_give(jump_guard *guard, memory *mem, verdict *found, chunk *rows,
                            oriel_error *err)
{
    ori_parcel_release(guard->lent);
    guard->lent = NULL;
    *found = VERDICT_NONE;
    if (guard->held.count == 0) {
        return ORIEL_OK;
    }
    const parcel_item *first = guard->held.items[0];
    if (first->note != NULL) {
        *found = VERDICT_BAD_ROW;
        *rows = first->rows;
        (void)ori_fail_row(err, 0, "%s", (const char *)first->note);
        move_on(guard, 1);
        return ORIEL_OK;
    }
    size_t end = guard->next_row;
    while (end < first->rows.row_count && (*found = judge(guard, end)) == VERDICT_ROWS) {
        guard->newest_ms = ori_max(guard->newest_ms, time_of(guard, &first->rows, end++));
    }
    if (!add_marks(guard, mem, &first->rows, end)) {
        return ori_fail_nomem(err);
    }
    *found = end > guard->next_row || guard->marks.count > 0 ? VERDICT_ROWS : *found;
    end += *found == VERDICT_LONE_ROW;
    *rows = end == guard->next_row ? (chunk){0}
                                   : ori_chunk_rows(&first->rows, guard->next_row,
                                                    end - guard->next_row, guard->columns);
    rows->watermarks = guard->marks.items;
    rows->watermark_count = guard->marks.count;
    move_on(guard, end);
    return ORIEL_OK;
}

size_t ori_guard_held_rows(const jump_guard *guard)
{
    size_t rows = 0;
    for (size_t i = 0; i < guard->held.count; i++) {
        rows += guard->held.items[i]->rows.row_count;
    }
    return rows - guard->next_row;
}

void ori_guard_free(jump_guard *guard, memory *mem)
{
    ori_array_free(mem, &guard->held);
    ori_array_free(mem, &guard->marks);
}
