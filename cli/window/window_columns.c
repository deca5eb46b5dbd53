#include "window/window_columns.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/number.h"
#include "options/values.h"
#include "sql/expression/binder.h"
#include "sql/syntax/parser.h"

/* ---- Checks on the columns that steer a window, as functions that the evaluator runs ---- */

static oriel_status refuse_cell(const row_call *call, const char *expected)
{
    const oriel_value *cell = &call->arguments[0];
    return ori_fail_row(call->err, call->row, "column %s: expected %s, found %s",
                        ori_quote(call->node->where.text).text, expected,
                        cell->type == ORIEL_NULL ? "nothing" : ori_quote_value(cell).text);
}

static oriel_value number_in(const oriel_value *cell)
{
    return cell->type == ORIEL_TEXT ? ori_parse_number(cell->text) : *cell;
}

static oriel_status gap_row(const row_call *call, oriel_value *result)
{
    const oriel_value *cell = &call->arguments[0];
    oriel_value number = number_in(cell);
    int64_t gap_ms = 0;
    if (number.type == ORIEL_INT64) {
        gap_ms = number.integer;
    } else if (number.type == ORIEL_DOUBLE) {
        bool is_whole = number.real == trunc(number.real) && fabs(number.real) < 0x1p63;
        gap_ms = is_whole ? (int64_t)number.real : 0;
    } else if (cell->type == ORIEL_TEXT && !parse_duration(cell->text, &gap_ms)) {
        gap_ms = 0;
    }
    *result = oriel_int64_value(gap_ms);
    return gap_ms > 0 ? ORIEL_OK
                      : refuse_cell(call, "a gap above 0, in milliseconds or such as 5m");
}

static bool gap_column(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    bool is_sound = result->storage == ORIEL_INT64 && result->nulls == NULL;
    for (size_t i = 0; is_sound && i < call->row_count; i++) {
        is_sound = result->integers[i] > 0;
    }
    return is_sound;
}

/* No row is any distance from a NULL or a NaN, so one of them would silence a delta rule. */
static oriel_status position_row(const row_call *call, oriel_value *result)
{
    *result = number_in(&call->arguments[0]);
    bool is_sound = result->type != ORIEL_NULL && isfinite(ori_value_real(result));
    return is_sound ? ORIEL_OK : refuse_cell(call, "a number to measure the delta by");
}

static const function gap_check = {
    .result = ORIEL_INT64, .row = gap_row, .batch = gap_column, .sees_nulls = true};
static const function position_check = {
    .result = TYPE_NUMBER, .row = position_row, .sees_nulls = true};

/* ---- Binding ---- */

typedef struct builder {
    window_columns *columns;
    pool *store;
    oriel_error *err;
} builder;

static oriel_status new_column(builder *b, place where, oriel_type type, size_t index,
                               expression **out)
{
    *out = ori_expression_new(b->store, EXPRESSION_COLUMN, where, 0);
    if (*out == NULL) {
        return ori_fail_nomem(b->err);
    }
    (*out)->type = ori_plain_type(type);
    (*out)->column = index;
    return ORIEL_OK;
}

/* The column whose name is the whole text of `name`, with no quoting. */
static oriel_status read_column(builder *b, place name, conversion as, expression **out)
{
    column_use use = {ori_pool_string(b->store, name.text), as, name};
    if (use.name == NULL) {
        return ori_fail_nomem(b->err);
    }
    size_t index;
    ORI_TRY(ori_scope_use(&b->columns->read, b->store, use, &index, b->err));
    oriel_type type = as == CONVERT_TEXT   ? ORIEL_TEXT
                      : as == CONVERT_TIME ? ORIEL_TIMESTAMP
                                           : TYPE_ANY;
    return new_column(b, name, type, index, out);
}

static oriel_status add_field(builder *b, const expression *value, size_t *field)
{
    return ori_expression_list_intern(&b->columns->group.inputs, b->store, value, field)
               ? ORIEL_OK
               : ori_fail_nomem(b->err);
}

/* Does nothing for a zeroed `name`. */
static oriel_status add_checked_field(builder *b, place name, const function *check, size_t *field)
{
    if (name.text.bytes == NULL) {
        return ORIEL_OK;
    }
    expression *checked = ori_expression_new(b->store, EXPRESSION_CALL, name, 1);
    if (checked == NULL) {
        return ori_fail_nomem(b->err);
    }
    checked->type = ori_plain_type(check->result);
    checked->callee = check;
    ORI_TRY(read_column(b, name, CONVERT_ANY, &checked->operands[0]));
    return add_field(b, checked, field);
}

static oriel_status add_result_field(builder *b, const char *name, oriel_type type)
{
    oriel_field field = {name, type};
    return ori_array_push(&b->store->mem, &b->columns->result_fields, field)
               ? ORIEL_OK
               : ori_fail_nomem(b->err);
}

static oriel_status add_result(builder *b, const char *name, const expression *value)
{
    if (!ori_expression_list_add(&b->columns->results, b->store, value)) {
        return ori_fail_nomem(b->err);
    }
    return add_result_field(b, name, ori_expression_field_type(value));
}

/* The keys and bounds lead the window's results, and pass through to the same places. */
static oriel_status pass_through(builder *b, const char *name, oriel_type type)
{
    expression *value;
    ORI_TRY(new_column(b, (place){0}, type, b->columns->results.count, &value));
    return add_result(b, name, value);
}

static oriel_status bind_keys(builder *b, const argument *given)
{
    name_list keys;
    ORI_TRY(read_names(given, b->store, &keys, b->err));
    for (size_t i = 0; i < keys.count; i++) {
        expression *key;
        size_t field;
        ORI_TRY(read_column(b, keys.places[i], CONVERT_TEXT, &key));
        ORI_TRY(add_field(b, key, &field));
        ORI_TRY(pass_through(b, keys.names[i], ORIEL_TEXT));
    }
    b->columns->key_count = keys.count;
    return ORIEL_OK;
}

static oriel_status bind_aggregates(builder *b, const argument *given)
{
    static const argument usual = {"--agg", {"count(*)", sizeof "count(*)" - 1}};
    const select_item *items;
    ORI_TRY(ori_parse_select_list(b->store, is_given(given) ? given : &usual, &items, b->err));

    window_columns *columns = b->columns;
    scope windowed = {.is_declared = true, .field_count = columns->result_fields.count};
    binding context = {b->store, &windowed, .aggregates = &columns->group};
    for (const select_item *item = items; item != NULL; item = item->next) {
        windowed.fields = columns->result_fields.items; /* which moves as it grows */
        const expression *value;
        ORI_TRY(ori_bind(&context, item->value, TYPE_ANY, &value, b->err));
        ORI_TRY(add_result(b, item->name, value));
    }
    return ORIEL_OK;
}

static oriel_status bind_condition(builder *b, const argument *given)
{
    const syntax *tree;
    ORI_TRY(ori_parse_expression(b->store, given, &tree, b->err));
    binding context = {b->store, .columns = &b->columns->read};
    return ori_bind(&context, tree, ORIEL_BOOLEAN, &b->columns->condition, b->err);
}

/* This comes after every other use of a column, because ingestion time follows those. */
static oriel_status bind_time(builder *b, const window_arguments *given, time_source time)
{
    if (time == TIME_NONE) {
        return ORIEL_OK;
    }
    expression *value;
    ORI_TRY(time == TIME_COLUMN ? read_column(b, whole_of(&given->time), CONVERT_TIME, &value)
                                : new_column(b, whole_of(&given->ingestion_time), ORIEL_TIMESTAMP,
                                             b->columns->read.uses.count, &value));
    b->columns->time_column = value->column;
    return add_field(b, value, &b->columns->time_field);
}

/* A spec finds its fields by name, and one column may be there under several conversions. */
static oriel_status name_fields(builder *b)
{
    const expression_list *values = &b->columns->group.inputs;
    oriel_field *fields = ori_pool_alloc(b->store, values->count * sizeof *fields);
    if (fields == NULL) {
        return ori_fail_nomem(b->err);
    }
    for (size_t i = 0; i < values->count; i++) {
        const size_t size = NUMBER_TEXT_SIZE + sizeof "field ";
        char *name = ori_pool_alloc(b->store, size);
        if (name == NULL) {
            return ori_fail_nomem(b->err);
        }
        (void)snprintf(name, size, "field %zu", i + 1);
        fields[i] = (oriel_field){name, ori_expression_field_type(values->items[i])};
    }
    b->columns->fields = fields;
    return ORIEL_OK;
}

oriel_status window_columns_bind(window_columns *columns, const window_arguments *given,
                                 const window_settings *settings, window_policies *policies,
                                 pool *store, oriel_error *err)
{
    builder b = {columns, store, err};
    columns->group.input = &columns->read;
    columns->read.time_column = given->time.text.bytes;
    columns->read.times = settings->times;
    ORI_TRY(bind_keys(&b, &given->key));
    if (has_bounds(settings)) {
        ORI_TRY(pass_through(&b, "window_start", ORIEL_TIMESTAMP));
        ORI_TRY(pass_through(&b, "window_end", ORIEL_TIMESTAMP));
    }
    ORI_TRY(bind_aggregates(&b, &given->agg));
    ORI_TRY(is_given(&given->firing) ? add_result_field(&b, "firing", ORIEL_TEXT) : ORIEL_OK);
    ORI_TRY(is_given(&given->where) ? bind_condition(&b, &given->where) : ORIEL_OK);

    delta_rule *firing = &policies->trigger.delta;
    delta_rule *evicting = &policies->evictor.delta;
    ORI_TRY(add_checked_field(&b, firing->column, &position_check, &firing->field));
    ORI_TRY(add_checked_field(&b, evicting->column, &position_check, &evicting->field));
    ORI_TRY(
        add_checked_field(&b, whole_of(&given->session_gap_from), &gap_check, &columns->gap_field));
    ORI_TRY(bind_time(&b, given, settings->time));
    return name_fields(&b);
}

void window_columns_free(window_columns *columns, pool *store)
{
    ori_scope_free(&columns->read, store);
    ori_aggregation_free(&columns->group, store);
    ori_expression_list_free(&columns->results, store);
    ori_array_free(&store->mem, &columns->result_fields);
}
