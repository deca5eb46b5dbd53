#include "stream/rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const oriel_field rig_fields[] = {
    {"key", ORIEL_TEXT}, {"time", ORIEL_TIMESTAMP}, {"value", ORIEL_INT64}};
const size_t thread_counts[] = {1, 2, 3, 8};
int64_t rig_advance_after_ms;

oriel_status buffer_add(void *user, const void *bytes, size_t length)
{
    buffer *b = user;
    if (b->length + length >= b->capacity) {
        b->capacity = 2 * (b->length + length + 1);
        b->bytes = test_realloc(b->bytes, b->capacity);
    }
    memcpy(b->bytes + b->length, bytes, length);
    b->bytes[b->length += length] = '\0';
    return ORIEL_OK;
}

void buffer_free(buffer *b)
{
    test_free(b->bytes);
    *b = (buffer){0};
}

/* The counts are relaxed, so that they hide no race from ThreadSanitizer. */
static int64_t add_to(_Atomic int64_t *count, int64_t more)
{
    return atomic_fetch_add_explicit(count, more, memory_order_relaxed) + more;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    ledger *l = user;
    if (new_size == 0) {
        (void)add_to(&l->live_bytes, -(int64_t)old_size);
        free(block);
        return NULL;
    }
    int64_t number = add_to(&l->requests, 1);
    if (number >= l->first_refused && number <= l->last_refused) {
        return NULL;
    }
    int64_t live = add_to(&l->live_bytes, (int64_t)new_size - (int64_t)old_size);
    for (int64_t peak = 0; peak < live;) {
        (void)atomic_compare_exchange_weak_explicit(&l->peak_bytes, &peak, live,
                                                    memory_order_relaxed, memory_order_relaxed);
    }
    return realloc(block, new_size);
}

static int64_t read_clock(void *user)
{
    return ((const rig *)user)->now_ms;
}

static void free_job(rig *r)
{
    oriel_job_free(r->job);
    r->job = NULL;
    assert_int_equal(r->memory.live_bytes, 0);
}

void rig_renew(rig *r, size_t threads)
{
    free_job(r);
    const oriel_allocator allocator = {sizeof allocator, resize, &r->memory};
    const oriel_job_options options = {sizeof options,       threads,    &allocator,
                                       rig_advance_after_ms, read_clock, r};
    r->job = oriel_job_new(&options);
    (void)buffer_add(&r->output, "", 0);
}

void rig_open(rig *r, size_t threads)
{
    oriel_job_free(r->job); /* of a test that has failed */
    *r = (rig){0};
    rig_renew(r, threads);
}

void rig_close(rig *r)
{
    free_job(r);
    buffer_free(&r->output);
}

oriel_source rig_source(void)
{
    static const oriel_timing ascending = {sizeof ascending, "time"};
    return (oriel_source){sizeof(oriel_source), "rows", rig_fields, COLUMN_COUNT, 1, &ascending};
}

oriel_stream *tumbling_sums(oriel_stream *input, int64_t size_ms)
{
    oriel_stream *keyed = oriel_stream_key_by(input, "key");
    oriel_spec *spec = oriel_stream_spec(keyed);
    oriel_spec_tumbling(spec, size_ms, 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "value", "sum");
    return oriel_stream_window(keyed, spec);
}

static oriel_status print_rows(void *user, const oriel_batch *rows)
{
    buffer *out = user;
    for (size_t i = 0; i < rows->row_count * rows->column_count; i++) {
        const size_t column = i % rows->column_count;
        const oriel_value cell = oriel_batch_value(rows, column, i / rows->column_count);
        const char *gap = column > 0 ? " " : out->length > 0 ? "; " : "";
        char text[64];
        int length =
            cell.type == ORIEL_TEXT
                ? snprintf(text, sizeof text, "%s%.*s", gap, (int)cell.text.length, cell.text.bytes)
                : snprintf(text, sizeof text, "%s%" PRId64, gap, cell.integer);
        (void)buffer_add(out, text, (size_t)length);
    }
    return ORIEL_OK;
}

void rig_print(rig *r, oriel_stream *input)
{
    oriel_stream_sink(input, &(oriel_sink_ops){sizeof(oriel_sink_ops), print_rows}, &r->output);
}

static uint64_t mix(uint64_t hash, uint64_t more)
{
    return dice_next(&(dice){hash ^ more});
}

void add_to_digest(digest *into, const oriel_batch *rows)
{
    uint64_t hash = into->hash;
    for (size_t row = 0; row < rows->row_count; row++) {
        hash = mix(hash, rows->timestamps_ms == NULL ? 0 : (uint64_t)rows->timestamps_ms[row]);
        for (size_t column = 0; column < rows->column_count; column++) {
            const oriel_value cell = oriel_batch_value(rows, column, row);
            uint64_t bits = cell.type == ORIEL_INT64 ? (uint64_t)cell.integer : 0;
            for (size_t i = 0; cell.type == ORIEL_TEXT && i < cell.text.length; i++) {
                bits = 131 * bits + (uint8_t)cell.text.bytes[i];
            }
            hash = mix(hash + cell.type, bits);
        }
    }
    *into = (digest){into->rows + (int64_t)rows->row_count, hash};
}

static oriel_status digest_rows(void *user, const oriel_batch *rows)
{
    add_to_digest(user, rows);
    return ORIEL_OK;
}

void sink_into_digest(oriel_stream *input, digest *into)
{
    oriel_stream_sink(input, &(oriel_sink_ops){sizeof(oriel_sink_ops), digest_rows}, into);
}

oriel_status rig_push(rig *r, oriel_stream *into, size_t partition, const char *key,
                      int64_t time_ms, int64_t value)
{
    const oriel_value row[] = {oriel_text_value(key, strlen(key)), oriel_int64_value(time_ms),
                               oriel_int64_value(value)};
    return oriel_source_push_row(into, partition, row, &r->err);
}

oriel_stream_stats stats_of(const oriel_stream *output)
{
    oriel_stream_stats stats = {sizeof stats};
    oriel_stream_get_stats(output, &stats);
    return stats;
}

oriel_partition_stats partition_stats_of(const oriel_stream *output, size_t partition)
{
    oriel_partition_stats stats = {sizeof stats};
    oriel_source_get_stats(output, partition, &stats);
    return stats;
}
