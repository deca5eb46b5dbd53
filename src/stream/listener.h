/* Who hears of what is worth knowing and is no failure. */
#ifndef ORIEL_STREAM_LISTENER_H
#define ORIEL_STREAM_LISTENER_H

#include <stddef.h>

/* Zeroed, it hears nothing. Any thread may tell it, one at a time. */
typedef struct listener {
    void (*warn)(void *user, const char *message);
    void *user;
} listener;

static inline void ori_tell(listener to, const char *message)
{
    if (to.warn != NULL) {
        to.warn(to.user, message);
    }
}

#endif
