/*
 * A job's snapshot: one section for all state that has no key, then the sections of each keyed
 * stage, in the order in which the stages were made. docs/snapshots.md has the format.
 */
#include "base/frame.h"
#include "base/text.h"
#include "stream/stage.h"
#include "window/user_state.h"

static const frame_format format = {"ORIELJOB", 1, "snapshot of a job"};

typedef struct destination {
    oriel_write_fn write;
    void *user;
} destination;

static oriel_status write_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    (void)group;
    const destination *to = user;
    return to->write(to->user, bytes, length);
}

void ori_graph_save_unkeyed(const graph *job, wire_writer *out)
{
    ori_frame_begin(out, &format, 0);
    ori_wire_put_count(out, (uint64_t)job->next_sequence);
    ori_wire_put_count(out, (uint64_t)job->now_ms);
    ori_wire_put_count(out, (uint64_t)job->rejected_rows);
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->name != NULL) {
            ori_wire_put_bytes(out, one->ops->name, strlen(one->ops->name));
            one->ops->save(one, out);
        }
    }
    ori_frame_close(out);
}

static oriel_status write_job_section(const graph *job, wire_writer *out, destination *to,
                                      oriel_error *err)
{
    ori_graph_save_unkeyed(job, out);
    ori_frame_seal(out);
    return out->failed
               ? ori_fail_nomem(err)
               : ori_callback_status(to->write(to->user, out->bytes.items, out->bytes.count),
                                     "the snapshot's write function", err);
}

oriel_status ori_graph_snapshot(graph *job, oriel_write_fn write, void *user, oriel_error *err)
{
    ORI_TRY(ori_graph_start(job, err));
    destination to = {write, user};
    wire_writer out = {.mem = &job->mem};
    oriel_status status = write_job_section(job, &out, &to, err);
    ori_array_free(&job->mem, &out.bytes);
    ORI_TRY(status);
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->save_sections != NULL) {
            ORI_TRY(one->ops->save_sections(one, write_section, &to, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status load_stage(stage *one, wire_reader *in, oriel_error *err)
{
    const char *name = one->ops->name;
    if (in->at == in->end) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the snapshot ends before this one");
    }
    oriel_text stored = ori_wire_bytes(in);
    bool is_same_kind = ori_text_equals(stored, ori_text_of(name));
    bool is_same_shape = is_same_kind && one->ops->load(one, in);
    if (in->failed) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                        "the snapshot is damaged: this state is not valid");
    }
    if (!is_same_kind) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the snapshot has %s in its place",
                        ori_quote(stored).text);
    }
    return is_same_shape ? ORIEL_OK
                         : ori_fail(err, ORIEL_ERR_SNAPSHOT,
                                    "the snapshot has one with other inputs, partitions or timing");
}

/* Runs `load` for the stages with state, and names the one that fails. */
static oriel_status load_stages(graph *job, wire_reader *in, oriel_text *sections, oriel_error *err)
{
    size_t number = 0;
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->name == NULL) {
            continue;
        }
        number++;
        oriel_status status = load_stage(one, in, err);
        if (status == ORIEL_OK && one->ops->load_sections != NULL) {
            status = one->ops->load_sections(one, sections, err);
        }
        ORI_TRY(ori_graph_check(job, err));
        if (status != ORIEL_OK) {
            ori_error_prefix(err, "part %zu with state (%s): ", number, one->ops->name);
            return status;
        }
    }
    return ORIEL_OK;
}

oriel_status ori_graph_load(graph *job, oriel_text snapshot, oriel_error *err)
{
    uint32_t label;
    wire_reader in;
    ORI_TRY(ori_frame_read(&snapshot, &format, &label, &in, err));
    job->next_sequence = ori_load_counter(&in);
    job->now_ms = (int64_t)ori_wire_tally(&in);
    job->rejected_rows = ori_load_counter(&in);
    if (!ori_wire_expect(&in, job->next_sequence % 2 == 0)) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the snapshot is damaged: its heading is wrong");
    }
    ORI_TRY(load_stages(job, &in, &snapshot, err));
    if (in.at != in.end || snapshot.length > 0) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the snapshot has more parts than this job");
    }
    return ORIEL_OK;
}
