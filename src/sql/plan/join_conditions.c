/*
 * What the conditions of a join make of it. Equal bounds make a window join. Any other must be an
 * inner join, which holds each row for as long as one from the other side could still match it.
 */
#include "base/time_math.h"
#include "io/calendar.h"
#include "sql/plan/planner.h"

enum {
    LEFT = 1,
    RIGHT = 2,
};

static unsigned sides_of(const planner *p, const expression *value)
{
    unsigned sides = value->kind != EXPRESSION_COLUMN         ? 0
                     : ori_slot_of(p, value).is_of_right_side ? RIGHT
                                                              : LEFT;
    for (size_t i = 0; i < value->operand_count; i++) {
        sides |= sides_of(p, value->operands[i]);
    }
    return sides;
}

static const expression *replace_by_origin(void *user, const expression *part)
{
    return part->kind == EXPRESSION_COLUMN ? ori_slot_of(user, part).origin : NULL;
}

/* The same value, from the slots of the side's own node. */
static const expression *on_its_side(planner *p, const expression *value)
{
    return ori_make_rewritten(p, value, replace_by_origin, p);
}

static bool is_open_and_inner(const plan_node *node)
{
    return node != NULL && node->kind == NODE_JOIN && node->join.is_open &&
           node->join.kind == JOIN_INNER;
}

static bool reads_only_slots_of(const planner *p, const expression *value, const plan_node *maker)
{
    bool does = value->kind != EXPRESSION_COLUMN || ori_slot_of(p, value).maker == maker;
    for (size_t i = 0; does && i < value->operand_count; i++) {
        does = reads_only_slots_of(p, value->operands[i], maker);
    }
    return does;
}

void ori_add_join_condition(planner *p, plan_node *node, const expression *condition)
{
    expression_list parts = {0};
    ori_split_conjunction(p, condition, &parts);
    for (size_t i = 0; i < parts.count && !failed(p); i++) {
        const expression *part = parts.items[i];
        if (node->watermark_slot != NO_SLOT || !reads_only_slots_of(p, part, node)) {
            reject(p, part->where,
                   "oriel does not support CURRENT_WATERMARK in a join's condition");
        } else if (is_open_and_inner(node) && is_open_and_inner(node->inputs.items[0]) &&
                   sides_of(p, part) == LEFT) {
            ori_add_join_condition(p, node->inputs.items[0], on_its_side(p, part));
        } else {
            append(p, &node->join.conditions, part);
        }
    }
}

bool ori_add_to_join(planner *p, plan_node *node, const expression *condition)
{
    if (is_open_and_inner(node)) {
        ori_add_join_condition(p, node, condition);
    }
    return is_open_and_inner(node);
}

/* ---- Keys ---- */

/* Gives the operands of a comparison between the sides, the left one first. */
static bool compares_sides(const planner *p, const expression *condition, const expression *pair[2],
                           bool *is_swapped)
{
    if (condition->kind != EXPRESSION_CALL || condition->operand_count != 2) {
        return false;
    }
    *is_swapped = sides_of(p, condition->operands[0]) == RIGHT;
    pair[0] = condition->operands[*is_swapped];
    pair[1] = condition->operands[!*is_swapped];
    return sides_of(p, pair[0]) == LEFT && sides_of(p, pair[1]) == RIGHT;
}

/* Keys match by their bytes, so both must be held alike. */
static bool take_key(planner *p, join_node *join, const expression *condition)
{
    const expression *pair[2];
    bool is_swapped;
    if (!ori_is_call_of(condition, "=") || !compares_sides(p, condition, pair, &is_swapped)) {
        return false;
    }
    const data_type a = pair[0]->type;
    const data_type b = pair[1]->type;
    if (!ori_data_type_equal(a, b) && !(ori_is_string(a) && ori_is_string(b)) &&
        !(ori_integer_bits(a) != 0 && ori_integer_bits(b) != 0)) {
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        const expression *key = on_its_side(p, pair[side]);
        append(p, &join->sides[side].keys, key);
    }
    return true;
}

/* A condition on one side goes before the join, unless that side's rows count without a match. It
 * may be all that keeps a key from failing. */
static bool filter_side(planner *p, plan_node *node, const expression *condition)
{
    const unsigned sides = sides_of(p, condition);
    const join_kind kind = node->join.kind;
    const bool is_kept =
        kind == JOIN_FULL ||
        (sides == LEFT ? kind == JOIN_LEFT || kind == JOIN_ANTI : kind == JOIN_RIGHT);
    if ((sides != LEFT && sides != RIGHT) || is_kept || ori_is_volatile(condition)) {
        return false;
    }
    plan_node **input = &node->inputs.items[sides == RIGHT];
    *input = ori_add_filter(p, *input, on_its_side(p, condition));
    return true;
}

static size_t find_equal_bounds(planner *p, const join_node *join, bound_role role)
{
    for (size_t i = 0; i < join->sides[0].keys.count && !failed(p); i++) {
        const slot_info left = ori_slot_of(p, join->sides[0].keys.items[i]);
        const slot_info right = ori_slot_of(p, join->sides[1].keys.items[i]);
        if (left.bound == role && right.bound == role && !left.windows->is_group_window &&
            ori_same_windows(left.windows, right.windows)) {
            return i;
        }
    }
    return NO_SLOT;
}

/* Whether both bounds come straight from one grid of windows. */
static bool end_tells_start(const planner *p, const expression *start, const expression *end)
{
    const slot_info last = ori_slot_of(p, end);
    const plan_node *maker = last.maker;
    return ori_slot_of(p, start).maker == maker && last.windows->form != FORM_SESSION &&
           (maker->kind == NODE_WINDOWS ||
            (maker->kind == NODE_AGGREGATE && maker->at.attached_start == NULL));
}

static void take_windows(planner *p, join_node *join, size_t start, size_t end)
{
    for (join_side *side = join->sides; side < join->sides + 2; side++) {
        const expression_list keys = side->keys;
        side->at = ori_attached_placement(p, keys.items[start], keys.items[end]);
        join->is_keyed_by_start |= !end_tells_start(p, keys.items[start], keys.items[end]);
        side->keys.count = 0;
        for (size_t i = 0; i < keys.count; i++) {
            if (i != start && i != end) {
                side->keys.items[side->keys.count++] = keys.items[i];
            }
        }
    }
    join->is_windowed = true;
}

/* ---- How long rows are held ---- */

typedef struct reach {
    const expression *own;   /* a time of the row that is held */
    const expression *other; /* a slot of the other side, which is at most `own` + offset */
    int64_t offset_ms;
    bool changes_zone; /* so the offset is out by that of the zone */
} reach;

static bool is_in_ms(const expression *time)
{
    return ori_is_timestamp(time->type) && ori_ticks_per_ms(time->type) == 1;
}

/* Takes off constant intervals, and a cast between TIMESTAMP and TIMESTAMP_LTZ. */
static const expression *peel(const expression *time, int64_t *offset_ms, bool *changes_zone)
{
    time = ori_peel_intervals(time, offset_ms);
    if (time->operand_count != 1 || !is_in_ms(time) || !is_in_ms(time->operands[0]) ||
        time->type.kind == time->operands[0]->type.kind) {
        return time;
    }
    *changes_zone = true;
    return ori_peel_intervals(time->operands[0], offset_ms);
}

/* Whether the condition keeps a time of the other side below one of this side's. */
static bool bounds_other_side(planner *p, const expression *condition, size_t side, reach *out)
{
    const expression *pair[2];
    bool is_swapped;
    if (!compares_sides(p, condition, pair, &is_swapped)) {
        return false;
    }
    const bool own_is_first = is_swapped == (side == 1);
    const bool is_strict = ori_is_call_of(condition, own_is_first ? ">" : "<");
    if (!is_strict && !ori_is_call_of(condition, own_is_first ? ">=" : "<=") &&
        !ori_is_call_of(condition, "=")) {
        return false;
    }
    int64_t other_offset_ms = is_strict;
    *out = (reach){0};
    out->own = peel(on_its_side(p, pair[side]), &out->offset_ms, &out->changes_zone);
    out->other = peel(on_its_side(p, pair[1 - side]), &other_offset_ms, &out->changes_zone);
    out->offset_ms = ori_subtract_saturating(out->offset_ms, other_offset_ms);
    return is_in_ms(out->own) && is_in_ms(out->other);
}

/* A window ends at most its size after it starts. */
static bool is_punctual_end(const planner *p, const reach *found)
{
    const slot_info other = ori_slot_of(p, found->other);
    return other.is_punctual &&
           (other.bound != WINDOW_START || other.windows->form != FORM_SESSION);
}

static bool is_between_attributes(const planner *p, const reach *found)
{
    return !found->changes_zone && ori_slot_of(p, found->own).time == EVENT_TIME &&
           ori_slot_of(p, found->other).time == EVENT_TIME;
}

static bool find_reach(planner *p, const expression_list *conditions, size_t side,
                       bool (*suits)(const planner *p, const reach *found), reach *out)
{
    bool is_found = false;
    for (size_t i = 0; i < conditions->count; i++) {
        reach one;
        if (bounds_other_side(p, conditions->items[i], side, &one) && suits(p, &one) &&
            (!is_found || one.offset_ms < out->offset_ms)) {
            *out = one;
            is_found = true;
        }
    }
    return is_found;
}

static const expression *time_after(planner *p, const expression *time, int64_t offset_ms)
{
    return CALL(p, time->where, "+", time,
                ori_make_integer(p, TYPE_DAY_INTERVAL, offset_ms, time->where));
}

/* Returns whether it is an interval join, which keeps the time attributes of both sides. */
static bool find_expiries(planner *p, join_node *join, const expression_list *conditions)
{
    reach reaches[2];
    if (find_reach(p, conditions, 0, is_between_attributes, &reaches[0]) &&
        find_reach(p, conditions, 1, is_between_attributes, &reaches[1])) {
        for (size_t side = 0; side < 2; side++) {
            /* A row at the watermark itself is still on time. */
            const int64_t offset_ms = ori_add_saturating(reaches[side].offset_ms, 1);
            join->sides[side].expiry = time_after(p, reaches[side].own, offset_ms);
            join->delay_ms = ori_max(join->delay_ms, reaches[side].offset_ms);
        }
        return true;
    }
    /* Bounds are on the wall clock, and a comparison may be too. No zone is a day from UTC. */
    const int64_t slack_ms = ori_time_zone_is_utc(&p->job->zone) ? 0 : 2 * DAY_MS;
    for (size_t side = 0; side < 2; side++) {
        const reach *found = &reaches[side];
        if (find_reach(p, conditions, side, is_punctual_end, &reaches[side])) {
            const slot_info other = ori_slot_of(p, found->other);
            const int64_t to_end_ms = other.bound == WINDOW_START ? other.windows->size_ms : 0;
            join->sides[side].expiry = time_after(
                p, found->own, ori_add_saturating(found->offset_ms, to_end_ms + slack_ms));
        }
    }
    return false;
}

/* ---- Closing ---- */

/* A side that may be filled with NULL has no bounds to offer. */
static void pass_roles_on(planner *p, const join_node *join, bool is_interval_join)
{
    for (size_t side = 0; side < 2 && !failed(p); side++) {
        const bool may_be_null =
            join->kind == JOIN_FULL || join->kind == (side == 0 ? JOIN_RIGHT : JOIN_LEFT);
        const slot_values *columns = &join->sides[side].columns;
        for (size_t i = 0; !may_be_null && i < columns->count; i++) {
            const slot_info origin = ori_slot_of(p, columns->items[i].value);
            slot_info *slot = &p->job->slots.items[columns->items[i].slot];
            if (join->is_windowed &&
                ori_same_windows(origin.windows, join->sides[side].at.windows)) {
                slot->bound = origin.bound;
                slot->windows = origin.windows;
                slot->is_punctual = true;
            }
            slot->time = is_interval_join || slot->bound == WINDOW_TIME ? origin.time : NO_TIME;
        }
    }
}

static void refuse_unwindowed(planner *p, const plan_node *node)
{
    reject(p, node->where,
           "%s; give both sides the same windows, and require equal window_start and window_end",
           node->join.kind == JOIN_SEMI ? "oriel does not support IN and EXISTS outside a window"
           : node->join.sides[0].expiry != NULL && node->join.sides[1].expiry != NULL
               ? "oriel does not support outer interval joins"
               : "the result would update, since a match could come at any time and undo a row");
    ori_advise(p, "Put both in ON. The bounds of a side that an earlier outer join may leave NULL "
                  "do not count.");
}

void ori_close_join(planner *p, plan_node *node)
{
    if (failed(p) || node->kind != NODE_JOIN || !node->join.is_open) {
        return;
    }
    join_node *join = &node->join;
    join->is_open = false;
    ori_close_join(p, node->inputs.items[0]);
    ori_close_join(p, node->inputs.items[1]);
    expression_list others = {0};
    for (size_t i = 0; i < join->conditions.count; i++) {
        if (!take_key(p, join, join->conditions.items[i]) &&
            !filter_side(p, node, join->conditions.items[i])) {
            append(p, &others, join->conditions.items[i]);
        }
    }
    join->residue = ori_make_conjunction(p, &others);
    const size_t start = find_equal_bounds(p, join, WINDOW_START);
    const size_t end = find_equal_bounds(p, join, WINDOW_END);
    if (start != NO_SLOT && end != NO_SLOT) {
        take_windows(p, join, start, end);
    }
    const bool is_interval_join = !join->is_windowed && find_expiries(p, join, &join->conditions);
    if (!join->is_windowed && join->kind != JOIN_INNER && !failed(p)) {
        refuse_unwindowed(p, node);
    }
    pass_roles_on(p, join, is_interval_join);
}
