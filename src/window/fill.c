#include "window/fill.h"

#include <inttypes.h>

#include "base/dates.h"

typedef struct known_key {
    key key;
    uint64_t hash;
    int64_t earliest_ms; /* of its rows */
    timer timer;
    bool is_active;
} known_key;

bool ori_fill_open(window_operator *op)
{
    filler *f = op->filler = ori_alloc_zeroed(&op->mem, sizeof *f);
    if (f == NULL) {
        return false;
    }
    f->newest_ms = ORIEL_TIME_MIN;
    f->last_ms = ORIEL_TIME_MAX;
    return (f->no_rows = ori_alloc_zeroed(&op->mem, op->accumulators.size)) != NULL;
}

void ori_fill_close(window_operator *op)
{
    filler *f = op->filler;
    if (f == NULL) {
        return;
    }
    memory *mem = &op->mem;
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(&f->keys, &cursor)) != NULL;) {
        ori_keyed_block_free(mem, slot->entry, sizeof(known_key));
    }
    ori_key_table_free(&f->keys, mem);
    ori_timer_queue_free(&f->waiting, mem);
    ori_array_free(mem, &f->active);
    ori_array_free(mem, &f->joining);
    ori_free(mem, f->no_rows, op->accumulators.size);
    ori_free(mem, f, sizeof *f);
}

/* ---- What the input shows ---- */

int64_t ori_newest_time(const definition *def, const chunk *rows)
{
    size_t count = rows->row_count;
    for (size_t i = 0; i < rows->watermark_count; i++) {
        if (rows->watermarks[i].time_ms == ORIEL_TIME_MAX) {
            count = ori_min_size(count, rows->watermarks[i].before_row);
        }
    }
    const int64_t *times_ms = count == 0 ? NULL : ori_event_times(def, rows).integers;
    int64_t newest_ms = ORIEL_TIME_MIN;
    for (size_t row = 0; times_ms != NULL && row < count; row++) {
        newest_ms = ori_max(newest_ms, times_ms[row]);
    }
    return newest_ms;
}

void ori_operator_fill_up_to(window_operator *op, int64_t time_ms)
{
    if (op->filler != NULL && op->progress_ms != ORIEL_TIME_MAX) {
        op->filler->newest_ms = ori_max(op->filler->newest_ms, time_ms);
    }
}

/* If only last firings are emitted, a window is not known to be empty until it is cleaned up. */
static int64_t wait_ms(const window_operator *op)
{
    return op->def.last_firing_only ? op->def.lateness_ms : 0;
}

static int64_t last_of_window_after(const window_operator *op, int64_t time_ms)
{
    oriel_span next;
    return ori_grid_after(&op->def.windows.grid, time_ms, &next) ? next.end_ms - 1 : ORIEL_TIME_MAX;
}

static int64_t next_last_ms(const filler *f)
{
    return ori_min(f->last_ms, ori_timer_next_time(&f->waiting));
}

int64_t ori_fill_next_due(const window_operator *op)
{
    return ori_add_saturating(next_last_ms(op->filler), wait_ms(op));
}

oriel_status ori_fill_note_key(window_operator *op, const key *k, uint64_t hash, int64_t time_ms)
{
    filler *f = op->filler;
    known_key *known = ori_key_table_find(&f->keys, k, hash);
    if (known != NULL && known->earliest_ms <= time_ms) {
        return ORIEL_OK;
    }
    const int64_t passed_ms = ori_subtract_saturating(ori_progress_of(op, k), wait_ms(op));
    const int64_t first_ms = last_of_window_after(op, ori_max(time_ms - 1, passed_ms));
    if (known == NULL) {
        known = ori_key_table_add_block(&f->keys, &op->mem, k, hash, sizeof *known);
        if (known == NULL || !ori_timer_add(&f->waiting, &op->mem, &known->timer, first_ms)) {
            return ORIEL_ERR_NOMEM;
        }
        known->hash = hash;
        op->open_windows++;
    } else if (!known->is_active) {
        ori_timer_move(&f->waiting, &known->timer, first_ms);
    }
    known->earliest_ms = time_ms;
    op->due_ms = ori_due_with_fill(op, op->due_ms);
    return ORIEL_OK;
}

/* ---- Walking ---- */

static bool admit_keys(window_operator *op, int64_t last_ms)
{
    filler *f = op->filler;
    for (timer *due; (due = ori_timer_due(&f->waiting, last_ms)) != NULL;) {
        known_key *known = ORI_CONTAINER(due, known_key, timer);
        ori_timer_remove(&f->waiting, &op->mem, due);
        known->is_active = true;
        if (!ori_array_push(&op->mem, &f->joining, (sort_item){.entry = known})) {
            return false;
        }
    }
    return ori_key_sort_into(&f->active, &f->joining, &op->mem);
}

/*
 * Every operator that shares the keys out comes to the same verdict on a window, and the failure
 * ranks before all that window's results. So the number of threads changes nothing.
 */
static oriel_status check_stretch(window_operator *op, int64_t last_ms, int64_t cause)
{
    int64_t until_ms = ori_subtract_saturating(op->progress_ms, wait_ms(op));
    if (op->progress_ms == ORIEL_TIME_MAX) {
        until_ms = ori_local_time(&op->local, op->filler->newest_ms);
    }
    if (ori_grid_count_after(&op->def.windows.grid, last_ms, until_ms) < op->def.most_filled) {
        return ORIEL_OK;
    }
    const date from = ori_date_of_days(ori_floor_div(last_ms, DAY_MS));
    const date to = ori_date_of_days(ori_floor_div(until_ms, DAY_MS));
    const oriel_status status =
        ori_fail(&op->error, ORIEL_ERR_LIMIT,
                 "there are more than %" PRId64 " windows to fill at once, from %04" PRId32
                 "-%02" PRIu32 "-%02" PRIu32 " to %04" PRId32 "-%02" PRIu32 "-%02" PRIu32,
                 op->def.most_filled, from.year, from.month, from.day, to.year, to.month, to.day);
    return ori_blame(op, status, cause, &(key){0});
}

/* Leaves the filler at rest if the input has ended before this window. */
static oriel_status begin_walk(window_operator *op, int64_t last_ms, int64_t cause)
{
    filler *f = op->filler;
    const oriel_span window = ori_grid_window_ending(&op->def.windows.grid, last_ms);
    const oriel_span instants =
        op->def.zone == NULL ? window : ori_instants_of_window(&op->local, window);
    if (op->progress_ms == ORIEL_TIME_MAX && instants.start_ms > f->newest_ms) {
        return ORIEL_OK;
    }
    ORI_TRY(ori_accumulators_settle(&op->accumulators));
    ORI_TRY(check_stretch(op, last_ms, cause));
    if (!admit_keys(op, last_ms)) {
        return ORIEL_ERR_NOMEM;
    }
    f->is_walking = true;
    f->last_ms = last_ms;
    f->window = window;
    const bool is_skipped_by_clocks = instants.start_ms >= instants.end_ms;
    f->next_key = is_skipped_by_clocks ? f->active.count : 0;
    return ORIEL_OK;
}

/* Goes on through the key `stop`, or to the end if that is NULL. */
static oriel_status walk(window_operator *op, const key *stop, int64_t cause)
{
    filler *f = op->filler;
    const firing how = {f->window, f->last_ms, cause, ORIEL_ON_TIME};
    for (; f->next_key < f->active.count; f->next_key++) {
        const known_key *known = f->active.items[f->next_key].entry;
        const int order = stop == NULL ? -1 : ori_key_compare(&known->key, stop);
        if (order > 0) {
            return ORIEL_OK;
        }
        const bool has_rows =
            op->strategy->has_window == NULL
                ? order == 0
                : op->strategy->has_window(op, &known->key, known->hash, f->window);
        if (!has_rows) {
            ORI_TRY(ori_emit_accumulator(op, &known->key, &how, f->no_rows));
        }
    }
    f->is_walking = false;
    f->last_ms = last_of_window_after(op, f->last_ms);
    return ORIEL_OK;
}

oriel_status ori_fill_catch_up(window_operator *op, int64_t time_ms, const key *k, int64_t cause)
{
    filler *f = op->filler;
    const int64_t timer_ms = op->timer_ms;
    for (int64_t due_ms; (due_ms = ori_fill_next_due(op)) <= time_ms && due_ms != ORIEL_TIME_MAX;) {
        op->timer_ms = due_ms;
        ORI_TRY(f->is_walking ? ORIEL_OK : begin_walk(op, next_last_ms(f), cause));
        if (!f->is_walking) {
            break;
        }
        ORI_TRY(walk(op, due_ms == time_ms ? k : NULL, cause));
        if (f->is_walking) {
            break;
        }
    }
    op->timer_ms = timer_ms;
    return ORIEL_OK;
}

/* ---- Snapshots ---- */

state_table ori_fill_table(window_operator *op)
{
    return (state_table){&op->filler->keys, sizeof(known_key), .holder = op->filler};
}

void ori_fill_save(const void *entry, wire_writer *out)
{
    ori_wire_put_integer(out, ((const known_key *)entry)->earliest_ms);
}

oriel_status ori_fill_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    const grid *g = &op->def.windows.grid;
    const int64_t time_ms = ori_wire_integer(in);
    return ori_wire_expect(in, time_ms >= g->lowest && time_ms <= g->highest &&
                                   ori_key_table_slot(&op->filler->keys, k, hash) == NULL)
               ? ori_fill_note_key(op, k, hash, time_ms)
               : ORIEL_OK;
}
