#include "report/page.h"

#include <stdarg.h>
#include <stdio.h>

void page_print(page *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    byte_array *text = &out->text;
    if (!ori_array_reserve(&out->mem, text, text->count + length + 1)) {
        out->lacks_memory = true;
        return;
    }
    va_start(arguments, format);
    (void)vsnprintf(text->items + text->count, length + 1, format, arguments);
    va_end(arguments);
    text->count += length;
}

/* Writes the character that starts the text, and returns its length. */
static size_t put_character(page *out, oriel_text text)
{
    const size_t length = ori_printable_length(text);
    uint32_t code = (unsigned char)text.bytes[0];
    if (length == 0) {
        page_print(out, "\\x%02x", code);
        return 1;
    }
    if (length > 1) {
        (void)ori_decode_utf8(text.bytes, length, &code);
    }
    if (ori_turns_text_around(code)) {
        page_print(out, "\\u%04x", code);
    } else if (length == 1 && strchr("<>&\"'", (int)code) != NULL) {
        page_print(out, "&#%u;", code);
    } else {
        page_print(out, "%.*s", (int)length, text.bytes);
    }
    return length;
}

static void put_text(page *out, oriel_text text, size_t most_characters, bool keeps_layout)
{
    size_t at = 0;
    for (size_t count = 0; at < text.length && count < most_characters; count++) {
        const char byte = text.bytes[at];
        if (keeps_layout && (byte == '\n' || byte == '\r' || byte == '\t')) {
            page_print(out, "%c", byte);
            at++;
        } else {
            at += put_character(out, (oriel_text){text.bytes + at, text.length - at});
        }
    }
    if (at < text.length) {
        page_print(out, "…");
    }
}

void page_text(page *out, oriel_text text, size_t most_characters)
{
    put_text(out, text, most_characters, false);
}

void page_lines(page *out, oriel_text text, size_t most_characters)
{
    put_text(out, text, most_characters, true);
}

void page_name(page *out, const char *name)
{
    page_print(out, "<code>");
    page_text(out, ori_text_of(name), NAME_LIMIT);
    page_print(out, "</code>");
}

void page_free(page *out)
{
    ori_array_free(&out->mem, &out->text);
}
