/*
 * Binding takes two passes. The first builds the tree and settles types, which for an undeclared
 * column depends on the nodes above it. The second asks the scope for each such column.
 */
#include "sql/expression/loose/binder.h"

#include <string.h>
#include <strings.h>

#include "sql/expression/loose/coercion.h"
#include "sql/expression/loose/comparands.h"
#include "sql/expression/member_set.h"

typedef struct binder {
    binding context;
    size_t size;
    oriel_error *err;
} binder;

static oriel_status bind(binder *b, const syntax *tree, expression **out);

static oriel_status new_node(binder *b, expression_kind kind, place where, size_t operand_count,
                             expression **out)
{
    if (++b->size > EXPRESSION_SIZE_LIMIT) {
        return ori_fail_at(b->err, where, "the expression has more than %d parts",
                           EXPRESSION_SIZE_LIMIT);
    }
    *out = ori_expression_new(b->context.store, kind, where, operand_count);
    return *out == NULL ? ori_fail_nomem(b->err) : ORIEL_OK;
}

static oriel_status coerce(binder *b, expression **node, oriel_type type)
{
    return ori_coerce(b->context.store, node, type, b->err);
}

/* `value` is borrowed. */
static oriel_status new_constant(binder *b, oriel_type type, const oriel_value *value, place where,
                                 expression **out)
{
    ORI_TRY(new_node(b, EXPRESSION_CONSTANT, where, 0, out));
    (*out)->type = ori_plain_type(type);
    (*out)->values = value;
    (*out)->value_count = 1;
    return ORIEL_OK;
}

/* ---- Columns ---- */

static oriel_status refuse_name(binder *b, const syntax *tree)
{
    const scope *columns = b->context.columns;
    speller guess = {.word = tree->name};
    for (size_t i = 0; i < columns->field_count; i++) {
        ori_speller_offer(&guess, columns->fields[i].name);
    }
    return ori_fail_at(b->err, tree->where,
                       b->context.aggregates != NULL
                           ? "%s is not a key, so it must be inside an aggregate%s"
                           : "there is no column %s%s",
                       ori_quote_string(tree->name).text, ori_speller_hint(&guess).text);
}

static oriel_status bind_name(binder *b, const syntax *tree, expression **out)
{
    ORI_TRY(new_node(b, EXPRESSION_COLUMN, tree->where, 0, out));
    expression *node = *out;
    node->column_name = tree->name;
    const scope *columns = b->context.columns;
    if (!columns->is_declared) {
        node->type = ori_plain_type(TYPE_ANY);
        node->is_undeclared = true;
        return ORIEL_OK;
    }
    for (size_t i = 0; i < columns->field_count; i++) {
        if (strcmp(columns->fields[i].name, tree->name) == 0) {
            node->type = ori_plain_type(columns->fields[i].type);
            node->column = i;
            return ORIEL_OK;
        }
    }
    return refuse_name(b, tree);
}

static oriel_status request_columns(binder *b, expression *node)
{
    for (size_t i = 0; i < node->operand_count; i++) {
        ORI_TRY(request_columns(b, node->operands[i]));
    }
    if (!node->is_undeclared) {
        return ORIEL_OK;
    }
    conversion as = node->type.kind == ORIEL_TEXT        ? CONVERT_TEXT
                    : node->type.kind == ORIEL_TIMESTAMP ? CONVERT_TIME
                    : node->type.kind == TYPE_VERBATIM   ? CONVERT_ANY_KEEPING_CODES
                                                         : CONVERT_ANY;
    column_use use = {node->column_name, as, node->where};
    return ori_scope_use(b->context.columns, b->context.store, use, &node->column, b->err);
}

/* ---- Functions ---- */

static oriel_status bind_operands(binder *b, expression_kind kind, const syntax *tree,
                                  expression **out)
{
    ORI_TRY(new_node(b, kind, tree->where, tree->operand_count, out));
    expression **next = (*out)->operands;
    for (const syntax *operand = tree->operands; operand != NULL; operand = operand->next) {
        ORI_TRY(bind(b, operand, next++));
    }
    return ORIEL_OK;
}

static oriel_type parameter_type(const expression *node, size_t operand)
{
    oriel_type type = ori_parameter_of(node, operand);
    return type == TYPE_INT ? ORIEL_INT64 : type == TYPE_MERGED ? TYPE_COMMON : type;
}

/* Gives the operands the types of their parameters, and the node its own. */
static oriel_status settle_types(binder *b, expression *node, oriel_type result)
{
    oriel_type common = ORIEL_NULL;
    for (size_t i = 0; i < node->operand_count; i++) {
        if (parameter_type(node, i) == TYPE_COMMON) {
            const expression *operand = node->operands[i];
            ORI_TRY(ori_widen_type(&common, operand->type.kind, operand->where, b->err));
        }
    }
    for (size_t i = 0; i < node->operand_count; i++) {
        oriel_type type = parameter_type(node, i);
        ORI_TRY(coerce(b, &node->operands[i], type == TYPE_COMMON ? common : type));
    }
    result = result == TYPE_FIRST ? parameter_type(node, 0)
             : result == TYPE_INT ? ORIEL_INT64
                                  : result;
    node->type = ori_plain_type(result == TYPE_COMMON ? common : result);
    return ORIEL_OK;
}

static oriel_status check_argument_count(binder *b, const syntax *tree, size_t least, size_t most)
{
    return ori_function_check_count(tree->name, tree->operand_count, least, most, tree->where,
                                    b->err);
}

static oriel_status refuse_function(binder *b, const syntax *tree)
{
    static const char *const foreign[][2] = {
        {"mean", "; use avg"},
        {"median", "; use approx_percentile(x, 0.5)"},
        {"quantile", "; use approx_percentile"},
    };
    speller guess = {.word = tree->name};
    ori_aggregate_offer_names(&guess);
    ori_function_offer_names(&guess, false);
    const spelling_hint spelling = ori_speller_hint(&guess);
    /* As in the header "Price (EUR)". */
    const bool may_be_column =
        guess.nearest == NULL && tree->where.text.bytes[strlen(tree->name)] == ' ';
    const char *hint =
        may_be_column ? "; a column's name with brackets needs backticks" : spelling.text;
    for (size_t i = 0; i < ORI_COUNT(foreign); i++) {
        hint = strcasecmp(tree->name, foreign[i][0]) == 0 ? foreign[i][1] : hint;
    }
    return ori_fail_at(b->err, tree->where, "there is no function %s%s",
                       ori_quote_string(tree->name).text, hint);
}

static oriel_status bind_function(binder *b, const syntax *tree, expression **out)
{
    const function *callee = ori_function_find(tree->name, false);
    if (callee == NULL) {
        return refuse_function(b, tree);
    }
    ORI_TRY(ori_check_plain_call(tree->name, tree, b->err));
    ORI_TRY(check_argument_count(b, tree, callee->least_arguments, callee->most_arguments));
    ORI_TRY(bind_operands(b, callee->kind, tree, out));
    (*out)->callee = callee;
    ORI_TRY(ori_match_comparands(b->context.columns, b->context.store, *out, b->err));
    return settle_types(b, *out, callee->result);
}

static oriel_status bind_in(binder *b, const syntax *tree, expression **out)
{
    ORI_TRY(new_node(b, EXPRESSION_IN, tree->where, 1, out));
    expression *node = *out;
    ORI_TRY(bind(b, tree->operands, &node->operands[0]));
    oriel_value *members = ori_pool_alloc(b->context.store, tree->operand_count * sizeof *members);
    if (members == NULL) {
        return ori_fail_nomem(b->err);
    }
    oriel_type common = node->operands[0]->type.kind;
    for (const syntax *member = tree->operands->next; member != NULL; member = member->next) {
        ORI_TRY(ori_widen_type(&common, member->type.kind, member->where, b->err));
        members[node->value_count++] = member->literal;
    }
    if (ori_match_times(b->context.columns, node->operands[0], members, node->value_count)) {
        common = ORIEL_TIMESTAMP;
    }
    ori_sort_members(members, node->value_count);
    node->values = members;
    node->type = ori_plain_type(ORIEL_BOOLEAN);
    return coerce(b, &node->operands[0], common);
}

/* ---- Aggregates ---- */

/* Aggregates skip NULL, so a filter is CASE WHEN condition THEN argument END. */
static oriel_status apply_filter(binder *b, const syntax *filter, expression **argument)
{
    static const oriel_value null = {0};
    expression *choice;
    ORI_TRY(new_node(b, EXPRESSION_CASE, (*argument)->where, 3, &choice));
    ORI_TRY(bind(b, filter, &choice->operands[0]));
    choice->operands[1] = *argument;
    ORI_TRY(new_constant(b, ORIEL_NULL, &null, filter->where, &choice->operands[2]));
    *argument = choice;
    return settle_types(b, choice, TYPE_COMMON);
}

/* `b` binds the rows that go into the window. */
static oriel_status bind_argument(binder *b, const syntax *tree, const aggregate_function *callee,
                                  expression **out)
{
    static const oriel_value one = {ORIEL_INT64, {1}};
    ORI_TRY(tree->has_star ? new_constant(b, ORIEL_INT64, &one, tree->where, out)
                           : bind(b, tree->operands, out));
    if (callee->code == ORIEL_MIN || callee->code == ORIEL_MAX) {
        ORI_TRY(ori_match_extreme(b->context.columns, b->context.store, out, b->err));
    }
    if (callee->parameter != ORIEL_TEXT || (*out)->type.kind == TYPE_ANY) {
        ORI_TRY(coerce(b, out, callee->parameter));
    }
    if (tree->filter != NULL) {
        ORI_TRY(apply_filter(b, tree->filter, out));
    }
    return request_columns(b, *out);
}

static oriel_status read_fraction(binder *b, const syntax *tree, double *fraction)
{
    bool is_number = tree->kind == SYNTAX_LITERAL &&
                     (tree->type.kind == ORIEL_INT64 || tree->type.kind == ORIEL_DOUBLE);
    *fraction = is_number ? ori_value_real(&tree->literal) : -1;
    if (*fraction < 0 || *fraction > 1) {
        return ori_fail_at(b->err, tree->where, "expected a fraction from 0 to 1, such as 0.95");
    }
    return ORIEL_OK;
}

static oriel_status check_aggregate(binder *b, const syntax *tree, aggregate_call *call)
{
    quoted name = ori_quote_string(tree->name);
    if (b->context.aggregates == NULL) {
        return ori_fail_at(b->err, tree->where,
                           "%s is an aggregate, but this is worked out for each row", name.text);
    }
    if (call->callee == NULL) {
        return ori_fail_at(b->err, tree->where, "%s takes no DISTINCT; only count does", name.text);
    }
    if (tree->has_star) {
        return call->callee->code == ORIEL_COUNT
                   ? ORIEL_OK
                   : ori_fail_at(b->err, tree->where, "%s takes no *; only count does", name.text);
    }
    if (call->callee->code != 0) {
        return check_argument_count(b, tree, 1, 1);
    }
    ORI_TRY(check_argument_count(b, tree, 2, 2));
    return read_fraction(b, tree->last_operand, &call->fraction);
}

static oriel_status bind_aggregate(binder *b, const syntax *tree, expression **out)
{
    aggregate_call call = {.callee = ori_aggregate_find(tree->name, tree->is_distinct),
                           .has_argument = !tree->has_star || tree->filter != NULL,
                           .text = tree->where.text};
    ORI_TRY(check_aggregate(b, tree, &call));
    ORI_TRY(new_node(b, EXPRESSION_COLUMN, tree->where, 0, out));
    expression *result = *out;
    result->type = ori_plain_type(call.callee->result);

    aggregation *group = b->context.aggregates;
    pool *store = b->context.store;
    if (call.has_argument) {
        binder rows = {{store, .columns = group->input}, b->size, b->err};
        expression *argument;
        ORI_TRY(bind_argument(&rows, tree, call.callee, &argument));
        b->size = rows.size;
        if (!ori_expression_list_intern(&group->inputs, store, argument, &call.argument)) {
            return ori_fail_nomem(b->err);
        }
        result->type = result->type.kind == TYPE_COMMON ? argument->type : result->type;
    }
    ORI_TRY(ori_aggregation_add(group, store, call, &result->column, b->err));
    result->column += b->context.columns->field_count;
    return ORIEL_OK;
}

/* ---- Trees ---- */

static oriel_status bind(binder *b, const syntax *tree, expression **out)
{
    switch (tree->kind) {
    case SYNTAX_LITERAL:
        return new_constant(b, tree->type.kind, &tree->literal, tree->where, out);
    case SYNTAX_NAME:
        return bind_name(b, tree, out);
    case SYNTAX_CAST:
        ORI_TRY(bind(b, tree->operands, out));
        return ori_cast(b->context.store, out, tree->type.kind,
                        tree->gives_null_on_failure ? CAST_OR_NULL : CAST_EXPLICIT, tree->where,
                        b->err);
    case SYNTAX_CASE:
        ORI_TRY(bind_operands(b, EXPRESSION_CASE, tree, out));
        return settle_types(b, *out, TYPE_COMMON);
    case SYNTAX_IN:
        return bind_in(b, tree, out);
    default:
        return ori_aggregate_find(tree->name, false) != NULL ? bind_aggregate(b, tree, out)
                                                             : bind_function(b, tree, out);
    }
}

oriel_status ori_bind_loose(const binding *context, const syntax *tree, oriel_type type,
                            const expression **out, oriel_error *err)
{
    binder b = {.context = *context, .err = err};
    expression *root;
    ORI_TRY(bind(&b, tree, &root));
    ORI_TRY(coerce(&b, &root, type));
    *out = root;
    return request_columns(&b, root);
}
