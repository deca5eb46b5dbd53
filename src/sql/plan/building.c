/* Making expressions that nobody wrote, and looking into those that are bound. */
#include <strings.h>

#include "base/time_math.h"
#include "sql/plan/planner.h"

enum {
    DEEPEST_EXPRESSION = 1000
};

const expression *ori_made(planner *p, oriel_status status, const expression *const *value)
{
    static const oriel_value null = {ORIEL_NULL, {0}};
    static const expression nothing = {EXPRESSION_CONSTANT, .values = &null, .value_count = 1};
    p->status = failed(p) ? p->status : status;
    return failed(p) || (*value == NULL && !ori_lack_memory(p)) ? &nothing : *value;
}

static binding context_of(planner *p)
{
    return (binding){p->store, .flink = &p->making};
}

const expression *ori_make_call(planner *p, place where, const char *name,
                                const expression *const *operands, size_t count)
{
    const binding context = context_of(p);
    const expression *call = NULL;
    return ori_made(p,
                    failed(p)
                        ? p->status
                        : ori_bind_call(&context, name, operands, count, where, &call, p->err),
                    &call);
}

const expression *ori_make_cast(planner *p, const expression *value, data_type type)
{
    const binding context = context_of(p);
    const bool is_needless = failed(p) || ori_data_type_equal(value->type, type);
    return ori_made(p, is_needless ? p->status : ori_bind_cast(&context, &value, type, p->err),
                    &value);
}

const expression *ori_make_field(planner *p, const expression *row, size_t field, place where)
{
    const binding context = context_of(p);
    return ori_made(p, failed(p) ? p->status : ori_bind_field(&context, &row, field, where, p->err),
                    &row);
}

const expression *ori_make_constant(planner *p, data_type type, oriel_value value, place where)
{
    const expression *node = ori_value_expression(p->store, type, value, where);
    return ori_made(p, ORIEL_OK, &node);
}

const expression *ori_make_integer(planner *p, oriel_type kind, int64_t integer, place where)
{
    return ori_make_constant(p, ori_plain_type(kind), oriel_int64_value(integer), where);
}

const expression *ori_make_null(planner *p, data_type type, place where)
{
    return ori_make_constant(p, type, (oriel_value){0}, where);
}

const expression *ori_make_conjunction(planner *p, const expression_list *conditions)
{
    if (conditions->count < 2) {
        return conditions->count == 0 ? NULL : conditions->items[0];
    }
    const place where = conditions->items[0]->where;
    return ori_checked_size(p, ori_make_call(p, where, "and", conditions->items, conditions->count),
                            where);
}

const expression *ori_make_own_call(planner *p, const function *callee, data_type type,
                                    const expression *first, const expression *second)
{
    expression *call =
        ori_expression_new(p->store, EXPRESSION_CALL, first->where, second == NULL ? 1 : 2);
    if (call != NULL) {
        call->type = type;
        call->callee = callee;
        call->operands[0] = (expression *)first;
        call->operands[call->operand_count - 1] = (expression *)(second == NULL ? first : second);
    }
    return ori_made(p, ORIEL_OK, &(const expression *){call});
}

const expression *ori_make_rewritten(planner *p, const expression *tree, replace_fn replace,
                                     void *user)
{
    const expression *copy = failed(p) ? NULL : ori_rewrite(p->store, tree, replace, user);
    return ori_checked_size(p, ori_made(p, ORIEL_OK, &copy), tree->where);
}

data_type ori_make_array_type(planner *p, data_type element)
{
    data_field *part = ori_plan_alloc(p, sizeof *part);
    if (part == NULL) {
        return (data_type){0};
    }
    *part = (data_field){"", element};
    return (data_type){TYPE_ARRAY, .part_count = 1, .parts = part};
}

static bool fits(const expression *value, size_t depth, size_t *size)
{
    bool is_small = ++*size <= EXPRESSION_SIZE_LIMIT && depth <= DEEPEST_EXPRESSION;
    for (size_t i = 0; is_small && i < value->operand_count; i++) {
        is_small = fits(value->operands[i], depth + 1, size);
    }
    return is_small;
}

const expression *ori_checked_size(planner *p, const expression *value, place where)
{
    size_t size = 0;
    if (!failed(p) && !fits(value, 0, &size)) {
        reject(p, where,
               "with the columns that it names written out, this has more than %d parts or is "
               "nested more than %d deep",
               EXPRESSION_SIZE_LIMIT, DEEPEST_EXPRESSION);
    }
    ori_charge(p, size, where);
    return ori_made(p, ORIEL_OK, &value);
}

bool ori_is_volatile(const expression *value)
{
    bool is_volatile = value->callee != NULL && value->callee->is_volatile;
    for (size_t i = 0; !is_volatile && i < value->operand_count; i++) {
        is_volatile = ori_is_volatile(value->operands[i]);
    }
    return is_volatile;
}

bool ori_is_call_of(const expression *value, const char *name)
{
    return value->callee != NULL && value->callee->name != NULL &&
           strcasecmp(value->callee->name, name) == 0;
}

bool ori_reads_slot_of(const planner *p, const expression *value, const plan_node *maker)
{
    bool reads = value->kind == EXPRESSION_COLUMN && ori_slot_of(p, value).maker == maker;
    for (size_t i = 0; !reads && i < value->operand_count; i++) {
        reads = ori_reads_slot_of(p, value->operands[i], maker);
    }
    return reads;
}

void ori_split_conjunction(planner *p, const expression *condition, expression_list *parts)
{
    if (condition->kind != EXPRESSION_AND) {
        append(p, parts, condition);
        return;
    }
    for (size_t i = 0; i < condition->operand_count; i++) {
        ori_split_conjunction(p, condition->operands[i], parts);
    }
}

static bool is_fixed_interval(const expression *value)
{
    return value->kind == EXPRESSION_CONSTANT && value->type.kind == TYPE_DAY_INTERVAL &&
           value->values[0].type != ORIEL_NULL;
}

const expression *ori_peel_intervals(const expression *time, int64_t *offset_ms)
{
    while (time->operand_count == 2 && is_fixed_interval(time->operands[1]) &&
           ori_is_timestamp(time->operands[0]->type) &&
           (ori_is_call_of(time, "+") || ori_is_call_of(time, "-"))) {
        const int64_t interval_ms = time->operands[1]->values[0].integer;
        *offset_ms = ori_is_call_of(time, "+") ? ori_add_saturating(*offset_ms, interval_ms)
                                               : ori_subtract_saturating(*offset_ms, interval_ms);
        time = time->operands[0];
    }
    return time;
}
