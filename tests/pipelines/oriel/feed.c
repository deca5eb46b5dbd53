#include "feed.h"

#include <string.h>

#include "support.h"

enum {
    MAX_SOURCES = 2
};

const oriel_field event_fields[EVENT_WIDTH] = {{"time", ORIEL_TIMESTAMP},
                                               {"user", ORIEL_TEXT},
                                               {"item", ORIEL_INT64},
                                               {"amount", ORIEL_INT64}};

typedef struct partition {
    input_row *rows;
    size_t row_count;
    size_t given;
    oriel_column columns[EVENT_WIDTH]; /* of the batch that the job has borrowed */
} partition;

typedef struct source {
    feed *feed;
    oriel_stream *stream;
    bool is_pulled;
    partition partitions[PARTITIONS];
    size_t partition_count;
} source;

struct feed {
    oriel_job *job;
    feed_mode mode;
    const input_row *rows;
    size_t row_count;
    source sources[MAX_SOURCES];
    size_t source_count;
    size_t batch_count;
    size_t end_line;
    bool has_paused; /* a pull has come to `end_line` */
};

feed *feed_new(oriel_job *job, feed_mode mode, const input_row *rows, size_t row_count)
{
    feed *feed = must_have(malloc(sizeof *feed));
    *feed = (struct feed){.job = job, .mode = mode, .rows = rows, .row_count = row_count};
    return feed;
}

void feed_free(feed *feed)
{
    for (size_t i = 0; i < feed->source_count; i++) {
        for (size_t p = 0; p < PARTITIONS; p++) {
            free(feed->sources[i].partitions[p].rows);
        }
    }
    free(feed);
}

/* The next rows of a partition, up to a pause or the row before `end_line`. */
static oriel_batch take_batch(feed *feed, partition *from, size_t end_line)
{
    static const size_t sizes[] = {7, 1, 64, 2, 5000, 23};
    size_t most = feed->mode == FEED_PUSH_ROWS ? 1 : sizes[feed->batch_count++ % COUNT_OF(sizes)];
    const input_row *rows = &from->rows[from->given];
    size_t count = 0;
    while (count < most && from->given < from->row_count && rows[count].line < end_line) {
        from->given++;
        if (rows[count++].pauses) {
            break;
        }
    }
    oriel_column columns[] = {ORIEL_MEMBER(rows, time_ms, INT64), ORIEL_MEMBER(rows, user, CHARS),
                              ORIEL_MEMBER(rows, item, INT64), ORIEL_MEMBER(rows, amount, INT64)};
    memcpy(from->columns, columns, sizeof columns);
    return (oriel_batch){.size = sizeof(oriel_batch),
                         .row_count = count,
                         .columns = from->columns,
                         .column_count = EVENT_WIDTH};
}

static oriel_status pull(void *user, size_t index, oriel_batch *batch, oriel_supply *supply)
{
    source *source = user;
    partition *from = &source->partitions[index];
    *batch = take_batch(source->feed, from, source->feed->end_line);
    if (batch->row_count > 0) {
        *supply = ORIEL_SUPPLY_MORE;
    } else if (from->given == from->row_count) {
        *supply = ORIEL_SUPPLY_END;
    } else {
        *supply = ORIEL_SUPPLY_WAIT;
        source->feed->has_paused = true;
    }
    return ORIEL_OK;
}

static void deal_rows(source *source, feed_share share)
{
    const feed *feed = source->feed;
    source->partition_count = share == PARTITIONED || share == PAUSING ? PARTITIONS : 1;
    for (size_t p = 0; p < source->partition_count; p++) {
        source->partitions[p].rows = must_have(calloc(feed->row_count + 1, sizeof(input_row)));
    }
    for (size_t line = 0; line < feed->row_count; line++) {
        input_row row = feed->rows[line];
        if (share == (row.partition == 0 ? RIGHT_ROWS : LEFT_ROWS)) {
            continue;
        }
        row.pauses = row.pauses && share == PAUSING;
        partition *to = &source->partitions[row.partition % source->partition_count];
        to->rows[to->row_count++] = row;
    }
}

oriel_stream *feed_source(feed *feed, feed_share share, const oriel_timing *timing)
{
    if (feed->source_count == MAX_SOURCES) {
        die("too many sources");
    }
    source *source = &feed->sources[feed->source_count++];
    source->feed = feed;
    source->is_pulled = feed->mode == FEED_PULL && share != PAUSING;
    deal_rows(source, share);
    oriel_source definition = {
        .size = sizeof definition,
        .name = "rows",
        .fields = event_fields,
        .field_count = EVENT_WIDTH,
        .partition_count = source->partition_count,
        .timing = timing,
        .pull = source->is_pulled ? pull : NULL,
        .user = source,
    };
    source->stream = oriel_job_source(feed->job, &definition);
    return source->stream;
}

void feed_resume(feed *feed)
{
    for (size_t i = 0; i < feed->source_count; i++) {
        source *source = &feed->sources[i];
        for (size_t p = 0; p < source->partition_count; p++) {
            oriel_partition_stats stats = {.size = sizeof stats};
            oriel_source_get_stats(source->stream, p, &stats);
            source->partitions[p].given = stats.rows;
        }
    }
}

/* The partition whose turn it is in the order of the input, and the line at which its turn ends. */
typedef struct turn {
    source *source;
    size_t partition;
    size_t end_line;
} turn;

static turn next_turn(feed *feed)
{
    turn next = {.end_line = feed->end_line};
    size_t first_line = feed->end_line;
    for (size_t i = 0; i < feed->source_count; i++) {
        source *source = &feed->sources[i];
        for (size_t p = 0; p < source->partition_count && !source->is_pulled; p++) {
            const partition *from = &source->partitions[p];
            size_t line = from->given < from->row_count ? from->rows[from->given].line : SIZE_MAX;
            if (line < first_line) {
                next = (turn){source, p, first_line};
                first_line = line;
            } else if (line < next.end_line) {
                next.end_line = line;
            }
        }
    }
    /* Two sources may both have the line. */
    next.end_line += next.end_line == first_line;
    return next;
}

static oriel_status push(feed *feed, turn turn, oriel_error *err)
{
    oriel_stream *stream = turn.source->stream;
    partition *from = &turn.source->partitions[turn.partition];
    oriel_batch batch = take_batch(feed, from, turn.end_line);
    oriel_status status;
    if (feed->mode == FEED_PUSH_ROWS) {
        oriel_value row[EVENT_WIDTH];
        for (size_t column = 0; column < EVENT_WIDTH; column++) {
            row[column] = oriel_batch_value(&batch, column, 0);
        }
        status = oriel_source_push_row(stream, turn.partition, row, err);
    } else {
        status = oriel_source_push(stream, turn.partition, &batch, err);
    }
    if (status == ORIEL_OK && from->rows[from->given - 1].pauses) {
        status = oriel_source_mark_idle(stream, turn.partition, err);
    }
    return status;
}

static oriel_status push_until(feed *feed, size_t line, oriel_error *err)
{
    feed->end_line = line;
    for (turn turn = next_turn(feed); turn.source != NULL; turn = next_turn(feed)) {
        if (push(feed, turn, err)) {
            return err->status;
        }
    }
    return ORIEL_OK;
}

oriel_status feed_until(feed *feed, size_t line, oriel_error *err)
{
    oriel_status status = push_until(feed, line, err);
    int64_t wake_ms = ORIEL_TIME_MIN;
    while (status == ORIEL_OK && wake_ms == ORIEL_TIME_MIN && !feed->has_paused) {
        status = oriel_job_step(feed->job, &wake_ms, err);
    }
    return status;
}

oriel_status feed_to_end(feed *feed, oriel_error *err)
{
    return push_until(feed, SIZE_MAX, err) ? err->status : oriel_job_run(feed->job, err);
}
