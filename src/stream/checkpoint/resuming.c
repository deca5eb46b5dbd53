/* The start of a job that keeps checkpoints. Nothing outside changes until all has been checked. */
#include "base/text.h"
#include "base/time_math.h"
#include "stream/checkpoint/checkpoints.h"
#include "stream/input/feed.h"
#include "stream/input/input.h"

enum {
    USUAL_PERIOD_MS = 10000
};

static checkpoints *open_checkpoints(graph *job)
{
    if (ori_graph_is_open(job) && job->checkpoints == NULL) {
        job->checkpoints = ori_graph_alloc(job, sizeof(checkpoints));
    }
    return ori_graph_is_open(job) ? job->checkpoints : NULL;
}

void ori_graph_keep_checkpoints(graph *job, checkpoint_folder *folder, int64_t step,
                                int64_t period_ms)
{
    checkpoints *all = open_checkpoints(job);
    if (all != NULL) {
        all->folder = folder;
        all->step = step;
        all->period_ms = period_ms != 0 ? period_ms : USUAL_PERIOD_MS;
        all->participants_state.mem = &job->mem;
    }
}

void ori_graph_add_participant(graph *job, const participant *one)
{
    checkpoints *all = open_checkpoints(job);
    if (all != NULL && !ori_array_push(&job->mem, &all->participants, *one)) {
        ori_graph_out_of_memory(job);
    }
}

void ori_checkpoints_free(graph *job)
{
    ori_checkpoints_settle(job);
    checkpoints *all = job->checkpoints;
    if (all != NULL) {
        ori_capture_free(&all->state);
        ori_array_free(&job->mem, &all->participants_state.bytes);
        ori_array_free(&job->mem, &all->participants);
    }
}

static oriel_status load_participant(const participant *one, int64_t number, wire_reader *in,
                                     oriel_error *err)
{
    const oriel_text name = ori_wire_bytes(in);
    const oriel_text bytes = ori_wire_bytes(in);
    if (in->failed || !ori_text_equals(name, ori_text_of(one->name))) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the job has changed: it had %s, and now has %s",
                        in->failed ? "nothing more" : ori_quote(name).text,
                        ori_quote_string(one->name).text);
    }
    const uint8_t *start = (const uint8_t *)bytes.bytes;
    wire_reader own = {start, .end = start + bytes.length};
    ORI_TRY(one->load == NULL ? ORIEL_OK : one->load(one->self, number, &own, err));
    return own.failed ? ori_fail(err, ORIEL_ERR_SNAPSHOT, "the state of %s is not valid",
                                 ori_quote(name).text)
                      : ORIEL_OK;
}

static oriel_status load_participants(const checkpoints *all, const checkpoint_record *found,
                                      oriel_error *err)
{
    const uint8_t *start = (const uint8_t *)found->participants.bytes;
    wire_reader in = {start, .end = start + found->participants.length};
    for (size_t i = 0; i < all->participants.count; i++) {
        const participant *one = &all->participants.items[i];
        ORI_TRY(one->name == NULL || one->is_new ? ORIEL_OK
                                                 : load_participant(one, found->number, &in, err));
    }
    return in.at == in.end ? ORIEL_OK
                           : ori_fail(err, ORIEL_ERR_SNAPSHOT, "the job has changed: it had %s too",
                                      ori_quote(ori_wire_bytes(&in)).text);
}

/* A partition that has ended is never asked again, so what it gained would be lost unseen. */
static oriel_status check_ended_partitions(const graph *job, oriel_error *err)
{
    for (size_t i = 0; i < job->reading->partitions.count; i++) {
        const partition *p = job->reading->partitions.items[i];
        if (p->source.is_endless && ori_partition_state(p)->has_ended) {
            return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                            "the job has changed: %s had been read to its end, and now has no end; "
                            "run it as it was, or remove the folder to start over",
                            ori_quote_string(p->source.name).text);
        }
    }
    return ORIEL_OK;
}

static oriel_status load(graph *job, const checkpoint_record *found, oriel_error *err)
{
    job->is_cut_short = found->piece_count == 0;
    ORI_TRY(job->is_cut_short ? ORIEL_OK : ori_graph_load(job, found->pieces[0], err));
    ORI_TRY(found->has_ended ? ORIEL_OK : check_ended_partitions(job, err));
    ORI_TRY(job->is_cut_short ? ORIEL_OK : ori_reading_resume(job, err));
    return load_participants(job->checkpoints, found, err);
}

oriel_status ori_checkpoints_resume(graph *job, oriel_error *err)
{
    checkpoints *all = ori_checkpoints_of(job);
    const checkpoint_record *found = all == NULL ? NULL : ori_folder_found(all->folder);
    if (found == NULL || found->step != all->step) {
        return ORIEL_OK;
    }
    all->stats.resumed_from = all->stats.number = found->number;
    const oriel_status status = load(job, found, err);
    if (status != ORIEL_OK) {
        ori_folder_blame(all->folder, err);
    }
    return status;
}

static void tell_caveats(const graph *job, const checkpoints *all)
{
    const listener to = ori_folder_listener(all->folder);
    for (size_t i = 0; i < ori_partition_count(job); i++) {
        const source *from = ori_partition_source(job, i);
        if (from->again.resume == NULL) {
            ori_tell_that(
                to,
                "%s cannot be read again, so it is not exactly-once: a crash loses its "
                "rows since the last checkpoint, and rows that are sent again count twice",
                ori_quote_string(from->name).text);
        }
    }
    for (size_t i = 0; i < all->participants.count; i++) {
        if (all->participants.items[i].caveat != NULL) {
            ori_tell(to, all->participants.items[i].caveat);
        }
    }
}

oriel_status ori_checkpoints_begin(graph *job, oriel_error *err)
{
    checkpoints *all = ori_checkpoints_of(job);
    if (all == NULL) {
        return ORIEL_OK;
    }
    if (!job->has_ended) {
        tell_caveats(job, all);
    }
    for (size_t i = 0; i < all->participants.count; i++) {
        const participant *one = &all->participants.items[i];
        ORI_TRY(one->begin == NULL ? ORIEL_OK : one->begin(one->self, err));
    }
    ori_folder_forget(all->folder);
    all->stats.completed_at_ms = job->now_ms;
    all->due_ms = ori_add_saturating(ori_read_steady_clock(job), all->period_ms);
    /* The first pins down where the sources start, and what the sinks are called. */
    job->has_unsaved_work = all->stats.resumed_from == 0;
    ori_checkpoints_ask_participants(job);
    return ori_checkpoints_take_now(job, err);
}
