#include "report/result_columns.h"

#include <math.h>

#include "base/time_math.h"
#include "io/number.h"
#include "io/scaled.h"
#include "io/show.h"
#include "io/writer.h"

static bool make_room(size_t count, pool *store, result_columns *out)
{
    *out = (result_columns){ori_pool_alloc(store, count * sizeof *out->items), count};
    return out->items != NULL;
}

bool window_result_columns(schema fields, size_t key_count, bool has_bounds, pool *store,
                           result_columns *out)
{
    if (!make_room(fields.count, store, out)) {
        return false;
    }
    for (size_t i = 0; i < fields.count; i++) {
        const oriel_type kind = fields.fields[i].type;
        const bool is_number = kind == ORIEL_INT64 || kind == ORIEL_DOUBLE || kind == TYPE_ANY;
        const column_role role = i < key_count                      ? ROLE_KEY
                                 : has_bounds && i == key_count     ? ROLE_START
                                 : has_bounds && i == key_count + 1 ? ROLE_END
                                 : is_number                        ? ROLE_VALUE
                                                                    : ROLE_NONE;
        out->items[i] = (result_column){fields.fields[i].name, role, ori_plain_type(kind)};
    }
    return true;
}

/* ---- SQL ---- */

/* The slot that a value shows, perhaps through casts and joins, or NO_SLOT. */
static size_t slot_behind(const plan *steps, const expression *value)
{
    while (value->kind == EXPRESSION_CALL && value->operand_count == 1) {
        value = value->operands[0];
    }
    if (value->kind != EXPRESSION_COLUMN) {
        return NO_SLOT;
    }
    const expression *origin = steps->slots.items[value->column].origin;
    return origin != NULL ? slot_behind(steps, origin) : value->column;
}

static bool is_grouped_by(const plan_node *node, size_t slot)
{
    for (size_t i = 0; i < node->keys.count; i++) {
        if (node->keys.items[i].slot == slot) {
            return true;
        }
    }
    return false;
}

static column_role role_of_time(const slot_info *info, size_t slot)
{
    const placement *at = &info->maker->at;
    if (info->bound == WINDOW_START || (at->windows != NULL && slot == at->start_slot)) {
        return ROLE_START;
    }
    return info->bound == WINDOW_END || (at->windows != NULL && slot == at->end_slot) ? ROLE_END
                                                                                      : ROLE_TIME;
}

static bool is_aggregated(const plan *steps, const expression *value)
{
    if (value->kind == EXPRESSION_COLUMN) {
        const slot_info *info = &steps->slots.items[value->column];
        return info->origin != NULL ? is_aggregated(steps, info->origin)
                                    : info->maker->kind == NODE_AGGREGATE &&
                                          !is_grouped_by(info->maker, value->column);
    }
    for (size_t i = 0; i < value->operand_count; i++) {
        if (is_aggregated(steps, value->operands[i])) {
            return true;
        }
    }
    return false;
}

/* Text that is no aggregate names a key, and so does a number that is grouped by. */
static column_role role_in_sql(const plan *steps, const expression *value)
{
    const size_t slot = slot_behind(steps, value);
    const slot_info *info = slot == NO_SLOT ? NULL : &steps->slots.items[slot];
    if (ori_is_timestamp(value->type)) {
        return info == NULL ? ROLE_TIME : role_of_time(info, slot);
    }
    if (ori_is_numeric(value->type)) {
        const bool is_rank = info != NULL && info->maker->kind == NODE_RANK;
        return is_rank                                            ? ROLE_NONE
               : info != NULL && is_grouped_by(info->maker, slot) ? ROLE_KEY
                                                                  : ROLE_VALUE;
    }
    return is_aggregated(steps, value) ? ROLE_NONE : ROLE_KEY;
}

/* That of a table's `index`th column among those that are written. */
static const char *written_name(const stored_table *table, size_t index)
{
    const stored_column *column = table->columns;
    while (column->is_virtual || index-- > 0) {
        column++;
    }
    return column->name;
}

bool sql_result_columns(const plan *steps, const plan_sink *sink, schema presented, pool *store,
                        result_columns *out)
{
    if (!make_room(sink->values.count, store, out)) {
        return false;
    }
    for (size_t i = 0; i < out->count; i++) {
        const expression *value = sink->values.items[i];
        const column_role role = role_in_sql(steps, value);
        out->items[i] = sink->table != NULL
                            ? (result_column){written_name(sink->table, i), role, value->type}
                            : (result_column){presented.fields[i].name, role,
                                              ori_plain_type(presented.fields[i].type)};
    }
    return true;
}

/* ---- Cells ---- */

double cell_number(const result_column *column, const oriel_value *cell)
{
    if (cell->type != ORIEL_NULL && column->type.kind == TYPE_DECIMAL) {
        return (double)ori_unscaled(cell) / pow(10, column->type.scale);
    }
    const bool is_spelt = cell->type == ORIEL_TEXT && column->type.kind == TYPE_BARE_TEXT;
    const oriel_value number = is_spelt ? ori_parse_number(cell->text) : *cell;
    return number.type == ORIEL_NULL || number.type == ORIEL_TEXT ? NAN : ori_value_real(&number);
}

int64_t cell_time_ms(const result_column *column, const oriel_value *cell)
{
    return ori_floor_div(cell->integer, ori_ticks_per_ms(column->type));
}

bool cell_show(const result_column *column, const oriel_value *cell, byte_array *out, memory *mem)
{
    if (cell->type == ORIEL_NULL) {
        return ori_append_bytes(mem, out, ori_text_of("(null)"));
    }
    if (ori_is_string(column->type) || column->type.kind == TYPE_BARE_TEXT) {
        return ori_append_bytes(mem, out,
                                cell->text.length == 0 ? ori_text_of("(empty)") : cell->text);
    }
    return ori_show_value(out, mem, column->type, cell);
}
