#include "api/rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const oriel_field rig_fields[] = {
    {"key", ORIEL_TEXT}, {"time", ORIEL_TIMESTAMP}, {"value", ORIEL_INT64}};
const char *const strategies[] = {"general", "slices", "sessions", "counts"};

oriel_spec *keyed_spec(void)
{
    oriel_spec *spec = oriel_spec_new(rig_fields, COLUMN_COUNT, NULL);
    oriel_spec_key(spec, "key");
    oriel_spec_time(spec, "time");
    return spec;
}

oriel_spec *spec_for_strategy(const char *strategy)
{
    oriel_spec *spec = keyed_spec();
    if (strcmp(strategy, "sessions") == 0) {
        oriel_spec_sessions(spec, 10);
    } else if (strcmp(strategy, "counts") == 0) {
        oriel_spec_count_windows(spec, 2, 0);
    } else {
        oriel_spec_tumbling(spec, 10, 0);
    }
    oriel_spec_flags(spec, strcmp(strategy, "general") == 0 ? ORIEL_GENERAL_STRATEGY : 0);
    oriel_spec_aggregate(spec, ORIEL_SUM, "value", "sum");
    return spec;
}

static void write_cell(rig *r, size_t column, oriel_value value)
{
    size_t used = strlen(r->output);
    char *at = r->output + used;
    size_t room = sizeof r->output - used;
    const char *lead = column > 0 ? " " : used > 0 ? "; " : "";
    int length;
    if (value.type == ORIEL_INT64) {
        length = snprintf(at, room, "%s%" PRId64, lead, value.integer);
    } else if (value.type == ORIEL_DOUBLE) {
        length = snprintf(at, room, "%s%g", lead, value.real);
    } else if (value.type == ORIEL_TEXT && value.text.length > 0) {
        length = snprintf(at, room, "%s%.*s", lead, (int)value.text.length, value.text.bytes);
    } else {
        length = snprintf(at, room, "%s%s", lead, value.type == ORIEL_TEXT ? "''" : "NULL");
    }
    assert_true((size_t)length < room);
}

static oriel_status write_results(void *user, const oriel_batch *results)
{
    for (size_t row = 0; row < results->row_count; row++) {
        for (size_t column = 0; column < results->column_count; column++) {
            write_cell(user, column, oriel_batch_value(results, column, row));
        }
    }
    return ORIEL_OK;
}

static oriel_status write_late(void *user, const oriel_value *row)
{
    write_cell(user, 0, oriel_text_value("late", 4));
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        write_cell(user, column + 1, row[column]);
    }
    return ORIEL_OK;
}

oriel_window_sink rig_sink(rig *r)
{
    return (oriel_window_sink){sizeof(oriel_window_sink), r, write_results, write_late, NULL};
}

void rig_open(rig *r, oriel_spec *spec)
{
    r->spec = spec;
    r->output[0] = '\0';
    oriel_window_sink sink = rig_sink(r);
    if (oriel_window_new(spec, &sink, &r->window, &r->err) != ORIEL_OK) {
        fail_msg("%s", r->err.message);
    }
}

oriel_status rig_restore(rig *r, oriel_spec *spec, const oriel_text *pieces, size_t count)
{
    r->spec = spec;
    r->output[0] = '\0';
    oriel_window_sink sink = rig_sink(r);
    return oriel_window_restore(spec, &sink, pieces, count, &r->window, &r->err);
}

void rig_close(rig *r)
{
    oriel_window_free(r->window);
    oriel_spec_free(r->spec);
}

oriel_status rig_push(rig *r, const char *key, int64_t time_ms, int64_t value)
{
    const oriel_value row[] = {oriel_text_value(key, strlen(key)), oriel_int64_value(time_ms),
                               oriel_int64_value(value)};
    return oriel_window_push_row(r->window, row, &r->err);
}

static oriel_status keep_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    (void)group;
    saved *out = user;
    assert_true(length <= sizeof out->bytes - out->length);
    memcpy(out->bytes + out->length, bytes, length);
    out->length += length;
    out->section_ends[out->section_count++] = out->length;
    return ORIEL_OK;
}

void rig_save(rig *r, saved *out)
{
    out->length = out->section_count = 0;
    assert_int_equal(oriel_window_snapshot(r->window, keep_section, out, &r->err), ORIEL_OK);
}

oriel_window_stats rig_stats(const rig *r)
{
    oriel_window_stats stats = {.size = sizeof stats};
    oriel_window_get_stats(r->window, &stats);
    return stats;
}

static oriel_status restart(rig *r)
{
    static saved snapshot;
    rig_save(r, &snapshot);
    oriel_window_free(r->window);
    oriel_window_sink sink = rig_sink(r);
    return oriel_window_restore(r->spec, &sink, &(oriel_text){snapshot.bytes, snapshot.length}, 1,
                                &r->window, &r->err);
}

static oriel_status run_step(rig *r, const char *word, int64_t time_ms, int64_t value)
{
    if (strcmp(word, "watermark") == 0) {
        return oriel_window_advance_watermark(r->window, time_ms, &r->err);
    }
    if (strcmp(word, "end") == 0) {
        return oriel_window_advance_watermark(r->window, ORIEL_TIME_MAX, &r->err);
    }
    if (strcmp(word, "clock") == 0) {
        return oriel_window_advance_clock(r->window, time_ms, &r->err);
    }
    return strcmp(word, "restart") == 0 ? restart(r) : rig_push(r, word, time_ms, value);
}

oriel_status rig_play(rig *r, const char *script)
{
    oriel_status status = ORIEL_OK;
    while (status == ORIEL_OK && *script != '\0') {
        char word[64];
        size_t length = strcspn(script, " ;");
        (void)snprintf(word, sizeof word, "%.*s", (int)length, script);
        char *rest;
        int64_t time_ms = strtoll(script + length, &rest, 10);
        int64_t value = strtoll(rest, &rest, 10);
        status = run_step(r, word, time_ms, value);
        script = rest + strspn(rest, "; ");
    }
    return status;
}

static void emit_values(void *user, oriel_context *context, const oriel_element *elements,
                        size_t count)
{
    (void)user;
    char text[4096];
    size_t used = 0;
    for (size_t i = 0; i < count && used < sizeof text; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%" PRId64, i > 0 ? "," : "",
                                 elements[i].row[VALUE].integer);
    }
    assert_true(used < sizeof text);
    oriel_value list = oriel_text_value(text, used);
    oriel_context_emit(context, &list);
}

void list_values(oriel_spec *spec)
{
    const oriel_window_function_ops ops = {sizeof ops, &(oriel_field){"values", ORIEL_TEXT}, 1,
                                           .process = emit_values};
    oriel_spec_window_function(spec, &ops, NULL);
}
