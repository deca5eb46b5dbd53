/*
 * A rotated file is left only once a later one has bytes, because its writer may not have reopened
 * the path yet. It is then read to its end once more.
 */
#include "io/bytes/trail.h"

#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "io/bytes/file_watch.h"
#include "stream/listener.h"

struct trail {
    memory *mem;
    const char *path;
    trail_options options;
    text_file *file; /* NULL only until it returns to a place */

    /* Of a path that is followed, or that was in an earlier run. */
    bool is_log;
    log_files log;
    char *target;
    landmark before;
    log_file next; /* once the file is finished */
    bool is_broken_off;
    uint64_t without_copy; /* the log's signature when it had no copy of the file */
    uint64_t without_next; /* and when nothing came after it */
    file_watch *watch;
    bool is_waiting;
};

static void warn(const trail *self, const char *what)
{
    ori_tell_that(self->options.warnings, "%s %s", ori_quote_string(self->path).text, what);
}

static void watch_folder_of(trail *self, watched role, const char *path)
{
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    ori_file_watch_set(self->watch, role, dirname(copy));
}

/* Comes before each look at the log, so that what happens after the look is news. */
static void track_path(trail *self)
{
    char *target = realpath(self->path, NULL);
    if (target != NULL) {
        free(self->target);
        self->log.target = self->target = target;
    }
    if (self->watch != NULL) {
        watch_folder_of(self, WATCHED_FOLDER, self->path);
        watch_folder_of(self, WATCHED_TARGET_FOLDER,
                        self->target != NULL ? self->target : self->path);
        ori_file_watch_set(self->watch, WATCHED_LIVE_FILE, self->path);
    }
}

static void replace_next(trail *self, log_file next)
{
    ori_text_file_free(self->next.text);
    self->next = next;
}

static void take_file(trail *self, log_file found)
{
    replace_next(self, (log_file){0});
    ori_text_file_free(self->file);
    self->file = found.text;
    self->before = found.before;
    self->is_broken_off = self->is_waiting = false;
    self->without_copy = self->without_next = 0;
    if (self->watch != NULL) {
        ori_file_watch_set(self->watch, WATCHED_OPEN_FILE, found.path);
    }
    if (found.may_follow_gap) {
        warn(self, "was rotated so often that a file may have been removed before it was read; "
                   "rows may have been lost");
    }
}

/* ---- Opening ---- */

static oriel_status open_plainly(trail *self, oriel_error *err)
{
    if (self->file != NULL) {
        ori_input_file_unmeasure(ori_text_input_file(self->file->input));
    }
    ori_text_file_free(self->file);
    ORI_TRY(ori_text_file_open(self->mem, self->path, self->options.form, &self->file, err));
    input_file *bytes = ori_text_input_file(self->file->input);
    ori_input_file_measure(bytes, self->options.warnings.meter);
    if (!bytes->is_regular || strcmp(self->path, "-") == 0) {
        self->options = (trail_options){.form = self->options.form};
    }
    if (self->options.spares_descriptor && !self->options.follows) {
        ori_input_file_rest(bytes, self->path);
    }
    return self->options.keeps_places || self->options.follows
               ? ori_text_file_keep_digest(self->file, err)
               : ORIEL_OK;
}

static oriel_status start_following(trail *self, oriel_error *err)
{
    self->is_log = true;
    ORI_TRY(ori_file_watch_new(self->mem, &self->watch, err));
    track_path(self);
    if (self->file == NULL) {
        return ORIEL_OK;
    }
    ori_file_watch_set(self->watch, WATCHED_OPEN_FILE, self->path);
    ORI_TRY(ori_text_file_let_grow(self->file, err));
    return ori_log_landmark(&self->log, self->file, &self->before, err);
}

static oriel_status set_up(trail *self, oriel_error *err)
{
    const bool may_be_rotated_away =
        self->options.resumes && strcmp(self->path, "-") != 0 && access(self->path, F_OK) != 0;
    ORI_TRY(may_be_rotated_away ? ORIEL_OK : open_plainly(self, err));
    const oriel_status status = self->options.follows ? start_following(self, err) : ORIEL_OK;
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "cannot follow %s: ", ori_quote_string(self->path).text);
    }
    return status;
}

oriel_status ori_trail_open(memory *mem, const char *path, const trail_options *options,
                            trail **out, oriel_error *err)
{
    trail *self = *out = ori_alloc(mem, sizeof *self);
    if (self == NULL) {
        return ori_memory_fail(mem, err);
    }
    *self = (trail){mem, path, *options, .log = {mem, path, .form = options->form}};
    const oriel_status status = set_up(self, err);
    if (status != ORIEL_OK) {
        ori_trail_free(self);
        *out = NULL;
    }
    return status;
}

void ori_trail_free(trail *path)
{
    if (path != NULL) {
        ori_text_file_free(path->file);
        ori_text_file_free(path->next.text);
        ori_file_watch_free(path->watch, path->mem);
        ori_log_files_free(&path->log);
        free(path->target);
        ori_free(path->mem, path, sizeof *path);
    }
}

const trail_options *ori_trail_options(const trail *path)
{
    return &path->options;
}

int ori_trail_descriptor(const trail *path)
{
    return path->watch != NULL  ? ori_file_watch_descriptor(path->watch)
           : path->file != NULL ? ori_text_input_file(path->file->input)->descriptor
                                : -1;
}

/* ---- Places ---- */

text_place ori_trail_place(const trail *path)
{
    const text_file *file = path->file;
    if (file == NULL) {
        return (text_place){0};
    }
    const bool is_short = path->is_log && ori_is_short_text(ori_text_file_head(file));
    return (text_place){file->length, ori_digest_so_far(file->sum), path->is_log, is_short,
                        is_short ? path->before : (landmark){0}};
}

static oriel_status return_in_file(trail *self, const place_request *wanted, oriel_error *err)
{
    bool is_there;
    ORI_TRY(open_plainly(self, err));
    if (!self->options.keeps_places) {
        return ori_fail(err, ORIEL_ERR_IO, "it is no longer a regular file");
    }
    ORI_TRY(ori_reach_place(self->file, wanted, &is_there, err));
    if (self->file->length < wanted->place.length) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "it has been shortened or replaced: it has %" PRId64
                        " bytes of text, and %" PRId64 " had been read",
                        self->file->length, wanted->place.length);
    }
    return is_there ? ORIEL_OK
                    : ori_fail(err, ORIEL_ERR_IO,
                               "it has been edited or replaced: its first %" PRId64
                               " bytes of text are not those that had been read",
                               wanted->place.length);
}

oriel_status ori_trail_return(trail *path, const place_request *wanted, oriel_error *err)
{
    path->is_log |= wanted->place.is_in_log;
    if (!path->is_log) {
        return return_in_file(path, wanted, err);
    }
    track_path(path);
    log_file found;
    ORI_TRY(ori_log_find_place(&path->log, wanted, &found, err));
    if (found.text == NULL) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "the file that was being read is gone: neither this one nor a rotated one "
                        "beside it starts with the %" PRId64 " bytes of text that had been read",
                        wanted->place.length);
    }
    take_file(path, found);
    return ORIEL_OK;
}

/* ---- Reading ---- */

static bool is_live(const trail *self)
{
    struct stat now;
    return stat(self->path, &now) == 0 && ori_is_same_file(ori_file_facts(&now), self->file->facts);
}

static oriel_status go_to_copy(trail *self, text_place place, bool *has_gone, oriel_error *err)
{
    log_file copy;
    ORI_TRY(
        ori_log_find_place(&self->log, &(place_request){place, .skips_live = true}, &copy, err));
    *has_gone = copy.text != NULL;
    if (*has_gone) {
        take_file(self, copy);
    }
    return ORIEL_OK;
}

static oriel_status look_for_unseen_copy(trail *self, text_place place, bool *has_gone,
                                         oriel_error *err)
{
    uint64_t signature;
    ORI_TRY(ori_log_signature(&self->log, &signature, err));
    if (signature == self->without_copy) {
        return ORIEL_OK;
    }
    ORI_TRY(go_to_copy(self, place, has_gone, err));
    /* The truncation that finishes a copy may leave the signature as it is. */
    self->without_copy = *has_gone || self->log.unfinished_copy != SIZE_MAX ? 0 : signature;
    return ORIEL_OK;
}

/* A file of which no more than a header has been read may not show that it was truncated. Only a
 * look for a copy after the read can tell that its bytes were the next ones. */
static oriel_status read_in_order(trail *self, char *out, size_t capacity, arrival *got,
                                  oriel_error *err)
{
    for (bool has_gone = true; has_gone;) {
        const text_place before = ori_trail_place(self);
        ORI_TRY(ori_text_file_read(self->file, out, capacity, got, err));
        has_gone = false;
        if (before.is_short && is_live(self)) {
            ORI_TRY(look_for_unseen_copy(self, before, &has_gone, err));
        }
    }
    return ORIEL_OK;
}

static void finish_file(trail *self, log_file next)
{
    replace_next(self, next);
    self->file->growing.is_finished = true;
    self->is_broken_off = self->file->growing.was_truncated;
    if (self->is_broken_off) {
        warn(self, "was truncated, and no rotated file beside it has all that had been read; rows "
                   "may have been lost");
    }
}

/* The file has nothing more for now. Afterwards it has been replaced or finished, or it waits. */
static oriel_status look_further(trail *self, oriel_error *err)
{
    const bool was_truncated = self->file->growing.was_truncated;
    log_file next = {0};
    if (was_truncated || !is_live(self)) {
        track_path(self);
        uint64_t signature;
        ORI_TRY(ori_log_signature(&self->log, &signature, err));
        bool has_gone = false;
        ORI_TRY(was_truncated ? go_to_copy(self, ori_trail_place(self), &has_gone, err) : ORIEL_OK);
        if (has_gone) {
            return ORIEL_OK;
        }
        ORI_TRY(was_truncated || signature != self->without_next
                    ? ori_log_find_next(&self->log, self->file, self->before, &next, err)
                    : ORIEL_OK);
        self->without_next = signature;
    }
    if (next.text != NULL && next.text->length > 0) {
        take_file(self, next);
    } else if (next.text != NULL || !self->options.follows) {
        finish_file(self, next);
    } else {
        self->is_waiting = true;
    }
    return ORIEL_OK;
}

oriel_status ori_trail_read(trail *path, char *out, size_t capacity, arrival *got, oriel_error *err)
{
    if (path->file == NULL) {
        return ori_fail(err, ORIEL_ERR_IO, "there is no such file");
    }
    if (!path->is_log) {
        return ori_text_file_read(path->file, out, capacity, got, err);
    }
    *got = (arrival){0};
    path->is_waiting = path->is_waiting && !ori_file_watch_take_news(path->watch);
    while (!path->is_waiting && !path->is_broken_off) {
        ORI_TRY(read_in_order(path, out, capacity, got, err));
        if (got->length > 0 || got->is_end) {
            return ORIEL_OK;
        }
        ORI_TRY(look_further(path, err));
    }
    got->is_end = got->is_broken_off = path->is_broken_off;
    return ORIEL_OK;
}

bool ori_trail_move_on(trail *path)
{
    const log_file next = path->next;
    if (next.text != NULL) {
        path->next.text = NULL;
        take_file(path, next);
    }
    return next.text != NULL;
}
