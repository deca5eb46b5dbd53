#include "inspect/json_members.h"

#include <stdlib.h>

#include "io/read/json_layouts.h"
#include "io/read/json_tokens.h"
#include "io/read/json_walker.h"

struct json_members {
    column_set *columns;
    memory mem;
    json_walker *walker;
    json_layouts layouts;
    ORI_ARRAY(json_leaf) leaves; /* of the line being walked */
    bool can_learn_line;
    cell_table table;
    field_cells fields[MOST_COLUMNS]; /* by the index of a column */
};

json_members *json_members_new(column_set *columns)
{
    json_members *members = calloc(1, sizeof *members);
    if (members == NULL || (members->walker = ori_json_walker_new()) == NULL) {
        free(members);
        return NULL;
    }
    members->columns = columns;
    members->table.mem = &members->mem;
    members->table.fields = members->fields;
    return members;
}

void json_members_free(json_members *members)
{
    if (members != NULL) {
        ori_json_walker_free(members->walker);
        ori_json_layouts_free(&members->layouts, &members->mem);
        ori_array_free(&members->mem, &members->leaves);
        ori_arena_free(&members->table.unescaped, &members->mem);
    }
    free(members);
}

/* Gives empty cells to the columns that have none yet. */
static void open_fields(json_members *members)
{
    cell_table *table = &members->table;
    for (; table->field_count < members->columns->all.count; table->field_count++) {
        memset(table->fields[table->field_count].nulls, 1, CHUNK_ROWS);
    }
}

static bool store_leaf(cell_table *table, field_cells *field, const json_member *member)
{
    char *room = ori_cell_room(table, member->text.length);
    if (room == NULL) {
        return false;
    }
    field->texts[table->row_count] = ori_text_between(room, ori_put_text(room, member->text));
    field->nulls[table->row_count] = member->source.bytes[0] == 'n';
    return true;
}

static bool visit_member(void *user, const json_member *member)
{
    json_members *members = user;
    column *found;
    if (!columns_intern(members->columns, member->name, &found)) {
        return false;
    }
    open_fields(members);
    const bool is_object = member->source.bytes[0] == '{';
    if (found != NULL) {
        found->has_two_depths |= found->depth != 0 && found->depth != member->depth;
        found->depth = member->depth;
        found->is_object |= is_object;
    }
    if (is_object) {
        return true;
    }
    const json_leaf leaf = {member->source, found != NULL ? &members->fields[found->index] : NULL};
    members->can_learn_line = members->can_learn_line && members->leaves.count < MOST_COLUMNS &&
                              ori_array_push(&members->mem, &members->leaves, leaf);
    return leaf.field == NULL || store_leaf(&members->table, leaf.field, member);
}

static bool take_row(json_members *members, oriel_text raw)
{
    cell_table *table = &members->table;
    /* The row lies in its block, before its line's end. */
    const oriel_text line = {raw.bytes, raw.length + (raw.bytes[raw.length] == '\r') + 1};
    row_block rest = {.rows = line};
    ori_json_layouts_match(ori_instruction_set(), &members->layouts, &rest, table);
    if (rest.rows.length == 0) {
        return true;
    }
    for (size_t i = 0; i < table->field_count; i++) {
        table->fields[i].nulls[table->row_count] = 1;
    }
    members->leaves.count = 0;
    members->can_learn_line = true;
    const char *cause;
    const oriel_status status = ori_json_walk(members->walker, raw, visit_member, members, &cause);
    if (status == ORIEL_OK && members->can_learn_line) {
        ori_json_layouts_learn(&members->layouts, &members->mem, line, members->leaves.items,
                               members->leaves.count);
    }
    table->row_count++;
    return status != ORIEL_ERR_NOMEM;
}

bool json_members_add(json_members *members, const chunk *rows, size_t input)
{
    cell_table *table = &members->table;
    table->row_count = 0;
    ori_arena_reset(&table->unescaped, &members->mem);
    open_fields(members);
    for (size_t row = 0; row < rows->row_count; row++) {
        if (!take_row(members, rows->raw_rows[row])) {
            return false;
        }
    }
    for (size_t i = 0; i < table->field_count; i++) {
        field_cells *field = &table->fields[i];
        const vector cells = {ORIEL_TEXT, true, .texts = field->texts, .nulls = field->nulls};
        if (!column_add(members->columns->all.items[i], &cells, rows->lines, rows->row_count,
                        input)) {
            return false;
        }
        memset(field->nulls, 1, rows->row_count);
    }
    return true;
}
