/* A command that gets rows `ts,key,price` on one pipe, and gives lines of results on another. */
#ifndef BENCH_PIPED_H
#define BENCH_PIPED_H

#include <sys/types.h>

#include "harness.h"

enum {
    PIPED_ROOM = 1 << 20,
    LONGEST_ROW = 3 * 21,
};

/* The first and the last two columns of a result. */
typedef struct result {
    uint64_t key;
    uint64_t count;
    uint64_t sum;
} result;

typedef struct piped {
    pid_t child;
    int to;
    int from;
    void (*on_result)(result one);
    bool has_header;
    size_t unsent_count;
    size_t unread_count;
    char unsent[PIPED_ROOM];
    char unread[PIPED_ROOM];
} piped;

/* All of these die on any failure. */
void piped_start(piped *p, char **command, void (*on_result)(result one));

/* Queues a row. There must be room for LONGEST_ROW. */
void piped_add(piped *p, uint64_t time_ms, uint64_t key, uint64_t price);

/* Waits at most this long, or without end if it is negative, until the pipes let it write or read.
 * Returns false once the results have ended. */
bool piped_exchange(piped *p, int64_t patience_ns);

/* Sends the rest, takes the last results and checks the exit status. */
void piped_finish(piped *p);

#endif
