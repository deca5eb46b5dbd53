#include "io/bytes/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

oriel_status ori_input_file_open(input_file *file, const char *path, oriel_error *err)
{
    *file = (input_file){0};
    bool is_standard = strcmp(path, "-") == 0;
    /* Without O_NONBLOCK, opening a named pipe would wait for its writer. */
    file->descriptor = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat facts;
    bool is_open = file->descriptor >= 0 && fstat(file->descriptor, &facts) == 0;
    if (!is_open || S_ISDIR(facts.st_mode)) {
        const failure_cause cause = ori_cause_of(is_open ? EISDIR : errno);
        ori_input_file_close(file);
        return ori_fail(err, ORIEL_ERR_IO, "cannot read %s: %s",
                        is_standard ? "standard input" : ori_quote_string(path).text, cause.text);
    }
    file->is_regular = S_ISREG(facts.st_mode);
    return ORIEL_OK;
}

void ori_input_file_close(input_file *file)
{
    if (file->descriptor >= 0) {
        (void)close(file->descriptor);
    }
    file->descriptor = -1;
}

void ori_input_file_measure(input_file *file, reading_meter *meter)
{
    struct stat facts;
    if (meter != NULL && file->is_regular && fstat(file->descriptor, &facts) == 0) {
        meter->size += facts.st_size;
        file->meter = meter;
        file->unread = facts.st_size;
    } else if (meter != NULL) {
        meter->has_no_end = true;
    }
}

void ori_input_file_unmeasure(input_file *file)
{
    if (file->meter != NULL) {
        file->meter->size -= file->unread;
        file->meter = NULL;
    }
}

void ori_input_file_rest(input_file *file, const char *path)
{
    if (file->is_regular) {
        ori_input_file_close(file);
        file->resting_path = path;
    }
}

static oriel_status cannot_read(oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_IO, "cannot read: %s", ori_errno_cause().text);
}

/* Opens a resting file where its last read ended. The caller closes it either way. */
static oriel_status wake(input_file *file, oriel_error *err)
{
    struct stat facts;
    file->descriptor = open(file->resting_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file->descriptor < 0 || fstat(file->descriptor, &facts) != 0) {
        return cannot_read(err);
    }
    if (file->offset > 0 && (facts.st_dev != file->device || facts.st_ino != file->inode)) {
        return ori_fail(err, ORIEL_ERR_IO, "it was replaced while it was being read");
    }
    file->device = facts.st_dev;
    file->inode = facts.st_ino;
    return lseek(file->descriptor, file->offset, SEEK_SET) >= 0 ? ORIEL_OK : cannot_read(err);
}

/* The size would not tell, because the file may have grown past the offset again. */
static oriel_status look_for_truncation(const input_file *file, oriel_error *err)
{
    growth *known = file->growing;
    char now[REMEMBERED_BYTES];
    const size_t length = known->tail_length;
    const ssize_t found = pread(file->descriptor, now, length, file->offset - (int64_t)length);
    known->was_truncated = found != (ssize_t)length || memcmp(now, known->tail, length) != 0;
    return found < 0 ? cannot_read(err) : ORIEL_OK;
}

static void remember_tail(growth *known, const char *bytes, size_t length)
{
    const size_t fresh = ori_min_size(length, REMEMBERED_BYTES);
    const size_t kept = ori_min_size(known->tail_length, REMEMBERED_BYTES - fresh);
    memmove(known->tail, known->tail + known->tail_length - kept, kept);
    memcpy(known->tail + kept, bytes + length - fresh, fresh);
    known->tail_length = kept + fresh;
}

/* A writer that does not append goes on at its old offset after a truncation, and leaves zeros
 * before it. No text starts with four of them, in any encoding. Returns the length that is left. */
static size_t drop_hole(input_file *file, char *bytes, size_t length)
{
    growth *known = file->growing;
    known->is_in_hole |= file->offset == 0 && length >= 4 && memcmp(bytes, "\0\0\0\0", 4) == 0;
    if (!known->is_in_hole) {
        return length;
    }
    size_t zeros = 0;
    while (zeros < length && bytes[zeros] == '\0') {
        zeros++;
    }
    known->is_in_hole = zeros == length;
    memmove(bytes, bytes + zeros, length - zeros);
    return length - zeros;
}

/* The check comes after the read, so bytes that pass it were written before any truncation. */
static oriel_status read_growing(input_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err)
{
    growth *known = file->growing;
    while (got->length == 0 && !known->was_truncated) {
        const ssize_t length = pread(file->descriptor, out, capacity, file->offset);
        ORI_TRY(length < 0 ? cannot_read(err) : look_for_truncation(file, err));
        if (length == 0 || known->was_truncated) {
            got->is_end = known->is_finished && !known->was_truncated;
            break;
        }
        got->length = drop_hole(file, out, (size_t)length);
        remember_tail(known, out, got->length);
        file->offset += length;
    }
    return ORIEL_OK;
}

static oriel_status poll_file(const input_file *file, int timeout_ms, bool *is_ready,
                              oriel_error *err)
{
    struct pollfd watched = {.fd = file->descriptor, .events = POLLIN};
    int count = poll(&watched, 1, timeout_ms);
    if (count < 0 && errno != EINTR) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot wait for input: %s", ori_errno_cause().text);
    }
    *is_ready = count > 0;
    return ORIEL_OK;
}

static oriel_status read_open(input_file *file, char *out, size_t capacity, arrival *got,
                              oriel_error *err)
{
    /* Standard input's flags are shared with other processes, so it is polled and left blocking. */
    bool is_ready = file->is_regular;
    if (!is_ready) {
        ORI_TRY(poll_file(file, 0, &is_ready, err));
    }
    if (!is_ready) {
        return ORIEL_OK;
    }
    const ssize_t length = read(file->descriptor, out, capacity);
    if (length >= 0) {
        *got = (arrival){.length = (size_t)length, .is_end = length == 0};
        file->offset += length;
        if (file->meter != NULL) {
            file->meter->read += length;
            file->unread -= length;
        }
    } else if (errno != EINTR && errno != EAGAIN) {
        return cannot_read(err);
    }
    return ORIEL_OK;
}

oriel_status ori_input_file_read(input_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err)
{
    *got = (arrival){0};
    if (file->growing != NULL) {
        return read_growing(file, out, capacity, got, err);
    }
    if (file->resting_path == NULL) {
        return read_open(file, out, capacity, got, err);
    }
    oriel_status status = wake(file, err);
    status = status == ORIEL_OK ? read_open(file, out, capacity, got, err) : status;
    ori_input_file_close(file);
    return status;
}

oriel_status ori_input_file_wait(const input_file *file, oriel_error *err)
{
    bool is_ready;
    return poll_file(file, -1, &is_ready, err);
}
