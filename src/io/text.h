/* Small things that readers and writers both do with text. */
#ifndef ORIEL_IO_TEXT_H
#define ORIEL_IO_TEXT_H

#include <assert.h>
#include <string.h>

#include <oriel/batch.h>

#include "base/memory.h"
#include "base/text.h"

typedef ORI_ARRAY(char) byte_array;

static inline bool ori_append_bytes(memory *mem, byte_array *array, oriel_text bytes)
{
    if (!ori_array_reserve(mem, array, array->count + bytes.length + 1)) {
        return false;
    }
    assert(array->items != NULL);
    memcpy(array->items + array->count, bytes.bytes, bytes.length);
    array->count += bytes.length;
    return true;
}

/* Returns the end. */
static inline char *ori_put_text(char *out, oriel_text text)
{
    if (text.length > 0) {
        memcpy(out, text.bytes, text.length);
    }
    return out + text.length;
}

static inline bool ori_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline oriel_text ori_trim_blanks(oriel_text text)
{
    while (text.length > 0 && ori_is_blank(text.bytes[text.length - 1])) {
        text.length--;
    }
    while (text.length > 0 && ori_is_blank(text.bytes[0])) {
        text.bytes++;
        text.length--;
    }
    return text;
}

/* For the first line of a file that was appended to another. */
static inline oriel_text ori_without_byte_order_mark(oriel_text line)
{
    const size_t length = line.length >= 3 && memcmp(line.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (oriel_text){line.bytes + length, line.length - length};
}

static inline size_t ori_count_line_feeds(oriel_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += text.bytes[i] == '\n';
    }
    return count;
}

/* The length of the character that starts with a byte above 0x7f, or 0 if it is not valid UTF-8. */
static inline size_t ori_decode_utf8(const char *at, size_t left, uint32_t *code_point)
{
    static const uint32_t least_of_length[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > left) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    *code_point = code;
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least_of_length[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

/* Moves `at` past a character. A byte that is not part of valid UTF-8 stands for itself. */
static inline uint32_t ori_next_character(oriel_text text, size_t *at)
{
    const uint32_t byte = (unsigned char)text.bytes[*at];
    uint32_t code = byte;
    const size_t length =
        byte < 0x80 ? 1 : ori_decode_utf8(text.bytes + *at, text.length - *at, &code);
    *at += ori_max_size(length, 1);
    return length > 0 ? code : byte;
}

/* Writes up to four bytes, and returns their end. */
static inline char *ori_encode_utf8(char *out, uint32_t code_point)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    *out++ = (char)(leads[more] | code_point >> 6 * more);
    while (more-- > 0) {
        *out++ = (char)(0x80 | (code_point >> 6 * more & 0x3f));
    }
    return out;
}

/* Whether it changes the direction of the text after it, and so can disguise that. */
static inline bool ori_turns_text_around(uint32_t code_point)
{
    return (code_point >= 0x202a && code_point <= 0x202e) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

static inline bool ori_is_utf8(oriel_text text)
{
    size_t length = 1;
    for (size_t at = 0; at < text.length && length > 0; at += length) {
        length = (unsigned char)text.bytes[at] < 0x80
                     ? 1
                     : ori_decode_utf8(text.bytes + at, text.length - at, &(uint32_t){0});
    }
    return length > 0;
}

#endif
