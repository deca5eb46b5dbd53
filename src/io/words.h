/* Eight bytes of text at a time. In a word, the first byte is the lowest on every machine. */
#ifndef ORIEL_IO_WORDS_H
#define ORIEL_IO_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ORI_ALWAYS_INLINE inline __attribute__((always_inline))

static inline uint64_t ori_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline uint64_t ori_load_word(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return ori_little_endian(word);
}

static inline void ori_store_word(char *at, uint64_t word)
{
    word = ori_little_endian(word);
    memcpy(at, &word, sizeof word);
}

static inline uint64_t ori_each_byte(unsigned char byte)
{
    return UINT64_C(0x0101010101010101) * byte;
}

/* These mark bytes by their high bits. Only the first mark is sure to be right. */
static inline uint64_t ori_mark_below(uint64_t word, unsigned char bound)
{
    return (word - ori_each_byte(bound)) & ~word & ori_each_byte(0x80);
}

static inline uint64_t ori_mark_equal(uint64_t word, unsigned char byte)
{
    return ori_mark_below(word ^ ori_each_byte(byte), 1);
}

static inline uint64_t ori_mark_above_nine(uint64_t word)
{
    return ((word + ori_each_byte(0x76)) | word) & ori_each_byte(0x80);
}

/* The bytes that need care in a JSON string: quotes, backslashes, controls and all above ASCII. */
static inline uint64_t ori_mark_not_plain_json(uint64_t word)
{
    return ori_mark_equal(word, '"') | ori_mark_equal(word, '\\') | ori_mark_below(word, ' ') |
           (word & ori_each_byte(0x80));
}

/* The index of the first marked byte. There must be one. */
static inline size_t ori_first_mark(uint64_t marks)
{
    return (unsigned)__builtin_ctzll(marks) / 8;
}

static inline bool ori_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Each digit becomes its value, and every other byte something above nine. */
static inline uint64_t ori_load_digits(const char *at)
{
    return ori_load_word(at) ^ ori_each_byte('0');
}

/* The number that eight digit values spell. */
static inline uint64_t ori_join_digits(uint64_t digits)
{
    uint64_t pairs = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    return fours * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* The eight digit values of a number below 10^8. */
static inline uint64_t ori_split_digits(uint64_t number)
{
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return tens | (pairs - 10 * tens) << 8;
}

#endif
