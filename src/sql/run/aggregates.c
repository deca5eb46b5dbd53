/* The operators over one input: aggregation, ranks, and sessions that keep their rows. */
#include "sql/run/builder.h"

/* ---- Aggregation ---- */

static total_rule *watch_total(sql_job *job, const fold *one)
{
    watched_total *total = ori_job_alloc(job, sizeof *total);
    if (total == NULL) {
        return NULL;
    }
    total->rule.type = type_of_slot(job, one->slot);
    total->where = one->where;
    push(job, &job->totals, total);
    return &total->rule;
}

static void describe_fold(sql_job *job, oriel_spec *spec, operator_input *input, const fold *one)
{
    size_t *column = ori_job_alloc(job, sizeof *column);
    collection_rule *values = ori_job_alloc(job, sizeof *values);
    sorted_column *order = ori_job_alloc(job, sizeof *order);
    total_rule *total = one->kind == FOLD_TOTAL ? watch_total(job, one) : NULL;
    if (is_broken(job)) {
        return;
    }
    *column = ori_add_input_column(job, input, one->argument);
    if (one->kind == FOLD_BUILT_IN) {
        oriel_spec_aggregate(spec, one->code,
                             *column == NO_COLUMN ? NULL : ori_column_name(*column).text, NULL);
    } else if (one->kind == FOLD_TOTAL && !one->is_distinct) {
        ori_spec_total(spec, total, *column);
    } else {
        const size_t presence =
            total != NULL ? *column : ori_add_input_column(job, input, one->presence);
        *order = (sorted_column){ori_add_input_column(job, input, one->order.value),
                                 .is_descending = one->order.is_descending};
        *values = (collection_rule){column,
                                    1,
                                    presence,
                                    order,
                                    one->order.value != NULL,
                                    .is_distinct = one->is_distinct,
                                    .total = total};
        ori_spec_collection(spec, values);
    }
}

flow ori_build_aggregate(sql_job *job, const plan_node *node)
{
    operator_input input = ori_input_by_keys(job, node);
    ORI_ARRAY(fold) needed = {0};
    for (size_t i = 0; i < node->folds.count; i++) {
        const fold *one = &node->folds.items[i];
        if (ori_node_needs(node, one->slot)) {
            (void)ori_add_input_column(job, &input, one->argument);
            (void)ori_add_input_column(job, &input, one->presence);
            (void)ori_add_input_column(job, &input, one->order.value);
            push(job, &needed, *one);
        }
    }
    if (needed.count == 0) {
        push(job, &needed, ((fold){FOLD_BUILT_IN, ORIEL_COUNT, .slot = NO_SLOT}));
    }
    oriel_spec *spec = ori_spec_for(job, &input);
    for (size_t i = 0; i < needed.count; i++) {
        describe_fold(job, spec, &input, &needed.items[i]);
    }
    flow out = ori_run_windows(job, node, &input, spec);
    for (size_t i = 0; i < needed.count; i++) {
        push(job, &out.slots, needed.items[i].slot);
    }
    return out;
}

/* ---- Rows that are kept ---- */

flow ori_build_kept_rows(sql_job *job, const plan_node *node)
{
    const flow in = input_of(job, node, 0);
    operator_input input = ori_input_by_keys(job, node);
    ORI_ARRAY(size_t) slots = {0};
    ORI_ARRAY(size_t) columns = {0};
    for (size_t i = 0; i < in.slots.count; i++) {
        if (ori_node_needs(node, in.slots.items[i])) {
            push(job, &slots, in.slots.items[i]);
            push(job, &columns,
                 ori_add_input_column(job, &input, ori_slot_expression(job, in.slots.items[i])));
        }
    }
    if (columns.count == 0) {
        push(job, &slots, NO_SLOT);
        push(job, &columns, input.time_column);
    }
    const bool is_rank = node->kind == NODE_RANK;
    push(job, &slots, is_rank ? node->first_slot : NO_SLOT);
    ORI_ARRAY(sorted_column) order = {0};
    for (size_t i = 0; i < node->order.count; i++) {
        const sort_key *by = &node->order.items[i];
        const size_t column = ori_add_input_column(job, &input, by->value);
        push(job, &order, ((sorted_column){column, by->is_descending, by->has_nulls_last}));
    }
    collection_rule *rule = ori_job_alloc(job, sizeof *rule);
    if (rule == NULL) {
        return (flow){0};
    }
    *rule = (collection_rule){columns.items,
                              columns.count,
                              NO_COLUMN,
                              order.items,
                              order.count,
                              node->latest_wins,
                              .most_rows = is_rank ? (size_t)node->most_rows : 0};
    oriel_spec *spec = ori_spec_for(job, &input);
    ori_spec_collection(spec, rule);
    flow packed = ori_run_windows(job, node, &input, spec);
    push(job, &packed.slots, NO_SLOT);
    return ori_unpack_rows(job, &packed, slots.items, columns.count);
}
