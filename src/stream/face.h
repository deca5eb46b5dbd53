/* What an operator shows to onlookers, whichever stage runs it. Its last output is the late rows.
 */
#ifndef ORIEL_STREAM_FACE_H
#define ORIEL_STREAM_FACE_H

#include "stream/onlookers.h"

typedef struct operator_face {
    const struct definition *def;
    stream *rows;     /* that it takes */
    const char *name; /* optional */
    bool gives_late_rows;
    miss_fn note_miss; /* optional */
    void *miss_user;
} operator_face;

#endif
