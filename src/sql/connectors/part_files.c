#include "sql/connectors/part_files.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/disk.h"
#include "base/time_math.h"

enum {
    HELD_BY_ONE = 256 * 1024,
    HELD_BY_ALL = 32 * 1024 * 1024,
    LEAST_CHECK_INTERVAL_MS = 50, /* since a check goes through all the open files */
};

/* ---- Paths ---- */

oriel_status ori_cannot_write(const char *path, oriel_error *err)
{
    const failure_cause cause = ori_errno_cause();
    return ori_fail(err, ORIEL_ERR_IO, "cannot write %s: %s", ori_quote_string(path).text,
                    cause.text);
}

static part_path path_of(const part_files *parts, const char *folder, const char *name)
{
    const char *table = parts->files->path;
    part_path path;
    (void)snprintf(path.text, sizeof path.text, "%s%s%s%s", table,
                   table[strlen(table) - 1] == '/' ? "" : "/", folder, name);
    return path;
}

part_path ori_part_folder(const part_files *parts, const char *folder)
{
    return path_of(parts, folder, "");
}

part_path ori_part_path(const part_files *parts, const part_file *part, bool is_hidden)
{
    char name[sizeof parts->job_id + 64];
    (void)snprintf(name, sizeof name, "%spart-%s-0-%" PRId64 "%s", is_hidden ? "." : "",
                   parts->job_id, part->number, is_hidden ? ".inprogress" : "");
    return path_of(parts, part->folder.bytes, name);
}

static oriel_status make_folders(part_path folder, oriel_error *err)
{
    char *path = folder.text;
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        const bool is_there = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!is_there) {
            return ori_cannot_write(path, err);
        }
    }
    return access(path, W_OK) == 0 ? ORIEL_OK : ori_cannot_write(path, err);
}

static oriel_status append_to(const char *path, oriel_text bytes, oriel_error *err)
{
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        return ori_cannot_write(path, err);
    }
    const bool was_written = fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length;
    return fclose(file) == 0 && was_written ? ORIEL_OK : ori_cannot_write(path, err);
}

oriel_status ori_mark_success(const part_files *parts, const part_file *part, oriel_error *err)
{
    const char *name = parts->files->success_file;
    if (name == NULL) {
        return ORIEL_OK;
    }
    const part_path marker = path_of(parts, part->folder.bytes, name);
    return append_to(marker.text, ori_text_of(""), err);
}

oriel_status ori_publish_part(const part_files *parts, const part_file *part, oriel_error *err)
{
    const part_path hidden = ori_part_path(parts, part, true);
    const part_path shown = ori_part_path(parts, part, false);
    return rename(hidden.text, shown.text) == 0 ? ori_mark_success(parts, part, err)
                                                : ori_cannot_write(shown.text, err);
}

/* ---- The files in memory ---- */

static bool draw_job_id(char *out)
{
    unsigned char bytes[16];
    if (getentropy(bytes, sizeof bytes) != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        out = stpcpy(out, i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "");
        *out++ = "0123456789abcdef"[bytes[i] >> 4];
        *out++ = "0123456789abcdef"[bytes[i] & 0xf];
    }
    return true;
}

oriel_status ori_part_files_open(part_files *parts, const file_settings *files,
                                 table_writer *output, oriel_error *err)
{
    *parts = (part_files){files, &output->context, .mem = &output->store.mem};
    struct stat facts;
    if (stat(files->path, &facts) == 0 && !S_ISDIR(facts.st_mode)) {
        return ori_fail(
            err, ORIEL_ERR_IO,
            "cannot write into %s: it is a file, and a table is written as a folder of files",
            ori_quote_string(files->path).text);
    }
    if (!draw_job_id(parts->job_id)) {
        return ori_cannot_write(files->path, err);
    }
    return parts->context->keeps_checkpoints ? ORIEL_OK
                                             : make_folders(ori_part_folder(parts, ""), err);
}

static int by_folder(const void *a, const void *b)
{
    return ori_text_compare(((const part_file *)a)->folder, ((const part_file *)b)->folder);
}

static part_file *find_open(const part_files *parts, oriel_text folder)
{
    part_file *const *found = tfind(&(part_file){.folder = folder}, &parts->by_folder, by_folder);
    return found != NULL ? *found : NULL;
}

static void link_part(part_file **list, part_file *part)
{
    part->previous = NULL;
    part->next = *list;
    if (*list != NULL) {
        (*list)->previous = part;
    }
    *list = part;
}

static void unlink_part(part_file **list, part_file *part)
{
    *(part->previous != NULL ? &part->previous->next : list) = part->next;
    if (part->next != NULL) {
        part->next->previous = part->previous;
    }
}

static void free_part(part_files *parts, part_file *part)
{
    ori_array_free(parts->mem, &part->held);
    ori_free(parts->mem, part, sizeof *part + part->folder.length + 1);
}

void ori_free_part_list(part_files *parts, part_file **list)
{
    for (part_file *part; (part = *list) != NULL;) {
        *list = part->next;
        free_part(parts, part);
    }
}

part_file *ori_part_files_add(part_files *parts, oriel_text folder, int64_t number, bool is_open)
{
    part_file *part = ori_alloc_zeroed(parts->mem, sizeof *part + folder.length + 1);
    if (part == NULL) {
        return NULL;
    }
    char *name = (char *)(part + 1);
    part->folder = ori_text_between(name, ori_put_text(name, folder));
    part->number = number;
    if (is_open && tsearch(part, &parts->by_folder, by_folder) == NULL) {
        free_part(parts, part);
        return NULL;
    }
    link_part(is_open ? &parts->open : &parts->rolled, part);
    return part;
}

/* ---- Rolling ---- */

/* Each write opens the file anew, so one that was removed or cut would go on without its rows. */
static oriel_status check_written(const char *path, int64_t length, oriel_error *err)
{
    struct stat facts = {0};
    if (length > 0 && stat(path, &facts) != 0 && errno != ENOENT) {
        return ori_cannot_write(path, err);
    }
    return facts.st_size == length ? ORIEL_OK
                                   : ori_fail(err, ORIEL_ERR_IO,
                                              "cannot write %s: it had %" PRId64
                                              " bytes, and has been removed or changed",
                                              ori_quote_string(path).text, length);
}

static oriel_status write_held(part_files *parts, part_file *part, oriel_error *err)
{
    const oriel_text bytes = {part->held.items, part->held.count};
    if (bytes.length == 0) {
        return ORIEL_OK;
    }
    const part_path hidden = ori_part_path(parts, part, true);
    ORI_TRY(check_written(hidden.text, part->length - (int64_t)bytes.length, err));
    const oriel_status status = append_to(hidden.text, bytes, err);
    parts->held_size -= bytes.length;
    ori_array_free(parts->mem, &part->held);
    return status;
}

static oriel_status write_all_held(part_files *parts, oriel_error *err)
{
    for (part_file *part = parts->open; part != NULL && parts->held_size > 0; part = part->next) {
        ORI_TRY(write_held(parts, part, err));
    }
    return ORIEL_OK;
}

static oriel_status roll(part_files *parts, part_file *part, oriel_error *err)
{
    ORI_TRY(write_held(parts, part, err));
    (void)tdelete(part, &parts->by_folder, by_folder);
    unlink_part(&parts->open, part);
    link_part(&parts->rolled, part);
    return ORIEL_OK;
}

oriel_status ori_part_files_roll_all(part_files *parts, oriel_error *err)
{
    while (parts->open != NULL) {
        ORI_TRY(roll(parts, parts->open, err));
    }
    return ORIEL_OK;
}

static int64_t due_time(const part_files *parts, const part_file *part)
{
    const rolling_policy *policy = &parts->files->rolling;
    return ori_min(ori_add_saturating(part->opened_ms, policy->rollover_ms),
                   ori_add_saturating(part->written_ms, policy->inactivity_ms));
}

static oriel_status roll_due(part_files *parts, oriel_error *err)
{
    parts->now_ms = ori_system_ms();
    if (parts->now_ms < parts->due_ms) {
        return ORIEL_OK;
    }
    int64_t soonest_ms = ORIEL_TIME_MAX;
    for (part_file *part = parts->open, *next; part != NULL; part = next) {
        next = part->next;
        const int64_t due_ms = due_time(parts, part);
        if (due_ms <= parts->now_ms) {
            ORI_TRY(roll(parts, part, err));
        } else {
            soonest_ms = ori_min(soonest_ms, due_ms);
        }
    }
    parts->due_ms = ori_max(soonest_ms, parts->now_ms + LEAST_CHECK_INTERVAL_MS);
    return ORIEL_OK;
}

/* Oldest first, so that a consumer never sees a partition's files out of order. */
static oriel_status publish_rolled(part_files *parts, oriel_error *err)
{
    part_file *part = parts->rolled;
    while (part != NULL && part->next != NULL) {
        part = part->next;
    }
    for (part_file *newer; part != NULL; part = newer) {
        newer = part->previous;
        ORI_TRY(ori_publish_part(parts, part, err));
        unlink_part(&parts->rolled, part);
        free_part(parts, part);
    }
    return ORIEL_OK;
}

/* A job that only reads files to their end shows all or nothing. It flushes once, when it ends or
 * fails, so one that goes on after a flush is live. */
oriel_status ori_part_files_tick(part_files *parts, oriel_error *err)
{
    ORI_TRY(roll_due(parts, err));
    const bool is_live = parts->context->is_live || parts->was_flushed;
    return is_live && !parts->context->keeps_checkpoints ? publish_rolled(parts, err) : ORIEL_OK;
}

oriel_status ori_part_files_flush(part_files *parts, oriel_error *err)
{
    ORI_TRY(ori_part_files_tick(parts, err));
    parts->was_flushed = true;
    return write_all_held(parts, err);
}

int64_t ori_part_files_wake_ms(const part_files *parts)
{
    if (parts->rolled != NULL && !parts->context->keeps_checkpoints && parts->was_flushed) {
        return parts->now_ms;
    }
    return parts->open != NULL ? parts->due_ms : ORIEL_TIME_MAX;
}

/* ---- Writing ---- */

int64_t ori_part_files_room(const part_files *parts, oriel_text folder)
{
    const part_file *part = find_open(parts, folder);
    return parts->files->rolling.size - (part != NULL ? part->length : 0);
}

static oriel_status start_part(part_files *parts, oriel_text folder, part_file **out,
                               oriel_error *err)
{
    part_file *part = *out = ori_part_files_add(parts, folder, parts->next_number++, true);
    if (part == NULL) {
        return ori_fail_nomem(err);
    }
    part->opened_ms = part->written_ms = parts->now_ms;
    parts->due_ms = ori_min(parts->due_ms, due_time(parts, part));
    return make_folders(ori_part_folder(parts, part->folder.bytes), err);
}

oriel_status ori_part_files_write(part_files *parts, oriel_text folder, oriel_text bytes,
                                  oriel_error *err)
{
    part_file *part = find_open(parts, folder);
    ORI_TRY(part == NULL ? start_part(parts, folder, &part, err) : ORIEL_OK);
    if (!ori_append_bytes(parts->mem, &part->held, bytes)) {
        return ori_fail_nomem(err);
    }
    part->length += (int64_t)bytes.length;
    part->written_ms = parts->now_ms;
    parts->held_size += bytes.length;
    parts->has_written = true;
    if (part->length > parts->files->rolling.size) {
        return roll(parts, part, err);
    }
    if (parts->held_size > HELD_BY_ALL) {
        return write_all_held(parts, err);
    }
    return part->held.count < HELD_BY_ONE ? ORIEL_OK : write_held(parts, part, err);
}

oriel_status ori_part_files_commit(part_files *parts, oriel_error *err)
{
    ORI_TRY(ori_part_files_roll_all(parts, err));
    return publish_rolled(parts, err);
}

static void remove_hidden(const part_files *parts, const part_file *list)
{
    for (; list != NULL && !parts->context->keeps_checkpoints; list = list->next) {
        const part_path hidden = ori_part_path(parts, list, true);
        (void)unlink(hidden.text);
    }
}

void ori_part_files_close(part_files *parts)
{
    for (part_file *part = parts->open; part != NULL; part = part->next) {
        (void)tdelete(part, &parts->by_folder, by_folder);
    }
    remove_hidden(parts, parts->open);
    remove_hidden(parts, parts->rolled);
    ori_free_part_list(parts, &parts->open);
    ori_free_part_list(parts, &parts->rolled);
}
