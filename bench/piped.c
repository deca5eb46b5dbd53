#include "piped.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void piped_start(piped *p, char **command, void (*on_result)(result one))
{
    int in[2];
    int out[2];
    posix_spawn_file_actions_t actions;
    if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0 ||
        fcntl(in[1], F_SETFL, O_NONBLOCK) != 0 || posix_spawn_file_actions_init(&actions) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO) != 0 ||
        posix_spawnp(&p->child, command[0], &actions, NULL, command, environ) != 0) {
        die("cannot start %s", command[0]);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    p->to = in[1];
    p->from = out[0];
    p->on_result = on_result;
}

static void add_number(piped *p, uint64_t number, char after)
{
    char digits[21];
    char *first = digits + sizeof digits;
    *--first = after;
    do {
        *--first = (char)('0' + number % 10);
    } while ((number /= 10) > 0);
    const size_t length = (size_t)(digits + sizeof digits - first);
    memcpy(p->unsent + p->unsent_count, first, length);
    p->unsent_count += length;
}

void piped_add(piped *p, uint64_t time_ms, uint64_t key, uint64_t price)
{
    if (p->unsent_count + LONGEST_ROW > PIPED_ROOM) {
        die("the command has fallen %d bytes behind", PIPED_ROOM);
    }
    add_number(p, time_ms, ',');
    add_number(p, key, ',');
    add_number(p, price, '\n');
}

static result parse_result(const char *line, const char *end)
{
    const char *last = memrchr(line, ',', (size_t)(end - line));
    const char *before = last == NULL ? NULL : memrchr(line, ',', (size_t)(last - line));
    if (before == NULL) {
        die("\"%.*s\" is not a result", (int)(end - line), line);
    }
    return (result){strtoull(line, NULL, 10), strtoull(before + 1, NULL, 10),
                    strtoull(last + 1, NULL, 10)};
}

static bool take_results(piped *p)
{
    const ssize_t got = read(p->from, p->unread + p->unread_count, PIPED_ROOM - p->unread_count);
    if (got < 0) {
        die("cannot read the results: %s", strerror(errno));
    }
    const char *line = p->unread;
    const char *const end = p->unread + p->unread_count + got;
    for (const char *stop; (stop = memchr(line, '\n', (size_t)(end - line))) != NULL;) {
        if (p->has_header) {
            p->on_result(parse_result(line, stop));
        }
        p->has_header = true;
        line = stop + 1;
    }
    p->unread_count = (size_t)(end - line);
    memmove(p->unread, line, p->unread_count);
    return got > 0;
}

static void send_rows(piped *p)
{
    const ssize_t sent = write(p->to, p->unsent, p->unsent_count);
    if (sent < 0 && errno != EAGAIN) {
        die("cannot write the rows: %s", strerror(errno));
    }
    if (sent > 0) {
        p->unsent_count -= (size_t)sent;
        memmove(p->unsent, p->unsent + sent, p->unsent_count);
    }
}

bool piped_exchange(piped *p, int64_t patience_ns)
{
    struct pollfd ends[] = {{.fd = p->from, .events = POLLIN},
                            {.fd = p->unsent_count > 0 ? p->to : -1, .events = POLLOUT}};
    const struct timespec patience = {patience_ns / 1000000000, patience_ns % 1000000000};
    if (ppoll(ends, 2, patience_ns < 0 ? NULL : &patience, NULL) < 0) {
        die("cannot wait for the command: %s", strerror(errno));
    }
    const bool goes_on = ends[0].revents == 0 || take_results(p);
    if (!goes_on && p->to >= 0) {
        die("the command has ended before its input");
    }
    if (ends[1].revents != 0) {
        send_rows(p);
    }
    return goes_on;
}

void piped_finish(piped *p)
{
    while (p->unsent_count > 0) {
        piped_exchange(p, -1);
    }
    close(p->to);
    p->to = -1;
    while (piped_exchange(p, -1)) {
    }
    int status;
    if (waitpid(p->child, &status, 0) < 0 || status != 0) {
        die("the command has failed");
    }
}
