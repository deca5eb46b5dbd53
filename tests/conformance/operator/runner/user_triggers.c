#include "user_triggers.h"

#include "scenario.h"

/* ---- user-early: fires every so many elements, and at the end if any are unreported ---- */

static oriel_action early_on_element(void *user, oriel_context *context, void *state,
                                     const oriel_element *arrival)
{
    (void)arrival;
    const int64_t *most = user;
    int64_t *pending = state;
    if (++*pending >= *most || context->last_ms <= context->watermark_ms) {
        *pending = 0;
        return ORIEL_FIRE;
    }
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, context->last_ms);
    return ORIEL_CONTINUE;
}

static oriel_action early_on_timer(void *user, oriel_context *context, void *state,
                                   oriel_domain domain, int64_t time_ms)
{
    (void)user;
    int64_t *pending = state;
    if (domain != ORIEL_EVENT_TIME || time_ms != context->last_ms || *pending == 0) {
        return ORIEL_CONTINUE;
    }
    *pending = 0;
    return ORIEL_FIRE;
}

static void early_on_merge(void *user, oriel_context *context, void *state, void *const *replaced,
                           size_t replaced_count)
{
    (void)user, (void)context;
    int64_t *pending = state;
    for (size_t i = 0; i < replaced_count; i++) {
        *pending += *(const int64_t *)replaced[i];
    }
}

static void early_clear(void *user, oriel_context *context, void *state)
{
    (void)user;
    int64_t *pending = state;
    oriel_context_delete_timer(context, ORIEL_EVENT_TIME, context->last_ms);
    *pending = 0;
}

const oriel_trigger_ops early_trigger = {
    .size = sizeof early_trigger,
    .state_size = sizeof(int64_t),
    .on_element = early_on_element,
    .on_timer = early_on_timer,
    .on_merge = early_on_merge,
    .clear = early_clear,
};

/* ---- user-quiet: flushes the window once event time has been quiet; a zero discards it ---- */

typedef struct deadline {
    int64_t is_set;
    int64_t time_ms;
} deadline;

static void raise_deadline(deadline *d, int64_t time_ms)
{
    if (!d->is_set || time_ms > d->time_ms) {
        *d = (deadline){.is_set = true, .time_ms = time_ms};
    }
}

static oriel_action quiet_on_element(void *user, oriel_context *context, void *state,
                                     const oriel_element *arrival)
{
    const int64_t *delay_ms = user;
    deadline *d = state;
    if (arrival->row[VALUE].integer == 0) {
        return ORIEL_PURGE;
    }
    if (d->is_set) {
        oriel_context_delete_timer(context, ORIEL_EVENT_TIME, d->time_ms);
    }
    raise_deadline(d, wrapping_add(arrival->time_ms, *delay_ms));
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, d->time_ms);
    return ORIEL_CONTINUE;
}

static oriel_action quiet_on_timer(void *user, oriel_context *context, void *state,
                                   oriel_domain domain, int64_t time_ms)
{
    (void)user, (void)context;
    deadline *d = state;
    if (domain != ORIEL_EVENT_TIME || !d->is_set || time_ms != d->time_ms) {
        return ORIEL_CONTINUE;
    }
    *d = (deadline){0};
    return ORIEL_FIRE_AND_PURGE;
}

static void quiet_on_merge(void *user, oriel_context *context, void *state, void *const *replaced,
                           size_t replaced_count)
{
    (void)user;
    deadline *merged = state;
    for (size_t i = 0; i < replaced_count; i++) {
        const deadline *d = replaced[i];
        if (d->is_set) {
            raise_deadline(merged, d->time_ms);
        }
    }
    if (merged->is_set) {
        oriel_context_set_timer(context, ORIEL_EVENT_TIME, merged->time_ms);
    }
}

static void quiet_clear(void *user, oriel_context *context, void *state)
{
    (void)user;
    deadline *d = state;
    if (d->is_set) {
        oriel_context_delete_timer(context, ORIEL_EVENT_TIME, d->time_ms);
        *d = (deadline){0};
    }
}

const oriel_trigger_ops quiet_trigger = {
    .size = sizeof quiet_trigger,
    .state_size = sizeof(deadline),
    .on_element = quiet_on_element,
    .on_timer = quiet_on_timer,
    .on_merge = quiet_on_merge,
    .clear = quiet_clear,
};
