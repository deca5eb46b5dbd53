#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

void ori_error_set(oriel_error *err, oriel_status status, size_t row, const char *format, ...)
{
    if (err == NULL) {
        return;
    }
    err->status = status;
    err->row = row;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
}

void ori_error_prefix(oriel_error *err, const char *format, ...)
{
    if (err == NULL) {
        return;
    }
    char joined[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(joined, sizeof joined, format, arguments);
    va_end(arguments);

    size_t used = strlen(joined);
    size_t kept = strnlen(err->message, sizeof joined - used - 1);
    memcpy(joined + used, err->message, kept);
    joined[used + kept] = '\0';
    memcpy(err->message, joined, used + kept + 1);
}

/* U+0080 to U+009F are controls. */
size_t ori_printable_length(oriel_text text)
{
    const unsigned char *at = (const unsigned char *)text.bytes;
    if (at[0] < 0x80) {
        return at[0] >= ' ' && at[0] != 0x7f;
    }
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4 || length > text.length) {
        return 0;
    }
    /* The second byte rules out those, overlong forms, surrogates and what lies past U+10FFFF. */
    const unsigned least = at[0] == 0xc2 || at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
    const unsigned most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
    if (at[1] < least || at[1] > most) {
        return 0;
    }
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
    }
    return length;
}

quoted ori_quote(oriel_text text)
{
    quoted out = {"'"};
    const size_t room = sizeof out.text - sizeof "\\xff...'";
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    size_t used = 1;
    size_t read = 0;
    while (read < text.length && used < room) {
        size_t length = ori_printable_length((oriel_text){text.bytes + read, text.length - read});
        if (length == 0) {
            used += (size_t)snprintf(out.text + used, sizeof "\\xff", "\\x%02x", bytes[read++]);
            continue;
        }
        memcpy(out.text + used, bytes + read, length);
        used += length;
        read += length;
    }
    (void)snprintf(out.text + used, sizeof out.text - used, read < text.length ? "...'" : "'");
    return out;
}

quoted ori_quote_string(const char *string)
{
    return ori_quote(ori_text_of(string));
}

failure_cause ori_cause_of(int code)
{
    failure_cause cause = {""};
    (void)strerror_r(code, cause.text, sizeof cause.text);
    return cause;
}

failure_cause ori_errno_cause(void)
{
    return ori_cause_of(errno);
}
