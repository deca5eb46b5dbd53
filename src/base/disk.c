#include "base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool ori_write_whole(int descriptor, oriel_text bytes)
{
    while (bytes.length > 0) {
        const ssize_t written = write(descriptor, bytes.bytes, bytes.length);
        if (written >= 0) {
            bytes = (oriel_text){bytes.bytes + written, bytes.length - (size_t)written};
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool ori_read_whole(int descriptor, void *out, size_t length, int64_t offset)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got =
            pread(descriptor, (char *)out + done, length - done, offset + (off_t)done);
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            errno = got == 0 ? EIO : errno;
            return false;
        }
    }
    return true;
}

/* NULL if the path is too long. */
static const char *parent_of(const char *path, char room[PATH_MAX])
{
    if (strlen(path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    return dirname(memcpy(room, path, strlen(path) + 1));
}

bool ori_sync_name(const char *path)
{
    char room[PATH_MAX];
    const char *parent = parent_of(path, room);
    const int folder = parent == NULL ? -1 : open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        return false;
    }
    const bool is_synced = fsync(folder) == 0;
    const int cause = errno;
    (void)close(folder);
    errno = cause;
    return is_synced;
}

static bool make_one_folder(const char *path)
{
    return mkdir(path, 0777) == 0 ? ori_sync_name(path) : errno == EEXIST;
}

bool ori_make_folder(const char *path)
{
    char partial[PATH_MAX];
    for (const char *slash = path;
         *slash != '\0' && (slash = strchr(slash + 1, '/')) != NULL && slash - path < PATH_MAX;) {
        *stpncpy(partial, path, (size_t)(slash - path)) = '\0';
        if (!make_one_folder(partial)) {
            return false;
        }
    }
    return make_one_folder(path);
}
