/* The caller's checkpoint folder and participants. */
#include "stream/checkpoint/checkpoints.h"
#include "base/sized.h"
#include "base/text.h"
#include "stream/api/job.h"
#include "window/user_state.h"

static void release_folder(void *self)
{
    ori_folder_close(*(checkpoint_folder **)self);
}

void oriel_job_keep_checkpoints(oriel_job *job, const oriel_checkpoint_options *options)
{
    oriel_checkpoint_options given;
    if (!ori_job_is_open(job) ||
        ori_copy_sized(&given, sizeof given, options, "oriel_checkpoint_options",
                       &job->graph->error) != ORIEL_OK ||
        !ori_job_require(job, given.folder != NULL, "checkpoints need a folder") ||
        !ori_job_require(job, given.period_ms >= 0, "the period of checkpoints is negative") ||
        !ori_job_require(job, ori_checkpoints_of(job->graph) == NULL,
                         "the job has a folder for checkpoints already")) {
        return;
    }
    const char *description = given.description != NULL ? given.description : "";
    const folder_options wanted = {given.folder,
                                   ori_text_of(description),
                                   {given.on_warning, .user = given.user},
                                   job->mem.allocator};
    checkpoint_folder **folder = ori_api_alloc(job, sizeof(checkpoint_folder *), release_folder);
    oriel_error failure;
    if (folder != NULL && ori_folder_open(&wanted, folder, &failure) != ORIEL_OK) {
        ori_graph_refuse(job->graph, failure.status, failure.message);
    } else if (folder != NULL) {
        ori_graph_keep_checkpoints(job->graph, *folder, 0, given.period_ms);
    }
}

oriel_status oriel_job_checkpoint(oriel_job *job, oriel_error *err)
{
    ORI_TRY(ori_job_enter(job, err));
    return ori_job_leave(job, ori_checkpoints_of(job->graph) == NULL
                                  ? ori_fail(err, ORIEL_ERR_INVALID, "the job keeps no checkpoints")
                                  : ori_graph_checkpoint(job->graph, err));
}

/* ---- Participants ---- */

typedef struct api_participant {
    oriel_participant_ops ops;
    void *user;
    const char *name;
    int64_t loaded_number;
    oriel_text loaded;
} api_participant;

static oriel_status answer(const api_participant *one, oriel_status status, const char *callback,
                           oriel_error *err)
{
    status = ori_callback_status(status, callback, err);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "participant %s: ", ori_quote_string(one->name).text);
    }
    return status;
}

static oriel_status keep_bytes(void *user, const void *bytes, size_t length)
{
    wire_writer *out = user;
    ori_wire_put_raw(out, bytes, length);
    return out->failed ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static oriel_status save_state(void *self, int64_t number, bool is_last, wire_writer *out,
                               oriel_error *err)
{
    (void)is_last;
    const api_participant *one = self;
    return answer(one, one->ops.save(one->user, number, keep_bytes, out), "save", err);
}

static oriel_status load_state(void *self, int64_t number, wire_reader *in, oriel_error *err)
{
    (void)err;
    api_participant *one = self;
    one->loaded_number = number;
    one->loaded = (oriel_text){(const char *)in->at, (size_t)(in->end - in->at)};
    return ORIEL_OK;
}

static oriel_status restore_state(void *self, oriel_error *err)
{
    const api_participant *one = self;
    if (one->loaded_number == 0) {
        return ORIEL_OK;
    }
    return answer(
        one, one->ops.restore(one->user, one->loaded_number, one->loaded.bytes, one->loaded.length),
        "restore", err);
}

static oriel_status sync_state(void *self, oriel_error *err)
{
    const api_participant *one = self;
    return answer(one, one->ops.sync(one->user), "sync", err);
}

static oriel_status commit_state(void *self, oriel_error *err)
{
    const api_participant *one = self;
    return answer(one, one->ops.commit(one->user), "commit", err);
}

void oriel_job_participant(oriel_job *job, const char *name, const oriel_participant_ops *ops,
                           void *user)
{
    if (!ori_job_is_open(job) ||
        !ori_job_require(job, name != NULL, "a participant needs a name")) {
        return;
    }
    api_participant *one = ori_api_alloc(job, sizeof *one + strlen(name) + 1, NULL);
    if (one == NULL || ori_copy_sized(&one->ops, sizeof one->ops, ops, "oriel_participant_ops",
                                      &job->graph->error) != ORIEL_OK) {
        return;
    }
    one->user = user;
    one->name = memcpy(one + 1, name, strlen(name) + 1);
    const participant own = {
        .name = one->name,
        .self = one,
        .load = load_state,
        .begin = one->ops.restore == NULL ? NULL : restore_state,
        .save = one->ops.save == NULL ? NULL : save_state,
        .sync = one->ops.sync == NULL ? NULL : sync_state,
        .commit = one->ops.commit == NULL ? NULL : commit_state,
    };
    ori_graph_add_participant(job->graph, &own);
}
