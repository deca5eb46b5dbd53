/*
 * A definition as text. A snapshot carries it, and is restored only under the same text, so these
 * spellings are part of the stored format. Columns go by position, so that they can be renamed.
 */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "window/aggregates/aggregate.h"
#include "window/definition.h"

ORI_PRINTF(2) static void say(wire_writer *out, const char *format, ...)
{
    char text[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ori_wire_put_raw(out, text, strlen(text));
}

static void say_column(wire_writer *out, const char *role, size_t column)
{
    if (column == TIMESTAMPS_COLUMN) {
        say(out, " timestamps");
    } else if (column != NO_COLUMN) {
        say(out, " %s %zu", role, column);
    }
}

/* In bits, because printing a double follows the locale. */
static void say_real(wire_writer *out, double real)
{
    say(out, " 0x%016" PRIx64, ori_real_bits(real));
}

static void say_types(wire_writer *out, schema rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        say(out, " %s", ori_type_name(rows.fields[i].type));
    }
}

static void say_state(wire_writer *out, const state_def *state)
{
    if (state->ops.save != NULL) {
        say(out, " (saved state)");
    } else {
        say(out, " (%zu bytes)", state->size);
    }
}

static const char *domain_name(oriel_domain domain)
{
    return domain == ORIEL_EVENT_TIME ? "event-time" : "processing-time";
}

static void say_windows(wire_writer *out, const definition *def)
{
    static const char *const names[] = {
        [WINDOWS_GRID] = "grid",     [WINDOWS_SESSIONS] = "sessions",
        [WINDOWS_GLOBAL] = "global", [WINDOWS_NUMBERED] = "numbered",
        [WINDOWS_CUSTOM] = "custom",
    };
    const windows_def *windows = &def->windows;
    say(out, "\nwindows: %s %s", domain_name(def->domain), names[windows->kind]);
    if (windows->kind == WINDOWS_GRID || windows->kind == WINDOWS_NUMBERED) {
        const grid *g = &windows->grid;
        say(out, " size %" PRId64 " period %" PRId64 " step %" PRId64 " offset %" PRId64, g->size,
            g->period, g->step, g->offset);
        if (g->in_months) {
            say(out, " in months%s, shifted %" PRId64, g->steps_in_months ? "" : " but the step",
                g->shift_ms);
        }
    } else if (windows->kind == WINDOWS_SESSIONS && windows->gap_column == NO_COLUMN) {
        say(out, " gap %" PRId64, windows->gap_ms);
    } else if (windows->kind == WINDOWS_SESSIONS) {
        say_column(out, "gap column", windows->gap_column);
    } else if (windows->assigner.merge != NULL) {
        say(out, " merging");
    }
    if (def->longest_session_ms != 0) {
        say(out, " at most %" PRId64, def->longest_session_ms);
    }
    if (def->fills) {
        say(out, " filled");
    }
    if (def->zone != NULL) {
        say(out, "\nzone: ");
        ori_wire_put_raw(out, def->zone->name, strlen(def->zone->name));
    }
}

static void say_trigger(wire_writer *out, const trigger_def *trigger)
{
    switch (trigger->kind) {
    case TRIGGER_AT_END:
        say(out, " %s end", domain_name(trigger->domain));
        break;
    case TRIGGER_EVERY:
        say(out, " %s every %" PRId64, domain_name(trigger->domain), trigger->amount);
        break;
    case TRIGGER_COUNT:
        say(out, " count %" PRId64, trigger->amount);
        break;
    case TRIGGER_DELTA:
        say(out, " delta");
        say_real(out, trigger->threshold);
        break;
    case TRIGGER_NEVER:
        say(out, " never");
        break;
    case TRIGGER_CUSTOM:
        say(out, " custom");
        say_state(out, &trigger->state);
        break;
    case TRIGGER_PURGING:
        say(out, " purging");
        break;
    case TRIGGER_TIMEOUT:
        say(out, " timeout %" PRId64 " flags %" PRIu64, trigger->amount, trigger->flags);
        break;
    }
}

static void say_evictor(wire_writer *out, const evictor_def *evictor)
{
    static const char *const names[] = {
        [EVICTOR_NONE] = "none",   [EVICTOR_COUNT] = "count",   [EVICTOR_TIME] = "time",
        [EVICTOR_DELTA] = "delta", [EVICTOR_CUSTOM] = "custom",
    };
    say(out, "\nevictor: %s", names[evictor->kind]);
    if (evictor->kind == EVICTOR_NONE || evictor->kind == EVICTOR_CUSTOM) {
        return;
    }
    if (evictor->kind == EVICTOR_DELTA) {
        say_real(out, evictor->threshold);
    } else {
        say(out, " %" PRId64, evictor->amount);
    }
    say(out, evictor->when == ORIEL_EVICT_BEFORE ? " before" : " after");
}

static void say_function(wire_writer *out, const definition *def)
{
    say(out, "\naggregates: %zu", def->aggregate_count);
    for (size_t i = 0; i < def->aggregate_count; i++) {
        const aggregate_def *aggregate = &def->aggregates[i];
        say(out, "\naggregate: %s", aggregate->kind->name);
        say_column(out, "of column", aggregate->column);
        if (aggregate->kind == &ori_approx_percentile) {
            say_real(out, aggregate->fraction);
        } else if (aggregate->kind == &ori_custom_aggregate) {
            say_state(out, &aggregate->state);
        }
        say(out, " giving");
        say_types(out, aggregate->results);
    }
    say(out, "\nwindow function:");
    if (def->window_function.ops.process == NULL) {
        say(out, " none");
        return;
    }
    say_state(out, &def->window_function.key_state);
    say_state(out, &def->window_function.window_state);
}

/* States go by name too: two of one type that swap places would swap their rows. */
static void say_states(wire_writer *out, const process_function_def *function)
{
    say(out, "\nstates: %zu", function->state_count);
    for (size_t i = 0; i < function->state_count; i++) {
        const keyed_state_def *state = &function->states[i];
        say(out, "\nstate: ");
        ori_wire_put_raw(out, state->name, strlen(state->name));
        say(out, ", a %s of", ori_state_kind_name(state->kind));
        say_types(out, state->rows);
    }
}

void ori_definition_describe(const definition *def, wire_writer *out)
{
    say(out, "input:");
    say_types(out, def->input);
    say(out, "\nkey:");
    for (size_t i = 0; i < def->key_count; i++) {
        say_column(out, "column", def->key_columns[i]);
    }
    say(out, "\nkey groups: %" PRIu32, def->group_count);
    say_column(out, "from column", def->group_column);
    say(out, "\ntime:");
    say_column(out, "column", def->time_column);
    if (ori_is_process_function(def)) {
        say_states(out, &def->process_function);
        return;
    }
    say_windows(out, def);
    say(out, "\nlateness: %" PRId64, def->lateness_ms + def->watermark_lag_ms);
    if (def->last_firing_only || def->watermark_lag_ms > 0) {
        say(out, def->last_firing_only ? " holding firings" : " waited out");
    }
    say(out, "\ntrigger:");
    for (size_t i = def->trigger_count; i-- > 0;) {
        say_trigger(out, &def->triggers[i]);
    }
    say_evictor(out, &def->evictor);
    say_function(out, def);
}
