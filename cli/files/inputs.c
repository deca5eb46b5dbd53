#include "files/inputs.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "files/missing_columns.h"
#include "io/kafka/address.h"
#include "options/values.h"

#define AT(member) offsetof(input_arguments, member)

const option_entry format_options[] = {
    {"--format", "FORMAT", AT(format),
     "csv or jsonl. The default goes by the extension, and else is csv."},
    {"--columns", "A,B,C", AT(columns), "Name the columns of CSV that has no header."},
    {"--delimiter", "CHAR", AT(delimiter),
     "What separates the cells of CSV: one character, or tab. By default the header shows "
     "whether it is a comma, a semicolon, a tab or |."},
    {"--encoding", "NAME", AT(encoding),
     "Such as latin1 or utf-16le. The default is UTF-8, or what a byte order mark says."},
    {"--decimal", "MARK", AT(decimal),
     "point or comma: what starts a fraction, where the input does not show how to read 1,234."},
    {"--date-order", "ORDER", AT(date_order),
     "dmy, mdy or ymd, where the input does not show how to read 01/02/2026."},
    {"--newest-first", NULL, AT(newest_first),
     "Each file has its newest row first: take its rows from the last to the first."},
    {0},
};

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

static oriel_status read_conventions(const input_arguments *given, reader_options *options,
                                     oriel_error *err)
{
    static const char *const marks[] = {"point", "comma", NULL};
    static const char *const orders[] = {"dmy", "mdy", "ymd", NULL};
    size_t index;
    if (is_given(&given->decimal)) {
        ORI_TRY(read_choice(whole_of(&given->decimal), marks, &index, err));
        options->decimal = index == 0 ? MARK_POINT : MARK_COMMA;
    }
    if (is_given(&given->date_order)) {
        ORI_TRY(read_choice(whole_of(&given->date_order), orders, &index, err));
        options->date_order = ORDER_DMY << index;
    }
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
    options->is_newest_first = is_given(&given->newest_first);
    if (options->is_newest_first && options->follows) {
        return wrong_call(err, "%s starts at the end of a file, and with --follow there is none",
                          given->newest_first.name);
    }
    return read_conventions(given, options, err);
}

static oriel_status open_file(opened_input *file, const input_arguments *given, oriel_error *err)
{
    if (!is_given(&given->format)) {
        file->options.format = ori_input_format_of(file->path);
    }
    ORI_TRY(ori_reader_open(file->path, &file->options, &file->reader, err));
    file->name = ori_reader_source(file->reader).name;
    return ORIEL_OK;
}

static oriel_status prepare_topic(opened_input *input, const input_arguments *given, pool *store,
                                  oriel_error *err)
{
    reader_options *options = &input->options;
    if (options->is_newest_first) {
        return wrong_call(err, "%s is for files, not for a Kafka topic", given->newest_first.name);
    }
    options->format = is_given(&given->format) ? options->format : INPUT_JSONL;
    options->delimiter = options->delimiter != '\0' ? options->delimiter : ',';
    input->header = (input_header){options->column_names,
                                   options->format == INPUT_CSV ? options->column_name_count : 0,
                                   {"", 0},
                                   .delimiter = options->delimiter};
    ORI_TRY(kafka_input_new(input->path, options, store, &input->topic, err));
    input->path = input->name = input->topic->name;
    return ORIEL_OK;
}

static oriel_status add_partitions(inputs *all, opened_input *input, pool *store, oriel_error *err)
{
    if (input->topic == NULL) {
        return ori_pool_push(store, &all->partitions, ori_reader_source(input->reader))
                   ? ORIEL_OK
                   : ori_fail_nomem(err);
    }
    ORI_TRY(kafka_input_connect(input->topic, err));
    for (size_t i = 0; i < input->topic->partition_count; i++) {
        if (!ori_pool_push(store, &all->partitions, input->topic->partitions[i])) {
            return ori_fail_nomem(err);
        }
    }
    return ORIEL_OK;
}

static oriel_status find_partition(void *self, source *found, oriel_error *err)
{
    const inputs *all = self;
    for (size_t i = 0; i < all->count && found->next == NULL; i++) {
        const kafka_input *topic = all->files[i].topic;
        if (topic != NULL && topic->finder.find != NULL) {
            ORI_TRY(topic->finder.find(topic->finder.self, found, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status check_csv_options(const inputs *all, const input_arguments *given,
                                      oriel_error *err)
{
    const argument *of_csv = is_given(&given->columns)                     ? &given->columns
                             : all->files[0].options.decimal == MARK_COMMA ? &given->decimal
                                                                           : &given->delimiter;
    bool applies = !is_given(of_csv);
    for (size_t i = 0; i < all->count; i++) {
        applies |= all->files[i].options.format == INPUT_CSV;
    }
    return applies ? ORIEL_OK
                   : wrong_call(err, "%s%s is for CSV, but %s is read as JSON Lines", of_csv->name,
                                of_csv == &given->decimal ? " comma" : "",
                                ori_quote_string(all->files[0].name).text);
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
    if (all->files == NULL) {
        return ori_fail_nomem(err);
    }
    allow_many_files();
    size_t standard_inputs = 0;
    while (all->count < count) {
        const char *path = paths.count > 0 ? paths.words[all->count] : "-";
        opened_input *file = &all->files[all->count++];
        file->path = path;
        file->options = options;
        standard_inputs += strcmp(file->path, "-") == 0;
        if (standard_inputs > 1) {
            return wrong_call(err, "standard input is given twice");
        }
        ORI_TRY(ori_is_kafka_address(path) ? prepare_topic(file, given, store, err)
                                           : open_file(file, given, err));
    }
    ORI_TRY(check_csv_options(all, given, err));
    for (opened_input *input = all->files; input < all->files + count; input++) {
        ORI_TRY(add_partitions(all, input, store, err));
        if (input->topic != NULL && input->topic->finder.find != NULL) {
            all->finder = (partition_finder){all, find_partition};
        }
    }
    return ORIEL_OK;
}

/* A topic has had its header from the start. */
static oriel_status read_header(opened_input *input, oriel_error *err)
{
    return input->topic == NULL ? ori_reader_header(input->reader, &input->header, err) : ORIEL_OK;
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
        /* The names help a reader to find its header, so they are checked afterwards. */
        const oriel_status status =
            file->topic != NULL ? kafka_input_select(file->topic, columns, requests, store, err)
                                : ori_reader_select(file->reader, requests, count, err);
        if (status == ORIEL_OK || status == ORIEL_ERR_INVALID) {
            ORI_TRY(read_header(file, err));
            ORI_TRY(check_csv_columns(all, i, columns, err));
        }
        ORI_TRY(status);
    }
    return ORIEL_OK;
}

static bool have_same_layout(const opened_input *a, const opened_input *b)
{
    if (a->options.format != b->options.format || a->options.format == INPUT_JSONL) {
        return a->options.format == b->options.format;
    }
    bool is_same =
        a->header.name_count == b->header.name_count && a->header.delimiter == b->header.delimiter;
    for (size_t i = 0; is_same && i < a->header.name_count; i++) {
        is_same = strcmp(a->header.names[i], b->header.names[i]) == 0;
    }
    return is_same;
}

oriel_status inputs_shared_header(inputs *all, oriel_text *line, oriel_error *err)
{
    const opened_input *first = NULL;
    for (opened_input *file = all->files; file < all->files + all->count; file++) {
        ORI_TRY(read_header(file, err));
        if (file->header.name_count == 0 && file->topic == NULL) {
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

bool inputs_have_seen(const inputs *all, size_t use)
{
    bool is_seen = false;
    for (const opened_input *input = all->files; input < all->files + all->count; input++) {
        is_seen |= input->topic != NULL ? kafka_input_has_seen(input->topic, use)
                                        : ori_reader_has_seen(input->reader, use);
    }
    return is_seen;
}

bool inputs_have_dates(const inputs *all)
{
    bool have_dates = true;
    for (const opened_input *input = all->files; input < all->files + all->count; input++) {
        have_dates &= input->topic == NULL && ori_reader_has_dates(input->reader);
    }
    return have_dates;
}

void inputs_warn_of_terminal(word_list paths)
{
    if (paths.count == 0 && isatty(STDIN_FILENO)) {
        (void)fputs(
            "oriel: no file was named, so rows are read from the terminal; Ctrl-D ends them\n",
            stderr);
    }
}

void inputs_free(inputs *all)
{
    for (size_t i = 0; i < all->count; i++) {
        ori_reader_free(all->files[i].reader);
    }
}
