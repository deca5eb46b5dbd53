/* The window functions of the format, and how their rows are printed. */
#ifndef RUNNER_FUNCTIONS_H
#define RUNNER_FUNCTIONS_H

#include "definition.h"

void define_function(definition *d, words w);

/* Each appends "KEY START END TIME RESULT". */
void print_result(buffer *out, const definition *d, const oriel_batch *results, size_t row);
void print_side_output(buffer *out, const oriel_batch *rows, size_t row);

#endif
