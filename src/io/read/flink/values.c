/* The parts of a composite are stacked in `parts` as they are read, and then packed. */
#include "io/read/flink/values.h"

#include "base/error.h"
#include "base/vector.h"
#include "io/java_map.h"
#include "io/number.h"
#include "io/packed.h"
#include "io/read/flink/json_items.h"
#include "io/show.h"

static const oriel_value NULL_VALUE = {ORIEL_NULL, {0}};

static oriel_status enough(bool has_memory)
{
    return has_memory ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static oriel_status refuse(value_reader *self, value_flaw flaw)
{
    self->flaw = flaw;
    return ORIEL_ERR_BAD_ROW;
}

static oriel_status push(value_reader *self, oriel_value part)
{
    return enough(ori_array_push(self->mem, &self->parts, part));
}

static oriel_status pack(value_reader *self, size_t first, oriel_value *out)
{
    size_t size = 0;
    for (size_t i = first; i < self->parts.count; i++) {
        size += ori_packed_size(&self->parts.items[i]);
    }
    char *at = ori_arena_alloc(&self->texts, self->mem, size);
    *out = oriel_text_value(at, size);
    for (size_t i = first; at != NULL && i < self->parts.count; i++) {
        at = ori_pack(at, &self->parts.items[i]);
    }
    return enough(at != NULL);
}

/* ---- CSV ---- */

static const char *find(oriel_text text, oriel_text part)
{
    for (size_t at = 0; at + part.length <= text.length; at++) {
        if (text.bytes[at] == part.bytes[0] &&
            memcmp(text.bytes + at, part.bytes, part.length) == 0) {
            return text.bytes + at;
        }
    }
    return NULL;
}

static oriel_status push_csv_part(value_reader *self, data_type type, oriel_text text)
{
    const oriel_text null = self->format->null_literal;
    oriel_value part = NULL_VALUE;
    ORI_TRY(null.bytes != NULL && ori_text_equals(text, null)
                ? ORIEL_OK
                : ori_read_value(self, type, text, &part));
    return push(self, part);
}

/* A blank cell is an empty ARRAY, or a NULL ROW. A ROW leaves out any parts beyond its fields. */
static oriel_status read_csv_composite(value_reader *self, data_type type, oriel_text cell,
                                       oriel_value *out)
{
    const oriel_text delimiter = self->format->element_delimiter;
    const bool is_row = type.kind == TYPE_ROW;
    const size_t first = self->parts.count;
    const char *end = cell.bytes + cell.length;
    const char *at = ori_trim_controls(cell).length > 0 ? cell.bytes : NULL;
    if (at == NULL && is_row) {
        *out = NULL_VALUE;
        return ORIEL_OK;
    }
    size_t count = 0;
    for (; at != NULL && (!is_row || count < type.part_count); count++) {
        const char *stop = find(ori_text_between(at, end), delimiter);
        ORI_TRY(push_csv_part(self, type.parts[is_row ? count : 0].type,
                              ori_text_between(at, stop != NULL ? stop : end)));
        at = stop != NULL ? stop + delimiter.length : NULL;
    }
    for (; is_row && count < type.part_count; count++) {
        ORI_TRY(
            self->format->ignores_errors
                ? push(self, NULL_VALUE)
                : refuse(self, (value_flaw){type, cell, .missing_field = type.parts[count].name}));
    }
    return pack(self, first, out);
}

/* ---- JSON, which has been checked ---- */

static oriel_status read_key(value_reader *self, const json_items *items, oriel_value *key)
{
    const oriel_text name = ori_json_cell(items->key, &self->texts, self->mem);
    *key = oriel_text_value(name.bytes, name.length);
    return enough(name.bytes != NULL);
}

static oriel_status read_item(value_reader *self, data_type type, json_items *items,
                              oriel_value *out)
{
    *out = NULL_VALUE;
    const bool is_null = *items->at == 'n';
    const oriel_text cell = ori_json_cell(ori_json_take_value(items), &self->texts, self->mem);
    ORI_TRY(enough(cell.bytes != NULL));
    return is_null ? ORIEL_OK : ori_read_value(self, type, cell, out);
}

static oriel_status push_elements(value_reader *self, data_type element, json_items items)
{
    while (ori_json_next_item(&items)) {
        oriel_value part;
        ORI_TRY(read_item(self, element, &items, &part));
        ORI_TRY(push(self, part));
    }
    return ORIEL_OK;
}

/* Without a `type`, each value stays as it is written. */
static oriel_status push_members(value_reader *self, const data_type *type, json_items items)
{
    const size_t first = self->parts.count;
    while (ori_json_next_item(&items)) {
        oriel_value part;
        ORI_TRY(read_key(self, &items, &part));
        ORI_TRY(push(self, part));
        if (type == NULL) {
            part.text = ori_json_take_value(&items);
        } else {
            ORI_TRY(read_item(self, *type, &items, &part));
        }
        ORI_TRY(push(self, part));
    }
    size_t count = (self->parts.count - first) / 2;
    ORI_TRY(
        enough(count < 2 || ori_merge_equal_keys(self->mem, self->parts.items + first, &count)));
    self->parts.count = first + 2 * count;
    return ORIEL_OK;
}

static oriel_status push_map(value_reader *self, data_type type, json_items items)
{
    const size_t first = self->parts.count;
    ORI_TRY(push_members(self, &type.parts[1].type, items));
    const size_t count = (self->parts.count - first) / 2;
    return enough(count < 2 || ori_order_as_flink_map(self->mem, self->parts.items + first, count));
}

static size_t find_field(data_type row, oriel_text name)
{
    size_t index = 0;
    while (index < row.part_count && !ori_text_equals(name, ori_text_of(row.parts[index].name))) {
        index++;
    }
    return index;
}

/* Flink stops once it has met as many declared members as there are fields, repeats included. */
static oriel_status push_fields(value_reader *self, data_type type, oriel_text cell)
{
    static const oriel_value absent = {ORIEL_NULL, {1}};
    const size_t first = self->parts.count;
    for (size_t i = 0; i < type.part_count; i++) {
        ORI_TRY(push(self, absent));
    }
    size_t met = 0;
    json_items items = ori_json_enter(cell.bytes);
    while (met < type.part_count && ori_json_next_item(&items)) {
        oriel_value part;
        ORI_TRY(read_key(self, &items, &part));
        const size_t index = find_field(type, part.text);
        if (index == type.part_count) {
            (void)ori_json_take_value(&items);
            continue;
        }
        ORI_TRY(read_item(self, type.parts[index].type, &items, &part));
        self->parts.items[first + index] = part;
        met++;
    }
    for (size_t i = 0; self->format->needs_every_member && i < type.part_count; i++) {
        const oriel_value *part = &self->parts.items[first + i];
        if (met < type.part_count && part->type == ORIEL_NULL && part->integer == absent.integer) {
            return refuse(self, (value_flaw){type, cell, .missing_field = type.parts[i].name});
        }
    }
    return ORIEL_OK;
}

static oriel_status read_json_composite(value_reader *self, data_type type, oriel_text cell,
                                        oriel_value *out)
{
    if (!ori_json_cell_is_bare(cell) || cell.bytes[0] != (type.kind == TYPE_ARRAY ? '[' : '{')) {
        return refuse(self, (value_flaw){type, .text = cell});
    }
    const size_t first = self->parts.count;
    const json_items items = ori_json_enter(cell.bytes);
    ORI_TRY(type.kind == TYPE_ARRAY ? push_elements(self, type.parts[0].type, items)
            : type.kind == TYPE_MAP ? push_map(self, type, items)
                                    : push_fields(self, type, cell));
    return pack(self, first, out);
}

/* ---- An object or array in a STRING, which Flink parses and writes again ---- */

static oriel_status say(value_reader *self, oriel_text text)
{
    return enough(ori_append_bytes(self->mem, &self->compact, text));
}

static oriel_status compact_scalar(value_reader *self, oriel_text source)
{
    const oriel_text cell = ori_json_cell(source, &self->texts, self->mem);
    if (source.bytes[0] == '"') {
        return enough(cell.bytes != NULL && ori_show_json_string(&self->compact, self->mem, cell));
    }
    const bool is_fraction = source.bytes[0] <= '9' && (memchr(cell.bytes, '.', cell.length) ||
                                                        memchr(cell.bytes, 'e', cell.length) ||
                                                        memchr(cell.bytes, 'E', cell.length));
    if (!is_fraction) {
        return say(self, ori_text_equals(cell, ori_text_of("-0")) ? ori_text_of("0") : cell);
    }
    const oriel_value real = ori_parse_number(cell);
    return enough(ori_show_json(&self->compact, self->mem, ori_plain_type(ORIEL_DOUBLE), &real));
}

static oriel_status compact(value_reader *self, oriel_text source);

static oriel_status compact_object(value_reader *self, json_items items)
{
    const size_t first = self->parts.count;
    ORI_TRY(push_members(self, NULL, items));
    for (size_t i = first; i < self->parts.count; i += 2) {
        ORI_TRY(say(self, ori_text_of(i > first ? "," : "")));
        ORI_TRY(enough(ori_show_json_string(&self->compact, self->mem, self->parts.items[i].text)));
        ORI_TRY(say(self, ori_text_of(":")));
        ORI_TRY(compact(self, self->parts.items[i + 1].text));
    }
    self->parts.count = first;
    return ORIEL_OK;
}

static oriel_status compact_array(value_reader *self, json_items items)
{
    for (const char *comma = ""; ori_json_next_item(&items); comma = ",") {
        ORI_TRY(say(self, ori_text_of(comma)));
        ORI_TRY(compact(self, ori_json_take_value(&items)));
    }
    return ORIEL_OK;
}

static oriel_status compact(value_reader *self, oriel_text source)
{
    if (!ori_json_is_container(source.bytes)) {
        return compact_scalar(self, source);
    }
    const json_items items = ori_json_enter(source.bytes);
    ORI_TRY(say(self, (oriel_text){source.bytes, 1}));
    ORI_TRY(items.closer == '}' ? compact_object(self, items) : compact_array(self, items));
    return say(self, (oriel_text){&items.closer, 1});
}

/* Neither format holds a string to its declared length. */
static oriel_status read_string(value_reader *self, oriel_text cell, oriel_value *out)
{
    *out = oriel_text_value(cell.bytes, cell.length);
    if (!self->format->is_json || !ori_json_cell_is_bare(cell) ||
        !ori_json_is_container(cell.bytes)) {
        return ORIEL_OK;
    }
    self->compact.count = 0;
    ORI_TRY(compact(self, cell));
    const size_t length = self->compact.count;
    char *room = ori_arena_zeroed(&self->texts, self->mem, length + TEXT_PADDING);
    ORI_TRY(enough(room != NULL));
    *out = oriel_text_value(memcpy(room, self->compact.items, length), length);
    return ORIEL_OK;
}

/* ---- Any type ---- */

static oriel_status read_scalar(value_reader *self, data_type type, oriel_text cell,
                                oriel_value *out)
{
    char *room = NULL;
    if (ori_is_wide_decimal(type)) {
        room = ori_arena_alloc(&self->texts, self->mem, WIDE_DECIMAL_SIZE);
        ORI_TRY(enough(room != NULL));
    }
    const bool is_bare = self->format->is_json && ori_json_cell_is_bare(cell);
    const scalar_reading reading = ori_read_scalar(self->format, type, cell, is_bare, room, out);
    return reading == SCALAR_READ
               ? ORIEL_OK
               : refuse(self, (value_flaw){type, cell,
                                           .is_out_of_range = reading == SCALAR_OUT_OF_RANGE});
}

oriel_status ori_read_value(value_reader *self, data_type type, oriel_text cell, oriel_value *out)
{
    const size_t stacked = self->parts.count;
    oriel_status status = ori_is_string(type)       ? read_string(self, cell, out)
                          : !ori_is_composite(type) ? read_scalar(self, type, cell, out)
                          : self->format->is_json   ? read_json_composite(self, type, cell, out)
                                                    : read_csv_composite(self, type, cell, out);
    self->parts.count = stacked;
    if (status == ORIEL_ERR_BAD_ROW && self->format->ignores_errors) {
        self->ignored_count++;
        *out = NULL_VALUE;
        return ORIEL_OK;
    }
    return status;
}

void ori_value_reader_free(value_reader *self)
{
    ori_arena_free(&self->texts, self->mem);
    ori_array_free(self->mem, &self->parts);
    ori_array_free(self->mem, &self->compact);
}
