#include "stream/input/express.h"

#include "stream/input/input.h"
#include "stream/input/places.h"
#include "stream/timing.h"

enum {
    /* Threads run out of work at the end of a round, so it is longer than usual. */
    ROUND_BLOCKS_PER_CHUNK = 8
};

/* What each thread has. */
typedef struct express_room {
    int64_t sequences[CHUNK_ROWS];
    int64_t times_ms[CHUNK_ROWS];
    oriel_watermark marks[CHUNK_ROWS + 1];
    bool will_be_rejected[CHUNK_ROWS];
} express_room;

typedef struct express {
    /* These two stand still during a round. */
    int64_t sequence_of_row_0;
    int64_t floor_ms;
    int64_t end_row; /* of what was delivered */
    int64_t partitions[CHUNK_ROWS];
    express_room rooms[];
} express;

typedef struct receipt {
    taken_rows rows;
    bookmark mark;
    int64_t end_row;
    int64_t watermark_ms;
    time_course course;
} receipt;

static time_course course_of(const partition *p, const chunk *rows)
{
    const time_rule *time = &p->feed->options.time;
    time_course course = {0};
    if (time->source == TIME_COLUMN && rows->column_count > 0) {
        ori_course_add_times(&course, rows->columns[time->column].integers, rows->row_count);
        ori_course_add_marks(&course, p->express->floor_ms, rows->watermarks, rows->watermark_count,
                             rows->lines, time->delay_ms);
    }
    return course;
}

static bool add_receipt(partition *p, parcel *into, const chunk *rows, int64_t end_row)
{
    const receipt given = {
        ori_last_of(rows, 0, rows->row_count),
        rows->bookmark != NULL ? *rows->bookmark : (bookmark){{0}},
        end_row,
        rows->watermark_count == 0 ? ORIEL_TIME_MIN
                                   : rows->watermarks[rows->watermark_count - 1].time_ms,
        course_of(p, rows),
    };
    parcel_item *item = ori_parcel_add(into, &(chunk){0}, NULL);
    if (item == NULL) {
        return false;
    }
    item->to = &p->feed->stage;
    item->note = ori_arena_copy(&into->store, &into->mem, &given, sizeof given);
    return item->note != NULL;
}

oriel_status ori_express_take(stage *self, parcel_item *item, oriel_error *err)
{
    (void)err;
    const receipt *given = item->note;
    feed *f = (feed *)self;
    partition *p = f->partitions.items[0];
    taken_rows rows = given->rows;
    rows.mark = rows.mark != NULL ? &given->mark : NULL;
    ori_partition_note(p, rows);
    p->express->end_row = given->end_row;
    self->job->next_sequence = p->express->sequence_of_row_0 + 2 * given->end_row;
    ori_course_append(&p->course, &given->course, ori_partition_state(p)->watermark_ms);
    (void)ori_combine_watermark(&f->watermarks, p->index, given->watermark_ms);
    return ORIEL_OK;
}

/* The times that move the watermark. */
static oriel_status find_times(partition *p, size_t thread, const chunk *rows,
                               const int64_t **times_ms, oriel_error *err)
{
    express_room *own = &p->express->rooms[thread];
    *times_ms = rows->columns[p->feed->options.time.column].integers;
    if (p->will_be_rejected == NULL) {
        return ORIEL_OK;
    }
    ORI_TRY(ori_feed_rehearse(p->feed, thread, *rows, own->sequences, own->will_be_rejected, err));
    for (size_t row = 0; row < rows->row_count; row++) {
        own->times_ms[row] = own->will_be_rejected[row] ? ORIEL_TIME_MIN : (*times_ms)[row];
    }
    *times_ms = own->times_ms;
    return ORIEL_OK;
}

/* A parsed_fn. */
static oriel_status run_chain(void *user, const trip *way, chunk rows, int64_t first_row,
                              const char *flaw, oriel_error *err)
{
    partition *p = user;
    const input_options *options = &p->feed->options;
    const express *all = p->express;
    express_room *own = &p->express->rooms[way->thread];
    const int64_t end_row = first_row + (int64_t)rows.row_count;
    const size_t passed = ori_partition_pass(p, &rows);
    if (passed == rows.row_count) {
        return ORIEL_OK;
    }
    rows = passed == 0 ? rows
                       : ori_chunk_rows(&rows, passed, rows.row_count - passed, p->feed->columns);
    rows.partitions = all->partitions;
    if (flaw != NULL) {
        return add_receipt(p, way->parcel, &rows, end_row) &&
                       ori_parcel_add_bad_row(way->parcel, &rows, 0, flaw)
                   ? ORIEL_OK
                   : ori_fail_nomem(err);
    }
    const int64_t *times_ms = NULL;
    const bool has_marks = options->time.has_delay && options->time.source == TIME_COLUMN;
    ORI_TRY(has_marks ? find_times(p, way->thread, &rows, &times_ms, err) : ORIEL_OK);
    const int64_t first_sequence = all->sequence_of_row_0 + 2 * (first_row + (int64_t)passed);
    for (size_t row = 0; row < rows.row_count; row++) {
        own->sequences[row] = first_sequence + 2 * (int64_t)row;
    }
    rows.sequences = own->sequences;
    rows.watermarks = own->marks;
    rows.watermark_count = has_marks ? ori_follow_times(&options->time, all->floor_ms, times_ms,
                                                        rows.row_count, own->marks)
                                     : 0;
    for (size_t i = 0; i < rows.watermark_count; i++) {
        own->marks[i].sequence = own->sequences[own->marks[i].before_row - 1] + 1;
    }
    if (options->sets_timestamps && options->time.source == TIME_COLUMN) {
        rows.timestamps_ms = rows.columns[options->time.column].integers;
    }
    return add_receipt(p, way->parcel, &rows, end_row)
               ? ori_stream_push(p->feed->stage.outputs, way, &rows, err)
               : ori_fail_nomem(err);
}

bool ori_express_start(partition *p)
{
    graph *job = p->feed->stage.job;
    const input_options *options = &p->feed->options;
    if (job->options.threads == 1 || job->reading->partitions.count > 1 ||
        p->source.blocks == NULL || options->time.source == TIME_INGESTION ||
        options->time.on_row != NULL || options->idle_ms != 0 ||
        job->options.advance_after_ms != 0 || p->source.is_endless ||
        options->finder.find != NULL || p->guard.limit_ms != 0) {
        return true;
    }
    p->express =
        ori_graph_alloc(job, sizeof(express) + job->options.threads * sizeof(express_room));
    p->ahead = ori_read_ahead_new(job, &p->source, run_chain, p);
    return p->express != NULL && p->ahead != NULL;
}

oriel_status ori_express_round(partition *p, source_event *event, oriel_error *err)
{
    graph *job = p->feed->stage.job;
    express *all = p->express;
    all->sequence_of_row_0 = job->next_sequence - 2 * all->end_row;
    all->floor_ms = p->feed->watermarks.watermark_ms;
    /* While it passes over what was taken before, blocks come one at a time, on this thread. */
    size_t depth = p->rows_to_pass > 0 ? 0 : job->round_chunks;
    for (size_t blocks = 1; blocks == 1 || depth > 0 || !ori_read_ahead_is_still(p->ahead);
         blocks++) {
        parcel *block;
        ORI_TRY(ori_read_ahead_next(p->ahead, depth, event, &block, err));
        if (*event != SOURCE_ROWS) {
            break;
        }
        for (parcel_item *item = block->first; item != NULL; item = item->next) {
            ORI_TRY(ori_deliver(job, item, err));
        }
        if (blocks >= ROUND_BLOCKS_PER_CHUNK * job->round_chunks || ori_round_has_lasted(job)) {
            depth = 0;
        }
    }
    return ORIEL_OK;
}
