/* Statements: each SELECT, INSERT or set of INSERTs is a job. */
#include <string.h>

#include "sql/plan/planner.h"
#include "sql/syntax/parser.h"

static void check_table(planner *p, const stored_table *table, bool is_written)
{
    oriel_error warning = {0};
    p->status = failed(p) ? p->status : ori_connector_check(table, is_written, &warning, p->err);
    if (warning.status != ORIEL_OK) {
        ori_warn(p, &warning);
    }
}

static void plan_select(planner *p, const query_syntax *query)
{
    p->limited_query = query;
    const relation rows = ori_plan_query(p, query);
    plan_sink sink = {rows.node, .limit = query->limit_place.source != NULL ? query->limit : -1};
    sink.names = ori_plan_alloc(p, rows.columns.count * sizeof(const char *));
    relation named = {0};
    for (size_t i = 0; i < rows.columns.count && !failed(p); i++) {
        ori_add_column(p, &named, rows.columns.items[i]);
        ori_make_name_unique(p, &named);
        append(p, &sink.values, rows.columns.items[i].value);
        sink.names[i] = failed(p) ? NULL : named.columns.items[i].name;
    }
    append(p, &p->job->sinks, sink);
}

/* ---- INSERT ---- */

static size_t find_written_column(planner *p, const stored_table *table, const name_part *name)
{
    speller guess = {.word = name->text};
    ori_charge(p, table->column_count, name->where);
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].is_virtual && strcmp(table->columns[i].name, name->text) == 0) {
            return i;
        }
    }
    for (size_t i = 0; i < table->column_count; i++) {
        ori_speller_offer(&guess, table->columns[i].name);
    }
    reject(p, name->where, "the table stores no column %s%s", ori_quote_string(name->text).text,
           ori_speller_hint(&guess).text);
    return 0;
}

/* Gives each stored column its value, or NULL if the statement leaves it out. */
static void match_columns(planner *p, const statement_syntax *insert, const stored_table *table,
                          const relation *rows, const expression **values)
{
    size_t count = 0;
    for (size_t i = 0; insert->column_names == NULL && i < table->column_count; i++) {
        if (!table->columns[i].is_virtual && count++ < rows->columns.count) {
            values[i] = rows->columns.items[count - 1].value;
        }
    }
    for (const name_part *name = insert->column_names; name != NULL; name = name->next) {
        const size_t i = find_written_column(p, table, name);
        if (!failed(p) && values[i] != NULL) {
            reject(p, name->where, "%s is named twice", ori_quote_string(name->text).text);
        } else if (!failed(p) && count++ < rows->columns.count) {
            values[i] = rows->columns.items[count - 1].value;
        }
    }
    if (count != rows->columns.count) {
        reject(p, insert->query->where, "the query has %zu columns, and %s takes %zu",
               rows->columns.count, ori_quote_string(table->name).text, count);
    }
}

static const expression *assign(planner *p, const expression *value, const stored_column *column)
{
    if (value == NULL) {
        return ori_make_null(p, column->type, column->where);
    }
    if (!ori_is_assignable(value->type, column->type)) {
        reject(p, value->where,
               "this is %s, and goes into the column %s, which is %s; columns go by position, and "
               "CAST changes a type",
               ori_data_type_name(value->type).text, ori_quote_string(column->name).text,
               ori_data_type_name(column->type).text);
    }
    return ori_make_cast(p, value, column->type);
}

static void plan_insert(planner *p, const statement_syntax *insert)
{
    if (insert->overwrites) {
        reject(p, insert->where, "a streaming job cannot INSERT OVERWRITE; use INSERT INTO");
    }
    const catalog_entry *target = ori_look_up(p, insert->name);
    if (target != NULL && target->table == NULL) {
        reject(p, insert->name->where, "this is a view, and only a table can be written");
    }
    stored_table *table = ori_plan_alloc(p, sizeof *table);
    if (target == NULL || table == NULL) {
        return;
    }
    *table = ori_stored_table(p, target->table, insert->options);
    check_table(p, table, true);
    const relation rows = ori_plan_query(p, insert->query);
    const expression **values = ori_plan_alloc(p, table->column_count * sizeof(expression *));
    if (values == NULL) {
        return;
    }
    match_columns(p, insert, table, &rows, values);
    plan_sink sink = {rows.node, .table = table, .limit = -1};
    for (size_t i = 0; i < table->column_count; i++) {
        if (!table->columns[i].is_virtual) {
            const expression *value = assign(p, values[i], &table->columns[i]);
            append(p, &sink.values, value);
        }
    }
    append(p, &p->job->sinks, sink);
}

/* ---- Jobs ---- */

/* These are left until now because a view that no job reads may have either fault. */
static void check_node(planner *p, const plan_node *node)
{
    if (node->kind == NODE_SCAN) {
        check_table(p, &node->scan.table, false);
    } else if (node->kind == NODE_RANK && node->most_rows < 0) {
        reject(p, node->where,
               "ROW_NUMBER needs a bound: give it a name such as rn, and put WHERE rn <= 3 in the "
               "query just outside");
    }
}

static void plan_job(planner *p, const statement_syntax *statement)
{
    if (statement->kind == STATEMENT_SELECT) {
        plan_select(p, statement->query);
    } else if (statement->kind == STATEMENT_INSERT) {
        plan_insert(p, statement);
    }
    for (const statement_syntax *insert = statement->inserts; insert; insert = insert->next) {
        plan_insert(p, insert);
    }
    if (!failed(p) && !ori_plan_prune(p->job, p->store)) {
        (void)ori_lack_memory(p);
    }
    for (size_t i = 0; !failed(p) && i < p->job->nodes.count; i++) {
        check_node(p, p->job->nodes.items[i]);
    }
}

oriel_status ori_plan_script(pool *store, const sql_text *script, script_plan *out,
                             oriel_error *err)
{
    *out = (script_plan){0};
    const statement_syntax *statement;
    ORI_TRY(ori_parse_script(store, script, &statement, err));
    out->statements = statement;
    planner p = {store, .err = err, .script = out, .database = DEFAULT_DATABASE};
    plan **end = &out->jobs;
    for (; statement != NULL && (p.job = ori_plan_alloc(&p, sizeof(plan))) != NULL;
         statement = statement->next) {
        *p.job = (plan){statement->where, statement->is_explained, p.settings.zone,
                        .idle_ms = p.settings.idle_ms,
                        .checkpoint_period_ms = p.settings.checkpoint_period_ms};
        p.making.zone = &p.job->zone;
        if (statement->kind <= STATEMENT_USE) {
            ori_plan_definition(&p, statement);
        } else if (statement->kind <= STATEMENT_RESET) {
            ori_plan_setting(&p, statement);
        } else {
            plan_job(&p, statement);
            *end = p.job;
            end = &p.job->next;
        }
    }
    return p.status;
}
