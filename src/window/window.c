/* The public face of the operator: batches and rows are turned into chunks, and chunks back. */
#include "base/batch.h"
#include "base/row.h"
#include "base/sized.h"
#include "window/strategy.h"
#include "window/user_state.h"

struct oriel_window {
    window_operator *op;
    oriel_window_sink sink;
    batch_importer importer;
    batch_exporter exporter;
    oriel_value *late_row;
    bool is_busy;
};

static oriel_status write_output(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    oriel_window *window = self;
    const oriel_window_sink *sink = &window->sink;
    oriel_batch batch = ori_export_chunk(&window->exporter, rows);
    if (index == MAIN_OUTPUT && sink->on_results != NULL) {
        return ori_callback_status(sink->on_results(sink->user, &batch), "on_results", err);
    }
    if (index != MAIN_OUTPUT && sink->on_side_output != NULL) {
        const char *tag = window->op->def.side_outputs[index - 1].tag;
        return ori_callback_status(sink->on_side_output(sink->user, tag, &batch), "on_side_output",
                                   err);
    }
    return ORIEL_OK;
}

static oriel_status write_late(void *self, const chunk *input, size_t row, oriel_error *err)
{
    oriel_window *window = self;
    ori_row_from_chunk(input, row, window->late_row);
    return ori_callback_status(window->sink.on_late(window->sink.user, window->late_row), "on_late",
                               err);
}

static bool set_up(oriel_window *window)
{
    window_operator *op = window->op;
    size_t widest = 0;
    for (size_t i = 0; i < op->output_count; i++) {
        widest = ori_max_size(widest, op->outputs[i].columns.count);
    }
    op->sink.self = window;
    op->sink.late = window->sink.on_late == NULL ? NULL : write_late;
    window->late_row = ori_alloc(&op->mem, op->def.input.count * sizeof(oriel_value));
    return window->late_row != NULL &&
           ori_importer_init(&window->importer, &op->mem, op->def.input.fields,
                             op->def.input.count) &&
           ori_exporter_init(&window->exporter, &op->mem, widest);
}

oriel_status oriel_window_new(const oriel_spec *spec, const oriel_window_sink *sink,
                              oriel_window **out, oriel_error *err)
{
    if (out == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "there is no place to put the new operator");
    }
    *out = NULL;
    oriel_window_sink known;
    ORI_TRY(ori_copy_sized(&known, sizeof known, sink, "oriel_window_sink", err));
    window_operator *op;
    ORI_TRY(ori_operator_new(spec, (group_share){0, 1}, &(operator_sink){.write = write_output},
                             &op, err));

    oriel_window *window = ori_alloc_zeroed(&op->mem, sizeof *window);
    if (window == NULL) {
        ori_memory_fail(&op->mem, err);
        ori_operator_free(op);
        return ORIEL_ERR_NOMEM;
    }
    window->op = op;
    window->sink = known;
    if (!set_up(window)) {
        ori_memory_fail(&op->mem, err);
        oriel_window_free(window);
        return ORIEL_ERR_NOMEM;
    }
    *out = window;
    return ORIEL_OK;
}

oriel_status oriel_window_restore(const oriel_spec *spec, const oriel_window_sink *sink,
                                  const oriel_text *pieces, size_t piece_count, oriel_window **out,
                                  oriel_error *err)
{
    ORI_TRY(oriel_window_new(spec, sink, out, err));
    oriel_status status = ori_operator_restore((*out)->op, pieces, piece_count, err);
    if (status != ORIEL_OK) {
        oriel_window_free(*out);
        *out = NULL;
    }
    return status;
}

void oriel_window_free(oriel_window *window)
{
    if (window == NULL) {
        return;
    }
    window_operator *op = window->op;
    ori_exporter_free(&window->exporter, &op->mem);
    ori_importer_free(&window->importer);
    ori_free(&op->mem, window->late_row, op->def.input.count * sizeof(oriel_value));
    ori_free(&op->mem, window, sizeof *window);
    ori_operator_free(op);
}

/* Starts a call that may run callbacks. After success, end it with `leave`. */
static oriel_status enter(oriel_window *window, oriel_error *err)
{
    if (window == NULL || window->is_busy) {
        return ori_fail(err, ORIEL_ERR_INVALID, "%s",
                        window == NULL ? "the operator is NULL"
                                       : "a callback cannot call its own operator");
    }
    ORI_TRY(ori_operator_finish(window->op, window->op->error.status, err));
    window->is_busy = true;
    return ORIEL_OK;
}

static oriel_status leave(oriel_window *window, oriel_status status)
{
    window->is_busy = false;
    return status;
}

/* Pushes the rows before the first bad one. */
static oriel_status push_chunk(window_operator *op, const chunk *rows, oriel_error *err)
{
    size_t good_rows;
    oriel_status checked = ori_check_rows(&op->def, rows, op->clock_ms, &good_rows, err);
    chunk good = checked == ORIEL_OK ? *rows : ori_chunk_head(rows, good_rows);
    ORI_TRY(ori_operator_push(op, &good, err));
    return checked;
}

static oriel_status push_batch(oriel_window *window, const oriel_batch *batch, oriel_error *err)
{
    window_operator *op = window->op;
    batch_cursor cursor;
    ORI_TRY(ori_importer_start(&window->importer, batch, &cursor, err));
    while (!ori_cursor_at_end(&cursor)) {
        size_t first_row = cursor.row;
        chunk rows;
        oriel_status imported =
            ori_importer_next(&window->importer, &cursor, op->next_sequence, &rows, err);
        if (imported == ORIEL_ERR_NOMEM) {
            return ori_operator_finish(op, imported, err);
        }
        oriel_status pushed = push_chunk(op, &rows, err);
        oriel_status status = pushed != ORIEL_OK ? pushed : imported;
        if (status == ORIEL_ERR_BAD_ROW && err != NULL) {
            err->row = pushed != ORIEL_OK ? first_row + err->row : cursor.row;
        }
        ORI_TRY(status);
    }
    return ORIEL_OK;
}

oriel_status oriel_window_push(oriel_window *window, const oriel_batch *batch, oriel_error *err)
{
    ORI_TRY(enter(window, err));
    return leave(window, push_batch(window, batch, err));
}

/* A chunk that borrows the row. */
static oriel_status import_row(oriel_window *window, const oriel_value *row, chunk *out,
                               oriel_error *err)
{
    schema input = window->op->def.input;
    ORI_TRY(ori_row_check(input.fields, input.count, row, ORIEL_ERR_BAD_ROW, err));
    ori_row_as_vectors(input.fields, input.count, row, window->importer.vectors);
    window->importer.sequences[0] = window->op->next_sequence;
    *out = (chunk){.row_count = 1,
                   .columns = window->importer.vectors,
                   .column_count = input.count,
                   .sequences = window->importer.sequences};
    return ORIEL_OK;
}

oriel_status oriel_window_push_row(oriel_window *window, const oriel_value *row, oriel_error *err)
{
    ORI_TRY(enter(window, err));
    chunk one;
    oriel_status status = import_row(window, row, &one, err);
    return leave(window, status != ORIEL_OK ? status : push_chunk(window->op, &one, err));
}

oriel_status oriel_window_advance_watermark(oriel_window *window, int64_t time_ms, oriel_error *err)
{
    ORI_TRY(enter(window, err));
    oriel_watermark mark = {.time_ms = time_ms,
                            .sequence = ori_add_wrapping(window->op->next_sequence, -1)};
    chunk empty = {.watermarks = &mark, .watermark_count = 1};
    return leave(window, ori_operator_push(window->op, &empty, err));
}

oriel_status oriel_window_advance_clock(oriel_window *window, int64_t now_ms, oriel_error *err)
{
    ORI_TRY(enter(window, err));
    int64_t cause = ori_add_wrapping(window->op->next_sequence, -1);
    return leave(window, ori_operator_advance_clock(window->op, now_ms, cause, err));
}

oriel_status oriel_window_snapshot(oriel_window *window, oriel_section_fn write, void *user,
                                   oriel_error *err)
{
    ORI_TRY(enter(window, err));
    return leave(window, write == NULL
                             ? ori_fail(err, ORIEL_ERR_INVALID, "a snapshot needs a write function")
                             : ori_operator_snapshot(window->op, write, user, err));
}

static oriel_status find_key_group(oriel_window *window, const oriel_value *row, uint32_t *group,
                                   oriel_error *err)
{
    window_operator *op = window->op;
    if (group == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "there is no place to put the key group");
    }
    chunk one;
    ORI_TRY(import_row(window, row, &one, err));
    size_t column = op->def.group_column;
    if (column != NO_COLUMN &&
        (row[column].type == ORIEL_NULL || (uint64_t)row[column].integer >= op->def.group_count)) {
        return ori_fail_row(err, 0, "column %s has no valid key group",
                            ori_quote_string(op->def.input.fields[column].name).text);
    }
    if (!ori_key_batch_fill(&op->keys, &one, ori_key_columns(&op->def), &op->secret, &op->mem)) {
        return ori_operator_finish(op, ORIEL_ERR_NOMEM, err);
    }
    *group = ori_key_group(op, &op->keys.keys[0]);
    return ORIEL_OK;
}

oriel_status oriel_window_key_group(oriel_window *window, const oriel_value *row, uint32_t *group,
                                    oriel_error *err)
{
    ORI_TRY(enter(window, err));
    return leave(window, find_key_group(window, row, group, err));
}

void oriel_window_get_stats(const oriel_window *window, oriel_window_stats *stats)
{
    if (window != NULL && stats != NULL) {
        oriel_window_stats all = ori_operator_stats(window->op);
        ori_fill_sized(stats, &all, sizeof all);
    }
}

const oriel_field *oriel_window_result_fields(const oriel_window *window, size_t *count)
{
    if (count != NULL) {
        *count = window == NULL ? 0 : window->op->result_field_count;
    }
    return window == NULL ? NULL : window->op->result_fields;
}
