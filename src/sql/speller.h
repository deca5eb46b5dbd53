/* Finds the valid name that a misspelt one was meant to be. */
#ifndef ORIEL_SQL_SPELLER_H
#define ORIEL_SQL_SPELLER_H

#include "base/error.h"

/* Set `word` and leave the rest zero. It borrows the names that it is offered. */
typedef struct speller {
    const char *word;
    const char *nearest; /* NULL while no name is near enough; the first of equals */
    size_t distance;
} speller;

void ori_speller_offer(speller *guess, const char *name);

typedef struct spelling_hint {
    char text[sizeof(quoted) + sizeof "; did you mean ?"];
} spelling_hint;

/* "; did you mean 'NAME'?", or nothing. */
spelling_hint ori_speller_hint(const speller *guess);

#endif
