/* CREATE TABLE ... LIKE: a definition that adds to that of another table. */
#include <string.h>

#include "sql/plan/planner.h"

const option_syntax *ori_join_options(planner *p, const option_syntax *first,
                                      const option_syntax *later)
{
    if (later == NULL) {
        return first;
    }
    const option_syntax *all = later;
    for (option_syntax *last = NULL; first != NULL; first = first->next) {
        option_syntax *copy = ori_plan_alloc(p, sizeof *copy);
        if (copy == NULL) {
            break;
        }
        *copy = *first;
        copy->next = (option_syntax *)later;
        *(last == NULL ? (option_syntax **)&all : &last->next) = copy;
        last = copy;
    }
    return all;
}

/* Physical columns are always included. */
static merging merging_of(const statement_syntax *table, const column_syntax *column)
{
    return column->computed != NULL       ? table->mergings[LIKE_GENERATED]
           : column->metadata_key != NULL ? table->mergings[LIKE_METADATA]
                                          : INCLUDING;
}

/* The base's come first. One that overwrites another takes its place. */
static const column_syntax *merge_columns(planner *p, const statement_syntax *table,
                                          const statement_syntax *base)
{
    ORI_ARRAY(column_syntax) all = {0};
    for (const column_syntax *column = base->columns; column != NULL; column = column->next) {
        if (merging_of(table, column) != EXCLUDING) {
            append(p, &all, *column);
        }
    }
    const size_t inherited = all.count;
    for (const column_syntax *column = table->columns; column && !failed(p);
         column = column->next) {
        size_t i = 0;
        while (i < inherited && strcmp(all.items[i].name->text, column->name->text) != 0) {
            i++;
        }
        ori_charge(p, i, column->name->where);
        if (i < inherited && merging_of(table, column) == OVERWRITING &&
            merging_of(table, &all.items[i]) == OVERWRITING) {
            all.items[i] = *column;
        } else {
            append(p, &all, *column);
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        all.items[i].next = i + 1 < all.count ? &all.items[i + 1] : NULL;
    }
    return all.items;
}

const statement_syntax *ori_apply_likeness(planner *p, const statement_syntax *table)
{
    const catalog_entry *model = table->like == NULL ? NULL : ori_look_up(p, table->like);
    if (model != NULL && model->table == NULL) {
        reject(p, table->like->where, "LIKE takes a table, and this is a view");
    }
    statement_syntax *merged = model == NULL ? NULL : ori_plan_alloc(p, sizeof *merged);
    if (merged == NULL || model->table == NULL) {
        return table;
    }
    const statement_syntax *base = model->table;
    const merging *mergings = table->mergings;
    *merged = *table;
    merged->columns = merge_columns(p, table, base);
    if (mergings[LIKE_OPTIONS] != EXCLUDING) {
        merged->options = ori_join_options(p, base->options, table->options);
    }
    if (mergings[LIKE_PARTITIONS] != EXCLUDING && table->partition_columns == NULL) {
        merged->partition_columns = base->partition_columns;
    }
    if (base->watermark != NULL && table->watermark != NULL &&
        mergings[LIKE_WATERMARKS] == INCLUDING) {
        reject(
            p, table->watermark_column->where,
            "the other table has a WATERMARK already; add (OVERWRITING WATERMARKS) after its name");
    } else if (table->watermark == NULL && mergings[LIKE_WATERMARKS] != EXCLUDING) {
        merged->watermark_column = base->watermark_column;
        merged->watermark = base->watermark;
    }
    return merged;
}
