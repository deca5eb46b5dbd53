/* The rows of an input file. */
#ifndef PIPELINES_INPUT_H
#define PIPELINES_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PARTITIONS = 3
};

typedef struct input_row {
    int64_t time_ms;
    char user[48];
    int64_t item;
    int64_t amount;
    size_t partition;
    bool pauses; /* its partition is idle after it */
    size_t line; /* from 0 */
} input_row;

/* The caller frees the rows. */
input_row *input_read(const char *path, size_t *count);

#endif
