/* How many threads can run at once. */
#ifndef ORIEL_CLI_CORES_H
#define ORIEL_CLI_CORES_H

#include <stddef.h>

/* The cores that this process may run on, or fewer under a container's quota. At least 1. */
size_t usable_cores(void);

#endif
