/*
 * What each instruction set supplies to the scanners. A mask has one bit for each of 64 bytes, the
 * first byte lowest.
 */
#ifndef ORIEL_IO_READ_MASKS_H
#define ORIEL_IO_READ_MASKS_H

#include "io/cpu.h"
#include "io/words.h"

enum {
    MASK_BYTES = 64
};

typedef struct primitives {
    uint64_t (*find)(const char *at, char byte);
    /* Bit i of the result is the parity of bits 0 to i. */
    uint64_t (*prefix_parity)(uint64_t mask);
    /* Of an empty mask it may be anything. */
    uint32_t (*first_bit)(uint64_t mask);
    /* Optional: writes `base` plus the place of each bit, at a cost that does not grow with the
     * bits. It may write eight offsets more. */
    void (*list_many_bits)(const uint64_t *marks, size_t count, uint32_t base, uint32_t *out);
} primitives;

static ORI_ALWAYS_INLINE uint64_t first_bits(size_t count)
{
    return count >= MASK_BYTES ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static ORI_ALWAYS_INLINE size_t count_bits(uint64_t mask)
{
    return (size_t)__builtin_popcountll(mask);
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

/* For each value of bits 0 to n, their places as bytes, followed by those of `higher`. */
#define PLACES_0(higher) higher, (higher) << 8
#define PLACES_1(higher) PLACES_0(higher), PLACES_0((higher) << 8 | 1)
#define PLACES_2(higher) PLACES_1(higher), PLACES_1((higher) << 8 | 2)
#define PLACES_3(higher) PLACES_2(higher), PLACES_2((higher) << 8 | 3)
#define PLACES_4(higher) PLACES_3(higher), PLACES_3((higher) << 8 | 4)
#define PLACES_5(higher) PLACES_4(higher), PLACES_4((higher) << 8 | 5)
#define PLACES_6(higher) PLACES_5(higher), PLACES_5((higher) << 8 | 6)
#define PLACES_7(higher) PLACES_6(higher), PLACES_6((higher) << 8 | 7)

/* `most_bits`, in one byte, is a constant: 4 or 8. The narrower stores are much the quicker. */
ORI_WITH_AVX2 static ORI_ALWAYS_INLINE void
list_by_bytes(const uint8_t *bytes, size_t count, size_t most_bits, uint32_t base, uint32_t *out)
{
    static const uint64_t places_in_byte[] = {PLACES_7(UINT64_C(0))};
    __m256i bases = _mm256_set1_epi32((int32_t)base);
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = bytes[i];
        __m128i places = _mm_loadl_epi64((const __m128i *)&places_in_byte[bits]);
        if (most_bits == 4) {
            _mm_storeu_si128((__m128i *)out, _mm_add_epi32(_mm_cvtepu8_epi32(places),
                                                           _mm256_castsi256_si128(bases)));
        } else {
            _mm256_storeu_si256((__m256i *)out,
                                _mm256_add_epi32(_mm256_cvtepu8_epi32(places), bases));
        }
        out += count_bits(bits);
        bases = _mm256_add_epi32(bases, _mm256_set1_epi32(8));
    }
}

ORI_WITH_AVX2 static inline void list_many_bits_with_avx2(const uint64_t *marks, size_t count,
                                                          uint32_t base, uint32_t *out)
{
    uint64_t neighbours = 0;
    for (size_t i = 0; i < count; i++) {
        neighbours |= marks[i] & marks[i] >> 1;
    }
    if (neighbours == 0) {
        list_by_bytes((const uint8_t *)marks, count * sizeof *marks, 4, base, out);
    } else {
        list_by_bytes((const uint8_t *)marks, count * sizeof *marks, 8, base, out);
    }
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
#endif

#endif
