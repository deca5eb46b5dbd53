#include "files/outputs.h"

#include <string.h>

#include "io/reader.h"
#include "io/text.h"

static const oriel_field reject_fields[] = {
    {"file", ORIEL_TEXT},
    {"line", ORIEL_INT64},
    {"reason", ORIEL_TEXT},
    {"row", ORIEL_TEXT},
};

/* ---- Sinks ---- */

static oriel_status write_late_header(outputs *all, oriel_error *err)
{
    oriel_text line = ori_text_of("");
    const header_source *from = &all->late_header;
    ORI_TRY(from->read == NULL ? ORIEL_OK : from->read(from->self, &line, err));
    all->has_begun_late = line.length > 0;
    return line.length > 0 ? ori_output_file_write_line(all->late_file.file, line, err) : ORIEL_OK;
}

static oriel_status write_late(void *self, const chunk *rows, oriel_error *err)
{
    outputs *all = self;
    /* A live input's header may have come since the file was opened. */
    if (!all->has_begun_late && all->late_file.kept.length == 0) {
        ORI_TRY(write_late_header(all, err));
    }
    all->has_begun_late = true;
    for (size_t i = 0; i < rows->row_count; i++) {
        ORI_TRY(ori_output_file_write_line(all->late_file.file, rows->raw_rows[i], err));
    }
    return ORIEL_OK;
}

static oriel_status flush_late(void *self, oriel_error *err)
{
    return ori_output_file_flush(((outputs *)self)->late_file.file, err);
}

static oriel_status write_reject(void *self, const rejected_row *row, oriel_error *err)
{
    const outputs *all = self;
    const oriel_text file = ori_text_of(row->source_name);
    const oriel_text reason = ori_text_of(row->reason);
    const vector columns[] = {
        {.storage = ORIEL_TEXT, .texts = &file},
        {.storage = ORIEL_INT64, .integers = &row->line},
        {.storage = ORIEL_TEXT, .texts = &reason},
        {.storage = ORIEL_TEXT, .texts = &row->raw},
    };
    const chunk one = {.row_count = 1, .columns = columns, .column_count = ORI_COUNT(columns)};
    return ori_writer_write(all->rejects, &one, err);
}

static oriel_status flush_rejects(void *self, oriel_error *err)
{
    return ori_writer_flush(((outputs *)self)->rejects, err);
}

stream_sink outputs_late_sink(outputs *all)
{
    return is_given(&all->given->late) ? (stream_sink){all, write_late, .flush = flush_late}
                                       : (stream_sink){0};
}

reject_sink outputs_reject_sink(outputs *all)
{
    return is_given(&all->given->rejects) ? (reject_sink){all, write_reject, flush_rejects}
                                          : (reject_sink){0};
}

/* ---- Opening and closing ---- */

static output_format format_by_extension(const char *path)
{
    return ori_input_format_of(path) == INPUT_JSONL ? OUTPUT_JSONL : OUTPUT_CSV;
}

static output_format for_spreadsheet(const outputs *all, output_format format)
{
    return format == OUTPUT_CSV && is_given(&all->given->safe_csv) ? OUTPUT_SAFE_CSV : format;
}

output_format outputs_format(const outputs *all)
{
    output_format format =
        all->topic != NULL ? OUTPUT_JSONL : format_by_extension(results_path(all->given));
    (void)read_output_format(&all->given->output_format, &format, NULL);
    return format;
}

/* Whatever reads a JSON object keeps only one of two members with the same name. */
oriel_status outputs_check_fields(const outputs *all, schema results, oriel_error *err)
{
    const oriel_field *fields = results.fields;
    for (size_t i = 0; outputs_format(all) == OUTPUT_JSONL && i < results.count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(fields[i].name, fields[j].name) == 0) {
                return wrong_call(err,
                                  "two columns of the results are named %s, and JSON would lose "
                                  "one; rename one with 'as NAME'",
                                  ori_quote_string(fields[i].name).text);
            }
        }
    }
    return ORIEL_OK;
}

static const checkpoint_record *found_checkpoint(const outputs *all)
{
    return all->checkpoints == NULL ? NULL : ori_folder_found(all->checkpoints);
}

static oriel_status open_output(const outputs *all, output *one, const char *role, const char *path,
                                oriel_error *err)
{
    if (all->checkpoints == NULL) {
        return ori_output_file_open(path, &one->file, err);
    }
    /* --rejects may be added to a job that has stopped at a bad row. */
    const checkpoint_record *found = found_checkpoint(all);
    const bool resumes =
        found != NULL && (one != &all->rejects_file || ori_record_has_participant(found, role));
    return ori_kept_output_open(&one->kept, role, path, resumes, &one->file, err);
}

/* A checkpoint does not say whether a header has been written, so that comes before the first. */
static oriel_status settle_header(const outputs *all, const output *one, writer *rows,
                                  bool is_resumed, oriel_error *err)
{
    if (all->checkpoints == NULL) {
        return ORIEL_OK;
    }
    if (is_resumed && (one->kept.is_regular || found_checkpoint(all)->has_ended)) {
        ori_writer_omit_header(rows);
    }
    return one->kept.is_regular ? ori_writer_finish(rows, err) : ORIEL_OK;
}

static oriel_status open_rejects(outputs *all, oriel_error *err)
{
    const char *path = all->given->rejects.text.bytes;
    ORI_TRY(open_output(all, &all->rejects_file, "rejected rows", path, err));
    ORI_TRY(ori_writer_new(all->rejects_file.file, for_spreadsheet(all, format_by_extension(path)),
                           reject_fields, ORI_COUNT(reject_fields), &all->rejects, err));
    return settle_header(all, &all->rejects_file, all->rejects, all->rejects_file.kept.resumes,
                         err);
}

oriel_status outputs_open(outputs *all, const checkpoint_folder *checkpoints,
                          header_source late_header, oriel_error *err)
{
    const output_arguments *given = all->given;
    all->checkpoints = checkpoints;
    all->late_header = late_header;
    /* The results are last, so that those of an earlier run survive if another file cannot be
     * opened. */
    if (is_given(&given->late)) {
        /* Inputs that cannot share a header are refused before any file is touched. */
        ORI_TRY(late_header.read == NULL
                    ? ORIEL_OK
                    : late_header.read(late_header.self, &(oriel_text){0}, err));
        ORI_TRY(open_output(all, &all->late_file, "late rows", given->late.text.bytes, err));
        ORI_TRY(found_checkpoint(all) == NULL ? write_late_header(all, err) : ORIEL_OK);
        ORI_TRY(flush_late(all, err));
    }
    ORI_TRY(is_given(&given->rejects) ? open_rejects(all, err) : ORIEL_OK);
    if (is_given(&given->report) && found_checkpoint(all) == NULL) {
        ORI_TRY(ori_output_file_open(given->report.text.bytes, &all->report_file, err));
    }
    return all->topic != NULL
               ? ori_output_file_open(results_path(given), &all->results_file.file, err)
               : open_output(all, &all->results_file, "results", results_path(given), err);
}

void outputs_share_terminal(outputs *all, void (*make_way)(void))
{
    output *const files[] = {&all->results_file, &all->late_file, &all->rejects_file};
    for (size_t i = 0; i < ORI_COUNT(files); i++) {
        if (files[i]->file != NULL) {
            ori_output_file_share_terminal(files[i]->file, make_way);
        }
    }
}

void outputs_join(outputs *all, graph *job, bool is_last_job)
{
    output *const files[] = {&all->results_file, &all->late_file, &all->rejects_file};
    for (size_t i = 0; all->checkpoints != NULL && i < ORI_COUNT(files); i++) {
        const bool is_unused = files[i] == &all->results_file && all->results == NULL;
        if (files[i]->file != NULL && (files[i]->kept.is_regular || !is_unused)) {
            const participant own = ori_kept_output_participant(&files[i]->kept, is_last_job);
            ori_graph_add_participant(job, &own);
        }
    }
    if (all->checkpoints != NULL && all->topic_part.name != NULL) {
        ori_graph_add_participant(job, &all->topic_part);
    }
}

oriel_status outputs_begin_results(outputs *all, const job_results *results, stream_sink *sink,
                                   oriel_error *err)
{
    if (all->topic != NULL) {
        const kafka_results messages = {results->columns,         results->key_count,
                                        outputs_format(all),      results->thread_count,
                                        all->checkpoints != NULL, results->warnings};
        return kafka_output_begin(all->topic, &messages, sink, &all->topic_part, err);
    }
    output_file *file = all->results_file.file;
    const bool is_table =
        !is_given(&all->given->output_format) && ori_output_file_is_terminal(file);
    ORI_TRY(ori_writer_new(file,
                           is_table ? OUTPUT_TABLE : for_spreadsheet(all, outputs_format(all)),
                           results->columns.fields, results->columns.count, &all->results, err));
    const checkpoint_record *found = found_checkpoint(all);
    ORI_TRY(settle_header(all, &all->results_file, all->results,
                          found != NULL && found->step == results->step, err));
    return ori_writer_sink(all->results, results->thread_count, sink, err);
}

oriel_status outputs_end_results(outputs *all, oriel_error *err)
{
    all->topic_part = (participant){0};
    ORI_TRY(all->topic == NULL ? ORIEL_OK : kafka_output_end(all->topic, err));
    ORI_TRY(all->results == NULL ? ORIEL_OK : ori_writer_finish(all->results, err));
    ori_writer_free(all->results);
    all->results = NULL;
    return ORIEL_OK;
}

oriel_status outputs_close(outputs *all, oriel_error *err)
{
    ORI_TRY(outputs_end_results(all, err));
    /* Beside a topic, standard output may yet take the report. */
    ORI_TRY(all->topic != NULL ? ori_output_file_flush(all->results_file.file, err)
                               : ori_output_file_close(all->results_file.file, err));
    if (all->rejects != NULL) {
        ORI_TRY(ori_writer_finish(all->rejects, err));
        ORI_TRY(ori_output_file_close(all->rejects_file.file, err));
    }
    return all->late_file.file != NULL ? ori_output_file_close(all->late_file.file, err) : ORIEL_OK;
}

oriel_status outputs_write_report(outputs *all, oriel_text page, oriel_error *err)
{
    if (all->report_file == NULL) {
        ORI_TRY(ori_output_file_open(all->given->report.text.bytes, &all->report_file, err));
    }
    ORI_TRY(ori_output_file_write(all->report_file, page, err));
    return ori_output_file_close(all->report_file, err);
}

void outputs_free(outputs *all)
{
    ori_output_file_free(all->report_file);
    kafka_output_free(all->topic);
    ori_writer_free(all->results);
    ori_writer_free(all->rejects);
    output *const files[] = {&all->results_file, &all->late_file, &all->rejects_file};
    for (size_t i = 0; i < ORI_COUNT(files); i++) {
        ori_output_file_free(files[i]->file);
        ori_kept_output_close(&files[i]->kept);
    }
}
