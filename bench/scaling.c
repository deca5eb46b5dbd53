/* Measures how the operator's time and memory depend on its windows. Prints one line of JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum {
    EVENTS_PER_MS = 10,
    HIGHEST_PRICE = 1000,
    /* Nearly every key has events in every slide, so size / slide hardly changes the number of
     * results. */
    OVERLAP_KEYS = 100,
    SLIDE_MS = 100,
    EVENTS_PER_PASSING_KEY = 4,
    CHURN_WINDOW_MS = 5000,
};

typedef struct job {
    oriel_spec *spec;
    events events;
    int64_t price_sum;
    int64_t windows_per_event;
    uint64_t dice;
} job;

static void add_event(job *j, int64_t key)
{
    int64_t price = 1 + (int64_t)(next_random(&j->dice) % HIGHEST_PRICE);
    events_add(&j->events, (int64_t)j->events.count / EVENTS_PER_MS, key, price);
    j->price_sum += price;
}

static void define_overlap(job *j, size_t size_per_slide, size_t event_count)
{
    j->windows_per_event = (int64_t)size_per_slide;
    oriel_spec_sliding(j->spec, j->windows_per_event * SLIDE_MS, SLIDE_MS, 0);
    for (size_t i = 0; i < event_count; i++) {
        add_event(j, (int64_t)(next_random(&j->dice) % OVERLAP_KEYS));
    }
}

static void define_churn(job *j, const char *windows, size_t key_count)
{
    j->windows_per_event = 1;
    if (strcmp(windows, "tumble") == 0) {
        oriel_spec_tumbling(j->spec, CHURN_WINDOW_MS, 0);
    } else if (strcmp(windows, "hop") == 0) {
        j->windows_per_event = 5;
        oriel_spec_sliding(j->spec, CHURN_WINDOW_MS, CHURN_WINDOW_MS / j->windows_per_event, 0);
    } else if (strcmp(windows, "session") == 0) {
        oriel_spec_sessions(j->spec, CHURN_WINDOW_MS);
    } else if (strcmp(windows, "general") == 0) {
        oriel_spec_tumbling(j->spec, CHURN_WINDOW_MS, 0);
        oriel_spec_flags(j->spec, ORIEL_GENERAL_STRATEGY);
    } else {
        die("unknown windows %s", windows);
    }
    for (size_t i = 0; i < key_count * EVENTS_PER_PASSING_KEY; i++) {
        add_event(j, (int64_t)(i / EVENTS_PER_PASSING_KEY));
    }
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "overlap") != 0 && strcmp(argv[1], "churn") != 0)) {
        fputs("usage: scaling overlap SIZE_PER_SLIDE EVENTS\n"
              "       scaling churn tumble|hop|session|general KEYS\n",
              stderr);
        return 2;
    }
    job j = {.spec = new_event_spec()};
    add_count_sum_max(j.spec);
    if (strcmp(argv[1], "overlap") == 0) {
        define_overlap(&j, parse_count(argv[2]), parse_count(argv[3]));
    } else {
        define_churn(&j, argv[2], parse_count(argv[3]));
    }

    /* The last watermark closes every window but does not end the input, so the memory that is
     * left is what a running operator would keep. */
    run_report run = run_operator(j.spec, &j.events, ORIEL_TIME_MAX / 2);
    if (run.price_sum != j.price_sum * j.windows_per_event) {
        die("the results add up to %" PRId64 ", and should to %" PRId64, run.price_sum,
            j.price_sum * j.windows_per_event);
    }
    printf("{\"strategy\": \"%s\", \"seconds\": %.9f, \"results\": %" PRId64
           ", \"bytes_before\": %zu, \"bytes_peak\": %zu, \"bytes_after\": %zu}\n",
           run.strategy, run.seconds, run.results, run.bytes_before, run.bytes_peak,
           run.bytes_after);

    events_free(&j.events);
    oriel_spec_free(j.spec);
    return EXIT_SUCCESS;
}
