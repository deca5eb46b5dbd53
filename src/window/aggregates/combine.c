/* Reduce and fold. The state is a row that it owns, or NULL before the first input. */
#include "base/row.h"
#include "window/aggregates/aggregate.h"
#include "window/user_state.h"

static bool has_text(const oriel_value *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (row[i].type == ORIEL_TEXT) {
            return true;
        }
    }
    return false;
}

/* `row` may borrow text from the row that it replaces. */
static oriel_status replace(const aggregator *self, oriel_value **kept, const oriel_value *row)
{
    size_t count = self->def->results.count;
    if (*kept != NULL && !has_text(*kept, count) && !has_text(row, count)) {
        memcpy(*kept, row, count * sizeof *row);
        return ORIEL_OK;
    }
    oriel_value *copy = ori_row_copy(self->tools->mem, row, count);
    if (copy == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    ori_row_free(self->tools->mem, *kept, count);
    *kept = copy;
    return ORIEL_OK;
}

static oriel_status take_in(const aggregator *self, oriel_value **kept, const oriel_value *row)
{
    const aggregate_def *def = self->def;
    const oriel_value *before = *kept != NULL ? *kept : def->initial;
    if (before == NULL) {
        return replace(self, kept, row);
    }
    oriel_error *err = self->tools->err;
    oriel_value *total = memcpy(self->tools->total, before, def->results.count * sizeof *total);
    ORI_TRY(ori_callback_status(def->combine(def->user, total, row), self->kind->name, err));
    ORI_TRY(ori_row_check(def->results.fields, def->results.count, total, ORIEL_ERR_CALLBACK, err));
    return replace(self, kept, total);
}

static oriel_status combine_add(const aggregator *self, const updates *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        ori_row_from_chunk(batch->input, batch->rows[i], self->tools->row);
        ORI_TRY(take_in(self, (oriel_value **)(batch->accumulators[i] + self->offset),
                        self->tools->row));
    }
    return ORIEL_OK;
}

static oriel_status reduce_merge(const aggregator *self, void *into, const void *from)
{
    const oriel_value *other = *(oriel_value *const *)from;
    return other == NULL ? ORIEL_OK : take_in(self, into, other);
}

static oriel_status combine_result(const aggregator *self, const void *state, oriel_value *out)
{
    const oriel_value *kept = *(oriel_value *const *)state;
    const oriel_value *row = kept != NULL ? kept : self->def->initial;
    for (size_t i = 0; i < self->def->results.count; i++) {
        out[i] = row != NULL ? row[i] : (oriel_value){.type = ORIEL_NULL};
    }
    return ORIEL_OK;
}

static void combine_release(const aggregator *self, void *state)
{
    ori_row_free(self->tools->mem, *(oriel_value **)state, self->def->results.count);
}

static void combine_save(const aggregator *self, const void *state, wire_writer *out)
{
    const oriel_value *kept = *(oriel_value *const *)state;
    ori_wire_put_count(out, kept != NULL);
    if (kept != NULL) {
        ori_wire_put_row(out, kept, self->def->results.count);
    }
}

static oriel_status combine_load(const aggregator *self, void *state, wire_reader *in)
{
    if (ori_wire_count(in) == 0) {
        return ORIEL_OK;
    }
    ori_wire_row(in, self->def->results.fields, self->def->results.count, self->tools->total);
    return replace(self, state, self->tools->total);
}

#define COMBINE_MEMBERS                                                                \
    .state_size = sizeof(oriel_value *), .add = combine_add, .result = combine_result, \
    .release = combine_release, .save = combine_save, .load = combine_load

const aggregate_kind ori_reduce = {.name = "reduce", .merge = reduce_merge, COMBINE_MEMBERS};
const aggregate_kind ori_fold = {.name = "fold", COMBINE_MEMBERS};
