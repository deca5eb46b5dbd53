/* Making and comparing texts. */
#ifndef ORIEL_BASE_TEXT_H
#define ORIEL_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include <oriel/batch.h>

static inline oriel_text ori_text_of(const char *string)
{
    return (oriel_text){string, strlen(string)};
}

static inline oriel_text ori_text_between(const char *start, const char *end)
{
    return (oriel_text){start, (size_t)(end - start)};
}

static inline bool ori_text_equals(oriel_text a, oriel_text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* In any letter case. */
static inline bool ori_text_spells(oriel_text text, const char *word)
{
    return text.length == strlen(word) && strncasecmp(text.bytes, word, text.length) == 0;
}

#endif
