#include "inspect/page.h"

#include <inttypes.h>
#include <stdarg.h>

#include "words/terminal_text.h"

/* ---- Paragraphs ---- */

static __attribute__((format(printf, 2, 0))) void append_list(paragraph *words, const char *format,
                                                              va_list arguments)
{
    (void)vsnprintf(words->text + words->length, sizeof words->text - words->length, format,
                    arguments);
    words->length += strlen(words->text + words->length);
}

void append(paragraph *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(words, format, arguments);
    va_end(arguments);
}

void print_paragraph(const paragraph *words)
{
    if (words->length == 0) {
        return;
    }
    size_t used = PAGE_WIDTH;
    for (const char *word = words->text; *word != '\0'; word += *word == ' ') {
        const size_t length = strcspn(word, " ");
        const bool fits = used + 1 + length <= PAGE_WIDTH;
        (void)putchar(fits ? ' ' : '\n');
        print_showable(stdout, (oriel_text){word, length});
        used = fits ? used + 1 + length : length;
        word += length;
    }
    (void)putchar('\n');
}

void say(const char *format, ...)
{
    paragraph words = {0};
    va_list arguments;
    va_start(arguments, format);
    append_list(&words, format, arguments);
    va_end(arguments);
    print_paragraph(&words);
}

void print_heading(const char *heading)
{
    (void)printf("\n== %s ==\n", heading);
}

/* ---- Phrases ---- */

phrase shorten(oriel_text text, size_t most)
{
    static const char more[] = "...";
    phrase out = {""};
    size_t used = 0;
    size_t cut = 0;
    size_t width = 0;
    while (text.length > 0 && width <= most) {
        size_t length = showable_length(text);
        if (length > 0) {
            memcpy(out.text + used, text.bytes, length);
            used += length;
            width++;
        } else {
            const size_t escape = (size_t)snprintf(out.text + used, sizeof "\\xff", "\\x%02x",
                                                   (unsigned char)text.bytes[length++]);
            used += escape;
            width += escape;
        }
        text = (oriel_text){text.bytes + length, text.length - length};
        cut = width + strlen(more) <= most ? used : cut;
    }
    if (width > most) {
        memcpy(out.text + cut, more, sizeof more);
    }
    return out;
}

phrase spell_place(const survey *found, row_place at)
{
    const bool is_one = found->sources.count == 1;
    phrase out;
    (void)snprintf(out.text, sizeof out.text, "line %" PRId64 "%s%s", at.line, is_one ? "" : " of ",
                   is_one ? "" : ori_quote_string(found->sources.files[at.input].name).text);
    return out;
}

/* ---- Tables ---- */

void table_start(text_table *table, const oriel_field *fields, size_t count)
{
    *table = (text_table){.column_count = count};
    table->format = ori_table_formatter_new(&table->mem, fields, count);
    table->has_memory = table->format != NULL && table->format->begin(table->format, &table->text);
}

void table_add(text_table *table, const char *const *cells)
{
    oriel_text texts[MOST_TABLE_COLUMNS];
    vector columns[MOST_TABLE_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        texts[i] = ori_text_of(cells[i]);
        columns[i] = (vector){.storage = ORIEL_TEXT, .texts = &texts[i]};
    }
    const chunk row = {1, columns, .column_count = table->column_count};
    table->has_memory =
        table->has_memory && table->format->add_rows(table->format, &row, &table->text);
}

oriel_status table_print(text_table *table, oriel_error *err)
{
    const bool is_made = table->has_memory && table->format->flush(table->format, &table->text);
    if (is_made) {
        (void)printf("\n%.*s", (int)table->text.count, table->text.items);
    }
    if (table->format != NULL) {
        table->format->free(table->format);
    }
    ori_array_free(&table->mem, &table->text);
    return is_made ? ORIEL_OK : ori_fail_nomem(err);
}
