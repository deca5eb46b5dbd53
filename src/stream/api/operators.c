/* The public operators that read one stream, and union. */
#include "base/batch.h"
#include "base/sized.h"
#include "stream/api/job.h"
#include "window/user_state.h"

enum {
    MAX_TIMING_STATE_BYTES = 1 << 24
};

const oriel_field *oriel_stream_fields(const oriel_stream *output, size_t *count)
{
    schema rows = output == NULL ? (schema){0} : ori_schema_of(output);
    if (count != NULL) {
        *count = rows.count;
    }
    return rows.fields;
}

/* A stream with no key. */
static oriel_stream *stream_of(oriel_job *job, stream *inner, schema rows)
{
    return inner == NULL ? NULL : ori_job_stream(job, inner, ori_job_spec(job, rows));
}

static bool have_same_types(schema a, schema b)
{
    bool are_same = a.count == b.count;
    for (size_t i = 0; are_same && i < a.count; i++) {
        are_same = a.fields[i].type == b.fields[i].type;
    }
    return are_same;
}

/* ---- Time ---- */

bool ori_job_time_rule(oriel_job *job, oriel_spec *shape, const oriel_timing *timing,
                       time_rule *rule)
{
    oriel_timing known;
    if (!ori_spec_copy_ops(shape, &known, sizeof known, timing, "oriel_timing")) {
        return ori_job_accepts(job, shape);
    }
    bool is_ingestion = known.watermarks == ORIEL_WATERMARKS_INGESTION;
    bool is_bounded = known.watermarks == ORIEL_WATERMARKS_BOUNDED;
    bool is_custom = known.watermarks == ORIEL_WATERMARKS_CUSTOM;
    *rule = (time_rule){
        .source = is_ingestion ? TIME_INGESTION : TIME_COLUMN,
        .column = is_ingestion ? 0 : ori_spec_find_integer_column(shape, known.column, "a timing"),
        .has_delay = is_bounded,
        .delay_ms = known.delay_ms,
        .on_row = known.on_row,
        .state_size = known.state_size,
        .user = known.user,
    };
    return ori_job_accepts(job, shape) &&
           ori_job_require(job, (unsigned)known.watermarks <= ORIEL_WATERMARKS_INGESTION,
                           "a timing has an unknown kind of watermarks") &&
           ori_job_require(job, !is_ingestion || known.column == NULL,
                           "ingestion time takes no column") &&
           ori_job_require(job, known.delay_ms >= 0, "a timing's delay is negative") &&
           ori_job_require(job, is_bounded || known.delay_ms == 0,
                           "only ORIEL_WATERMARKS_BOUNDED takes a delay") &&
           ori_job_require(job, is_custom == (known.on_row != NULL),
                           "ORIEL_WATERMARKS_CUSTOM and on_row need each other") &&
           ori_job_require(job, known.state_size <= MAX_TIMING_STATE_BYTES,
                           "a timing's state has %zu bytes; the limit is %d", known.state_size,
                           MAX_TIMING_STATE_BYTES);
}

oriel_stream *oriel_stream_timestamps(oriel_stream *input, const oriel_timing *timing)
{
    oriel_spec *shape =
        ori_stream_is_open(input) ? ori_job_spec(input->job, ori_schema_of(input)) : NULL;
    time_rule rule = {0};
    if (shape == NULL || !ori_job_time_rule(input->job, shape, timing, &rule) ||
        !ori_job_require(input->job, rule.source == TIME_COLUMN,
                         "only a source can take ingestion time")) {
        return NULL;
    }
    const char *name = shape->def.input.fields[rule.column].name;
    return ori_job_stream(input->job, ori_stream_timestamps(input->inner, &rule, name), shape);
}

/* ---- Functions of one row ---- */

static oriel_stream *apply(oriel_stream *input, row_function function, schema rows)
{
    if (!ori_stream_is_open(input) ||
        !ori_job_require(input->job, function.filter || function.map || function.flat_map,
                         "the function of a filter, map or flat map is NULL")) {
        return NULL;
    }
    const oriel_spec *shape =
        ori_job_spec(input->job, function.filter != NULL ? ori_schema_of(input) : rows);
    if (shape == NULL) {
        return NULL;
    }
    function.results = function.filter != NULL ? (schema){0} : shape->def.input;
    return ori_job_stream(input->job, ori_stream_apply(input->inner, &function), shape);
}

oriel_stream *oriel_stream_filter(oriel_stream *input, oriel_filter_fn filter, void *user)
{
    return apply(input, (row_function){.filter = filter, .user = user}, (schema){0});
}

oriel_stream *oriel_stream_map(oriel_stream *input, const oriel_field *fields, size_t field_count,
                               oriel_map_fn map, void *user)
{
    return apply(input, (row_function){.map = map, .user = user}, (schema){fields, field_count});
}

oriel_stream *oriel_stream_flat_map(oriel_stream *input, const oriel_field *fields,
                                    size_t field_count, oriel_flat_map_fn flat_map, void *user)
{
    return apply(input, (row_function){.flat_map = flat_map, .user = user},
                 (schema){fields, field_count});
}

/* ---- Keys, windows and process functions ---- */

oriel_spec *oriel_stream_spec(oriel_stream *input)
{
    oriel_spec *spec =
        ori_stream_is_open(input) ? ori_job_spec(input->job, ori_schema_of(input)) : NULL;
    if (spec != NULL) {
        spec->def.key_count = input->shape->def.key_count;
        memcpy(spec->def.key_columns, input->shape->def.key_columns, sizeof spec->def.key_columns);
        ori_spec_use_timestamps(spec);
    }
    return spec;
}

oriel_stream *oriel_stream_key_by(oriel_stream *input, const char *column)
{
    oriel_spec *shape = oriel_stream_spec(input);
    oriel_spec_key(shape, column);
    return shape != NULL && ori_job_accepts(input->job, shape)
               ? ori_job_stream(input->job, input->inner, shape)
               : NULL;
}

oriel_stream *ori_job_operator(oriel_job *job, stream *input, const oriel_spec *spec)
{
    stream *results = ori_stream_window(input, spec);
    oriel_stream *made =
        results == NULL ? NULL : stream_of(job, results, ori_stream_results(results));
    if (made != NULL) {
        made->is_results = true;
    }
    return made;
}

static bool came_from(const definition *def, const definition *shape)
{
    return have_same_types(def->input, shape->input) && def->key_count >= shape->key_count &&
           memcmp(def->key_columns, shape->key_columns, shape->key_count * sizeof(size_t)) == 0;
}

oriel_stream *oriel_stream_window(oriel_stream *input, const oriel_spec *spec)
{
    if (!ori_stream_is_open(input) ||
        !ori_job_require(input->job, spec != NULL, "a window's spec is NULL") ||
        !ori_job_accepts(input->job, spec) ||
        !ori_job_require(input->job, came_from(&spec->def, &input->shape->def),
                         "a window's spec came from a stream with other columns or another key")) {
        return NULL;
    }
    return ori_job_operator(input->job, input->inner, spec);
}

oriel_stream *oriel_stream_process(oriel_stream *input, const oriel_process_ops *function,
                                   void *user)
{
    oriel_spec *spec = oriel_stream_spec(input);
    ori_spec_process_function(spec, function, user, NULL);
    return spec == NULL ? NULL : ori_job_operator(input->job, input->inner, spec);
}

oriel_stream *oriel_stream_side_output(oriel_stream *results, const char *tag)
{
    if (!ori_stream_is_open(results) ||
        !ori_job_require(results->job, results->is_results,
                         "only the results of a window or process function have side outputs") ||
        !ori_job_require(results->job, tag != NULL, "a side output's tag is NULL")) {
        return NULL;
    }
    const definition *def = ori_stream_definition(results->inner);
    size_t index = 0;
    while (index < def->side_output_count && strcmp(def->side_outputs[index].tag, tag) != 0) {
        index++;
    }
    if (!ori_job_require(results->job, index < def->side_output_count,
                         "the side output %s is not declared", ori_quote_string(tag).text)) {
        return NULL;
    }
    return stream_of(results->job, ori_stream_side_output(results->inner, index),
                     def->side_outputs[index].rows);
}

oriel_stream *oriel_stream_late_rows(oriel_stream *results)
{
    if (!ori_stream_is_open(results)) {
        return NULL;
    }
    const definition *def = results->is_results ? ori_stream_definition(results->inner) : NULL;
    return ori_job_require(results->job, def != NULL && !ori_is_process_function(def),
                           "only the results of a window have late rows")
               ? stream_of(results->job, ori_stream_late_rows(results->inner), def->input)
               : NULL;
}

/* ---- Union ---- */

oriel_stream *oriel_stream_union(oriel_stream *const *streams, size_t count)
{
    if (streams == NULL || !ori_job_has_streams(streams, count)) {
        return NULL;
    }
    oriel_job *job = streams[0]->job;
    const schema rows = ori_schema_of(streams[0]);
    stream **inputs = ori_api_alloc(job, count * sizeof(stream *), NULL);
    for (size_t i = 0; i < count; i++) {
        if (inputs == NULL ||
            !ori_job_require(job, have_same_types(ori_schema_of(streams[i]), rows),
                             "stream %zu of a union has other types of columns than the first",
                             i + 1)) {
            return NULL;
        }
        inputs[i] = streams[i]->inner;
    }
    return stream_of(job, ori_stream_union(inputs, count, COMBINE_CHANNELS, NO_ORIGINS), rows);
}

/* ---- Sinks ---- */

typedef struct api_sink {
    oriel_sink_ops ops;
    void *user;
    memory *mem;
    batch_exporter exporter;
} api_sink;

static oriel_status write_rows(void *self, const chunk *rows, oriel_error *err)
{
    api_sink *sink = self;
    oriel_batch batch = ori_export_chunk(&sink->exporter, rows);
    batch.sequences = NULL;
    return ori_callback_status(sink->ops.write(sink->user, &batch), "a sink's write", err);
}

static oriel_status flush_rows(void *self, oriel_error *err)
{
    const api_sink *sink = self;
    return ori_callback_status(sink->ops.flush(sink->user), "a sink's flush", err);
}

static void release_sink(void *self)
{
    api_sink *sink = self;
    ori_exporter_free(&sink->exporter, sink->mem);
}

void oriel_stream_sink(oriel_stream *input, const oriel_sink_ops *sink, void *user)
{
    oriel_job *job = ori_stream_is_open(input) ? input->job : NULL;
    api_sink *own = job == NULL ? NULL : ori_api_alloc(job, sizeof *own, release_sink);
    if (own == NULL) {
        return;
    }
    own->user = user;
    own->mem = &job->mem;
    oriel_error *mistake = &job->graph->error;
    if (ori_copy_sized(&own->ops, sizeof own->ops, sink, "oriel_sink_ops", mistake) != ORIEL_OK ||
        !ori_job_require(job, own->ops.write != NULL, "oriel_sink_ops needs write")) {
        return;
    }
    if (!ori_exporter_init(&own->exporter, own->mem, ori_schema_of(input).count)) {
        ori_graph_out_of_memory(job->graph);
    }
    const stream_sink inner = {own, write_rows, .flush = own->ops.flush ? flush_rows : NULL};
    ori_stream_sink(input->inner, &inner);
}
