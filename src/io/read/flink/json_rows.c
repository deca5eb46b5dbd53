/*
 * Lines go to the known layouts first. One that misses is walked along the declared names, and its
 * layout learnt. As in Flink, a line is an object or an array of them, and what follows is not
 * read.
 */
#include "base/error.h"
#include "io/read/flink/json_items.h"
#include "io/read/flink/splitters.h"
#include "io/read/json_layouts.h"

/* A declared name. It has cells, or leads to some, or is a field that the query does not use. */
typedef struct member {
    oriel_text name;
    field_cells *cells;
    struct member *members;
    size_t member_count;
    uint64_t last_object; /* in which it was met */
} member;

typedef struct flink_json {
    splitter base;
    cell_table *table;
    const flink_format *format;
    arena store;
    member root;
    uint64_t object_count;

    row_block rest;  /* borrowed */
    oriel_text line; /* that is being walked, with its line feed */
    json_items list; /* of a line that is an array and has more rows, unless `at` is NULL */
    json_layouts layouts;
    ORI_ARRAY(json_leaf) leaves;
    bool can_learn_line;
} flink_json;

static void clear_cells(const member *of, size_t row)
{
    if (of->cells != NULL) {
        of->cells->nulls[row] = 1;
    }
    for (size_t i = 0; i < of->member_count; i++) {
        clear_cells(&of->members[i], row);
    }
}

static oriel_status fail_malformed(const flink_json *json, oriel_error *err)
{
    return ori_fail_row(err, 0, "expected a valid JSON object%s, found %s",
                        ori_extent_of_row(json->table),
                        ori_quote(ori_without_line_end(json->line)).text);
}

static oriel_status take_leaf(flink_json *json, field_cells *cells, json_items *items,
                              oriel_error *err)
{
    cell_table *table = json->table;
    const json_leaf leaf = {ori_json_take_value(items), cells};
    if (leaf.source.bytes == NULL) {
        return fail_malformed(json, err);
    }
    json->can_learn_line = json->can_learn_line && json->leaves.count < MOST_LEARNT_LEAVES &&
                           ori_array_push(table->mem, &json->leaves, leaf);
    if (cells == NULL) {
        return ORIEL_OK;
    }
    cells->was_seen = true;
    cells->nulls[table->row_count] = leaf.source.bytes[0] == 'n';
    cells->texts[table->row_count] = ori_json_cell(leaf.source, &table->unescaped, table->mem);
    return cells->texts[table->row_count].bytes != NULL ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status walk_object(flink_json *json, member *row, const char **at, oriel_error *err);

/* A null here is no leaf, so a layout that has it matches nothing else. */
static oriel_status enter_row(flink_json *json, member *row, json_items *items, oriel_error *err)
{
    clear_cells(row, json->table->row_count);
    if (*items->at == '{') {
        return walk_object(json, row, &items->at, err);
    }
    const oriel_text value = ori_json_take_value(items);
    if (value.bytes == NULL || value.bytes[0] == 'n') {
        return ORIEL_OK;
    }
    json->can_learn_line = false;
    json->table->absent_count++;
    return json->format->ignores_errors
               ? ORIEL_OK
               : ori_fail_row(err, 0, "member %s has %s; expected an object, for a ROW",
                              ori_quote(row->name).text, ori_quote(value).text);
}

static member *find_member(const member *row, oriel_text name)
{
    for (size_t i = 0; i < row->member_count; i++) {
        if (ori_text_equals(row->members[i].name, name)) {
            return &row->members[i];
        }
    }
    return NULL;
}

static oriel_status fail_missing(const member *row, uint64_t object, oriel_error *err)
{
    const member *absent = row->members;
    while (absent->last_object == object) {
        absent++;
    }
    return ori_fail_row(err, 0, "there is no member %s, and 'json.fail-on-missing-field' is set",
                        ori_quote(absent->name).text);
}

/* Flink stops once it has met as many declared members as there are fields, repeats included. */
static oriel_status walk_object(flink_json *json, member *row, const char **at, oriel_error *err)
{
    const uint64_t object = ++json->object_count;
    size_t met = 0;
    json_items items = ori_json_enter(*at);
    while (ori_json_next_item(&items)) {
        const oriel_text name = ori_json_cell(items.key, &json->table->unescaped, json->table->mem);
        if (name.bytes == NULL) {
            return ori_fail_nomem(err);
        }
        member *found = met < row->member_count ? find_member(row, name) : NULL;
        if (found != NULL) {
            json->can_learn_line &= found->last_object != object;
            found->last_object = object;
            met++;
        }
        ORI_TRY(found != NULL && found->members != NULL
                    ? enter_row(json, found, &items, err)
                    : take_leaf(json, found != NULL ? found->cells : NULL, &items, err));
    }
    *at = items.at;
    if (items.at == NULL) {
        return fail_malformed(json, err);
    }
    return met < row->member_count && json->format->needs_every_member
               ? fail_missing(row, object, err)
               : ORIEL_OK;
}

static void place_row(flink_json *json)
{
    cell_table *table = json->table;
    table->raw_rows[table->row_count] = ori_without_line_end(json->line);
    table->lines[table->row_count] = json->rest.first_line - 1;
}

/* Such a line is not learnt, so that each is counted. */
static void note_tail(flink_json *json, const char *after)
{
    const bool has_tail = ori_json_skip_spaces(after) < json->line.bytes + json->line.length - 1;
    json->table->tail_count += has_tail;
    json->can_learn_line &= !has_tail;
}

static oriel_status walk_row(flink_json *json, const char **at, oriel_error *err)
{
    ORI_TRY(**at == '{' ? walk_object(json, &json->root, at, err) : fail_malformed(json, err));
    json->table->row_count++;
    return ORIEL_OK;
}

static oriel_status walk_next_element(flink_json *json, oriel_error *err)
{
    place_row(json);
    const bool has_more = ori_json_next_item(&json->list);
    const char *at = json->list.at;
    json->list.at = NULL;
    if (!has_more && at == NULL) {
        return fail_malformed(json, err);
    }
    if (!has_more) {
        note_tail(json, at);
        return ORIEL_OK;
    }
    json->can_learn_line = false;
    const char *element = at;
    ORI_TRY(walk_row(json, &at, err));
    json->table->raw_rows[json->table->row_count - 1] = ori_text_between(element, at);
    json->list.at = at;
    return ORIEL_OK;
}

static oriel_status walk_next_line(flink_json *json, oriel_error *err)
{
    json->line = ori_take_line(&json->rest);
    place_row(json);
    /* A match that missed may have left cells, and this line may give no row. */
    clear_cells(&json->root, json->table->row_count);
    /* Files that were joined may have a byte order mark on any line. */
    const char *at = ori_json_skip_spaces(ori_without_byte_order_mark(json->line).bytes);
    if (ori_without_line_end(json->line).length == 0) {
        return ORIEL_OK;
    }
    if (*at == '[') {
        json->list = ori_json_enter(at);
        return ORIEL_OK;
    }
    json->leaves.count = 0;
    json->can_learn_line = true;
    ORI_TRY(walk_row(json, &at, err));
    note_tail(json, at);
    if (json->can_learn_line) {
        ori_json_layouts_learn(&json->layouts, json->table->mem, json->line, json->leaves.items,
                               json->leaves.count);
    }
    return ORIEL_OK;
}

static oriel_status take_lines(flink_json *json, oriel_error *err)
{
    cell_table *table = json->table;
    while (table->row_count < CHUNK_ROWS) {
        if (json->list.at != NULL) {
            ORI_TRY(walk_next_element(json, err));
            continue;
        }
        ori_json_layouts_match(ori_instruction_set(), &json->layouts, &json->rest, table);
        if (table->row_count == CHUNK_ROWS || json->rest.rows.length == 0) {
            break;
        }
        ORI_TRY(walk_next_line(json, err));
    }
    return ORIEL_OK;
}

static oriel_status split(splitter *self, oriel_error *err)
{
    flink_json *json = (flink_json *)self;
    ori_make_cells_null(json->table);
    const oriel_status status = take_lines(json, err);
    ori_empty_null_cells(json->table);
    return status;
}

static oriel_status start(splitter *self, const row_block *rows, oriel_error *err)
{
    (void)err;
    ((flink_json *)self)->rest = *rows;
    return ORIEL_OK;
}

static void free_splitter(splitter *self)
{
    flink_json *json = (flink_json *)self;
    memory *mem = json->table->mem;
    ori_json_layouts_free(&json->layouts, mem);
    ori_array_free(mem, &json->leaves);
    ori_arena_free(&json->store, mem);
    ori_free(mem, json, sizeof *json);
}

static bool declare_members(flink_json *json, member *row, data_type type)
{
    row->members =
        ori_arena_zeroed(&json->store, json->table->mem, type.part_count * sizeof(member));
    for (; row->members != NULL && row->member_count < type.part_count; row->member_count++) {
        row->members[row->member_count].name = ori_text_of(type.parts[row->member_count].name);
    }
    return row->members != NULL;
}

/* Flink leaves out the columns that a query does not use, but not the fields of a ROW. */
static bool plant_members(flink_json *json)
{
    member *root = &json->root;
    if (!declare_members(json, root, json->format->row)) {
        return false;
    }
    for (size_t i = 0; i < json->table->field_count; i++) {
        field_cells *cells = &json->table->fields[i];
        member *one = root;
        data_type type = json->format->row;
        for (size_t level = 0; level < cells->path.step_count; level++) {
            if (one->members == NULL && !declare_members(json, one, type)) {
                return false;
            }
            one = &one->members[cells->path.steps[level]];
            type = type.parts[cells->path.steps[level]].type;
        }
        one->cells = cells;
    }
    size_t used = 0;
    for (size_t i = 0; i < root->member_count; i++) {
        if (root->members[i].cells != NULL || root->members[i].members != NULL) {
            root->members[used++] = root->members[i];
        }
    }
    root->member_count = used;
    return true;
}

oriel_status ori_flink_json_splitter_new(cell_table *table, const flink_format *format,
                                         splitter **out, oriel_error *err)
{
    flink_json *json = ori_alloc(table->mem, sizeof *json);
    if (json == NULL) {
        return ori_memory_fail(table->mem, err);
    }
    *json = (flink_json){.base = {start, split, .free = free_splitter},
                         .table = table,
                         .format = format,
                         .layouts = {.takes_objects = true}};
    if (!plant_members(json)) {
        free_splitter(&json->base);
        return ori_fail_nomem(err);
    }
    *out = &json->base;
    return ORIEL_OK;
}
