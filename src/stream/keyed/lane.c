/* Runs the lanes of a keyed stage, and collects what their operators give. */
#include "stream/keyed/keyed.h"

static oriel_status note_late(void *self, const chunk *input, size_t row, oriel_error *err)
{
    (void)input, (void)err;
    lane *l = self;
    ori_tell_of_late_row(l, row);
    l->late_rows[l->late_count] = (uint16_t)row;
    l->late_count += l->owner->face.gives_late_rows;
    return ORIEL_OK;
}

static chunk take_late_rows(lane *l)
{
    size_t count = l->late_count;
    l->late_count = 0;
    return ori_gather(&l->late_room, l->input, l->late_rows, count);
}

/* `keys` is NULL if the operator is to encode them. */
static oriel_status push_rows(lane *l, const chunk *rows, const key *keys, oriel_error *err)
{
    const watermark_cursor start = {0, ori_operator_progress(l->op).reached_ms};
    l->late_cursor = start;
    ORI_TRY(ori_operator_push_keyed(l->op, rows, keys, err));
    ori_tell_of_partly_late_rows(l, start);
    return ORIEL_OK;
}

static oriel_status close_outlets(keyed_stage *k, int64_t end, oriel_error *err)
{
    for (size_t i = 0; i < k->stage.output_count; i++) {
        ORI_TRY(ori_outlet_close(&k->outlets[i], &k->line, end, err));
    }
    ori_timeline_clear(&k->line);
    return ORIEL_OK;
}

/* The position of a lane's failure. One that has none is put before all that is under way. */
static int64_t position_of_failure(const lane *l)
{
    const result_place *culprit = ori_operator_culprit(l->op);
    return culprit == NULL ? INT64_MIN : culprit->cause;
}

/* ---- A single lane ---- */

static oriel_status send_results(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    keyed_stage *k = ((lane *)self)->owner;
    if (k->status == ORIEL_OK) {
        k->status = ori_outlet_send(&k->outlets[index], &k->line, rows, &k->error);
    }
    if (k->status != ORIEL_OK) {
        *err = k->error;
    }
    return k->status;
}

oriel_status ori_run_alone(keyed_stage *k, const chunk *rows, oriel_error *err)
{
    lane *l = k->lanes[0];
    l->input = rows;
    oriel_status status =
        rows != NULL ? push_rows(l, rows, NULL, &l->error)
                     : ori_operator_advance_clock(l->op, k->clock_ms, k->clock_position, &l->error);
    chunk late = take_late_rows(l);
    ORI_TRY(send_results(l, ori_late_output(k), &late, err));
    ORI_TRY(close_outlets(k, status == ORIEL_OK ? INT64_MAX : position_of_failure(l), err));
    if (status != ORIEL_OK) {
        *err = l->error;
    }
    return status;
}

/* ---- The driving thread's part in several lanes ---- */

static void let_go(keyed_stage *k, lane *l)
{
    l->state = LANE_RUNNING;
    if (l->index != DRIVING_THREAD) {
        l->is_awaited = true;
        ori_crew_raise(k->stage.job->team, l->index, &l->may_go_on);
    }
}

/* The lane that has paused or failed earliest in the order of results, or NULL. */
static lane *await_lanes(keyed_stage *k)
{
    lane *hindmost = NULL;
    for (size_t i = 0; i < k->lane_count; i++) {
        lane *l = k->lanes[i];
        if (l->is_awaited) {
            ori_crew_await(k->stage.job->team, DRIVING_THREAD, &l->has_stopped);
            l->is_awaited = false;
        }
        if ((l->state == LANE_PAUSED || l->status != ORIEL_OK) &&
            (hindmost == NULL || ori_place_compare(&l->reached, &hindmost->reached) < 0)) {
            hindmost = l;
        }
    }
    return hindmost;
}

static oriel_status send_up_to(keyed_stage *k, const lane *hindmost, oriel_error *err)
{
    ORI_TRY(ori_merge_lanes(k, hindmost == NULL ? NULL : &hindmost->reached, err));
    if (hindmost == NULL) {
        return close_outlets(k, INT64_MAX, err);
    }
    if (hindmost->status != ORIEL_OK) {
        ORI_TRY(close_outlets(k, position_of_failure(hindmost), err));
        *err = hindmost->error;
    }
    return hindmost->status;
}

/* Merges as far as all lanes have come, and says whether any of them goes on. */
static bool merge_and_resume(keyed_stage *k)
{
    const lane *hindmost = await_lanes(k);
    if (k->status == ORIEL_OK) {
        k->status = send_up_to(k, hindmost, &k->error);
    }
    bool goes_on = false;
    for (size_t i = 0; i < k->lane_count; i++) {
        lane *l = k->lanes[i];
        if (l->state == LANE_PAUSED &&
            (l->unmerged_rows < MOST_UNMERGED_ROWS || k->status != ORIEL_OK)) {
            let_go(k, l);
            goes_on = true;
        }
    }
    return goes_on;
}

/* ---- Each lane's own part ---- */

/* `ranks` is NULL for late rows. */
static bool add_to_backlog(lane *l, size_t index, const chunk *rows, const result_rank *ranks)
{
    parcel *home = ori_parcel_new(&l->parcels);
    parcel_item *item = home == NULL ? NULL : ori_parcel_add(home, rows, NULL);
    result_place *places =
        item == NULL ? NULL : ori_parcel_alloc(home, rows->row_count * sizeof *places);
    if (places == NULL) {
        return false;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        places[row].cause = rows->sequences[row];
        places[row].rank = ranks == NULL ? (result_rank){.timer_ms = ORIEL_TIME_MIN} : ranks[row];
        if (ranks != NULL &&
            !ori_key_keep(&ranks[row].key, &home->store, &home->mem, &places[row].rank.key)) {
            return false;
        }
    }
    item->note = places;
    if (!ori_array_push(&l->mem, &l->backlogs[index].items, item)) {
        return false;
    }
    l->unmerged_rows += rows->row_count;
    const result_place *last = &places[rows->row_count - 1];
    if (ori_place_compare(last, &l->reached) <= 0) {
        return true;
    }
    ori_arena_reset(&l->reached_key, &l->mem);
    l->reached = (result_place){last->cause, {.timer_ms = last->rank.timer_ms}};
    /* The place of a lane that has failed is still compared, so it must not get half a key. */
    key kept;
    if (!ori_key_keep(&last->rank.key, &l->reached_key, &l->mem, &kept)) {
        return false;
    }
    l->reached.rank.key = kept;
    return true;
}

static bool keep_late_rows(lane *l)
{
    chunk late = take_late_rows(l);
    return late.row_count == 0 || add_to_backlog(l, ori_late_output(l->owner), &late, NULL);
}

/* In the middle of the operator's work, so what it has collected for any output is taken first. */
static oriel_status pause_lane(lane *l, oriel_error *err)
{
    keyed_stage *k = l->owner;
    l->state = LANE_PAUSED;
    oriel_status flushed = ori_operator_flush(l->op, err);
    if (flushed != ORIEL_OK || !keep_late_rows(l)) {
        return ori_fail_nomem(err);
    }
    if (l->index == DRIVING_THREAD) {
        while (l->state == LANE_PAUSED) {
            (void)merge_and_resume(k);
        }
    } else {
        ori_crew_raise(k->stage.job->team, DRIVING_THREAD, &l->has_stopped);
        ori_crew_await(k->stage.job->team, l->index, &l->may_go_on);
    }
    return k->status == ORIEL_OK ? ORIEL_OK : ori_fail(err, k->status, "the job has stopped");
}

static oriel_status keep_results(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    lane *l = self;
    if (!add_to_backlog(l, index, rows, ori_operator_ranks(l->op, index))) {
        return ori_fail_nomem(err);
    }
    bool must_pause = l->unmerged_rows >= MOST_UNMERGED_ROWS && l->state == LANE_RUNNING;
    return must_pause ? pause_lane(l, err) : ORIEL_OK;
}

/* The lane's rows of a chunk, with all its watermarks. False without memory. */
static bool own_rows(lane *l, const parcel_item *item, chunk *rows)
{
    const routing *route = item->note;
    const chunk *all = &item->rows;
    const size_t mark_count = all->watermark_count;
    if (!ori_array_reserve(&l->mem, &l->marks, mark_count)) {
        return false;
    }
    const size_t lane_count = l->owner->lane_count;
    for (size_t i = 0; i < mark_count; i++) {
        const oriel_watermark *mark = &all->watermarks[i];
        l->marks.items[i] = (oriel_watermark){route->rows_before[i * lane_count + l->index],
                                              mark->time_ms, mark->sequence};
    }
    size_t first = route->starts[l->index];
    *rows = ori_chunk_rows(all, first, route->starts[l->index + 1] - first, l->columns);
    rows->watermarks = l->marks.items;
    rows->watermark_count = mark_count;
    return true;
}

static oriel_status do_work(lane *l, oriel_error *err)
{
    const keyed_stage *k = l->owner;
    if (k->held.count == 0) {
        return ori_operator_advance_clock(l->op, k->clock_ms, k->clock_position, err);
    }
    for (size_t i = 0; i < k->held.count; i++) {
        chunk rows;
        if (!own_rows(l, k->held.items[i], &rows)) {
            return ori_fail_nomem(err);
        }
        l->input = &rows;
        const routing *route = k->held.items[i]->note;
        ori_operator_fill_up_to(l->op, route->newest_ms);
        oriel_status status = push_rows(l, &rows, route->keys + route->starts[l->index], err);
        bool kept = keep_late_rows(l);
        l->input = NULL;
        ORI_TRY(kept ? status : ori_fail_nomem(err));
    }
    return ORIEL_OK;
}

static void run_lane(task *self, size_t thread)
{
    lane *l = ORI_CONTAINER(self, lane, task);
    l->status = do_work(l, &l->error);
    if (l->status != ORIEL_OK && ori_operator_culprit(l->op) != NULL) {
        l->reached = *ori_operator_culprit(l->op);
    }
    l->state = LANE_DONE;
    if (thread != DRIVING_THREAD) {
        ori_crew_raise(l->owner->stage.job->team, DRIVING_THREAD, &l->has_stopped);
    }
}

oriel_status ori_run_lanes(keyed_stage *k, oriel_error *err)
{
    for (size_t i = k->lane_count; i-- > 0;) {
        lane *l = k->lanes[i];
        l->state = LANE_RUNNING;
        l->reached = (result_place){.cause = INT64_MIN};
        l->is_awaited = i != DRIVING_THREAD;
        if (l->is_awaited) {
            ori_crew_assign(k->stage.job->team, i, &l->task);
        }
    }
    run_lane(&k->lanes[DRIVING_THREAD]->task, DRIVING_THREAD);
    while (merge_and_resume(k)) {
    }
    if (k->status != ORIEL_OK) {
        *err = k->error;
    }
    return k->status;
}

/* ---- A lane's life ---- */

lane *ori_lane_new(keyed_stage *k, size_t index)
{
    graph *job = k->stage.job;
    lane *l = k->lanes[index] = ori_graph_alloc(job, sizeof *l + CACHE_LINE);
    if (l == NULL) {
        return NULL;
    }
    l->task.run = run_lane;
    l->owner = k;
    l->index = index;
    l->local = ori_local_clock(k->def.zone);
    l->mem.allocator = l->parcels.allocator = job->mem.allocator;
    const size_t column_count = k->stage.input->column_count;
    l->columns = ori_graph_alloc(job, column_count * sizeof *l->columns);
    l->backlogs = ori_graph_alloc(job, k->stage.output_count * sizeof *l->backlogs + CACHE_LINE);
    if (l->backlogs == NULL || !ori_gatherer_init(&l->late_room, &l->mem, column_count)) {
        return ori_graph_out_of_memory(job);
    }
    bool is_alone = k->lane_count == 1;
    operator_sink sink = {l, is_alone ? send_results : keep_results, note_late, !is_alone};
    group_share share = {(uint32_t)index, (uint32_t)k->lane_count};
    return ori_operator_new(k->spec, share, &sink, &l->op, &job->error) == ORIEL_OK ? l : NULL;
}

void ori_lane_free(lane *l)
{
    if (l == NULL) {
        return;
    }
    ori_operator_free(l->op);
    for (size_t i = 0; l->backlogs != NULL && i < l->owner->stage.output_count; i++) {
        ori_array_free(&l->mem, &l->backlogs[i].items);
    }
    ori_parcel_pool_free(&l->parcels);
    ori_arena_free(&l->reached_key, &l->mem);
    ori_array_free(&l->mem, &l->marks);
    ori_gatherer_free(&l->late_room, &l->mem);
}
