/* What each instruction set supplies to the matching of JSON lines. */
#ifndef ORIEL_IO_READ_JSON_SPANS_H
#define ORIEL_IO_READ_JSON_SPANS_H

#include "io/read/json_layouts.h"
#include "io/words.h"

/* Each counts the bytes of some kind at the start of a span. */
typedef struct span_counters {
    size_t (*count_fitting)(const char *at, const span_pattern *pattern);
    size_t (*count_plain)(const char *at); /* printable ASCII but for quotes and backslashes */
} span_counters;

/* ---- Any processor ---- */

static inline size_t count_fitting_portably(const char *at, const span_pattern *pattern)
{
    const uint64_t tops = ori_each_byte(0x80);
    for (size_t i = 0; i < SPAN; i += 8) {
        /* Only a byte that does not fit borrows from the next, or carries into it. */
        const uint64_t above =
            ori_load_word(at + i) - ori_load_word((const char *)pattern->least + i);
        const uint64_t spare = ori_load_word((const char *)pattern->leeway + i) - above;
        const uint64_t marks = (above | spare) & tops;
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

/* ---- AVX2 ---- */

#ifdef ORI_HAS_AVX2_CODE
#include <immintrin.h>

ORI_WITH_AVX2 static inline __m256i load_span(const void *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

ORI_WITH_AVX2 static inline size_t count_until(__m256i marks)
{
    return _tzcnt_u32((uint32_t)_mm256_movemask_epi8(marks));
}

ORI_WITH_AVX2 static inline size_t count_fitting_with_avx2(const char *at,
                                                           const span_pattern *pattern)
{
    __m256i above = _mm256_sub_epi8(load_span(at), load_span(pattern->least));
    return count_until(_mm256_or_si256(above, _mm256_sub_epi8(load_span(pattern->leeway), above)));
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

static inline uint8x16_t mark_misfits(const char *at, const span_pattern *pattern, size_t from)
{
    const uint8x16_t above = vsubq_u8(load_half(at + from), vld1q_u8(pattern->least + from));
    return vcgtq_u8(above, vld1q_u8(pattern->leeway + from));
}

static inline size_t count_fitting_with_neon(const char *at, const span_pattern *pattern)
{
    return count_until(mark_misfits(at, pattern, 0), mark_misfits(at, pattern, HALF_SPAN));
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
#endif

#endif
