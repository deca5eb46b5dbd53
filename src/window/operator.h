/*
 * The window operator as the job graph uses it: <oriel/window.h> on chunks. That header's rules for
 * errors hold here too.
 */
#ifndef ORIEL_WINDOW_OPERATOR_H
#define ORIEL_WINDOW_OPERATOR_H

#include "window/output.h"

typedef struct window_operator window_operator;

/* One of `count` ranges of key groups, which differ in size by at most one. */
typedef struct group_share {
    uint32_t index;
    uint32_t count;
} group_share;

static inline uint32_t ori_share_start(group_share share, uint32_t group_count)
{
    return (share.index * group_count + share.count - 1) / share.count;
}

/* Owns a share of the spec's key groups. The share's index is the thread that contexts show. */
oriel_status ori_operator_new(const oriel_spec *spec, group_share share, const operator_sink *sink,
                              window_operator **out, oriel_error *err);
void ori_operator_free(window_operator *op);

/* The chunk has sequence numbers, and its rows have passed ori_check_rows. */
oriel_status ori_operator_push(window_operator *op, const chunk *rows, oriel_error *err);

/* The same with the rows' encoded keys. Columns that it does not read need then have no cells. */
oriel_status ori_operator_push_keyed(window_operator *op, const chunk *rows, const key *keys,
                                     oriel_error *err);
bool ori_operator_reads_column(const window_operator *op, size_t column);

/*
 * Where windows are filled: tells of an event time that the input has, though its row may go
 * elsewhere. ori_newest_time is that of the chunk's rows before the input's end.
 */
void ori_operator_fill_up_to(window_operator *op, int64_t time_ms);
int64_t ori_newest_time(const definition *def, const chunk *rows);

oriel_status ori_operator_advance_clock(window_operator *op, int64_t now_ms, int64_t cause,
                                        oriel_error *err);

/* For a sink in mid-write: writes the rows that the other outputs have collected. */
oriel_status ori_operator_flush(window_operator *op, oriel_error *err);

/* For a sink in mid-write that needs ranks: those of the rows of the output with this index. */
const result_rank *ori_operator_ranks(const window_operator *op, size_t index);

/* A place in the order of results. */
typedef struct result_place {
    int64_t cause;
    result_rank rank;
} result_place;

/* After a failure: where it came, or NULL if it belongs to no one row or timer. */
const result_place *ori_operator_culprit(const window_operator *op);

const definition *ori_operator_definition(const window_operator *op);
schema ori_operator_results(const window_operator *op);
oriel_window_stats ori_operator_stats(const window_operator *op);

/* Between pushes: the watermark, and the least one that can close a window. Both are instants. */
typedef struct operator_progress {
    int64_t reached_ms;
    int64_t due_ms;
} operator_progress;

operator_progress ori_operator_progress(const window_operator *op);

/* Whether clock readings can change its output. */
bool ori_operator_uses_clock(const window_operator *op);

oriel_status ori_operator_snapshot(window_operator *op, oriel_section_fn write, void *user,
                                   oriel_error *err);

/*
 * The same state in one pass, for checkpoints. It fills a writer for each key group that the
 * operator owns, and leaves ori_frame_seal to the caller. Keys come in an order that differs from
 * run to run.
 */
oriel_status ori_operator_capture(window_operator *op, wire_writer *sections, oriel_error *err);

/* Into a new operator, which is only fit to be freed if this fails. */
oriel_status ori_operator_restore(window_operator *op, const oriel_text *pieces, size_t piece_count,
                                  oriel_error *err);

#endif
