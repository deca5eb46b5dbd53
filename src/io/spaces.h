/* The spaces that spreadsheets and locales put in numbers, times and names. */
#ifndef ORIEL_IO_SPACES_H
#define ORIEL_IO_SPACES_H

#include "io/text.h"

/* As every list of symbols here, it ends with NULL. */
static inline const char *const *ori_spaces(void)
{
    static const char *const spaces[] = {" ", "\t", "\u00a0", "\u202f", "\u2009", NULL};
    return spaces;
}

/* The length of the symbol that starts the text, or 0 if none does. */
static inline size_t ori_length_of_first(oriel_text text, const char *const *symbols)
{
    for (; text.length > 0 && *symbols != NULL; symbols++) {
        const size_t length = **symbols == text.bytes[0] ? strlen(*symbols) : SIZE_MAX;
        if (length <= text.length && memcmp(text.bytes, *symbols, length) == 0) {
            return length;
        }
    }
    return 0;
}

static inline size_t ori_length_of_last(oriel_text text, const char *const *symbols)
{
    for (; *symbols != NULL; symbols++) {
        const size_t length = strlen(*symbols);
        if (length <= text.length &&
            memcmp(text.bytes + text.length - length, *symbols, length) == 0) {
            return length;
        }
    }
    return 0;
}

static inline bool ori_is_visible_ascii(char byte)
{
    return (unsigned char)(byte - '!') <= '~' - '!';
}

static inline oriel_text ori_trim_spaces(oriel_text text)
{
    size_t length;
    while (text.length > 0 && !ori_is_visible_ascii(text.bytes[0]) &&
           (length = ori_length_of_first(text, ori_spaces())) > 0) {
        text = (oriel_text){text.bytes + length, text.length - length};
    }
    while (text.length > 0 && !ori_is_visible_ascii(text.bytes[text.length - 1]) &&
           (length = ori_length_of_last(text, ori_spaces())) > 0) {
        text.length -= length;
    }
    return text;
}

#endif
