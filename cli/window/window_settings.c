#include "window/window_settings.h"

#include "base/dates.h"
#include "options/values.h"
#include "window/grid.h"
#include "window/spec_internal.h"

/* Finds which of these options was given, and leaves *chosen at `count` if none was. */
static oriel_status choose(const argument *const *rivals, size_t count, size_t *chosen,
                           oriel_error *err)
{
    *chosen = count;
    for (size_t i = 0; i < count; i++) {
        if (is_given(rivals[i]) && *chosen < count) {
            return wrong_call(err, "choose one of %s and %s", rivals[*chosen]->name,
                              rivals[i]->name);
        }
        *chosen = is_given(rivals[i]) ? i : *chosen;
    }
    return ORIEL_OK;
}

static bool is_shorter(int64_t offset, int64_t period)
{
    return offset > -period && offset < period;
}

/* `period` is the option that gives the time from one window's start to the next. */
static oriel_status check_even_grid(const window_settings *settings, const argument *size,
                                    const argument *period, oriel_error *err)
{
    if (settings->step.months != 0 || settings->offset.months != 0) {
        return wrong_call(err, "%s may have months or years only if %s has them",
                          settings->step.months != 0 ? "--every" : "--offset", size->name);
    }
    if (settings->shape == SHAPE_CUMULATE && settings->size.ms % settings->step.ms != 0) {
        return wrong_call(err, "--cumulate must be a multiple of --every");
    }
    return is_shorter(settings->offset.ms, period == size ? settings->size.ms : settings->step.ms)
               ? ORIEL_OK
               : wrong_call(err, "--offset must be shorter than %s", period->name);
}

static oriel_status check_monthly_grid(const window_settings *settings, const argument *size,
                                       const argument *period, oriel_error *err)
{
    const oriel_interval step = settings->step;
    if (settings->shape == SHAPE_HOP && step.months == 0) {
        return wrong_call(err, "--hop in months or years needs --every in months or years; to move "
                               "by days, give the size in days, such as 30d");
    }
    if (settings->shape == SHAPE_CUMULATE &&
        (step.months == 0 ? DAY_MS % step.ms : settings->size.months % step.months) != 0) {
        return wrong_call(err, "--cumulate must be a multiple of --every, which for months means "
                               "months, a day, or an even part of a day");
    }
    if (!is_shorter(settings->offset.months,
                    period == size ? settings->size.months : step.months)) {
        return wrong_call(err, "--offset must be shorter than %s", period->name);
    }
    return is_shorter(settings->offset.ms, SHORTEST_MONTH_DAYS * DAY_MS)
               ? ORIEL_OK
               : wrong_call(err,
                            "--offset may have months, and then less than %dd, since every "
                            "month must have the day on which its window starts",
                            SHORTEST_MONTH_DAYS);
}

static oriel_status read_length(const argument *given, oriel_interval *length, oriel_error *err)
{
    ORI_TRY(read_interval(whole_of(given), LONGER_THAN_ZERO, length, err));
    if (length->months > MOST_GRID_MONTHS) {
        return wrong_call(err, "%s is at most %dy", given->name, MOST_GRID_MONTHS / 12);
    }
    return length->months != 0 && length->ms != 0
               ? wrong_call(err, "%s cannot mix months or years with shorter units", given->name)
               : ORIEL_OK;
}

static oriel_status read_grid(const window_arguments *given, const argument *size,
                              window_settings *settings, oriel_error *err)
{
    ORI_TRY(read_length(size, &settings->size, err));
    if (settings->shape != SHAPE_TUMBLE) {
        ORI_TRY(is_given(&given->every) ? read_length(&given->every, &settings->step, err)
                                        : wrong_call(err, "%s needs --every STEP", size->name));
    }
    if (is_given(&given->offset)) {
        ORI_TRY(read_interval(whole_of(&given->offset), ANY_DURATION, &settings->offset, err));
    }
    const argument *period = settings->shape == SHAPE_HOP ? &given->every : size;
    return settings->size.months == 0 ? check_even_grid(settings, size, period, err)
                                      : check_monthly_grid(settings, size, period, err);
}

static oriel_status read_shape(const window_arguments *given, window_settings *settings,
                               oriel_error *err)
{
    const argument *const shapes[] = {
        [SHAPE_TUMBLE] = &given->tumble,
        [SHAPE_HOP] = &given->hop,
        [SHAPE_CUMULATE] = &given->cumulate,
        [SHAPE_SESSION] = &given->session,
        [SHAPE_DYNAMIC_SESSION] = &given->session_gap_from,
        [SHAPE_COUNT] = &given->count,
        [SHAPE_GLOBAL] = &given->global,
    };
    size_t shape;
    ORI_TRY(choose(shapes, ORI_COUNT(shapes), &shape, err));
    if (shape == ORI_COUNT(shapes)) {
        return wrong_call(err, "choose a window: --tumble, --hop, --cumulate, --session, "
                               "--session-gap-from, --count or --global; see --help");
    }
    settings->shape = (window_shape)shape;
    bool steps = shape == SHAPE_HOP || shape == SHAPE_CUMULATE;
    bool has_grid = steps || shape == SHAPE_TUMBLE;
    ORI_TRY(allow_only(&given->every, steps || shape == SHAPE_COUNT, "--hop, --cumulate or --count",
                       err));
    ORI_TRY(allow_only(&given->offset, has_grid, "--tumble, --hop or --cumulate", err));
    ORI_TRY(allow_only(&given->fill, has_grid, "--tumble, --hop or --cumulate", err));
    ORI_TRY(allow_only(&given->max_session,
                       shape == SHAPE_SESSION || shape == SHAPE_DYNAMIC_SESSION,
                       "--session or --session-gap-from", err));
    if (has_grid) {
        return read_grid(given, shapes[shape], settings, err);
    }
    if (shape != SHAPE_COUNT) {
        ORI_TRY(read_optional_duration(&given->max_session, LONGER_THAN_ZERO,
                                       &settings->longest_session_ms, err));
        return read_optional_duration(&given->session, LONGER_THAN_ZERO, &settings->gap_ms, err);
    }
    ORI_TRY(read_row_count(whole_of(&given->count), &settings->rows, err));
    return is_given(&given->every)
               ? read_row_count(whole_of(&given->every), &settings->step_rows, err)
               : ORIEL_OK;
}

static oriel_status read_time(const window_arguments *given, window_settings *settings,
                              oriel_error *err)
{
    const argument *const times[] = {&given->time, &given->ingestion_time, &given->processing_time};
    size_t chosen;
    ORI_TRY(choose(times, ORI_COUNT(times), &chosen, err));
    if (chosen == ORI_COUNT(times) && has_bounds(settings)) {
        return wrong_call(err, "these windows need a time: --time COLUMN, --ingestion-time or "
                               "--processing-time");
    }
    settings->time = is_given(&given->time)             ? TIME_COLUMN
                     : is_given(&given->ingestion_time) ? TIME_INGESTION
                                                        : TIME_NONE;
    settings->in_processing_time = is_given(&given->processing_time);
    ORI_TRY(allow_only(&given->time_format, is_given(&given->time), "--time", err));

    settings->zone_name = given->time_zone.text.bytes;
    return read_time_format(&given->time_format, &given->time_zone, &settings->times, err);
}

static oriel_status read_lateness(const window_arguments *given, window_settings *settings,
                                  oriel_error *err)
{
    bool has_time = settings->time != TIME_NONE;
    ORI_TRY(allow_only(&given->delay, has_time, "--time or --ingestion-time", err));
    ORI_TRY(allow_only(&given->allowed_lateness, has_time, "--time or --ingestion-time", err));
    ORI_TRY(allow_only(&given->run.max_jump, settings->time == TIME_COLUMN, "--time", err));
    settings->has_delay = is_given(&given->delay);
    ORI_TRY(allow_only(&given->run.advance_after,
                       settings->has_delay || settings->time == TIME_INGESTION,
                       "--delay, without which windows close only at the end of the input", err));
    ORI_TRY(read_optional_duration(&given->delay, ZERO_OR_LONGER, &settings->delay_ms, err));
    return read_optional_duration(&given->allowed_lateness, ZERO_OR_LONGER, &settings->lateness_ms,
                                  err);
}

static oriel_status read_filling(const window_arguments *given, window_settings *settings,
                                 oriel_error *err)
{
    settings->fills = is_given(&given->fill);
    ORI_TRY(
        allow_only(&given->fill, settings->time != TIME_NONE, "--time or --ingestion-time", err));
    ORI_TRY(allow_only(&given->max_fill, settings->fills, "--fill", err));
    return is_given(&given->max_fill)
               ? read_count(whole_of(&given->max_fill), "a number of windows, from 1 up",
                            &settings->most_filled, err)
               : ORIEL_OK;
}

oriel_status window_settings_read(const window_arguments *given, window_settings *settings,
                                  oriel_error *err)
{
    *settings = (window_settings){0};
    ORI_TRY(read_shape(given, settings, err));
    ORI_TRY(read_time(given, settings, err));
    ORI_TRY(read_filling(given, settings, err));
    return read_lateness(given, settings, err);
}

void window_settings_describe(const window_settings *settings, const char *gap_column,
                              oriel_spec *spec)
{
    switch (settings->shape) {
    case SHAPE_TUMBLE:
        oriel_spec_calendar_tumbling(spec, settings->size, settings->offset);
        break;
    case SHAPE_HOP:
        oriel_spec_calendar_sliding(spec, settings->size, settings->step, settings->offset);
        break;
    case SHAPE_CUMULATE:
        oriel_spec_calendar_cumulating(spec, settings->size, settings->step, settings->offset);
        break;
    case SHAPE_SESSION:
        oriel_spec_sessions(spec, settings->gap_ms);
        break;
    case SHAPE_DYNAMIC_SESSION:
        oriel_spec_dynamic_sessions(spec, gap_column);
        break;
    case SHAPE_COUNT:
        oriel_spec_count_windows(spec, settings->rows, settings->step_rows);
        break;
    case SHAPE_GLOBAL:
        oriel_spec_global(spec);
        break;
    }
    if (settings->in_processing_time && has_bounds(settings)) {
        oriel_spec_processing_time(spec);
    }
    oriel_spec_allowed_lateness(spec, settings->lateness_ms);
    if (!ori_time_zone_is_utc(&settings->times.zone)) {
        const oriel_zone zone =
            ori_time_zone_for_windows(&settings->times.zone, settings->zone_name);
        oriel_spec_time_zone(spec, &zone);
        ori_spec_keep_local_bounds(spec);
    }
    if (settings->fills) {
        oriel_spec_fill(spec, settings->most_filled);
    }
    if (settings->longest_session_ms != 0) {
        oriel_spec_max_session(spec, settings->longest_session_ms);
    }
}

void window_settings_explain(const window_settings *settings, oriel_status status, oriel_error *err)
{
    if (status == ORIEL_ERR_LIMIT) {
        const oriel_error found = *err;
        (void)ori_fail(
            err, status,
            "--fill: %s. If a time is wrong, leave its row out: with --where if it is too "
            "old, or --max-jump if it is too new. If not, raise --max-fill%s",
            found.message,
            settings->has_delay ? "" : ", or give --delay so that windows close one by one");
    }
}
