/* Unaligned big-endian words, whose order as integers is the order of their bytes. */
#ifndef ORIEL_BASE_BYTES_H
#define ORIEL_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define ORI_BIG_ENDIAN(bits, word) __builtin_bswap##bits(word)
#else
#define ORI_BIG_ENDIAN(bits, word) (word)
#endif

static inline uint64_t ori_load64(const void *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return ORI_BIG_ENDIAN(64, word);
}

static inline uint32_t ori_load32(const void *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return ORI_BIG_ENDIAN(32, word);
}

static inline void ori_store64(void *at, uint64_t word)
{
    word = ORI_BIG_ENDIAN(64, word);
    memcpy(at, &word, sizeof word);
}

/* Up to 8 bytes, as the high bytes of a word. Reads nothing past them. */
static inline uint64_t ori_load_partial(const uint8_t *at, size_t length)
{
    if (length >= 4) {
        return (uint64_t)ori_load32(at) << 32 | (uint64_t)ori_load32(at + length - 4)
                                                    << (64 - 8 * length);
    }
    if (length == 0) {
        return 0;
    }
    return (uint64_t)at[0] << 56 | (uint64_t)at[length / 2] << (56 - 8 * (length / 2)) |
           (uint64_t)at[length - 1] << (64 - 8 * length);
}

static inline uint64_t ori_real_bits(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

static inline double ori_real_from_bits(uint64_t bits)
{
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Bits that rise with the integer. */
static inline uint64_t ori_integer_order(int64_t integer)
{
    return (uint64_t)integer ^ UINT64_C(1) << 63;
}

/* Bits that rise with the double: -0.0 comes before 0.0, and every NaN is one, after infinity. */
static inline uint64_t ori_real_order(double real)
{
    uint64_t bits = real != real ? UINT64_C(0x7ff8) << 48 : ori_real_bits(real);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static inline double ori_real_from_order(uint64_t order)
{
    return ori_real_from_bits(order >> 63 ? order ^ UINT64_C(1) << 63 : ~order);
}

#endif
