/* The keys of one chunk's rows, encoded and hashed in tight loops before any table is touched. */
#ifndef ORIEL_BASE_KEY_BATCH_H
#define ORIEL_BASE_KEY_BATCH_H

#include "base/chunk.h"
#include "base/hash.h"

enum {
    MAX_KEY_COLUMNS = 64,
    KEY_LOOKAHEAD = 32, /* `hashes` can be read this far past the last row, for prefetching */
};

typedef struct key_columns {
    const size_t *indexes;
    size_t count;
    bool ends_with_group;
} key_columns;

typedef struct key_batch {
    const key *keys;
    key room[CHUNK_ROWS];
    uint64_t hashes[CHUNK_ROWS + KEY_LOOKAHEAD];
    arena long_keys;
} key_batch;

/* The keys are valid until the next call. False without memory. */
bool ori_key_batch_fill(key_batch *batch, const chunk *rows, key_columns columns,
                        const hash_secret *secret, memory *mem);

/* The same with no hashes. */
bool ori_key_batch_encode(key_batch *batch, const chunk *rows, key_columns columns, memory *mem);

/* The same for keys that are encoded already, which it borrows. */
void ori_key_batch_adopt(key_batch *batch, const key *keys, size_t count,
                         const hash_secret *secret);

void ori_key_batch_free(key_batch *batch, memory *mem);

#endif
