#include "io/numbers/digit_column.h"

#include "io/numbers/decimal.h"

enum {
    MOST_DIGITS = 16
};

static bool read_portably(const oriel_text *texts, size_t count, int64_t *numbers)
{
    bool has_read_all = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t number;
        bool is_read = texts[i].length <= MOST_DIGITS &&
                       ori_quick_digits(texts[i].bytes, texts[i].length, &number);
        numbers[i] = is_read ? (int64_t)number : -1;
        has_read_all &= is_read;
    }
    return has_read_all;
}

#ifdef ORI_HAS_AVX2_CODE
#include <immintrin.h>

_Static_assert(sizeof(oriel_text) == 16 && offsetof(oriel_text, length) == 8,
               "two texts are loaded as one vector");

/* The digit values of two texts, each at the end of its half of the vector, after zeros. */
ORI_WITH_AVX2 static inline __m256i align_digits(const oriel_text *pair, __m256i pair_as_vector)
{
    const __m256i from_end = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1));
    __m256i lengths = _mm256_shuffle_epi8(pair_as_vector, _mm256_set1_epi8(8));
    __m256i bytes =
        _mm256_loadu2_m128i((const __m128i *)pair[1].bytes, (const __m128i *)pair[0].bytes);
    return _mm256_shuffle_epi8(_mm256_sub_epi8(bytes, _mm256_set1_epi8('0')),
                               _mm256_add_epi8(lengths, from_end));
}

ORI_WITH_AVX2 static inline __m256i join_in_fours(__m256i digits)
{
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 | 1 << 16));
}

/* Until the last step the four lanes hold texts 0, 2, 1 and 3. */
ORI_WITH_AVX2 static inline __m256i read_four(const oriel_text *texts)
{
    __m256i front = _mm256_loadu_si256((const __m256i *)texts);
    __m256i back = _mm256_loadu_si256((const __m256i *)(texts + 2));
    __m256i front_digits = align_digits(texts, front);
    __m256i back_digits = align_digits(texts + 2, back);

    __m256i fours = _mm256_packus_epi32(join_in_fours(front_digits), join_in_fours(back_digits));
    __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(10000 | 1 << 16));
    __m256i numbers = _mm256_add_epi64(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)),
                                       _mm256_srli_epi64(eights, 32));

    __m256i greatest = _mm256_max_epu8(_mm256_unpacklo_epi64(front_digits, back_digits),
                                       _mm256_unpackhi_epi64(front_digits, back_digits));
    __m256i lengths = _mm256_unpackhi_epi64(front, back);
    __m256i faults =
        _mm256_or_si256(_mm256_subs_epu8(greatest, _mm256_set1_epi8(9)),
                        _mm256_srli_epi64(_mm256_sub_epi64(lengths, _mm256_set1_epi64x(1)), 4));
    __m256i is_read = _mm256_cmpeq_epi64(faults, _mm256_setzero_si256());
    numbers = _mm256_blendv_epi8(_mm256_set1_epi64x(-1), numbers, is_read);
    return _mm256_permute4x64_epi64(numbers, _MM_SHUFFLE(3, 1, 2, 0));
}

ORI_WITH_AVX2 static bool read_with_avx2(const oriel_text *texts, size_t count, int64_t *numbers)
{
    __m256i all = _mm256_setzero_si256();
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        __m256i four = read_four(texts + i);
        _mm256_storeu_si256((__m256i *)(numbers + i), four);
        all = _mm256_or_si256(all, four);
    }
    bool has_read_all = _mm256_movemask_pd(_mm256_castsi256_pd(all)) == 0;
    return read_portably(texts + i, count - i, numbers + i) && has_read_all;
}
#endif

#ifdef ORI_HAS_NEON_CODE
#include <arm_neon.h>

static inline int64_t read_one_with_neon(oriel_text text)
{
    static const int8_t from_end[MOST_DIGITS] = {-16, -15, -14, -13, -12, -11, -10, -9,
                                                 -8,  -7,  -6,  -5,  -4,  -3,  -2,  -1};
    /* A place outside the vector gives zero, so the digits move to its end, after zeros. */
    int8x16_t places = vaddq_s8(vld1q_s8(from_end), vdupq_n_s8((int8_t)(text.length & 0x7f)));
    uint8x16_t values = vsubq_u8(vld1q_u8((const uint8_t *)text.bytes), vdupq_n_u8('0'));
    uint8x16_t digits = vqtbl1q_u8(values, vreinterpretq_u8_s8(places));

    uint8x16_t tens = vreinterpretq_u8_u16(vdupq_n_u16(10 | 1 << 8));
    uint16x8_t hundreds = vreinterpretq_u16_u32(vdupq_n_u32(100 | 1 << 16));
    uint32x4_t myriads = vreinterpretq_u32_u64(vdupq_n_u64(10000 | UINT64_C(1) << 32));
    uint16x8_t pairs = vpaddlq_u8(vmulq_u8(digits, tens));
    uint32x4_t fours = vpaddlq_u16(vmulq_u16(pairs, hundreds));
    uint64x2_t eights = vpaddlq_u32(vmulq_u32(fours, myriads));
    uint64_t number = vgetq_lane_u64(eights, 0) * 100000000 + vgetq_lane_u64(eights, 1);
    return text.length - 1 < MOST_DIGITS && vmaxvq_u8(digits) <= 9 ? (int64_t)number : -1;
}

static bool read_with_neon(const oriel_text *texts, size_t count, int64_t *numbers)
{
    bool has_read_all = true;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = read_one_with_neon(texts[i]);
        has_read_all &= numbers[i] >= 0;
    }
    return has_read_all;
}
#endif

bool ori_read_digit_column(instruction_set use, const oriel_text *texts, size_t count,
                           int64_t *numbers)
{
    switch (use) {
#ifdef ORI_HAS_AVX2_CODE
    case INSTRUCTIONS_AVX2:
        return read_with_avx2(texts, count, numbers);
#endif
#ifdef ORI_HAS_NEON_CODE
    case INSTRUCTIONS_NEON:
        return read_with_neon(texts, count, numbers);
#endif
    default:
        return read_portably(texts, count, numbers);
    }
}
