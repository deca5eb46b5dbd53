/* The setters for triggers and evictors. */
#include <inttypes.h>

#include "window/spec/builder.h"

static void set_trigger(oriel_spec *spec, trigger_def trigger)
{
    if (ori_spec_is_good(spec)) {
        spec->def.triggers[0] = trigger;
        spec->def.trigger_count = 1;
    }
}

static void wrap_trigger(oriel_spec *spec, trigger_def wrapper)
{
    if (ori_spec_require(spec, spec->def.trigger_count > 0,
                         "purging and a timeout wrap a trigger: set that one first") &&
        ori_spec_require(spec, spec->def.trigger_count < MAX_TRIGGERS,
                         "a trigger can be wrapped at most %d times", MAX_TRIGGERS - 1)) {
        spec->def.triggers[spec->def.trigger_count++] = wrapper;
    }
}

static bool is_domain(oriel_spec *spec, oriel_domain domain)
{
    return ori_spec_require(spec, domain == ORIEL_EVENT_TIME || domain == ORIEL_PROCESSING_TIME,
                            "the trigger's time domain %d is unknown", (int)domain);
}

void oriel_spec_trigger_at_end(oriel_spec *spec, oriel_domain domain)
{
    if (is_domain(spec, domain)) {
        set_trigger(spec, (trigger_def){.kind = TRIGGER_AT_END, .domain = domain});
    }
}

/* As in Flink, an interval of 0 fails only when it is used. A negative one would never end. */
void oriel_spec_trigger_every(oriel_spec *spec, oriel_domain domain, int64_t interval_ms)
{
    if (is_domain(spec, domain) &&
        ori_spec_require(spec, interval_ms >= 0,
                         "the trigger's interval is %" PRId64 " ms, and must be positive",
                         interval_ms)) {
        set_trigger(spec,
                    (trigger_def){.kind = TRIGGER_EVERY, .domain = domain, .amount = interval_ms});
    }
}

void oriel_spec_trigger_count(oriel_spec *spec, int64_t rows)
{
    set_trigger(spec, (trigger_def){.kind = TRIGGER_COUNT, .amount = rows});
}

void oriel_spec_trigger_delta(oriel_spec *spec, double threshold, oriel_distance_fn distance,
                              void *user)
{
    if (ori_spec_require(spec, distance != NULL, "the delta trigger needs a distance function")) {
        set_trigger(spec, (trigger_def){.kind = TRIGGER_DELTA,
                                        .threshold = threshold,
                                        .distance = distance,
                                        .user = user});
    }
}

void oriel_spec_trigger_never(oriel_spec *spec)
{
    set_trigger(spec, (trigger_def){.kind = TRIGGER_NEVER});
}

void oriel_spec_custom_trigger(oriel_spec *spec, const oriel_trigger_ops *ops, void *user)
{
    trigger_def trigger = {.kind = TRIGGER_CUSTOM, .user = user};
    if (ori_spec_copy_ops(spec, &trigger.ops, sizeof *ops, ops, "oriel_trigger_ops") &&
        ori_spec_require(spec, trigger.ops.on_element != NULL,
                         "oriel_trigger_ops needs on_element") &&
        ori_spec_copy_state(spec, trigger.ops.state_size, trigger.ops.state_ops, user,
                            &trigger.state)) {
        set_trigger(spec, trigger);
    }
}

void oriel_spec_trigger_purging(oriel_spec *spec)
{
    wrap_trigger(spec, (trigger_def){.kind = TRIGGER_PURGING});
}

void oriel_spec_trigger_timeout(oriel_spec *spec, int64_t timeout_ms, uint64_t flags)
{
    uint64_t unknown = flags & ~(uint64_t)(ORIEL_TIMEOUT_RESET | ORIEL_TIMEOUT_CLEAR);
    if (ori_spec_require(spec, unknown == 0, "the timeout's flags 0x%" PRIx64 " are unknown",
                         unknown)) {
        wrap_trigger(spec,
                     (trigger_def){.kind = TRIGGER_TIMEOUT, .amount = timeout_ms, .flags = flags});
    }
}

static void set_evictor(oriel_spec *spec, evictor_def evictor)
{
    if (ori_spec_require(spec, spec->def.evictor.kind == EVICTOR_NONE,
                         "there can be one evictor, and sliding count windows have their own") &&
        ori_spec_require(spec,
                         evictor.kind == EVICTOR_CUSTOM || evictor.when == ORIEL_EVICT_BEFORE ||
                             evictor.when == ORIEL_EVICT_AFTER,
                         "an evictor runs at ORIEL_EVICT_BEFORE or ORIEL_EVICT_AFTER")) {
        spec->def.evictor = evictor;
    }
}

void oriel_spec_evict_count(oriel_spec *spec, int64_t rows, oriel_evict_when when)
{
    set_evictor(spec, (evictor_def){.kind = EVICTOR_COUNT, .when = when, .amount = rows});
}

void oriel_spec_evict_time(oriel_spec *spec, int64_t age_ms, oriel_evict_when when)
{
    set_evictor(spec, (evictor_def){.kind = EVICTOR_TIME, .when = when, .amount = age_ms});
}

void oriel_spec_evict_delta(oriel_spec *spec, double threshold, oriel_distance_fn distance,
                            void *user, oriel_evict_when when)
{
    if (ori_spec_require(spec, distance != NULL, "the delta evictor needs a distance function")) {
        set_evictor(spec, (evictor_def){.kind = EVICTOR_DELTA,
                                        .when = when,
                                        .threshold = threshold,
                                        .distance = distance,
                                        .user = user});
    }
}

void oriel_spec_custom_evictor(oriel_spec *spec, const oriel_evictor_ops *ops, void *user)
{
    evictor_def evictor = {.kind = EVICTOR_CUSTOM, .user = user};
    if (ori_spec_copy_ops(spec, &evictor.ops, sizeof *ops, ops, "oriel_evictor_ops")) {
        set_evictor(spec, evictor);
    }
}
