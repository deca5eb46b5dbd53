#include "words/terminal_text.h"

#include <limits.h>
#include <stdarg.h>

#include "base/error.h"
#include "io/text.h"

size_t showable_length(oriel_text text)
{
    const size_t length = ori_printable_length(text);
    uint32_t code = 0;
    if (length > 1) {
        (void)ori_decode_utf8(text.bytes, text.length, &code);
    }
    return ori_turns_text_around(code) ? 0 : length;
}

/* The length of the start that can be shown. */
static size_t showable_span(oriel_text text)
{
    size_t at = 0;
    for (size_t length = 1; at < text.length && length > 0; at += length) {
        length = showable_length((oriel_text){text.bytes + at, text.length - at});
    }
    return at;
}

bool is_showable(oriel_text text)
{
    return showable_span(text) == text.length;
}

void print_showable(FILE *out, oriel_text text)
{
    while (text.length > 0) {
        size_t length = text.bytes[0] == '\n' ? 1 : showable_span(text);
        if (length > 0) {
            (void)fwrite(text.bytes, 1, length, out);
        } else {
            (void)fprintf(out, "\\x%02x", (unsigned char)text.bytes[length++]);
        }
        text = (oriel_text){text.bytes + length, text.length - length};
    }
}

void print_message(const char *format, ...)
{
    char text[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    print_showable(stderr, ori_text_of(text));
    funlockfile(stderr);
}
