/*
 * The inside of the operator, and what it asks of a strategy. The operator checks rows, encodes
 * keys, and owns the aggregates and outputs; a strategy decides which accumulators a row goes to,
 * and when they fire.
 *
 * Functions here fill `op->error` when they fail, except that ORIEL_ERR_NOMEM may come bare. After
 * a failure, a strategy need only be able to close.
 */
#ifndef ORIEL_WINDOW_STRATEGY_H
#define ORIEL_WINDOW_STRATEGY_H

#include "base/dense_table.h"
#include "base/key_table.h"
#include "base/time_math.h"
#include "window/accumulators.h"
#include "window/local_time.h"
#include "window/operator.h"

/* A table whose entries each hold some of one key's state. */
typedef struct state_table {
    const key_table *entries; /* or, if this is NULL, `dense` */
    size_t entry_size;
    void *holder; /* for the strategy's own use */
    /* Optional: starts to fetch what an entry points to, shortly before it is saved. */
    void (*expect)(const window_operator *op, const void *entry);
    const dense_table *dense;
} state_table;

typedef ORI_ARRAY(state_table) state_tables;

typedef struct strategy {
    const char *name; /* is stored in snapshots */
    size_t state_size;
    bool (*fits)(const definition *def);
    oriel_status (*open)(window_operator *op); /* optional; `op->state` is zeros */
    void (*close)(window_operator *op);

    /* Takes the rows and watermarks of `op->input`, and leaves no row waiting. */
    oriel_status (*push)(window_operator *op);
    /* Optional: runs the processing timers at or before `time_ms`. */
    oriel_status (*run_clock)(window_operator *op, int64_t time_ms, int64_t cause);
    /* Optional: the first processing timer, or ORIEL_TIME_MAX. */
    int64_t (*next_clock_timer)(const window_operator *op);

    /* For filling: whether the key has had a row in a window that is not yet cleaned up. A strategy
     * without it fires exactly those windows, and tells the filler of each. */
    bool (*has_window)(window_operator *op, const key *k, uint64_t hash, oriel_span window);

    /* The tables come in an order that the state alone decides. False without memory. */
    bool (*list)(window_operator *op, state_tables *tables);
    /* Writes the rest of an entry's record, after its key. More records of the key may follow. */
    void (*save)(window_operator *op, void *holder, void *state, wire_writer *out);
    /* `op->progress_ms` and `op->floors` are restored before any record. */
    oriel_status (*load)(window_operator *op, const key *k, uint64_t hash, wire_reader *in);
} strategy;

extern const strategy ori_general_strategy, ori_slice_strategy, ori_session_strategy,
    ori_count_strategy, ori_function_strategy;

struct window_operator {
    definition def;
    oriel_spec *spec; /* held, for what `def` points to */
    memory mem;
    hash_secret secret;
    oriel_error error;
    const strategy *strategy;
    void *state;
    size_t thread;

    /* With a zone, the times below are local, except the watermark and a clock that does not place
     * the rows. */
    local_clock local;
    ORI_ARRAY(oriel_watermark) local_watermarks;
    struct filler *filler; /* NULL unless empty windows are filled */

    int64_t watermark_ms;
    int64_t clock_ms;
    /* The watermark as the strategy sees it. In processing time the fast strategies follow the
     * clock: rows are stamped with it, and this is a millisecond behind. */
    int64_t progress_ms;
    bool follows_clock;
    /* No progress below this needs the strategy's attention. */
    int64_t due_ms;
    /* After a restore from operators that had got differently far: the progress of each key group,
     * until the operator has passed `highest_floor_ms`. Otherwise NULL. */
    int64_t *floors;
    int64_t highest_floor_ms;

    /* Of the timer that is running, for the ranks of its results. A timer that it sets for an
     * earlier time runs next, and so ranks with it. A row's own results rank first. */
    int64_t timer_ms;
    bool has_culprit;
    result_place culprit;
    arena culprit_key;

    const chunk *input;
    const int64_t *times; /* that place the rows of `input` in windows */
    int64_t *own_times;   /* room for them, if they are the clock's or local */
    key_batch keys;
    accumulators accumulators;
    int64_t next_sequence;

    operator_sink sink;
    oriel_field *result_fields;
    size_t result_field_count;
    size_t function_column; /* the first after the keys and the window's bounds */
    oriel_value *result_row;
    oriel_value *copied_row; /* room for a row of any output */
    size_t copied_row_size;
    output *outputs;
    size_t output_count;

    int64_t rows;
    int64_t late_rows;
    int64_t outside_rows;
    int64_t results;
    int64_t open_windows; /* kept by the strategy, as oriel_window_stats defines it */
};

/* Records a failure as the operator's own, and copies it to `err`. Passes ORIEL_OK through. */
oriel_status ori_operator_finish(window_operator *op, oriel_status status, oriel_error *err);

/* Notes where among the results a failure comes, and passes it on. The first note stands. */
oriel_status ori_blame(window_operator *op, oriel_status status, int64_t cause, const key *k);

static inline uint32_t ori_key_group(const window_operator *op, const key *k)
{
    return op->def.group_column == NO_COLUMN ? ori_group_of_key(k, op->def.group_count)
                                             : ori_key_given_group(k);
}

static inline int64_t ori_progress_of(const window_operator *op, const key *k)
{
    return ORI_LIKELY(op->floors == NULL)
               ? op->progress_ms
               : ori_max(op->progress_ms, op->floors[ori_key_group(op, k)]);
}

static inline int64_t ori_cleanup_time(const window_operator *op, int64_t last_ms)
{
    return ori_add_saturating(last_ms, op->def.lateness_ms);
}

static inline bool ori_has_local_time(const window_operator *op, oriel_domain domain)
{
    return op->def.zone != NULL && op->def.domain == domain;
}

/* The kind of a firing that a row causes. */
static inline uint8_t ori_kind_of_row_firing(const window_operator *op, int64_t last_ms,
                                             int64_t progress_ms)
{
    bool is_past = last_ms <= progress_ms && op->def.domain == ORIEL_EVENT_TIME;
    return op->def.windows.is_counted ? ORIEL_ON_TIME : is_past ? ORIEL_LATE : ORIEL_EARLY;
}

/* Accounts for a row that no window took: it is late, or between windows. */
oriel_status ori_skip_row(window_operator *op, size_t row);

/* Emits the results of an accumulator that has no rows waiting. */
oriel_status ori_emit_accumulator(window_operator *op, const key *k, const firing *how,
                                  const void *accumulator);

/* Emits the key and the bounds, followed by a copy of the window function's `row`. */
oriel_status ori_emit_row(window_operator *op, const key *k, const firing *how,
                          const oriel_value *row);

/* These two check a callback's whole row, and emit a copy of it. */
oriel_status ori_emit_copy(window_operator *op, output *out, const key *k, const firing *how,
                           const oriel_value *row);
oriel_status ori_emit_aside(window_operator *op, const char *tag, const key *k, const firing *how,
                            const oriel_value *row);

/* Whether the windows fire once, at their end, with aggregates that merge in any order. */
bool ori_suits_fast_time_windows(const definition *def);
bool ori_suits_fast_strategies(const definition *def);

/* Takes rows from `row` on for as long as they need no more than a note, and returns the next. */
typedef size_t (*take_easy_fn)(window_operator *op, size_t row, size_t end);
typedef oriel_status (*take_row_fn)(window_operator *op, size_t row);
typedef oriel_status (*advance_fn)(window_operator *op, int64_t cause);

/*
 * A strategy's push. All its functions are inlined, so a watermark before `op->due_ms` costs a
 * comparison and no call, and does not cut the batch of waiting rows. `take_easy` may be NULL.
 */
__attribute__((always_inline)) static inline oriel_status ori_drive_with(window_operator *op,
                                                                         take_easy_fn take_easy,
                                                                         take_row_fn take_row,
                                                                         advance_fn advance)
{
    const chunk *input = op->input;
    size_t row = 0;
    for (size_t next = 0;; next++) {
        bool is_end = next == input->watermark_count;
        size_t stop = is_end ? input->row_count : input->watermarks[next].before_row;
        for (; row < stop; row++) {
            if (take_easy != NULL && (row = take_easy(op, row, stop)) == stop) {
                break;
            }
            oriel_status status = take_row(op, row);
            if (ORI_UNLIKELY(status != ORIEL_OK)) {
                return ori_blame(op, status, input->sequences[row], &op->keys.keys[row]);
            }
        }
        if (is_end) {
            return ori_accumulators_settle(&op->accumulators);
        }
        int64_t progress = input->watermarks[next].time_ms;
        if (ORI_UNLIKELY(op->def.watermark_lag_ms != 0) && progress != ORIEL_TIME_MAX) {
            progress = ori_subtract_saturating(progress, op->def.watermark_lag_ms);
        }
        if (progress > op->progress_ms) {
            op->progress_ms = progress;
            if (progress >= op->due_ms) {
                ORI_TRY(advance(op, input->watermarks[next].sequence));
                op->timer_ms = ORIEL_TIME_MIN;
            }
        }
    }
}

__attribute__((always_inline)) static inline oriel_status
ori_drive(window_operator *op, take_row_fn take_row, advance_fn advance)
{
    return ori_drive_with(op, NULL, take_row, advance);
}

#endif
