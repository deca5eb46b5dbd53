/*
 * A join is one operator over the union of its sides. A row has the columns of both, with NULL for
 * those of the other side.
 */
#include "base/time_math.h"
#include "sql/run/builder.h"

typedef struct join_builder {
    sql_job *job;
    const plan_node *node;
    expression_list values[2]; /* that each side gives its slots */
    join_columns columns;
    operator_input inputs[2];
} join_builder;

static const expression *integer(sql_job *job, int64_t value)
{
    return ori_constant_expression(job, ori_plain_type(ORIEL_INT64), oriel_int64_value(value));
}

static const expression *null_of(sql_job *job, data_type type)
{
    return ori_constant_expression(job, type, (oriel_value){0});
}

/* A side has at least one column, so that its rows can be counted. */
static void choose_columns(join_builder *b, size_t side)
{
    sql_job *job = b->job;
    const slot_values *all = &b->node->join.sides[side].columns;
    for (size_t i = 0; i < all->count; i++) {
        if (ori_node_needs(b->node, all->items[i].slot)) {
            push(job, &b->columns.pair.slots, all->items[i].slot);
            push(job, &b->values[side], all->items[i].value);
        }
    }
    if (b->values[side].count == 0) {
        push(job, &b->columns.pair.slots, NO_SLOT);
        push(job, &b->values[side], integer(job, 0));
    }
    b->columns.widths[side] = b->values[side].count;
}

/* After the keys and any time come `first` and `second`, and then the columns of both sides. */
static stream *widen(join_builder *b, size_t side, const expression *first,
                     const expression *second)
{
    sql_job *job = b->job;
    const join_side *own = &b->node->join.sides[side];
    operator_input *input = &b->inputs[side];
    *input = ori_operator_input(job, &own->keys, &own->at);
    push(job, &input->columns, first);
    push(job, &input->columns, second);
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < b->values[k].count; i++) {
            const expression *value = b->values[k].items[i];
            push(job, &input->columns, k == side ? value : null_of(job, value->type));
        }
    }
    const flow in = input_of(job, b->node, side);
    return ori_project(job, &in, &input->columns);
}

static flow unite(const join_builder *b, stream *left, stream *right)
{
    stream *const sides[] = {left, right};
    return (flow){ori_stream_union(sides, 2, COMBINE_TWO_INPUTS, ori_origins(b->job)),
                  .has_copies = input_of(b->job, b->node, 0).has_copies ||
                                input_of(b->job, b->node, 1).has_copies};
}

/* The operator collects the rows of each side, and a stage after it pairs them. */
static flow join_windows(join_builder *b)
{
    sql_job *job = b->job;
    const expression *present = integer(job, 1);
    const expression *absent = null_of(job, ori_plain_type(ORIEL_INT64));
    stream *left = widen(b, 0, present, absent);
    const flow both = unite(b, left, widen(b, 1, absent, present));
    const operator_input *input = &b->inputs[0];
    oriel_spec *spec = ori_spec_for(job, input);
    size_t next_column = input->time_column + 3;
    for (size_t side = 0; side < 2; side++) {
        const size_t width = b->columns.widths[side];
        size_t *columns = ori_job_alloc(job, width * sizeof *columns);
        collection_rule *rule = ori_job_alloc(job, sizeof *rule);
        if (columns == NULL || rule == NULL) {
            break;
        }
        for (size_t i = 0; i < width; i++) {
            columns[i] = next_column++;
        }
        *rule = (collection_rule){columns, width, .presence = input->time_column + 1 + side};
        ori_spec_collection(spec, rule);
    }
    flow packed = ori_run_windows(job, b->node, &b->node->join.sides[0].at, input, both, spec);
    push(job, &packed.slots, NO_SLOT);
    push(job, &packed.slots, NO_SLOT);
    return ori_pair_rows(job, b->node, &packed, b->node->join.sides[0].keys.count, &b->columns);
}

static int64_t hold_back(void *join, size_t thread, int64_t watermark_ms)
{
    (void)thread;
    const int64_t held_ms =
        ori_subtract_saturating(watermark_ms, ((const join_node *)join)->delay_ms);
    return ori_max(held_ms, ORIEL_TIME_MIN + 1);
}

static flow join_held_rows(join_builder *b)
{
    sql_job *job = b->job;
    const join_node *join = &b->node->join;
    stream *sides[2];
    for (size_t side = 0; side < 2; side++) {
        const expression *expiry = join->sides[side].expiry;
        sides[side] = widen(b, side, integer(job, (int64_t)side),
                            expiry != NULL ? expiry : integer(job, ORIEL_TIME_MAX));
    }
    const flow both = unite(b, sides[0], sides[1]);
    oriel_spec *spec = ori_spec_for(job, &b->inputs[0]);
    ori_spec_held_rows(job, spec, b->inputs[0].key_count, &b->columns);
    flow pairs = b->columns.pair;
    pairs.rows = ori_run_operator(job, b->node, both.rows, spec);
    pairs.rows = ori_stream_map_watermarks(pairs.rows, hold_back, (void *)join);
    return join->residue == NULL ? pairs : ori_filter(job, &pairs, join->residue);
}

flow ori_build_join(sql_job *job, const plan_node *node)
{
    join_builder b = {.job = job, .node = node};
    choose_columns(&b, 0);
    choose_columns(&b, 1);
    return is_broken(job)           ? (flow){0}
           : node->join.is_windowed ? join_windows(&b)
                                    : join_held_rows(&b);
}
