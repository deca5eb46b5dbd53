/*
 * A parcel holds copies of chunks, for as long as they wait or pass between threads. One thread at
 * a time may add to it, and one at a time may use its pool, which holding and releasing do.
 */
#ifndef ORIEL_STREAM_PARCEL_H
#define ORIEL_STREAM_PARCEL_H

#include "base/chunk.h"

typedef struct parcel parcel;

typedef struct parcel_item {
    struct parcel_item *next;
    parcel *home;
    chunk rows;
    /* For whoever packs and unpacks it. */
    struct stage *to;
    void *note;
} parcel_item;

struct parcel {
    memory mem;
    arena store;
    parcel_item *first;
    parcel_item *last;
    size_t holders;
    struct parcel_pool *pool;
    parcel *next_free;
    parcel *next_made;
};

/* Set the allocator and zero the rest. */
typedef struct parcel_pool {
    oriel_allocator allocator;
    parcel *free;
    parcel *made;
} parcel_pool;

/* An empty parcel with one holder, or NULL without memory. */
parcel *ori_parcel_new(parcel_pool *pool);

/* Frees its parcels, held or not. */
void ori_parcel_pool_free(parcel_pool *pool);

/* Both accept NULL. */
parcel *ori_parcel_hold(parcel *p);
void ori_parcel_release(parcel *p);

static inline void *ori_parcel_alloc(parcel *p, size_t size)
{
    return ori_arena_alloc(&p->store, &p->mem, size);
}

/* Copies all that `rows` points to. `order` is NULL, or gives each row's index in the original.
 * False without memory. */
bool ori_parcel_keep(parcel *p, chunk *rows, const uint16_t *order);

/* Appends an item with such a copy; NULL without memory. */
parcel_item *ori_parcel_add(parcel *p, const chunk *rows, const uint16_t *order);

/* Appends a bad row: an item with its origin alone, whose note is the reason. False without memory.
 */
bool ori_parcel_add_bad_row(parcel *p, const chunk *rows, size_t row, const char *reason);

/* Appends what a source gave, with its bookmark: a bad row if there is a reason. False without
 * memory. */
bool ori_parcel_add_read(parcel *p, const chunk *rows, const char *reason);

#endif
