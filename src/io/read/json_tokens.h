/*
 * Checking JSON values in place. The text ends with a line feed, and eight bytes beyond that can be
 * loaded. Each ori_json_skip function returns the end of a valid value, or NULL.
 */
#ifndef ORIEL_IO_READ_JSON_TOKENS_H
#define ORIEL_IO_READ_JSON_TOKENS_H

#include "io/words.h"

enum {
    JSON_DEEPEST_SKIPPED = 16
};

/* `at` is the opening quote. */
const char *ori_json_skip_string(const char *at);

/* Also takes control characters, and half a surrogate pair. */
const char *ori_json_skip_lax_string(const char *at);

/* Copies the inside of a string that was skipped, and returns the copy's end. It never grows. Half
 * a surrogate pair becomes a question mark, as in Java. */
char *ori_json_unescape(const char *at, const char *end, char *out);

/* An array or an object. It may decline a valid one that is deeper than JSON_DEEPEST_SKIPPED or
 * oddly spaced. */
const char *ori_json_skip_container(const char *at);

static ORI_ALWAYS_INLINE const char *ori_json_skip_digits(const char *at)
{
    if (!ori_is_digit(*at)) {
        return NULL;
    }
    uint64_t others = ori_mark_above_nine(ori_load_digits(at));
    while (others == 0) {
        at += 8;
        others = ori_mark_above_nine(ori_load_digits(at));
    }
    return at + ori_first_mark(others);
}

/* [-] (0 | digits that start with another) [. digits] [e [+-] digits] */
static ORI_ALWAYS_INLINE const char *ori_json_skip_number(const char *at)
{
    const char *whole = *at == '-' ? at + 1 : at;
    at = ori_json_skip_digits(whole);
    if (at == NULL || (*whole == '0' && at != whole + 1)) {
        return NULL;
    }
    if (*at == '.') {
        at = ori_json_skip_digits(at + 1);
    }
    if (at != NULL && (*at == 'e' || *at == 'E')) {
        at = ori_json_skip_digits(at[1] == '+' || at[1] == '-' ? at + 2 : at + 1);
    }
    return at;
}

/* A number, null, true or false. */
static ORI_ALWAYS_INLINE const char *ori_json_skip_bare_value(const char *at)
{
    if (*at <= '9') {
        return ori_json_skip_number(at);
    }
    if (memcmp(at, "null", 4) == 0 || memcmp(at, "true", 4) == 0) {
        return at + 4;
    }
    return memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
}

#endif
