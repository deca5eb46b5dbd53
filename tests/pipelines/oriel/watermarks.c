/* Pipelines about where timestamps and watermarks come from. */
#include <string.h>

#include "parts.h"
#include "pipelines.h"
#include "recorder.h"

enum {
    MAX_LAG_MS = 1000 /* as in generate.py */
};

static void record_as(const char *prefix, const char *name, oriel_stream *stream)
{
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s.%s", prefix, name);
    record(full_name, stream);
}

/* Records the watermarks of a stream, and what they do to a window. */
static oriel_stream *observe(const char *name, oriel_stream *stream)
{
    oriel_stream *results = totals(tumbling(stream, "user", 100));

    record_as(name, "watermarks", watermarks(stream));
    record_as(name, "totals", results);
    record_as(name, "late", oriel_stream_late_rows(results));
    return results;
}

static void shift(void *user, oriel_context *context, const oriel_value *row, oriel_value *mapped)
{
    memcpy(mapped, row, EVENT_WIDTH * sizeof *row);
    mapped[TIME].integer += 10 * row[ITEM].integer;
}

void build_restamp(feed *feed)
{
    oriel_timing by_time = bounded("time", DELAY_MS);
    oriel_timing by_start = bounded("window_start", 0);
    oriel_stream *untimed = feed_source(feed, ALL_ROWS, NULL);
    oriel_stream *shifted = oriel_stream_map(untimed, COUNTED(event_fields), shift, NULL);
    oriel_stream *results = observe("restamp", oriel_stream_timestamps(shifted, &by_time));
    oriel_stream *starts = oriel_stream_timestamps(results, &by_start);

    record("restamp.start_watermarks", watermarks(starts));
    record("restamp.start_totals", totals(tumbling(starts, NULL, 250)));
}

typedef struct group {
    int64_t rows;
    int64_t least_ms;
} group;

/* After every fourth row, the least time of those four. It often fails to rise. */
static int64_t least_of_four(void *user, void *state, const oriel_element *element)
{
    group *seen = state;
    if (seen->rows % 4 == 0 || element->time_ms < seen->least_ms) {
        seen->least_ms = element->time_ms;
    }
    return ++seen->rows % 4 == 0 ? seen->least_ms : ORIEL_TIME_MIN;
}

static bool has_item(void *user, oriel_context *context, const oriel_value *row)
{
    return row[ITEM].integer != 0;
}

void build_generator(feed *feed)
{
    oriel_timing timing = {
        .size = sizeof timing,
        .column = "time",
        .watermarks = ORIEL_WATERMARKS_CUSTOM,
        .on_row = least_of_four,
        .state_size = sizeof(group),
    };
    observe("generator.source", feed_source(feed, ALL_ROWS, &timing));
    oriel_stream *kept = oriel_stream_filter(events(feed), has_item, NULL);
    observe("generator.midstream", oriel_stream_timestamps(kept, &timing));
}

void build_partitions(feed *feed)
{
    oriel_timing timing = bounded("time", MAX_LAG_MS);
    oriel_stream *rows = feed_source(feed, PARTITIONED, &timing);

    record("partitions.rows", rows);
    record("partitions.totals", totals(tumbling(rows, "user", 100)));
}

void build_idleness(feed *feed)
{
    oriel_timing timing = bounded("time", DELAY_MS);
    observe("idleness", feed_source(feed, PAUSING, &timing));
}
