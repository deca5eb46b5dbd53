#include "definition.h"

#include <math.h>

#include "functions.h"
#include "user_triggers.h"

static const oriel_field input_fields[INPUT_COLUMNS] = {
    [KEY] = {"key", ORIEL_INT64},     [TIME] = {"time", ORIEL_TIMESTAMP},
    [VALUE] = {"value", ORIEL_INT64}, [GAP] = {"gap", ORIEL_INT64},
    [LINE] = {"line", ORIEL_INT64},
};

static double value_distance(void *user, const oriel_value *a, const oriel_value *b)
{
    (void)user;
    return fabs((double)a[VALUE].integer - (double)b[VALUE].integer);
}

static void define_domain(definition *d, words *w)
{
    d->has_bounds = true;
    if (words_either(w, "processing", "event")) {
        oriel_spec_processing_time(d->spec);
    }
}

static void define_assigner(definition *d, words w)
{
    if (words_take(&w, "tumbling")) {
        define_domain(d, &w);
        int64_t size_ms = words_number(&w);
        oriel_spec_tumbling(d->spec, size_ms, words_number(&w));
    } else if (words_take(&w, "sliding")) {
        define_domain(d, &w);
        int64_t size_ms = words_number(&w);
        int64_t slide_ms = words_number(&w);
        oriel_spec_sliding(d->spec, size_ms, slide_ms, words_number(&w));
    } else if (words_take(&w, "session")) {
        define_domain(d, &w);
        d->sessions = true;
        oriel_spec_sessions(d->spec, words_number(&w));
    } else if (words_take(&w, "dynamic-session")) {
        define_domain(d, &w);
        d->sessions = true;
        oriel_spec_dynamic_sessions(d->spec, "gap");
    } else if (words_take(&w, "global")) {
        oriel_spec_global(d->spec);
    } else {
        bool sliding = words_either(&w, "count-sliding", "count-tumbling");
        int64_t size = words_number(&w);
        oriel_spec_count_windows(d->spec, size, sliding ? words_number(&w) : 0);
    }
}

static void define_plain_trigger(definition *d, words w)
{
    if (words_take(&w, "event-time") || words_take(&w, "end-of-stream")) {
        oriel_spec_trigger_at_end(d->spec, ORIEL_EVENT_TIME);
    } else if (words_take(&w, "processing-time")) {
        oriel_spec_trigger_at_end(d->spec, ORIEL_PROCESSING_TIME);
    } else if (words_take(&w, "continuous-event-time")) {
        oriel_spec_trigger_every(d->spec, ORIEL_EVENT_TIME, words_number(&w));
    } else if (words_take(&w, "continuous-processing-time")) {
        oriel_spec_trigger_every(d->spec, ORIEL_PROCESSING_TIME, words_number(&w));
    } else if (words_take(&w, "count")) {
        oriel_spec_trigger_count(d->spec, words_number(&w));
    } else if (words_take(&w, "delta")) {
        oriel_spec_trigger_delta(d->spec, (double)words_number(&w), value_distance, NULL);
    } else if (words_take(&w, "never")) {
        oriel_spec_trigger_never(d->spec);
    } else {
        bool early = words_either(&w, "user-early", "user-quiet");
        d->trigger_argument = words_number(&w);
        oriel_spec_custom_trigger(d->spec, early ? &early_trigger : &quiet_trigger,
                                  &d->trigger_argument);
    }
}

/* The format names a wrapper before what it wraps, and the spec takes it after. */
static void define_trigger(definition *d, words w)
{
    if (words_take(&w, "purging")) {
        define_trigger(d, w);
        oriel_spec_trigger_purging(d->spec);
    } else if (words_take(&w, "timeout")) {
        int64_t timeout_ms = words_number(&w);
        unsigned flags = words_either(&w, "reset", "no-reset") ? ORIEL_TIMEOUT_RESET : 0;
        flags |= words_either(&w, "clear", "no-clear") ? ORIEL_TIMEOUT_CLEAR : 0;
        define_trigger(d, w);
        oriel_spec_trigger_timeout(d->spec, timeout_ms, flags);
    } else {
        define_plain_trigger(d, w);
    }
}

static oriel_evict_when read_when(words *w)
{
    return words_either(w, "before", "after") ? ORIEL_EVICT_BEFORE : ORIEL_EVICT_AFTER;
}

static void define_evictor(definition *d, words w)
{
    if (words_take(&w, "count")) {
        int64_t rows = words_number(&w);
        oriel_spec_evict_count(d->spec, rows, read_when(&w));
    } else if (words_take(&w, "time")) {
        int64_t age_ms = words_number(&w);
        oriel_spec_evict_time(d->spec, age_ms, read_when(&w));
    } else if (words_either(&w, "delta", "none")) {
        double threshold = (double)words_number(&w);
        oriel_spec_evict_delta(d->spec, threshold, value_distance, NULL, read_when(&w));
    }
}

void define(definition *d, const scenario_header *header, const oriel_allocator *allocator)
{
    scenario_header h = *header;
    *d = (definition){
        .spec = oriel_spec_new(input_fields, INPUT_COLUMNS, allocator),
        .keyed = words_either(&h.stream, "keyed", "all"),
        .late_output = words_either(&h.late_output, "on", "off"),
    };
    if (d->keyed) {
        oriel_spec_key(d->spec, "key");
    }
    /* Triggers and evictors may read an element's time even where the assigner does not. */
    oriel_spec_time(d->spec, "time");
    define_assigner(d, h.assigner);
    if (!words_take(&h.trigger, "default")) {
        define_trigger(d, h.trigger);
    }
    define_evictor(d, h.evictor);
    oriel_spec_allowed_lateness(d->spec, words_number(&h.lateness));
    define_function(d, h.function);
}
