/* Operators that share the key groups of a script's function, with their results merged by rank. */
#ifndef ORIEL_TESTS_WINDOW_OPERATOR_TEAM_H
#define ORIEL_TESTS_WINDOW_OPERATOR_TEAM_H

#include "window/function_script.h"

enum {
    MOST_MEMBERS = 4
};

typedef struct team_plan {
    size_t most_members; /* each start draws a number up to this */
    int cut_percent;     /* the chance that a batch ends after a step */
    int restart_percent; /* the chance of a snapshot and a restore after a batch */
    const oriel_allocator *allocator;
    uint64_t *snapshot_digest; /* optional: of the state before the last step */
} team_plan;

/* Free the outcome with free. */
outcome *run_team(const script *s, team_plan plan);

#endif
