/* Ways to take an operator through a random job, none of which may change its output. */
#ifndef ORIEL_TESTS_WINDOW_FEEDING_H
#define ORIEL_TESTS_WINDOW_FEEDING_H

#include "window/random_job.h"

typedef enum feeding {
    ONE_BATCH,
    ROW_BY_ROW,
    RANDOM_CUTS,
    WITH_RESTORES
} feeding;

/* ORIEL_TEST_SEEDS, if that is set. */
uint64_t seed_count(void);

/* Frees the spec. */
record run(const job *j, oriel_spec *spec, feeding how);

/* Both free the window. The first returns one that is restored from it. */
oriel_window *restart(oriel_window *window, const oriel_spec *spec, const oriel_window_sink *sink);
void finish(const job *j, oriel_window *window, record *r);

#endif
