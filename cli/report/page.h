/*
 * The text of a page. Markup goes through page_print, and all that a user or an input has spelt
 * goes through page_text. A lack of memory sticks, so it is checked once, at the end.
 */
#ifndef ORIEL_CLI_REPORT_PAGE_H
#define ORIEL_CLI_REPORT_PAGE_H

#include "base/error.h"
#include "io/text.h"

enum {
    NAME_LIMIT = 60 /* the characters that are shown of a key or a column's name */
};

/* Zeroed, it is empty. */
typedef struct page {
    memory mem;
    byte_array text;
    bool lacks_memory;
} page;

void page_print(page *out, const char *format, ...) ORI_PRINTF(2);

/*
 * Fit for an element or a quoted attribute. A byte that is no printable character is shown as \xNN,
 * and an ellipsis stands for what follows `most_characters`.
 */
void page_text(page *out, oriel_text text, size_t most_characters);

/* The same, but line breaks and tabs stay. */
void page_lines(page *out, oriel_text text, size_t most_characters);

/* A name within a sentence. */
void page_name(page *out, const char *name);

void page_free(page *out);

#endif
