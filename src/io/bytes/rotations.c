/*
 * The order comes from the names, because compressing or copying a file may change its time. Dates
 * rise. Plain numbers fall, as logrotate's do, unless the times show that they rise.
 */
#include "io/bytes/rotations.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "io/text.h"

enum {
    LEAST_DATE_LENGTH = 6
};

static const char DIGITS[] = "0123456789";

file_facts ori_file_facts(const struct stat *given)
{
    const uint64_t time_ns =
        (uint64_t)given->st_mtim.tv_sec * 1000000000 + (uint64_t)given->st_mtim.tv_nsec;
    return (file_facts){given->st_dev, given->st_ino, given->st_size, (int64_t)time_ns};
}

/* Empty if the name is not a rotation's. */
static oriel_text suffix_of(const char *name, const char *log)
{
    const size_t length = strlen(log);
    if (strncmp(name, log, length) != 0 || name[length] == '\0' ||
        strchr(".-_", name[length]) == NULL) {
        return ori_text_of("");
    }
    const char *start = name + length + 1;
    const char *end = start + strspn(start, "0123456789.-_");
    end -= end[-1] == '.' && (strcmp(end, "gz") == 0 || strcmp(end, "zst") == 0);
    const bool fits = strspn(start, DIGITS) > 0 &&
                      (*end == '\0' || strcmp(end, ".gz") == 0 || strcmp(end, ".zst") == 0);
    return fits ? ori_text_between(start, end) : ori_text_of("");
}

bool ori_is_rotation_of(const char *name, const char *log)
{
    return suffix_of(name, log).length > 0;
}

/* A file may go at any moment, which the signature shows. False without memory. */
static bool add_if_rotated(memory *mem, rotations *all, oriel_text folder, const char *name,
                           const char *log)
{
    if (!ori_is_rotation_of(name, log)) {
        return true;
    }
    char *path = ori_arena_alloc(&all->store, mem, folder.length + strlen(name) + 1);
    if (path == NULL) {
        return false;
    }
    (void)stpcpy(ori_put_text(path, folder), name);
    struct stat given;
    if (stat(path, &given) != 0 || !S_ISREG(given.st_mode)) {
        return true;
    }
    const oriel_text suffix = suffix_of(path + folder.length, log);
    const rotation found = {path, ori_file_facts(&given), suffix,
                            suffix.bytes[suffix.length] != '\0'};
    return ori_array_push(mem, &all->files, found);
}

static oriel_status add_beside(memory *mem, const char *path, rotations *all, oriel_error *err)
{
    const char *slash = strrchr(path, '/');
    const char *log = slash != NULL ? slash + 1 : path;
    const oriel_text start = ori_text_between(path, log);
    const char *folder = slash != NULL ? ori_arena_string(&all->store, mem, start) : ".";
    if (folder == NULL) {
        return ori_memory_fail(mem, err);
    }
    DIR *entries = opendir(folder);
    if (entries == NULL) {
        const failure_cause cause = ori_errno_cause();
        return errno == ENOENT
                   ? ORIEL_OK
                   : ori_fail(err, ORIEL_ERR_IO, "cannot look for rotated files in %s: %s",
                              ori_quote_string(folder).text, cause.text);
    }
    bool has_memory = true;
    for (const struct dirent *one; has_memory && (one = readdir(entries)) != NULL;) {
        has_memory = add_if_rotated(mem, all, start, one->d_name, log);
    }
    (void)closedir(entries);
    return has_memory ? ORIEL_OK : ori_memory_fail(mem, err);
}

/* Runs of digits compare as numbers. */
static int compare_suffixes(oriel_text a, oriel_text b)
{
    for (size_t at = 0; at < a.length && at < b.length; at++) {
        const size_t a_digits = strspn(a.bytes + at, DIGITS);
        const size_t b_digits = strspn(b.bytes + at, DIGITS);
        if (a_digits != b_digits) {
            return a_digits < b_digits ? -1 : 1;
        }
        if (a.bytes[at] != b.bytes[at]) {
            return a.bytes[at] - b.bytes[at];
        }
    }
    return (a.length > b.length) - (a.length < b.length);
}

static int by_name(const void *left, const void *right)
{
    const rotation *a = left;
    const rotation *b = right;
    const int order = compare_suffixes(a->suffix, b->suffix);
    return order != 0 ? order : a->is_compressed - b->is_compressed;
}

static bool is_dated(const rotation *file)
{
    return file->suffix.length >= LEAST_DATE_LENGTH;
}

/* Leaves out what an earlier way of naming has left behind, a file that is being compressed under
 * its second name, and the file that the live path links to. */
static void sift(rotations *all, file_facts live)
{
    rotation *files = all->files.items;
    rotation newest = files[0];
    for (size_t i = 1; i < all->files.count; i++) {
        newest = files[i].facts.modified_ns >= newest.facts.modified_ns ? files[i] : newest;
    }
    size_t kept = 0;
    for (size_t i = 0; i < all->files.count; i++) {
        const bool is_twin = kept > 0 && ori_text_equals(files[kept - 1].suffix, files[i].suffix);
        if (!is_twin && is_dated(&files[i]) == is_dated(&newest) &&
            !ori_is_same_file(files[i].facts, live)) {
            files[kept++] = files[i];
        }
    }
    all->files.count = kept;
}

static void put_oldest_first(rotation *files, size_t count)
{
    int rises = 0;
    for (size_t i = 1; i < count; i++) {
        const int64_t before_ns = files[i - 1].facts.modified_ns;
        const int64_t after_ns = files[i].facts.modified_ns;
        if (files[i - 1].is_compressed == files[i].is_compressed && files[i - 1].facts.size > 0 &&
            files[i].facts.size > 0) {
            rises += (after_ns > before_ns) - (after_ns < before_ns);
        }
    }
    if (count == 0 || is_dated(files) || rises > 0) {
        return;
    }
    for (size_t i = 0; i < count / 2; i++) {
        const rotation first = files[i];
        files[i] = files[count - 1 - i];
        files[count - 1 - i] = first;
    }
}

oriel_status ori_list_rotations(memory *mem, const char *path, const char *target, rotations *out,
                                oriel_error *err)
{
    ori_arena_reset(&out->store, mem);
    out->files.count = 0;
    ORI_TRY(add_beside(mem, path, out, err));
    ORI_TRY(out->files.count == 0 && target != NULL ? add_beside(mem, target, out, err) : ORIEL_OK);
    struct stat given;
    const bool has_live = stat(path, &given) == 0 && S_ISREG(given.st_mode);
    const rotation live = {path, .facts = has_live ? ori_file_facts(&given) : (file_facts){0}};
    if (out->files.count > 0) {
        qsort(out->files.items, out->files.count, sizeof(rotation), by_name);
        sift(out, live.facts);
        put_oldest_first(out->files.items, out->files.count);
    }
    out->rotated_count = out->files.count;
    if (has_live && !ori_array_push(mem, &out->files, live)) {
        return ori_memory_fail(mem, err);
    }
    out->signature = 0;
    for (size_t i = 0; i < out->files.count; i++) {
        const rotation *file = &out->files.items[i];
        const uint64_t parts[] = {out->signature, ori_fixed_hash(file->path, strlen(file->path)),
                                  file->facts.inode, file->facts.size > 0};
        out->signature = ori_fixed_hash(parts, sizeof parts);
    }
    return ORIEL_OK;
}

void ori_rotations_free(rotations *all, memory *mem)
{
    ori_array_free(mem, &all->files);
    ori_arena_free(&all->store, mem);
}
