#include "harness.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    EVENTS_PER_WATERMARK = 4096,
    DELAY_MS = 2000,
};

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

size_t parse_count(const char *text)
{
    char *end;
    size_t count = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0') {
        die("\"%s\" is not a count", text);
    }
    return count;
}

uint64_t next_random(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

void events_add(events *e, int64_t time_ms, int64_t key, int64_t price)
{
    if (e->count == e->capacity) {
        e->capacity = 2 * e->capacity + EVENTS_PER_WATERMARK;
        for (int c = 0; c < EVENT_COLUMNS; c++) {
            int64_t *grown = reallocarray(e->columns[c], e->capacity, sizeof *grown);
            if (grown == NULL) {
                die("out of memory after %zu events", e->count);
            }
            e->columns[c] = grown;
        }
    }
    e->columns[TIME][e->count] = time_ms;
    e->columns[KEY][e->count] = key;
    e->columns[PRICE][e->count++] = price;
}

void events_free(events *e)
{
    for (int c = 0; c < EVENT_COLUMNS; c++) {
        free(e->columns[c]);
    }
}

oriel_spec *new_event_spec(void)
{
    static const oriel_field fields[EVENT_COLUMNS] = {
        [TIME] = {"ts", ORIEL_TIMESTAMP},
        [KEY] = {"key", ORIEL_INT64},
        [PRICE] = {"price", ORIEL_INT64},
    };
    oriel_spec *spec = oriel_spec_new(fields, EVENT_COLUMNS, NULL);
    oriel_spec_time(spec, "ts");
    oriel_spec_key(spec, "key");
    return spec;
}

void add_count_sum_max(oriel_spec *spec)
{
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, "bids");
    oriel_spec_aggregate(spec, ORIEL_SUM, "price", "total");
    oriel_spec_aggregate(spec, ORIEL_MAX, "price", "highest");
}

static oriel_status tally(void *user, const oriel_batch *results)
{
    run_report *report = user;
    const int64_t *sums = results->columns[results->column_count - 2].cells;
    for (size_t row = 0; row < results->row_count; row++) {
        report->price_sum += sums[row];
    }
    report->results += (int64_t)results->row_count;
    return ORIEL_OK;
}

static double now_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static oriel_window_stats stats_of(const oriel_window *window)
{
    oriel_window_stats stats = {.size = sizeof stats};
    oriel_window_get_stats(window, &stats);
    return stats;
}

static oriel_status push_singly(oriel_window *window, const oriel_batch *batch, oriel_error *err)
{
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; status == ORIEL_OK && i < batch->row_count; i++) {
        oriel_value row[EVENT_COLUMNS];
        for (int c = 0; c < EVENT_COLUMNS; c++) {
            row[c] = oriel_int64_value(((const int64_t *)batch->columns[c].cells)[i]);
        }
        status = oriel_window_push_row(window, row, err);
    }
    return status != ORIEL_OK || batch->watermark_count == 0
               ? status
               : oriel_window_advance_watermark(window, batch->watermarks[0].time_ms, err);
}

/* Pushes the events from `first` up to the next watermark. */
static void push_events(oriel_window *window, const events *e, size_t first, int64_t *newest_ms)
{
    bool full = e->count - first >= EVENTS_PER_WATERMARK;
    size_t count = full ? EVENTS_PER_WATERMARK : e->count - first;
    int64_t newest = *newest_ms;
    for (size_t i = first; i < first + count; i++) {
        newest = e->columns[TIME][i] > newest ? e->columns[TIME][i] : newest;
    }
    *newest_ms = newest;

    oriel_column columns[EVENT_COLUMNS];
    for (int c = 0; c < EVENT_COLUMNS; c++) {
        columns[c] = (oriel_column){.cells = e->columns[c] + first, .layout = ORIEL_LAYOUT_INT64};
    }
    oriel_watermark watermark = {.before_row = count, .time_ms = newest - DELAY_MS - 1};
    oriel_batch batch = {
        .size = sizeof batch,
        .row_count = count,
        .columns = columns,
        .column_count = EVENT_COLUMNS,
        .watermarks = &watermark,
        .watermark_count = full ? 1 : 0,
    };
    oriel_error err;
    if ((e->come_singly ? push_singly : oriel_window_push)(window, &batch, &err) != ORIEL_OK) {
        die("%s", err.message);
    }
}

run_report run_operator(const oriel_spec *spec, const events *e, int64_t last_watermark_ms)
{
    run_report report = {0};
    oriel_window_sink sink = {.size = sizeof sink, .user = &report, .on_results = tally};
    oriel_window *window;
    oriel_error err;
    if (oriel_window_new(spec, &sink, &window, &err) != ORIEL_OK) {
        die("%s", err.message);
    }
    report.strategy = stats_of(window).strategy;
    report.bytes_before = stats_of(window).memory_bytes;

    double started = now_seconds();
    int64_t newest_ms = ORIEL_TIME_MIN;
    for (size_t first = 0; first < e->count; first += EVENTS_PER_WATERMARK) {
        push_events(window, e, first, &newest_ms);
        size_t bytes = stats_of(window).memory_bytes;
        report.bytes_peak = bytes > report.bytes_peak ? bytes : report.bytes_peak;
    }
    if (oriel_window_advance_watermark(window, last_watermark_ms, &err) != ORIEL_OK) {
        die("%s", err.message);
    }
    report.seconds = now_seconds() - started;

    report.bytes_after = stats_of(window).memory_bytes;
    oriel_window_free(window);
    return report;
}
