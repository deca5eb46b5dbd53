/* A folder for a test's files. */
#ifndef ORIEL_TESTS_SUPPORT_SCRATCH_H
#define ORIEL_TESTS_SUPPORT_SCRATCH_H

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"

typedef struct scratch {
    char path[sizeof "scratch-XXXXXX"];
} scratch;

static inline scratch scratch_open(void)
{
    scratch folder = {"scratch-XXXXXX"};
    assert_non_null(mkdtemp(folder.path));
    return folder;
}

static inline int scratch_remove_one(const char *path, const struct stat *facts, int kind,
                                     struct FTW *place)
{
    return remove(path);
}

static inline void scratch_remove(const scratch *folder)
{
    assert_int_equal(nftw(folder->path, scratch_remove_one, 4, FTW_DEPTH | FTW_PHYS), 0);
}

#endif
