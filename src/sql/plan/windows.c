/* The table functions TUMBLE, HOP, CUMULATE and SESSION, and how other nodes come by windows. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/time_math.h"
#include "sql/plan/planner.h"

enum {
    MOST_INTERVALS = 3
};

/* Far beyond any date, and far from overflow. */
#define LONGEST_WINDOW_MS (INT64_C(1) << 58)

static const char *const parameters[][MOST_INTERVALS] = {
    [FORM_TUMBLE] = {"SIZE", "OFFSET"},
    [FORM_HOP] = {"SLIDE", "SIZE", "OFFSET"},
    [FORM_CUMULATE] = {"STEP", "SIZE", "OFFSET"},
    [FORM_SESSION] = {"GAP"},
};

static int64_t read_interval(planner *p, const expression *interval, const char *parameter)
{
    const bool is_offset = strcmp(parameter, "OFFSET") == 0;
    if (interval->type.kind == TYPE_MONTH_INTERVAL) {
        reject(p, interval->where,
               "months and years vary in length, so Flink has no such windows; use days");
    } else if (interval->type.kind != TYPE_DAY_INTERVAL || interval->kind != EXPRESSION_CONSTANT ||
               interval->values[0].type == ORIEL_NULL) {
        reject(p, interval->where, "%s takes a fixed interval, such as INTERVAL '5' MINUTE",
               parameter);
    } else if (interval->values[0].integer <= (is_offset ? -LONGEST_WINDOW_MS : 0) ||
               interval->values[0].integer >= LONGEST_WINDOW_MS) {
        reject(p, interval->where, "%s must be %sunder 9 million years", parameter,
               is_offset ? "" : "above 0 and ");
    }
    return failed(p) ? 1 : interval->values[0].integer;
}

windowing *ori_read_windowing(planner *p, window_form form, const expression *const *intervals,
                              size_t count, place where)
{
    const size_t needed = form == FORM_HOP || form == FORM_CUMULATE ? 2 : 1;
    int64_t lengths_ms[MOST_INTERVALS] = {0};
    for (size_t i = 0; i <= needed; i++) {
        if (i < count && intervals[i] != NULL) {
            lengths_ms[i] = read_interval(p, intervals[i], parameters[form][i]);
        } else if (i < needed) {
            reject(p, where, "%s lacks the interval %s", ori_form_name(form), parameters[form][i]);
            return NULL;
        }
    }
    windowing *made = ori_plan_alloc(p, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    *made =
        (windowing){form, lengths_ms[needed - 1], lengths_ms[0], .offset_ms = lengths_ms[needed]};
    if (form == FORM_CUMULATE && made->size_ms % made->step_ms != 0) {
        reject(p, where,
               "the size of CUMULATE must be a multiple of its step, "
               "which comes first");
    }
    if (form == FORM_TUMBLE && llabs(made->offset_ms) >= made->size_ms) {
        reject(p, where, "the offset of TUMBLE must be shorter than its size");
    }
    made->offset_ms =
        ori_floor_mod(made->offset_ms, form == FORM_CUMULATE ? made->size_ms : made->step_ms);
    return failed(p) ? NULL : made;
}

bool ori_same_windows(const windowing *a, const windowing *b)
{
    return a != NULL && b != NULL && a->form == b->form && a->size_ms == b->size_ms &&
           a->step_ms == b->step_ms && a->offset_ms == b->offset_ms && a->is_local == b->is_local &&
           a->is_group_window == b->is_group_window;
}

/* The clock's readings are then the event times of all that follows. */
static const expression *add_clock(planner *p, plan_node *node, place where)
{
    plan_node *clock = ori_new_node(p, NODE_CLOCK, node->inputs.items[0], where);
    const slot_info reading = {ori_plain_type(TYPE_TIMESTAMP_LTZ), clock, .time = EVENT_TIME};
    const expression *time = ori_new_slot(p, reading, where);
    if (clock != NULL) {
        clock->first_slot = time->column;
        node->inputs.items[0] = clock;
    }
    return time;
}

void ori_place_by_time(planner *p, plan_node *node, windowing *windows, const expression *time)
{
    const time_role role = ori_slot_of(p, time).time;
    if (role == NO_TIME && !failed(p)) {
        reject(p, time->where, "windows need a time attribute, and this is %s%s",
               ori_is_timestamp(time->type) ? "an ordinary " : "",
               ori_data_type_name(time->type).text);
        ori_advise(p, "Declare WATERMARK FOR the column in CREATE TABLE, and pass it on unchanged. "
                      "After windows, the time attribute is window_time.");
    }
    if (failed(p)) {
        return;
    }
    time = role == PROCESSING_TIME ? add_clock(p, node, time->where) : time;
    windows->is_local = time->type.kind == TYPE_TIMESTAMP_LTZ;
    const bool shifts = windows->is_local && !ori_time_zone_is_utc(&p->job->zone);
    node->at.windows = windows;
    node->at.time = shifts ? ori_make_cast(p, time, ori_plain_type(ORIEL_TIMESTAMP)) : time;
}

static const expression *last_millisecond(planner *p, const expression *end)
{
    return CALL(p, end->where, "-", end, ori_make_integer(p, TYPE_DAY_INTERVAL, 1, end->where));
}

void ori_add_bounds(planner *p, plan_node *node, const windowing *windows,
                    const expression *bounds[WINDOW_TIME + 1])
{
    for (bound_role role = WINDOW_START; role <= WINDOW_TIME; role++) {
        const bool is_instant = role == WINDOW_TIME && windows->is_local;
        const slot_info info = {ori_plain_type(is_instant ? TYPE_TIMESTAMP_LTZ : ORIEL_TIMESTAMP),
                                node,
                                role == WINDOW_TIME ? EVENT_TIME : NO_TIME,
                                role,
                                windows,
                                .is_punctual = node->kind == NODE_AGGREGATE};
        bounds[role] = ori_new_slot(p, info, node->where);
    }
    node->at.start_slot = bounds[WINDOW_START]->column;
    node->at.end_slot = bounds[WINDOW_END]->column;
    const expression *time = last_millisecond(p, bounds[WINDOW_END]);
    node->window_time = (slot_value){bounds[WINDOW_TIME]->column,
                                     ori_make_cast(p, time, bounds[WINDOW_TIME]->type)};
}

/* ---- The table functions ---- */

static size_t position_of(planner *p, window_form form, const item_syntax *argument, size_t next)
{
    speller guess = {.word = argument->alias == NULL ? "" : argument->alias->text};
    for (size_t i = 0; i < MOST_INTERVALS && parameters[form][i] != NULL; i++) {
        if (argument->alias == NULL ? i == next
                                    : strcasecmp(parameters[form][i], guess.word) == 0) {
            return i;
        }
        ori_speller_offer(&guess, parameters[form][i]);
    }
    if (argument->alias == NULL) {
        reject(p, argument->where, "%s takes no further argument", ori_form_name(form));
    } else {
        reject(p, argument->alias->where, "%s has no parameter %s%s", ori_form_name(form),
               ori_quote_string(guess.word).text, ori_speller_hint(&guess).text);
    }
    return 0;
}

static windowing *read_arguments(planner *p, const from_syntax *call)
{
    const name_scope constants = {p, &(relation){0}, .clause = "a table function"};
    const expression *intervals[MOST_INTERVALS] = {0};
    size_t next = 0;
    for (const item_syntax *argument = call->intervals; argument != NULL;
         argument = argument->next) {
        const size_t position = position_of(p, call->form, argument, next++);
        if (intervals[position] != NULL) {
            reject(p, argument->where, "%s is given twice", parameters[call->form][position]);
        }
        intervals[position] = ori_plan_expression(&constants, argument->value, TYPE_ANY);
    }
    return ori_read_windowing(p, call->form, intervals, MOST_INTERVALS, call->where);
}

static void add_partition(const name_scope *names, const syntax *key, plan_node *node)
{
    if (key->kind == SYNTAX_NAME) {
        const slot_value column = {NO_SLOT, ori_plan_expression(names, key, TYPE_ANY)};
        append(names->p, &node->keys, column);
    } else if (ori_is_list(key)) {
        for (const syntax *member = key->operands; member != NULL; member = member->next) {
            add_partition(names, member, node);
        }
    } else {
        reject(names->p, key->where, "PARTITION BY takes a column, or several in brackets");
    }
}

relation ori_plan_windows(planner *p, const from_syntax *call)
{
    static const char *const bound_names[] = {"", "window_start", "window_end", "window_time"};
    relation rows = ori_plan_from(p, call->left);
    windowing *windows = read_arguments(p, call);
    plan_node *node = ori_new_node(p, NODE_WINDOWS, rows.node, call->where);
    if (node == NULL) {
        return (relation){0};
    }
    const name_scope names = {p, &rows, .clause = "a table function"};
    ori_place_by_time(p, node, windows, ori_plan_column(&names, call->time_column));
    if (call->partition != NULL && call->form != FORM_SESSION) {
        reject(p, call->partition->where, "only SESSION takes PARTITION BY; keys go in GROUP BY");
    } else if (call->partition != NULL) {
        add_partition(&names, call->partition->value, node);
    }
    const expression *bounds[WINDOW_TIME + 1];
    ori_add_bounds(p, node, windows, bounds);
    rows.node = node;
    for (bound_role role = WINDOW_START; role <= WINDOW_TIME; role++) {
        ori_add_column(p, &rows, (named_column){bound_names[role], .value = bounds[role]});
    }
    return failed(p) ? (relation){0} : rows;
}

/* ---- Nodes that work on the windows of a table function ---- */

bool ori_find_bounds(const planner *p, const expression_list *keys, size_t *start, size_t *end)
{
    *start = *end = NO_SLOT;
    for (size_t i = 0; i < keys->count; i++) {
        const slot_info last = ori_slot_of(p, keys->items[i]);
        const bool is_newer = *end == NO_SLOT || keys->items[i]->column > keys->items[*end]->column;
        for (size_t k = 0; last.bound == WINDOW_END && !last.windows->is_group_window && is_newer &&
                           k < keys->count;
             k++) {
            const slot_info first = ori_slot_of(p, keys->items[k]);
            if (first.bound == WINDOW_START && first.maker == last.maker &&
                ori_same_windows(first.windows, last.windows)) {
                *start = k;
                *end = i;
            }
        }
    }
    return *end != NO_SLOT;
}

placement ori_attached_placement(planner *p, const expression *start, const expression *end)
{
    return (placement){ori_slot_of(p, end).windows, start, last_millisecond(p, end), NO_SLOT,
                       NO_SLOT};
}

static plan_node *without_windows(planner *p, plan_node *node)
{
    if (node->kind == NODE_WINDOWS) {
        return node->inputs.items[0];
    }
    plan_node *filter =
        ori_new_node(p, NODE_FILTER, without_windows(p, node->inputs.items[0]), node->where);
    if (filter != NULL) {
        filter->value = node->value;
    }
    return filter;
}

bool ori_absorb_windows(planner *p, plan_node *node, const expression *end,
                        const expression_list *reads)
{
    const plan_node *windows = ori_slot_of(p, end).maker;
    const plan_node *input = node->inputs.items[0];
    while (input->kind == NODE_FILTER && !ori_reads_slot_of(p, input->value, windows)) {
        input = input->inputs.items[0];
    }
    if (failed(p) || input != windows || windows->kind != NODE_WINDOWS) {
        return false;
    }
    for (size_t i = 0; i < reads->count; i++) {
        if (ori_reads_slot_of(p, reads->items[i], windows)) {
            return false;
        }
    }
    node->inputs.items[0] = without_windows(p, node->inputs.items[0]);
    node->at.attached_start = NULL;
    node->at.time = windows->at.time;
    return !failed(p);
}
