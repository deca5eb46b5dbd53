#include "io/read/json_layouts.h"

#include "base/error.h"
#include "io/read/json_tokens.h"

enum {
    HEAD_BYTES = 16,
    MOST_BYTES = 256 * 1024,
    MOST_ALTERNATIVES = 24,
    REFUSALS_BEFORE_FORGETTING = 4096, /* the input may have changed its layouts for good */
};

typedef struct layout_step {
    uint64_t head[2]; /* the first bytes of the literal, */
    uint64_t mask[2]; /* and which of them it has */
    size_t length;
    field_cells *field;              /* that the value goes to, or NULL */
    struct layout_step *next;        /* after the value */
    struct layout_step *alternative; /* to try in place of this one */
    bool ends_line;
    char literal[];
} layout_step;

/* ---- Learning ---- */

static layout_step *new_step(json_layouts *layouts, memory *mem, oriel_text literal,
                             field_cells *field)
{
    size_t size = sizeof(layout_step) + ori_max_size(literal.length, HEAD_BYTES);
    layout_step *step =
        layouts->size + size > MOST_BYTES ? NULL : ori_arena_zeroed(&layouts->store, mem, size);
    if (step == NULL) {
        return NULL;
    }
    layouts->size += size;
    memcpy(step->literal, literal.bytes, literal.length);
    char mask[HEAD_BYTES] = {0};
    memset(mask, 0xff, ori_min_size(literal.length, HEAD_BYTES));
    for (size_t i = 0; i < 2; i++) {
        step->head[i] = ori_load_word(step->literal + 8 * i);
        step->mask[i] = ori_load_word(mask + 8 * i);
    }
    step->length = literal.length;
    step->field = field;
    step->ends_line = literal.bytes[literal.length - 1] == '\n';
    return step;
}

/* Finds the literal among the alternatives at `link`, or adds it. NULL if there is no room. */
static layout_step *step_for(json_layouts *layouts, memory *mem, layout_step **link,
                             oriel_text literal, field_cells *field)
{
    for (size_t tried = 0; tried < MOST_ALTERNATIVES; tried++, link = &(*link)->alternative) {
        if (*link == NULL) {
            *link = new_step(layouts, mem, literal, field);
            return *link;
        }
        if (ori_text_equals((oriel_text){(*link)->literal, (*link)->length}, literal)) {
            return *link;
        }
    }
    return NULL;
}

void ori_json_layouts_learn(json_layouts *layouts, memory *mem, oriel_text line,
                            const json_leaf *leaves, size_t leaf_count)
{
    const json_leaf end = {.source = {line.bytes + line.length, 0}};
    layout_step **link = &layouts->first;
    const char *at = line.bytes;
    for (size_t i = 0; i <= leaf_count; i++) {
        const json_leaf *leaf = i < leaf_count ? &leaves[i] : &end;
        oriel_text literal = ori_text_between(at, leaf->source.bytes);
        layout_step *step = step_for(layouts, mem, link, literal, leaf->field);
        if (step == NULL) {
            if (++layouts->refusals == REFUSALS_BEFORE_FORGETTING) {
                ori_json_layouts_free(layouts, mem);
            }
            return;
        }
        link = &step->next;
        at = leaf->source.bytes + leaf->source.length;
    }
}

void ori_json_layouts_free(json_layouts *layouts, memory *mem)
{
    ori_arena_free(&layouts->store, mem);
    *layouts = (json_layouts){0};
}

/* ---- Values. Each function returns the end of a valid one, or NULL. ---- */

/* The code unit of \uXXXX, or -1. */
static int32_t read_code_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int letter = at[i] | ('a' - 'A');
        if (!ori_is_digit(at[i]) && (letter < 'a' || letter > 'f')) {
            return -1;
        }
        unit = unit * 16 + (ori_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

static const char *skip_escape(const char *at)
{
    if (at[1] != 'u') {
        return at[1] != '\0' && strchr("\"\\/bfnrt", at[1]) != NULL ? at + 2 : NULL;
    }
    int32_t unit = read_code_unit(at);
    if (unit < 0xd800 || unit > 0xdfff) {
        return unit >= 0 ? at + 6 : NULL;
    }
    int32_t low = read_code_unit(at + 6);
    return unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? at + 12 : NULL;
}

/* Stops at a quote, a backslash, a control byte or a byte above ASCII. */
static ORI_ALWAYS_INLINE const char *skip_plain_text(const char *at)
{
    for (;; at += 8) {
        uint64_t word = ori_load_word(at);
        uint64_t marks = ori_mark_equal(word, '"') | ori_mark_equal(word, '\\') |
                         ori_mark_below(word, ' ') | (word & ori_each_byte(0x80));
        if (marks != 0) {
            return at + ori_first_mark(marks);
        }
    }
}

static const char *skip_rest_of_string(const char *at, bool may_have_escapes)
{
    while (*at != '"') {
        uint32_t code_point;
        if (*at == '\\') {
            at = may_have_escapes ? skip_escape(at) : NULL;
        } else {
            size_t length = (*at & 0x80) != 0 ? ori_decode_utf8(at, 4, &code_point) : 0;
            at = length > 0 ? at + length : NULL;
        }
        if (at == NULL) {
            return NULL;
        }
        at = skip_plain_text(at);
    }
    return at + 1;
}

static ORI_ALWAYS_INLINE const char *skip_string(const char *at, bool may_have_escapes)
{
    at = skip_plain_text(at + 1);
    return ORI_LIKELY(*at == '"') ? at + 1 : skip_rest_of_string(at, may_have_escapes);
}

/* An array with no array or object in it. */
static const char *skip_flat_array(const char *at)
{
    if (at[1] == ']') {
        return at + 2;
    }
    do {
        at += at[1] == ' ' ? 2 : 1;
        at = *at == '"' ? skip_string(at, true) : ori_json_skip_bare_value(at);
    } while (at != NULL && *at == ',');
    return at != NULL && *at == ']' ? at + 1 : NULL;
}

/* A wanted string with escapes is left to the walker, which unescapes it. */
static ORI_ALWAYS_INLINE const char *take_value(const char *at, field_cells *field, size_t row)
{
    const char *end;
    oriel_text text;
    bool is_null = false;
    if (*at == '"') {
        end = skip_string(at, field == NULL);
        if (end == NULL) {
            return NULL;
        }
        text = ori_text_between(at + 1, end - 1);
    } else {
        end = ORI_UNLIKELY(*at == '[') ? skip_flat_array(at) : ori_json_skip_bare_value(at);
        if (end == NULL) {
            return NULL;
        }
        is_null = *at == 'n';
        text = ori_text_between(at, is_null ? at : end);
    }
    if (field != NULL) {
        field->texts[row] = text;
        field->nulls[row] = is_null;
    }
    return end;
}

/* ---- Matching ---- */

static ORI_ALWAYS_INLINE bool has_literal(const layout_step *step, const char *at,
                                          const char *block_end)
{
    if (((ori_load_word(at) & step->mask[0]) ^ step->head[0]) |
        ((ori_load_word(at + 8) & step->mask[1]) ^ step->head[1])) {
        return false;
    }
    return ORI_LIKELY(step->length <= HEAD_BYTES) || (step->length <= (size_t)(block_end - at) &&
                                                      memcmp(at, step->literal, step->length) == 0);
}

/* Returns the start of the next line, or NULL. No value or literal has a line feed inside it, so
 * a match cannot run on into another line. */
static ORI_ALWAYS_INLINE const char *match_line(const layout_step *step, const char *at,
                                                const char *block_end, size_t row)
{
    while (step != NULL) {
        if (ORI_LIKELY(has_literal(step, at, block_end))) {
            if (step->ends_line) {
                return at + step->length;
            }
            const char *end = take_value(at + step->length, step->field, row);
            if (ORI_LIKELY(end != NULL)) {
                at = end;
                step = step->next;
                continue;
            }
        }
        step = step->alternative;
    }
    return NULL;
}

void ori_json_layouts_match(const json_layouts *layouts, row_block *rows, cell_table *table)
{
    const char *at = rows->rows.bytes;
    const char *end = at + rows->rows.length;
    int64_t line = rows->first_line;
    size_t row = table->row_count;
    for (; row < CHUNK_ROWS && at < end; row++) {
        ori_json_clear_row(table, row, at);
        const char *next = match_line(layouts->first, at, end, row);
        if (next == NULL) {
            break;
        }
        table->raw_rows[row] = ori_line_text(at, next - 1);
        table->lines[row] = line++;
        at = next;
    }
    table->row_count = row;
    rows->rows = ori_text_between(at, end);
    rows->first_line = line;
}
