/* An evaluator for each thread of a job, as the callbacks of a graph's stages. */
#ifndef ORIEL_SQL_EXPRESSION_EVALUATORS_H
#define ORIEL_SQL_EXPRESSION_EVALUATORS_H

#include "sql/expression/evaluator.h"
#include "sql/pool.h"

/* Zeroed, it can be freed. */
typedef struct evaluators {
    evaluator **by_thread;
    size_t count;
} evaluators;

/* The expressions and the pool must outlive them. Free them even if this fails. */
oriel_status ori_evaluators_init(evaluators *all, const expression *const *expressions,
                                 size_t count, size_t thread_count, pool *store, oriel_error *err);
void ori_evaluators_free(evaluators *all);

/* A map_fn and a filter_fn. */
oriel_status ori_evaluators_map(void *all, size_t thread, const chunk *rows, vector *columns,
                                oriel_error *err);
oriel_status ori_evaluators_filter(void *all, size_t thread, const chunk *rows, uint16_t *kept,
                                   size_t *kept_count, oriel_error *err);

#endif
