/* Takes checkpoints: the driving thread copies the state, and another thread stores it. */
#include "base/time_math.h"
#include "stream/checkpoint/checkpoints.h"
#include "stream/input/input.h"
#include "stream/threads/spawn.h"

enum {
    /* How often a quiet job looks whether its checkpoint has been written. */
    WRITING_POLL_MS = 5
};

/* ---- The checkpoint's thread ---- */

static oriel_status store(checkpoints *all, oriel_error *err)
{
    const participant *first = all->participants.items;
    for (size_t i = 0; i < all->participants.count; i++) {
        ORI_TRY(first[i].sync == NULL ? ORIEL_OK : first[i].sync(first[i].self, err));
    }
    const wire_writer *states = &all->participants_state;
    checkpoint_record record = {
        .step = all->step,
        .has_ended = all->is_last,
        .participants = {(const char *)states->bytes.items, states->bytes.count}};
    if (all->has_state) {
        ori_capture_seal(&all->state);
        record.pieces = all->state.pieces.items;
        record.piece_count = all->state.pieces.count;
    }
    ORI_TRY(ori_folder_write(all->folder, record, &all->size, err));
    for (size_t i = 0; i < all->participants.count; i++) {
        ORI_TRY(first[i].commit == NULL ? ORIEL_OK : first[i].commit(first[i].self, err));
    }
    return ORIEL_OK;
}

static void *run_writer(void *argument)
{
    checkpoints *all = argument;
    all->failure.status = store(all, &all->failure);
    atomic_store(&all->is_written, true);
    return NULL;
}

/* ---- The driving thread ---- */

static oriel_status save_participant(const graph *job, const participant *one, wire_writer *own,
                                     oriel_error *err)
{
    checkpoints *all = job->checkpoints;
    own->bytes.count = 0;
    ORI_TRY(one->save == NULL ? ORIEL_OK
                              : one->save(one->self, ori_folder_next_number(all->folder),
                                          job->has_ended, own, err));
    wire_writer *out = &all->participants_state;
    if (one->name != NULL) {
        ori_wire_put_bytes(out, one->name, strlen(one->name));
        ori_wire_put_bytes(out, own->bytes.items, own->bytes.count);
    }
    return own->failed || out->failed ? ori_fail_nomem(err) : ORIEL_OK;
}

static oriel_status save_participants(graph *job, oriel_error *err)
{
    checkpoints *all = job->checkpoints;
    wire_writer own = {.mem = &job->mem};
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < all->participants.count; i++) {
        status = save_participant(job, &all->participants.items[i], &own, err);
    }
    ori_array_free(&job->mem, &own.bytes);
    return status;
}

static oriel_status start_writing(graph *job, oriel_error *err)
{
    checkpoints *all = job->checkpoints;
    all->begun_at_ms = ori_read_steady_clock(job);
    ORI_TRY(ori_graph_flush(job, ORIEL_OK, err));
    all->is_last = job->has_ended;
    all->has_state = !job->is_cut_short;
    ORI_TRY(all->has_state ? ori_capture_take(job, &all->state, err) : ORIEL_OK);
    ORI_TRY(save_participants(job, err));
    ori_reading_note_places(job);
    job->has_unsaved_work = false;
    /* Counted from now, so that a job whose state takes longer than that to copy still gets on. */
    all->due_ms = ori_add_saturating(ori_read_steady_clock(job), all->period_ms);
    atomic_store(&all->is_written, false);
    const int failure = ori_spawn(&all->writer, run_writer, all);
    all->is_writing = failure == 0;
    return failure == 0
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_NOMEM, "the system allows no thread for a checkpoint: %s",
                          ori_cause_of(failure).text);
}

void ori_checkpoints_settle(graph *job)
{
    checkpoints *all = ori_checkpoints_of(job);
    if (all != NULL && all->is_writing) {
        pthread_join(all->writer, NULL);
        all->is_writing = false;
    }
}

void ori_checkpoints_ask_participants(graph *job)
{
    const checkpoints *all = job->checkpoints;
    for (size_t i = 0; i < all->participants.count; i++) {
        const participant *one = &all->participants.items[i];
        job->has_unsaved_work |= one->is_unsettled != NULL && one->is_unsettled(one->self);
    }
}

static oriel_status finish_writing(graph *job, oriel_error *err)
{
    checkpoints *all = job->checkpoints;
    if (!all->is_writing) {
        return ORIEL_OK;
    }
    ori_checkpoints_settle(job);
    ori_array_free(&job->mem, &all->participants_state.bytes);
    if (all->failure.status != ORIEL_OK) {
        *err = all->failure;
        return all->failure.status;
    }
    all->stats.number = ori_folder_next_number(all->folder) - 1;
    all->stats.completed_at_ms = ori_read_clock(job);
    all->stats.duration_ms = ori_read_steady_clock(job) - all->begun_at_ms;
    all->stats.size = all->size;
    ori_reading_acknowledge(job);
    ori_checkpoints_ask_participants(job);
    return ORIEL_OK;
}

static bool is_any_full(const checkpoints *all)
{
    bool is_full = false;
    for (size_t i = 0; i < all->participants.count; i++) {
        const participant *one = &all->participants.items[i];
        is_full |= one->is_full != NULL && one->is_full(one->self);
    }
    return is_full;
}

oriel_status ori_checkpoints_tend(graph *job, oriel_error *err)
{
    checkpoints *all = ori_checkpoints_of(job);
    if (all == NULL || job->has_ended) {
        return ORIEL_OK;
    }
    const bool is_full = is_any_full(all);
    ORI_TRY(is_full || atomic_load(&all->is_written) ? finish_writing(job, err) : ORIEL_OK);
    const bool is_due =
        job->has_unsaved_work && !all->is_writing && ori_read_steady_clock(job) >= all->due_ms;
    return is_full || is_due ? start_writing(job, err) : ORIEL_OK;
}

int64_t ori_checkpoints_wake_time(const graph *job)
{
    const checkpoints *all = ori_checkpoints_of(job);
    if (all == NULL || !(all->is_writing || job->has_unsaved_work)) {
        return ORIEL_TIME_MAX;
    }
    const int64_t sleep_ms =
        all->is_writing ? WRITING_POLL_MS : ori_max(all->due_ms - ori_read_steady_clock(job), 0);
    return ori_add_saturating(ori_read_clock(job), sleep_ms);
}

oriel_status ori_checkpoints_take_now(graph *job, oriel_error *err)
{
    if (ori_checkpoints_of(job) == NULL) {
        return ORIEL_OK;
    }
    ORI_TRY(finish_writing(job, err));
    while (job->has_unsaved_work) {
        ORI_TRY(start_writing(job, err));
        ORI_TRY(finish_writing(job, err));
    }
    return ORIEL_OK;
}

checkpoint_stats ori_checkpoint_stats(const graph *job)
{
    const checkpoints *all = ori_checkpoints_of(job);
    checkpoint_stats stats = all == NULL ? (checkpoint_stats){0} : all->stats;
    stats.has_unsaved_work = all != NULL && (job->has_unsaved_work || all->is_writing);
    return stats;
}
