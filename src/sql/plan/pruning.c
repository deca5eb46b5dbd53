/* Works back from the sinks to what each node must give. */
#include "sql/plan/plan.h"

static void need(plan_node *node, size_t slot)
{
    node->needs[slot / 64] |= UINT64_C(1) << slot % 64;
}

/* Accepts NULL. */
static void need_columns(plan_node *node, const expression *value)
{
    if (value != NULL && value->kind == EXPRESSION_COLUMN) {
        need(node, value->column);
    }
    for (size_t i = 0; value != NULL && i < value->operand_count; i++) {
        need_columns(node, value->operands[i]);
    }
}

static void need_all(plan_node *node, const expression_list *values)
{
    for (size_t i = 0; i < values->count; i++) {
        need_columns(node, values->items[i]);
    }
}

static void need_placement(plan_node *input, const placement *at)
{
    need_columns(input, at->time);
    need_columns(input, at->attached_start);
}

static void prune_join(plan_node *node)
{
    need_columns(node, node->join.residue);
    for (size_t i = 0; i < 2; i++) {
        const join_side *side = &node->join.sides[i];
        plan_node *input = node->inputs.items[i];
        need_all(input, &side->keys);
        need_placement(input, &side->at);
        need_columns(input, side->expiry);
        for (size_t k = 0; k < side->columns.count; k++) {
            const slot_value *column = &side->columns.items[k];
            need_columns(input, ori_node_needs(node, column->slot) ? column->value : NULL);
        }
    }
}

static void prune_union(plan_node *node)
{
    for (size_t i = 0; i < node->branches.count; i++) {
        const slot_value *column = &node->branches.items[i];
        need_columns(node->inputs.items[i / node->slot_count],
                     ori_node_needs(node, column->slot) ? column->value : NULL);
    }
}

static void prune_reader(plan_node *node, plan_node *input, size_t word_count)
{
    for (size_t i = 0; node->kind >= NODE_FILTER && i < word_count; i++) {
        input->needs[i] |= node->needs[i];
    }
    need_columns(input, node->value);
    need_placement(input, &node->at);
    for (size_t i = 0; i < node->keys.count; i++) {
        need_columns(input, node->keys.items[i].value);
    }
    for (size_t i = 0; i < node->order.count; i++) {
        need_columns(input, node->order.items[i].value);
    }
    for (size_t i = 0; i < node->folds.count; i++) {
        const fold *one = &node->folds.items[i];
        if (ori_node_needs(node, one->slot)) {
            need_columns(input, one->argument);
            need_columns(input, one->presence);
            need_columns(input, one->order.value);
        }
    }
}

static void prune_node(plan_node *node, size_t word_count)
{
    if (node->window_time.value != NULL && ori_node_needs(node, node->window_time.slot)) {
        need_columns(node, node->window_time.value);
    }
    if (node->kind == NODE_SCAN) {
        need_columns(node, node->scan.time.value);
        need_columns(node, node->scan.watermark);
    } else if (node->kind == NODE_JOIN) {
        prune_join(node);
    } else if (node->kind == NODE_UNION) {
        prune_union(node);
    } else if (node->kind != NODE_ONE_ROW) {
        prune_reader(node, node->inputs.items[0], word_count);
    }
}

static bool list_node(plan *job, pool *store, plan_node *node, size_t word_count)
{
    if (node->needs != NULL) {
        return true;
    }
    bool is_listed = (node->needs = ori_pool_alloc(store, word_count * sizeof(uint64_t))) != NULL;
    for (size_t i = 0; is_listed && i < node->inputs.count; i++) {
        is_listed = list_node(job, store, node->inputs.items[i], word_count);
    }
    node->position = job->nodes.count;
    return is_listed && ori_pool_push(store, &job->nodes, node);
}

bool ori_plan_prune(plan *job, pool *store)
{
    const size_t word_count = job->slots.count / 64 + 1;
    for (size_t i = 0; i < job->sinks.count; i++) {
        const plan_sink *sink = &job->sinks.items[i];
        if (!list_node(job, store, sink->input, word_count)) {
            return false;
        }
        need_all(sink->input, &sink->values);
    }
    for (size_t i = job->nodes.count; i-- > 0;) {
        prune_node(job->nodes.items[i], word_count);
    }
    return true;
}
