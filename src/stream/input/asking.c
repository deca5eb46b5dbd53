/* Gets a partition's next chunk: from its source, from what was read ahead, or from its guard. */
#include "base/time_math.h"
#include "stream/input/places.h"

/* A parsed_fn. */
static oriel_status keep_parsed(void *user, const trip *way, chunk rows, int64_t first_row,
                                const char *flaw, oriel_error *err)
{
    (void)user, (void)first_row;
    return ori_parcel_add_read(way->parcel, &rows, flaw) ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status ask_ahead(partition *p, source_event *event, oriel_error *err)
{
    graph *job = p->feed->stage.job;
    if (p->ahead == NULL &&
        (p->ahead = ori_read_ahead_new(job, &p->source, keep_parsed, NULL)) == NULL) {
        return ori_fail_nomem(err);
    }
    while (p->next_item == NULL) {
        parcel *block;
        ORI_TRY(ori_read_ahead_next(p->ahead, job->reading->read_ahead_depth, event, &block, err));
        if (*event != SOURCE_ROWS) {
            return ORIEL_OK;
        }
        p->next_item = block->first;
    }
    const parcel_item *item = p->next_item;
    p->next_item = item->next;
    p->rows = item->rows;
    p->keeper = item->home;
    *event = item->note == NULL ? SOURCE_ROWS : SOURCE_BAD_ROW;
    if (item->note != NULL) {
        (void)ori_fail_row(err, 0, "%s", (const char *)item->note);
    }
    return ORIEL_OK;
}

static oriel_status ask(partition *p, const source *from, source_event *event, oriel_error *err)
{
    p->keeper = NULL;
    if (p->has_given_end) {
        *event = SOURCE_END;
        return ORIEL_OK;
    }
    return from->blocks == NULL || p->feed->stage.job->team == NULL
               ? from->next(from->self, event, &p->rows, err)
               : ask_ahead(p, event, err);
}

/* ---- With a limit on jumps ---- */

int64_t ori_partition_doubt_left_ms(const partition *p)
{
    const int64_t idle_ms = p->feed->options.idle_ms;
    const int64_t advance_ms = p->feed->stage.job->options.advance_after_ms;
    /* A jump that nothing has followed can wait, since it keeps no other row from its window. */
    const size_t may_wait = p->guard.newest_ms != ORIEL_TIME_MIN;
    if ((idle_ms == 0 && advance_ms == 0) || !p->is_quiet ||
        ori_guard_held_rows(&p->guard) <= may_wait) {
        return INT64_MAX;
    }
    return ori_min(idle_ms == 0 ? INT64_MAX : idle_ms, advance_ms == 0 ? INT64_MAX : advance_ms) -
           ori_partition_quiet_ms(p);
}

/* What is read again after a restore has been judged before. Says whether the rest can go on. */
static oriel_status show_to_guard(partition *p, source_event event, bool *goes_on, oriel_error *err)
{
    graph *job = p->feed->stage.job;
    const size_t passed = ori_partition_pass(p, &p->rows);
    if (passed > 0) {
        p->rows = ori_chunk_rows(&p->rows, passed, p->rows.row_count - passed, p->guard.columns);
        p->rows.bookmark = p->rows.row_count == 0 ? NULL : p->rows.bookmark;
    }
    const bool is_bad = event == SOURCE_BAD_ROW;
    *goes_on = is_bad ? passed == 0 && p->guard.held.count == 0
                      : ori_guard_waves_through(&p->guard, &p->rows);
    p->is_quiet = p->is_quiet && p->rows.row_count == 0;
    return *goes_on || ori_guard_hold(&p->guard, &job->mem, &job->parcels, &p->rows,
                                      is_bad ? err->message : NULL)
               ? ORIEL_OK
               : ori_fail_nomem(err);
}

/* The rows that are held come before a failure of the source, so that has to wait. */
static oriel_status put_off_failure(partition *p, const oriel_error *failure, oriel_error *err)
{
    graph *job = p->feed->stage.job;
    p->failure = ori_arena_copy(&job->store, &job->mem, failure, sizeof *failure);
    p->guard.is_told_all = true;
    return p->failure == NULL ? ori_fail_nomem(err) : ORIEL_OK;
}

/* Says whether the event is for the partition, or has only gone to the guard. */
static oriel_status ask_for_guard(partition *p, const source *from, source_event *event,
                                  bool *goes_on, oriel_error *err)
{
    const bool holds_rows = p->guard.held.count > 0;
    const oriel_status status = ask(p, from, event, err);
    if (status != ORIEL_OK) {
        err->status = status;
        return holds_rows ? put_off_failure(p, err, err) : status;
    }
    if (*event == SOURCE_ROWS || *event == SOURCE_BAD_ROW) {
        return show_to_guard(p, *event, goes_on, err);
    }
    p->has_given_end = *event == SOURCE_END;
    p->guard.is_told_all =
        holds_rows && (*event == SOURCE_END || *event == SOURCE_IDLE ||
                       (*event == SOURCE_PENDING && ori_partition_doubt_left_ms(p) <= 0));
    *goes_on = !p->guard.is_told_all;
    p->owes_idleness = *event == SOURCE_IDLE && p->guard.is_told_all;
    return ORIEL_OK;
}

oriel_status ori_partition_ask(partition *p, const source *from, source_event *event, bool *is_lone,
                               oriel_error *err)
{
    const feed *f = p->feed;
    graph *job = f->stage.job;
    *is_lone = false;
    if (p->guard.limit_ms == 0) {
        return ask(p, from, event, err);
    }
    /* Time that has moved on with the clock is no jump. */
    if (job->options.advance_after_ms != 0) {
        p->guard.newest_ms = ori_max(p->guard.newest_ms, f->watermarks.watermark_ms);
    }
    for (bool goes_on = false; !goes_on;) {
        verdict found;
        ORI_TRY(ori_guard_give(&p->guard, &job->mem, &found, &p->rows, err));
        if (found != VERDICT_NONE) {
            p->keeper = NULL;
            *event = found == VERDICT_ROWS ? SOURCE_ROWS : SOURCE_BAD_ROW;
            *is_lone = found == VERDICT_LONE_ROW;
            break;
        }
        if (p->failure != NULL) {
            *err = *p->failure;
            return err->status;
        }
        if (p->owes_idleness) {
            p->owes_idleness = false;
            *event = SOURCE_IDLE;
            break;
        }
        ORI_TRY(ask_for_guard(p, from, event, &goes_on, err));
    }
    return ORIEL_OK;
}
