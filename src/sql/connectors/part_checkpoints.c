#include "sql/connectors/part_checkpoints.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"

static oriel_status sync_path(const char *path, oriel_error *err)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const oriel_status status =
        descriptor >= 0 && fsync(descriptor) == 0 ? ORIEL_OK : ori_cannot_write(path, err);
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    return status;
}

static oriel_status sync_folder_of(const part_files *parts, const part_file *part, oriel_error *err)
{
    const part_path folder = ori_part_folder(parts, part->folder.bytes);
    return sync_path(folder.text, err);
}

/* Each folder on the way to this one whose path has at least `least_length` bytes. */
static oriel_status sync_folders(part_path folder, size_t least_length, oriel_error *err)
{
    for (size_t length = strlen(folder.text); length >= least_length; length--) {
        folder.text[length] = '\0';
        ORI_TRY(folder.text[length - 1] == '/' ? sync_path(folder.text, err) : ORIEL_OK);
    }
    return ORIEL_OK;
}

static const part_file *oldest_of(const part_file *list)
{
    while (list != NULL && list->next != NULL) {
        list = list->next;
    }
    return list;
}

/* ---- Taking a checkpoint ---- */

static bool save_list(part_checkpoints *self, part_file *list, wire_writer *out)
{
    size_t count = 0;
    for (part_file *part = list; part != NULL; part = part->next, count++) {
        const unsynced_part grown = {part, part->saved_length == 0};
        if (part->length > part->saved_length &&
            !ori_array_push(self->parts->mem, &self->unsynced, grown)) {
            return false;
        }
        part->saved_length = part->length;
    }
    ori_wire_put_count(out, count);
    for (const part_file *part = oldest_of(list); part != NULL; part = part->previous) {
        ori_wire_put_bytes(out, part->folder.bytes, part->folder.length);
        ori_wire_put_count(out, (uint64_t)part->number);
        ori_wire_put_count(out, (uint64_t)part->length);
        ori_wire_put_integer(out, part->opened_ms);
        ori_wire_put_integer(out, part->written_ms);
    }
    return true;
}

static oriel_status save(void *user, int64_t number, bool is_last, wire_writer *out,
                         oriel_error *err)
{
    (void)number;
    part_checkpoints *self = user;
    part_files *parts = self->parts;
    ORI_TRY(is_last ? ori_part_files_roll_all(parts, err) : ori_part_files_flush(parts, err));
    ori_free_part_list(parts, &self->to_publish);
    self->to_publish = parts->rolled;
    parts->rolled = NULL;
    parts->has_written = false;
    self->unsynced.count = 0;
    ori_wire_put_bytes(out, parts->job_id, strlen(parts->job_id));
    ori_wire_put_count(out, is_last);
    ori_wire_put_count(out, (uint64_t)parts->next_number);
    return save_list(self, parts->open, out) && save_list(self, self->to_publish, out)
               ? ORIEL_OK
               : ori_fail_nomem(err);
}

static oriel_status sync_all(void *user, oriel_error *err)
{
    const part_checkpoints *self = user;
    const part_files *parts = self->parts;
    const part_path table = ori_part_folder(parts, "");
    for (size_t i = 0; i < self->unsynced.count; i++) {
        const unsynced_part grown = self->unsynced.items[i];
        const part_path hidden = ori_part_path(parts, grown.part, true);
        ORI_TRY(sync_path(hidden.text, err));
        if (grown.is_new) {
            ORI_TRY(sync_folders(ori_part_folder(parts, grown.part->folder.bytes),
                                 strlen(table.text), err));
        }
    }
    return ORIEL_OK;
}

static oriel_status commit(void *user, oriel_error *err)
{
    const part_checkpoints *self = user;
    for (const part_file *part = oldest_of(self->to_publish); part != NULL; part = part->previous) {
        ORI_TRY(ori_publish_part(self->parts, part, err));
    }
    for (const part_file *part = self->to_publish; part != NULL; part = part->next) {
        ORI_TRY(sync_folder_of(self->parts, part, err));
    }
    return ORIEL_OK;
}

/* After a write a checkpoint comes in its own time. A quiet job would take none. */
static bool is_full(void *user)
{
    const part_files *parts = ((part_checkpoints *)user)->parts;
    return parts->rolled != NULL && !parts->has_written;
}

/* ---- Loading one ---- */

/* -1 if it is not there. */
static int64_t length_of(part_path path)
{
    struct stat facts;
    return stat(path.text, &facts) == 0 ? facts.st_size : -1;
}

/* A rolled file that is no longer hidden has been published, and is its consumer's. */
static oriel_status check_part(const part_files *parts, const part_file *part, bool is_open,
                               oriel_error *err)
{
    const part_path hidden = ori_part_path(parts, part, true);
    int64_t length = length_of(hidden);
    if (length < 0 && is_open) {
        length = length_of(ori_part_path(parts, part, false));
    }
    if (length >= part->length || (length < 0 && !is_open)) {
        return ORIEL_OK;
    }
    return ori_fail(err, ORIEL_ERR_IO,
                    "cannot resume writing %s: it had %" PRId64
                    " bytes, and %s; to start over, remove the checkpoint folder",
                    ori_quote_string(hidden.text).text, part->length,
                    length < 0 ? "is gone" : "has fewer now");
}

static oriel_status load_list(part_files *parts, bool is_open, wire_reader *in, oriel_error *err)
{
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        const oriel_text folder = ori_wire_bytes(in);
        const int64_t number = (int64_t)ori_wire_tally(in);
        if (!ori_wire_expect(in, number < parts->next_number)) {
            break;
        }
        part_file *part = ori_part_files_add(parts, folder, number, is_open);
        if (part == NULL) {
            return ori_fail_nomem(err);
        }
        part->length = part->saved_length = (int64_t)ori_wire_tally(in);
        part->opened_ms = ori_wire_integer(in);
        part->written_ms = ori_wire_integer(in);
        ORI_TRY(check_part(parts, part, is_open, err));
    }
    return ORIEL_OK;
}

static oriel_status load(void *user, int64_t number, wire_reader *in, oriel_error *err)
{
    (void)number;
    part_checkpoints *self = user;
    part_files *parts = self->parts;
    const oriel_text id = ori_wire_bytes(in);
    if (ori_wire_expect(in, id.length == strlen(parts->job_id))) {
        (void)ori_put_text(parts->job_id, id);
    }
    self->resumes = true;
    self->has_ended = ori_wire_count(in) != 0;
    parts->next_number = (int64_t)ori_wire_tally(in);
    ORI_TRY(load_list(parts, true, in, err));
    ORI_TRY(load_list(parts, false, in, err));
    return in->failed
               ? ori_fail(err, ORIEL_ERR_IO, "the checkpoint's list of the files in %s is damaged",
                          ori_quote_string(parts->files->path).text)
               : ORIEL_OK;
}

/* ---- Going back to it ---- */

static oriel_status finish_publishing(const part_files *parts, const part_file *part,
                                      oriel_error *err)
{
    if (length_of(ori_part_path(parts, part, true)) >= 0) {
        ORI_TRY(ori_publish_part(parts, part, err));
    } else if (length_of(ori_part_path(parts, part, false)) >= 0) {
        ORI_TRY(ori_mark_success(parts, part, err));
    } else {
        return ORIEL_OK;
    }
    return sync_folder_of(parts, part, err);
}

static oriel_status cut_back(const part_files *parts, const part_file *part, bool *was_shown,
                             oriel_error *err)
{
    const part_path hidden = ori_part_path(parts, part, true);
    if (length_of(hidden) < 0) {
        const part_path shown = ori_part_path(parts, part, false);
        *was_shown = true;
        ORI_TRY(rename(shown.text, hidden.text) == 0 ? sync_folder_of(parts, part, err)
                                                     : ori_cannot_write(hidden.text, err));
    }
    return truncate(hidden.text, part->length) == 0 ? sync_path(hidden.text, err)
                                                    : ori_cannot_write(hidden.text, err);
}

static bool was_started_later(const part_files *parts, const char *name)
{
    char start[sizeof parts->job_id + 16];
    const int length = snprintf(start, sizeof start, "part-%s-0-", parts->job_id);
    name += name[0] == '.';
    if (strncmp(name, start, (size_t)length) != 0) {
        return false;
    }
    char *end;
    const long long number = strtoll(name + length, &end, 10);
    return number >= parts->next_number && (*end == '\0' || strcmp(end, ".inprogress") == 0);
}

/* Their folders are in no checkpoint, so it goes through those of all partitions. */
static oriel_status remove_later_files(const part_files *parts, part_path *folder, size_t depth,
                                       bool *was_shown, oriel_error *err)
{
    DIR *entries = opendir(folder->text);
    if (entries == NULL) {
        return errno == ENOTDIR || errno == ENOENT ? ORIEL_OK : ori_cannot_write(folder->text, err);
    }
    const size_t length = strlen(folder->text);
    oriel_status status = ORIEL_OK;
    bool has_removed = false;
    for (const struct dirent *one; status == ORIEL_OK && (one = readdir(entries)) != NULL;) {
        if (depth > 0 && strchr(one->d_name, '=') != NULL) {
            (void)snprintf(folder->text + length, sizeof folder->text - length, "%s/", one->d_name);
            status = remove_later_files(parts, folder, depth - 1, was_shown, err);
            folder->text[length] = '\0';
        } else if (depth == 0 && was_started_later(parts, one->d_name)) {
            has_removed = true;
            *was_shown |= one->d_name[0] != '.';
            status = unlinkat(dirfd(entries), one->d_name, 0) == 0
                         ? ORIEL_OK
                         : ori_cannot_write(folder->text, err);
        }
    }
    (void)closedir(entries);
    return status == ORIEL_OK && has_removed ? sync_path(folder->text, err) : status;
}

static oriel_status go_back(part_files *parts, oriel_error *err)
{
    bool was_shown = false;
    for (const part_file *part = parts->open; part != NULL; part = part->next) {
        ORI_TRY(cut_back(parts, part, &was_shown, err));
    }
    part_path table = ori_part_folder(parts, "");
    ORI_TRY(remove_later_files(parts, &table, parts->files->table->partition_column_count,
                               &was_shown, err));
    if (was_shown) {
        ori_tell_that(parts->context->warnings,
                      "files that were finished in %s after this checkpoint have been taken back, "
                      "and their rows will be written again",
                      ori_quote_string(parts->files->path).text);
    }
    return ORIEL_OK;
}

static oriel_status begin(void *user, oriel_error *err)
{
    const part_checkpoints *self = user;
    part_files *parts = self->parts;
    for (const part_file *part = oldest_of(parts->rolled); part != NULL; part = part->previous) {
        ORI_TRY(finish_publishing(parts, part, err));
    }
    ori_free_part_list(parts, &parts->rolled);
    if (self->has_ended) {
        return ORIEL_OK;
    }
    const char *table = parts->files->path;
    if (!ori_make_folder(table) || access(table, W_OK) != 0) {
        return ori_cannot_write(table, err);
    }
    return self->resumes ? go_back(parts, err) : ORIEL_OK;
}

participant ori_part_checkpoints(part_checkpoints *self, part_files *parts)
{
    *self = (part_checkpoints){.parts = parts};
    return (participant){parts->files->table->name,
                         self,
                         .load = load,
                         .begin = begin,
                         .save = save,
                         .sync = sync_all,
                         .commit = commit,
                         .is_full = is_full};
}

void ori_part_checkpoints_free(part_checkpoints *self)
{
    if (self->parts != NULL) {
        ori_array_free(self->parts->mem, &self->unsynced);
        ori_free_part_list(self->parts, &self->to_publish);
    }
}
