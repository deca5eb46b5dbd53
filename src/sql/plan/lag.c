/* LAG over a time attribute: a value from an earlier row of the same partition. */
#include "sql/plan/planner.h"

static int64_t read_distance(const name_scope *names, const syntax *call)
{
    if (call->operand_count < 2) {
        return 1;
    }
    const expression *distance = ori_plan_expression(names, call->operands->next, TYPE_ANY);
    if (distance->kind != EXPRESSION_CONSTANT || ori_integer_bits(distance->type) == 0 ||
        distance->values[0].type == ORIEL_NULL || distance->values[0].integer < 0) {
        reject(names->p, distance->where, "LAG goes back by a constant number of rows, from 0 up");
        return 1;
    }
    return distance->values[0].integer;
}

const expression *ori_start_lag(const name_scope *names, const syntax *call, plan_node *node)
{
    planner *p = names->p;
    const place where = call->where;
    if (call->operand_count == 0 || call->operand_count > 3) {
        reject(p, where, "LAG takes a value, and optionally a number of rows and a default");
        return ori_make_null(p, (data_type){0}, where);
    }
    node->value = ori_plan_expression(names, call->operands, TYPE_ANY);
    node->most_rows = read_distance(names, call);
    const expression *earlier =
        ori_new_slot(p, (slot_info){node->value->type, .maker = node}, where);
    const expression *is_found =
        ori_new_slot(p, (slot_info){ori_plain_type(ORIEL_BOOLEAN), .maker = node}, where);
    node->first_slot = earlier->column;
    if (call->operand_count < 3) {
        return earlier;
    }
    const expression *otherwise = ori_plan_expression(names, call->last_operand, TYPE_ANY);
    return CALL(p, where, "if", is_found, earlier, ori_make_cast(p, otherwise, earlier->type));
}

void ori_finish_lag(planner *p, plan_node *node, const expression_list *partition)
{
    const sort_key *order = node->order.items;
    const time_role role = ori_slot_of(p, order->value).time;
    if (node->order.count > 1 || order->is_descending || role == NO_TIME) {
        reject(p, order->value->where,
               "a stream has only the order of time, so this must be one time attribute, such as "
               "window_time, ascending");
    }
    for (size_t i = 0; i < partition->count; i++) {
        append(p, &node->keys, ((slot_value){NO_SLOT, partition->items[i]}));
    }
    node->order.count = 0;
    node->at.time = order->value;
    plan_node *sorter =
        role == EVENT_TIME ? ori_add_sorter(p, node->inputs.items[0], order->value) : NULL;
    if (sorter != NULL) {
        sorter->keys = node->keys;
        node->inputs.items[0] = sorter;
    }
}
