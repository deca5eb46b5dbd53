#include "stream/parcel.h"

#include <string.h>

#include "base/row.h"
#include "base/text.h"
#include "stream/source.h"

enum {
    MOST_KEPT_BYTES = 2 << 20 /* more than a chunk of usual rows takes, with its text */
};

parcel *ori_parcel_new(parcel_pool *pool)
{
    parcel *p = pool->free;
    if (p != NULL) {
        pool->free = p->next_free;
    } else {
        memory mem = {.allocator = pool->allocator};
        if ((p = ori_alloc(&mem, sizeof *p)) == NULL) {
            return NULL;
        }
        *p = (parcel){.mem = mem, .pool = pool, .next_made = pool->made};
        pool->made = p;
    }
    p->holders = 1;
    return p;
}

void ori_parcel_pool_free(parcel_pool *pool)
{
    for (parcel *p = pool->made, *next; p != NULL; p = next) {
        next = p->next_made;
        ori_arena_free(&p->store, &p->mem);
        ori_free(&p->mem, p, sizeof *p);
    }
}

parcel *ori_parcel_hold(parcel *p)
{
    if (p != NULL) {
        p->holders++;
    }
    return p;
}

void ori_parcel_release(parcel *p)
{
    if (p != NULL && --p->holders == 0) {
        ori_arena_reuse(&p->store, &p->mem, MOST_KEPT_BYTES);
        p->first = p->last = NULL;
        p->next_free = p->pool->free;
        p->pool->free = p;
    }
}

typedef struct copier {
    parcel *into;
    const uint16_t *order;
    size_t count;
    bool has_failed;
} copier;

static void *room_for(copier *c, size_t size)
{
    void *room = ori_parcel_alloc(c->into, size);
    c->has_failed |= room == NULL;
    return room;
}

/* `size` is a constant at each call, so a cell is one move. An absent array stays absent. */
__attribute__((always_inline)) static inline void *copy_cells(copier *c, const void *cells,
                                                              size_t size)
{
    const size_t count = c->count;
    const uint16_t *order = c->order;
    char *copy = cells == NULL ? NULL : room_for(c, count * size);
    if (copy == NULL || order == NULL) {
        return copy == NULL ? NULL : memcpy(copy, cells, count * size);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        memcpy(copy + i * size, (const char *)cells + order[i] * size, size);
    }
    return copy;
}

/* The copies are padded. */
static oriel_text *copy_texts(copier *c, const oriel_text *texts, bool are_padded)
{
    if (texts == NULL) {
        return NULL;
    }
    const vector column = {.storage = ORIEL_TEXT, .padded = are_padded, .texts = texts};
    oriel_text *copies = room_for(c, c->count * sizeof *copies);
    c->has_failed = c->has_failed || !ori_texts_keep(&column, c->order, c->count, &c->into->store,
                                                     &c->into->mem, copies);
    return c->has_failed ? NULL : copies;
}

static oriel_value *copy_values(copier *c, const oriel_value *values)
{
    oriel_value *copies = copy_cells(c, values, sizeof *values);
    for (size_t i = 0; !c->has_failed && i < c->count; i++) {
        c->has_failed = !ori_value_keep(&copies[i], &c->into->store, &c->into->mem);
    }
    return copies;
}

static vector copy_column(copier *c, const vector *column)
{
    vector copy = {.storage = column->storage,
                   .padded = column->storage == ORIEL_TEXT,
                   .nulls = copy_cells(c, column->nulls, 1)};
    if (column->storage == ORIEL_TEXT) {
        copy.texts = copy_texts(c, column->texts, column->padded);
    } else if (column->storage == TYPE_ANY) {
        copy.values = copy_values(c, column->values);
    } else {
        copy.cells = copy_cells(c, column->cells, sizeof(int64_t));
    }
    return copy;
}

bool ori_parcel_keep(parcel *p, chunk *rows, const uint16_t *order)
{
    const oriel_watermark *marks =
        ori_arena_copy(&p->store, &p->mem, rows->watermarks, rows->watermark_count * sizeof *marks);
    if (marks == NULL || rows->row_count == 0) {
        *rows = (chunk){.watermarks = marks, .watermark_count = rows->watermark_count};
        return marks != NULL;
    }
    copier c = {p, order, rows->row_count, false};
    vector *columns = room_for(&c, rows->column_count * sizeof *columns);
    for (size_t i = 0; !c.has_failed && i < rows->column_count; i++) {
        columns[i] = copy_column(&c, &rows->columns[i]);
    }
    rows->columns = columns;
    rows->watermarks = marks;
    rows->sequences = copy_cells(&c, rows->sequences, sizeof(int64_t));
    rows->partitions = copy_cells(&c, rows->partitions, sizeof(int64_t));
    rows->lines = copy_cells(&c, rows->lines, sizeof(int64_t));
    rows->raw_rows = copy_texts(&c, rows->raw_rows, false);
    rows->timestamps_ms = copy_cells(&c, rows->timestamps_ms, sizeof(int64_t));
    rows->firings = copy_cells(&c, rows->firings, 1);
    return !c.has_failed;
}

static parcel_item *append(parcel *p, const chunk *rows, const uint16_t *order, void *note)
{
    parcel_item *item = ori_parcel_alloc(p, sizeof *item);
    if (item == NULL) {
        return NULL;
    }
    *item = (parcel_item){.home = p, .rows = *rows, .note = note};
    if (!ori_parcel_keep(p, &item->rows, order)) {
        return NULL;
    }
    *(p->last == NULL ? &p->first : &p->last->next) = item;
    return p->last = item;
}

parcel_item *ori_parcel_add(parcel *p, const chunk *rows, const uint16_t *order)
{
    return append(p, rows, order, NULL);
}

bool ori_parcel_add_bad_row(parcel *p, const chunk *rows, size_t row, const char *reason)
{
    const chunk origins = {
        .partitions = rows->partitions, .lines = rows->lines, .raw_rows = rows->raw_rows};
    const chunk origin = ori_chunk_rows(&origins, row, 1, NULL);
    char *copy = ori_arena_string(&p->store, &p->mem, ori_text_of(reason));
    return copy != NULL && append(p, &origin, NULL, copy) != NULL;
}

bool ori_parcel_add_read(parcel *p, const chunk *rows, const char *reason)
{
    const bool is_added = reason == NULL ? ori_parcel_add(p, rows, NULL) != NULL
                                         : ori_parcel_add_bad_row(p, rows, 0, reason);
    if (!is_added || rows->bookmark == NULL) {
        return is_added;
    }
    p->last->rows.bookmark = ori_arena_copy(&p->store, &p->mem, rows->bookmark, sizeof(bookmark));
    return p->last->rows.bookmark != NULL;
}
