#include "window/early_trigger.h"

#include "base/time_math.h"

/* What has come since the window last fired. */
typedef struct backlog {
    int64_t rows;
    int64_t deadline_ms; /* 0 unless a timer is set for it */
} backlog;

static void forget(oriel_context *context, backlog *state)
{
    if (state->deadline_ms != 0) {
        oriel_context_delete_timer(context, ORIEL_PROCESSING_TIME, state->deadline_ms);
    }
    *state = (backlog){0};
}

static oriel_action fire(oriel_context *context, backlog *state)
{
    forget(context, state);
    return ORIEL_FIRE;
}

static bool has_ended(const early_trigger *trigger, const oriel_context *context)
{
    return trigger->end_domain == ORIEL_EVENT_TIME && context->last_ms <= context->watermark_ms;
}

/* Timers form a set, so a deadline at the window's end would take that timer with it when deleted.
 */
static void set_deadline(const early_trigger *trigger, oriel_context *context, backlog *state,
                         int64_t deadline_ms)
{
    if (trigger->end_domain == ORIEL_EVENT_TIME || deadline_ms < context->last_ms) {
        state->deadline_ms = deadline_ms;
        oriel_context_set_timer(context, ORIEL_PROCESSING_TIME, deadline_ms);
    }
}

static oriel_action on_element(void *user, oriel_context *context, void *bytes,
                               const oriel_element *element)
{
    (void)element;
    const early_trigger *trigger = user;
    backlog *state = bytes;
    if (has_ended(trigger, context)) {
        return fire(context, state);
    }
    if (state->rows++ == 0) {
        oriel_context_set_timer(context, trigger->end_domain, context->last_ms);
    }
    if (trigger->rows != 0 && state->rows >= trigger->rows) {
        return fire(context, state);
    }
    if (trigger->wait_ms != 0 && state->deadline_ms == 0) {
        set_deadline(trigger, context, state,
                     ori_add_saturating(context->clock_ms, trigger->wait_ms));
    }
    return ORIEL_CONTINUE;
}

static oriel_action on_timer(void *user, oriel_context *context, void *bytes, oriel_domain domain,
                             int64_t time_ms)
{
    const early_trigger *trigger = user;
    backlog *state = bytes;
    bool is_end = domain == trigger->end_domain && time_ms == context->last_ms;
    bool is_deadline = domain == ORIEL_PROCESSING_TIME && time_ms == state->deadline_ms;
    return is_end || is_deadline ? fire(context, state) : ORIEL_CONTINUE;
}

static void on_merge(void *user, oriel_context *context, void *bytes, void *const *replaced,
                     size_t replaced_count)
{
    const early_trigger *trigger = user;
    backlog *state = bytes;
    int64_t deadline_ms = ORIEL_TIME_MAX;
    for (size_t i = 0; i < replaced_count; i++) {
        const backlog *part = replaced[i];
        state->rows += part->rows;
        deadline_ms =
            part->deadline_ms != 0 ? ori_min(deadline_ms, part->deadline_ms) : deadline_ms;
    }
    if (deadline_ms != ORIEL_TIME_MAX) {
        set_deadline(trigger, context, state, deadline_ms);
    }
    if (!has_ended(trigger, context)) {
        oriel_context_set_timer(context, trigger->end_domain, context->last_ms);
    }
}

static void clear(void *user, oriel_context *context, void *bytes)
{
    const early_trigger *trigger = user;
    forget(context, bytes);
    oriel_context_delete_timer(context, trigger->end_domain, context->last_ms);
}

const oriel_trigger_ops early_trigger_ops = {
    .size = sizeof(oriel_trigger_ops),
    .state_size = sizeof(backlog),
    .on_element = on_element,
    .on_timer = on_timer,
    .on_merge = on_merge,
    .clear = clear,
};
