#include "sql/connectors/listing.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lister {
    pool *store;
    name_pattern *pattern;
    const char *optional_path;
    listing found;
    const listed_file **link;
} lister;

/* With one slash between them. NULL without memory. */
static char *join_path(pool *store, const char *folder, const char *name)
{
    const size_t length = strlen(folder);
    char *path = ori_pool_alloc(store, length + strlen(name) + 2);
    if (path != NULL) {
        (void)stpcpy(
            stpcpy(stpcpy(path, folder), length > 0 && folder[length - 1] == '/' ? "" : "/"), name);
    }
    return path;
}

static oriel_status cannot_read(const char *path, oriel_error *err)
{
    const failure_cause cause = ori_errno_cause();
    const bool is_glob = errno == ENOENT && strchr(path, '*') != NULL;
    return ori_fail(
        err, ORIEL_ERR_IO, "cannot read %s: %s%s", ori_quote_string(path).text, cause.text,
        is_glob ? " (to choose among a folder's files, set 'source.path.regex-pattern')" : "");
}

static oriel_status add_file(lister *self, listed_file file, oriel_error *err)
{
    const name_match match =
        self->pattern != NULL ? ori_match_name(self->pattern, file.absolute_path) : NAME_MATCHES;
    if (match == NAME_DIFFERS) {
        return ORIEL_OK;
    }
    if (match == NAME_TAKES_TOO_LONG) {
        return ori_fail(err, ORIEL_ERR_IO, "'source.path.regex-pattern' takes too long on %s",
                        ori_quote_string(file.path).text);
    }
    listed_file *kept = ori_pool_alloc(self->store, sizeof *kept);
    if (kept == NULL) {
        return ori_fail_nomem(err);
    }
    *kept = file;
    *self->link = kept;
    self->link = &kept->next;
    self->found.count++;
    return ORIEL_OK;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_name[0] != '_';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static oriel_status add_path(lister *self, const char *path, const char *absolute,
                             oriel_error *err);

static oriel_status add_folder(lister *self, const char *path, const char *absolute,
                               oriel_error *err)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, is_visible, by_name);
    if (count < 0) {
        return cannot_read(path, err);
    }
    oriel_status status = ORIEL_OK;
    for (int i = 0; i < count; i++) {
        if (status == ORIEL_OK) {
            status = add_path(self, join_path(self->store, path, entries[i]->d_name),
                              join_path(self->store, absolute, entries[i]->d_name), err);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static oriel_status add_path(lister *self, const char *path, const char *absolute, oriel_error *err)
{
    if (path == NULL || absolute == NULL) {
        return ori_fail_nomem(err);
    }
    struct stat facts;
    if (stat(path, &facts) != 0) {
        const listed_file absent = {path, absolute, .is_regular = true, .is_absent = true};
        return errno == ENOENT && path == self->optional_path ? add_file(self, absent, err)
                                                              : cannot_read(path, err);
    }
    if (S_ISDIR(facts.st_mode)) {
        return add_folder(self, path, absolute, err);
    }
    const int64_t modified_ms =
        (int64_t)facts.st_mtim.tv_sec * 1000 + facts.st_mtim.tv_nsec / 1000000;
    return add_file(self,
                    (listed_file){path, absolute, S_ISREG(facts.st_mode), facts.st_size,
                                  .modified_ms = modified_ms},
                    err);
}

static oriel_status add_root(lister *self, const char *path, oriel_error *err)
{
    if (strcmp(path, "-") == 0) {
        return add_file(self, (listed_file){path, .absolute_path = path}, err);
    }
    if (path[0] == '/') {
        return add_path(self, path, path, err);
    }
    char here[PATH_MAX];
    if (getcwd(here, sizeof here) == NULL) {
        return cannot_read(".", err);
    }
    const char *rest = strcmp(path, ".") == 0 ? "" : strncmp(path, "./", 2) == 0 ? path + 2 : path;
    return add_path(self, path, join_path(self->store, here, rest), err);
}

oriel_status ori_list_files(const char *path, name_pattern *pattern, bool may_be_absent,
                            pool *store, listing *out, oriel_error *err)
{
    lister self = {store, pattern, may_be_absent ? path : NULL, .link = &self.found.first};
    const oriel_status status = add_root(&self, path, err);
    *out = self.found;
    return status;
}
