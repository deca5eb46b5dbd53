/* Binding an expression of a query: the parts that are the planner's to answer, or to note. */
#include <ctype.h>

#include "sql/plan/planner.h"

const expression *ori_watermark_of(planner *p, plan_node *node, oriel_type kind, place where)
{
    /* A node that cuts windows itself leaves these out, so the slot must be older. */
    while (node->kind == NODE_FILTER ||
           (node->kind == NODE_WINDOWS && node->at.windows->form != FORM_SESSION)) {
        node = node->inputs.items[0];
    }
    const data_type type = ori_plain_type(kind);
    if (node->watermark_slot == NO_SLOT) {
        node->watermark_slot = ori_new_slot(p, (slot_info){type, .maker = node}, where)->column;
    }
    const expression *value = ori_column_expression(p->store, node->watermark_slot, type, where);
    return ori_made(p, ORIEL_OK, &value);
}

static const expression *plan_current_watermark(const name_scope *names, const syntax *call)
{
    planner *p = names->p;
    const expression *time =
        call->operand_count == 1 ? ori_plan_expression(names, call->operands, TYPE_ANY) : NULL;
    plan_node *node = names->group != NULL ? names->group->node : names->from->node;
    if (time == NULL || ori_slot_of(p, time).time != EVENT_TIME || node == NULL) {
        reject(p, call->where, "CURRENT_WATERMARK takes one column that has a WATERMARK");
        return ori_make_null(p, (data_type){0}, call->where);
    }
    /* Under an aggregation, rows are chosen before the sessions form. */
    const bool is_aggregated = names->query != NULL && names->query->groups != NULL;
    while (is_aggregated && (node->kind == NODE_FILTER || node->kind == NODE_WINDOWS)) {
        node = node->inputs.items[0];
    }
    return ori_watermark_of(p, node, time->type.kind, call->where);
}

/* NULL for a call that is the binder's. */
static const expression *plan_call(const name_scope *names, const syntax *call)
{
    if (call->over != NULL) {
        return ori_plan_over(names, call);
    }
    if (strcasecmp(call->name, "CURRENT_WATERMARK") == 0) {
        return plan_current_watermark(names, call);
    }
    if (strcasecmp(call->name, "ROW_NUMBER") == 0 || strcasecmp(call->name, "LAG") == 0) {
        reject(names->p, call->where, "this needs OVER (PARTITION BY ... ORDER BY ...)");
    }
    names->p->job->needs_one_thread |=
        (strcasecmp(call->name, "RAND") == 0 && call->operand_count == 1) ||
        (strcasecmp(call->name, "RAND_INTEGER") == 0 && call->operand_count == 2);
    const expression *value = ori_plan_group_window_call(names, call);
    value = value != NULL ? value : ori_plan_grouping_call(names, call);
    return value != NULL ? value : ori_plan_aggregate(names, call);
}

static oriel_status same_row(const row_call *call, oriel_value *result)
{
    *result = call->arguments[0];
    return ORIEL_OK;
}

static bool same_column(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    return true;
}

/* The binder drops a cast to the same type, but that is how a time attribute is made ordinary. */
static const expression *plan_cast_of_attribute(const name_scope *names, const syntax *cast)
{
    static const function ordinary = {.name = "cast", .row = same_row, .batch = same_column};
    if (!ori_is_timestamp(cast->type) || cast->operands->kind != SYNTAX_NAME) {
        return NULL;
    }
    const expression *time = ori_plan_column(names, cast->operands->parts);
    return ori_slot_of(names->p, time).time != NO_TIME &&
                   ori_data_type_equal(time->type, cast->type)
               ? ori_make_own_call(names->p, &ordinary, time->type, time, NULL)
               : NULL;
}

static bool ends_with_unit(oriel_text text, const char *unit)
{
    const size_t length = strlen(unit);
    text.length -= text.length > 0 && tolower((unsigned char)text.bytes[text.length - 1]) == 's';
    return text.length > length &&
           strncasecmp(text.bytes + text.length - length, unit, length) == 0;
}

static void warn_of_misread_interval(planner *p, const syntax *tree)
{
    const oriel_text text = tree->where.text;
    const bool has_weeks = ends_with_unit(text, "WEEK");
    if (has_weeks || ends_with_unit(text, "QUARTER")) {
        oriel_error warning;
        (void)ori_fail_at(
            &warning, tree->where, "Flink 2.2 takes a %s here, and so does oriel; write %s",
            has_weeks ? "WEEK for an hour" : "QUARTER for a month", has_weeks ? "days" : "months");
        ori_warn(p, &warning);
    }
}

static oriel_status resolve(void *user, const syntax *tree, expression **out, oriel_error *err)
{
    (void)err;
    const name_scope *names = user;
    planner *p = names->p;
    const expression *value = NULL;
    if (tree->query != NULL) {
        reject(p, tree->where,
               tree->kind == SYNTAX_SUBQUERY
                   ? "oriel does not support a subquery as a value, whose result could change; "
                     "join with it on window_start and window_end"
                   : "oriel supports IN and EXISTS with a subquery only in WHERE, joined to other "
                     "conditions by AND");
    } else if (tree->kind == SYNTAX_NAME) {
        value = ori_plan_column(names, tree->parts);
    } else if (tree->kind == SYNTAX_CALL) {
        value = plan_call(names, tree);
    } else if (tree->kind == SYNTAX_CAST) {
        value = plan_cast_of_attribute(names, tree);
    } else if (tree->kind == SYNTAX_LITERAL) {
        warn_of_misread_interval(p, tree);
    }
    if (value != NULL && !failed(p) && (*out = ori_expression_copy(p->store, value)) == NULL) {
        (void)ori_lack_memory(p);
    }
    return p->status;
}

const expression *ori_plan_expression(const name_scope *names, const syntax *tree, oriel_type type)
{
    planner *p = names->p;
    const resolver flink = {p->making.zone, resolve, (void *)names};
    const binding context = {p->store, .flink = &flink};
    const expression *value = NULL;
    const oriel_status status =
        failed(p) ? p->status : ori_bind(&context, tree, type, &value, p->err);
    return ori_checked_size(p, ori_made(p, status, &value), tree->where);
}
