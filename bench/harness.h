/* What the benchmark programs share: events in memory, and a timed run of an operator over them. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <oriel/window.h>

enum {
    TIME,
    KEY,
    PRICE,
    EVENT_COLUMNS
};

typedef struct events {
    int64_t *columns[EVENT_COLUMNS];
    size_t count;
    size_t capacity;
    bool come_singly; /* through oriel_window_push_row */
} events;

void events_add(events *e, int64_t time_ms, int64_t key, int64_t price);
void events_free(events *e);

/* A keyed spec over the events' columns, with no windows or aggregates yet. */
oriel_spec *new_event_spec(void);

/* count(*), sum(price) and max(price). A run expects these three as its last columns. */
void add_count_sum_max(oriel_spec *spec);

typedef struct run_report {
    const char *strategy;
    double seconds; /* from the first event to the last result */
    int64_t results;
    int64_t price_sum; /* of every result's sum(price) */
    /* What the operator held: when new, at most after a batch, and after the last watermark. */
    size_t bytes_before, bytes_peak, bytes_after;
} run_report;

/* Pushes the events with a watermark after every 4,096, 2 s behind, and then `last_watermark_ms`.
 */
run_report run_operator(const oriel_spec *spec, const events *e, int64_t last_watermark_ms);

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* Reads an argument, or dies. */
size_t parse_count(const char *text);

/* SplitMix64. */
uint64_t next_random(uint64_t *state);

#endif
