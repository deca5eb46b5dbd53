/* Builds a join from what its conditions have made of it. */
#include "base/time_math.h"
#include "sql/run/builder.h"
#include "stream/join/join.h"

typedef ORI_ARRAY(size_t) column_list;

static lone_rows lone_rows_of(join_kind kind, size_t side)
{
    if (kind == JOIN_FULL || kind == (side == 0 ? JOIN_LEFT : JOIN_RIGHT)) {
        return UNMATCHED_ROWS;
    }
    return side == 1           ? NO_LONE_ROWS
           : kind == JOIN_ANTI ? UNMATCHED_ROWS
           : kind == JOIN_SEMI ? MATCHED_ROWS
                               : NO_LONE_ROWS;
}

static void add_column(sql_job *job, operator_input *input, column_list *list,
                       const expression *value)
{
    const size_t column = ori_add_input_column(job, input, value);
    push(job, list, column);
}

static const expression *expiry_of(sql_job *job, const join_node *join, size_t side)
{
    const join_side *own = &join->sides[side];
    return join->is_windowed     ? own->at.time
           : own->expiry != NULL ? own->expiry
                                 : ori_constant_expression(job, ori_plain_type(ORIEL_INT64),
                                                           oriel_int64_value(ORIEL_TIME_MAX));
}

/* Adds the side's slots to `pairs`. */
static join_input build_side(sql_job *job, const plan_node *node, size_t side, flow *pairs)
{
    const join_node *join = &node->join;
    const join_side *own = &join->sides[side];
    operator_input input = {0};
    column_list keys = {0};
    for (size_t i = 0; i < own->keys.count; i++) {
        add_column(job, &input, &keys, own->keys.items[i]);
    }
    if (join->is_keyed_by_start) {
        add_column(job, &input, &keys, own->at.attached_start);
    }
    const size_t expiry_column = ori_add_input_column(job, &input, expiry_of(job, join, side));
    column_list columns = {0};
    column_list slots = {0};
    for (size_t i = 0; i < own->columns.count; i++) {
        const slot_value *column = &own->columns.items[i];
        if (ori_node_needs(node, column->slot)) {
            add_column(job, &input, &columns, column->value);
            push(job, &slots, column->slot);
            push(job, &pairs->slots, column->slot);
        }
    }
    const flow in = input_of(job, node, side);
    stream *rows = ori_project(job, &in, &input.columns);
    return (join_input){
        join->is_windowed ? ori_watermarks_into(job, own->at.windows, rows) : rows,
        keys.items,
        expiry_column,
        columns.items,
        {ori_fields_of_slots(job, slots.items, slots.count), slots.count},
        lone_rows_of(join->kind, side),
    };
}

static int64_t hold_back(void *join, size_t thread, int64_t watermark_ms)
{
    (void)thread;
    const int64_t held_ms =
        ori_subtract_saturating(watermark_ms, ((const join_node *)join)->delay_ms);
    return ori_max(held_ms, ORIEL_TIME_MIN + 1);
}

flow ori_build_join(sql_job *job, const plan_node *node)
{
    const join_node *join = &node->join;
    flow pairs = {.has_copies = join->is_windowed};
    join_options options = {.key_count = join->sides[0].keys.count + join->is_keyed_by_start,
                            .has_windows = join->is_windowed,
                            .omits_pairs = join->kind == JOIN_SEMI || join->kind == JOIN_ANTI,
                            .kept = ori_origins(job)};
    for (size_t side = 0; side < 2; side++) {
        options.sides[side] = build_side(job, node, side, &pairs);
    }
    /* Where no row stands alone, a filter can test the pairs, and on any thread. */
    const expression *residue = join->residue;
    if (residue != NULL && join->kind != JOIN_INNER) {
        options.test = ori_evaluators_filter;
        options.user = ori_evaluators_for(job, &pairs, &(expression_list){&residue, 1, 1});
    }
    stream *results = is_broken(job) ? NULL : ori_stream_join(&options);
    if (results == NULL) {
        return (flow){0};
    }
    ori_stream_name(results, ori_step_name(job, node));
    if (join->is_windowed) {
        ori_watch_late_rows(job, results,
                            input_of(job, node, 0).has_copies || input_of(job, node, 1).has_copies);
        pairs.rows = ori_watermarks_out_of(job, join->sides[0].at.windows, results);
    } else {
        pairs.rows = ori_stream_map_watermarks(results, hold_back, (void *)join);
    }
    return residue == NULL || options.test != NULL ? pairs : ori_filter(job, &pairs, residue);
}
