/* Nodes that order rows: ROW_NUMBER in each window, with the condition that bounds it; and time. */
#include <string.h>

#include "base/time_math.h"
#include "sql/plan/planner.h"

static void add_sort_key(const name_scope *names, const item_syntax *key, plan_node *node)
{
    const expression *value = ori_plan_expression(names, key->value, TYPE_ANY);
    if (ori_is_composite(value->type)) {
        reject(names->p, key->where, "oriel does not support ORDER BY a ROW, ARRAY or MAP");
    }
    append(names->p, &node->order, ((sort_key){value, key->is_descending, key->has_nulls_last}));
}

const expression *ori_plan_over(const name_scope *names, const syntax *call)
{
    planner *p = names->p;
    const bool is_lag = strcasecmp(call->name, "LAG") == 0;
    if (!is_lag && (strcasecmp(call->name, "ROW_NUMBER") != 0 || call->operand_count > 0)) {
        reject(p, call->where, "oriel does not support %s with OVER; it has ROW_NUMBER() and LAG",
               ori_quote_string(call->name).text);
    } else if (names->ranks == NULL) {
        reject(p, call->where, "OVER cannot stand in %s; select it, and test it outside",
               names->clause);
    } else if (call->over->order == NULL) {
        reject(p, call->where, "OVER needs ORDER BY");
    }
    rank_call *rank = ori_plan_alloc(p, sizeof *rank);
    plan_node *node = ori_new_node(p, is_lag ? NODE_LAG : NODE_RANK, NULL, call->where);
    if (rank == NULL || node == NULL || names->ranks == NULL) {
        return ori_make_null(p, (data_type){0}, call->where);
    }
    name_scope inside = *names;
    inside.ranks = NULL;
    inside.outer = NULL;
    inside.clause = "OVER";
    for (const item_syntax *key = call->over->partition; key != NULL; key = key->next) {
        const expression *value = ori_plan_expression(&inside, key->value, TYPE_ANY);
        append(p, &rank->partition, value);
    }
    for (const item_syntax *key = call->over->order; key != NULL; key = key->next) {
        add_sort_key(&inside, key, node);
    }
    rank->node = node;
    rank->next = *names->ranks;
    *names->ranks = rank;
    if (is_lag) {
        return ori_start_lag(&inside, call, node);
    }
    const expression *number =
        ori_new_slot(p, (slot_info){ori_plain_type(ORIEL_INT64), .maker = node}, call->where);
    node->first_slot = number->column;
    node->most_rows = -1;
    return number;
}

static void group_rank(planner *p, rank_call *rank, const grouping *group)
{
    for (size_t i = 0; i < rank->partition.count; i++) {
        rank->partition.items[i] = ori_grouped(p, group, rank->partition.items[i]);
    }
    for (size_t i = 0; i < rank->node->order.count; i++) {
        sort_key *key = &rank->node->order.items[i];
        key->value = ori_grouped(p, group, key->value);
    }
    if (rank->node->value != NULL) {
        rank->node->value = ori_grouped(p, group, rank->node->value);
    }
}

static void place_rank(planner *p, const rank_call *rank)
{
    plan_node *node = rank->node;
    const expression_list *partition = &rank->partition;
    size_t start;
    size_t end;
    if (!ori_find_bounds(p, partition, &start, &end)) {
        reject(p, node->where,
               "oriel does not support ROW_NUMBER outside a window, where a later row can change "
               "the result; put window_start and window_end, both unchanged, in PARTITION BY");
        return;
    }
    node->at = ori_attached_placement(p, partition->items[start], partition->items[end]);
    expression_list reads = {0};
    for (size_t i = 0; i < partition->count; i++) {
        if (i != start && i != end) {
            append(p, &node->keys, ((slot_value){NO_SLOT, partition->items[i]}));
            append(p, &reads, partition->items[i]);
        }
    }
    for (size_t i = 0; i < node->order.count; i++) {
        append(p, &reads, node->order.items[i].value);
    }
    const plan_node *maker = ori_slot_of(p, partition->items[end]).maker;
    if (!failed(p) && node->at.windows->form != FORM_SESSION &&
        ori_absorb_windows(p, node, partition->items[end], &reads)) {
        node->at = maker->at;
        node->window_time = maker->window_time;
    }
}

plan_node *ori_finish_ranks(planner *p, rank_call *ranks, plan_node *input, const grouping *group)
{
    for (rank_call *rank = ranks; rank != NULL && !failed(p); rank = rank->next) {
        if (group != NULL) {
            group_rank(p, rank, group);
        }
        append(p, &rank->node->inputs, input);
        if (!failed(p) && rank->node->kind == NODE_LAG) {
            ori_finish_lag(p, rank->node, &rank->partition);
        } else if (!failed(p)) {
            place_rank(p, rank);
        }
        input = rank->node;
    }
    return input;
}

/* ---- The order of time ---- */

plan_node *ori_add_sorter(planner *p, plan_node *input, const expression *time)
{
    static const windowing instants = {FORM_TUMBLE, 1, .step_ms = 1};
    plan_node *sorter = ori_new_node(p, NODE_RANK, input, time->where);
    if (sorter != NULL) {
        sorter->at = (placement){&instants, NULL, time, NO_SLOT, NO_SLOT};
        sorter->first_slot = NO_SLOT;
    }
    return sorter;
}

plan_node *ori_plan_order(planner *p, const relation *selected, const item_syntax *order)
{
    const name_scope names = {p, selected, .clause = "ORDER BY"};
    bool is_selected = false;
    for (size_t i = 0; order->value->kind == SYNTAX_NAME && i < selected->columns.count; i++) {
        is_selected |= strcmp(selected->columns.items[i].name, order->value->name) == 0;
    }
    const expression *time =
        is_selected ? ori_plan_column(&names, &(name_part){order->value->name, order->where, NULL})
                    : ori_make_null(p, (data_type){0}, order->where);
    if (ori_slot_of(p, time).bound != WINDOW_TIME || !ori_slot_of(p, time).is_punctual ||
        order->is_descending) {
        reject(
            p, order->where,
            "oriel does not support ORDER BY, unless it starts with the selected window_time of an "
            "aggregation; results come window by window, and ROW_NUMBER ranks those of one");
    }
    plan_node *sorter = ori_add_sorter(p, selected->node, time);
    for (const item_syntax *key = order->next; sorter != NULL && key != NULL; key = key->next) {
        add_sort_key(&names, key, sorter);
    }
    return sorter;
}

/* ---- Bounds ---- */

static bool is_rank(const expression *value, size_t slot)
{
    return value->kind == EXPRESSION_COLUMN && value->column == slot;
}

static bool is_integer(const expression *value)
{
    return value->kind == EXPRESSION_CONSTANT && ori_integer_bits(value->type) != 0;
}

/* The highest rank for which the condition may hold. */
static int64_t highest_rank(const expression *condition, size_t slot)
{
    expression *const *operands = condition->operands;
    if (condition->kind == EXPRESSION_AND || condition->kind == EXPRESSION_OR) {
        int64_t highest = highest_rank(operands[0], slot);
        for (size_t i = 1; i < condition->operand_count; i++) {
            const int64_t other = highest_rank(operands[i], slot);
            highest = condition->kind == EXPRESSION_AND ? ori_min(highest, other)
                                                        : ori_max(highest, other);
        }
        return highest;
    }
    if (condition->kind == EXPRESSION_IN && is_rank(operands[0], slot)) {
        return condition->values[condition->value_count - 1].integer;
    }
    for (size_t side = 0; condition->operand_count == 2 && side < 2; side++) {
        if (!is_rank(operands[side], slot) || !is_integer(operands[1 - side])) {
            continue;
        }
        const int64_t bound = operands[1 - side]->values[0].integer;
        if (ori_is_call_of(condition, "=") || ori_is_call_of(condition, side == 0 ? "<=" : ">=")) {
            return bound;
        }
        if (ori_is_call_of(condition, side == 0 ? "<" : ">")) {
            return ori_max(bound, 1) - 1;
        }
    }
    return INT64_MAX;
}

plan_node *ori_bound_rank(planner *p, plan_node *input, const expression *condition)
{
    if (failed(p) ||
        (input->kind != NODE_RANK && input->kind != NODE_FILTER && input->kind != NODE_DRAW)) {
        return input;
    }
    plan_node *below = input->inputs.items[0];
    const int64_t highest = input->kind == NODE_RANK && input->most_rows < 0
                                ? highest_rank(condition, input->first_slot)
                                : INT64_MAX;
    below = input->kind != NODE_RANK ? ori_bound_rank(p, below, condition) : below;
    plan_node *copy = highest == INT64_MAX && below == input->inputs.items[0]
                          ? NULL
                          : ori_new_node(p, input->kind, below, input->where);
    if (copy == NULL) {
        return input;
    }
    plan_node model = *input;
    model.inputs = copy->inputs;
    *copy = model;
    if (copy->kind == NODE_RANK) {
        const sort_key *first = &copy->order.items[0];
        copy->most_rows = ori_max(highest, 1);
        /* Flink deduplicates by replacing, where Top-N keeps the first of rows that tie. */
        copy->latest_wins = highest == 1 && copy->order.count == 1 && first->is_descending &&
                            ori_slot_of(p, first->value).time != NO_TIME;
    }
    return copy;
}
