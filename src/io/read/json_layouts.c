#include "io/read/json_layouts.h"

#include "base/error.h"
#include "io/read/json_tokens.h"

enum {
    SPAN = 32, /* the bytes that a primitive looks at */
    MOST_BYTES = 256 * 1024,
    MOST_ALTERNATIVES = 24,
    REFUSALS_BEFORE_FORGETTING = 4096, /* the input may have changed its layouts for good */
};

typedef struct layout_step {
    size_t length;
    field_cells *field;              /* that the value goes to, or NULL */
    struct layout_step *next;        /* after the value */
    struct layout_step *alternative; /* to try in place of this one */
    bool ends_line;
    bool takes_object;
    char literal[]; /* with room for SPAN bytes at least */
} layout_step;

/* What an instruction set supplies. Each counts the bytes of some kind at the start of a span. */
typedef struct primitives {
    size_t (*count_equal)(const char *at, const char *other);
    size_t (*count_in_line)(const char *at);
    size_t (*count_digits)(const char *at);
    size_t (*count_plain)(const char *at); /* printable ASCII but for quotes and backslashes */
} primitives;

/* ---- Learning ---- */

static layout_step *new_step(json_layouts *layouts, memory *mem, oriel_text literal,
                             field_cells *field)
{
    size_t size = sizeof(layout_step) + ori_max_size(literal.length, SPAN);
    layout_step *step =
        layouts->size + size > MOST_BYTES ? NULL : ori_arena_zeroed(&layouts->store, mem, size);
    if (step == NULL) {
        return NULL;
    }
    layouts->size += size;
    memcpy(step->literal, literal.bytes, literal.length);
    step->length = literal.length;
    step->field = field;
    step->takes_object = layouts->takes_objects;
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
    *layouts = (json_layouts){.takes_objects = layouts->takes_objects};
}

/* ---- Values. Each function returns the end of a valid one, or NULL. ---- */

static inline const char *keep(field_cells *field, size_t row, oriel_text text, bool is_null,
                               const char *end)
{
    if (field != NULL) {
        field->texts[row] = text;
        field->nulls[row] = is_null;
    }
    return end;
}

static const char *take_unusual_string(const char *at, field_cells *field, cell_table *table,
                                       size_t row)
{
    const char *end = ori_json_skip_string(at);
    if (end == NULL || field == NULL) {
        return end;
    }
    oriel_text text = ori_text_between(at + 1, end - 1);
    if (memchr(text.bytes, '\\', text.length) != NULL) {
        char *room = ori_cell_room(table, text.length + 1);
        if (room == NULL) {
            return NULL;
        }
        /* The opening quote is copied too: it tells a string from other values. */
        text = ori_text_between(room + 1, ori_json_unescape(at, end - 1, room));
    }
    return keep(field, row, text, false, end);
}

static ORI_ALWAYS_INLINE const char *
take_value(primitives use, const char *at, const layout_step *step, cell_table *table, size_t row)
{
    field_cells *field = step->field;
    if (*at >= '1' && *at <= '9') {
        const char *end = at + use.count_digits(at);
        if (*end == ',' || *end == '}') {
            return keep(field, row, ori_text_between(at, end), false, end);
        }
    }
    if (*at == '"') {
        const char *end = at + 1;
        size_t length;
        do {
            length = use.count_plain(end);
            end += length;
        } while (length == SPAN);
        return ORI_LIKELY(*end == '"')
                   ? keep(field, row, ori_text_between(at + 1, end), false, end + 1)
                   : take_unusual_string(at, field, table, row);
    }
    bool is_container = *at == '[' || (*at == '{' && step->takes_object);
    const char *end = is_container ? ori_json_skip_array(at) : ori_json_skip_bare_value(at);
    return end == NULL ? NULL : keep(field, row, ori_text_between(at, end), *at == 'n', end);
}

/* ---- Matching ---- */

static ORI_ALWAYS_INLINE bool has_literal(primitives use, const layout_step *step, const char *at,
                                          const char *block_end)
{
    size_t equal = use.count_equal(at, step->literal);
    return ORI_LIKELY(equal >= step->length) ||
           (equal == SPAN && step->length <= (size_t)(block_end - at) &&
            memcmp(at, step->literal, step->length) == 0);
}

/* A match ends here too. But knowing it beforehand lets the processor start on the next line. */
static ORI_ALWAYS_INLINE const char *find_next_line(primitives use, const char *at)
{
    for (;; at += SPAN) {
        size_t length = use.count_in_line(at);
        if (length < SPAN) {
            return at + length + 1;
        }
    }
}

/* No value or literal has a line feed inside it, so a match cannot run on into another line. */
static ORI_ALWAYS_INLINE bool match_line(primitives use, const layout_step *step, const char *at,
                                         const char *block_end, cell_table *table, size_t row)
{
    while (step != NULL) {
        if (ORI_LIKELY(has_literal(use, step, at, block_end))) {
            if (step->ends_line) {
                return true;
            }
            const char *end = take_value(use, at + step->length, step, table, row);
            if (ORI_LIKELY(end != NULL)) {
                at = end;
                step = step->next;
                continue;
            }
        }
        step = step->alternative;
    }
    return false;
}

static ORI_ALWAYS_INLINE void match_with(primitives use, const layout_step *first, row_block *rows,
                                         cell_table *table)
{
    const char *at = rows->rows.bytes;
    const char *end = at + rows->rows.length;
    size_t row = table->row_count;
    for (; row < CHUNK_ROWS && at < end; row++) {
        const char *next = find_next_line(use, at);
        if (!match_line(use, first, at, end, table, row)) {
            break;
        }
        table->raw_rows[row] = ori_line_text(at, next - 1);
        at = next;
    }
    ori_number_lines(table, table->row_count, row, rows->first_line);
    rows->first_line += (int64_t)(row - table->row_count);
    rows->rows = ori_text_between(at, end);
    table->row_count = row;
}

/* ---- Any processor ---- */

static inline size_t count_equal_portably(const char *at, const char *other)
{
    for (size_t i = 0; i < SPAN; i += 8) {
        uint64_t difference = ori_load_word(at + i) ^ ori_load_word(other + i);
        if (difference != 0) {
            return i + ori_first_mark(difference);
        }
    }
    return SPAN;
}

static inline size_t count_in_line_portably(const char *at)
{
    for (size_t i = 0; i < SPAN; i += 8) {
        uint64_t marks = ori_mark_equal(ori_load_word(at + i), '\n');
        if (marks != 0) {
            return i + ori_first_mark(marks);
        }
    }
    return SPAN;
}

static inline size_t count_digits_portably(const char *at)
{
    for (size_t i = 0; i < SPAN; i += 8) {
        uint64_t marks = ori_mark_above_nine(ori_load_digits(at + i));
        if (marks != 0) {
            return i + ori_first_mark(marks);
        }
    }
    return SPAN;
}

static inline size_t count_plain_portably(const char *at)
{
    for (size_t i = 0; i < SPAN; i += 8) {
        uint64_t marks = ori_mark_not_plain_json(ori_load_word(at + i));
        if (marks != 0) {
            return i + ori_first_mark(marks);
        }
    }
    return SPAN;
}

static void match_portably(const layout_step *first, row_block *rows, cell_table *table)
{
    const primitives portable = {count_equal_portably, count_in_line_portably,
                                 count_digits_portably, count_plain_portably};
    match_with(portable, first, rows, table);
}

/* ---- AVX2 ---- */

#ifdef ORI_HAS_AVX2_CODE
#include <immintrin.h>

ORI_WITH_AVX2 static inline __m256i load_span(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

ORI_WITH_AVX2 static inline size_t count_until(__m256i marks)
{
    return _tzcnt_u32((uint32_t)_mm256_movemask_epi8(marks));
}

ORI_WITH_AVX2 static inline size_t count_equal_with_avx2(const char *at, const char *other)
{
    __m256i equal = _mm256_cmpeq_epi8(load_span(at), load_span(other));
    return _tzcnt_u32(~(uint32_t)_mm256_movemask_epi8(equal));
}

ORI_WITH_AVX2 static inline size_t count_in_line_with_avx2(const char *at)
{
    return count_until(_mm256_cmpeq_epi8(load_span(at), _mm256_set1_epi8('\n')));
}

ORI_WITH_AVX2 static inline size_t count_digits_with_avx2(const char *at)
{
    __m256i values = _mm256_sub_epi8(load_span(at), _mm256_set1_epi8('0'));
    return count_until(_mm256_adds_epu8(values, _mm256_set1_epi8(0x80 - 10)));
}

ORI_WITH_AVX2 static inline size_t count_plain_with_avx2(const char *at)
{
    __m256i bytes = load_span(at);
    __m256i quotes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"'));
    __m256i backslashes = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'));
    /* The comparison is signed, so it takes in the bytes above ASCII too. */
    __m256i controls = _mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes);
    return count_until(_mm256_or_si256(_mm256_or_si256(quotes, backslashes), controls));
}

ORI_WITH_AVX2 static void match_with_avx2(const layout_step *first, row_block *rows,
                                          cell_table *table)
{
    const primitives avx2 = {count_equal_with_avx2, count_in_line_with_avx2, count_digits_with_avx2,
                             count_plain_with_avx2};
    match_with(avx2, first, rows, table);
}
#endif

/* ---- NEON ---- */

#ifdef ORI_HAS_NEON_CODE
#include <arm_neon.h>

enum {
    HALF_SPAN = SPAN / 2
};

static inline uint8x16_t load_half(const char *at)
{
    return vld1q_u8((const uint8_t *)at);
}

/* Four bits for each byte. */
static inline uint64_t narrow(uint8x16_t marks)
{
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(marks), 4)), 0);
}

static inline size_t count_until(uint8x16_t front, uint8x16_t back)
{
    const uint64_t first = narrow(front);
    const uint64_t second = narrow(back);
    return first != 0    ? (size_t)__builtin_ctzll(first) / 4
           : second != 0 ? HALF_SPAN + (size_t)__builtin_ctzll(second) / 4
                         : SPAN;
}

static inline size_t count_equal_with_neon(const char *at, const char *other)
{
    return count_until(vmvnq_u8(vceqq_u8(load_half(at), load_half(other))),
                       vmvnq_u8(vceqq_u8(load_half(at + HALF_SPAN), load_half(other + HALF_SPAN))));
}

static inline size_t count_in_line_with_neon(const char *at)
{
    const uint8x16_t line_feed = vdupq_n_u8('\n');
    return count_until(vceqq_u8(load_half(at), line_feed),
                       vceqq_u8(load_half(at + HALF_SPAN), line_feed));
}

static inline uint8x16_t mark_not_digits(const char *at)
{
    return vcgtq_u8(vsubq_u8(load_half(at), vdupq_n_u8('0')), vdupq_n_u8(9));
}

static inline size_t count_digits_with_neon(const char *at)
{
    return count_until(mark_not_digits(at), mark_not_digits(at + HALF_SPAN));
}

static inline uint8x16_t mark_not_plain(const char *at)
{
    const uint8x16_t bytes = load_half(at);
    /* The comparison is signed, so it takes in the bytes above ASCII too. */
    const uint8x16_t controls = vcltq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(' '));
    return vorrq_u8(vorrq_u8(vceqq_u8(bytes, vdupq_n_u8('"')), vceqq_u8(bytes, vdupq_n_u8('\\'))),
                    controls);
}

static inline size_t count_plain_with_neon(const char *at)
{
    return count_until(mark_not_plain(at), mark_not_plain(at + HALF_SPAN));
}

static void match_with_neon(const layout_step *first, row_block *rows, cell_table *table)
{
    const primitives neon = {count_equal_with_neon, count_in_line_with_neon, count_digits_with_neon,
                             count_plain_with_neon};
    match_with(neon, first, rows, table);
}
#endif

void ori_json_layouts_match(instruction_set use, const json_layouts *layouts, row_block *rows,
                            cell_table *table)
{
    switch (use) {
#ifdef ORI_HAS_AVX2_CODE
    case INSTRUCTIONS_AVX2:
        match_with_avx2(layouts->first, rows, table);
        break;
#endif
#ifdef ORI_HAS_NEON_CODE
    case INSTRUCTIONS_NEON:
        match_with_neon(layouts->first, rows, table);
        break;
#endif
    default:
        match_portably(layouts->first, rows, table);
    }
}
