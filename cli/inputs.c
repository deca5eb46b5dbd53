#include "inputs.h"

#include <string.h>
#include <sys/resource.h>

#include "missing_columns.h"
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
    return ori_reader_open(file->path, &file->options, &file->reader, err);
}

static oriel_status check_csv_options(const inputs *all, const input_arguments *given,
                                      oriel_error *err)
{
    const argument *of_csv = is_given(&given->columns) ? &given->columns : &given->delimiter;
    bool applies = !is_given(of_csv);
    for (size_t i = 0; i < all->count; i++) {
        applies |= all->files[i].options.format == INPUT_CSV;
    }
    return applies ? ORIEL_OK
                   : wrong_call(err, "%s is for CSV, but %s is read as JSON Lines", of_csv->name,
                                ori_quote_string(all->sources[0].name).text);
}

/* All the files are open at once, and the usual soft limit is a mere 1,024. If it cannot be raised,
 * the file that does not open says so. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &limit);
    }
}

oriel_status inputs_open(inputs *all, const input_arguments *given, word_list paths,
                         reader_options options, pool *store, oriel_error *err)
{
    ORI_TRY(read_options(given, store, &options, err));
    size_t count = ori_max_size(paths.count, 1);
    all->files = ori_pool_alloc(store, count * sizeof *all->files);
    all->sources = ori_pool_alloc(store, count * sizeof *all->sources);
    if (all->files == NULL || all->sources == NULL) {
        return ori_fail_nomem(err);
    }
    allow_many_files();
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
    return check_csv_options(all, given, err);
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
        requests[i] = (column_request){use->name, use->as, .time = columns->times};
    }
    for (size_t i = 0; i < all->count; i++) {
        opened_input *file = &all->files[i];
        ORI_TRY(ori_reader_header(file->reader, &file->header, err));
        ORI_TRY(check_csv_columns(all, i, columns, err));
        ORI_TRY(ori_reader_select(file->reader, requests, count, err));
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

oriel_status inputs_shared_header(inputs *all, oriel_text *line, oriel_error *err)
{
    const opened_input *first = NULL;
    for (opened_input *file = all->files; file < all->files + all->count; file++) {
        ORI_TRY(ori_reader_header(file->reader, &file->header, err));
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
