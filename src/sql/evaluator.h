/* Computes expressions a chunk at a time. One thread at a time may use an evaluator. */
#ifndef ORIEL_SQL_EVALUATOR_H
#define ORIEL_SQL_EVALUATOR_H

#include "base/chunk.h"
#include "sql/expression.h"

typedef struct evaluator evaluator;

/* The expressions must outlive it. */
oriel_status ori_evaluator_new(const expression *const *expressions, size_t count, evaluator **out,
                               oriel_error *err);

/* Accepts NULL. */
void ori_evaluator_free(evaluator *machine);

/*
 * A map_fn, whose `machine` is an evaluator: gives a column for each expression, valid until the
 * next call and as long as `rows`. The bad row that it reports need not be the first.
 */
oriel_status ori_evaluator_map(void *machine, const chunk *rows, vector *columns, oriel_error *err);

/* A filter_fn, for an evaluator of one condition. It keeps the rows for which that is true. */
oriel_status ori_evaluator_filter(void *machine, const chunk *rows, uint16_t *kept,
                                  size_t *kept_count, oriel_error *err);

#endif
