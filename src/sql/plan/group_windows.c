/* The older windows, which stand in GROUP BY, and the functions that give their bounds. */
#include <string.h>

#include "sql/plan/grouping.h"

/* The form whose name starts the call's. *rest is then what follows it. */
static bool is_group_call(const syntax *call, window_form *form, const char **rest)
{
    for (*form = FORM_TUMBLE; call != NULL && call->kind == SYNTAX_CALL && *form <= FORM_SESSION;
         ++*form) {
        const size_t length = strlen(ori_form_name(*form));
        if (strncasecmp(call->name, ori_form_name(*form), length) == 0) {
            *rest = call->name + length;
            return true;
        }
    }
    return false;
}

static windowing *read_group_window(const name_scope *names, const syntax *call, window_form form,
                                    const expression **time)
{
    planner *p = names->p;
    const size_t count = form == FORM_HOP ? 2 : 1;
    if (form == FORM_CUMULATE) {
        reject(p, call->where, "CUMULATE is a table function only, so it goes after FROM");
    } else if (call->operand_count != count + 1) {
        reject(p, call->where,
               "%s takes a time attribute and %s; for an offset, use the table function",
               ori_form_name(form), form == FORM_HOP ? "the slide and size" : "an interval");
    }
    if (failed(p)) {
        return NULL;
    }
    const name_scope rows = {p, names->from, .clause = "a group window"};
    *time = ori_plan_expression(&rows, call->operands, TYPE_ANY);
    const expression *intervals[] = {ori_plan_expression(&rows, call->operands->next, TYPE_ANY),
                                     ori_plan_expression(&rows, call->last_operand, TYPE_ANY)};
    windowing *windows = ori_read_windowing(p, form, intervals, count, call->where);
    if (windows != NULL) {
        windows->is_group_window = true;
        windows->is_local = (*time)->type.kind == TYPE_TIMESTAMP_LTZ;
    }
    return windows;
}

bool ori_take_group_window(const name_scope *names, grouping *group, const syntax *call)
{
    window_form form;
    const char *rest;
    if (!is_group_call(call, &form, &rest) || *rest != '\0') {
        return false;
    }
    if (group->windows != NULL) {
        reject(names->p, call->where, "a GROUP BY has at most one window");
    }
    windowing *windows = read_group_window(names, call, form, &group->time);
    if (windows != NULL) {
        ori_place_by_time(names->p, group->node, windows, group->time);
        group->windows = windows;
    }
    return true;
}

static const expression *plan_group_bound(const name_scope *names, const syntax *call,
                                          window_form form, bound_role role)
{
    planner *p = names->p;
    const grouping *group = names->group;
    const expression *time = NULL;
    const windowing *windows = read_group_window(names, call, form, &time);
    if (group == NULL || role == NO_BOUND || !ori_same_windows(windows, group->windows) ||
        !ori_expression_equal(time, group->time)) {
        reject(p, call->where,
               role == NO_BOUND ? "%s(...) goes in GROUP BY; select its _START or _END"
                                : "this needs %s in GROUP BY, with the same arguments",
               ori_form_name(form));
    }
    return failed(p) || group == NULL ? ori_make_null(p, (data_type){0}, call->where)
                                      : group->bounds[role];
}

const expression *ori_plan_group_window_call(const name_scope *names, const syntax *call)
{
    static const struct {
        const char *ending;
        bound_role role;
    } endings[] = {{"", NO_BOUND},
                   {"_START", WINDOW_START},
                   {"_END", WINDOW_END},
                   {"_ROWTIME", WINDOW_TIME},
                   {"_PROCTIME", WINDOW_TIME}};
    window_form form;
    const char *rest;
    for (size_t i = 0; is_group_call(call, &form, &rest) && i < ORI_COUNT(endings); i++) {
        if (strcasecmp(rest, endings[i].ending) == 0) {
            return plan_group_bound(names, call, form, endings[i].role);
        }
    }
    return NULL;
}
