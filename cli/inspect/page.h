/* Paragraphs and tables on standard output, in which the input's text stays text. */
#ifndef ORIEL_CLI_INSPECT_PAGE_H
#define ORIEL_CLI_INSPECT_PAGE_H

#include "inspect/survey.h"
#include "io/write/formatter.h"

enum {
    PAGE_WIDTH = 80,
    MOST_TABLE_COLUMNS = 5,
};

/* A paragraph that is being written. Zeroed, it is empty. */
typedef struct paragraph {
    char text[4096];
    size_t length;
} paragraph;

void append(paragraph *words, const char *format, ...) ORI_PRINTF(2);

/* After an empty line, broken at spaces. It prints nothing for an empty one. */
void print_paragraph(const paragraph *words);

/* Those two at once. */
void say(const char *format, ...) ORI_PRINTF(1);

void print_heading(const char *heading);

typedef struct phrase {
    char text[256];
} phrase;

/* With escapes for what cannot be shown, and cut to at most this many characters, up to 60. */
phrase shorten(oriel_text text, size_t most);

/* "line 7", or among several inputs "line 7 of 'a.csv'". */
phrase spell_place(const survey *found, row_place at);

typedef struct text_table {
    memory mem;
    formatter *format;
    byte_array text;
    size_t column_count;
    bool has_memory;
} text_table;

/* The fields are ORIEL_TEXT, or TYPE_BARE_TEXT to stand to the right. */
void table_start(text_table *table, const oriel_field *fields, size_t count);
void table_add(text_table *table, const char *const *cells);

/* Prints it after an empty line, and frees it. */
oriel_status table_print(text_table *table, oriel_error *err);

#endif
