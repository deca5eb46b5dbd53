#include "io/bytes/input_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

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
        const char *cause = strerror(is_open ? EISDIR : errno);
        ori_input_file_close(file);
        return ori_fail(err, ORIEL_ERR_IO, "cannot read %s: %s",
                        is_standard ? "standard input" : ori_quote_string(path).text, cause);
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

void ori_input_file_rest(input_file *file, const char *path)
{
    if (file->is_regular) {
        ori_input_file_close(file);
        file->resting_path = path;
    }
}

static ssize_t read_resting(input_file *file, char *out, size_t capacity)
{
    int descriptor = open(file->resting_path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return -1;
    }
    ssize_t length = pread(descriptor, out, capacity, file->offset);
    int cause = errno;
    (void)close(descriptor);
    errno = cause;
    file->offset += length > 0 ? length : 0;
    return length;
}

static oriel_status poll_file(const input_file *file, int timeout_ms, bool *is_ready,
                              oriel_error *err)
{
    struct pollfd watched = {.fd = file->descriptor, .events = POLLIN};
    int count = poll(&watched, 1, timeout_ms);
    if (count < 0 && errno != EINTR) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot wait for input: %s", strerror(errno));
    }
    *is_ready = count > 0;
    return ORIEL_OK;
}

oriel_status ori_input_file_read(input_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err)
{
    *got = (arrival){0};
    /* Standard input's flags are shared with other processes, so it is polled and left blocking. */
    bool is_ready = file->is_regular;
    if (!is_ready) {
        ORI_TRY(poll_file(file, 0, &is_ready, err));
    }
    if (!is_ready) {
        return ORIEL_OK;
    }
    ssize_t length = file->resting_path != NULL ? read_resting(file, out, capacity)
                                                : read(file->descriptor, out, capacity);
    if (length >= 0) {
        *got = (arrival){.length = (size_t)length, .is_end = length == 0};
    } else if (errno != EINTR && errno != EAGAIN) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot read: %s", strerror(errno));
    }
    return ORIEL_OK;
}

oriel_status ori_input_file_wait(const input_file *file, oriel_error *err)
{
    bool is_ready;
    return poll_file(file, -1, &is_ready, err);
}
