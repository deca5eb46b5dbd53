/* What a pane holds of its rows: one accumulator, or the rows themselves and their eviction. */
#include "base/row.h"
#include "window/general/general.h"

oriel_status ori_contents_store(general *g, pane *p, const oriel_element *element)
{
    memory *mem = &g->op->mem;
    if (!ori_array_reserve(mem, &p->elements, p->elements.count + 1)) {
        return ORIEL_ERR_NOMEM;
    }
    oriel_element copy = *element;
    copy.row = ori_row_copy(mem, element->row, g->op->def.input.count);
    if (copy.row == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    p->elements.items[p->elements.count++] = copy;
    return ORIEL_OK;
}

static void free_element(general *g, const oriel_element *element)
{
    ori_row_free(&g->op->mem, (oriel_value *)element->row, g->op->def.input.count);
}

void ori_contents_clear(general *g, pane *p)
{
    for (size_t i = 0; i < p->elements.count; i++) {
        free_element(g, &p->elements.items[i]);
    }
    ori_array_free(&g->op->mem, &p->elements);
    if (p->has_accumulated) {
        ori_accumulator_clear(&g->op->accumulators, p->state + g->accumulator_at);
        p->has_accumulated = false;
    }
}

/* `into` is empty. */
static void take_over(general *g, pane *into, pane *from)
{
    ori_array_free(&g->op->mem, &into->elements);
    into->elements = from->elements;
    into->has_accumulated = from->has_accumulated;
    memset(&from->elements, 0, sizeof from->elements);
    from->has_accumulated = false;
    if (into->has_accumulated) {
        memcpy(into->state + g->accumulator_at, from->state + g->accumulator_at,
               g->op->accumulators.size);
        memset(from->state + g->accumulator_at, 0, g->op->accumulators.size);
    }
}

oriel_status ori_contents_join(general *g, pane *into, pane *from)
{
    if (ori_pane_is_empty(into)) {
        take_over(g, into, from);
        return ORIEL_OK;
    }
    if (from->has_accumulated) {
        ORI_TRY(ori_accumulator_absorb(&g->op->accumulators, into->state + g->accumulator_at,
                                       from->state + g->accumulator_at));
    }
    if (!ori_array_reserve(&g->op->mem, &into->elements,
                           into->elements.count + from->elements.count)) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t i = 0; i < from->elements.count; i++) {
        into->elements.items[into->elements.count++] = from->elements.items[i];
    }
    from->elements.count = 0;
    ori_contents_clear(g, from);
    return ORIEL_OK;
}

static void choose_by_count(const evictor_def *evictor, size_t count, bool *evict)
{
    for (size_t i = 0; i < count; i++) {
        evict[i] = (int64_t)(count - i) > evictor->amount;
    }
}

static void choose_by_time(const evictor_def *evictor, const oriel_element *elements, size_t count,
                           bool *evict)
{
    if (elements[0].time_ms == ORIEL_TIME_MIN) {
        return;
    }
    int64_t newest = ORIEL_TIME_MIN;
    for (size_t i = 0; i < count; i++) {
        newest = ori_max(newest, elements[i].time_ms);
    }
    for (size_t i = 0; i < count; i++) {
        evict[i] = elements[i].time_ms <= ori_subtract_saturating(newest, evictor->amount);
    }
}

static void choose_by_delta(const evictor_def *evictor, const oriel_element *elements, size_t count,
                            bool *evict)
{
    for (size_t i = 0; i < count; i++) {
        evict[i] = evictor->distance(evictor->user, elements[i].row, elements[count - 1].row) >=
                   evictor->threshold;
    }
}

static bool runs_at(const evictor_def *evictor, oriel_evict_when when)
{
    if (evictor->kind != EVICTOR_CUSTOM) {
        return evictor->kind != EVICTOR_NONE && evictor->when == when;
    }
    return (when == ORIEL_EVICT_BEFORE ? evictor->ops.before : evictor->ops.after) != NULL;
}

oriel_status ori_contents_evict(general *g, pane *p, oriel_evict_when when)
{
    const evictor_def *evictor = &g->op->def.evictor;
    oriel_element *elements = p->elements.items;
    size_t count = p->elements.count;
    if (count == 0 || !runs_at(evictor, when)) {
        return ORIEL_OK;
    }
    if (!ori_array_reserve(&g->op->mem, &g->evicted, count)) {
        return ORIEL_ERR_NOMEM;
    }
    bool *evict = memset(g->evicted.items, 0, count * sizeof *evict);
    if (evictor->kind == EVICTOR_COUNT) {
        choose_by_count(evictor, count, evict);
    } else if (evictor->kind == EVICTOR_TIME) {
        choose_by_time(evictor, elements, count, evict);
    } else if (evictor->kind == EVICTOR_DELTA) {
        choose_by_delta(evictor, elements, count, evict);
    } else {
        context ctx = ori_context_for(g, p, ROLE_EVICTOR);
        (when == ORIEL_EVICT_BEFORE ? evictor->ops.before : evictor->ops.after)(
            evictor->user, &ctx.base.view, elements, count, evict);
        ORI_TRY(ctx.base.status);
    }
    p->elements.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (evict[i]) {
            free_element(g, &elements[i]);
        } else {
            elements[p->elements.count++] = elements[i];
        }
    }
    ori_array_trim(&g->op->mem, &p->elements);
    return ORIEL_OK;
}
