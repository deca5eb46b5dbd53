/* Plays one scenario on one operator. */
#ifndef RUNNER_PLAYER_H
#define RUNNER_PLAYER_H

#include <oriel/window.h>

#include "scenario.h"

/* None of these may change the output. */
typedef struct play_options {
    bool general;         /* forces the general strategy */
    bool batches;         /* pushes each run of elements and watermarks as one batch */
    size_t restart_every; /* adds a restart after every so many steps, unless it is 0 */
    const oriel_allocator *allocator;
} play_options;

typedef struct outcome {
    buffer transcript;    /* the scenario's lines, with the `>` lines among them */
    oriel_error error;    /* what lies behind `> error`, or ORIEL_OK */
    const char *strategy; /* NULL if the definition was refused */
    size_t restarts;
} outcome;

/* The caller frees the transcript. */
void play(const scenario *s, const play_options *options, outcome *out);

#endif
