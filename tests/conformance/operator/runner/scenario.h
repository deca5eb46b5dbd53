/* One scenario as it was read. ../README.md describes the format. */
#ifndef RUNNER_SCENARIO_H
#define RUNNER_SCENARIO_H

#include <stdbool.h>
#include <stdio.h>

#include "support.h"
#include "words.h"

/* The columns of the operator's input. */
enum {
    KEY,
    TIME,
    VALUE,
    GAP,
    LINE, /* tells which step of a batch a late row came from */
    INPUT_COLUMNS
};

typedef struct element {
    int64_t key;
    int64_t time_ms;
    int64_t value;
    int64_t gap_ms;
    int64_t line;
} element;

typedef enum line_kind {
    LINE_COMMENT,
    LINE_HEADER,
    LINE_LAST_HEADER,
    LINE_ELEMENT,
    LINE_WATERMARK,
    LINE_CLOCK,
    LINE_RESTART,
    LINE_END,
} line_kind;

typedef struct scenario_line {
    char *text;
    line_kind kind;
    element element;
    int64_t time_ms; /* of a watermark or a clock reading */
} scenario_line;

/* Each points past the keyword of its line. */
typedef struct scenario_header {
    words name, stream, assigner, trigger, evictor, lateness, late_output, function;
} scenario_header;

typedef struct scenario {
    scenario_line *lines; /* with the comments before and in the scenario */
    size_t line_count;
    scenario_header header;
} scenario;

/* Reads up to the next `end`, passing over `>` lines. Returns false at the end of the file, where
 * `s` holds any last comments. Free `s` either way. */
bool scenario_read(FILE *file, scenario *s);
void scenario_free(scenario *s);

#endif
