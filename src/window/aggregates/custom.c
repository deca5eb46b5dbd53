/* The user's own aggregate. */
#include "base/row.h"
#include "window/aggregates/aggregate.h"
#include "window/user_state.h"

static oriel_status custom_add(const aggregator *self, const updates *batch)
{
    const aggregate_def *def = self->def;
    oriel_value *row = self->tools->row;
    for (size_t i = 0; i < batch->count; i++) {
        ori_row_from_chunk(batch->input, batch->rows[i], row);
        ORI_TRY(
            ori_callback_status(def->ops.add(def->user, batch->accumulators[i] + self->offset, row),
                                "an aggregate's add", self->tools->err));
    }
    return ORIEL_OK;
}

static oriel_status custom_merge(const aggregator *self, void *into, const void *from)
{
    return ori_callback_status(self->def->ops.merge(self->def->user, into, from),
                               "an aggregate's merge", self->tools->err);
}

static oriel_status custom_result(const aggregator *self, const void *state, oriel_value *out)
{
    const aggregate_def *def = self->def;
    oriel_error *err = self->tools->err;
    memset(out, 0, def->results.count * sizeof *out);
    ORI_TRY(
        ori_callback_status(def->ops.result(def->user, state, out), "an aggregate's result", err));
    return ori_row_check(def->results.fields, def->results.count, out, ORIEL_ERR_CALLBACK, err);
}

static void custom_release(const aggregator *self, void *state)
{
    ori_state_release(&self->def->state, state);
}

static void custom_save(const aggregator *self, const void *state, wire_writer *out)
{
    ori_state_save(&self->def->state, state, out);
}

static oriel_status custom_load(const aggregator *self, void *state, wire_reader *in)
{
    return ori_state_load(&self->def->state, state, in, self->tools->err);
}

const aggregate_kind ori_custom_aggregate = {
    .name = "custom",
    .add = custom_add,
    .merge = custom_merge,
    .result = custom_result,
    .release = custom_release,
    .save = custom_save,
    .load = custom_load,
};
