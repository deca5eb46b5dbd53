/* Who hears of what is worth knowing and is no failure. */
#ifndef ORIEL_STREAM_LISTENER_H
#define ORIEL_STREAM_LISTENER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* How far the reading of a job's files has come, in bytes as they are stored. */
typedef struct reading_meter {
    _Atomic int64_t size;
    _Atomic int64_t read;
    _Atomic bool has_no_end; /* that is known: there is a pipe */
} reading_meter;

/* Zeroed, it hears nothing. Any thread may tell it, one at a time. */
typedef struct listener {
    void (*warn)(void *user, const char *message);
    void *user;
    /* Optional, for a line of progress. */
    reading_meter *meter;
    void (*make_way)(void); /* before something is written to a terminal */
} listener;

static inline void ori_tell(listener to, const char *message)
{
    if (to.warn != NULL) {
        to.warn(to.user, message);
    }
}

/* It has room for as much as the message of an error. */
void ori_tell_that(listener to, const char *format, ...) ORI_PRINTF(2);

#endif
