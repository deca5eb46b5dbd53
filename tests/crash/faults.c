/*
 * Preloaded into oriel, it makes one of its writes, syncs or renames go wrong.
 *
 *     ORIEL_FAULT="KIND N HOW"  the Nth write, sync or rename; HOW is "fail", or "kill" for SIGKILL
 *                               in mid-call. A write does half of its work first.
 *     ORIEL_FAULT_LOG=FILE      gets a line for each such call, with the name of its file
 */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_long call_count;

static void log_call(const char *kind, const char *name, bool is_faulty)
{
    const char *path = getenv("ORIEL_FAULT_LOG");
    FILE *log = path == NULL ? NULL : fopen(path, "ae");
    if (log != NULL) {
        (void)fprintf(log, "%s %s%s\n", kind, name, is_faulty ? " FAULT" : "");
        (void)fclose(log);
    }
}

static bool is_due(const char *kind, const char *name)
{
    const char *fault = getenv("ORIEL_FAULT");
    const bool is_faulty = fault != NULL && strncmp(fault, kind, strlen(kind)) == 0 &&
                           ++call_count == strtol(fault + strlen(kind), NULL, 10);
    log_call(kind, name, is_faulty);
    return is_faulty;
}

/* Pipes do not count. */
static bool is_due_on(const char *kind, int descriptor)
{
    char link[64];
    char path[4096] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 && path[0] == '/' &&
           is_due(kind, strrchr(path, '/') + 1);
}

static int go_wrong(int cause)
{
    const char *fault = getenv("ORIEL_FAULT");
    if (fault != NULL && strstr(fault, "kill") != NULL) {
        (void)kill(getpid(), SIGKILL);
    }
    errno = cause;
    return -1;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t write(int descriptor, const void *bytes, size_t length)
{
    const bool is_faulty = is_due_on("write", descriptor);
    const ssize_t written = syscall(SYS_write, descriptor, bytes, is_faulty ? length / 2 : length);
    return is_faulty ? go_wrong(ENOSPC) : written;
}

int fsync(int descriptor)
{
    return is_due_on("sync", descriptor) ? go_wrong(EIO) : (int)syscall(SYS_fsync, descriptor);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return is_due("rename", to) ? go_wrong(EIO)
                                : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
