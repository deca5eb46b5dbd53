#include "io/kept_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/hash.h"

enum {
    TAIL_SIZE = 4096 /* of the bytes before the length, which tell this file from another */
};

static oriel_status cannot(const kept_output *kept, const char *what, oriel_error *err)
{
    const failure_cause cause = ori_errno_cause();
    return ori_fail(err, ORIEL_ERR_IO, "cannot %s %s: %s", what, ori_quote_string(kept->path).text,
                    cause.text);
}

static oriel_status refuse(const kept_output *kept, const char *fault, oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_SNAPSHOT,
                    "%s, which has the job's %s so far, %s; put it back, or remove the checkpoint "
                    "folder to start over",
                    ori_quote_string(kept->path).text, kept->role, fault);
}

oriel_status ori_kept_output_open(kept_output *kept, const char *role, const char *path,
                                  bool resumes, output_file **file, oriel_error *err)
{
    *kept = (kept_output){role, path, resumes, .synced_length = -1};
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat facts;
    if (resumes && !is_standard && stat(path, &facts) != 0 && errno == ENOENT) {
        return refuse(kept, "is gone", err);
    }
    ORI_TRY((resumes ? ori_output_file_reopen : ori_output_file_open)(path, file, err));
    if (is_standard || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        (void)ori_fail(&kept->caveat, ORIEL_OK,
                       "%s cannot be taken back, so it is not exactly-once: after a crash, the %s "
                       "since the last checkpoint are written again; name a file instead",
                       is_standard ? "standard output" : ori_quote_string(path).text, role);
        return ORIEL_OK;
    }
    kept->descriptor = open(path, O_RDWR | O_CLOEXEC);
    kept->is_regular = kept->descriptor >= 0;
    return kept->is_regular ? ORIEL_OK : cannot(kept, "open", err);
}

void ori_kept_output_close(kept_output *kept)
{
    if (kept->is_regular) {
        (void)close(kept->descriptor);
    }
}

static oriel_status hash_tail(const kept_output *kept, uint64_t *hash, oriel_error *err)
{
    char tail[TAIL_SIZE];
    const size_t size = ori_min_size((size_t)kept->length, sizeof tail);
    if (!ori_read_whole(kept->descriptor, tail, size, kept->length - (int64_t)size)) {
        return cannot(kept, "read", err);
    }
    *hash = ori_fixed_hash(tail, size);
    return ORIEL_OK;
}

/* Checks that the file still has what it had at the last checkpoint. */
static oriel_status measure(const kept_output *kept, int64_t *length, oriel_error *err)
{
    struct stat facts;
    if (fstat(kept->descriptor, &facts) != 0) {
        return cannot(kept, "read", err);
    }
    /* A further checkpoint would count rows that nobody can read, and outdate any copy. */
    if (facts.st_nlink == 0) {
        return refuse(kept, "was removed or replaced while the job ran", err);
    }
    *length = facts.st_size;
    if (*length < kept->length) {
        return refuse(kept, "is shorter than it was", err);
    }
    uint64_t hash;
    ORI_TRY(hash_tail(kept, &hash, err));
    return kept->length == 0 || hash == kept->tail_hash
               ? ORIEL_OK
               : refuse(kept, "has been changed or replaced", err);
}

static oriel_status save_length(void *self, int64_t number, bool is_last, wire_writer *out,
                                oriel_error *err)
{
    (void)number;
    kept_output *kept = self;
    int64_t length = 0;
    ORI_TRY(measure(kept, &length, err));
    kept->length = length;
    ORI_TRY(hash_tail(kept, &kept->tail_hash, err));
    ori_wire_put_count(out, (uint64_t)kept->length);
    ori_wire_put_count(out, kept->tail_hash);
    ori_wire_put_count(out, is_last && kept->is_last_job);
    return ORIEL_OK;
}

static oriel_status sync_file(void *self, oriel_error *err)
{
    kept_output *kept = self;
    if (kept->length != kept->synced_length &&
        (fsync(kept->descriptor) != 0 || (kept->synced_length < 0 && !ori_sync_name(kept->path)))) {
        return cannot(kept, "sync", err);
    }
    kept->synced_length = kept->length;
    return ORIEL_OK;
}

static oriel_status load_length(void *self, int64_t number, wire_reader *in, oriel_error *err)
{
    (void)number;
    kept_output *kept = self;
    kept->length = (int64_t)ori_wire_tally(in);
    kept->tail_hash = ori_wire_count(in);
    const bool is_finished = ori_wire_count(in) != 0;
    int64_t length = 0;
    ORI_TRY(measure(kept, &length, err));
    kept->needs_cutting = length > kept->length && !is_finished;
    return ORIEL_OK;
}

static oriel_status cut_file(void *self, oriel_error *err)
{
    kept_output *kept = self;
    if (kept->needs_cutting && ftruncate(kept->descriptor, kept->length) != 0) {
        return cannot(kept, "cut back", err);
    }
    kept->needs_cutting = false;
    return ORIEL_OK;
}

participant ori_kept_output_participant(kept_output *kept, bool is_last_job)
{
    kept->is_last_job = is_last_job;
    return kept->is_regular ? (participant){kept->role,
                                            kept,
                                            .load = load_length,
                                            .begin = cut_file,
                                            .save = save_length,
                                            .sync = sync_file,
                                            .is_new = !kept->resumes}
                            : (participant){.caveat = kept->caveat.message};
}
