#include "sql/expression/evaluators.h"

oriel_status ori_evaluators_init(evaluators *all, const expression *const *expressions,
                                 size_t count, size_t thread_count, pool *store, oriel_error *err)
{
    *all = (evaluators){ori_pool_alloc(store, thread_count * sizeof(evaluator *)), 0};
    if (all->by_thread == NULL) {
        return ori_fail_nomem(err);
    }
    for (; all->count < thread_count; all->count++) {
        ORI_TRY(ori_evaluator_new(expressions, count, &all->by_thread[all->count], err));
    }
    return ORIEL_OK;
}

void ori_evaluators_free(evaluators *all)
{
    for (size_t i = 0; i < all->count; i++) {
        ori_evaluator_free(all->by_thread[i]);
    }
}

oriel_status ori_evaluators_map(void *all, size_t thread, const chunk *rows, vector *columns,
                                oriel_error *err)
{
    return ori_evaluator_map(((evaluators *)all)->by_thread[thread], rows, columns, err);
}

oriel_status ori_evaluators_filter(void *all, size_t thread, const chunk *rows, uint16_t *kept,
                                   size_t *kept_count, oriel_error *err)
{
    return ori_evaluator_filter(((evaluators *)all)->by_thread[thread], rows, kept, kept_count,
                                err);
}
