/*
 * The file has a record for each row, in the encoding of base/wire.h, and each is followed by its
 * length in four bytes, so that they can be found from the end:
 *
 *     raw row (bytes), a line feed, complaint (bytes), line (count), and with no complaint, values
 */
#include "io/read/reversal.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/row.h"
#include "base/wire.h"
#include "io/bytes/digest.h"
#include "io/read/block.h"

enum {
    CHUNKS_AT_ONCE = 256, /* between which the job can stop, or show its progress */
    MAPPED_SLACK = 4 * 1024 * 1024,
};

struct reversal {
    memory mem;
    arena store;
    source from;
    bool can_repeat;

    FILE *file;
    wire_writer records; /* of one chunk */
    digest *sum;         /* of the lines and values */
    size_t length;
    bool has_raw_rows;
    size_t column_count;
    oriel_field *fields; /* each with a storage that fits all its values; NULL before a good row */

    bool has_all;
    uint8_t fingerprint[sizeof(uint64_t)];
    uint8_t *mapped;
    size_t mapped_length;
    size_t left; /* of `length` */
    oriel_value *row;
    vector_buffer *rooms;
    vector *columns;
    int64_t lines[CHUNK_ROWS];
    oriel_text raw_rows[CHUNK_ROWS];
};

reversal *ori_reversal_new(source rows, bool can_repeat)
{
    memory mem = {0};
    reversal *self = ori_alloc_zeroed(&mem, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->mem = mem;
    self->from = rows;
    self->can_repeat = can_repeat;
    self->records.mem = &self->mem;
    self->sum = ori_digest_new(&self->mem, ori_instruction_set());
    if (self->sum == NULL) {
        ori_reversal_free(self);
        return NULL;
    }
    return self;
}

void ori_reversal_free(reversal *self)
{
    if (self == NULL) {
        return;
    }
    for (size_t i = 0; i < self->column_count; i++) {
        ori_vector_buffer_free(&self->rooms[i], &self->mem);
    }
    if (self->mapped != NULL) {
        (void)munmap(self->mapped, self->mapped_length);
    }
    if (self->file != NULL) {
        (void)fclose(self->file);
    }
    ori_digest_free(self->sum, &self->mem);
    ori_array_free(&self->mem, &self->records.bytes);
    ori_arena_free(&self->store, &self->mem);
    ori_free(&self->mem, self, sizeof *self);
}

/* ---- Storing ---- */

static const char *temporary_folder(void)
{
    const char *named = getenv("TMPDIR");
    return named != NULL && named[0] != '\0' ? named : "/tmp";
}

static oriel_status fail_file(const reversal *self, oriel_error *err)
{
    const failure_cause cause = ori_errno_cause();
    return ori_fail(err, ORIEL_ERR_IO,
                    "%s: cannot keep its rows in %s to reverse them: %s; TMPDIR may name another "
                    "folder",
                    self->from.name, ori_quote_string(temporary_folder()).text, cause.text);
}

static oriel_status open_file(reversal *self, oriel_error *err)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/oriel-XXXXXX", temporary_folder());
    const int descriptor = mkstemp(path);
    if (descriptor < 0) {
        return fail_file(self, err);
    }
    (void)unlink(path);
    self->file = fdopen(descriptor, "w+");
    if (self->file == NULL) {
        (void)close(descriptor);
        return ori_fail_nomem(err);
    }
    return ORIEL_OK;
}

static bool note_columns(reversal *self, const chunk *rows)
{
    const size_t count = rows->column_count;
    if (self->fields == NULL) {
        self->fields = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->fields);
        self->row = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->row);
        self->rooms = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->rooms);
        self->columns = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->columns);
        if (self->fields == NULL || self->row == NULL || self->rooms == NULL ||
            self->columns == NULL) {
            return false;
        }
        self->column_count = count;
        self->has_raw_rows = rows->raw_rows != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        oriel_type *known = &self->fields[i].type;
        const oriel_type storage = rows->columns[i].storage;
        *known = *known == ORIEL_NULL || *known == storage ? storage : TYPE_ANY;
    }
    return true;
}

/* The raw row is not in the digest, because a job may gain --rejects when it resumes. */
static void put_record(reversal *self, const chunk *rows, size_t row, const char *complaint)
{
    wire_writer *out = &self->records;
    const size_t start = out->bytes.count;
    const oriel_text raw = rows->raw_rows != NULL ? rows->raw_rows[row] : ori_text_of("");
    ori_wire_put_bytes(out, raw.bytes, raw.length);
    ori_wire_put_raw(out, "\n", 1);
    ori_wire_put_bytes(out, complaint, strlen(complaint));
    const size_t digested = out->bytes.count;
    ori_wire_put_count(out, (uint64_t)rows->lines[row]);
    if (complaint[0] == '\0') {
        ori_row_from_chunk(rows, row, self->row);
        ori_wire_put_row(out, self->row, self->column_count);
    }
    if (self->can_repeat && !out->failed) {
        ori_digest_add(self->sum, out->bytes.items + digested, out->bytes.count - digested);
    }
    const uint32_t length = (uint32_t)(out->bytes.count - start);
    ori_wire_put_raw(out, &length, sizeof length);
}

static oriel_status store_rows(reversal *self, const chunk *rows, const char *complaint,
                               oriel_error *err)
{
    if (complaint[0] == '\0' && !note_columns(self, rows)) {
        return ori_memory_fail(&self->mem, err);
    }
    self->records.bytes.count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        put_record(self, rows, row, complaint);
    }
    if (self->records.failed) {
        return ori_memory_fail(&self->mem, err);
    }
    ORI_TRY(self->file == NULL ? open_file(self, err) : ORIEL_OK);
    const size_t length = self->records.bytes.count;
    self->length += length;
    return fwrite(self->records.bytes.items, 1, length, self->file) == length
               ? ORIEL_OK
               : fail_file(self, err);
}

static oriel_status finish_storing(reversal *self, oriel_error *err)
{
    static const char padding[BLOCK_PADDING];
    for (size_t i = 0; i < self->column_count; i++) {
        if (!ori_vector_buffer_init(&self->rooms[i], &self->mem, self->fields[i].type)) {
            return ori_memory_fail(&self->mem, err);
        }
    }
    if (self->length > 0) {
        if (fwrite(padding, sizeof padding, 1, self->file) != 1 || fflush(self->file) != 0) {
            return fail_file(self, err);
        }
        self->mapped_length = self->length + sizeof padding;
        void *mapped =
            mmap(NULL, self->mapped_length, PROT_READ, MAP_SHARED, fileno(self->file), 0);
        if (mapped == MAP_FAILED) {
            return fail_file(self, err);
        }
        self->mapped = mapped;
    }
    ori_store64(self->fingerprint, ori_digest_so_far(self->sum));
    self->left = self->length;
    self->has_all = true;
    return ORIEL_OK;
}

static oriel_status store_more(reversal *self, oriel_error *err)
{
    for (size_t i = 0; i < CHUNKS_AT_ONCE && !self->has_all; i++) {
        source_event event;
        chunk rows;
        ORI_TRY(self->from.next(self->from.self, &event, &rows, err));
        if (event == SOURCE_END) {
            return finish_storing(self, err);
        }
        if (event != SOURCE_ROWS && event != SOURCE_BAD_ROW) {
            break;
        }
        ORI_TRY(store_rows(self, &rows, event == SOURCE_ROWS ? "" : err->message, err));
    }
    return ORIEL_OK;
}

/* ---- Giving ---- */

static wire_reader last_record(const reversal *self)
{
    uint32_t length;
    const uint8_t *end = self->mapped + self->left - sizeof length;
    memcpy(&length, end, sizeof length);
    return (wire_reader){end - length, .end = end};
}

/* What was given no longer counts as the process's memory. */
static void unmap_given(reversal *self)
{
    const size_t needed = ((self->left + BLOCK_PADDING) / MAPPED_SLACK + 1) * MAPPED_SLACK;
    if (needed < self->mapped_length) {
        (void)munmap(self->mapped + needed, self->mapped_length - needed);
        self->mapped_length = needed;
    }
}

static source_event give_rows(reversal *self, chunk *rows, oriel_error *err)
{
    unmap_given(self);
    for (size_t i = 0; i < self->column_count; i++) {
        self->rooms[i].has_nulls = false;
    }
    *rows = (chunk){.lines = self->lines, .raw_rows = self->raw_rows};
    for (size_t row = 0; row < CHUNK_ROWS && self->left > 0; row++) {
        wire_reader record = last_record(self);
        const size_t start = (size_t)(record.at - self->mapped);
        self->raw_rows[row] = ori_wire_bytes(&record);
        record.at++;
        const oriel_text complaint = ori_wire_bytes(&record);
        self->lines[row] = (int64_t)ori_wire_count(&record);
        if (complaint.length > 0 && row > 0) {
            break;
        }
        self->left = start;
        rows->row_count++;
        if (complaint.length > 0) {
            (void)ori_fail_row(err, 0, "%.*s", (int)complaint.length, complaint.bytes);
            return SOURCE_BAD_ROW;
        }
        ori_wire_row(&record, self->fields, self->column_count, self->row);
        for (size_t i = 0; i < self->column_count; i++) {
            ori_vector_buffer_set(&self->rooms[i], row, self->row[i]);
        }
    }
    for (size_t i = 0; i < self->column_count; i++) {
        self->columns[i] = ori_vector_buffer_view(&self->rooms[i]);
    }
    rows->columns = self->columns;
    rows->column_count = self->column_count;
    rows->raw_rows = self->has_raw_rows ? self->raw_rows : NULL;
    return rows->row_count > 0 ? SOURCE_ROWS : SOURCE_END;
}

static oriel_status next_rows(void *user, source_event *event, chunk *rows, oriel_error *err)
{
    reversal *self = user;
    ORI_TRY(store_more(self, err));
    *event = self->has_all ? give_rows(self, rows, err) : SOURCE_DELAYED;
    return ORIEL_OK;
}

static int descriptor_of(void *user)
{
    const reversal *self = user;
    return self->from.descriptor(self->from.self);
}

/* ---- Resuming ---- */

static oriel_text fingerprint_of(void *user)
{
    const reversal *self = user;
    return (oriel_text){(const char *)self->fingerprint,
                        self->has_all ? sizeof self->fingerprint : 0};
}

static oriel_status resume(void *user, resumption how, source_place *taken, oriel_error *err)
{
    reversal *self = user;
    const bool was_read = taken->preface.length > 0;
    while (was_read && !self->has_all) {
        ORI_TRY(store_more(self, err));
    }
    if (how == RESUME_NEW || !ori_text_equals(taken->preface, fingerprint_of(self))) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "cannot resume reading %s: it does not have the rows that it had; to start "
                        "over, remove the checkpoint folder",
                        ori_quote_string(self->from.name).text);
    }
    for (int64_t row = 0; row < taken->rows && self->left > 0; row++) {
        self->left = (size_t)(last_record(self).at - self->mapped);
        unmap_given(self);
    }
    return ORIEL_OK;
}

source ori_reversal_source(reversal *self)
{
    const replay again = {self, .resume = resume, .preface = fingerprint_of};
    return (source){self->from.name, self, next_rows, descriptor_of,
                    .again = self->can_repeat ? again : (replay){0}};
}
