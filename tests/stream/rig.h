/* A job over rows of (key, time, value), with a simulated clock and an allocator that counts. */
#ifndef ORIEL_TESTS_STREAM_RIG_H
#define ORIEL_TESTS_STREAM_RIG_H

#include <oriel/stream.h>
#include <stdatomic.h>

#include "support/test.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    KEY,
    TIME,
    VALUE,
    COLUMN_COUNT
};

extern const oriel_field rig_fields[COLUMN_COUNT];
extern const size_t thread_counts[4];
extern int64_t rig_advance_after_ms; /* for the jobs that are made from now on */

/* Bytes that grow, and end with a zero that does not count. */
typedef struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} buffer;

/* An oriel_write_fn. */
oriel_status buffer_add(void *user, const void *bytes, size_t length);
void buffer_free(buffer *b);

/* Stands for all the rows that a sink got, with their order and timestamps. */
typedef struct digest {
    int64_t rows;
    uint64_t hash;
} digest;

typedef struct ledger {
    _Atomic int64_t live_bytes;
    _Atomic int64_t peak_bytes;
    _Atomic int64_t requests;
    /* Requests are numbered from 1, and those from the first to the last of these are refused. */
    int64_t first_refused;
    int64_t last_refused;
} ledger;

typedef struct rig {
    oriel_job *job;
    oriel_error err;
    int64_t now_ms;
    ledger memory;
    buffer output;
} rig;

/* Starts afresh, with a job that has nothing in it. */
void rig_open(rig *r, size_t threads);

/* Replaces the job, which must give back all its memory. The clock and the output stay. */
void rig_renew(rig *r, size_t threads);
void rig_close(rig *r);

/* A source of these rows that is pushed into, and whose times ascend. */
oriel_source rig_source(void);

/* Sums "value" by key, in windows of this size. */
oriel_stream *tumbling_sums(oriel_stream *input, int64_t size_ms);

/* Sinks into the rig's output: cells with spaces between them, and rows with "; ". */
void rig_print(rig *r, oriel_stream *input);
void sink_into_digest(oriel_stream *input, digest *into);
void add_to_digest(digest *into, const oriel_batch *rows);

oriel_status rig_push(rig *r, oriel_stream *into, size_t partition, const char *key,
                      int64_t time_ms, int64_t value);
oriel_stream_stats stats_of(const oriel_stream *output);
oriel_partition_stats partition_stats_of(const oriel_stream *output, size_t partition);

#define assert_succeeds(r, call)              \
    do {                                      \
        if ((call) != ORIEL_OK) {             \
            fail_msg("%s", (r)->err.message); \
        }                                     \
    } while (0)

#define assert_fails(r, call, expected_status, part)        \
    do {                                                    \
        (r)->err = (oriel_error){0};                        \
        oriel_status returned = (call);                     \
        assert_contains((r)->err.message, part);            \
        assert_int_equal(returned, expected_status);        \
        assert_int_equal((r)->err.status, expected_status); \
    } while (0)

/* This is all the output since the last check. */
#define assert_output(r, expected)                        \
    do {                                                  \
        assert_string_equal((r)->output.bytes, expected); \
        (r)->output.bytes[(r)->output.length = 0] = '\0'; \
    } while (0)

#endif
