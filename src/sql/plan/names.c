/* What the names in an expression stand for, and the names that columns get. */
#include <stdio.h>
#include <string.h>

#include "io/number.h"
#include "sql/plan/planner.h"

/* ---- Columns ---- */

static bool is_qualified_by(const named_column *column, const char *table)
{
    return column->table != NULL && strcmp(column->table, table) == 0;
}

/* With no table, whether its name alone finds it. */
static bool is_of_table(const named_column *column, const char *table)
{
    return table == NULL ? !column->needs_qualifier : is_qualified_by(column, table);
}

static bool has_table(const relation *from, const char *table)
{
    for (size_t i = 0; i < from->columns.count; i++) {
        if (is_qualified_by(&from->columns.items[i], table)) {
            return true;
        }
    }
    return false;
}

static const named_column *find_column(planner *p, const relation *from, const char *table,
                                       const name_part *name)
{
    const named_column *found = NULL;
    ori_charge(p, from->columns.count, name->where);
    for (size_t i = 0; i < from->columns.count; i++) {
        const named_column *column = &from->columns.items[i];
        if (strcmp(column->name, name->text) != 0 || !is_of_table(column, table)) {
            continue;
        }
        if (found != NULL && column->table != NULL && !is_of_table(found, column->table)) {
            reject(p, name->where, "more than one table has a column %s; say which, as in %s",
                   ori_quote_string(name->text).text, "table.column");
        } else if (found != NULL) {
            reject(p, name->where, "two columns are named %s; give one another name with AS",
                   ori_quote_string(name->text).text);
        }
        found = column;
    }
    return found;
}

/* Moves *parts on to the column's own name. */
static const named_column *find_in(planner *p, const relation *from, const name_part **parts)
{
    const name_part *first = *parts;
    if (first->next == NULL || !has_table(from, first->text)) {
        return find_column(p, from, NULL, first);
    }
    const named_column *column = find_column(p, from, first->text, first->next);
    *parts = column != NULL ? first->next : first;
    return column != NULL ? column : find_column(p, from, NULL, first);
}

static bool is_alias(const query_syntax *query, const char *name)
{
    for (const item_syntax *item = query == NULL ? NULL : query->items; item; item = item->next) {
        if (item->alias != NULL && strcmp(item->alias->text, name) == 0) {
            return true;
        }
    }
    return false;
}

static void refuse_column(const name_scope *names, const name_part *parts)
{
    const relation *from = names->from;
    const bool is_qualified = parts->next != NULL && has_table(from, parts->text);
    const char *table = is_qualified ? parts->text : NULL;
    const name_part *name = is_qualified ? parts->next : parts;
    const bool is_bound = strcmp(name->text, "window_start") == 0 ||
                          strcmp(name->text, "window_end") == 0 ||
                          strcmp(name->text, "window_time") == 0;
    speller guess = {.word = name->text};
    for (size_t i = 0; i < from->columns.count; i++) {
        const named_column *column = &from->columns.items[i];
        if (is_of_table(column, table)) {
            ori_speller_offer(&guess, column->name);
        }
        if (table == NULL && parts->next != NULL && column->table != NULL) {
            ori_speller_offer(&guess, column->table);
        }
    }
    const spelling_hint hint = ori_speller_hint(&guess);
    reject(names->p, name->where, "there is no %s %s%s",
           table == NULL && parts->next != NULL ? "table or column" : "column",
           ori_quote_string(name->text).text,
           parts->next == NULL && is_alias(names->query, name->text)
               ? "; a name after AS is known only to an outer query, so repeat its expression"
           : is_bound ? "; it comes from TUMBLE, HOP, CUMULATE or SESSION after FROM, and a "
                        "subquery must select it"
                      : hint.text);
}

static const expression *take_field(planner *p, const expression *row, const name_part *name)
{
    if (row->type.kind != TYPE_ROW) {
        reject(p, name->where, "only a ROW has fields, and this follows %s",
               ori_data_type_name(row->type).text);
        return row;
    }
    speller guess = {.word = name->text};
    ori_charge(p, row->type.part_count, name->where);
    for (size_t i = 0; i < row->type.part_count; i++) {
        if (strcmp(row->type.parts[i].name, name->text) == 0) {
            return ori_make_field(p, row, i, name->where);
        }
    }
    for (size_t i = 0; i < row->type.part_count; i++) {
        ori_speller_offer(&guess, row->type.parts[i].name);
    }
    reject(p, name->where, "the ROW has no field %s%s", ori_quote_string(name->text).text,
           ori_speller_hint(&guess).text);
    return row;
}

/* A copy that messages can point to. */
static const expression *named_at(planner *p, const expression *value, const char *name,
                                  place where)
{
    expression *copy = failed(p) ? NULL : ori_expression_copy(p->store, value);
    if (copy != NULL) {
        copy->column_name = name;
        copy->where = where;
    }
    return ori_made(p, ORIEL_OK, &(const expression *){copy});
}

const expression *ori_plan_column(const name_scope *names, const name_part *parts)
{
    planner *p = names->p;
    place where = parts->where;
    const named_column *column = find_in(p, names->from, &parts);
    if (column == NULL && names->outer != NULL) {
        column = find_in(p, names->outer, &parts);
    }
    /* The table's name may have that of its database, and of the catalog, before it. */
    for (const name_part *rest = parts->next; column == NULL && rest != NULL && rest->next != NULL;
         rest = rest->next) {
        if (has_table(names->from, rest->text)) {
            parts = rest;
            column = find_in(p, names->from, &parts);
        }
    }
    if (column == NULL) {
        refuse_column(names, parts);
        return ori_make_null(p, (data_type){0}, where);
    }
    const expression *value = column->value;
    for (; parts->next != NULL; parts = parts->next) {
        value = take_field(p, value, parts->next);
    }
    where.text.length =
        (size_t)(parts->where.text.bytes - where.text.bytes) + parts->where.text.length;
    return named_at(p, value, parts->text, where);
}

/* ---- Naming ---- */

static bool is_taken(planner *p, const relation *named, const char *name)
{
    ori_charge(p, named->columns.count, p->job->where);
    for (size_t i = 0; i + 1 < named->columns.count; i++) {
        if (strcmp(named->columns.items[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

void ori_make_name_unique(planner *p, relation *named)
{
    named_column *last = failed(p) ? NULL : &named->columns.items[named->columns.count - 1];
    if (last == NULL || !is_taken(p, named, last->name)) {
        return;
    }
    const size_t size = strlen(last->name) + NUMBER_TEXT_SIZE;
    char *name = ori_plan_alloc(p, size);
    for (size_t number = 0; !failed(p) && (number == 0 || is_taken(p, named, name)); number++) {
        (void)snprintf(name, size, "%s%zu", last->name, number);
    }
    last->name = failed(p) ? last->name : name;
}

static void select_column(planner *p, relation *to, const char *name, const expression *value,
                          place where)
{
    ori_add_column(p, to, (named_column){name, .value = named_at(p, value, name, where)});
    ori_make_name_unique(p, to);
}

void ori_expand_star(const name_scope *names, const item_syntax *star, relation *to)
{
    planner *p = names->p;
    const relation *from = names->from;
    const name_part *owner = star->star_of;
    if (owner != NULL && (owner->next != NULL || !has_table(from, owner->text))) {
        const expression *row = ori_plan_column(names, owner);
        if (row->type.kind != TYPE_ROW) {
            reject(p, star->where, "only a table or a ROW can come before .*");
        }
        for (size_t i = 0; !failed(p) && i < row->type.part_count; i++) {
            select_column(p, to, row->type.parts[i].name, ori_make_field(p, row, i, star->where),
                          star->where);
        }
        return;
    }
    if (from->columns.count == 0) {
        reject(p, star->where, "* needs a table after FROM");
    }
    for (size_t i = 0; i < from->columns.count; i++) {
        const named_column *column = &from->columns.items[i];
        if (is_of_table(column, owner == NULL ? NULL : owner->text)) {
            select_column(p, to, column->name, column->value, star->where);
        }
    }
}

void ori_rename_columns(planner *p, relation *named, const name_part *names)
{
    size_t count = 0;
    for (const name_part *name = names; name != NULL; name = name->next, count++) {
        if (count < named->columns.count) {
            named->columns.items[count].name = name->text;
        }
    }
    if (names != NULL && count != named->columns.count) {
        reject(p, names->where, "there are %zu names here for %zu columns", count,
               named->columns.count);
    }
}
