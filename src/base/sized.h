/* The public structs that start with their size, and so may be older or newer than the library. */
#ifndef ORIEL_BASE_SIZED_H
#define ORIEL_BASE_SIZED_H

#include "base/error.h"

/* Refuses NULL, and a size that cannot be that of a struct. */
oriel_status ori_check_size(const void *given, const char *name, oriel_error *err);

/*
 * Copies a caller's struct that starts with its size. An older caller's missing members become
 * zero. A newer caller's extra members must be zero, because ignoring one would change results.
 */
oriel_status ori_copy_sized(void *known, size_t known_size, const void *given, const char *name,
                            oriel_error *err);

/* The other way: fills as much of the caller's struct as its size has room for. */
void ori_fill_sized(void *given, const void *known, size_t known_size);

/* Copies the caller's allocator, or refuses it. */
oriel_status ori_copy_allocator(oriel_allocator *known, const oriel_allocator *given,
                                oriel_error *err);

#endif
