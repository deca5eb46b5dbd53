/* Computes expressions a chunk at a time. One thread at a time may use an evaluator. */
#ifndef ORIEL_SQL_EXPRESSION_EVALUATOR_H
#define ORIEL_SQL_EXPRESSION_EVALUATOR_H

#include "base/chunk.h"
#include "sql/expression/expression.h"

typedef struct evaluator evaluator;

/* The expressions must outlive it. */
oriel_status ori_evaluator_new(const expression *const *expressions, size_t count, evaluator **out,
                               oriel_error *err);

/* Accepts NULL. */
void ori_evaluator_free(evaluator *machine);

/*
 * Gives a column for each expression, valid until the next call and as long as `rows`. The bad row
 * that it reports need not be the first.
 */
oriel_status ori_evaluator_map(evaluator *machine, const chunk *rows, vector *columns,
                               oriel_error *err);

/* For an evaluator of one condition. Lists the rows for which that is true. */
oriel_status ori_evaluator_filter(evaluator *machine, const chunk *rows, uint16_t *kept,
                                  size_t *kept_count, oriel_error *err);

#endif
