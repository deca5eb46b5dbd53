#include "window/fill.h"

static const strategy *choose_strategy(const definition *def)
{
    static const strategy *const special[] = {&ori_function_strategy, &ori_slice_strategy,
                                              &ori_session_strategy, &ori_count_strategy};
    for (size_t i = 0; i < ORI_COUNT(special); i++) {
        if (special[i]->fits(def)) {
            return special[i];
        }
    }
    return &ori_general_strategy;
}

static oriel_field *append_fields(oriel_field *end, schema more)
{
    for (size_t i = 0; i < more.count; i++) {
        *end++ = more.fields[i];
    }
    return end;
}

static bool make_result_schema(window_operator *op)
{
    const definition *def = &op->def;
    bool is_function = ori_is_process_function(def);
    bool has_process = is_function || def->window_function.ops.process != NULL;
    schema emitted = is_function ? def->process_function.results : def->window_function.results;
    size_t key_count = is_function ? 0 : def->key_count;
    bool has_bounds = ori_windows_are_timed(&def->windows);
    op->function_column = key_count + (has_bounds ? 2 : 0);
    op->result_field_count =
        op->function_column + (has_process ? emitted.count : op->accumulators.result_count);
    op->result_fields = ori_alloc(&op->mem, op->result_field_count * sizeof(oriel_field));
    /* Decoding a key may write its group after it. */
    op->result_row = ori_alloc(&op->mem, (op->result_field_count + 1) * sizeof(oriel_value));
    if (op->result_fields == NULL || op->result_row == NULL) {
        return false;
    }
    oriel_field *end = op->result_fields;
    for (size_t i = 0; i < key_count; i++) {
        *end++ = def->input.fields[def->key_columns[i]];
    }
    if (has_bounds) {
        *end++ = (oriel_field){"window_start", ORIEL_TIMESTAMP};
        *end++ = (oriel_field){"window_end", ORIEL_TIMESTAMP};
    }
    end = append_fields(end, emitted);
    for (size_t i = 0; !has_process && i < def->aggregate_count; i++) {
        end = append_fields(end, def->aggregates[i].results);
    }
    return true;
}

static bool make_outputs(window_operator *op)
{
    op->outputs = ori_alloc_zeroed(&op->mem, (1 + op->def.side_output_count) * sizeof(output));
    if (op->outputs == NULL) {
        return false;
    }
    op->output_count = 1 + op->def.side_output_count;
    for (size_t i = 0; i < op->output_count; i++) {
        schema columns = i == MAIN_OUTPUT ? (schema){op->result_fields, op->result_field_count}
                                          : op->def.side_outputs[i - 1].rows;
        if (!ori_output_init(&op->outputs[i], i, columns, &op->sink, &op->mem)) {
            return false;
        }
        op->copied_row_size =
            ori_max_size(op->copied_row_size, columns.count * sizeof(oriel_value));
    }
    op->copied_row = ori_alloc(&op->mem, op->copied_row_size);
    return op->copied_row != NULL;
}

/* It stands still while the clocks show times that they will show again, so that it never falls. */
static int64_t own_clock(window_operator *op, int64_t now_ms)
{
    return ori_has_local_time(op, ORIEL_PROCESSING_TIME)
               ? ori_local_watermark(&op->local, ori_max(now_ms, 0) - 1) + 1
               : now_ms;
}

static oriel_status set_up(window_operator *op)
{
    op->strategy = choose_strategy(&op->def);
    bool in_processing_time =
        op->def.domain == ORIEL_PROCESSING_TIME && ori_windows_are_timed(&op->def.windows);
    op->follows_clock = in_processing_time && op->strategy != &ori_general_strategy;
    op->local = ori_local_clock(op->def.zone);
    op->clock_ms = own_clock(op, 0);
    op->watermark_ms = op->timer_ms = ORIEL_TIME_MIN;
    op->progress_ms = op->follows_clock ? op->clock_ms - 1 : ORIEL_TIME_MIN;
    op->due_ms = ORIEL_TIME_MAX;

    if (!ori_accumulators_init(&op->accumulators, &op->def, &op->mem, &op->secret, &op->error) ||
        !make_result_schema(op) || !make_outputs(op)) {
        return ORIEL_ERR_NOMEM;
    }
    if (op->def.fills && !ori_fill_open(op)) {
        return ORIEL_ERR_NOMEM;
    }
    if ((in_processing_time || op->def.zone != NULL) &&
        (op->own_times = ori_alloc(&op->mem, CHUNK_ROWS * sizeof(int64_t))) == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    ORI_TRY(ori_hash_secret_draw(&op->secret, &op->error));
    op->state = ori_alloc_zeroed(&op->mem, op->strategy->state_size);
    if (op->state == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    return op->strategy->open == NULL ? ORIEL_OK : op->strategy->open(op);
}

oriel_status ori_operator_new(const oriel_spec *spec, group_share share, const operator_sink *sink,
                              window_operator **out, oriel_error *err)
{
    *out = NULL;
    definition def;
    oriel_spec *held;
    ORI_TRY(ori_spec_hold(spec, &def, &held, err));
    uint32_t first = ori_share_start(share, def.owned_group_count);
    share.index++;
    def.owned_group_count = ori_share_start(share, def.owned_group_count) - first;
    def.first_owned_group += first;
    memory mem = {.allocator = def.allocator, .limit = def.memory_limit};
    window_operator *op = ori_alloc_zeroed(&mem, sizeof *op);
    if (op == NULL) {
        oriel_spec_free(held);
        ori_memory_fail(&mem, err);
        return ORIEL_ERR_NOMEM;
    }
    op->def = def;
    op->spec = held;
    op->mem = mem;
    op->sink = *sink;
    op->thread = share.index - 1;
    oriel_status status = ori_operator_finish(op, set_up(op), err);
    if (status != ORIEL_OK) {
        ori_operator_free(op);
        return status;
    }
    *out = op;
    return ORIEL_OK;
}

static void drop_floors(window_operator *op)
{
    ori_free(&op->mem, op->floors, op->def.group_count * sizeof *op->floors);
    op->floors = NULL;
}

void ori_operator_free(window_operator *op)
{
    if (op == NULL) {
        return;
    }
    memory *mem = &op->mem;
    if (op->state != NULL) {
        op->strategy->close(op);
        ori_free(mem, op->state, op->strategy->state_size);
    }
    ori_fill_close(op);
    drop_floors(op);
    ori_array_free(mem, &op->local_watermarks);
    ori_free(mem, op->own_times, CHUNK_ROWS * sizeof(int64_t));
    for (size_t i = 0; i < op->output_count; i++) {
        ori_output_free(&op->outputs[i]);
    }
    ori_free(mem, op->outputs, op->output_count * sizeof(output));
    ori_free(mem, op->copied_row, op->copied_row_size);
    ori_free(mem, op->result_row, (op->result_field_count + 1) * sizeof(oriel_value));
    ori_free(mem, op->result_fields, op->result_field_count * sizeof(oriel_field));
    ori_accumulators_free(&op->accumulators);
    ori_key_batch_free(&op->keys, mem);
    ori_arena_free(&op->culprit_key, mem);
    oriel_spec *held = op->spec;
    ori_free(mem, op, sizeof *op);
    oriel_spec_free(held);
}

oriel_status ori_operator_finish(window_operator *op, oriel_status status, oriel_error *err)
{
    if (status == ORIEL_OK) {
        return ORIEL_OK;
    }
    if (op->error.status == ORIEL_OK) {
        ori_memory_fail(&op->mem, &op->error);
    }
    if (err != NULL) {
        *err = op->error;
    }
    return op->error.status;
}

/* The results before a failure are whole, and go out too, so that no batch size changes them. */
static oriel_status flush_and_finish(window_operator *op, oriel_status status, oriel_error *err)
{
    for (size_t i = 0; i < op->output_count; i++) {
        if (status == ORIEL_OK) {
            status = ori_output_flush(&op->outputs[i], &op->error);
        } else {
            oriel_error second;
            (void)ori_output_flush(&op->outputs[i], &second);
        }
    }
    if (op->floors != NULL && op->progress_ms >= op->highest_floor_ms) {
        drop_floors(op);
    }
    return ori_operator_finish(op, status, err);
}

static oriel_status run_strategy(window_operator *op, const chunk *rows, const key *keys)
{
    if (keys != NULL) {
        ori_key_batch_adopt(&op->keys, keys, rows->row_count, &op->secret);
    } else if (!ori_key_batch_fill(&op->keys, rows, ori_key_columns(&op->def), &op->secret,
                                   &op->mem)) {
        return ORIEL_ERR_NOMEM;
    }
    op->input = op->accumulators.input = rows;
    oriel_status status = op->strategy->push(op);
    op->input = op->accumulators.input = NULL;
    return status;
}

static const int64_t *times_of(window_operator *op, const chunk *rows)
{
    const int64_t *given = rows->row_count == 0 ? NULL : ori_event_times(&op->def, rows).integers;
    if (op->own_times == NULL) {
        return given;
    }
    if (op->def.domain == ORIEL_EVENT_TIME) {
        ori_local_times(&op->local, given, rows->row_count, op->own_times);
        return op->own_times;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        op->own_times[row] = op->clock_ms;
    }
    return op->own_times;
}

static bool make_watermarks_local(window_operator *op, chunk *rows)
{
    if (!ori_array_reserve(&op->mem, &op->local_watermarks, rows->watermark_count)) {
        return false;
    }
    for (size_t i = 0; i < rows->watermark_count; i++) {
        oriel_watermark mark = rows->watermarks[i];
        mark.time_ms = ori_local_watermark(&op->local, mark.time_ms);
        op->local_watermarks.items[i] = mark;
    }
    rows->watermarks = op->local_watermarks.items;
    return true;
}

bool ori_operator_reads_column(const window_operator *op, size_t column)
{
    const definition *def = &op->def;
    bool is_read = op->strategy == &ori_general_strategy || ori_is_process_function(def) ||
                   op->accumulators.call_user || column == def->time_column ||
                   (def->windows.kind == WINDOWS_SESSIONS && column == def->windows.gap_column);
    for (size_t i = 0; i < def->aggregate_count; i++) {
        is_read |= column == def->aggregates[i].column || def->aggregates[i].reads_other_columns;
    }
    return is_read;
}

oriel_status ori_operator_push(window_operator *op, const chunk *rows, oriel_error *err)
{
    return ori_operator_push_keyed(op, rows, NULL, err);
}

oriel_status ori_operator_push_keyed(window_operator *op, const chunk *rows, const key *keys,
                                     oriel_error *err)
{
    ORI_TRY(ori_operator_finish(op, op->error.status, err));
    chunk taken = *rows;
    for (size_t i = 0; i < rows->watermark_count; i++) {
        op->watermark_ms = ori_max(op->watermark_ms, rows->watermarks[i].time_ms);
    }
    if (op->follows_clock) {
        taken.watermark_count = 0;
    }
    if (ori_has_local_time(op, ORIEL_EVENT_TIME) && !make_watermarks_local(op, &taken)) {
        return ori_operator_finish(op, ORIEL_ERR_NOMEM, err);
    }
    if (op->filler != NULL) {
        ori_operator_fill_up_to(op, ori_newest_time(&op->def, rows));
    }
    if (rows->row_count > 0) {
        op->rows += (int64_t)rows->row_count;
        op->next_sequence = ori_add_wrapping(rows->sequences[rows->row_count - 1], 1);
    }
    op->times = times_of(op, rows);
    return flush_and_finish(op, run_strategy(op, &taken, keys), err);
}

oriel_status ori_operator_advance_clock(window_operator *op, int64_t now_ms, int64_t cause,
                                        oriel_error *err)
{
    ORI_TRY(ori_operator_finish(op, op->error.status, err));
    op->clock_ms = ori_max(op->clock_ms, own_clock(op, now_ms));
    int64_t passed = op->clock_ms - ((op->def.flags & ORIEL_MANUAL_CLOCK) == 0);
    oriel_status status = ORIEL_OK;
    if (op->follows_clock) {
        oriel_watermark mark = {.time_ms = passed, .sequence = cause};
        status = run_strategy(op, &(chunk){.watermarks = &mark, .watermark_count = 1}, NULL);
    } else if (op->strategy->run_clock != NULL) {
        status = op->strategy->run_clock(op, passed, cause);
        op->timer_ms = ORIEL_TIME_MIN;
    }
    return flush_and_finish(op, status, err);
}

oriel_status ori_operator_flush(window_operator *op, oriel_error *err)
{
    for (size_t i = 0; i < op->output_count; i++) {
        ORI_TRY(ori_output_flush(&op->outputs[i], err));
    }
    return ORIEL_OK;
}

const result_rank *ori_operator_ranks(const window_operator *op, size_t index)
{
    return op->outputs[index].ranks;
}

const result_place *ori_operator_culprit(const window_operator *op)
{
    return op->has_culprit ? &op->culprit : NULL;
}

const definition *ori_operator_definition(const window_operator *op)
{
    return &op->def;
}

schema ori_operator_results(const window_operator *op)
{
    return op->outputs[MAIN_OUTPUT].columns;
}

operator_progress ori_operator_progress(const window_operator *op)
{
    local_clock local = op->local;
    const int64_t due_ms = ori_add_saturating(op->due_ms, op->def.watermark_lag_ms);
    return (operator_progress){op->watermark_ms, ori_instant_watermark(&local, due_ms)};
}

bool ori_operator_uses_clock(const window_operator *op)
{
    return op->follows_clock || op->strategy->run_clock != NULL;
}

/* A window that ends with the input, or may be late for ever, fires but is never cleaned up. */
static bool has_fired_all(const window_operator *op)
{
    const trigger_def *core = &op->def.triggers[0];
    bool waits_for_watermark = ori_windows_are_timed(&op->def.windows)
                                   ? op->def.domain == ORIEL_EVENT_TIME
                                   : core->kind == TRIGGER_AT_END;
    return waits_for_watermark && op->progress_ms == ORIEL_TIME_MAX;
}

oriel_window_stats ori_operator_stats(const window_operator *op)
{
    int64_t timer_ms = op->follows_clock                        ? op->due_ms
                       : op->strategy->next_clock_timer != NULL ? op->strategy->next_clock_timer(op)
                                                                : ORIEL_TIME_MAX;
    int64_t wake_at_ms = ori_add_saturating(timer_ms, (op->def.flags & ORIEL_MANUAL_CLOCK) == 0);
    if (ori_has_local_time(op, ORIEL_PROCESSING_TIME) && wake_at_ms != ORIEL_TIME_MAX) {
        local_clock local = op->local;
        const int64_t passed_ms = ori_subtract_saturating(wake_at_ms, 1);
        wake_at_ms = ori_add_saturating(ori_instant_watermark(&local, passed_ms), 1);
    }
    return (oriel_window_stats){
        .size = sizeof(oriel_window_stats),
        .strategy = op->strategy->name,
        .rows = op->rows,
        .late_rows = op->late_rows,
        .outside_rows = op->outside_rows,
        .results = op->results,
        .watermark_ms = op->watermark_ms,
        .wake_at_ms = wake_at_ms,
        .memory_bytes = op->mem.used,
        .open_windows = has_fired_all(op) ? 0 : op->open_windows,
    };
}
