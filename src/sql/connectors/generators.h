/* What makes the values of one of datagen's columns. */
#ifndef ORIEL_SQL_CONNECTORS_GENERATORS_H
#define ORIEL_SQL_CONNECTORS_GENERATORS_H

#include "sql/connectors/options.h"

typedef struct generator {
    data_type type;
    bool is_sequence; /* from `least` to `greatest` */
    int64_t least;    /* of integers; of the lengths of strings; of a timestamp's age */
    int64_t greatest; /* the same; or the length of an ARRAY or a MAP */
    double least_real;
    double greatest_real;
    double null_rate;
    const struct generator *parts;
} generator;

/* Reads the options fields.NAME.*. */
oriel_status ori_configure_generator(option_reader *options, const stored_column *column,
                                     generator *out, oriel_error *err);

/* What a value depends on, beside its generator. */
typedef struct draw {
    uint64_t random; /* any number; it moves on */
    int64_t row;
    int64_t now_ms;
    int64_t wall_ms;
    pool *texts;
} draw;

/* Sets `random` from the column and the row alone, so that a table can start at any row. */
void ori_start_draw(draw *from, size_t column);

/* False without memory. */
bool ori_generate(const generator *rule, draw *from, oriel_value *out);

#endif
