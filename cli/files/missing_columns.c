#include "files/missing_columns.h"

#include <stdio.h>
#include <string.h>

#include "io/column_names.h"
#include "io/text.h"
#include "sql/speller.h"
#include "words/terminal_text.h"

static bool has_column(const opened_input *input, const char *name)
{
    const input_header *header = &input->header;
    for (size_t i = 0; i < header->name_count; i++) {
        if (strcmp(header->names[i], name) == 0) {
            return true;
        }
    }
    return input->topic != NULL && is_message_time(name);
}

static speller guess_among(const opened_input *files, size_t file_count, const column_use *use)
{
    speller guess = {.word = use->name};
    for (const opened_input *file = files; file < files + file_count; file++) {
        for (size_t i = 0; i < file->header.name_count; i++) {
            ori_speller_offer(&guess, file->header.names[i]);
        }
    }
    return guess;
}

static bool is_ascii(const char *name)
{
    while (*name != '\0' && (unsigned char)*name < 0x80) {
        name++;
    }
    return *name == '\0';
}

/* Whether a column's whole name is typed here, of which an expression took only the start. */
static bool starts_longer_name(const column_use *use, const input_header *header)
{
    const oriel_text all = use->where.source->text;
    const oriel_text typed = ori_text_between(use->where.text.bytes, all.bytes + all.length);
    bool does = false;
    for (size_t i = 0; !does && i < header->name_count; i++) {
        const size_t length = strlen(header->names[i]);
        does = length > use->where.text.length && length <= typed.length &&
               memcmp(typed.bytes, header->names[i], length) == 0;
    }
    return does;
}

/* The nearest name or, failing that, the first names that there are. */
static spelling_hint hint_for(const column_use *use, const speller *guess,
                              const input_header *header)
{
    spelling_hint hint = ori_speller_hint(guess);
    if (!ori_is_utf8(header->line) && !is_ascii(use->name)) {
        return (spelling_hint){", whose header is not UTF-8; it may need --encoding windows-1252"};
    }
    if (starts_longer_name(use, header)) {
        return (spelling_hint){"; a name with spaces or punctuation needs backticks"};
    }
    if (guess->nearest != NULL) {
        return hint;
    }
    if (use->where.text.bytes[0] == '"') {
        return (spelling_hint){"; text goes in single quotes"};
    }
    bool fits = true;
    for (size_t i = 0; fits && i < header->name_count; i++) {
        quoted name = ori_quote_string(header->names[i]);
        size_t used = strlen(hint.text);
        fits = used + strlen(name.text) + sizeof "; it has , ..." <= sizeof hint.text;
        (void)snprintf(hint.text + used, sizeof hint.text - used, "%s%s",
                       i == 0 ? "; it has " : ", ", fits ? name.text : "...");
    }
    return hint;
}

oriel_status check_csv_columns(const inputs *all, size_t index, const scope *columns,
                               oriel_error *err)
{
    const opened_input *file = &all->files[index];
    if (file->options.format != INPUT_CSV || file->header.name_count == 0) {
        return ORIEL_OK;
    }
    for (size_t i = 0; i < columns->uses.count; i++) {
        const column_use *use = &columns->uses.items[i];
        size_t found[2];
        if (!has_column(file, use->name) &&
            ori_match_column(use->name, file->header.names, file->header.name_count, found) == 0) {
            speller guess = guess_among(file, 1, use);
            return ori_fail_at(err, use->where, "there is no column %s in %s%s",
                               ori_quote_string(use->name).text, ori_quote_string(file->name).text,
                               hint_for(use, &guess, &file->header).text);
        }
    }
    return ORIEL_OK;
}

/* A column is used once for each way in which it is read, but is spoken of once. */
static bool is_first_use(const scope *columns, const column_use *use)
{
    const column_use *first = columns->uses.items;
    while (strcmp(first->name, use->name) != 0) {
        first++;
    }
    return first == use;
}

void warn_of_misspelt_columns(const inputs *all, const scope *columns)
{
    for (size_t k = 0; k < columns->uses.count; k++) {
        const column_use *use = &columns->uses.items[k];
        bool is_known = false;
        for (size_t i = 0; i < all->count; i++) {
            const opened_input *file = &all->files[i];
            is_known |= file->options.format == INPUT_CSV || has_column(file, use->name);
        }
        if (is_known || !is_first_use(columns, use)) {
            continue;
        }
        speller guess = guess_among(all->files, all->count, use);
        if (guess.nearest != NULL) {
            oriel_error note;
            (void)ori_fail(&note, ORIEL_ERR_IO, "%s: the first rows have no column %s%s",
                           use->where.source->name, ori_quote_string(use->name).text,
                           ori_speller_hint(&guess).text);
            print_message("oriel: warning: %s\n", note.message);
        }
    }
}

oriel_status check_unseen_columns(const inputs *all, const scope *columns, const argument *keys,
                                  bool warns, oriel_error *err)
{
    for (size_t k = 0; k < columns->uses.count; k++) {
        const column_use *use = &columns->uses.items[k];
        if (inputs_have_seen(all, k) || !is_first_use(columns, use)) {
            continue;
        }
        speller guess = guess_among(all->files, all->count, use);
        /* A name in double quotes that no row has was most likely meant as text. */
        if (use->where.source == keys || guess.nearest != NULL || use->where.text.bytes[0] == '"') {
            ori_error_set(err, ORIEL_ERR_IO, 0, "no row of the input has a column %s%s",
                          ori_quote_string(use->name).text,
                          hint_for(use, &guess, &all->files[0].header).text);
            ori_error_locate(err, use->where);
            return ORIEL_ERR_IO;
        }
        if (warns) {
            (void)fprintf(stderr,
                          "oriel: warning: %s: no row of the input has a column %s, so it was NULL "
                          "throughout\n",
                          use->where.source->name, ori_quote_string(use->name).text);
        }
    }
    return ORIEL_OK;
}
