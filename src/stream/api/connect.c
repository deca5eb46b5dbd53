/*
 * Connects two streams as a union of wide rows: the key, the side, the first stream's columns and
 * the second's. The other side's columns are NULL, and widening a row copies nothing.
 */
#include "stream/api/job.h"

/* The cells of columns that are the same in all rows. */
typedef struct constants {
    oriel_value zeros[CHUNK_ROWS]; /* as many bytes as any storage needs */
    int64_t ones[CHUNK_ROWS];
    uint8_t all_null[CHUNK_ROWS];
} constants;

typedef struct widening {
    const definition *narrow;
    schema wide;
    size_t side;
    size_t first_column;
    const constants *same;
} widening;

static oriel_status widen(void *user, size_t thread, const chunk *rows, vector *columns,
                          oriel_error *err)
{
    (void)thread, (void)err;
    const widening *how = user;
    const size_t key_count = how->narrow->key_count;
    for (size_t i = 0; i < how->wide.count; i++) {
        columns[i] = i < key_count ? rows->columns[how->narrow->key_columns[i]]
                                   : (vector){.storage = ori_type_storage(how->wide.fields[i].type),
                                              .cells = how->same->zeros,
                                              .nulls = how->same->all_null};
    }
    columns[key_count] = (vector){
        .storage = ORIEL_INT64,
        .cells = how->side == 0 ? (const void *)how->same->zeros : how->same->ones,
    };
    memcpy(columns + how->first_column, rows->columns, rows->column_count * sizeof *columns);
    return ORIEL_OK;
}

static oriel_field key_field(const definition *def, size_t index)
{
    return def->input.fields[def->key_columns[index]];
}

static bool have_same_keys(const definition *a, const definition *b)
{
    bool are_same = a->key_count == b->key_count;
    for (size_t i = 0; are_same && i < a->key_count; i++) {
        are_same = key_field(a, i).type == key_field(b, i).type;
    }
    return are_same;
}

static oriel_spec *wide_spec(oriel_job *job, const definition *const sides[2],
                             function_inputs *inputs)
{
    const size_t key_count = sides[0]->key_count;
    size_t count = key_count + 1 + sides[0]->input.count + sides[1]->input.count;
    oriel_field *fields = ori_api_alloc(job, count * sizeof *fields, NULL);
    if (fields == NULL) {
        return NULL;
    }
    for (count = 0; count < key_count; count++) {
        fields[count] = key_field(sides[0], count);
    }
    inputs->side_column = count;
    fields[count++] = (oriel_field){"side", ORIEL_INT64};
    for (size_t side = 0; side < 2; side++) {
        inputs->first_columns[side] = count;
        for (size_t i = 0; i < sides[side]->input.count; i++) {
            fields[count++] = sides[side]->input.fields[i];
        }
    }
    oriel_spec *spec = ori_job_spec(job, (schema){fields, count});
    for (size_t i = 0; spec != NULL && i < key_count; i++) {
        spec->def.key_columns[spec->def.key_count++] = i;
    }
    ori_spec_use_timestamps(spec);
    return spec;
}

oriel_stream *oriel_stream_connect(oriel_stream *first, oriel_stream *second,
                                   const oriel_process_ops *function, void *user)
{
    oriel_stream *const both[] = {first, second};
    if (!ori_job_has_streams(both, 2)) {
        return NULL;
    }
    oriel_job *job = first->job;
    const definition *const sides[] = {&first->shape->def, &second->shape->def};
    if (!ori_job_require(job, have_same_keys(sides[0], sides[1]),
                         "connected streams need keys of the same types, or no keys")) {
        return NULL;
    }
    function_inputs inputs;
    oriel_spec *spec = wide_spec(job, sides, &inputs);
    constants *same = ori_api_alloc(job, sizeof *same, NULL);
    widening *how = ori_api_alloc(job, 2 * sizeof *how, NULL);
    if (spec == NULL || same == NULL || how == NULL) {
        return NULL;
    }
    for (size_t row = 0; row < CHUNK_ROWS; row++) {
        same->ones[row] = same->all_null[row] = 1;
    }
    const schema rows = spec->def.input;
    stream *wide[2];
    for (size_t side = 0; side < 2; side++) {
        how[side] = (widening){sides[side], rows, side, inputs.first_columns[side], same};
        wide[side] = ori_stream_map(both[side]->inner, rows.count, widen, &how[side]);
    }
    ori_spec_process_function(spec, function, user, &inputs);
    return ori_job_operator(job, ori_stream_union(wide, 2, COMBINE_TWO_INPUTS, NO_ORIGINS), spec);
}
