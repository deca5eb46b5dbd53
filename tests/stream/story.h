/* Short scripts for a job, played by pushing and by being pulled, on one thread and on three. */
#ifndef ORIEL_TESTS_STREAM_STORY_H
#define ORIEL_TESTS_STREAM_STORY_H

#include "stream/rig.h"

/*
 * A script has steps, separated by semicolons, and the job is stepped after each. "clock TIME" sets
 * the clock. The others start with the number of a partition, counted through all sources:
 * "0 KEY TIME VALUE", "0 watermark TIME", "0 idle" and "0 end".
 */
typedef struct scene {
    const char *script;
    const char *output;
    int64_t wake_ms; /* of the last step; 0 to leave it unchecked */
} scene;

/* For a story's `build`. */
oriel_stream *story_source(oriel_source described);

/* `build` returns the stream to print. The scenes end with one that has no script. */
void check_story(oriel_stream *(*build)(void), const scene *scenes);

/* The same, and again with a job that is restored on other threads before every step. */
void check_story_with_restarts(oriel_stream *(*build)(void), const scene *scenes);

#endif
