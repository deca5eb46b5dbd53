/* Runs a process function for each row, and for each timer that comes due. */
#include "window/function/function.h"

#include "base/row.h"

static function_context context_for(function_runner *f, const key *k, int64_t cause,
                                    int64_t timestamp_ms)
{
    window_operator *op = f->op;
    return (function_context){
        .base = {.view = {.window = {ORIEL_TIME_MIN, ORIEL_TIME_MAX},
                          .last_ms = ORIEL_TIME_MAX,
                          .watermark_ms = ori_progress_of(op, k),
                          .clock_ms = op->clock_ms,
                          .thread = op->thread},
                 .ops = &ori_function_context_ops,
                 .error = &op->error},
        .runner = f,
        .key = k,
        .how = {.last_ms = timestamp_ms, .cause = cause, .kind = ORIEL_ON_TIME},
        .rank = k,
    };
}

static oriel_status end_callback(const function_context *ctx)
{
    function_runner *f = ctx->runner;
    if (f->discarded != NULL) {
        ori_pile_free(&f->discarded, &f->op->mem);
    }
    if (ctx->has_key) {
        ori_arena_reset(&f->scratch, &f->op->mem);
    }
    if (ctx->base.status != ORIEL_OK) {
        return ori_blame(f->op, ctx->base.status, ctx->how.cause, ctx->rank);
    }
    if (ctx->entry != NULL) {
        ori_entry_drop_if_blank(f, ctx->entry);
    }
    return ORIEL_OK;
}

static oriel_status take_row(window_operator *op, size_t row)
{
    /* A row's results come before those of its watermark's timers, even one at the least time. */
    static const key before_all_keys;
    function_runner *f = op->state;
    const process_function_def *def = &op->def.process_function;
    const uint64_t *hash = &op->keys.hashes[row];
    ori_key_table_prefetch(&f->keys, hash[KEY_LOOKAHEAD], hash[KEY_LOOKAHEAD / 2], 2 * CACHE_LINE);
    ori_row_from_chunk(op->input, row, f->row);
    bool side =
        def->inputs.side_column != NO_COLUMN && f->row[def->inputs.side_column].integer != 0;
    oriel_element element = {f->row + def->inputs.first_columns[side],
                             ori_event_time(&op->def, op->input, row), op->input->sequences[row]};

    function_context ctx = context_for(f, &op->keys.keys[row], element.sequence, element.time_ms);
    ctx.hash = *hash;
    ctx.entry = ori_key_table_find(&f->keys, ctx.key, *hash);
    ctx.rank = &before_all_keys;
    def->on_row[side](def->user, &ctx.base.view, &element);
    return end_callback(&ctx);
}

/* As in Flink's InternalTimerServiceImpl, timers that are set meanwhile run too if they are due. */
static oriel_status run_timers(window_operator *op, oriel_domain domain, int64_t until_ms,
                               int64_t cause)
{
    function_runner *f = op->state;
    const process_function_def *def = &op->def.process_function;
    const timer_queue *queue = ori_function_timers(f, domain);
    for (timer *due; (due = ori_timer_due(queue, until_ms)) != NULL;) {
        key_entry *entry = ORI_CONTAINER(due, key_timer, timer)->owner;
        int64_t time_ms = ori_timer_next_time(queue);
        op->timer_ms = ori_max(op->timer_ms, time_ms);
        ori_entry_delete_timer(f, entry, domain, time_ms);
        function_context ctx = context_for(f, &entry->key, cause,
                                           domain == ORIEL_EVENT_TIME ? time_ms : ORIEL_TIME_MIN);
        ctx.entry = entry;
        def->on_timer(def->user, &ctx.base.view, domain, time_ms);
        ORI_TRY(end_callback(&ctx));
    }
    return ORIEL_OK;
}

static oriel_status advance(window_operator *op, int64_t cause)
{
    return run_timers(op, ORIEL_EVENT_TIME, op->progress_ms, cause);
}

static oriel_status function_push(window_operator *op)
{
    return ori_drive(op, take_row, advance);
}

static oriel_status function_run_clock(window_operator *op, int64_t time_ms, int64_t cause)
{
    return run_timers(op, ORIEL_PROCESSING_TIME, time_ms, cause);
}

static int64_t function_next_clock_timer(const window_operator *op)
{
    return ori_timer_next_time(&((const function_runner *)op->state)->clock_timers);
}

static oriel_status function_open(window_operator *op)
{
    function_runner *f = op->state;
    const process_function_def *def = &op->def.process_function;
    f->op = op;
    f->entry_size = sizeof(key_entry) + def->state_count * sizeof(state_rows);
    f->event_timers.comes_first = f->clock_timers.comes_first = ori_key_timer_comes_first;
    size_t widest = op->def.input.count;
    for (size_t i = 0; i < def->state_count; i++) {
        widest = ori_max_size(widest, def->states[i].rows.count);
    }
    f->row_size = widest * sizeof(oriel_value);
    f->row = ori_alloc(&op->mem, f->row_size);
    return f->row == NULL ? ORIEL_ERR_NOMEM : ORIEL_OK;
}

static void function_close(window_operator *op)
{
    function_runner *f = op->state;
    ori_entries_free(f);
    ori_free(&op->mem, f->row, f->row_size);
    ori_arena_free(&f->scratch, &op->mem);
}

static bool function_list(window_operator *op, state_tables *tables)
{
    const state_table keys = {&((function_runner *)op->state)->keys,
                              .entry_size = sizeof(key_entry)};
    return ori_array_push(&op->mem, tables, keys);
}

const strategy ori_function_strategy = {
    .name = "process",
    .state_size = sizeof(function_runner),
    .fits = ori_is_process_function,
    .open = function_open,
    .close = function_close,
    .push = function_push,
    .run_clock = function_run_clock,
    .next_clock_timer = function_next_clock_timer,
    .list = function_list,
    .save = ori_function_save,
    .load = ori_function_load,
};
