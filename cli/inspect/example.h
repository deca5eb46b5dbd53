/* Something that rows may have: how many do, and the first that does. */
#ifndef ORIEL_CLI_INSPECT_EXAMPLE_H
#define ORIEL_CLI_INSPECT_EXAMPLE_H

#include "base/error.h"

typedef struct row_place {
    size_t input;
    int64_t line;
} row_place;

typedef struct example {
    int64_t count;
    row_place first;
    quoted text;
} example;

static inline void example_add(example *all, row_place at, oriel_text text)
{
    if (all->count++ == 0) {
        all->first = at;
        all->text = ori_quote(text);
    }
}

/* Some cells of a column, none of them NULL. Each text is padded. */
typedef struct cell_run {
    const oriel_text *texts;
    const int64_t *lines;
    size_t count;
    size_t input;
} cell_run;

static inline row_place place_of_cell(const cell_run *cells, size_t index)
{
    return (row_place){cells->input, cells->lines[index]};
}

#endif
