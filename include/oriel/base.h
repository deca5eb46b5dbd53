/* What every part of oriel shares: the version, errors and the allocator. */
#ifndef ORIEL_BASE_H
#define ORIEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ORIEL_VERSION "0.1.0"

#ifdef __cplusplus
#define ORIEL_LINKAGE extern "C"
#else
#define ORIEL_LINKAGE
#endif

#ifdef __GNUC__
#define ORIEL_API ORIEL_LINKAGE __attribute__((visibility("default")))
#else
#define ORIEL_API ORIEL_LINKAGE
#endif

/* Times are milliseconds since 1970. As a timestamp or a watermark, the least means "none". */
#define ORIEL_TIME_MIN INT64_MIN
#define ORIEL_TIME_MAX INT64_MAX

/* The window [start_ms, end_ms). The global window runs from ORIEL_TIME_MIN to ORIEL_TIME_MAX. */
typedef struct oriel_span {
    int64_t start_ms;
    int64_t end_ms;
} oriel_span;

/* A later version may add kinds of failure. */
typedef enum oriel_status {
    ORIEL_OK = 0,
    ORIEL_ERR_INVALID = 1,  /* a wrong call or definition; nothing has changed */
    ORIEL_ERR_BAD_ROW = 2,  /* one row cannot be used; the rows before it stand */
    ORIEL_ERR_NOMEM = 3,    /* the allocator refused, or the memory limit was reached */
    ORIEL_ERR_OVERFLOW = 4, /* a result does not fit its type */
    ORIEL_ERR_CALLBACK = 5, /* one of the caller's functions failed */
    ORIEL_ERR_SNAPSHOT = 6, /* a snapshot is damaged, incomplete or of another definition */
    ORIEL_ERR_IO = 7,       /* reading or writing failed, or a file is damaged as a whole */
    ORIEL_ERR_LIMIT = 8,    /* a watermark would fill more windows than the spec allows */
} oriel_status;

/* Filled by a call that fails. Every call accepts NULL in its place. */
typedef struct oriel_error {
    oriel_status status;
    size_t row; /* with ORIEL_ERR_BAD_ROW, the row's index in its batch */
    char message[1008];
} oriel_error;

/*
 * Where a handle gets its memory. `resize` allocates when `block` is NULL, frees when `new_size`
 * is 0, and otherwise acts as realloc does, with the same alignment. It returns NULL to refuse,
 * and `block` then stays valid. It is called on the thread that uses the handle, and on any
 * that a job has started.
 */
typedef struct oriel_allocator {
    size_t size; /* sizeof(oriel_allocator) */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} oriel_allocator;

/* The version of the library in use, which may be newer than ORIEL_VERSION. */
ORIEL_API const char *oriel_version(void);

#endif
