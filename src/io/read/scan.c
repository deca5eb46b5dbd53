/*
 * A mask has one bit for each of 64 bytes, the first byte lowest. An instruction set supplies a few
 * primitives, and the rest is written once and inlined into each scanner.
 */
#include "io/read/scan.h"

#include "base/error.h"
#include "io/words.h"

enum {
    MASK_BYTES = 64,
    STRIPE_BYTES = 64 * MASK_BYTES, /* indexed between two checks for room */
};

typedef struct primitives {
    uint64_t (*find)(const char *at, char byte);
    /* Bit i of the result is the parity of bits 0 to i. */
    uint64_t (*prefix_parity)(uint64_t mask);
    /* Of an empty mask it may be anything. */
    uint32_t (*first_bit)(uint64_t mask);
} primitives;

typedef struct masks {
    uint64_t line_feeds;
    uint64_t delimiters;
    uint64_t quotes;        /* those that open or close, once resolved */
    uint64_t inside;        /* from an opening quote to just before its closing one */
    uint64_t after_closing; /* the bytes that follow closing quotes */
} masks;

static ORI_ALWAYS_INLINE uint64_t first_bits(size_t count)
{
    return count >= MASK_BYTES ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static ORI_ALWAYS_INLINE size_t count_bits(uint64_t mask)
{
    return (size_t)__builtin_popcountll(mask);
}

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

/* Looks at `width` bytes, from 1 to 64. Returns whether quotes matter in them. */
static ORI_ALWAYS_INLINE bool classify(primitives use, scan_state *state, const char *at,
                                       size_t width, masks *found)
{
    *found = (masks){.line_feeds = use.find(at, '\n') & first_bits(width),
                     .delimiters = use.find(at, state->delimiter) & first_bits(width),
                     .quotes = use.find(at, '"') & first_bits(width)};
    if ((found->quotes | state->is_in_quotes | state->is_after_closing_quote) == 0) {
        state->is_in_field = !((found->delimiters | found->line_feeds) >> (width - 1) & 1);
        return false;
    }
    resolve_quotes(use, state, width, found);
    return true;
}

/* ---- Surveying ---- */

static ORI_ALWAYS_INLINE void survey_bytes(primitives use, scan_state *state, const char *text,
                                           size_t at, size_t width, row_survey *survey)
{
    masks found;
    (void)classify(use, state, text + at, width, &found);
    uint64_t row_ends = found.line_feeds & ~found.inside;
    size_t whole_length = at + MASK_BYTES - (size_t)__builtin_clzll(row_ends | 1);
    survey->whole_length = row_ends != 0 ? whole_length : survey->whole_length;
    survey->line_feeds += count_bits(found.line_feeds);
}

static ORI_ALWAYS_INLINE row_survey survey_with_quotes(primitives use, scan_state *state,
                                                       oriel_text text)
{
    scan_state now = *state;
    row_survey survey = {0};
    size_t at = 0;
    for (; at + MASK_BYTES <= text.length; at += MASK_BYTES) {
        survey_bytes(use, &now, text.bytes, at, MASK_BYTES, &survey);
    }
    if (at < text.length) {
        survey_bytes(use, &now, text.bytes, at, text.length - at, &survey);
    }
    *state = now;
    return survey;
}

static ORI_ALWAYS_INLINE row_survey survey_without_quotes(primitives use, scan_state *state,
                                                          oriel_text text)
{
    size_t count = 0;
    size_t at = 0;
    for (; at + MASK_BYTES < text.length; at += MASK_BYTES) {
        count += count_bits(use.find(text.bytes + at, '\n'));
    }
    count += count_bits(use.find(text.bytes + at, '\n') & first_bits(text.length - at));
    size_t whole_length = count > 0 ? text.length : 0;
    while (whole_length > 0 && text.bytes[whole_length - 1] != '\n') {
        whole_length--;
    }
    char last = text.bytes[text.length - 1];
    state->is_in_field = last != '\n' && last != state->delimiter;
    state->is_after_closing_quote = false;
    return (row_survey){whole_length, count};
}

static ORI_ALWAYS_INLINE row_survey survey_with(primitives use, scan_state *state, oriel_text text)
{
    bool has_quotes =
        state->has_quoting && (state->is_in_quotes || memchr(text.bytes, '"', text.length) != NULL);
    return has_quotes ? survey_with_quotes(use, state, text)
                      : survey_without_quotes(use, state, text);
}

/* ---- Indexing ---- */

typedef struct stripe {
    uint32_t *next_end;
    size_t most_ends; /* in one mask so far */
    size_t row_count;
} stripe;

/* Writes as many offsets as the fullest mask had, and keeps the real ones. A loop that always has
 * the same length costs less than one whose end is mispredicted. */
static ORI_ALWAYS_INLINE void list_field_ends(primitives use, stripe *list, uint64_t mask,
                                              uint32_t base)
{
    uint32_t *out = list->next_end;
    size_t count = count_bits(mask);
    list->next_end += count;
    list->most_ends = ori_max_size(list->most_ends, count);
    const uint32_t *end = out + list->most_ends;
    do {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            *out++ = base + use.first_bit(mask);
            mask &= mask - 1;
        }
    } while (out < end);
}

static ORI_ALWAYS_INLINE void note_quotes(primitives use, const char *text, size_t at,
                                          const masks *found, csv_index *index)
{
    index->has_quotes = true;
    index->has_doubled_quotes |= (found->after_closing & found->quotes) != 0;
    index->has_quoted_line_feeds |= (found->line_feeds & found->inside) != 0;
    uint64_t junk = found->after_closing & ~(found->quotes | found->delimiters | found->line_feeds);
    if (junk != 0) {
        junk &= ~(use.find(text + at, '\r') & use.find(text + at + 1, '\n'));
    }
    for (; junk != 0; junk &= junk - 1) {
        index->junk.items[index->junk.count++] = (uint32_t)at + use.first_bit(junk);
    }
}

static ORI_ALWAYS_INLINE void index_bytes(primitives use, scan_state *state, const char *text,
                                          size_t at, size_t width, stripe *list, csv_index *index)
{
    masks found;
    if (classify(use, state, text + at, width, &found)) {
        note_quotes(use, text, at, &found, index);
    }
    list_field_ends(use, list, (found.delimiters | found.line_feeds) & ~found.inside, (uint32_t)at);
    list->row_count += count_bits(found.line_feeds & ~found.inside);
}

static ORI_ALWAYS_INLINE bool index_with(primitives use, char delimiter, oriel_text text,
                                         memory *mem, csv_index *index)
{
    *index = (csv_index){.field_ends = index->field_ends, .junk = index->junk};
    offset_array *ends = &index->field_ends;
    ends->count = index->junk.count = 0;
    scan_state state = {.delimiter = delimiter};
    for (size_t at = 0; at < text.length;) {
        if (!ori_array_reserve(mem, ends, ends->count + STRIPE_BYTES) ||
            !ori_array_reserve(mem, &index->junk, index->junk.count + STRIPE_BYTES)) {
            return false;
        }
        stripe list = {.next_end = ends->items + ends->count};
        size_t end = ori_min_size(at + STRIPE_BYTES, text.length);
        for (; at + MASK_BYTES <= end; at += MASK_BYTES) {
            index_bytes(use, &state, text.bytes, at, MASK_BYTES, &list, index);
        }
        if (at < end) {
            index_bytes(use, &state, text.bytes, at, end - at, &list, index);
            at = end;
        }
        ends->count = (size_t)(list.next_end - ends->items);
        index->row_count += list.row_count;
    }
    return true;
}

void ori_csv_index_free(csv_index *index, memory *mem)
{
    ori_array_free(mem, &index->field_ends);
    ori_array_free(mem, &index->junk);
}

/* ---- Any processor ---- */

static inline uint64_t find_portably(const char *at, char byte)
{
    const uint64_t low_bits = ori_each_byte(0x7f);
    uint64_t mask = 0;
    for (size_t i = 0; i < MASK_BYTES; i += 8) {
        uint64_t difference = ori_load_word(at + i) ^ ori_each_byte((unsigned char)byte);
        uint64_t marks = ~(((difference & low_bits) + low_bits) | difference | low_bits);
        /* The product gathers the eight marks in its top byte. */
        mask |= marks * 0x0002040810204081 >> 56 << i;
    }
    return mask;
}

static inline uint64_t prefix_parity_portably(uint64_t mask)
{
    for (int shift = 1; shift < MASK_BYTES; shift *= 2) {
        mask ^= mask << shift;
    }
    return mask;
}

static inline uint32_t first_bit_portably(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask | UINT64_C(1) << 63);
}

static const primitives PORTABLE = {find_portably, prefix_parity_portably, first_bit_portably};

static row_survey survey_portably(scan_state *state, oriel_text text)
{
    return survey_with(PORTABLE, state, text);
}

static bool index_portably(char delimiter, oriel_text rows, memory *mem, csv_index *index)
{
    return index_with(PORTABLE, delimiter, rows, mem, index);
}

/* ---- AVX2 ---- */

#ifdef ORI_HAS_AVX2_CODE
#include <immintrin.h>

ORI_WITH_AVX2 static inline uint64_t find_with_avx2(const char *at, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)at), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)(at + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

ORI_WITH_AVX2 static inline uint64_t prefix_parity_with_avx2(uint64_t mask)
{
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

ORI_WITH_AVX2 static inline uint32_t first_bit_with_avx2(uint64_t mask)
{
    return (uint32_t)_tzcnt_u64(mask);
}

static const primitives AVX2 = {find_with_avx2, prefix_parity_with_avx2, first_bit_with_avx2};

ORI_WITH_AVX2 static row_survey survey_with_avx2(scan_state *state, oriel_text text)
{
    return survey_with(AVX2, state, text);
}

ORI_WITH_AVX2 static bool index_with_avx2(char delimiter, oriel_text rows, memory *mem,
                                          csv_index *index)
{
    return index_with(AVX2, delimiter, rows, mem, index);
}
#endif

/* ---- NEON ---- */

#ifdef ORI_HAS_NEON_CODE
#include <arm_neon.h>

/* Each byte that is found keeps its own bit of eight. */
static inline uint8x16_t mark_with_neon(const char *at, char byte)
{
    const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    return vandq_u8(vceqq_u8(vld1q_u8((const uint8_t *)at), vdupq_n_u8((uint8_t)byte)), bits);
}

static inline uint64_t find_with_neon(const char *at, char byte)
{
    uint8x16_t low = vpaddq_u8(mark_with_neon(at, byte), mark_with_neon(at + 16, byte));
    uint8x16_t high = vpaddq_u8(mark_with_neon(at + 32, byte), mark_with_neon(at + 48, byte));
    uint8x16_t fours = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

/* Not every such processor has the carry-less multiplication. */
static const primitives NEON = {find_with_neon, prefix_parity_portably, first_bit_portably};

static row_survey survey_with_neon(scan_state *state, oriel_text text)
{
    return survey_with(NEON, state, text);
}

static bool index_with_neon(char delimiter, oriel_text rows, memory *mem, csv_index *index)
{
    return index_with(NEON, delimiter, rows, mem, index);
}
#endif

const scanner *ori_scanner(instruction_set use)
{
    static const scanner scanners[] = {
        [INSTRUCTIONS_PORTABLE] = {survey_portably, index_portably},
#ifdef ORI_HAS_AVX2_CODE
        [INSTRUCTIONS_AVX2] = {survey_with_avx2, index_with_avx2},
#endif
#ifdef ORI_HAS_NEON_CODE
        [INSTRUCTIONS_NEON] = {survey_with_neon, index_with_neon},
#endif
    };
    return &scanners[use];
}
