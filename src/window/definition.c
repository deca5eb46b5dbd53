#include "window/definition.h"

#include <inttypes.h>

#include "base/time_math.h"

enum {
    MOST_WINDOWS_OF_A_ROW = 10000000 /* Flink's limit */
};

static oriel_status refuse(oriel_error *err, const char *reason)
{
    return ori_fail(err, ORIEL_ERR_INVALID, "%s", reason);
}

bool ori_definition_has_default_trigger(const definition *def)
{
    return ori_windows_are_timed(&def->windows) && def->trigger_count == 1 &&
           def->triggers[0].kind == TRIGGER_AT_END && def->triggers[0].domain == def->domain;
}

static bool find_outer_windows(const definition *def, int64_t time_ms, oriel_span *first,
                               oriel_span *last)
{
    const windows_def *windows = &def->windows;
    if (windows->kind == WINDOWS_SESSIONS && windows->gap_column == NO_COLUMN) {
        const int64_t length_ms = def->longest_session_ms == 0
                                      ? windows->gap_ms
                                      : ori_min(windows->gap_ms, def->longest_session_ms);
        *first = *last = (oriel_span){time_ms, ori_add_saturating(time_ms, length_ms)};
        return true;
    }
    const grid *g = &windows->grid;
    return windows->kind == WINDOWS_GRID && time_ms >= g->lowest && time_ms <= g->highest &&
           ori_grid_first_open(g, time_ms, ORIEL_TIME_MIN, first) &&
           ori_grid_latest(g, time_ms, last);
}

bool ori_time_kept_until(const definition *def, local_clock *local, int64_t time_ms,
                         int64_t *first_ms, int64_t *last_ms)
{
    oriel_span first;
    oriel_span last;
    const int64_t lateness_ms = def->lateness_ms + def->watermark_lag_ms;
    if (def->domain != ORIEL_EVENT_TIME ||
        !find_outer_windows(def, def->zone == NULL ? time_ms : ori_local_time(local, time_ms),
                            &first, &last)) {
        *first_ms = *last_ms = ori_add_saturating(time_ms, lateness_ms);
        return false;
    }
    *first_ms = ori_add_saturating(first.end_ms - 1, lateness_ms);
    *last_ms = ori_add_saturating(last.end_ms - 1, lateness_ms);
    if (def->zone != NULL) {
        *first_ms = ori_instant_watermark(local, *first_ms);
        *last_ms = last.end_ms == first.end_ms ? *first_ms : ori_instant_watermark(local, *last_ms);
    }
    return true;
}

/* It counts as a global window that never fires, which no row can be wrong for. */
static oriel_status complete_process_function(definition *def, oriel_error *err)
{
    if (def->windows.kind != WINDOWS_UNSET || def->trigger_count > 0 ||
        def->evictor.kind != EVICTOR_NONE || def->aggregate_count > 0 ||
        def->window_function.ops.process != NULL) {
        return refuse(err, "a process function takes no windows, trigger, evictor or aggregate");
    }
    def->windows.kind = WINDOWS_GLOBAL;
    def->time_column = def->time_column == NO_COLUMN ? TIMESTAMPS_COLUMN : def->time_column;
    return ORIEL_OK;
}

static oriel_status complete_windows(definition *def, oriel_error *err)
{
    const windows_def *windows = &def->windows;
    if (windows->kind == WINDOWS_UNSET) {
        return refuse(err, "no windows are chosen: call oriel_spec_tumbling or one of its kind");
    }
    if (!ori_windows_are_timed(windows)) {
        def->domain = ORIEL_PROCESSING_TIME;
        def->zone = NULL;
    }
    if (def->domain == ORIEL_PROCESSING_TIME) {
        def->lateness_ms = 0;
    } else if (def->time_column == NO_COLUMN) {
        return refuse(err, "time windows need oriel_spec_time or oriel_spec_processing_time");
    }
    int64_t overlap = windows->kind == WINDOWS_GRID ? ori_grid_overlap(&windows->grid) : 1;
    if (def->domain == ORIEL_EVENT_TIME && overlap > MOST_WINDOWS_OF_A_ROW) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "each row would be in %" PRId64 " windows; the limit is %d", overlap,
                        MOST_WINDOWS_OF_A_ROW);
    }
    return ORIEL_OK;
}

static oriel_status check_extensions(const definition *def, oriel_error *err)
{
    if (def->longest_session_ms != 0 && def->windows.kind != WINDOWS_SESSIONS) {
        return refuse(err, "oriel_spec_max_session goes only with sessions");
    }
    if (!def->fills) {
        return ORIEL_OK;
    }
    if (def->windows.kind != WINDOWS_GRID || def->domain != ORIEL_EVENT_TIME) {
        return refuse(err,
                      "only tumbling, sliding and cumulating windows in event time can be filled");
    }
    if (def->window_function.ops.process != NULL) {
        return refuse(err,
                      "a window function does not run for empty windows, so they cannot be filled");
    }
    if (def->lateness_ms > FURTHEST_FILLED_MS) {
        return refuse(err, "the allowed lateness of windows that are filled is at most 2^61 ms");
    }
    return ORIEL_OK;
}

static const char *why_trigger_cannot_merge(const trigger_def *trigger)
{
    switch (trigger->kind) {
    case TRIGGER_DELTA:
        return "the delta trigger";
    case TRIGGER_NEVER:
        return "the trigger that never fires";
    case TRIGGER_TIMEOUT:
        return "a trigger with a timeout";
    case TRIGGER_CUSTOM:
        return trigger->ops.on_merge == NULL ? "a trigger without on_merge" : NULL;
    default:
        return NULL;
    }
}

static oriel_status complete_trigger(definition *def, oriel_error *err)
{
    if (def->windows.kind == WINDOWS_NUMBERED && def->trigger_count > 0) {
        return refuse(err, "numbered windows fire when they are full, and take no trigger");
    }
    bool is_timed = ori_windows_are_timed(&def->windows);
    if (def->trigger_count == 0) {
        def->triggers[def->trigger_count++] =
            (trigger_def){.kind = is_timed ? TRIGGER_AT_END : TRIGGER_NEVER, .domain = def->domain};
    }
    const trigger_def *core = &def->triggers[0];
    if (core->kind == TRIGGER_AT_END && core->domain == ORIEL_PROCESSING_TIME && !is_timed) {
        return refuse(err, "the clock never reaches the end of the global window");
    }
    if (core->kind == TRIGGER_EVERY && core->domain == ORIEL_EVENT_TIME &&
        def->time_column == NO_COLUMN) {
        return refuse(err, "a trigger that repeats in event time needs a time column");
    }
    for (size_t i = 0; i < def->trigger_count && ori_windows_merge(&def->windows); i++) {
        const char *name = why_trigger_cannot_merge(&def->triggers[i]);
        if (name != NULL) {
            return ori_fail(err, ORIEL_ERR_INVALID, "sessions merge, and %s cannot", name);
        }
    }
    return ORIEL_OK;
}

static oriel_status check_function(const definition *def, oriel_error *err)
{
    /* With an evictor it is the stored rows that merge. */
    if (!ori_windows_merge(&def->windows) || def->evictor.kind != EVICTOR_NONE) {
        return ORIEL_OK;
    }
    for (size_t i = 0; i < def->aggregate_count; i++) {
        if (!def->aggregates[i].can_merge) {
            return refuse(err, "sessions merge, and a fold or an aggregate without merge cannot");
        }
    }
    return ORIEL_OK;
}

static oriel_status complete_key_groups(definition *def, oriel_error *err)
{
    if (def->owned_group_count == 0) {
        def->owned_group_count = def->group_count;
    }
    if ((uint64_t)def->first_owned_group + def->owned_group_count > def->group_count) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "cannot own %" PRIu32 " key groups from %" PRIu32 " on: there are %" PRIu32,
                        def->owned_group_count, def->first_owned_group, def->group_count);
    }
    def->key_columns[def->key_count] = def->group_column;
    return ORIEL_OK;
}

static void simplify_last_firing(definition *def)
{
    bool fires_at_end = ori_definition_has_default_trigger(def);
    if (def->windows.is_counted || (fires_at_end && def->lateness_ms == 0)) {
        def->last_firing_only = false;
    }
    if (def->last_firing_only && fires_at_end && def->evictor.kind == EVICTOR_NONE &&
        !def->keep_firing_kinds) {
        def->watermark_lag_ms = def->lateness_ms;
        def->lateness_ms = 0;
        def->last_firing_only = false;
    }
}

oriel_status ori_definition_complete(definition *def, oriel_error *err)
{
    if (ori_is_process_function(def)) {
        ORI_TRY(complete_process_function(def, err));
    }
    ORI_TRY(complete_windows(def, err));
    ORI_TRY(check_extensions(def, err));
    ORI_TRY(complete_trigger(def, err));
    ORI_TRY(check_function(def, err));
    ORI_TRY(complete_key_groups(def, err));
    simplify_last_firing(def);
    return ORIEL_OK;
}
