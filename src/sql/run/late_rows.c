/* Counting the rows that operators drop, and writing them in the order of the input. */
#include "sql/run/builder.h"

/* The copies of a row come together, and bear its number. Its line would not do, which the rows of
 * a JSON array share. */
static bool is_another_row(int64_t *next_sequence, const chunk *rows, size_t row)
{
    if (rows->lines == NULL || rows->lines[row] == 0) {
        return true;
    }
    const bool is_another = rows->sequences[row] >= *next_sequence;
    *next_sequence = rows->sequences[row] + 1;
    return is_another;
}

static oriel_status count_rows(void *self, const chunk *rows, oriel_error *err)
{
    (void)err;
    late_rows *late = self;
    for (size_t i = 0; i < rows->row_count; i++) {
        late->count += is_another_row(&late->next_sequence, rows, i);
    }
    return ORIEL_OK;
}

void ori_watch_late_rows(sql_job *job, stream *results, bool has_copies)
{
    late_rows *late = ori_job_alloc(job, sizeof *late);
    if (late == NULL) {
        return;
    }
    *late = (late_rows){results, .has_copies = has_copies};
    push(job, &job->lateness, late);
    if (has_copies) {
        ori_stream_sink(ori_stream_late_rows(results), &(stream_sink){late, .write = count_rows});
    }
}

int64_t ori_count_late_rows(const sql_job *job)
{
    int64_t count = 0;
    for (size_t i = 0; i < job->lateness.count; i++) {
        const late_rows *late = job->lateness.items[i];
        count += late->has_copies ? late->count : ori_stream_stats(late->results).late_rows;
    }
    return count;
}

static oriel_status write_rows(void *self, const chunk *rows, oriel_error *err)
{
    sql_job *job = self;
    const stream_sink *file = &job->options.late;
    for (size_t i = 0; rows->raw_rows != NULL && i < rows->row_count; i++) {
        if (rows->raw_rows[i].length > 0 && is_another_row(&job->next_late_sequence, rows, i)) {
            ORI_TRY(file->write(file->self,
                                &(chunk){.row_count = 1, .raw_rows = &rows->raw_rows[i]}, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status flush_rows(void *self, oriel_error *err)
{
    const stream_sink *file = &((sql_job *)self)->options.late;
    return file->flush == NULL ? ORIEL_OK : file->flush(file->self, err);
}

void ori_write_late_rows(sql_job *job)
{
    const size_t count = job->options.late.write == NULL ? 0 : job->lateness.count;
    stream **all = ori_job_alloc(job, count * sizeof(stream *));
    for (size_t i = 0; all != NULL && i < count; i++) {
        const flow late = {.rows = ori_stream_late_rows(job->lateness.items[i]->results)};
        all[i] = ori_project(job, &late, &(expression_list){0});
    }
    if (all != NULL && count > 0) {
        stream *merged = count == 1
                             ? all[0]
                             : ori_stream_union(all, count, COMBINE_CHANNELS, LINES_AND_RAW_ROWS);
        ori_stream_sink(merged, &(stream_sink){job, write_rows, .flush = flush_rows});
    }
}
