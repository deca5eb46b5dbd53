/* The planner's memory and limits, and the making of nodes and slots. */
#include "sql/plan/planner.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_WARNINGS = 20,
    MOST_SLOTS = 50000,
    MOST_WORK = 20 * 1000 * 1000,
    MOST_BYTES = 256 << 20,
};

void ori_advise(planner *p, const char *advice)
{
    const size_t used = strlen(p->err->message);
    (void)snprintf(p->err->message + used, sizeof p->err->message - used, "\n%s", advice);
}

void ori_warn(planner *p, const oriel_error *warning)
{
    bool is_new = p->script->warnings.count < MOST_WARNINGS;
    for (size_t i = 0; is_new && i < p->script->warnings.count; i++) {
        is_new = strcmp(p->script->warnings.items[i], warning->message) != 0;
    }
    const size_t size = strlen(warning->message) + 1;
    char *text = is_new ? ori_plan_alloc(p, size) : NULL;
    if (text != NULL) {
        append(p, &p->script->warnings, memcpy(text, warning->message, size));
    }
}

bool ori_lack_memory(planner *p)
{
    p->status = failed(p) ? p->status : ori_fail_nomem(p->err);
    return false;
}

void *ori_plan_alloc(planner *p, size_t size)
{
    void *block = failed(p) ? NULL : ori_pool_alloc(p->store, size);
    if (block == NULL) {
        (void)ori_lack_memory(p);
    }
    return block;
}

void ori_charge(planner *p, size_t work, place where)
{
    p->work += work;
    if (p->work > MOST_WORK || p->store->mem.used > MOST_BYTES) {
        reject(p, where, "the script is too large to plan, with its views written out; split it");
    }
}

plan_node *ori_new_node(planner *p, node_kind kind, plan_node *input, place where)
{
    if (++p->job->node_count > MOST_NODES) {
        reject(p, where, "the job has more than %d steps, the limit", MOST_NODES);
    }
    plan_node *node = ori_plan_alloc(p, sizeof *node);
    if (node == NULL) {
        return NULL;
    }
    *node = (plan_node){kind, where, .watermark_slot = NO_SLOT};
    if (input != NULL) {
        append(p, &node->inputs, input);
    }
    return failed(p) ? NULL : node;
}

const expression *ori_new_slot(planner *p, slot_info info, place where)
{
    ori_charge(p, 1, where);
    if (p->job->slots.count == MOST_SLOTS) {
        reject(p, where, "the job has more than %d columns in all, the limit", MOST_SLOTS);
    }
    const expression *value =
        ori_column_expression(p->store, p->job->slots.count, info.type, where);
    append(p, &p->job->slots, info);
    return ori_made(p, ORIEL_OK, &value);
}

slot_info ori_slot_of(const planner *p, const expression *value)
{
    if (ori_is_call_of(value, "proctime")) {
        return (slot_info){.time = PROCESSING_TIME};
    }
    return value->kind == EXPRESSION_COLUMN && !failed(p) ? p->job->slots.items[value->column]
                                                          : (slot_info){0};
}

void ori_fix_volatile_columns(planner *p, relation *rows)
{
    for (size_t i = 0; i < rows->columns.count && !failed(p); i++) {
        const expression *value = rows->columns.items[i].value;
        const bool is_drawn = ori_is_volatile(value) && ori_slot_of(p, value).time == NO_TIME;
        plan_node *draw = is_drawn ? ori_new_node(p, NODE_DRAW, rows->node, value->where) : NULL;
        if (draw != NULL) {
            rows->columns.items[i].value =
                ori_new_slot(p, (slot_info){value->type, .maker = draw}, value->where);
            draw->value = value;
            draw->first_slot = rows->columns.items[i].value->column;
            rows->node = draw;
        }
    }
}

void ori_add_column(planner *p, relation *to, named_column column)
{
    ori_charge(p, 1, p->job->where);
    if (to->columns.count == MOST_COLUMNS) {
        reject(p, p->job->where, "a table here has more than %d columns, the limit", MOST_COLUMNS);
    }
    append(p, &to->columns, column);
}
