#include "inspect/survey.h"

#include <sys/stat.h>

#include "inspect/json_members.h"
#include "io/bytes/input_file.h"
#include "io/column_names.h"
#include "io/text.h"

/* The reading of one input. */
typedef struct input_pass {
    survey *found;
    opened_input *file;
    size_t index;
    json_members *members;          /* of JSON */
    column *selected[MOST_COLUMNS]; /* of CSV */
    size_t positions[MOST_COLUMNS];
    size_t selected_count;
    int64_t used_lines;
} input_pass;

/* ---- The columns of CSV ---- */

/* As a job finds it. SIZE_MAX if it would not. */
static size_t position_of(const input_header *header, const char *name)
{
    size_t found[2];
    return name[0] != '\0' && ori_match_column(name, header->names, header->name_count, found) == 1
               ? found[0]
               : SIZE_MAX;
}

static bool is_selected(const input_pass *pass, size_t position)
{
    bool is_there = false;
    for (size_t i = 0; i < pass->selected_count; i++) {
        is_there |= pass->positions[i] == position;
    }
    return is_there;
}

static void select_column(input_pass *pass, column *one, size_t position)
{
    pass->positions[pass->selected_count] = position;
    pass->selected[pass->selected_count++] = one;
}

static bool add_column(input_pass *pass, size_t position)
{
    const char *name = pass->file->header.names[position];
    if (is_selected(pass, position) || position_of(&pass->file->header, name) != position) {
        return true;
    }
    column *added;
    if (!columns_intern(&pass->found->columns, ori_text_of(name), &added)) {
        return false;
    }
    if (added != NULL) {
        select_column(pass, added, position);
    }
    return true;
}

static bool match_columns(input_pass *pass)
{
    column_set *columns = &pass->found->columns;
    const input_header *header = &pass->file->header;
    for (size_t i = 0; i < columns->all.count; i++) {
        column *known = columns->all.items[i];
        const size_t position = position_of(header, known->name.bytes);
        known->is_lacking |= position == SIZE_MAX;
        if (position != SIZE_MAX) {
            select_column(pass, known, position);
        }
    }
    const size_t time =
        columns->time_name != NULL ? position_of(header, columns->time_name) : SIZE_MAX;
    if (time != SIZE_MAX && pass->file == pass->found->first) {
        columns->time_name = header->names[time];
    }
    /* Finding a position takes a pass over the header, so only so many are tried. */
    size_t spares = 0;
    for (size_t i = 0; i < header->name_count; i++) {
        const bool is_spare = i >= USUAL_COLUMNS && spares < SPARE_COLUMNS &&
                              columns_have_spare_for(columns, ori_text_of(header->names[i]));
        spares += is_spare;
        if (i >= USUAL_COLUMNS && !is_spare && i != time) {
            columns->is_incomplete = true;
        } else if (!add_column(pass, i)) {
            return false;
        }
    }
    columns->has_had_header = true;
    return true;
}

static oriel_status select_columns(input_pass *pass, oriel_error *err)
{
    const bool has_memory = pass->file->options.format == INPUT_CSV
                                ? match_columns(pass)
                                : (pass->members = json_members_new(&pass->found->columns)) != NULL;
    if (!has_memory) {
        return ori_fail_nomem(err);
    }
    column_request requests[MOST_COLUMNS];
    for (size_t i = 0; i < pass->selected_count; i++) {
        requests[i] = (column_request){pass->selected[i]->name.bytes, .as = CONVERT_TEXT};
    }
    return ori_reader_select(pass->file->reader, requests, pass->selected_count, err);
}

/* ---- Rows ---- */

static int64_t count_lines(const chunk *rows, size_t count)
{
    const bool has_gaps = rows->lines[count - 1] - rows->lines[0] != (int64_t)count - 1;
    size_t lines = count;
    for (size_t row = has_gaps ? 0 : count - 1; row < count; row++) {
        lines += ori_count_line_feeds(rows->raw_rows[row]);
    }
    return (int64_t)lines;
}

static bool add_rows(input_pass *pass, const chunk *rows)
{
    pass->found->rows += (int64_t)rows->row_count;
    pass->used_lines += count_lines(rows, rows->row_count);
    if (pass->members != NULL) {
        return json_members_add(pass->members, rows, pass->index);
    }
    for (size_t i = 0; i < pass->selected_count; i++) {
        if (!column_add(pass->selected[i], &rows->columns[i], rows->lines, rows->row_count,
                        pass->index)) {
            return false;
        }
    }
    return true;
}

static void add_malformed(input_pass *pass, const chunk *row, const oriel_error *cause)
{
    survey *found = pass->found;
    pass->used_lines += count_lines(row, 1);
    if (found->malformed_rows++ == 0) {
        found->first_malformed = (row_place){pass->index, row->lines[0]};
        found->malformed_cause = *cause;
    }
}

static oriel_status read_rows(input_pass *pass, oriel_error *err)
{
    const source from = ori_reader_source(pass->file->reader);
    for (source_event event = SOURCE_ROWS; event != SOURCE_END;) {
        chunk rows;
        ORI_TRY(from.next(from.self, &event, &rows, err));
        if (event == SOURCE_BAD_ROW) {
            add_malformed(pass, &rows, err);
        } else if (event == SOURCE_PENDING || event == SOURCE_DELAYED) {
            ORI_TRY(
                ori_input_file_wait(&(input_file){.descriptor = from.descriptor(from.self)}, err));
        } else if (event == SOURCE_ROWS && rows.row_count > 0 && !add_rows(pass, &rows)) {
            return ori_fail_nomem(err);
        }
    }
    return ORIEL_OK;
}

static oriel_status read_input(input_pass *pass, oriel_error *err)
{
    survey *found = pass->found;
    opened_input *file = pass->file;
    const input_header *header = &file->header;
    ORI_TRY(ori_reader_header(file->reader, &file->header, err));
    if (file->options.format == INPUT_CSV && header->name_count == 0) {
        return ORIEL_OK;
    }
    found->first = found->first != NULL ? found->first : file;
    found->has_json |= file->options.format == INPUT_JSONL;
    ORI_TRY(select_columns(pass, err));
    ORI_TRY(read_rows(pass, err));
    if (file == found->first) {
        const size_t header_lines = (header->line.length > 0) + ori_count_line_feeds(header->line);
        found->first_skipped_lines = ori_reader_line_count(file->reader) - header->title_lines -
                                     (int64_t)header_lines - pass->used_lines;
    }
    return ORIEL_OK;
}

/* As a shell makes for <(command). */
static bool names_a_descriptor(const char *path)
{
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/")) == 0 ||
           strcmp(path, "/dev/stdin") == 0;
}

oriel_status survey_read(survey *found, oriel_error *err)
{
    for (size_t i = 0; i < found->sources.count; i++) {
        opened_input *file = &found->sources.files[i];
        input_pass pass = {found, file, .index = i};
        const oriel_status status = read_input(&pass, err);
        json_members_free(pass.members);
        ORI_TRY(status);
        if (file != found->first) {
            ori_reader_free(file->reader);
            file->reader = NULL;
            file->header = (input_header){0};
            file->name = strcmp(file->path, "-") == 0 ? "standard input" : file->path;
        }
    }
    /* A job has to get such an input as its standard input. */
    if (found->sources.count == 1 && names_a_descriptor(found->sources.files[0].path)) {
        found->sources.files[0].path = "-";
    }
    if (found->first == NULL) {
        return ORIEL_OK;
    }
    reader_options options = found->first->options;
    options.delimiter = found->first->header.delimiter;
    return columns_conclude(&found->columns, &options) ? ORIEL_OK : ori_fail_nomem(err);
}

bool survey_can_repeat(const survey *found)
{
    const inputs *all = &found->sources;
    bool can = true;
    for (const opened_input *file = all->files; file < all->files + all->count; file++) {
        struct stat facts;
        can &=
            strcmp(file->path, "-") != 0 && stat(file->path, &facts) == 0 && S_ISREG(facts.st_mode);
    }
    return can;
}

void survey_free(survey *found)
{
    inputs_free(&found->sources);
    columns_free(&found->columns);
}
