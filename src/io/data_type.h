/*
 * SQL's types, and how their values are held. Every value has one of the core's three storages, in
 * which equal values have equal bytes and, but for ROW, ARRAY and MAP, the order is SQL's. So keys,
 * extremes and snapshots need to know nothing of these types.
 *
 *     kind                          held as
 *     BOOLEAN, the integers         an integer
 *     FLOAT, DOUBLE                 a double, which for a FLOAT is also exactly a float
 *     DECIMAL of up to 18 digits    an integer: the number without its point
 *     longer DECIMAL                text of 16 bytes: see io/scaled.h
 *     CHAR, VARCHAR                 text
 *     DATE                          days since 1970
 *     TIME                          milliseconds since midnight
 *     TIMESTAMP, TIMESTAMP_LTZ      ticks since 1970: see ori_ticks_per_ms
 *     the intervals                 milliseconds, or months
 *     ROW, ARRAY, MAP               text: see io/packed.h
 */
#ifndef ORIEL_IO_DATA_TYPE_H
#define ORIEL_IO_DATA_TYPE_H

#include "base/value.h"

/* Beside ORIEL_INT64, which is BIGINT; ORIEL_TEXT, which is VARCHAR; and the other public types. */
enum {
    TYPE_TINYINT = 32,
    TYPE_SMALLINT,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_DECIMAL,
    TYPE_CHAR,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP_LTZ,
    TYPE_DAY_INTERVAL,
    TYPE_MONTH_INTERVAL,
    TYPE_ROW,
    TYPE_ARRAY,
    TYPE_MAP,
};

enum {
    MOST_NARROW_DIGITS = 18,
    MOST_DECIMAL_DIGITS = 38,
    LONGEST_STRING = INT32_MAX,
};

typedef struct data_type {
    oriel_type kind; /* ORIEL_NULL for the type of a bare NULL */
    /* The digits of a DECIMAL, the characters of a string, or the places of a second. */
    int32_t precision;
    int32_t scale;
    /* The fields of a ROW; the element of an ARRAY; or the key and value of a MAP. */
    uint32_t part_count;
    const struct data_field *parts;
} data_type;

typedef struct data_field {
    const char *name;
    data_type type;
} data_field;

/* A type that takes no parameter; or STRING, or a timestamp in milliseconds. */
static inline data_type ori_plain_type(oriel_type kind)
{
    bool is_timestamp = kind == ORIEL_TIMESTAMP || kind == TYPE_TIMESTAMP_LTZ;
    return (data_type){kind, .precision = kind == ORIEL_TEXT ? LONGEST_STRING
                                          : is_timestamp     ? 3
                                                             : 0};
}

static inline data_type ori_decimal_type(int32_t precision, int32_t scale)
{
    return (data_type){TYPE_DECIMAL, .precision = precision, .scale = scale};
}

/* Of two precisions, or two scales. */
static inline int32_t ori_more_digits(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t ori_fewer_digits(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

/* 0 if it is no integer. */
static inline int ori_integer_bits(data_type type)
{
    return type.kind == ORIEL_INT64     ? 64
           : type.kind == TYPE_INT      ? 32
           : type.kind == TYPE_SMALLINT ? 16
           : type.kind == TYPE_TINYINT  ? 8
                                        : 0;
}

/* The DECIMAL that holds every value of an integer type. A DECIMAL stays as it is. */
static inline data_type ori_as_decimal(data_type type)
{
    const int bits = ori_integer_bits(type);
    const int32_t digits = bits == 64 ? 19 : bits == 32 ? 10 : bits == 16 ? 5 : 3;
    return bits == 0 ? type : ori_decimal_type(digits, 0);
}

/* As Java narrows an integer. With 0 bits it stays as it is. */
static inline int64_t ori_wrap_integer(int64_t integer, int bits)
{
    const int spare = (64 - bits) & 63;
    return (int64_t)((uint64_t)integer << spare) >> spare;
}

static inline bool ori_is_real(data_type type)
{
    return type.kind == ORIEL_DOUBLE || type.kind == TYPE_FLOAT;
}

static inline bool ori_is_numeric(data_type type)
{
    return ori_integer_bits(type) != 0 || ori_is_real(type) || type.kind == TYPE_DECIMAL;
}

static inline bool ori_is_string(data_type type)
{
    return type.kind == ORIEL_TEXT || type.kind == TYPE_CHAR;
}

static inline bool ori_is_timestamp(data_type type)
{
    return type.kind == ORIEL_TIMESTAMP || type.kind == TYPE_TIMESTAMP_LTZ;
}

static inline bool ori_is_composite(data_type type)
{
    return type.kind == TYPE_ROW || type.kind == TYPE_ARRAY || type.kind == TYPE_MAP;
}

static inline bool ori_is_wide_decimal(data_type type)
{
    return type.kind == TYPE_DECIMAL && type.precision > MOST_NARROW_DIGITS;
}

/* A timestamp counts milliseconds, microseconds or nanoseconds, whichever its places need. One of
 * the last kind reaches only from 1677 to 2262, and a time beyond that is a bad row. */
static inline int64_t ori_ticks_per_ms(data_type timestamp)
{
    return timestamp.precision <= 3 ? 1 : timestamp.precision <= 6 ? 1000 : 1000000;
}

/* ORIEL_INT64, ORIEL_DOUBLE or ORIEL_TEXT. A bare NULL is held as integers. */
static inline oriel_type ori_data_storage(data_type type)
{
    return ori_is_string(type) || ori_is_composite(type) || ori_is_wide_decimal(type) ? ORIEL_TEXT
           : ori_is_real(type)                                                        ? ORIEL_DOUBLE
                                                                                      : ORIEL_INT64;
}

/* The names of fields count too. */
bool ori_data_type_equal(data_type a, data_type b);

typedef struct type_name {
    char text[200];
} type_name;

/* As Flink writes it, such as DECIMAL(10, 2); cut if it is long. */
type_name ori_data_type_name(data_type type);

#endif
