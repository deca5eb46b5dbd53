#include "sql/connectors/part_files.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/text.h"
#include "sql/connectors/listing.h"

enum {
    HELD_BY_ONE = 256 * 1024,
    HELD_BY_ALL = 32 * 1024 * 1024,
};

typedef struct part_file {
    oriel_text key;
    char *folder;
    const char *hidden_path;
    const char *path;
    byte_array held;
    bool is_committed;
    struct part_file *older;
} part_file;

static oriel_status cannot_write(const char *path, oriel_error *err)
{
    const char *cause = strerror(errno);
    return ori_fail(err, ORIEL_ERR_IO, "cannot write %s: %s", ori_quote_string(path).text, cause);
}

/* The path ends with a slash. */
static oriel_status make_folders(char *path, oriel_error *err)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        const bool is_there = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!is_there) {
            return cannot_write(path, err);
        }
    }
    return access(path, W_OK) == 0 ? ORIEL_OK : cannot_write(path, err);
}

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

oriel_status ori_part_files_open(part_files *parts, const file_settings *files, pool *store,
                                 oriel_error *err)
{
    *parts = (part_files){files, .store = store};
    struct stat facts;
    if (stat(files->path, &facts) == 0 && !S_ISDIR(facts.st_mode)) {
        return ori_fail(
            err, ORIEL_ERR_IO,
            "cannot write into %s: it is a file, and a table is written as a folder of files",
            ori_quote_string(files->path).text);
    }
    char *folder = ori_join_path(store, files->path, "");
    if (folder == NULL) {
        return ori_fail_nomem(err);
    }
    return draw_job_id(parts->job_id) ? make_folders(folder, err) : cannot_write(folder, err);
}

static int by_key(const void *a, const void *b)
{
    return ori_text_compare(((const part_file *)a)->key, ((const part_file *)b)->key);
}

static bool name_file(part_files *parts, part_file *part, oriel_text folder)
{
    pool *store = parts->store;
    char name[sizeof parts->job_id + 64];
    part->key = (oriel_text){ori_pool_string(store, folder), folder.length};
    if (part->key.bytes == NULL ||
        (part->folder = ori_join_path(store, parts->files->path, part->key.bytes)) == NULL) {
        return false;
    }
    (void)snprintf(name, sizeof name, "part-%s-0-%zu", parts->job_id, parts->count);
    part->path = ori_join_path(store, part->folder, name);
    (void)snprintf(name, sizeof name, ".part-%s-0-%zu.inprogress", parts->job_id, parts->count);
    part->hidden_path = ori_join_path(store, part->folder, name);
    return part->path != NULL && part->hidden_path != NULL;
}

static oriel_status find_part(part_files *parts, oriel_text folder, part_file **part,
                              oriel_error *err)
{
    part_file *const *found = tfind(&(part_file){.key = folder}, &parts->by_folder, by_key);
    *part = found != NULL ? *found : ori_pool_alloc(parts->store, sizeof **part);
    if (found != NULL) {
        return ORIEL_OK;
    }
    if (*part == NULL || !name_file(parts, *part, folder) ||
        tsearch(*part, &parts->by_folder, by_key) == NULL) {
        return ori_fail_nomem(err);
    }
    (*part)->older = parts->newest;
    parts->newest = *part;
    parts->count++;
    return make_folders((*part)->folder, err);
}

static oriel_status append_to(const char *path, oriel_text bytes, oriel_error *err)
{
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        return cannot_write(path, err);
    }
    const bool was_written = fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length;
    return fclose(file) == 0 && was_written ? ORIEL_OK : cannot_write(path, err);
}

static oriel_status write_held(part_files *parts, part_file *part, oriel_error *err)
{
    const oriel_text bytes = {part->held.items, part->held.count};
    parts->held_size -= bytes.length;
    oriel_status status = bytes.length > 0 ? append_to(part->hidden_path, bytes, err) : ORIEL_OK;
    ori_array_free(&parts->store->mem, &part->held);
    return status;
}

oriel_status ori_part_files_write(part_files *parts, oriel_text folder, oriel_text bytes,
                                  oriel_error *err)
{
    part_file *part;
    ORI_TRY(find_part(parts, folder, &part, err));
    if (!ori_append_bytes(&parts->store->mem, &part->held, bytes)) {
        return ori_fail_nomem(err);
    }
    parts->held_size += bytes.length;
    if (parts->held_size > HELD_BY_ALL) {
        return ori_part_files_flush(parts, err);
    }
    return part->held.count < HELD_BY_ONE ? ORIEL_OK : write_held(parts, part, err);
}

oriel_status ori_part_files_flush(part_files *parts, oriel_error *err)
{
    for (part_file *part = parts->newest; part != NULL && parts->held_size > 0;
         part = part->older) {
        ORI_TRY(write_held(parts, part, err));
    }
    return ORIEL_OK;
}

oriel_status ori_part_files_commit(part_files *parts, oriel_error *err)
{
    ORI_TRY(ori_part_files_flush(parts, err));
    for (part_file *part = parts->newest; part != NULL; part = part->older) {
        if (!part->is_committed && rename(part->hidden_path, part->path) != 0) {
            return cannot_write(part->path, err);
        }
        part->is_committed = true;
        if (parts->files->success_file != NULL) {
            const char *marker =
                ori_join_path(parts->store, part->folder, parts->files->success_file);
            ORI_TRY(marker != NULL ? append_to(marker, ori_text_of(""), err) : ori_fail_nomem(err));
        }
    }
    return ORIEL_OK;
}

void ori_part_files_close(part_files *parts)
{
    for (part_file *part = parts->newest; part != NULL; part = part->older) {
        if (!part->is_committed) {
            (void)unlink(part->hidden_path);
        }
        (void)tdelete(part, &parts->by_folder, by_key);
        ori_array_free(&parts->store->mem, &part->held);
    }
}
