#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */

#include "cores.h"

#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

/* The file has the time that may be used in each period, or "max", and then the period. */
static size_t cores_in_quota(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (file != NULL) {
        line[fread(line, 1, sizeof line - 1, file)] = '\0';
        (void)fclose(file);
    }
    char *rest;
    unsigned long quota = strtoul(line, &rest, 10);
    unsigned long period = strtoul(rest, NULL, 10);
    return quota == 0 || period == 0 ? SIZE_MAX : (quota + period - 1) / period;
}

size_t usable_cores(void)
{
    cpu_set_t allowed;
    /* It fails on a machine with more cores than the set has room for. */
    int count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    return ori_min_size((size_t)count, cores_in_quota());
}
