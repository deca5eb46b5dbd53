#include "inputs.h"

#include <stdio.h>
#include <string.h>

#include "sql/speller.h"
#include "values.h"

static oriel_status read_delimiter(const argument *given, char *delimiter, oriel_error *err)
{
    const char *text = given->text.bytes;
    bool is_tab = strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0;
    if (!is_tab && given->text.length != 1) {
        return ori_fail_at(err, whole_of(given), "expected one ASCII character or tab, found %s",
                           ori_quote(given->text).text);
    }
    *delimiter = is_tab ? '\t' : text[0];
    return ORIEL_OK;
}

static oriel_status read_options(const input_arguments *given, pool *store, reader_options *options,
                                 oriel_error *err)
{
    static const char *const formats[] = {[INPUT_CSV] = "csv", [INPUT_JSONL] = "jsonl", NULL};
    if (is_given(&given->format)) {
        size_t format;
        ORI_TRY(read_choice(whole_of(&given->format), formats, &format, err));
        options->format = (input_format)format;
    }
    if (is_given(&given->delimiter)) {
        ORI_TRY(read_delimiter(&given->delimiter, &options->delimiter, err));
    }
    name_list columns;
    ORI_TRY(read_names(&given->columns, store, &columns, err));
    options->column_names = columns.names;
    options->column_name_count = columns.count;
    options->encoding = given->encoding.text.bytes;
    return ORIEL_OK;
}

static oriel_status open_file(opened_input *file, const input_arguments *given, oriel_error *err)
{
    if (!is_given(&given->format)) {
        file->options.format = ori_input_format_of(file->path);
    }
    const argument *of_csv = is_given(&given->columns) ? &given->columns : &given->delimiter;
    if (file->options.format == INPUT_JSONL && is_given(of_csv)) {
        return wrong_call(err, "%s is for CSV, but %s is read as JSON Lines", of_csv->name,
                          ori_quote_string(file->path).text);
    }
    return ori_reader_open(file->path, &file->options, &file->reader, err);
}

oriel_status inputs_open(inputs *all, const input_arguments *given, word_list paths,
                         bool keeps_raw_rows, pool *store, oriel_error *err)
{
    reader_options options = {.keeps_raw_rows = keeps_raw_rows};
    ORI_TRY(read_options(given, store, &options, err));
    size_t count = ori_max_size(paths.count, 1);
    all->files = ori_pool_alloc(store, count * sizeof *all->files);
    all->sources = ori_pool_alloc(store, count * sizeof *all->sources);
    if (all->files == NULL || all->sources == NULL) {
        return ori_fail_nomem(err);
    }
    size_t standard_inputs = 0;
    while (all->count < count) {
        opened_input *file = &all->files[all->count];
        file->path = paths.count > 0 ? paths.words[all->count] : "-";
        file->options = options;
        standard_inputs += strcmp(file->path, "-") == 0;
        if (standard_inputs > 1) {
            return wrong_call(err, "standard input is given twice");
        }
        ORI_TRY(open_file(file, given, err));
        all->sources[all->count++] = ori_reader_source(file->reader);
    }
    return ORIEL_OK;
}

static void offer_names(const input_header *header, speller *guess)
{
    for (size_t i = 0; i < header->name_count; i++) {
        ori_speller_offer(guess, header->names[i]);
    }
}

static bool has_name(const input_header *header, const char *name)
{
    for (size_t i = 0; i < header->name_count; i++) {
        if (strcmp(header->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* The nearest name or, failing that, the first names that there are. */
static spelling_hint hint_for(const column_use *use, const input_header *header)
{
    speller guess = {.word = use->name};
    offer_names(header, &guess);
    spelling_hint hint = ori_speller_hint(&guess);
    if (guess.nearest == NULL && use->where.text.bytes[0] == '"') {
        return (spelling_hint){"; text goes in single quotes"};
    }
    for (size_t i = 0; guess.nearest == NULL && i < header->name_count; i++) {
        quoted name = ori_quote_string(header->names[i]);
        size_t used = strlen(hint.text);
        bool fits = used + strlen(name.text) + sizeof "; it has , ..." <= sizeof hint.text;
        (void)snprintf(hint.text + used, sizeof hint.text - used, "%s%s",
                       i == 0 ? "; it has " : ", ", fits ? name.text : "...");
        if (!fits) {
            break;
        }
    }
    return hint;
}

static oriel_status check_header(const opened_input *file, const char *name, const scope *columns,
                                 oriel_error *err)
{
    if (file->options.format != INPUT_CSV || file->header.name_count == 0) {
        return ORIEL_OK;
    }
    for (size_t i = 0; i < columns->uses.count; i++) {
        const column_use *use = &columns->uses.items[i];
        if (!has_name(&file->header, use->name)) {
            return ori_fail_at(err, use->where, "there is no column %s in %s%s",
                               ori_quote_string(use->name).text, ori_quote_string(name).text,
                               hint_for(use, &file->header).text);
        }
    }
    return ORIEL_OK;
}

oriel_status inputs_select(inputs *all, const scope *columns, pool *store, oriel_error *err)
{
    size_t count = columns->uses.count;
    column_request *requests = ori_pool_alloc(store, count * sizeof *requests);
    if (requests == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < count; i++) {
        const column_use *use = &columns->uses.items[i];
        requests[i] = (column_request){use->name, use->as, columns->times};
    }
    for (size_t i = 0; i < all->count; i++) {
        opened_input *file = &all->files[i];
        ORI_TRY(ori_reader_header(file->reader, &file->header, err));
        ORI_TRY(check_header(file, all->sources[i].name, columns, err));
        ORI_TRY(ori_reader_select(file->reader, requests, count, err));
    }
    return ORIEL_OK;
}

void inputs_warn_of_misspellings(const inputs *all, const scope *columns)
{
    for (size_t k = 0; k < columns->uses.count; k++) {
        const column_use *use = &columns->uses.items[k];
        speller guess = {.word = use->name};
        bool is_known = false;
        for (size_t i = 0; i < all->count; i++) {
            is_known |= has_name(&all->files[i].header, use->name);
            offer_names(&all->files[i].header, &guess);
        }
        if (!is_known && guess.nearest != NULL) {
            (void)fprintf(stderr, "oriel: warning: %s: the first rows have no column %s%s\n",
                          use->where.source->name, ori_quote_string(use->name).text,
                          ori_speller_hint(&guess).text);
        }
    }
}

oriel_status inputs_check_all_seen(const inputs *all, const scope *columns, oriel_error *err)
{
    for (size_t k = 0; k < columns->uses.count; k++) {
        bool is_seen = false;
        for (size_t i = 0; i < all->count; i++) {
            is_seen |= ori_reader_has_seen(all->files[i].reader, k);
        }
        if (!is_seen) {
            const column_use *use = &columns->uses.items[k];
            ori_error_set(err, ORIEL_ERR_IO, 0, "no row of the input has a column %s%s",
                          ori_quote_string(use->name).text,
                          hint_for(use, &all->files[0].header).text);
            ori_error_locate(err, use->where);
            return ORIEL_ERR_IO;
        }
    }
    return ORIEL_OK;
}

static bool have_same_layout(const opened_input *a, const opened_input *b)
{
    if (a->options.format != b->options.format || a->options.format == INPUT_JSONL) {
        return a->options.format == b->options.format;
    }
    bool is_same = a->header.name_count == b->header.name_count;
    for (size_t i = 0; is_same && i < a->header.name_count; i++) {
        is_same = strcmp(a->header.names[i], b->header.names[i]) == 0;
    }
    return is_same;
}

oriel_status inputs_shared_header(const inputs *all, oriel_text *line, oriel_error *err)
{
    const opened_input *first = NULL;
    for (const opened_input *file = all->files; file < all->files + all->count; file++) {
        if (file->header.name_count == 0) {
            continue;
        }
        first = first != NULL ? first : file;
        if (!have_same_layout(first, file)) {
            return wrong_call(err, "the rows of %s and %s cannot stand under one header",
                              ori_quote_string(first->path).text,
                              ori_quote_string(file->path).text);
        }
    }
    *line = first != NULL ? first->header.line : (oriel_text){"", 0};
    return ORIEL_OK;
}

void inputs_free(inputs *all)
{
    for (size_t i = 0; i < all->count; i++) {
        ori_reader_free(all->files[i].reader);
    }
}
