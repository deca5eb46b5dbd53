#include "window_settings.h"

#include "values.h"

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

static oriel_status read_grid(const window_arguments *given, const argument *size,
                              window_settings *settings, oriel_error *err)
{
    ORI_TRY(read_duration(whole_of(size), LONGER_THAN_ZERO, &settings->size, err));
    ORI_TRY(read_optional_duration(&given->every, LONGER_THAN_ZERO, &settings->step, err));
    ORI_TRY(read_optional_duration(&given->offset, ANY_DURATION, &settings->offset_ms, err));
    if (settings->shape != SHAPE_TUMBLE && settings->step == 0) {
        return wrong_call(err, "%s needs --every STEP", size->name);
    }
    if (settings->shape == SHAPE_CUMULATE && settings->size % settings->step != 0) {
        return wrong_call(err, "--cumulate must be a multiple of --every");
    }
    bool hops = settings->shape == SHAPE_HOP;
    int64_t period_ms = hops ? settings->step : settings->size;
    if (settings->offset_ms <= -period_ms || settings->offset_ms >= period_ms) {
        return wrong_call(err, "--offset must be shorter than %s",
                          hops ? given->every.name : size->name);
    }
    return ORIEL_OK;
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
    if (has_grid) {
        return read_grid(given, shapes[shape], settings, err);
    }
    if (shape != SHAPE_COUNT) {
        return read_optional_duration(&given->session, LONGER_THAN_ZERO, &settings->size, err);
    }
    ORI_TRY(read_row_count(whole_of(&given->count), &settings->size, err));
    return is_given(&given->every) ? read_row_count(whole_of(&given->every), &settings->step, err)
                                   : ORIEL_OK;
}

static oriel_status name_option(oriel_status status, const argument *given, oriel_error *err)
{
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", given->name);
    }
    return status;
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

    time_zone zone = {0};
    if (is_given(&given->time_zone)) {
        ORI_TRY(name_option(ori_time_zone_find(given->time_zone.text.bytes, &zone, err),
                            &given->time_zone, err));
    }
    return name_option(
        ori_time_format_init(&settings->times, given->time_format.text.bytes, &zone, err),
        &given->time_format, err);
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

oriel_status window_settings_read(const window_arguments *given, window_settings *settings,
                                  oriel_error *err)
{
    *settings = (window_settings){0};
    ORI_TRY(read_shape(given, settings, err));
    ORI_TRY(read_time(given, settings, err));
    return read_lateness(given, settings, err);
}

void window_settings_describe(const window_settings *settings, const char *gap_column,
                              oriel_spec *spec)
{
    switch (settings->shape) {
    case SHAPE_TUMBLE:
        oriel_spec_tumbling(spec, settings->size, settings->offset_ms);
        break;
    case SHAPE_HOP:
        oriel_spec_sliding(spec, settings->size, settings->step, settings->offset_ms);
        break;
    case SHAPE_CUMULATE:
        oriel_spec_cumulating(spec, settings->size, settings->step, settings->offset_ms);
        break;
    case SHAPE_SESSION:
        oriel_spec_sessions(spec, settings->size);
        break;
    case SHAPE_DYNAMIC_SESSION:
        oriel_spec_dynamic_sessions(spec, gap_column);
        break;
    case SHAPE_COUNT:
        oriel_spec_count_windows(spec, settings->size, settings->step);
        break;
    case SHAPE_GLOBAL:
        oriel_spec_global(spec);
        break;
    }
    if (settings->in_processing_time && has_bounds(settings)) {
        oriel_spec_processing_time(spec);
    }
    oriel_spec_allowed_lateness(spec, settings->lateness_ms);
}
