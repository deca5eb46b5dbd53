/* Each routine is written once, over the primitives of masks.h, and inlined into each scanner. */
#include "io/read/scan.h"

#include "base/error.h"
#include "io/read/masks.h"
#include "io/text.h"

enum {
    STRIPE_MASKS = 64, /* indexed together */
    STRIPE_BYTES = STRIPE_MASKS * MASK_BYTES,
    TAIL_BYTES = 2048, /* in which a survey hopes to find the last row's end */
    FEW_BITS = 6,
};

typedef struct masks {
    uint64_t line_feeds;
    uint64_t delimiters;
    uint64_t quotes;        /* those that open or close, once resolved */
    uint64_t inside;        /* from an opening quote to just before its closing one */
    uint64_t after_closing; /* the bytes that follow closing quotes */
} masks;

/* Takes every quote to open or close, then drops the first that cannot open, until none is left. */
static ORI_ALWAYS_INLINE void resolve_quotes(primitives use, scan_state *state, size_t width,
                                             masks *found)
{
    uint64_t closing;
    uint64_t boundaries;
    for (;;) {
        found->inside = use.prefix_parity(found->quotes) ^ (0 - (uint64_t)state->is_in_quotes);
        closing = found->quotes & ~found->inside;
        boundaries = found->delimiters | found->line_feeds | closing;
        uint64_t may_open = boundaries << 1 | !state->is_in_field;
        uint64_t literal = found->quotes & found->inside & ~may_open;
        if (ORI_LIKELY(literal == 0)) {
            break;
        }
        found->quotes ^= literal & (0 - literal);
    }
    found->after_closing = (closing << 1 | state->is_after_closing_quote) & first_bits(width);
    state->is_in_quotes = found->inside >> (width - 1) & 1;
    state->is_in_field = !(boundaries >> (width - 1) & 1);
    state->is_after_closing_quote = closing >> (width - 1) & 1;
}

/* Looks at `width` bytes, from 1 to 64. */
static ORI_ALWAYS_INLINE masks classify(primitives use, scan_state *state, const char *at,
                                        size_t width, bool has_quotes)
{
    masks found = {.line_feeds = use.find(at, '\n') & first_bits(width),
                   .delimiters = use.find(at, state->delimiter) & first_bits(width)};
    if (has_quotes) {
        found.quotes = use.find(at, '"') & first_bits(width);
        resolve_quotes(use, state, width, &found);
    }
    return found;
}

static inline bool is_boundary(const scan_state *state, char byte)
{
    return byte == '\n' || byte == state->delimiter;
}

/* After a text in which quotes did not matter. */
static inline void pass_plain_text(scan_state *state, char last)
{
    state->is_in_field = !is_boundary(state, last);
    state->is_after_closing_quote = false;
}

/* ---- Surveying ---- */

typedef struct tally {
    size_t line_feeds;
    bool has_quotes;
} tally;

/* The inner loop has a fixed count, so that the compiler makes vector code. */
static ORI_ALWAYS_INLINE tally tally_bytes(primitives use, oriel_text text)
{
    tally all = {0};
    size_t at = 0;
    while (text.length - at > MASK_BYTES) {
        uint8_t line_feeds[MASK_BYTES] = {0};
        uint8_t quotes[MASK_BYTES] = {0};
        const size_t end =
            ori_min_size(at + (size_t)UINT8_MAX * MASK_BYTES, text.length - MASK_BYTES);
        for (; at < end; at += MASK_BYTES) {
            for (size_t i = 0; i < MASK_BYTES; i++) {
                line_feeds[i] += text.bytes[at + i] == '\n';
                quotes[i] += text.bytes[at + i] == '"';
            }
        }
        uint32_t count = 0;
        uint8_t any_quotes = 0;
        for (size_t i = 0; i < MASK_BYTES; i++) {
            count += line_feeds[i];
            any_quotes |= quotes[i];
        }
        all.line_feeds += count;
        all.has_quotes |= any_quotes != 0;
    }
    const uint64_t rest = first_bits(text.length - at);
    all.line_feeds += count_bits(use.find(text.bytes + at, '\n') & rest);
    all.has_quotes |= (use.find(text.bytes + at, '"') & rest) != 0;
    return all;
}

static ORI_ALWAYS_INLINE size_t note_row_end(masks found, size_t at, size_t whole_length)
{
    const uint64_t row_ends = found.line_feeds & ~found.inside;
    const size_t length = at + MASK_BYTES - (size_t)__builtin_clzll(row_ends | 1);
    return row_ends != 0 ? length : whole_length;
}

/* Returns the place after the last row's end, or 0 if none ends from `at` on. */
static ORI_ALWAYS_INLINE size_t follow_quotes(primitives use, scan_state *state, oriel_text text,
                                              size_t at)
{
    scan_state now = *state;
    size_t whole_length = 0;
    for (; at + MASK_BYTES <= text.length; at += MASK_BYTES) {
        const masks found = classify(use, &now, text.bytes + at, MASK_BYTES, true);
        whole_length = note_row_end(found, at, whole_length);
    }
    if (at < text.length) {
        const masks found = classify(use, &now, text.bytes + at, text.length - at, true);
        whole_length = note_row_end(found, at, whole_length);
    }
    *state = now;
    return whole_length;
}

/* A single quote after an ordinary byte either closes a field or is ordinary itself. So the byte
 * after it is outside quotes, whatever came before. Returns the place of such a byte, or 0. */
static ORI_ALWAYS_INLINE size_t find_outside_in_tail(primitives use, char delimiter,
                                                     oriel_text text)
{
    for (size_t at = text.length - TAIL_BYTES; at + MASK_BYTES <= text.length; at += MASK_BYTES) {
        const uint64_t quotes = use.find(text.bytes + at, '"');
        const uint64_t ordinary =
            ~(quotes | use.find(text.bytes + at, '\n') | use.find(text.bytes + at, delimiter));
        const uint64_t outside = ordinary << 2 & quotes << 1 & ~quotes;
        if (outside != 0) {
            return at + use.first_bit(outside);
        }
    }
    return 0;
}

static ORI_ALWAYS_INLINE size_t measure_quoted_rows(primitives use, scan_state *state,
                                                    oriel_text text)
{
    const size_t outside =
        text.length > TAIL_BYTES ? find_outside_in_tail(use, state->delimiter, text) : 0;
    scan_state in_tail = {.delimiter = state->delimiter, .has_quoting = true};
    const size_t whole_length = outside > 0 ? follow_quotes(use, &in_tail, text, outside) : 0;
    if (whole_length == 0) {
        return follow_quotes(use, state, text, 0);
    }
    *state = in_tail;
    return whole_length;
}

static ORI_ALWAYS_INLINE row_survey survey_with(primitives use, scan_state *state, oriel_text text)
{
    const tally all = tally_bytes(use, text);
    if (state->has_quoting && (state->is_in_quotes || all.has_quotes)) {
        return (row_survey){measure_quoted_rows(use, state, text), all.line_feeds};
    }
    size_t whole_length = all.line_feeds > 0 ? text.length : 0;
    while (whole_length > 0 && text.bytes[whole_length - 1] != '\n') {
        whole_length--;
    }
    pass_plain_text(state, text.bytes[text.length - 1]);
    return (row_survey){whole_length, all.line_feeds};
}

/* ---- Indexing ---- */

/* A stripe's field ends are marked in one loop and listed in another. In a single loop each step
 * would wait for the one before, for longer than the processor looks ahead. */
typedef struct stripe {
    size_t end_count;
    size_t most_ends; /* in one mask */
    size_t row_count;
    uint64_t doubled_quotes; /* these two are the unions of their masks */
    uint64_t quoted_line_feeds;
} stripe;

/* Takes them off the mask, or writes anything for those that it lacks. */
static ORI_ALWAYS_INLINE uint32_t *list_two_bits(primitives use, uint64_t *mask, uint32_t base,
                                                 uint32_t *out)
{
    for (size_t i = 0; i < 2; i++) {
        *out++ = base + use.first_bit(*mask);
        *mask &= *mask - 1;
    }
    return out;
}

/* Writes `base` plus the place of each bit. For each mask it writes as many as the fullest has, and
 * keeps the real ones: a loop that always has the same length costs less than a mispredicted end.
 */
static ORI_ALWAYS_INLINE void list_bits(primitives use, const uint64_t *marks, size_t count,
                                        size_t most_bits, uint32_t base, uint32_t *out)
{
    if (use.list_many_bits != NULL && most_bits > FEW_BITS) {
        use.list_many_bits(marks, count, base, out);
        return;
    }
    for (size_t i = 0; i < count; i++, base += MASK_BYTES) {
        uint64_t mask = marks[i];
        for (size_t listed = 0; listed < most_bits; listed += 2) {
            (void)list_two_bits(use, &mask, base, out + listed);
        }
        out += count_bits(marks[i]);
    }
}

static ORI_ALWAYS_INLINE void list_junk(primitives use, const char *text, size_t at,
                                        const masks *found, offset_array *list)
{
    uint64_t junk = found->after_closing & ~(found->quotes | found->delimiters | found->line_feeds);
    if (ORI_LIKELY(junk == 0)) {
        return;
    }
    junk &= ~(use.find(text + at, '\r') & use.find(text + at + 1, '\n'));
    for (; junk != 0; junk &= junk - 1) {
        list->items[list->count++] = (uint32_t)at + use.first_bit(junk);
    }
}

/* Returns the mask of field ends. */
static ORI_ALWAYS_INLINE uint64_t note_masks(primitives use, const char *text, size_t at,
                                             masks found, stripe *list, csv_index *index)
{
    const uint64_t ends = (found.delimiters | found.line_feeds) & ~found.inside;
    list->end_count += count_bits(ends);
    list->most_ends = ori_max_size(list->most_ends, count_bits(ends));
    list->row_count += count_bits(found.line_feeds & ~found.inside);
    list->doubled_quotes |= found.after_closing & found.quotes;
    list->quoted_line_feeds |= found.line_feeds & found.inside;
    list_junk(use, text, at, &found, &index->junk);
    return ends;
}

/* From `start` to the end of the text. `has_quotes` is a constant, so each case has its own loop.
 */
static ORI_ALWAYS_INLINE void index_stripe(primitives use, scan_state *state, oriel_text text,
                                           size_t start, bool has_quotes, csv_index *index)
{
    uint64_t marks[STRIPE_MASKS];
    size_t count = 0;
    stripe list = {0};
    size_t at = start;
    for (; at + MASK_BYTES <= text.length; at += MASK_BYTES) {
        const masks found = classify(use, state, text.bytes + at, MASK_BYTES, has_quotes);
        marks[count++] = note_masks(use, text.bytes, at, found, &list, index);
    }
    if (at < text.length) {
        const masks found = classify(use, state, text.bytes + at, text.length - at, has_quotes);
        marks[count++] = note_masks(use, text.bytes, at, found, &list, index);
    }
    offset_array *ends = &index->field_ends;
    list_bits(use, marks, count, list.most_ends, (uint32_t)start, ends->items + ends->count);
    ends->count += list.end_count;
    index->row_count += list.row_count;
    index->has_doubled_quotes |= list.doubled_quotes != 0;
    index->has_quoted_line_feeds |= list.quoted_line_feeds != 0;
}

static ORI_ALWAYS_INLINE bool index_with(primitives use, char delimiter, oriel_text text,
                                         memory *mem, csv_index *index)
{
    *index = (csv_index){.field_ends = index->field_ends, .junk = index->junk};
    offset_array *ends = &index->field_ends;
    ends->count = index->junk.count = 0;
    if (!ori_array_push(mem, ends, UINT32_MAX)) {
        return false;
    }
    scan_state state = {.delimiter = delimiter};
    for (size_t at = 0; at < text.length; at += STRIPE_BYTES) {
        if (!ori_array_reserve(mem, ends, ends->count + STRIPE_BYTES) ||
            !ori_array_reserve(mem, &index->junk, index->junk.count + STRIPE_BYTES)) {
            return false;
        }
        const oriel_text head = {text.bytes, ori_min_size(at + STRIPE_BYTES, text.length)};
        if (state.is_in_quotes || state.is_after_closing_quote ||
            memchr(text.bytes + at, '"', head.length - at) != NULL) {
            index->has_quotes = true;
            index_stripe(use, &state, head, at, true, index);
        } else {
            index_stripe(use, &state, head, at, false, index);
            pass_plain_text(&state, head.bytes[head.length - 1]);
        }
    }
    return true;
}

/* ---- Lines ---- */

static ORI_ALWAYS_INLINE size_t list_line_feeds_with(primitives use, oriel_text text, size_t most,
                                                     uint32_t *offsets)
{
    size_t count = 0;
    for (size_t at = 0; at < text.length && count < most; at += MASK_BYTES) {
        uint64_t mask = use.find(text.bytes + at, '\n') & first_bits(text.length - at);
        uint32_t *out = offsets + count;
        count += count_bits(mask);
        do {
            out = list_two_bits(use, &mask, (uint32_t)at, out);
        } while (mask != 0);
    }
    return ori_min_size(count, most);
}

/* ---- Doubled quotes ---- */

/* Takes at least one byte off the text. Each piece is copied with all that a mask would cover, and
 * the next is written over the excess. */
static ORI_ALWAYS_INLINE char *undouble_front(primitives use, oriel_text *text, char *out)
{
    const uint64_t quotes = use.find(text->bytes, '"') & first_bits(text->length);
    size_t taken = 0;
    for (uint64_t pairs = quotes & quotes >> 1; pairs != 0;) {
        const size_t first = use.first_bit(pairs);
        memcpy(out, text->bytes + taken, MASK_BYTES);
        out += first + 1 - taken;
        taken = first + 2;
        pairs &= ~(UINT64_C(3) << first);
    }
    /* The mask's last byte may start a pair. */
    const size_t length = ori_max_size(taken, ori_min_size(text->length, MASK_BYTES - 1));
    memcpy(out, text->bytes + taken, MASK_BYTES);
    *text = (oriel_text){text->bytes + length, text->length - length};
    return out + length - taken;
}

static ORI_ALWAYS_INLINE void undouble_with(primitives use, oriel_text *texts, size_t count,
                                            char *room)
{
    for (size_t i = 0; i < count; i++) {
        const oriel_text text = texts[i];
        if (text.length == 0 || text.bytes[text.length] != '"') {
            continue;
        }
        char *out = room;
        for (oriel_text rest = text; rest.length > 0;) {
            out = undouble_front(use, &rest, out);
        }
        texts[i] = ori_text_between(room, out);
        room += text.length;
    }
}

void ori_csv_index_free(csv_index *index, memory *mem)
{
    ori_array_free(mem, &index->field_ends);
    ori_array_free(mem, &index->junk);
}

/* ---- Any processor ---- */

static const primitives PORTABLE = {find_portably, prefix_parity_portably, first_bit_portably,
                                    NULL};

static row_survey survey_portably(scan_state *state, oriel_text text)
{
    return survey_with(PORTABLE, state, text);
}

static bool index_portably(char delimiter, oriel_text rows, memory *mem, csv_index *index)
{
    return index_with(PORTABLE, delimiter, rows, mem, index);
}

static size_t list_line_feeds_portably(oriel_text text, size_t most, uint32_t *offsets)
{
    return list_line_feeds_with(PORTABLE, text, most, offsets);
}

static void undouble_portably(oriel_text *texts, size_t count, char *out)
{
    undouble_with(PORTABLE, texts, count, out);
}

/* ---- AVX2 ---- */

#ifdef ORI_HAS_AVX2_CODE
static const primitives AVX2 = {find_with_avx2, prefix_parity_with_avx2, first_bit_with_avx2,
                                list_many_bits_with_avx2};

ORI_WITH_AVX2 static row_survey survey_with_avx2(scan_state *state, oriel_text text)
{
    return survey_with(AVX2, state, text);
}

ORI_WITH_AVX2 static bool index_with_avx2(char delimiter, oriel_text rows, memory *mem,
                                          csv_index *index)
{
    return index_with(AVX2, delimiter, rows, mem, index);
}

ORI_WITH_AVX2 static size_t list_line_feeds_with_avx2(oriel_text text, size_t most,
                                                      uint32_t *offsets)
{
    return list_line_feeds_with(AVX2, text, most, offsets);
}

ORI_WITH_AVX2 static void undouble_with_avx2(oriel_text *texts, size_t count, char *out)
{
    undouble_with(AVX2, texts, count, out);
}
#endif

/* ---- NEON ---- */

#ifdef ORI_HAS_NEON_CODE
/* Not every such processor has the carry-less multiplication. */
static const primitives NEON = {find_with_neon, prefix_parity_portably, first_bit_portably, NULL};

static row_survey survey_with_neon(scan_state *state, oriel_text text)
{
    return survey_with(NEON, state, text);
}

static bool index_with_neon(char delimiter, oriel_text rows, memory *mem, csv_index *index)
{
    return index_with(NEON, delimiter, rows, mem, index);
}

static size_t list_line_feeds_with_neon(oriel_text text, size_t most, uint32_t *offsets)
{
    return list_line_feeds_with(NEON, text, most, offsets);
}

static void undouble_with_neon(oriel_text *texts, size_t count, char *out)
{
    undouble_with(NEON, texts, count, out);
}
#endif

const scanner *ori_scanner(instruction_set use)
{
    static const scanner scanners[] = {
        [INSTRUCTIONS_PORTABLE] = {survey_portably, index_portably, list_line_feeds_portably,
                                   undouble_portably},
#ifdef ORI_HAS_AVX2_CODE
        [INSTRUCTIONS_AVX2] = {survey_with_avx2, index_with_avx2, list_line_feeds_with_avx2,
                               undouble_with_avx2},
#endif
#ifdef ORI_HAS_NEON_CODE
        [INSTRUCTIONS_NEON] = {survey_with_neon, index_with_neon, list_line_feeds_with_neon,
                               undouble_with_neon},
#endif
    };
    return &scanners[use];
}
