#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/error.h"
#include "io/text.h"

enum {
    BUFFER_SIZE = 64 * 1024
};

struct output_file {
    memory mem;
    quoted name;
    int descriptor; /* -1 once it is closed */
    int failure;    /* the first errno, or 0 */
    void (*make_way)(void);
    size_t used;
    char buffer[BUFFER_SIZE];
};

static oriel_status check(const output_file *file, oriel_error *err)
{
    if (file->failure != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot write to %s: %s", file->name.text,
                        ori_cause_of(file->failure).text);
    }
    return ORIEL_OK;
}

static oriel_status open_file(const char *path, int flags, output_file **out, oriel_error *err)
{
    *out = NULL;
    memory mem = {0};
    output_file *file = ori_alloc_zeroed(&mem, sizeof *file);
    if (file == NULL) {
        return ori_memory_fail(&mem, err);
    }
    bool is_standard = strcmp(path, "-") == 0;
    file->mem = mem;
    file->name = is_standard ? (quoted){"standard output"} : ori_quote_string(path);
    do {
        file->descriptor =
            is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path, flags | O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    } while (file->descriptor < 0 && errno == EINTR);
    file->failure = file->descriptor < 0 ? errno : 0;
    oriel_status status = check(file, err);
    if (status != ORIEL_OK) {
        ori_output_file_free(file);
        return status;
    }
    *out = file;
    return ORIEL_OK;
}

oriel_status ori_output_file_open(const char *path, output_file **out, oriel_error *err)
{
    return open_file(path, O_CREAT | O_TRUNC, out, err);
}

oriel_status ori_output_file_reopen(const char *path, output_file **out, oriel_error *err)
{
    return open_file(path, 0, out, err);
}

/* Returns 0 if the write that has just failed is worth trying again, and otherwise the cause. */
static int recover(const output_file *file)
{
    /* Another process may have made a shared pipe or terminal non-blocking. */
    struct pollfd watched = {.fd = file->descriptor, .events = POLLOUT};
    if (errno == EAGAIN && poll(&watched, 1, -1) >= 0) {
        return 0;
    }
    return errno == EINTR ? 0 : errno;
}

static void write_all(output_file *file, oriel_text bytes)
{
    while (bytes.length > 0 && file->failure == 0) {
        if (file->make_way != NULL) {
            file->make_way();
        }
        ssize_t written = write(file->descriptor, bytes.bytes, bytes.length);
        if (written < 0) {
            file->failure = recover(file);
        } else {
            bytes = (oriel_text){bytes.bytes + written, bytes.length - (size_t)written};
        }
    }
}

oriel_status ori_output_file_flush(output_file *file, oriel_error *err)
{
    write_all(file, (oriel_text){file->buffer, file->used});
    file->used = 0;
    return check(file, err);
}

oriel_status ori_output_file_write(output_file *file, oriel_text bytes, oriel_error *err)
{
    if (bytes.length > BUFFER_SIZE - file->used) {
        ORI_TRY(ori_output_file_flush(file, err));
    }
    if (bytes.length >= BUFFER_SIZE / 2 && file->used == 0) {
        write_all(file, bytes);
    } else if (bytes.length > 0) {
        memcpy(file->buffer + file->used, bytes.bytes, bytes.length);
        file->used += bytes.length;
    }
    return check(file, err);
}

oriel_status ori_output_file_write_line(output_file *file, oriel_text line, oriel_error *err)
{
    ORI_TRY(ori_output_file_write(file, line, err));
    return ori_output_file_write(file, ori_text_of("\n"), err);
}

oriel_status ori_output_file_close(output_file *file, oriel_error *err)
{
    (void)ori_output_file_flush(file, NULL);
    if (file->descriptor >= 0 && close(file->descriptor) != 0 && file->failure == 0) {
        file->failure = errno;
    }
    file->descriptor = -1;
    return check(file, err);
}

void ori_output_file_free(output_file *file)
{
    if (file == NULL) {
        return;
    }
    if (file->descriptor >= 0) {
        (void)close(file->descriptor);
    }
    ori_free(&file->mem, file, sizeof *file);
}

bool ori_output_file_is_terminal(const output_file *file)
{
    return isatty(file->descriptor) == 1;
}

void ori_output_file_share_terminal(output_file *file, void (*make_way)(void))
{
    file->make_way = make_way != NULL && ori_output_file_is_terminal(file) ? make_way : NULL;
}
