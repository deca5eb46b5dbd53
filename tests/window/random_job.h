/* Seeded random window jobs and streams, and a record of all that an operator makes of them. */
#ifndef ORIEL_TESTS_WINDOW_RANDOM_JOB_H
#define ORIEL_TESTS_WINDOW_RANDOM_JOB_H

#include <oriel/window.h>

#include "support/test.h"

enum {
    TIME,
    NAME,
    NUMBER,
    GAP,
    AMOUNT,
    REAL,
    WORD,
    MIXED,
    FIELD_COUNT
};
enum {
    MOST_ROWS = 2600,
    MOST_COLUMNS = 28,
    MOST_PERIODS = 12
};

typedef enum shape {
    TUMBLING,
    SLIDING,
    CUMULATING,
    SESSIONS,
    DYNAMIC_SESSIONS,
    COUNTED,
    NUMBERED
} shape;

/* Of a made-up time zone. The first is from ORIEL_TIME_MIN. */
typedef struct period {
    int64_t from_ms;
    int64_t offset_ms;
} period;

typedef struct job {
    uint64_t seed;
    shape shape;
    int64_t size, slide, offset, lateness;
    bool on_clock;  /* processing time; the watermarks are then clock readings */
    bool in_months; /* the size and offset, and the slide unless the next is set */
    bool slides_in_ms;
    int64_t shift_ms;    /* of months */
    int64_t most_filled; /* 0 unless empty windows are filled */
    int64_t longest_session;
    size_t period_count; /* 0 for no zone */
    period periods[MOST_PERIODS];
    bool shows_instants;
    size_t key_count;
    size_t first_key;
    int aggregate_set;
    size_t row_count;
    oriel_value rows[MOST_ROWS][FIELD_COUNT];
    int64_t watermark_after[MOST_ROWS]; /* ORIEL_TIME_MIN for none */
} job;

typedef struct result {
    int64_t cause;
    int64_t timestamp;
    uint8_t firing;
    oriel_value values[MOST_COLUMNS];
} result;

typedef struct record {
    result *results;
    size_t count, capacity, column_count;
    uint64_t late_digest; /* of the late rows, in order */
    oriel_window_stats stats;
} record;

extern const oriel_field job_fields[FIELD_COUNT];

/* Free it with free. */
job *job_new(uint64_t seed);
oriel_spec *job_spec(const job *j, unsigned flags);

int64_t job_local_time(const job *j, int64_t time_ms);

oriel_window_sink record_sink(record *r);
void record_free(record *r);

/* Doubles may differ by `tolerance`, relative to the larger of themselves and 1. */
void assert_same_results(const job *j, const record *a, const record *b, double tolerance);

/* The call passes `&err`. */
#define assert_ok(call)                                     \
    do {                                                    \
        oriel_error err;                                    \
        assert_string_equal((call) ? err.message : "", ""); \
    } while (0)

/* Rows `from` to `to` with their watermarks, as one batch unless the job is on the clock. */
void push_rows(const job *j, oriel_window *window, size_t from, size_t to);
void end_input(const job *j, oriel_window *window);

/* Appends a snapshot to `bytes`, which is freed with free. */
void append_snapshot(oriel_window *window, oriel_text *bytes);

#endif
