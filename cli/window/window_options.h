/* The options of `oriel window`, as they were typed. */
#ifndef ORIEL_CLI_WINDOW_OPTIONS_H
#define ORIEL_CLI_WINDOW_OPTIONS_H

#include "files/inputs.h"
#include "run.h"

typedef struct window_arguments {
    input_arguments input;
    argument where;

    argument time;
    argument ingestion_time;
    argument processing_time;
    argument time_format;
    argument time_zone;

    argument key;
    argument tumble;
    argument hop;
    argument cumulate;
    argument session;
    argument session_gap_from;
    argument count;
    argument global;
    argument every;
    argument offset;
    argument trigger;
    argument evict;

    argument delay;
    argument allowed_lateness;

    argument agg;
    argument firing;
    argument final;

    argument fill;
    argument max_session;
    argument max_fill;

    run_arguments run;
} window_arguments;

/* They fill a window_arguments. */
extern const option_group window_option_groups[];

void window_print_help(void);

#endif
