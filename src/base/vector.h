/*
 * A column as the engine works on it: packed, and in one of four storages. The many layouts of the
 * public oriel_column are turned into these at the edge, so that no inner loop has to know them.
 *
 * A column of TYPE_ANY may have any storage, chunk by chunk: where all its values are integers, it
 * is a plain array of integers. Every other column has the storage of its type.
 */
#ifndef ORIEL_BASE_VECTOR_H
#define ORIEL_BASE_VECTOR_H

#include "base/arena.h"
#include "base/value.h"

enum {
    CHUNK_ROWS = 1024, /* the most rows in a vector; one stage's columns stay in the cache */
    TEXT_PADDING = 16,
};

typedef struct vector {
    oriel_type storage; /* ORIEL_INT64, ORIEL_DOUBLE, ORIEL_TEXT or TYPE_ANY */
    bool padded;        /* TEXT_PADDING bytes can be read from the start of every text, NULLs too */
    union {
        const void *cells;
        const int64_t *integers;
        const double *reals;
        const oriel_text *texts;
        const oriel_value *values;
    };
    /* 1 for NULL and otherwise 0; absent if no row is NULL. The cell of a NULL is safe to read:
     * some number, an empty text, or a value of type ORIEL_NULL. */
    const uint8_t *nulls;
} vector;

static inline size_t ori_cell_size(oriel_type storage)
{
    return storage == TYPE_ANY     ? sizeof(oriel_value)
           : storage == ORIEL_TEXT ? sizeof(oriel_text)
                                   : sizeof(int64_t);
}

static inline bool ori_vector_is_null(const vector *column, size_t row)
{
    return column->nulls != NULL && column->nulls[row];
}

/*
 * Hot loops write and read a value member by member. A copy of the whole struct just after its
 * members were written would stall the processor.
 */
static inline void ori_vector_read(const vector *column, size_t row, oriel_value *out)
{
    if (ori_vector_is_null(column, row)) {
        out->type = ORIEL_NULL;
        out->integer = 0;
    } else if (column->storage == ORIEL_INT64) {
        out->type = ORIEL_INT64;
        out->integer = column->integers[row];
    } else if (column->storage == ORIEL_DOUBLE) {
        out->type = ORIEL_DOUBLE;
        out->real = column->reals[row];
    } else if (column->storage == ORIEL_TEXT) {
        out->type = ORIEL_TEXT;
        out->text = column->texts[row];
    } else {
        *out = column->values[row];
    }
}

static inline oriel_value ori_vector_value(const vector *column, size_t row)
{
    oriel_value value = {ORIEL_NULL, {0}};
    ori_vector_read(column, row, &value);
    return value;
}

/* The rows from `first` on. */
vector ori_vector_from(const vector *column, size_t first);

/* Room for the CHUNK_ROWS cells of one vector. Text is borrowed. A zeroed buffer can be freed. */
typedef struct vector_buffer {
    oriel_type storage; /* one made for TYPE_ANY has room for the cells of every storage */
    bool has_nulls;
    uint32_t size; /* in bytes */
    union {
        void *cells;
        int64_t *integers;
        double *reals;
        oriel_text *texts;
        oriel_value *values;
    };
    uint8_t *nulls;
} vector_buffer;

bool ori_vector_buffer_init(vector_buffer *buffer, memory *mem, oriel_type type);
void ori_vector_buffer_free(vector_buffer *buffer, memory *mem);

/* For a buffer made for TYPE_ANY that holds `count` rows in another storage: makes them values. */
void ori_vector_buffer_widen(vector_buffer *buffer, size_t count);

/* The value is NULL or fits the storage. Clear `has_nulls` when starting again from row 0. */
static inline void ori_vector_buffer_set(vector_buffer *buffer, size_t row, oriel_value value)
{
    bool is_null = value.type == ORIEL_NULL;
    buffer->nulls[row] = is_null;
    buffer->has_nulls |= is_null;
    switch (buffer->storage) {
    case ORIEL_INT64:
        buffer->integers[row] = is_null ? 0 : value.integer;
        break;
    case ORIEL_DOUBLE:
        buffer->reals[row] = is_null ? 0 : value.real;
        break;
    case ORIEL_TEXT:
        buffer->texts[row] = is_null ? (oriel_text){"", 0} : value.text;
        break;
    default:
        buffer->values[row] = value;
    }
}

/* What ori_vector_buffer_set has stored. */
static inline vector ori_vector_buffer_view(const vector_buffer *buffer)
{
    return (vector){.storage = buffer->storage,
                    .cells = buffer->cells,
                    .nulls = buffer->has_nulls ? buffer->nulls : NULL};
}

/* The chosen rows of `column`, in its storage, copied into `room`. */
vector ori_vector_gather(const vector *column, const uint16_t *rows, size_t count,
                         vector_buffer *room);

/* Padded copies of a text column's first `count` cells, whose bytes are in `store`. `order` is
 * NULL, or says which of them each copy is of. False without memory. */
bool ori_texts_keep(const vector *column, const uint16_t *order, size_t count, arena *store,
                    memory *mem, oriel_text *copies);

#endif
