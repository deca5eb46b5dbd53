/*
 * Files move while they are searched. So a search starts from a listing that came out the same
 * twice, checks that each file it opens is the one that was listed, and otherwise starts again.
 */
#include "io/bytes/log_files.h"

#include "base/error.h"
#include "base/hash.h"

enum {
    MOST_ATTEMPTS = 100
};

void ori_log_files_free(log_files *log)
{
    ori_rotations_free(&log->listed, log->mem);
}

bool ori_is_short_text(oriel_text head)
{
    const char *feed = memchr(head.bytes, '\n', head.length);
    return head.length < HEAD_LENGTH && (feed == NULL || feed + 1 == head.bytes + head.length);
}

static bool starts_with(oriel_text text, oriel_text start)
{
    return start.length <= text.length && memcmp(text.bytes, start.bytes, start.length) == 0;
}

static oriel_status go_stale(log_files *log, oriel_error *err)
{
    log->is_stale = true;
    return ori_fail(err, ORIEL_ERR_IO, "its rotated files keep moving");
}

static oriel_status open_listed(log_files *log, size_t index, text_file **out, oriel_error *err)
{
    const rotation *file = &log->listed.files.items[index];
    oriel_status status = ori_text_file_open(log->mem, file->path, log->form, out, err);
    status = status == ORIEL_OK ? ori_text_file_let_grow(*out, err) : status;
    struct stat now;
    const bool has_moved =
        status == ORIEL_OK
            ? !ori_is_same_file((*out)->facts, file->facts)
            : stat(file->path, &now) != 0 || !ori_is_same_file(ori_file_facts(&now), file->facts);
    status = has_moved ? go_stale(log, err) : status;
    status = status == ORIEL_OK ? ori_text_file_keep_digest(*out, err) : status;
    if (status != ORIEL_OK) {
        ori_text_file_free(*out);
        *out = NULL;
    }
    return status;
}

/* An old file that is damaged or private is no reason to stop. */
static oriel_status forgive(const log_files *log, oriel_status status)
{
    return status == ORIEL_ERR_IO && !log->is_stale ? ORIEL_OK : status;
}

/* The head lasts as long as the listing. */
static oriel_status read_head(log_files *log, size_t index, oriel_text *head, oriel_error *err)
{
    text_file *file;
    oriel_status status = open_listed(log, index, &file, err);
    status = status == ORIEL_OK ? ori_text_file_advance(file, HEAD_LENGTH, NULL, err) : status;
    *head = file != NULL ? ori_text_file_head(file) : ori_text_of("");
    head->bytes = ori_arena_string(&log->listed.store, log->mem, *head);
    ori_text_file_free(file);
    if (head->bytes == NULL) {
        *head = ori_text_of("");
        return ori_memory_fail(log->mem, err);
    }
    return forgive(log, status);
}

static bool has_live_file(const log_files *log)
{
    return log->listed.files.count > log->listed.rotated_count;
}

oriel_status ori_log_signature(log_files *log, uint64_t *signature, oriel_error *err)
{
    ORI_TRY(ori_list_rotations(log->mem, log->path, log->target, &log->listed, err));
    *signature = log->listed.signature;
    return ORIEL_OK;
}

/* Between copytruncate's two steps, the newest rotated file repeats the live one. */
static oriel_status take_stock(log_files *log, oriel_error *err)
{
    log->is_stale = false;
    log->unfinished_copy = SIZE_MAX;
    uint64_t first;
    uint64_t second;
    ORI_TRY(ori_log_signature(log, &first, err));
    ORI_TRY(ori_log_signature(log, &second, err));
    if (first != second) {
        return go_stale(log, err);
    }
    const size_t count = log->listed.rotated_count;
    if (count > 0 && has_live_file(log)) {
        oriel_text newest;
        oriel_text live;
        ORI_TRY(read_head(log, count - 1, &newest, err));
        ORI_TRY(read_head(log, count, &live, err));
        log->unfinished_copy = starts_with(live, newest) ? count - 1 : SIZE_MAX;
    }
    return ORIEL_OK;
}

typedef oriel_status (*search_fn)(log_files *log, const void *request, log_file *out,
                                  oriel_error *err);

static oriel_status search(log_files *log, search_fn look, const void *request, log_file *out,
                           oriel_error *err)
{
    oriel_status status;
    int attempts = 0;
    do {
        *out = (log_file){0};
        status = take_stock(log, err);
        status = status == ORIEL_OK ? look(log, request, out, err) : status;
        if (status != ORIEL_OK) {
            ori_text_file_free(out->text);
            out->text = NULL;
        }
    } while (log->is_stale && ++attempts < MOST_ATTEMPTS);
    return status;
}

/* The count of files if it is not among them. */
static size_t index_of(const log_files *log, const text_file *file)
{
    size_t index = 0;
    while (index < log->listed.files.count &&
           !ori_is_same_file(log->listed.files.items[index].facts, file->facts)) {
        index++;
    }
    return index;
}

/* ---- Landmarks ---- */

static uint32_t hash_head(oriel_text head, size_t length)
{
    return (uint32_t)ori_fixed_hash(head.bytes, length);
}

static oriel_status mark_before(log_files *log, size_t index, landmark *out, oriel_error *err)
{
    *out = (landmark){0};
    while (index-- > 0) {
        oriel_text head = ori_text_of("");
        ORI_TRY(index != log->unfinished_copy ? read_head(log, index, &head, err) : ORIEL_OK);
        if (!ori_is_short_text(head)) {
            *out = (landmark){hash_head(head, head.length), (uint16_t)head.length,
                              out->files_between, log->listed.files.items[index].facts.modified_ns};
            break;
        }
        out->files_between += head.length > 0 && out->files_between < UINT8_MAX;
    }
    return ORIEL_OK;
}

/* Gives the index of the first file that can be the one with this landmark. */
static oriel_status pass_landmark(log_files *log, landmark mark, size_t *first, bool *is_gone,
                                  oriel_error *err)
{
    const rotations *all = &log->listed;
    oriel_text head;
    *is_gone = mark.head_length > 0;
    *first = 0;
    for (size_t i = all->rotated_count; *is_gone && i-- > 0;) {
        ORI_TRY(read_head(log, i, &head, err));
        *is_gone =
            head.length < mark.head_length || hash_head(head, mark.head_length) != mark.head_hash;
        *first = *is_gone ? 0 : i + 1;
    }
    while (*is_gone && *first < all->rotated_count &&
           all->files.items[*first].facts.modified_ns < mark.modified_ns) {
        ++*first;
    }
    for (size_t left = mark.files_between; left > 0 && *first < all->rotated_count; ++*first) {
        ORI_TRY(read_head(log, *first, &head, err));
        if (!ori_is_short_text(head)) {
            break;
        }
        left -= head.length > 0;
    }
    return ORIEL_OK;
}

static oriel_status look_for_landmark(log_files *log, const void *request, log_file *out,
                                      oriel_error *err)
{
    const size_t index = ori_min_size(index_of(log, request), log->listed.rotated_count);
    return mark_before(log, index, &out->before, err);
}

oriel_status ori_log_landmark(log_files *log, const text_file *of, landmark *out, oriel_error *err)
{
    log_file found;
    ORI_TRY(search(log, look_for_landmark, of, &found, err));
    *out = found.before;
    return ORIEL_OK;
}

/* ---- Places ---- */

oriel_status ori_reach_place(text_file *file, const place_request *wanted, bool *is_there,
                             oriel_error *err)
{
    const text_place *place = &wanted->place;
    *is_there = false;
    if (wanted->kept != NULL) {
        wanted->kept->count = 0;
    }
    ORI_TRY(ori_text_file_advance(file, place->length - wanted->kept_length, NULL, err));
    ORI_TRY(ori_text_file_advance(file, place->length, wanted->kept, err));
    *is_there = file->length == place->length &&
                (place->length == 0 || ori_digest_so_far(file->sum) == place->digest);
    return ORIEL_OK;
}

/* Leaves the file open in `out` only if it has the place. */
static oriel_status try_file(log_files *log, size_t index, const place_request *wanted,
                             log_file *out, oriel_error *err)
{
    bool is_there = false;
    oriel_status status = open_listed(log, index, &out->text, err);
    status = status == ORIEL_OK ? ori_reach_place(out->text, wanted, &is_there, err) : status;
    if (!is_there) {
        ori_text_file_free(out->text);
        out->text = NULL;
        return status;
    }
    out->path = log->listed.files.items[index].path;
    out->is_live = index == log->listed.rotated_count;
    return mark_before(log, index, &out->before, err);
}

/* Landmarks do not count empty files, so one of those may as well come before the place. */
static oriel_status drop_if_empty(log_files *log, size_t index, log_file *found, oriel_error *err)
{
    oriel_text head;
    ORI_TRY(read_head(log, index, &head, err));
    if (head.length == 0) {
        ori_text_file_free(found->text);
        found->text = NULL;
    }
    return ORIEL_OK;
}

static oriel_status look_for_place(log_files *log, const place_request *wanted, log_file *out,
                                   oriel_error *err)
{
    const size_t end = wanted->skips_live ? log->listed.rotated_count : log->listed.files.count;
    if (!wanted->place.is_short) {
        for (size_t i = end; out->text == NULL && i-- > 0;) {
            const oriel_status status = try_file(log, i, wanted, out, err);
            ORI_TRY(i < log->listed.rotated_count ? forgive(log, status) : status);
        }
        return ORIEL_OK;
    }
    size_t first;
    bool is_gone;
    ORI_TRY(pass_landmark(log, wanted->place.before, &first, &is_gone, err));
    for (size_t i = first; out->text == NULL && i < end; i++) {
        ORI_TRY(i != log->unfinished_copy ? try_file(log, i, wanted, out, err) : ORIEL_OK);
        ORI_TRY(out->text != NULL && !out->is_live ? drop_if_empty(log, i, out, err) : ORIEL_OK);
    }
    out->may_follow_gap = is_gone && !out->is_live;
    return ORIEL_OK;
}

/* A file that is not found may have been copied and truncated meanwhile. */
static oriel_status look_surely_for_place(log_files *log, const void *request, log_file *out,
                                          oriel_error *err)
{
    const place_request *wanted = request;
    ORI_TRY(look_for_place(log, wanted, out, err));
    if (out->text != NULL || wanted->skips_live) {
        return ORIEL_OK;
    }
    const uint64_t signature = log->listed.signature;
    const size_t unfinished_copy = log->unfinished_copy;
    ORI_TRY(take_stock(log, err));
    return log->listed.signature == signature && log->unfinished_copy == unfinished_copy
               ? ORIEL_OK
               : go_stale(log, err);
}

oriel_status ori_log_find_place(log_files *log, const place_request *wanted, log_file *out,
                                oriel_error *err)
{
    return search(log, look_surely_for_place, wanted, out, err);
}

/* ---- The next file ---- */

typedef struct next_request {
    const text_file *after;
    landmark before;
} next_request;

/* For a file that is not listed itself. It may be there compressed, or as a copy that was made
 * before its last lines. */
static oriel_status pass_by_text(log_files *log, const next_request *wanted, size_t *next,
                                 bool *may_follow_gap, oriel_error *err)
{
    const oriel_text own = ori_text_file_head(wanted->after);
    ORI_TRY(pass_landmark(log, wanted->before, next, may_follow_gap, err));
    for (size_t i = *next; own.length > 0 && i < log->listed.rotated_count; i++) {
        oriel_text head;
        ORI_TRY(read_head(log, i, &head, err));
        if (starts_with(own, head) && (head.length == own.length || !ori_is_short_text(head))) {
            *next = i + 1;
            *may_follow_gap = false;
            return ORIEL_OK;
        }
    }
    *may_follow_gap |= wanted->before.head_length == 0 && own.length > 0;
    return ORIEL_OK;
}

static oriel_status try_replacement(log_files *log, const text_file *old, log_file *out,
                                    oriel_error *err)
{
    const oriel_text own = ori_text_file_head(old);
    if (!has_live_file(log) || ori_is_short_text(own)) {
        return ORIEL_OK;
    }
    oriel_text head;
    ORI_TRY(read_head(log, log->listed.rotated_count, &head, err));
    const place_request same = {.place = {old->length, .digest = ori_digest_so_far(old->sum)}};
    return starts_with(head, own) ? try_file(log, log->listed.rotated_count, &same, out, err)
                                  : ORIEL_OK;
}

static oriel_status look_for_next(log_files *log, const void *request, log_file *out,
                                  oriel_error *err)
{
    const next_request *wanted = request;
    const rotations *all = &log->listed;
    const bool was_truncated = wanted->after->growing.was_truncated;
    size_t next = index_of(log, wanted->after) + 1;
    bool may_follow_gap = false;
    if (next > all->files.count || (was_truncated && next > all->rotated_count)) {
        ORI_TRY(try_replacement(log, wanted->after, out, err));
        ORI_TRY(pass_by_text(log, wanted, &next, &may_follow_gap, err));
    }
    for (; out->text == NULL && next < all->files.count; next++) {
        const bool is_live = next == all->rotated_count;
        if (next != log->unfinished_copy &&
            (all->files.items[next].facts.size > 0 || (is_live && was_truncated))) {
            ORI_TRY(try_file(log, next, &(place_request){0}, out, err));
            out->may_follow_gap = may_follow_gap && !is_live;
        }
    }
    return ORIEL_OK;
}

oriel_status ori_log_find_next(log_files *log, const text_file *after, landmark before,
                               log_file *out, oriel_error *err)
{
    return search(log, look_for_next, &(next_request){after, before}, out, err);
}
