/*
 * Takes a join's chunks, and gives each row and watermark its turn: by sequence number, and the
 * left side's first. A turn has come when the other side has shown something later, or the round
 * ends.
 */
#include "stream/join/joiner.h"

/* ---- Taking a chunk ---- */

static void mark_nulls(const vector *column, size_t count, uint32_t *hashes)
{
    for (size_t row = 0; column->nulls != NULL && row < count; row++) {
        hashes[row] = column->nulls[row] ? MATCHES_NONE : hashes[row];
    }
}

static bool hold_rows(joiner *j, size_t side, const chunk *rows)
{
    const join_input *input = &j->options.sides[side];
    joined_side *own = &j->sides[side];
    const size_t count = rows->row_count;
    const key_columns keys = {input->key_columns, j->options.key_count, false};
    if (!ori_key_batch_fill(&j->keys, rows, keys, &j->secret, &j->mem)) {
        return false;
    }
    uint32_t hashes[CHUNK_ROWS];
    for (size_t row = 0; row < count; row++) {
        hashes[row] = ori_held_hash(j->keys.hashes[row]);
    }
    const vector *expiries = &rows->columns[input->expiry_column];
    bool has_nulls = expiries->nulls != NULL;
    mark_nulls(expiries, count, hashes);
    for (size_t i = 0; i < keys.count; i++) {
        has_nulls |= rows->columns[keys.indexes[i]].nulls != NULL;
        mark_nulls(&rows->columns[keys.indexes[i]], count, hashes);
    }
    for (size_t i = 0; i < input->fields.count; i++) {
        own->columns[i] = rows->columns[input->columns[i]];
    }
    new_rows added = {own->columns, j->keys.keys, hashes, expiries->integers};

    /* Without windows, a row that matches none is of no use. */
    int64_t expiries_ms[CHUNK_ROWS];
    if (has_nulls && !j->options.has_windows) {
        for (size_t row = 0; row < count; row++) {
            expiries_ms[row] =
                hashes[row] == MATCHES_NONE ? ORIEL_TIME_MIN : expiries->integers[row];
        }
        added.expiries_ms = expiries_ms;
    }
    return ori_held_append(&own->held, &added, 0, count);
}

static bool queue_up(joiner *j, size_t side, chunk rows)
{
    joined_side *own = &j->sides[side];
    rows.column_count = j->options.has_windows && rows.row_count > 0;
    if (rows.column_count > 0) {
        rows.columns += j->options.sides[side].expiry_column;
    }
    parcel *home = ori_parcel_new(&j->parcels);
    parcel_item *item = home == NULL ? NULL : ori_parcel_add(home, &rows, NULL);
    if (item == NULL) {
        return false;
    }
    *(own->first_waiting == NULL ? &own->first_waiting : &own->last_waiting->next) = item;
    own->last_waiting = item;
    return true;
}

/* ---- Turns ---- */

static oriel_status take_watermark(joiner *j, size_t side, const oriel_watermark *mark,
                                   oriel_error *err)
{
    const combiner_news news = ori_combine_mark(&j->watermarks, side, mark->time_ms);
    for (size_t i = 0; i < news.count; i++) {
        if (news.times_ms[i] != IDLENESS_CHANGES && j->method->advance != NULL) {
            ORI_TRY(j->method->advance(j, mark->sequence, err));
        }
        ORI_TRY(ori_join_give_mark(j, news.times_ms[i], mark->sequence, err));
    }
    return ORIEL_OK;
}

static oriel_status take_rows(joiner *j, size_t side, size_t count, oriel_error *err)
{
    joined_side *own = &j->sides[side];
    for (size_t i = 0; j->arrivals.to->readers != NULL && i < count; i++) {
        ORI_TRY(ori_outflow_add(&j->arrivals, &own->first_waiting->rows, own->next.row + i, err));
    }
    ORI_TRY(j->method->take_rows(j, side, count, err));
    own->next.row += count;
    own->arrived += count;
    j->row_count += (int64_t)count;
    return ORIEL_OK;
}

/* Takes what the side's first chunk has, up to that number. */
static oriel_status take_turn(joiner *j, size_t side, int64_t last_sequence, oriel_error *err)
{
    joined_side *own = &j->sides[side];
    parcel_item *item = own->first_waiting;
    const chunk *rows = &item->rows;
    while (!ori_cursor_is_at_end(own->next, rows)) {
        if (ori_cursor_sequence(own->next, rows) > last_sequence) {
            return ORIEL_OK;
        }
        const oriel_watermark *mark = ori_cursor_mark(own->next, rows);
        own->next.mark += mark != NULL;
        ORI_TRY(mark != NULL
                    ? take_watermark(j, side, mark, err)
                    : take_rows(j, side, ori_cursor_run(own->next, rows, last_sequence), err));
    }
    ORI_TRY(ori_outflow_send(&j->arrivals, err));
    ORI_TRY(ori_outflow_send(&j->late, err));
    own->first_waiting = item->next;
    own->next = (chunk_cursor){0};
    ori_parcel_release(item->home);
    return ORIEL_OK;
}

static int64_t next_sequence(const joined_side *own)
{
    return own->first_waiting == NULL ? INT64_MAX
                                      : ori_cursor_sequence(own->next, &own->first_waiting->rows);
}

/* Goes on while at least `least_sides` sides have something. */
static oriel_status take_turns(joiner *j, int least_sides, oriel_error *err)
{
    while ((j->sides[0].first_waiting != NULL) + (j->sides[1].first_waiting != NULL) >=
           least_sides) {
        const int64_t left = next_sequence(&j->sides[0]);
        const int64_t right = next_sequence(&j->sides[1]);
        const bool is_left = j->sides[0].first_waiting != NULL &&
                             (j->sides[1].first_waiting == NULL || left <= right);
        ORI_TRY(is_left ? take_turn(j, 0, right, err) : take_turn(j, 1, left - 1, err));
    }
    return ORIEL_OK;
}

static oriel_status finish(joiner *j, oriel_status status, oriel_error *err)
{
    j->stage.has_failed |= status != ORIEL_OK;
    return status == ORIEL_ERR_NOMEM ? ori_fail_nomem(err) : status;
}

/* After a failure an input may lack rows, and what is left would not be in order. */
oriel_status ori_join_take(joiner *j, size_t side, const chunk *rows, oriel_error *err)
{
    if (j->stage.job->is_failing || ori_cursor_is_at_end((chunk_cursor){0}, rows)) {
        return ORIEL_OK;
    }
    const bool is_held =
        (rows->row_count == 0 || hold_rows(j, side, rows)) && queue_up(j, side, *rows);
    return finish(j, is_held ? take_turns(j, 2, err) : ORIEL_ERR_NOMEM, err);
}

/* ---- The end of a round ---- */

static oriel_status end_round(joiner *j, oriel_error *err)
{
    ORI_TRY(take_turns(j, 1, err));
    ORI_TRY(ori_join_send_results(j, err));
    for (size_t side = 0; side < 2; side++) {
        joined_side *own = &j->sides[side];
        ori_row_list_trim(&own->list, &j->mem);
        bool has_renumbered;
        if (!ori_held_expire(&own->held, ori_join_watermark(j), &has_renumbered)) {
            return ORIEL_ERR_NOMEM;
        }
        own->arrived = own->held.end;
        if (has_renumbered && !j->method->index_anew(j, side)) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ORIEL_OK;
}

oriel_status ori_join_drain(stage *self, oriel_error *err)
{
    joiner *j = (joiner *)self;
    return self->job->is_failing ? ori_join_send_results(j, err)
                                 : finish(j, end_round(j, err), err);
}
