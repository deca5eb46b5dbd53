/* Lines go to the known layouts first. One that misses is walked in full, and its layout learnt. */
#include "io/read/json.h"

#include "base/error.h"
#include "io/read/json_layouts.h"
#include "io/read/json_tokens.h"
#include "io/read/json_walker.h"

_Static_assert((int)BLOCK_PADDING >= (int)JSON_PADDING, "lines are walked in place");

enum {
    SAMPLED_LINES = 100,
    MOST_SAMPLED_NAMES = 2000,
    LONGEST_SAMPLED_NAME = 1000,
};

static bool is_blank_line(oriel_text line)
{
    return ori_trim_blanks(ori_without_line_end(line)).length == 0;
}

static bool is_object(const json_member *member)
{
    return member->source.bytes[0] == '{';
}

static bool has_name(const json_member *member, const char *name)
{
    return ori_text_equals(member->name, ori_text_of(name));
}

/* ---- Names ---- */

typedef struct name_sample {
    memory *mem;
    arena *store;
    name_array *names;
} name_sample;

static bool sample_member(void *user, const json_member *member)
{
    name_sample *sample = user;
    name_array *names = sample->names;
    if (is_object(member) || names->count == MOST_SAMPLED_NAMES ||
        member->name.length > LONGEST_SAMPLED_NAME) {
        return true;
    }
    for (size_t i = 0; i < names->count; i++) {
        if (has_name(member, names->items[i])) {
            return true;
        }
    }
    const char *name = ori_arena_string(sample->store, sample->mem, member->name);
    return name != NULL && ori_array_push(sample->mem, names, name);
}

oriel_status ori_json_sample_names(row_block *rows, memory *mem, arena *store, name_array *names,
                                   oriel_error *err)
{
    for (row_block rest = *rows; rest.rows.length > 0 && is_blank_line(ori_take_line(&rest));) {
        *rows = rest;
    }
    name_sample sample = {mem, store, names};
    json_walker *walker = ori_json_walker_new();
    bool has_memory = walker != NULL;
    row_block rest = *rows;
    for (size_t i = 0; has_memory && i < SAMPLED_LINES && rest.rows.length > 0; i++) {
        oriel_text line = ori_take_line(&rest);
        const char *cause;
        has_memory = ori_json_walk(walker, ori_without_line_end(line), sample_member, &sample,
                                   &cause) != ORIEL_ERR_NOMEM;
    }
    ori_json_walker_free(walker);
    return has_memory ? ORIEL_OK : ori_fail_nomem(err);
}

/* ---- Rows ---- */

typedef struct json_splitter {
    splitter base;
    cell_table *table;
    row_block rest; /* borrowed */
    instruction_set use;
    json_layouts layouts;
    json_walker *walker;
    ORI_ARRAY(json_leaf) leaves; /* of the line being walked */
    bool can_learn_line;
} json_splitter;

static bool store_member(cell_table *table, field_cells *field, const json_member *member)
{
    oriel_text text = member->text;
    if (member->source.bytes[0] == '"') {
        char *room = ori_cell_room(table, text.length);
        if (room == NULL) {
            return false;
        }
        text.bytes = memcpy(room, text.bytes, text.length);
    }
    field->texts[table->row_count] = text;
    field->nulls[table->row_count] = member->source.bytes[0] == 'n';
    field->was_seen = true;
    return true;
}

static bool visit_member(void *user, const json_member *member)
{
    json_splitter *json = user;
    cell_table *table = json->table;
    json_leaf leaf = {.source = member->source};
    for (size_t i = 0; i < table->field_count && leaf.field == NULL; i++) {
        leaf.field = has_name(member, table->fields[i].name) ? &table->fields[i] : NULL;
    }
    /* A later line may have an array in this place, which must not pass the limit unnoticed. */
    json->can_learn_line &= member->depth + JSON_DEEPEST_SKIPPED <= JSON_DEEPEST;
    if (is_object(member)) {
        json->can_learn_line &= leaf.field == NULL;
    } else if (json->can_learn_line) {
        json->can_learn_line = json->leaves.count < MOST_LEARNT_LEAVES &&
                               ori_array_push(table->mem, &json->leaves, leaf);
    }
    return leaf.field == NULL || store_member(table, leaf.field, member);
}

static oriel_status walk_next_line(json_splitter *json, oriel_error *err)
{
    cell_table *table = json->table;
    json->rest.rows = ori_without_byte_order_mark(json->rest.rows);
    table->lines[table->row_count] = json->rest.first_line;
    oriel_text line = ori_take_line(&json->rest);
    oriel_text raw = ori_without_line_end(line);
    table->raw_rows[table->row_count] = raw;
    if (is_blank_line(line)) {
        return ORIEL_OK;
    }
    for (size_t i = 0; i < table->field_count; i++) {
        table->fields[i].nulls[table->row_count] = 1;
    }
    json->leaves.count = 0;
    json->can_learn_line = true;
    const char *cause;
    oriel_status status = ori_json_walk(json->walker, raw, visit_member, json, &cause);
    if (status == ORIEL_ERR_BAD_ROW) {
        return ori_fail_row(err, 0, "expected a JSON object%s, but %s: %s",
                            ori_extent_of_row(table), cause, ori_quote(raw).text);
    }
    if (status != ORIEL_OK) {
        return ori_fail_nomem(err);
    }
    if (json->can_learn_line) {
        ori_json_layouts_learn(&json->layouts, table->mem, line, json->leaves.items,
                               json->leaves.count);
    }
    table->row_count++;
    return ORIEL_OK;
}

static oriel_status start(splitter *self, const row_block *rows, oriel_error *err)
{
    (void)err;
    ((json_splitter *)self)->rest = *rows;
    return ORIEL_OK;
}

static oriel_status take_lines(json_splitter *json, oriel_error *err)
{
    while (json->rest.rows.length > 0) {
        ori_json_layouts_match(json->use, &json->layouts, &json->rest, json->table);
        if (json->table->row_count == CHUNK_ROWS || json->rest.rows.length == 0) {
            break;
        }
        ORI_TRY(walk_next_line(json, err));
    }
    return ORIEL_OK;
}

static oriel_status split(splitter *self, oriel_error *err)
{
    json_splitter *json = (json_splitter *)self;
    ori_make_cells_null(json->table);
    const oriel_status status = take_lines(json, err);
    ori_empty_null_cells(json->table);
    return status;
}

static void free_splitter(splitter *self)
{
    json_splitter *json = (json_splitter *)self;
    memory *mem = json->table->mem;
    ori_json_walker_free(json->walker);
    ori_json_layouts_free(&json->layouts, mem);
    ori_array_free(mem, &json->leaves);
    ori_free(mem, json, sizeof *json);
}

oriel_status ori_json_splitter_new(cell_table *table, splitter **out, oriel_error *err)
{
    json_splitter *json = ori_alloc(table->mem, sizeof *json);
    if (json == NULL) {
        return ori_memory_fail(table->mem, err);
    }
    *json = (json_splitter){.base = {start, split, .free = free_splitter},
                            .table = table,
                            .use = ori_instruction_set(),
                            .walker = ori_json_walker_new()};
    if (json->walker == NULL) {
        free_splitter(&json->base);
        return ori_fail_nomem(err);
    }
    *out = &json->base;
    return ORIEL_OK;
}
