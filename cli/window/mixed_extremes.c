#include "window/mixed_extremes.h"

#include <inttypes.h>

#include "words/terminal_text.h"

typedef struct extreme_watch {
    const aggregate_call *call;
    bool has_number;
    bool has_text;
    /* The first text, and where it was. */
    quoted text;
    int64_t sequence;
    size_t partition;
    int64_t line;
} extreme_watch;

static bool has_all_it_can_show(const extreme_watch *watch, const vector *column)
{
    return (watch->has_text || (column->storage != ORIEL_TEXT && column->storage != TYPE_ANY)) &&
           (watch->has_number || column->storage == ORIEL_TEXT);
}

/* A sink's `encode` that gives no bytes. Each thread gets its chunks in the order of the input. */
static oriel_status look_at(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                            oriel_error *err)
{
    (void)bytes, (void)err;
    const mixed_extremes *watcher = self;
    extreme_watch *own = watcher->watches + thread * watcher->count;
    for (extreme_watch *watch = own; watch < own + watcher->count; watch++) {
        const vector *column = &rows->columns[watch->call->argument];
        size_t count = has_all_it_can_show(watch, column) ? 0 : rows->row_count;
        for (size_t row = 0; row < count; row++) {
            oriel_value value;
            ori_vector_read(column, row, &value);
            watch->has_number |= value.type == ORIEL_INT64 || value.type == ORIEL_DOUBLE;
            if (value.type == ORIEL_TEXT && !watch->has_text) {
                watch->has_text = true;
                watch->text = ori_quote(value.text);
                watch->sequence = rows->sequences[row];
                watch->partition = (size_t)rows->partitions[row];
                watch->line = rows->lines[row];
            }
        }
    }
    return ORIEL_OK;
}

oriel_status mixed_extremes_watch(mixed_extremes *watcher, const window_columns *columns,
                                  stream *rows, size_t thread_count, pool *store, oriel_error *err)
{
    size_t call_count = columns->group.calls.count;
    watcher->watches = ori_pool_alloc(store, thread_count * call_count * sizeof *watcher->watches);
    if (watcher->watches == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < call_count; i++) {
        const aggregate_call *call = &columns->group.calls.items[i];
        bool is_extreme = call->callee->code == ORIEL_MIN || call->callee->code == ORIEL_MAX;
        if (is_extreme && columns->fields[call->argument].type == TYPE_ANY) {
            watcher->watches[watcher->count++] = (extreme_watch){.call = call};
        }
    }
    watcher->thread_count = thread_count;
    for (size_t i = watcher->count; i < thread_count * watcher->count; i++) {
        watcher->watches[i] = watcher->watches[i - watcher->count];
    }
    if (watcher->count > 0) {
        ori_stream_sink(rows, &(stream_sink){.self = watcher, .encode = look_at});
    }
    return ORIEL_OK;
}

static extreme_watch on_all_threads(const mixed_extremes *watcher, size_t index)
{
    extreme_watch all = watcher->watches[index];
    for (size_t thread = 1; thread < watcher->thread_count; thread++) {
        const extreme_watch *one = &watcher->watches[thread * watcher->count + index];
        bool has_number = all.has_number || one->has_number;
        if (one->has_text && (!all.has_text || one->sequence < all.sequence)) {
            all = *one;
        }
        all.has_number = has_number;
    }
    return all;
}

void mixed_extremes_warn(const mixed_extremes *watcher, const graph *job)
{
    for (size_t i = 0; i < watcher->count; i++) {
        const extreme_watch watch = on_all_threads(watcher, i);
        if (watch.has_number && watch.has_text) {
            const source *from = ori_partition_source(job, (size_t)watch.partition);
            print_message(
                "oriel: warning: %s met both numbers and text, such as %s at %s:%" PRId64
                ", and text counts as greater; leave it out with nullif, or cast to string\n",
                ori_quote(watch.call->text).text, watch.text.text, from->name,
                watch.line - from->counts_offsets);
        }
    }
}
