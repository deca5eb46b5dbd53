/* Turns the header of a scenario into an oriel_spec. */
#ifndef RUNNER_DEFINITION_H
#define RUNNER_DEFINITION_H

#include <oriel/window.h>

#include "scenario.h"

typedef struct definition {
    oriel_spec *spec;
    bool keyed;
    bool has_bounds; /* false for global and count windows */
    bool sessions;
    bool late_output;
    int64_t trigger_argument; /* of a user-written trigger */
    size_t result_column;     /* among the columns of the function */
    const char *empty_result; /* what the function's NULL prints as */
} definition;

/* The spec's callbacks point at `d`, which must therefore stay where it is. */
void define(definition *d, const scenario_header *header, const oriel_allocator *allocator);

#endif
