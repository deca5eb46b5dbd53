/*
 * A source that gives the rows of another from the last to the first, each with its own line. It
 * reads them all first, into a temporary file, so memory does not grow with the input.
 */
#ifndef ORIEL_IO_READ_REVERSAL_H
#define ORIEL_IO_READ_REVERSAL_H

#include "stream/source.h"

typedef struct reversal reversal;

/* `rows` has an end, a descriptor and `lines`, and no watermarks. It is never resumed: if
 * `can_repeat`, a later run reads it again, and must find the same rows. NULL without memory. */
reversal *ori_reversal_new(source rows, bool can_repeat);

/* Accepts NULL. */
void ori_reversal_free(reversal *self);

source ori_reversal_source(reversal *self);

#endif
