#include "stream/checkpoint/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/disk.h"
#include "base/row.h"
#include "base/time_math.h"

#define NAME_START "checkpoint-"
#define UNFINISHED_NAME "checkpoint.unfinished"
#define LOCK_NAME "lock"

struct checkpoint_folder {
    memory mem;
    arena store;
    quoted name;
    oriel_text description;
    listener warnings;
    int descriptor;
    int lock;
    ORI_ARRAY(int64_t) numbers; /* of the checkpoints in it, rising, without damaged newer ones */

    ORI_ARRAY(char) bytes;
    checkpoint_record found; /* its number is 0 if there is none */
    oriel_text snapshot;
};

typedef struct file_name {
    char text[sizeof NAME_START + 20];
} file_name;

static file_name name_of(int64_t number)
{
    file_name name;
    (void)snprintf(name.text, sizeof name.text, NAME_START "%010" PRId64, number);
    return name;
}

static oriel_status cannot(const checkpoint_folder *folder, const char *what, oriel_error *err)
{
    const failure_cause cause = ori_errno_cause();
    return ori_fail(err, ORIEL_ERR_IO, "cannot %s %s: %s", what, folder->name.text, cause.text);
}

static void close_keeping_errno(int descriptor)
{
    const int cause = errno;
    if (descriptor >= 0) {
        (void)close(descriptor);
    }
    errno = cause;
}

/* ---- Opening ---- */

static oriel_status lock_folder(checkpoint_folder *folder, const char *path, oriel_error *err)
{
    if (!ori_make_folder(path) ||
        (folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0 ||
        (folder->lock = openat(folder->descriptor, LOCK_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) <
            0) {
        return cannot(folder, "keep checkpoints in", err);
    }
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        return errno != EWOULDBLOCK
                   ? cannot(folder, "lock", err)
                   : ori_fail(err, ORIEL_ERR_IO,
                              "the checkpoint folder %s is in use by another process; stop that "
                              "one, or choose another folder",
                              folder->name.text);
    }
    /* A crash may have come between a rename and its sync, and what is found here gets committed.
     */
    return fsync(folder->descriptor) == 0 ? ORIEL_OK : cannot(folder, "sync", err);
}

static oriel_status list_numbers(checkpoint_folder *folder, const char *path, oriel_error *err)
{
    DIR *listing = opendir(path);
    if (listing == NULL) {
        return cannot(folder, "list", err);
    }
    bool has_memory = true;
    for (const struct dirent *entry; errno = 0, (entry = readdir(listing)) != NULL;) {
        const char *name = entry->d_name;
        const bool has_start = strncmp(name, NAME_START, strlen(NAME_START)) == 0;
        const int64_t number = has_start ? strtoll(name + strlen(NAME_START), NULL, 10) : 0;
        if (number > 0 && number < INT64_MAX / 2 && strcmp(name, name_of(number).text) == 0) {
            has_memory &= ori_array_push(&folder->mem, &folder->numbers, number);
        }
    }
    const oriel_status status = errno != 0    ? cannot(folder, "list", err)
                                : !has_memory ? ori_fail_nomem(err)
                                              : ORIEL_OK;
    (void)closedir(listing);
    if (folder->numbers.count > 0) {
        qsort(folder->numbers.items, folder->numbers.count, sizeof(int64_t), ori_int64_order);
    }
    return status;
}

static oriel_status read_file(checkpoint_folder *folder, int64_t number, oriel_error *err)
{
    const int file = openat(folder->descriptor, name_of(number).text, O_RDONLY | O_CLOEXEC);
    struct stat facts;
    bool is_read = file >= 0 && fstat(file, &facts) == 0;
    if (is_read && !ori_array_reserve(&folder->mem, &folder->bytes, (size_t)facts.st_size + 1)) {
        (void)close(file);
        return ori_fail_nomem(err);
    }
    folder->bytes.count = is_read ? (size_t)facts.st_size : 0;
    is_read = is_read && ori_read_whole(file, folder->bytes.items, folder->bytes.count, 0);
    close_keeping_errno(file);
    return is_read ? ORIEL_OK : cannot(folder, "read a checkpoint in", err);
}

static oriel_status read_newest(checkpoint_folder *folder, oriel_error *err)
{
    for (; folder->numbers.count > 0; folder->numbers.count--) {
        const int64_t number = folder->numbers.items[folder->numbers.count - 1];
        ORI_TRY(read_file(folder, number, err));
        bool is_damaged;
        const oriel_status status =
            ori_record_read((oriel_text){folder->bytes.items, folder->bytes.count}, &folder->found,
                            &folder->snapshot, &is_damaged, err);
        if (status == ORIEL_OK && folder->found.number == number) {
            return ORIEL_OK;
        }
        if (status != ORIEL_OK && !is_damaged) {
            ori_folder_blame(folder, err);
            return status;
        }
        const bool has_older = folder->numbers.count > 1;
        (void)ori_fail(err, ORIEL_ERR_SNAPSHOT, "%s in %s is damaged; %s", name_of(number).text,
                       folder->name.text,
                       has_older ? "going back to the one before"
                                 : "there is no older one, so remove the folder to start over");
        if (!has_older) {
            return ORIEL_ERR_SNAPSHOT;
        }
        ori_tell(folder->warnings, err->message);
    }
    return ORIEL_OK;
}

static oriel_text take_line(oriel_text *rest)
{
    const char *end = memchr(rest->bytes, '\n', rest->length);
    const oriel_text line = {rest->bytes, end == NULL ? rest->length : (size_t)(end - rest->bytes)};
    const size_t used = line.length + (end != NULL);
    *rest = (oriel_text){rest->bytes + used, rest->length - used};
    return line;
}

/* The first line of `lines` that `others` lack, or NULL bytes. */
static oriel_text find_extra_line(oriel_text lines, oriel_text others)
{
    while (lines.length > 0) {
        const oriel_text line = take_line(&lines);
        bool is_shared = false;
        for (oriel_text rest = others; !is_shared && rest.length > 0;) {
            is_shared = ori_text_compare(take_line(&rest), line) == 0;
        }
        if (!is_shared) {
            return line;
        }
    }
    return (oriel_text){0};
}

static oriel_status check_description(const checkpoint_folder *folder, oriel_error *err)
{
    const oriel_text stored = folder->found.description;
    if (folder->found.number == 0 || ori_text_compare(stored, folder->description) == 0) {
        return ORIEL_OK;
    }
    const oriel_text was = find_extra_line(stored, folder->description);
    const oriel_text is = find_extra_line(folder->description, stored);
    if (was.bytes != NULL && is.bytes != NULL) {
        (void)ori_fail(err, ORIEL_OK, "it had %s, and now has %s", ori_quote(was).text,
                       ori_quote(is).text);
    } else if (was.bytes != NULL || is.bytes != NULL) {
        (void)ori_fail(err, ORIEL_OK, was.bytes != NULL ? "it had %s" : "it did not have %s",
                       ori_quote(was.bytes != NULL ? was : is).text);
    } else {
        (void)ori_fail(err, ORIEL_OK, "its parts were in another order");
    }
    const oriel_error difference = *err;
    (void)ori_fail(err, ORIEL_ERR_SNAPSHOT,
                   "the job has changed: %s; run it as it was, or remove the folder to start over",
                   difference.message);
    ori_folder_blame(folder, err);
    return ORIEL_ERR_SNAPSHOT;
}

static oriel_status set_up(checkpoint_folder *folder, const folder_options *options,
                           oriel_error *err)
{
    folder->description.length = options->description.length;
    folder->description.bytes =
        ori_arena_string(&folder->store, &folder->mem, options->description);
    if (folder->description.bytes == NULL) {
        return ori_fail_nomem(err);
    }
    ORI_TRY(lock_folder(folder, options->path, err));
    ORI_TRY(list_numbers(folder, options->path, err));
    ORI_TRY(read_newest(folder, err));
    return check_description(folder, err);
}

oriel_status ori_folder_open(const folder_options *options, checkpoint_folder **out,
                             oriel_error *err)
{
    memory mem = {.allocator = options->allocator};
    checkpoint_folder *folder = *out = ori_alloc(&mem, sizeof *folder);
    if (folder == NULL) {
        return ori_fail_nomem(err);
    }
    *folder = (checkpoint_folder){.mem = mem,
                                  .name = ori_quote_string(options->path),
                                  .warnings = options->warnings,
                                  .descriptor = -1,
                                  .lock = -1};
    const oriel_status status = set_up(folder, options, err);
    if (status != ORIEL_OK) {
        ori_folder_close(folder);
        *out = NULL;
    }
    return status;
}

void ori_folder_close(checkpoint_folder *folder)
{
    if (folder == NULL) {
        return;
    }
    close_keeping_errno(folder->lock);
    close_keeping_errno(folder->descriptor);
    ori_folder_forget(folder);
    ori_array_free(&folder->mem, &folder->numbers);
    ori_arena_free(&folder->store, &folder->mem);
    ori_free(&folder->mem, folder, sizeof *folder);
}

const checkpoint_record *ori_folder_found(const checkpoint_folder *folder)
{
    return folder->found.number == 0 ? NULL : &folder->found;
}

void ori_folder_forget(checkpoint_folder *folder)
{
    folder->found = (checkpoint_record){0};
    ori_array_free(&folder->mem, &folder->bytes);
}

listener ori_folder_listener(const checkpoint_folder *folder)
{
    return folder->warnings;
}

void ori_folder_blame(const checkpoint_folder *folder, oriel_error *err)
{
    ori_error_prefix(err, "cannot resume from %s: ", folder->name.text);
}

/* ---- Writing ---- */

int64_t ori_folder_next_number(const checkpoint_folder *folder)
{
    return folder->numbers.count == 0 ? 1 : folder->numbers.items[folder->numbers.count - 1] + 1;
}

static bool write_file(const checkpoint_folder *folder, oriel_text heading,
                       const checkpoint_record *record, size_t *size)
{
    const int file =
        openat(folder->descriptor, UNFINISHED_NAME, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool is_written = file >= 0 && ori_write_whole(file, heading);
    *size = heading.length;
    for (size_t i = 0; is_written && i < record->piece_count; i++) {
        is_written = ori_write_whole(file, record->pieces[i]);
        *size += record->pieces[i].length;
    }
    if (!is_written || fsync(file) != 0) {
        close_keeping_errno(file);
        return false;
    }
    return close(file) == 0;
}

static oriel_status put_in_place(checkpoint_folder *folder, const wire_writer *heading,
                                 const checkpoint_record *record, size_t *size, oriel_error *err)
{
    if (heading->failed ||
        !ori_array_reserve(&folder->mem, &folder->numbers, folder->numbers.count + 1)) {
        return ori_fail_nomem(err);
    }
    const int at = folder->descriptor;
    const oriel_text bytes = {(const char *)heading->bytes.items, heading->bytes.count};
    if (!write_file(folder, bytes, record, size) ||
        renameat(at, UNFINISHED_NAME, at, name_of(record->number).text) != 0 || fsync(at) != 0) {
        const oriel_status status = cannot(folder, "write a checkpoint in", err);
        (void)unlinkat(at, UNFINISHED_NAME, 0); /* it may be what has filled the disk */
        return status;
    }
    return ORIEL_OK;
}

oriel_status ori_folder_write(checkpoint_folder *folder, checkpoint_record record, size_t *size,
                              oriel_error *err)
{
    record.number = ori_folder_next_number(folder);
    record.description = folder->description;
    wire_writer heading = {.mem = &folder->mem};
    ori_record_put_heading(&heading, &record);
    const oriel_status status = put_in_place(folder, &heading, &record, size, err);
    ori_array_free(&folder->mem, &heading.bytes);
    ORI_TRY(status);
    int64_t *numbers = folder->numbers.items;
    if (folder->numbers.count > 1) {
        /* One that stays does no harm, and goes in a later run. */
        for (size_t i = 0; i + 1 < folder->numbers.count; i++) {
            (void)unlinkat(folder->descriptor, name_of(numbers[i]).text, 0);
        }
        numbers[0] = record.number - 1;
        folder->numbers.count = 1;
    }
    numbers[folder->numbers.count++] = record.number;
    return ORIEL_OK;
}
