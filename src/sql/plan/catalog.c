/* The tables and views that a script has defined, and the queries after WITH. */
#include <string.h>

#include "sql/plan/planner.h"

static const char *database_of(const planner *p, const name_part *name)
{
    return name->next != NULL ? name->next->text : p->database;
}

static bool has_name(const planner *p, const catalog_entry *entry, const name_part *name)
{
    return strcmp(entry->name->text, name->text) == 0 &&
           (entry->database == NULL ? name->next == NULL
                                    : strcmp(entry->database, database_of(p, name)) == 0);
}

/* The link to the first entry of that name, or to the end. */
static catalog_entry **find(planner *p, catalog_entry **link, const name_part *name)
{
    for (; *link != NULL && !has_name(p, *link, name); link = &(*link)->next) {
        ori_charge(p, 1, name->where);
    }
    return link;
}

/* A temporary entry comes before the lasting one that it hides. */
static catalog_entry **find_defined(planner *p, const statement_syntax *statement)
{
    catalog_entry **link = find(p, &p->catalog, statement->name);
    if (*link != NULL && (*link)->is_temporary && !statement->is_temporary) {
        link = find(p, &(*link)->next, statement->name);
    }
    return link;
}

catalog_entry *ori_look_up(planner *p, const name_part *name)
{
    catalog_entry *entry = *find(p, &p->with, name);
    entry = entry != NULL ? entry : *find(p, &p->catalog, name);
    if (entry != NULL) {
        return entry;
    }
    speller guess = {.word = name->text};
    for (entry = p->with; entry != NULL; entry = entry->next) {
        ori_speller_offer(&guess, entry->name->text);
    }
    for (entry = p->catalog; entry != NULL; entry = entry->next) {
        if (strcmp(entry->database, database_of(p, name)) == 0) {
            ori_speller_offer(&guess, entry->name->text);
        }
    }
    reject(p, name->where, "there is no table or view %s%s", ori_quote_string(name->text).text,
           guess.nearest != NULL ? ori_speller_hint(&guess).text : "; CREATE TABLE comes first");
    return NULL;
}

static relation plan_view(planner *p, const catalog_entry *view, catalog_entry *with)
{
    catalog_entry *outer = p->with;
    const char *database = p->database;
    p->with = with;
    p->database = view->used_database;
    relation rows = ori_plan_query(p, view->query);
    p->database = database;
    p->with = outer;
    ori_rename_columns(p, &rows, view->column_names);
    return rows;
}

relation ori_plan_named(planner *p, const from_syntax *from)
{
    const bool is_local = *find(p, &p->with, from->name) != NULL;
    catalog_entry *entry = ori_look_up(p, from->name);
    if (entry == NULL) {
        return (relation){0};
    }
    if (from->hinted_options != NULL && entry->table == NULL) {
        reject(p, from->where, "only a table has OPTIONS, and this is a view");
    } else if (from->hinted_options != NULL) {
        return ori_plan_scan(p, entry->table, from->hinted_options);
    } else if (entry->planned_in != p->job) {
        entry->planned = entry->table != NULL ? ori_plan_scan(p, entry->table, NULL)
                                              : plan_view(p, entry, is_local ? entry->next : NULL);
        entry->planned_in = p->job;
    }
    return entry->planned;
}

static bool has_database(planner *p, const name_part *name)
{
    bool is_there = strcmp(name->text, DEFAULT_DATABASE) == 0;
    ori_charge(p, p->databases.count, name->where);
    for (size_t i = 0; !is_there && i < p->databases.count; i++) {
        is_there = strcmp(p->databases.items[i], name->text) == 0;
    }
    return is_there;
}

static void require_database(planner *p, const name_part *name)
{
    if (!has_database(p, name)) {
        reject(p, name->where, "there is no database %s; CREATE DATABASE comes first",
               ori_quote_string(name->text).text);
    }
}

static void create_database(planner *p, const statement_syntax *statement)
{
    const name_part *name = statement->name;
    if (!has_database(p, name)) {
        append(p, &p->databases, name->text);
    } else if (!statement->is_conditional) {
        reject(p, name->where, "there is already a database %s", ori_quote_string(name->text).text);
    }
}

static void create(planner *p, const statement_syntax *statement)
{
    if (statement->name->next != NULL && !statement->is_temporary) {
        require_database(p, statement->name->next);
    }
    catalog_entry **link = find_defined(p, statement);
    if (*link != NULL && (*link)->is_temporary == statement->is_temporary) {
        if (!statement->is_conditional) {
            reject(p, statement->name->where, "there is already a table or view %s",
                   ori_quote_string(statement->name->text).text);
        }
        return;
    }
    catalog_entry *entry = ori_plan_alloc(p, sizeof *entry);
    if (entry == NULL) {
        return;
    }
    const bool is_table = statement->kind == STATEMENT_CREATE_TABLE;
    statement = ori_apply_likeness(p, statement);
    *entry = (catalog_entry){statement->name,
                             database_of(p, statement->name),
                             p->database,
                             is_table ? statement : NULL,
                             statement->query,
                             statement->column_names,
                             statement->is_temporary,
                             .next = *link};
    /* Only to find its mistakes now. Each job plans it afresh, in the time zone of that moment. */
    (void)(is_table ? ori_plan_scan(p, statement, NULL) : plan_view(p, entry, NULL));
    *link = entry;
}

static void drop(planner *p, const statement_syntax *statement)
{
    const bool is_table = statement->kind == STATEMENT_DROP_TABLE;
    catalog_entry **link = find_defined(p, statement);
    if (*link != NULL && (*link)->is_temporary == statement->is_temporary &&
        ((*link)->table != NULL) == is_table) {
        *link = (*link)->next;
    } else if (!statement->is_conditional) {
        reject(p, statement->name->where, "there is no %s%s %s",
               statement->is_temporary ? "temporary " : "lasting ", is_table ? "table" : "view",
               ori_quote_string(statement->name->text).text);
    }
}

void ori_plan_definition(planner *p, const statement_syntax *statement)
{
    if (statement->kind == STATEMENT_CREATE_TABLE || statement->kind == STATEMENT_CREATE_VIEW) {
        create(p, statement);
    } else if (statement->kind == STATEMENT_CREATE_DATABASE) {
        create_database(p, statement);
    } else if (statement->kind == STATEMENT_USE) {
        require_database(p, statement->name);
        p->database = statement->name->text;
    } else {
        drop(p, statement);
    }
}
