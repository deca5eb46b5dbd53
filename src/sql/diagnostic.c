#include "sql/diagnostic.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "sql/secrets.h"
#include "sql/utf8.h"

enum {
    CONTEXT_BYTES = 60 /* of the line, on each side of the caret */
};

#define HIDDEN "***"

/* As ori_quote shows it, but without the quotes and secrets, and with spaces for tabs. */
static quoted excerpt(oriel_text sql, const char *from, const char *to)
{
    char plain[CONTEXT_BYTES * sizeof HIDDEN];
    char *out = plain;
    while (from < to) {
        const oriel_text secret = ori_next_secret(sql, from);
        for (; from < to && from < secret.bytes; from++) {
            *out++ = isspace((unsigned char)*from) ? ' ' : *from;
        }
        if (from < to) {
            out = stpcpy(out, HIDDEN);
            from = secret.bytes + secret.length;
        }
    }
    const size_t length = (size_t)(out - plain);
    quoted shown = ori_quote((oriel_text){plain, length});
    size_t inner_length = strlen(shown.text) - 2;
    memmove(shown.text, shown.text + 1, inner_length);
    shown.text[inner_length] = '\0';
    return shown;
}

static void append_caret(oriel_error *err, oriel_text sql, const char *line, const char *at,
                         const char *line_end)
{
    const char *from = at - ori_min_size((size_t)(at - line), CONTEXT_BYTES);
    const char *to = at + ori_min_size((size_t)(line_end - at), CONTEXT_BYTES);
    while (from < at && ori_utf8_continues(*from)) {
        from++;
    }
    while (to > at && to < line_end && ori_utf8_continues(*to)) {
        to--;
    }
    const char *cut = from > line ? "..." : "";
    quoted before = excerpt(sql, from, at);
    size_t indent = strlen(cut) + ori_utf8_count(ori_text_of(before.text));
    size_t used = strlen(err->message);
    (void)snprintf(err->message + used, sizeof err->message - used, "\n  %s%s%s%s\n  %*s^", cut,
                   before.text, excerpt(sql, at, to).text, to < line_end ? "..." : "", (int)indent,
                   "");
}

/* A message may quote the text that it is about, or what is within that text's own quotes. */
static void hide_quoted_secret(oriel_error *err, place where)
{
    const oriel_text text = where.text;
    const oriel_text secret = ori_next_secret(where.source->text, text.bytes);
    if (secret.length == 0 || secret.bytes >= text.bytes + text.length) {
        return;
    }
    const quoted forms[] = {
        ori_quote(text),
        ori_quote(text.length > 2 ? (oriel_text){text.bytes + 1, text.length - 2} : text)};
    for (size_t i = 0; i < ORI_COUNT(forms); i++) {
        const oriel_error was = *err;
        const char *found = strstr(was.message, forms[i].text);
        if (found != NULL) {
            ori_error_set(err, was.status, was.row, "%.*s'" HIDDEN "'%s",
                          (int)(found - was.message), was.message, found + strlen(forms[i].text));
        }
    }
}

void ori_error_locate(oriel_error *err, place where)
{
    if (err == NULL) {
        return;
    }
    hide_quoted_secret(err, where);
    const char *start = where.source->text.bytes;
    const char *end = start + where.source->text.length;
    const char *at = where.text.bytes;
    const char *line = start;
    size_t line_number = 1;
    for (const char *byte = start; byte < at; byte++) {
        if (*byte == '\n') {
            line = byte + 1;
            line_number++;
        }
    }
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    if (start < end) {
        append_caret(err, where.source->text, line, at, line_end != NULL ? line_end : end);
    }
    if (line == start && line_end == NULL) {
        ori_error_prefix(err, "%s: ", where.source->name);
    } else {
        ori_error_prefix(err, "%s:%zu: ", where.source->name, line_number);
    }
}
