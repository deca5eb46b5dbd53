/* The caller's sources: their batches become the chunks of partitions. */
#include <stdio.h>

#include "base/batch.h"
#include "base/sized.h"
#include "stream/api/job.h"
#include "stream/timing.h"
#include "window/user_state.h"

enum {
    MAX_PARTITIONS = 16384
};

typedef struct api_source api_source;

typedef struct api_partition {
    api_source *owner;
    size_t index;
    const char *name;
    batch_importer importer;
    batch_cursor cursor;
    oriel_supply supply; /* to tell once the batch is used up */
    oriel_error bad_row; /* has a status if the batch has ended at one */
} api_partition;

struct api_source {
    oriel_job *job;
    api_source *next;
    stream *inner;
    oriel_source given;
    schema rows;
    time_rule time;
    api_partition *partitions;
    oriel_column *row_columns; /* room for one row as a batch */
    oriel_value *row_values;   /* and as values */
};

/* ---- Batches ---- */

/* The batch's next chunk, which ends before a bad row. */
static oriel_status import_chunk(api_partition *p, chunk *rows, oriel_error *err)
{
    const api_source *from = p->owner;
    const size_t first_row = p->cursor.row;
    if (ori_importer_next(&p->importer, &p->cursor, 0, rows, &p->bad_row) == ORIEL_ERR_NOMEM) {
        return ori_fail_nomem(err);
    }
    size_t good_rows = rows->row_count;
    if (from->time.source == TIME_COLUMN &&
        ori_check_times(rows, from->time.column, from->rows.fields[from->time.column].name,
                        &good_rows, &p->bad_row) != ORIEL_OK) {
        *rows = ori_chunk_head(rows, good_rows);
    }
    p->bad_row.row = first_row + good_rows;
    rows->sequences = NULL;
    return ORIEL_OK;
}

static oriel_status give_batch(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    static const source_event events[] = {
        [ORIEL_SUPPLY_MORE] = SOURCE_ROWS,
        [ORIEL_SUPPLY_WAIT] = SOURCE_PENDING,
        [ORIEL_SUPPLY_IDLE] = SOURCE_IDLE,
        [ORIEL_SUPPLY_END] = SOURCE_END,
    };
    api_partition *p = self;
    if (p->bad_row.status == ORIEL_OK && !ori_cursor_at_end(&p->cursor)) {
        *event = SOURCE_ROWS;
        return import_chunk(p, rows, err);
    }
    *event = events[p->supply];
    *rows = (chunk){0};
    p->supply = p->owner->given.pull != NULL ? ORIEL_SUPPLY_MORE : ORIEL_SUPPLY_WAIT;
    return ORIEL_OK;
}

/* ---- Pulling ---- */

static oriel_status pull_batch(api_partition *p, oriel_error *err)
{
    const oriel_source *given = &p->owner->given;
    oriel_batch batch = {.size = sizeof batch};
    oriel_status status = given->pull(given->user, p->index, &batch, &p->supply);
    ORI_TRY(ori_callback_status(status, "pull", err));
    if ((unsigned)p->supply > ORIEL_SUPPLY_END) {
        return ori_fail(err, ORIEL_ERR_CALLBACK, "pull gave an unknown oriel_supply");
    }
    return ori_importer_start(&p->importer, &batch, &p->cursor, err) == ORIEL_OK
               ? ORIEL_OK
               : ORIEL_ERR_CALLBACK;
}

static oriel_status pull_next(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    api_partition *p = self;
    if (p->bad_row.status != ORIEL_OK) {
        *event = SOURCE_BAD_ROW;
        *rows = (chunk){.row_count = 1};
        *err = p->bad_row;
        return ORIEL_OK;
    }
    if (ori_cursor_at_end(&p->cursor) && p->supply == ORIEL_SUPPLY_MORE) {
        oriel_status status = pull_batch(p, err);
        if (status != ORIEL_OK) {
            ori_error_prefix(err, "%s: ", p->name);
            return status;
        }
    }
    return give_batch(p, event, rows, err);
}

static int descriptor_of(void *self)
{
    const api_partition *p = self;
    const oriel_source *given = &p->owner->given;
    return given->descriptor == NULL ? -1 : given->descriptor(given->user, p->index);
}

static oriel_status seek_partition(void *self, resumption how, source_place *place,
                                   oriel_error *err)
{
    const api_partition *p = self;
    const oriel_source *given = &p->owner->given;
    if (how != RESUME_OPEN || given->seek == NULL) {
        return ORIEL_OK;
    }
    const oriel_status status =
        ori_callback_status(given->seek(given->user, p->index, place->rows), "seek", err);
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", p->name);
    }
    return status;
}

/* ---- Pushing ---- */

static const oriel_batch NOTHING = {.size = sizeof(oriel_batch)};

static oriel_status push(api_source *into, size_t index, const oriel_batch *batch,
                         oriel_supply supply, oriel_error *err)
{
    if (into == NULL || into->given.pull != NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "only a source with no pull can be pushed into");
    }
    if (index >= into->given.partition_count) {
        return ori_fail(err, ORIEL_ERR_INVALID, "%s has no partition %zu", into->given.name, index);
    }
    api_partition *p = &into->partitions[index];
    if (ori_partition_stats(into->inner, index).has_ended) {
        return ori_fail(err, ORIEL_ERR_INVALID, "%s has ended", p->name);
    }
    ORI_TRY(ori_importer_start(&p->importer, batch, &p->cursor, err));
    p->supply = supply;
    p->bad_row.status = ORIEL_OK;
    ORI_TRY(ori_graph_push(into->inner, index, &(source){.self = p, .next = give_batch}, err));
    if (p->bad_row.status != ORIEL_OK && err != NULL) {
        *err = p->bad_row;
    }
    return p->bad_row.status;
}

static oriel_status enter(const oriel_stream *into, oriel_error *err)
{
    return into == NULL
               ? ori_fail(err, ORIEL_ERR_INVALID, "the source is NULL; oriel_job_start says why")
               : ori_job_enter(into->job, err);
}

static oriel_status enter_and_push(oriel_stream *into, size_t partition, const oriel_batch *batch,
                                   oriel_supply supply, oriel_error *err)
{
    ORI_TRY(enter(into, err));
    return ori_job_leave(into->job, push(into->source, partition, batch, supply, err));
}

oriel_status oriel_source_push(oriel_stream *into, size_t partition, const oriel_batch *batch,
                               oriel_error *err)
{
    return enter_and_push(into, partition, batch, ORIEL_SUPPLY_WAIT, err);
}

oriel_status oriel_source_push_row(oriel_stream *into, size_t partition, const oriel_value *row,
                                   oriel_error *err)
{
    ORI_TRY(enter(into, err));
    api_source *own = into->source;
    oriel_batch one = {.size = sizeof one, .row_count = 1};
    for (; own != NULL && one.column_count < own->rows.count; one.column_count++) {
        if (row == NULL) {
            return ori_job_leave(into->job, ori_fail_row(err, 0, "the row is NULL"));
        }
        own->row_columns[one.column_count] =
            (oriel_column){.cells = &row[one.column_count], .layout = ORIEL_LAYOUT_VALUE};
        one.columns = own->row_columns;
    }
    return ori_job_leave(into->job, push(own, partition, &one, ORIEL_SUPPLY_WAIT, err));
}

oriel_status oriel_source_advance_watermark(oriel_stream *into, size_t partition, int64_t time_ms,
                                            oriel_error *err)
{
    const oriel_watermark mark = {.time_ms = time_ms};
    const oriel_batch batch = {.size = sizeof batch, .watermarks = &mark, .watermark_count = 1};
    return enter_and_push(into, partition, &batch, ORIEL_SUPPLY_WAIT, err);
}

oriel_status oriel_source_mark_idle(oriel_stream *into, size_t partition, oriel_error *err)
{
    return enter_and_push(into, partition, &NOTHING, ORIEL_SUPPLY_IDLE, err);
}

oriel_status oriel_source_end(oriel_stream *into, size_t partition, oriel_error *err)
{
    return enter_and_push(into, partition, &NOTHING, ORIEL_SUPPLY_END, err);
}

oriel_status ori_end_pushed_sources(oriel_job *job, oriel_error *err)
{
    for (api_source *one = job->sources; one != NULL; one = one->next) {
        for (size_t i = 0; one->given.pull == NULL && i < one->given.partition_count; i++) {
            if (!ori_partition_stats(one->inner, i).has_ended) {
                ORI_TRY(push(one, i, &NOTHING, ORIEL_SUPPLY_END, err));
            }
        }
    }
    return ORIEL_OK;
}

void oriel_source_get_stats(const oriel_stream *output, size_t partition,
                            oriel_partition_stats *stats)
{
    const api_source *one = output == NULL ? NULL : output->source;
    if (one != NULL && stats != NULL && partition < one->given.partition_count) {
        oriel_partition_stats all = ori_partition_stats(one->inner, partition);
        ori_fill_sized(stats, &all, sizeof all);
    }
}

/* ---- Building ---- */

static void release_source(void *self)
{
    api_source *one = self;
    for (size_t i = 0; one->partitions != NULL && i < one->given.partition_count; i++) {
        ori_importer_free(&one->partitions[i].importer);
    }
}

static const char *name_partition(const api_source *one, size_t index)
{
    if (one->given.partition_count == 1) {
        return one->given.name;
    }
    size_t size = strlen(one->given.name) + sizeof "[16384]";
    char *name = ori_api_alloc(one->job, size, NULL);
    if (name != NULL) {
        (void)snprintf(name, size, "%s[%zu]", one->given.name, index);
    }
    return name;
}

static bool add_partitions(api_source *one, source *sources)
{
    for (size_t i = 0; i < one->given.partition_count; i++) {
        api_partition *p = &one->partitions[i];
        p->owner = one;
        p->index = i;
        p->name = name_partition(one, i);
        sources[i] = (source){.name = p->name,
                              .self = p,
                              .next = one->given.pull == NULL ? NULL : pull_next,
                              .descriptor = descriptor_of,
                              .again = {p, .resume = seek_partition}};
        if (p->name == NULL ||
            !ori_importer_init(&p->importer, &one->job->mem, one->rows.fields, one->rows.count)) {
            return false;
        }
    }
    return true;
}

static oriel_status tell_of_jump(void *user, size_t index, const chunk *row, oriel_error *err)
{
    (void)err;
    const api_source *one = user;
    ori_row_from_chunk(row, 0, one->row_values);
    one->given.on_jump(one->given.user, index, one->row_values);
    return ORIEL_OK;
}

static stream *add_input(api_source *one)
{
    oriel_job *job = one->job;
    const size_t count = one->given.partition_count;
    one->partitions = ori_api_alloc(job, count * sizeof *one->partitions, NULL);
    one->row_columns = ori_api_alloc(job, one->rows.count * sizeof *one->row_columns, NULL);
    one->row_values = ori_api_alloc(job, one->rows.count * sizeof *one->row_values, NULL);
    source *sources = ori_api_alloc(job, count * sizeof *sources, NULL);
    if (one->partitions == NULL || one->row_columns == NULL || one->row_values == NULL ||
        sources == NULL || !add_partitions(one, sources)) {
        return ori_graph_out_of_memory(job->graph);
    }
    const input_options options = {
        .sources = sources,
        .source_count = count,
        .column_count = one->rows.count,
        .time = one->time,
        .jumps = {one->given.max_jump_ms, one->given.on_jump == NULL ? NULL : tell_of_jump, one},
        .sets_timestamps = true,
        .is_live = true,
        .idle_ms = one->given.idle_ms,
    };
    return ori_graph_input(job->graph, &options);
}

/* Checks the caller's struct, and gives the shape of its rows. */
static oriel_spec *read_source(api_source *one, const oriel_source *described)
{
    oriel_job *job = one->job;
    oriel_source *given = &one->given;
    oriel_error *mistake = &job->graph->error;
    if (ori_copy_sized(given, sizeof *given, described, "oriel_source", mistake) != ORIEL_OK ||
        !ori_job_require(job, given->partition_count <= MAX_PARTITIONS,
                         "a source has %zu partitions; the limit is %d", given->partition_count,
                         MAX_PARTITIONS) ||
        !ori_job_require(job, given->idle_ms >= 0, "a source's idle_ms is negative") ||
        !ori_job_require(job, given->max_jump_ms >= 0, "a source's max_jump_ms is negative")) {
        return NULL;
    }
    given->partition_count = ori_max_size(given->partition_count, 1);
    oriel_spec *shape = ori_job_spec(job, (schema){given->fields, given->field_count});
    given->name = given->name == NULL ? "source" : ori_spec_copy_name(shape, given->name, "");
    if (!ori_job_accepts(job, shape) ||
        (given->timing != NULL && !ori_job_time_rule(job, shape, given->timing, &one->time)) ||
        !ori_job_require(job, given->max_jump_ms == 0 || one->time.source == TIME_COLUMN,
                         "a source's max_jump_ms needs a timing with a column")) {
        return NULL;
    }
    one->rows = shape->def.input;
    return shape;
}

oriel_stream *oriel_job_source(oriel_job *job, const oriel_source *described)
{
    api_source *one = ori_job_is_open(job) ? ori_api_alloc(job, sizeof *one, release_source) : NULL;
    if (one == NULL) {
        return NULL;
    }
    one->job = job;
    oriel_spec *shape = read_source(one, described);
    one->inner = shape == NULL ? NULL : add_input(one);
    oriel_stream *made = ori_job_stream(job, one->inner, shape);
    if (made != NULL) {
        api_source **last = &job->sources;
        while (*last != NULL) {
            last = &(*last)->next;
        }
        made->source = *last = one;
    }
    return made;
}
