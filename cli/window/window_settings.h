/* What the Time, Window and Lateness options mean, once they are known to go together. */
#ifndef ORIEL_CLI_WINDOW_SETTINGS_H
#define ORIEL_CLI_WINDOW_SETTINGS_H

#include <oriel/window.h>

#include "window/window_options.h"

typedef enum window_shape {
    SHAPE_TUMBLE,
    SHAPE_HOP,
    SHAPE_CUMULATE,
    SHAPE_SESSION,
    SHAPE_DYNAMIC_SESSION,
    SHAPE_COUNT,
    SHAPE_GLOBAL,
} window_shape;

typedef struct window_settings {
    window_shape shape;
    oriel_interval size; /* these three are of tumbling, hopping and cumulating windows */
    oriel_interval step;
    oriel_interval offset;
    bool fills;
    int64_t most_filled; /* 0 for the default */

    int64_t gap_ms;
    int64_t longest_session_ms; /* 0 for no limit */

    int64_t rows;      /* of a count window */
    int64_t step_rows; /* 0 for none */

    time_source time;
    bool in_processing_time;
    time_format times; /* with the zone */
    const char *zone_name;

    bool has_delay;
    int64_t delay_ms;
    int64_t lateness_ms;
} window_settings;

oriel_status window_settings_read(const window_arguments *given, window_settings *settings,
                                  oriel_error *err);

/* Whether the windows have a start and an end. */
static inline bool has_bounds(const window_settings *settings)
{
    return settings->shape != SHAPE_COUNT && settings->shape != SHAPE_GLOBAL;
}

/* Sets the windows and their lateness. The column is that of SHAPE_DYNAMIC_SESSION. */
void window_settings_describe(const window_settings *settings, const char *gap_column,
                              oriel_spec *spec);

/* Adds the remedy to a failure that one of these settings caused. */
void window_settings_explain(const window_settings *settings, oriel_status status,
                             oriel_error *err);

#endif
