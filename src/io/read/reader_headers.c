/* Takes a reader past the titles and the header of each of its files. */
#include <inttypes.h>

#include "base/error.h"
#include "io/read/csv_fields.h"
#include "io/read/flink/splitters.h"
#include "io/read/header_likeness.h"
#include "io/read/json.h"
#include "io/read/reader_state.h"
#include "stream/listener.h"

static oriel_status skip_header(reader *input, row_block *rows, oriel_error *err)
{
    oriel_text line = ori_flink_csv_take_row(input->blocks.dialect, rows);
    input->has_header = line.bytes != NULL;
    if (input->has_header) {
        line.bytes = ori_arena_string(&input->store, &input->mem, line);
        input->header.line = line;
    }
    return input->header.line.bytes != NULL ? ORIEL_OK : ori_memory_fail(&input->mem, err);
}

static oriel_status find_names(reader *input, row_block *rows, oriel_error *err)
{
    input->names.count = 0;
    oriel_status status =
        input->options.format == INPUT_CSV
            ? ori_csv_take_header(rows, input->options.delimiter, &input->mem, &input->store,
                                  &input->names, &input->header.line, err)
            : ori_json_sample_names(rows, &input->mem, &input->store, &input->names, err);
    input->header.names = input->options.column_names = input->names.items;
    input->header.name_count = input->options.column_name_count = input->names.count;
    input->header.is_padded = input->options.is_padded =
        ori_is_padded_header(input->header.line, input->options.delimiter);
    input->has_header = input->names.count > 0 || rows->rows.length > 0;
    return status;
}

oriel_status ori_reader_take_header(reader *input, row_block *rows, oriel_error *err)
{
    return (input->options.flink != NULL ? skip_header : find_names)(input, rows, err);
}

/* A later file of a log repeats the header, or has none. */
static oriel_status pass_known_header(reader *input, row_block *rows, oriel_error *err)
{
    const csv_dialect usual = {{input->options.delimiter}, 1, '"', .escape = NO_MARK};
    const csv_dialect *dialect = input->blocks.dialect != NULL ? input->blocks.dialect : &usual;
    row_block rest = *rows;
    oriel_text line;
    do {
        line = ori_flink_csv_take_row(dialect, &rest);
    } while (line.bytes != NULL && line.length == 0 && dialect == &usual);
    input->is_past_header = line.bytes != NULL;
    const header_likeness likeness =
        line.bytes != NULL
            ? ori_compare_with_header(line, input->header.line, dialect->delimiter[0])
            : NO_HEADER;
    if (likeness == CHANGED_HEADER) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "the header has changed from %s to %s; a job reads one set of columns, so "
                        "start a new one on this file",
                        ori_quote(input->header.line).text, ori_quote(line).text);
    }
    *rows = likeness == SAME_HEADER ? rest : *rows;
    return ORIEL_OK;
}

oriel_status ori_reader_pass_header(reader *input, row_block *rows, oriel_error *err)
{
    if (input->expects_header && input->is_past_header) {
        return ORIEL_OK;
    }
    if (input->has_header) {
        return input->expects_header ? pass_known_header(input, rows, err) : ORIEL_OK;
    }
    ORI_TRY(ori_reader_take_header(input, rows, err));
    input->is_past_header = input->expects_header && input->has_header;
    return ORIEL_OK;
}

void ori_reader_use_delimiter(reader *input, char delimiter)
{
    input->header.delimiter = input->options.delimiter = input->blocks.state.delimiter = delimiter;
}

/* With no names to go by, the user should know which row was taken. */
static void tell_of_titles(const reader *input, oriel_text header)
{
    ori_tell_that(input->options.warnings,
                  "%s:%" PRId64 ": %s is taken for the header, and what is above it for a title",
                  input->name, input->header.title_lines + 1, ori_quote(header).text);
}

void ori_reader_pass_titles(reader *input)
{
    const bool has_selected = input->requests != NULL;
    const bool is_at_rest = input->again.path != NULL && !input->is_endless;
    const bool is_patient =
        is_at_rest || !has_selected || (input->options.is_unhurried && input->request_count == 0);
    input->search = (header_search){input->requests, input->request_count,
                                    input->has_header ? input->options.delimiter
                                                      : input->again.options.delimiter,
                                    is_patient, input->search.looked_at};
    const header_place found = ori_search_header(&input->search, &input->blocks);
    if (!found.is_known) {
        return;
    }
    input->seeks_header = false;
    input->search.looked_at = 0;
    if (input->has_header &&
        ori_compare_with_header(found.line, input->header.line, found.delimiter) == NO_HEADER) {
        return;
    }
    ori_cutter_start_at(&input->blocks, found.start, found.delimiter);
    if (!input->has_header) {
        ori_reader_use_delimiter(input, found.delimiter);
        input->header.title_lines = input->blocks.lines_before;
        if (found.has_titles && has_selected && input->request_count == 0) {
            tell_of_titles(input, (oriel_text){input->blocks.pending.items, found.line.length});
        }
    }
}

/* A log's later file may have titles if the first had. */
void ori_reader_expect_new_file(reader *input)
{
    input->is_past_header = false;
    input->seeks_header = input->expects_header && input->options.flink == NULL &&
                          (!input->has_header || input->header.title_lines > 0);
}
