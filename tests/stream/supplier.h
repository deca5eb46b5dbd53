/* A source that is pulled. Each row follows from its seed and number, whatever the batches. */
#ifndef ORIEL_TESTS_STREAM_SUPPLIER_H
#define ORIEL_TESTS_STREAM_SUPPLIER_H

#include "stream/rig.h"

enum {
    MOST_PARTITIONS = 3,
    MOST_BATCH_ROWS = 2500,
    KEY_COUNT = 64
};

typedef struct event {
    char key[32];
    int64_t time_ms;
    int64_t value;
} event;

/* Row n of a partition has the value n. Its time is up to `disorder_ms` before n. */
typedef struct supplier {
    uint64_t seed;
    int64_t row_count; /* of each partition */
    int64_t disorder_ms;
    int64_t most_batch_rows; /* a batch may also be empty */
    dice cuts;
    struct {
        int64_t next_row;
        oriel_column columns[COLUMN_COUNT];
        event rows[MOST_BATCH_ROWS];
    } partitions[MOST_PARTITIONS];
} supplier;

/* Short and long ones, which last as long as the program. */
oriel_value key_of(uint64_t number);

void supplier_init(supplier *s, uint64_t seed, int64_t row_count, int64_t disorder_ms,
                   int64_t most_batch_rows);
oriel_source supplier_source(supplier *s);
oriel_status supplier_pull(void *user, size_t partition, oriel_batch *batch, oriel_supply *supply);

#endif
