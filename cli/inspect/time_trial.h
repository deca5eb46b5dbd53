/*
 * Tries a column as the event time. Its first values say how it might be read, and it is then
 * followed in each such way, since the input can be read only once.
 */
#ifndef ORIEL_CLI_INSPECT_TIME_TRIAL_H
#define ORIEL_CLI_INSPECT_TIME_TRIAL_H

#include "inspect/timeline.h"
#include "io/time_format.h"
#include "sql/pool.h"

enum {
    HELD_CELLS = 64,
    MOST_TIME_SAMPLES = 64,
    LONGEST_TIME_SAMPLE = 64,
    DATE_ORDER_COUNT = 3,
};

/* The first time of each shape, by which to tell whether SQL can read them all. */
typedef struct time_sample {
    char text[LONGEST_TIME_SAMPLE + 1];
    size_t length;
    int64_t time_ms;
} time_sample;

typedef struct time_reading {
    const char *spelling; /* as --time-format takes it, or NULL */
    time_format format;
    bool is_of_numbers;
    int64_t missing;     /* words such as NA */
    example unread;      /* any other text that is no time */
    date_orders doubted; /* of dates such as 01/02/2026, if its first values had none */
    time_sample samples[MOST_TIME_SAMPLES];
    size_t sample_count;
    bool lacks_samples; /* some time is like none of them */
    timeline times;
} time_reading;

/* What all the trials share. */
typedef struct trial_setting {
    pool *store;
    time_format format; /* for the column that the user has named; its zone and orders for all */
    const char *spelling;
    int64_t window_size_ms; /* or 0 */
} trial_setting;

/* Set the first two members and zero the rest. */
typedef struct time_trial {
    trial_setting *setting;
    bool is_named; /* by the user, so it is read whatever it looks like */
    bool has_begun;
    oriel_text held_texts[HELD_CELLS];
    row_place held_places[HELD_CELLS];
    size_t held_count;
    int64_t held_missing;
    time_reading *readings[DATE_ORDER_COUNT];
    size_t reading_count;
} time_trial;

/* These two are false without memory. */
bool time_trial_add(time_trial *trial, const cell_run *cells);
bool time_trial_end(time_trial *trial);

typedef struct trial_result {
    const time_reading *best; /* NULL if its first values were no times */
    date_orders rivals;       /* if several orders read it equally well and differently, those */
} trial_result;

trial_result time_trial_result(const time_trial *trial);

/* With either decimal mark. */
bool is_number(oriel_text text);

/* One order, as --date-order takes it. */
static inline const char *spell_order(date_orders order)
{
    return order == ORDER_DMY ? "dmy" : order == ORDER_MDY ? "mdy" : "ymd";
}

#endif
