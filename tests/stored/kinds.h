/* Operators and a job that have every kind of state among them. None may change once released. */
#ifndef ORIEL_TESTS_STORED_KINDS_H
#define ORIEL_TESTS_STORED_KINDS_H

#include <oriel/stream.h>

enum {
    KEY,
    TIME,
    NUMBER,
    REAL,
    NOTE,
    COLUMN_COUNT
};

/* Returns the time at which it comes. */
int64_t make_row(int64_t number, oriel_value *row);

typedef struct kind {
    const char *name;
    void (*define)(oriel_spec *spec);
} kind;

/* It ends with a zeroed one. */
extern const kind kinds[];

oriel_spec *spec_of(const kind *one);

/* Returns its results. It has two sources, and the first has two partitions. */
oriel_stream *build_job(oriel_job *job, oriel_stream **sources);

#endif
