/* Stepping through UTF-8. In text that is not valid, a stray continuation byte joins the character
 * before it. */
#ifndef ORIEL_SQL_UTF8_H
#define ORIEL_SQL_UTF8_H

#include <oriel/batch.h>

static inline bool ori_utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The offset of the character after the one at `offset`, which is inside the text. */
static inline size_t ori_utf8_next(oriel_text text, size_t offset)
{
    do {
        offset++;
    } while (offset < text.length && ori_utf8_continues(text.bytes[offset]));
    return offset;
}

static inline size_t ori_utf8_count(oriel_text text)
{
    size_t count = 0;
    for (size_t offset = 0; offset < text.length; offset = ori_utf8_next(text, offset)) {
        count++;
    }
    return count;
}

/* Writes at most 4 bytes, and returns their end. */
static inline char *ori_utf8_put(char *out, uint32_t code_point)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (char)(leads[following] | code_point >> 6 * following);
    while (following-- > 0) {
        *out++ = (char)(0x80 | (code_point >> 6 * following & 0x3f));
    }
    return out;
}

#endif
