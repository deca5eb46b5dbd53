/*
 * A trigger, ready to run. The built-in ones are written on the same interface as a user's. A
 * wrapper's state comes first, and that of the trigger it wraps follows.
 */
#ifndef ORIEL_WINDOW_GENERAL_TRIGGER_H
#define ORIEL_WINDOW_GENERAL_TRIGGER_H

#include "window/context.h"
#include "window/definition.h"

typedef struct trigger {
    oriel_trigger_ops ops;
    void *user; /* the trigger itself, if it is built in */
    const trigger_def *def;
    const struct trigger *inner;
    size_t own_size;
    size_t state_size; /* with the inner triggers' */
    schema input;
    memory *mem;
} trigger;

/* Fills `all` from the definition, and returns the outermost. */
const trigger *ori_triggers_init(trigger *all, const definition *def, memory *mem);

static inline oriel_action ori_trigger_on_timer(const trigger *t, oriel_context *view, void *state,
                                                oriel_domain domain, int64_t time_ms)
{
    return t->ops.on_timer == NULL ? ORIEL_CONTINUE
                                   : t->ops.on_timer(t->user, view, state, domain, time_ms);
}

static inline void ori_trigger_clear(const trigger *t, oriel_context *view, void *state)
{
    if (t->ops.clear != NULL) {
        t->ops.clear(t->user, view, state);
    }
}

/* Leaves zeros. */
void ori_trigger_release(const trigger *t, void *state);

void ori_trigger_save(const trigger *t, const void *state, wire_writer *out);

/* `row` is room for an input row. */
oriel_status ori_trigger_load(const trigger *t, void *state, wire_reader *in, oriel_value *row,
                              oriel_error *err);

/* oriel_context_set_timer without its checks and dispatch, since it runs for every row. */
void ori_trigger_set_timer(oriel_context *view, oriel_domain domain, int64_t time_ms);

#endif
