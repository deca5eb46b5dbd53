/* Reading a table: its stored and computed columns, and its watermark. */
#include <string.h>

#include "base/time_math.h"
#include "sql/plan/planner.h"

static void check_names_differ(planner *p, const statement_syntax *table)
{
    for (const column_syntax *column = table->columns; column && !failed(p);
         column = column->next) {
        for (const column_syntax *other = table->columns; other != column; other = other->next) {
            ori_charge(p, 1, column->name->where);
            if (strcmp(other->name->text, column->name->text) == 0) {
                reject(p, column->name->where, "the table has two columns named %s",
                       ori_quote_string(column->name->text).text);
            }
        }
    }
}

static size_t mark_partition_column(planner *p, stored_column *columns, size_t count,
                                    const name_part *name)
{
    ori_charge(p, count, name->where);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(columns[i].name, name->text) == 0 && columns[i].metadata_key == NULL &&
            !columns[i].is_partition) {
            columns[i].is_partition = true;
            return i;
        }
    }
    reject(p, name->where, "PARTITIONED BY takes physical columns, each once, and %s is not one",
           ori_quote_string(name->text).text);
    return 0;
}

stored_table ori_stored_table(planner *p, const statement_syntax *table,
                              const option_syntax *hinted_options)
{
    ORI_ARRAY(stored_column) columns = {0};
    for (const column_syntax *column = table->columns; column != NULL; column = column->next) {
        const stored_column stored = {column->name->text, column->type, column->name->where,
                                      column->metadata_key, .is_virtual = column->is_virtual};
        if (column->computed == NULL) {
            append(p, &columns, stored);
        }
    }
    ORI_ARRAY(size_t) partitions = {0};
    for (const name_part *name = table->partition_columns; name && !failed(p); name = name->next) {
        const size_t index = mark_partition_column(p, columns.items, columns.count, name);
        append(p, &partitions, index);
    }
    return (stored_table){table->name->text,
                          table->name->where,
                          columns.items,
                          columns.count,
                          partitions.items,
                          partitions.count,
                          ori_join_options(p, table->options, hinted_options),
                          p->job->zone};
}

/* The fields of a ROW get slots too, so that one can be read without the others. */
static const expression *add_stored_slot(planner *p, plan_node *scan, data_type type,
                                         column_path parent, size_t step)
{
    size_t *steps = ori_plan_alloc(p, (parent.step_count + 1) * sizeof *steps);
    const expression *value = ori_new_slot(p, (slot_info){type, .maker = scan}, scan->where);
    if (failed(p)) {
        return value;
    }
    for (size_t i = 0; i <= parent.step_count; i++) {
        steps[i] = i < parent.step_count ? parent.steps[i] : step;
    }
    const column_path path = {steps, parent.step_count + 1};
    append(p, &scan->scan.columns, ((stored_slot){value->column, path}));
    if (type.kind == TYPE_ROW) {
        expression **members = ori_plan_alloc(p, type.part_count * sizeof(expression *));
        for (size_t i = 0; !failed(p) && i < type.part_count; i++) {
            members[i] = (expression *)add_stored_slot(p, scan, type.parts[i].type, path, i);
        }
        ((expression *)value)->members = members;
    }
    return value;
}

static void check_time_type(planner *p, const expression *time, place where, const char *what)
{
    if (!ori_is_timestamp(time->type) || time->type.precision > 3) {
        reject(p, where, "%s must be TIMESTAMP(3) or TIMESTAMP_LTZ(3), and this is %s%s", what,
               ori_data_type_name(time->type).text,
               ori_is_timestamp(time->type) ? "; fewer places will do too"
               : ori_is_string(time->type)  ? "; add a column such as ts AS TO_TIMESTAMP(text)"
               : ori_is_numeric(time->type) ? "; add a column such as ts AS TO_TIMESTAMP_LTZ(ms, 3)"
                                            : "");
    }
}

static void add_watermark(planner *p, const statement_syntax *table, relation *rows)
{
    const name_scope names = {p, rows, .clause = "WATERMARK"};
    const name_part *name = table->watermark_column;
    const expression *time = ori_plan_column(&names, name);
    check_time_type(p, time, name->where, "the column of a WATERMARK");
    if (ori_slot_of(p, time).time == PROCESSING_TIME) {
        reject(p, name->where, "PROCTIME() follows the clock, and takes no WATERMARK");
    }
    const expression *watermark = ori_plan_expression(&names, table->watermark, TYPE_ANY);
    check_time_type(p, watermark, table->watermark->where, "a watermark");
    const expression *attribute = ori_new_slot(
        p, (slot_info){ori_plain_type(time->type.kind), rows->node, .time = EVENT_TIME},
        name->where);
    if (failed(p)) {
        return;
    }
    scan_node *scan = &rows->node->scan;
    scan->time = (slot_value){attribute->column, time};
    scan->time_name = name->text;
    int64_t time_offset_ms = 0;
    int64_t watermark_offset_ms = 0;
    const bool is_delay = ori_expression_equal(ori_peel_intervals(time, &time_offset_ms),
                                               ori_peel_intervals(watermark, &watermark_offset_ms));
    if (is_delay && watermark_offset_ms <= time_offset_ms) {
        scan->delay_ms = ori_subtract_saturating(time_offset_ms, watermark_offset_ms);
    } else {
        scan->watermark = watermark;
    }
    for (size_t i = 0; i < rows->columns.count; i++) {
        if (strcmp(rows->columns.items[i].name, name->text) == 0) {
            rows->columns.items[i].value = attribute;
        }
    }
}

relation ori_plan_scan(planner *p, const statement_syntax *table,
                       const option_syntax *hinted_options)
{
    check_names_differ(p, table);
    const stored_table stored = ori_stored_table(p, table, hinted_options);
    plan_node *scan = ori_new_node(p, NODE_SCAN, NULL, table->name->where);
    if (scan == NULL) {
        return (relation){0};
    }
    scan->scan.table = stored;
    relation physical = {0};
    for (size_t i = 0; i < stored.column_count; i++) {
        const stored_column *column = &stored.columns[i];
        const expression *value = add_stored_slot(p, scan, column->type, (column_path){0}, i);
        ori_add_column(p, &physical, (named_column){column->name, .value = value});
    }
    relation rows = {.node = scan};
    const name_scope names = {p, &physical, .clause = "a computed column"};
    size_t next_stored = 0;
    for (const column_syntax *column = table->columns; column != NULL; column = column->next) {
        if (column->computed != NULL) {
            const expression *value = ori_plan_expression(&names, column->computed, TYPE_ANY);
            ori_add_column(p, &rows, (named_column){column->name->text, .value = value});
        } else if (next_stored < physical.columns.count) {
            ori_add_column(p, &rows, physical.columns.items[next_stored++]);
        }
    }
    if (table->watermark != NULL) {
        add_watermark(p, table, &rows);
    }
    ori_fix_volatile_columns(p, &rows);
    return failed(p) ? (relation){0} : rows;
}
