/* Flink's built-in triggers. tests/conformance/SEMANTICS.md states the rule of each. */
#include "window/general/trigger.h"

#include "base/row.h"
#include "base/time_math.h"
#include "window/user_state.h"

/* The state of all that keep a number: a count, or the time of a timer. */
typedef struct number {
    int64_t value;
    int64_t is_set;
} number;

static bool is_global(const oriel_context *view)
{
    return view->last_ms == ORIEL_TIME_MAX;
}

static void clear_timer(oriel_context *view, oriel_domain domain, number *time)
{
    if (time->is_set) {
        oriel_context_delete_timer(view, domain, time->value);
    }
    *time = (number){0};
}

static void set_timer(oriel_context *view, oriel_domain domain, number *time, int64_t value)
{
    *time = (number){value, true};
    ori_trigger_set_timer(view, domain, value);
}

/* ---- At the end: event-time, processing-time and, on the global window, end-of-stream ---- */

static oriel_action end_on_element(void *user, oriel_context *view, void *state,
                                   const oriel_element *element)
{
    (void)state, (void)element;
    oriel_domain domain = ((const trigger *)user)->def->domain;
    if (domain == ORIEL_EVENT_TIME && view->last_ms <= view->watermark_ms && !is_global(view)) {
        return ORIEL_FIRE;
    }
    ori_trigger_set_timer(view, domain, view->last_ms);
    return ORIEL_CONTINUE;
}

static oriel_action end_on_timer(void *user, oriel_context *view, void *state, oriel_domain domain,
                                 int64_t time_ms)
{
    (void)state;
    bool is_end = domain == ((const trigger *)user)->def->domain &&
                  (domain == ORIEL_PROCESSING_TIME || time_ms == view->last_ms);
    return is_end ? ORIEL_FIRE : ORIEL_CONTINUE;
}

static void end_on_merge(void *user, oriel_context *view, void *state, void *const *replaced,
                         size_t count)
{
    (void)state, (void)replaced, (void)count;
    oriel_domain domain = ((const trigger *)user)->def->domain;
    if (view->last_ms > (domain == ORIEL_EVENT_TIME ? view->watermark_ms : view->clock_ms)) {
        ori_trigger_set_timer(view, domain, view->last_ms);
    }
}

static void end_clear(void *user, oriel_context *view, void *state)
{
    (void)state;
    if (!is_global(view)) {
        oriel_context_delete_timer(view, ((const trigger *)user)->def->domain, view->last_ms);
    }
}

/* ---- Every interval: the two continuous triggers ---- */

static void schedule(const trigger_def *def, oriel_context *view, number *next, int64_t from)
{
    set_timer(view, def->domain, next,
              ori_min(ori_add_saturating(from, def->amount), view->last_ms));
}

static oriel_action every_on_element(void *user, oriel_context *view, void *state,
                                     const oriel_element *element)
{
    const trigger_def *def = ((const trigger *)user)->def;
    if (def->domain == ORIEL_EVENT_TIME) {
        if (view->last_ms <= view->watermark_ms) {
            return ORIEL_FIRE;
        }
        ori_trigger_set_timer(view, ORIEL_EVENT_TIME, view->last_ms);
    }
    number *next = state;
    int64_t time = def->domain == ORIEL_EVENT_TIME ? element->time_ms : view->clock_ms;
    /* From "no time" Flink fires for each interval since the least time, which is without end. Only
     * a window that starts there bounds it. Otherwise the next row with a time starts the count. */
    bool has_origin =
        time != ORIEL_TIME_MIN || (view->window.start_ms == ORIEL_TIME_MIN && !is_global(view));
    if (!next->is_set && def->amount == 0) {
        oriel_context_fail(view, "the trigger's interval is 0 ms, and must be positive");
    } else if (!next->is_set && has_origin) {
        schedule(def, view, next, time - time % def->amount);
    }
    return ORIEL_CONTINUE;
}

static oriel_action every_on_timer(void *user, oriel_context *view, void *state,
                                   oriel_domain domain, int64_t time_ms)
{
    const trigger_def *def = ((const trigger *)user)->def;
    number *next = state;
    if (domain != def->domain) {
        return ORIEL_CONTINUE;
    }
    if (time_ms == view->last_ms) {
        return ORIEL_FIRE;
    }
    if (!next->is_set || next->value != time_ms) {
        return ORIEL_CONTINUE;
    }
    /* At the last watermark Flink fires a global window without end. oriel goes to its end. */
    if (is_global(view) && domain == ORIEL_EVENT_TIME && view->watermark_ms == ORIEL_TIME_MAX) {
        set_timer(view, domain, next, view->last_ms);
        return ORIEL_CONTINUE;
    }
    schedule(def, view, next, time_ms);
    return ORIEL_FIRE;
}

static void every_on_merge(void *user, oriel_context *view, void *state, void *const *replaced,
                           size_t count)
{
    number least = *(number *)state;
    for (size_t i = 0; i < count; i++) {
        const number *next = replaced[i];
        if (next->is_set && (!least.is_set || next->value < least.value)) {
            least = *next;
        }
    }
    if (least.is_set) {
        set_timer(view, ((const trigger *)user)->def->domain, state, least.value);
    }
}

static void every_clear(void *user, oriel_context *view, void *state)
{
    clear_timer(view, ((const trigger *)user)->def->domain, state);
}

/* ---- Count ---- */

static oriel_action count_on_element(void *user, oriel_context *view, void *state,
                                     const oriel_element *element)
{
    (void)view, (void)element;
    number *rows = state;
    *rows = (number){ori_add_saturating(rows->value, 1), true};
    if (rows->value < ((const trigger *)user)->def->amount) {
        return ORIEL_CONTINUE;
    }
    *rows = (number){0};
    return ORIEL_FIRE;
}

static void count_on_merge(void *user, oriel_context *view, void *state, void *const *replaced,
                           size_t count)
{
    (void)user, (void)view;
    number *rows = state;
    for (size_t i = 0; i < count; i++) {
        const number *more = replaced[i];
        *rows = (number){ori_add_saturating(rows->value, more->value), rows->is_set | more->is_set};
    }
}

static void forget_state(void *user, oriel_context *view, void *state)
{
    (void)view;
    ori_trigger_release(user, state);
}

/* ---- Delta. Its state is the reference row. ---- */

static oriel_action delta_on_element(void *user, oriel_context *view, void *state,
                                     const oriel_element *element)
{
    const trigger *self = user;
    oriel_value **reference = state;
    bool is_first = *reference == NULL;
    if (!is_first &&
        !(self->def->distance(self->def->user, *reference, element->row) > self->def->threshold)) {
        return ORIEL_CONTINUE;
    }
    ori_row_free(self->mem, *reference, self->input.count);
    *reference = ori_row_copy(self->mem, element->row, self->input.count);
    if (*reference == NULL) {
        ori_context_fail_nomem(view);
    }
    return is_first ? ORIEL_CONTINUE : ORIEL_FIRE;
}

static oriel_action never_on_element(void *user, oriel_context *view, void *state,
                                     const oriel_element *element)
{
    (void)user, (void)view, (void)state, (void)element;
    return ORIEL_CONTINUE;
}

/* ---- Purging. It has no state of its own. ---- */

static oriel_action purge_on_fire(oriel_action action)
{
    return action == ORIEL_FIRE ? ORIEL_FIRE_AND_PURGE : action;
}

static oriel_action purging_on_element(void *user, oriel_context *view, void *state,
                                       const oriel_element *element)
{
    const trigger *inner = ((const trigger *)user)->inner;
    return purge_on_fire(inner->ops.on_element(inner->user, view, state, element));
}

static oriel_action purging_on_timer(void *user, oriel_context *view, void *state,
                                     oriel_domain domain, int64_t time_ms)
{
    return purge_on_fire(
        ori_trigger_on_timer(((const trigger *)user)->inner, view, state, domain, time_ms));
}

static void purging_on_merge(void *user, oriel_context *view, void *state, void *const *replaced,
                             size_t count)
{
    const trigger *inner = ((const trigger *)user)->inner;
    inner->ops.on_merge(inner->user, view, state, replaced, count);
}

static void purging_clear(void *user, oriel_context *view, void *state)
{
    ori_trigger_clear(((const trigger *)user)->inner, view, state);
}

/* ---- Timeout. Its own state is the deadline. ---- */

static void timeout_clear(void *user, oriel_context *view, void *state)
{
    const trigger *inner = ((const trigger *)user)->inner;
    number *deadline = state;
    clear_timer(view, ORIEL_PROCESSING_TIME, deadline);
    ori_trigger_clear(inner, view, deadline + 1);
    ori_trigger_release(inner, deadline + 1);
}

static oriel_action timeout_on_element(void *user, oriel_context *view, void *state,
                                       const oriel_element *element)
{
    const trigger *self = user;
    number *deadline = state;
    oriel_action action =
        self->inner->ops.on_element(self->inner->user, view, deadline + 1, element);
    if ((action & ORIEL_FIRE) != 0) {
        timeout_clear(user, view, state);
        return action;
    }
    if ((self->def->flags & ORIEL_TIMEOUT_RESET) != 0) {
        clear_timer(view, ORIEL_PROCESSING_TIME, deadline);
    }
    if (!deadline->is_set) {
        set_timer(view, ORIEL_PROCESSING_TIME, deadline,
                  ori_add_saturating(view->clock_ms, self->def->amount));
    }
    return action;
}

static oriel_action timeout_on_timer(void *user, oriel_context *view, void *state,
                                     oriel_domain domain, int64_t time_ms)
{
    const trigger *self = user;
    oriel_action action =
        ori_trigger_on_timer(self->inner, view, (number *)state + 1, domain, time_ms);
    if ((self->def->flags & ORIEL_TIMEOUT_CLEAR) != 0) {
        timeout_clear(user, view, state);
    }
    return action | ORIEL_FIRE;
}

static const oriel_trigger_ops built_ins[] = {
    [TRIGGER_AT_END] = {.on_element = end_on_element,
                        .on_timer = end_on_timer,
                        .on_merge = end_on_merge,
                        .clear = end_clear},
    [TRIGGER_EVERY] = {.state_size = sizeof(number),
                       .on_element = every_on_element,
                       .on_timer = every_on_timer,
                       .on_merge = every_on_merge,
                       .clear = every_clear},
    [TRIGGER_COUNT] = {.state_size = sizeof(number),
                       .on_element = count_on_element,
                       .on_merge = count_on_merge,
                       .clear = forget_state},
    [TRIGGER_DELTA] = {.state_size = sizeof(oriel_value *),
                       .on_element = delta_on_element,
                       .clear = forget_state},
    [TRIGGER_NEVER] = {.on_element = never_on_element},
    [TRIGGER_PURGING] = {.on_element = purging_on_element,
                         .on_timer = purging_on_timer,
                         .on_merge = purging_on_merge,
                         .clear = purging_clear},
    [TRIGGER_TIMEOUT] = {.state_size = sizeof(number),
                         .on_element = timeout_on_element,
                         .on_timer = timeout_on_timer,
                         .clear = timeout_clear},
};

const trigger *ori_triggers_init(trigger *all, const definition *def, memory *mem)
{
    const trigger *inner = NULL;
    for (size_t i = 0; i < def->trigger_count; i++) {
        const trigger_def *one = &def->triggers[i];
        bool is_custom = one->kind == TRIGGER_CUSTOM;
        oriel_trigger_ops ops = is_custom ? one->ops : built_ins[one->kind];
        size_t own_size = ori_align8(ops.state_size);
        all[i] = (trigger){
            .ops = ops,
            .user = is_custom ? one->user : &all[i],
            .def = one,
            .inner = inner,
            .own_size = own_size,
            .state_size = own_size + (inner == NULL ? 0 : inner->state_size),
            .input = def->input,
            .mem = mem,
        };
        inner = &all[i];
    }
    return inner;
}

void ori_trigger_release(const trigger *t, void *state)
{
    for (char *own = state; t != NULL; own += t->own_size, t = t->inner) {
        if (t->def->kind == TRIGGER_CUSTOM) {
            ori_state_release(&t->def->state, own);
        } else if (t->def->kind == TRIGGER_DELTA) {
            ori_row_free(t->mem, *(oriel_value **)own, t->input.count);
        }
        memset(own, 0, t->own_size);
    }
}

void ori_trigger_save(const trigger *t, const void *state, wire_writer *out)
{
    for (const char *own = state; t != NULL; own += t->own_size, t = t->inner) {
        if (t->def->kind == TRIGGER_CUSTOM) {
            ori_state_save(&t->def->state, own, out);
            continue;
        }
        bool is_set = !ori_state_is_zero(own, t->own_size);
        ori_wire_put_count(out, is_set);
        if (is_set && t->def->kind == TRIGGER_DELTA) {
            ori_wire_put_row(out, *(oriel_value *const *)own, t->input.count);
        } else if (is_set) {
            ori_wire_put_integer(out, ((const number *)own)->value);
        }
    }
}

oriel_status ori_trigger_load(const trigger *t, void *state, wire_reader *in, oriel_value *row,
                              oriel_error *err)
{
    for (char *own = state; t != NULL; own += t->own_size, t = t->inner) {
        if (t->def->kind == TRIGGER_CUSTOM) {
            ORI_TRY(ori_state_load(&t->def->state, own, in, err));
        } else if (ori_wire_count(in) == 0 || !ori_wire_expect(in, t->own_size > 0)) {
            continue;
        } else if (t->def->kind == TRIGGER_DELTA) {
            ori_wire_row(in, t->input.fields, t->input.count, row);
            if ((*(oriel_value **)own = ori_row_copy(t->mem, row, t->input.count)) == NULL) {
                return ORIEL_ERR_NOMEM;
            }
        } else {
            *(number *)own = (number){ori_wire_integer(in), true};
        }
    }
    return ORIEL_OK;
}
