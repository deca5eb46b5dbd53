#include "base/key_batch.h"

/* The high `count` bytes of a word, for a count that may be below 0 or above 8. */
static inline uint64_t high_bytes(ptrdiff_t count)
{
#define HIGH(bytes) (~UINT64_C(0) << (64 - 8 * (bytes)))
    static const uint64_t masks[] = {
        0,       0,       0,       0,       0,       0,       0,       0,
        0,       HIGH(1), HIGH(2), HIGH(3), HIGH(4), HIGH(5), HIGH(6), HIGH(7),
        HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8),
    };
#undef HIGH
    return masks[count + 8];
}

/* The text is shorter than KEY_INLINE. Padding spares the branches on its length. */
static inline key short_text_key(oriel_text text, bool padded)
{
    key bare;
    if (padded) {
        bare.head = ori_load64(text.bytes) & high_bytes((ptrdiff_t)text.length);
        bare.tail = ori_load64(text.bytes + 8) & high_bytes((ptrdiff_t)text.length - 8);
    } else {
        bare = ori_key_from_bytes((const uint8_t *)text.bytes, text.length);
    }
    return (key){.head = (uint64_t)ORIEL_TEXT << 56 | bare.head >> 8,
                 .tail = bare.head << 56 | bare.tail >> 8 | (text.length + 1)};
}

static bool encode_row(key_batch *batch, const chunk *rows, size_t row, key_columns columns,
                       memory *mem)
{
    oriel_value values[MAX_KEY_COLUMNS];
    for (size_t i = 0; i < columns.count; i++) {
        ori_vector_read(&rows->columns[columns.indexes[i]], row, &values[i]);
    }
    if (columns.ends_with_group && values[columns.count - 1].type == ORIEL_INT64) {
        values[columns.count - 1].type = KEY_GROUP;
    }
    return ori_key_encode(values, columns.count, &batch->long_keys, mem, &batch->room[row]);
}

static bool encode_texts(key_batch *batch, const chunk *rows, size_t column, memory *mem)
{
    const vector texts = rows->columns[column];
    const size_t count = rows->row_count;
    for (size_t row = 0; row < count; row++) {
        if (ORI_LIKELY(texts.texts[row].length < KEY_INLINE && !ori_vector_is_null(&texts, row))) {
            batch->room[row] = short_text_key(texts.texts[row], texts.padded);
        } else if (!encode_row(batch, rows, row, (key_columns){&column, 1, false}, mem)) {
            return false;
        }
    }
    return true;
}

bool ori_key_batch_encode(key_batch *batch, const chunk *rows, key_columns columns, memory *mem)
{
    const size_t count = rows->row_count;
    batch->keys = batch->room;
    ori_arena_reset(&batch->long_keys, mem);
    if (columns.count == 0 || count == 0) {
        memset(batch->room, 0, count * sizeof batch->room[0]);
        return true;
    }
    const vector first = rows->columns[columns.indexes[0]];
    if (columns.count == 1 && first.storage == ORIEL_TEXT) {
        return encode_texts(batch, rows, columns.indexes[0], mem);
    }
    const bool starts_with_integer = first.storage == ORIEL_INT64 && first.nulls == NULL;
    if (starts_with_integer && columns.count == 2 && columns.ends_with_group) {
        const int64_t *groups = rows->columns[columns.indexes[1]].integers;
        for (size_t row = 0; row < count; row++) {
            batch->room[row] = ori_key_from_integer_in_group(first.integers[row], groups[row]);
        }
        return true;
    }
    if (starts_with_integer && columns.count == 1 && !columns.ends_with_group) {
        for (size_t row = 0; row < count; row++) {
            batch->room[row] = ori_key_from_integer(first.integers[row]);
        }
        return true;
    }
    for (size_t row = 0; row < count; row++) {
        if (!encode_row(batch, rows, row, columns, mem)) {
            return false;
        }
    }
    return true;
}

bool ori_key_batch_fill(key_batch *batch, const chunk *rows, key_columns columns,
                        const hash_secret *secret, memory *mem)
{
    if (rows->row_count == 0) {
        return true;
    }
    if (!ori_key_batch_encode(batch, rows, columns, mem)) {
        return false;
    }
    ori_hash_keys(secret, batch->keys, rows->row_count, batch->hashes);
    return true;
}

void ori_key_batch_adopt(key_batch *batch, const key *keys, size_t count, const hash_secret *secret)
{
    batch->keys = keys;
    ori_hash_keys(secret, batch->keys, count, batch->hashes);
}

void ori_key_batch_free(key_batch *batch, memory *mem)
{
    ori_arena_free(&batch->long_keys, mem);
}
