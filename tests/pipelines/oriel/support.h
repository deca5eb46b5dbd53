/* The runner ends at its first failure. */
#ifndef PIPELINES_SUPPORT_H
#define PIPELINES_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline _Noreturn void die(const char *message)
{
    fprintf(stderr, "pipeline-runner: %s\n", message);
    exit(1);
}

static inline void *must_have(void *block)
{
    if (block == NULL) {
        die("out of memory");
    }
    return block;
}

#endif
