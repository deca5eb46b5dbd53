/*
 * The window operator as the job graph uses it: <oriel/window.h> on chunks. That header's rules for
 * errors hold here too.
 */
#ifndef ORIEL_WINDOW_OPERATOR_H
#define ORIEL_WINDOW_OPERATOR_H

#include "window/output.h"

typedef struct window_operator window_operator;

oriel_status ori_operator_new(const oriel_spec *spec, const operator_sink *sink,
                              window_operator **out, oriel_error *err);
void ori_operator_free(window_operator *op);

/* Refuses the row that a push would refuse, and gives the number of rows before it. */
oriel_status ori_operator_check_rows(window_operator *op, const chunk *rows, size_t *good_rows,
                                     oriel_error *err);

/* The chunk has sequence numbers. */
oriel_status ori_operator_push(window_operator *op, const chunk *rows, oriel_error *err);
oriel_status ori_operator_advance_clock(window_operator *op, int64_t now_ms, oriel_error *err);

schema ori_operator_results(const window_operator *op);
oriel_window_stats ori_operator_stats(const window_operator *op);

/* Whether clock readings can change its output. */
bool ori_operator_uses_clock(const window_operator *op);

oriel_status ori_operator_snapshot(window_operator *op, oriel_section_fn write, void *user,
                                   oriel_error *err);

/* Into a new operator, which is only fit to be freed if this fails. */
oriel_status ori_operator_restore(window_operator *op, const oriel_text *pieces, size_t piece_count,
                                  oriel_error *err);

#endif
