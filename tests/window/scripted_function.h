/* The process function that carries out a script's actions through the public calls. */
#ifndef ORIEL_TESTS_WINDOW_SCRIPTED_FUNCTION_H
#define ORIEL_TESTS_WINDOW_SCRIPTED_FUNCTION_H

#include <oriel/window.h>

#include "window/function_script.h"

/* The input. Each side has its own number, and the other's is -1. */
enum {
    KEY_COLUMN,
    TIME_COLUMN,
    SIDE_COLUMN,
    NUMBER_COLUMNS,
    COLUMN_COUNT = NUMBER_COLUMNS + 2
};

typedef struct scripted_function {
    const script *script;
    int64_t calls[CHOICES];
} scripted_function;

/* Both its outputs have the key's choice, the digest and the key. */
oriel_spec *scripted_spec(scripted_function *f, const oriel_allocator *allocator);

#endif
