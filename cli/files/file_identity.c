#include "files/file_identity.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *last_part(char *path)
{
    char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool put(char *to, size_t room, const char *text)
{
    if (strlen(text) >= room) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(to, text, strlen(text) + 1);
    return true;
}

/* Writing through a link to nowhere creates its target. A loop of links never gets here, because
 * stat refuses it. */
static bool follow_links(char path[PATH_MAX])
{
    char target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target - 1)) > 0;) {
        target[length] = '\0';
        char *to = target[0] == '/' ? path : last_part(path);
        if (!put(to, PATH_MAX - (size_t)(to - path), target)) {
            return false;
        }
    }
    return true;
}

static bool identify_new_file(const char *path, file_identity *identity)
{
    char resolved[PATH_MAX];
    if (!put(resolved, sizeof resolved, path) || !follow_links(resolved)) {
        return false;
    }
    char *name = last_part(resolved);
    if (!put(identity->new_name, sizeof identity->new_name, name)) {
        return false;
    }
    *name = '\0';
    return stat(name == resolved ? "." : resolved, &identity->status) == 0;
}

bool identify_file(const char *path, int standard_descriptor, file_identity *identity)
{
    identity->new_name[0] = '\0';
    if (strcmp(path, "-") == 0) {
        return fstat(standard_descriptor, &identity->status) == 0;
    }
    return stat(path, &identity->status) == 0 ||
           (errno == ENOENT && identify_new_file(path, identity));
}

bool is_same_file(const file_identity *a, const file_identity *b)
{
    return a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino &&
           strcmp(a->new_name, b->new_name) == 0 && !S_ISCHR(a->status.st_mode) &&
           !S_ISSOCK(a->status.st_mode);
}

static bool is_below(const char *real_path, const char *folder)
{
    char root[PATH_MAX];
    if (realpath(folder, root) == NULL) {
        return false;
    }
    const size_t length = strlen(root);
    return strncmp(real_path, root, length) == 0 &&
           (real_path[length] == '/' || real_path[length] == '\0');
}

bool is_or_lies_in_folder(const char *path, const char *folder)
{
    char real_path[PATH_MAX];
    return realpath(path, real_path) != NULL ? is_below(real_path, folder)
                                             : lies_in_folder(path, folder);
}

bool lies_in_folder(const char *path, const char *folder)
{
    char given[PATH_MAX];
    char parent[PATH_MAX];
    (void)snprintf(given, sizeof given, "%s", path);
    return strcmp(path, "-") != 0 && realpath(dirname(given), parent) != NULL &&
           is_below(parent, folder);
}
