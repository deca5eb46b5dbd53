/* Rows, as single values and as batches of borrowed columns. */
#ifndef ORIEL_BATCH_H
#define ORIEL_BATCH_H

#include <oriel/base.h>

/* What a column means. The bits above the lowest eight are kept for types with parameters. */
typedef uint32_t oriel_type;
enum {
    ORIEL_NULL = 0, /* of values only */
    ORIEL_INT64 = 1,
    ORIEL_DOUBLE = 2,
    ORIEL_TEXT = 3,      /* any bytes */
    ORIEL_BOOLEAN = 4,   /* held as an integer: 0 or 1 */
    ORIEL_TIMESTAMP = 5, /* held as an integer: milliseconds since 1970 */
};

/* A schema is an array of fields. */
typedef struct oriel_field {
    const char *name;
    oriel_type type;
} oriel_field;

/* Borrowed bytes, with no terminator. */
typedef struct oriel_text {
    const char *bytes;
    size_t length;
} oriel_text;

/* One cell. A row is an array of them, in the order of its schema. All zeros is NULL. */
typedef struct oriel_value {
    oriel_type type; /* ORIEL_NULL, ORIEL_INT64, ORIEL_DOUBLE or ORIEL_TEXT */
    union {
        int64_t integer;
        double real;
        oriel_text text;
    };
} oriel_value;

static inline oriel_value oriel_int64_value(int64_t integer)
{
    oriel_value value;
    value.type = ORIEL_INT64;
    value.integer = integer;
    return value;
}

static inline oriel_value oriel_double_value(double real)
{
    oriel_value value;
    value.type = ORIEL_DOUBLE;
    value.real = real;
    return value;
}

static inline oriel_value oriel_text_value(const char *bytes, size_t length)
{
    oriel_value value;
    value.type = ORIEL_TEXT;
    value.text.bytes = bytes;
    value.text.length = length;
    return value;
}

/* How the cells of a column lie in memory. They need no alignment. */
typedef enum oriel_layout {
    ORIEL_LAYOUT_VALUE = 1, /* oriel_value, for a column of any type */

    /* For integers, timestamps and booleans. */
    ORIEL_LAYOUT_INT8 = 2,
    ORIEL_LAYOUT_INT16 = 3,
    ORIEL_LAYOUT_INT32 = 4,
    ORIEL_LAYOUT_INT64 = 5,
    ORIEL_LAYOUT_UINT8 = 6,
    ORIEL_LAYOUT_UINT16 = 7,
    ORIEL_LAYOUT_UINT32 = 8,
    ORIEL_LAYOUT_BIT = 9, /* Arrow's booleans; takes no stride */

    /* For doubles. */
    ORIEL_LAYOUT_FLOAT = 10,
    ORIEL_LAYOUT_DOUBLE = 11,

    /* For text. */
    ORIEL_LAYOUT_TEXT = 12,      /* oriel_text */
    ORIEL_LAYOUT_C_STRING = 13,  /* const char *; a null pointer is NULL */
    ORIEL_LAYOUT_CHARS = 14,     /* char[width], up to its first zero byte if it has one */
    ORIEL_LAYOUT_OFFSETS32 = 15, /* Arrow's string: int32_t offsets into `bytes` */
    ORIEL_LAYOUT_OFFSETS64 = 16, /* Arrow's large string */
} oriel_layout;

/* A borrowed view of one column. Row i of the batch is cell `start + i`. */
typedef struct oriel_column {
    const void *cells;
    oriel_layout layout;
    uint32_t width; /* of a cell; needed for ORIEL_LAYOUT_CHARS, and otherwise checked or 0 */
    size_t stride;  /* bytes from one cell to the next; 0 if they are packed */
    size_t start;   /* applies to `validity` too */
    const uint8_t *validity; /* Arrow's bitmap, where a clear bit is NULL; optional */
    const void *bytes;       /* of the two offset layouts */
} oriel_column;

/* Initialises the column that `member` forms in an array of structs: ORIEL_MEMBER(a, id, INT32). */
#define ORIEL_MEMBER(array, member, layout)                                                       \
    {                                                                                             \
        &(array)[0].member, ORIEL_LAYOUT_##layout, sizeof((array)[0].member), sizeof((array)[0]), \
            0, NULL, NULL                                                                         \
    }

/* A watermark between two rows of a batch. */
typedef struct oriel_watermark {
    size_t before_row; /* the batch's row count puts it after the last row */
    int64_t time_ms;
    int64_t sequence; /* given to the results that it causes, if the batch has `sequences` */
} oriel_watermark;

/* When a result was made, as seen from the end of its window. */
enum {
    ORIEL_EARLY = 1,
    ORIEL_ON_TIME = 2,
    ORIEL_LATE = 3,
};

/*
 * Rows in columns. Everything is borrowed for the length of one call.
 *
 * The columns of a batch that oriel hands out are packed, start at 0, and are laid out as
 * ORIEL_LAYOUT_INT64, ORIEL_LAYOUT_DOUBLE or ORIEL_LAYOUT_TEXT.
 */
typedef struct oriel_batch {
    size_t size; /* sizeof(oriel_batch) */
    size_t row_count;
    const oriel_column *columns;
    size_t column_count;

    /* Optional on input, in the order of `before_row`. A watermark after every row is cheap. */
    const oriel_watermark *watermarks;
    size_t watermark_count;

    /* On input, optional rising numbers for the rows, which are otherwise counted from 0. On
     * output, the number of the row that caused each result, itself or by the watermark or clock
     * reading that followed it. */
    const int64_t *sequences;

    /* On output only. */
    const int64_t *timestamps_ms; /* the last millisecond of each result's window */
    const uint8_t *firings;       /* ORIEL_EARLY, ORIEL_ON_TIME or ORIEL_LATE */
} oriel_batch;

/* Reads one cell, in any layout. Text is borrowed from the batch. Out of range gives NULL. */
ORIEL_API oriel_value oriel_batch_value(const oriel_batch *batch, size_t column, size_t row);

#endif
