#include "base/key_batch.h"

/* The high `count` bytes of a word, for a count from -8 to 16. */
static inline uint64_t high_bytes(ptrdiff_t count)
{
#define HIGH(bytes) (~UINT64_C(0) << (64 - 8 * (bytes)))
    static const uint64_t masks[] = {
        0,       0,       0,       0,       0,       0,       0,       0,       0,
        HIGH(1), HIGH(2), HIGH(3), HIGH(4), HIGH(5), HIGH(6), HIGH(7), HIGH(8), HIGH(8),
        HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8), HIGH(8),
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

/* False if it meets a text that is NULL or not short. */
static bool encode_short_texts(key *keys, vector texts, size_t count)
{
    for (size_t row = 0; row < count; row++) {
        if (ORI_UNLIKELY(texts.texts[row].length >= KEY_INLINE ||
                         ori_vector_is_null(&texts, row))) {
            return false;
        }
        keys[row] = short_text_key(texts.texts[row], texts.padded);
    }
    return true;
}

/* False if the keys are not of one of the usual shapes, which are made in registers. */
static bool encode_usual_keys(key *keys, const chunk *rows, key_columns columns)
{
    const size_t count = rows->row_count;
    const vector first = rows->columns[columns.indexes[0]];
    if (first.storage != ORIEL_INT64 || first.nulls != NULL) {
        return columns.count == 1 && first.storage == ORIEL_TEXT &&
               encode_short_texts(keys, first, count);
    }
    if (columns.count == 2 && columns.ends_with_group) {
        const int64_t *groups = rows->columns[columns.indexes[1]].integers;
        for (size_t row = 0; row < count; row++) {
            keys[row] = ori_key_from_integer_in_group(first.integers[row], groups[row]);
        }
        return true;
    }
    if (columns.count == 1 && !columns.ends_with_group) {
        for (size_t row = 0; row < count; row++) {
            keys[row] = ori_key_from_integer(first.integers[row]);
        }
        return true;
    }
    return false;
}

/* ---- Any keys, a column at a time ---- */

/* The keys of a chunk, each of which is followed by room for a blind copy. */
typedef struct drafts {
    size_t count;
    uint8_t *starts[CHUNK_ROWS];
    uint8_t *ends[CHUNK_ROWS];
} drafts;

static bool make_room(drafts *keys, const chunk *rows, key_columns columns, arena *store,
                      memory *mem)
{
    size_t text_lengths[CHUNK_ROWS];
    memset(text_lengths, 0, keys->count * sizeof *text_lengths);
    size_t fixed_size = TEXT_PADDING;
    size_t total = 0;
    for (size_t i = 0; i < columns.count; i++) {
        const vector column = rows->columns[columns.indexes[i]];
        fixed_size += column.storage == ORIEL_TEXT ? 3 : 9;
        for (size_t row = 0; column.storage == ORIEL_TEXT && row < keys->count; row++) {
            text_lengths[row] += column.texts[row].length;
            total += column.texts[row].length;
        }
    }
    uint8_t *at = ori_arena_alloc(store, mem, total + keys->count * fixed_size);
    if (at == NULL) {
        return false;
    }
    for (size_t row = 0; row < keys->count; row++) {
        keys->starts[row] = keys->ends[row] = at;
        at += fixed_size + text_lengths[row];
    }
    return true;
}

static void append_numbers(drafts *keys, vector column, bool is_group)
{
    const uint8_t tag = is_group ? KEY_GROUP : (uint8_t)column.storage;
    for (size_t row = 0, count = keys->count; row < count; row++) {
        const uint64_t bits = is_group ? (uint64_t)column.integers[row] << 48
                              : column.storage == ORIEL_INT64
                                  ? ori_integer_order(column.integers[row])
                                  : ori_real_order(column.reals[row]);
        const bool is_null = ori_vector_is_null(&column, row);
        uint8_t *at = keys->ends[row];
        *at = is_null ? ORIEL_NULL : tag;
        ori_store64(at + 1, bits);
        keys->ends[row] = at + (is_null ? 1 : is_group ? 3 : 9);
    }
}

/* Of a padded text that is no longer than the padding. */
static inline bool has_zero_byte(oriel_text text)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    const uint64_t head = ori_load64(text.bytes) | ~high_bytes((ptrdiff_t)text.length);
    const uint64_t tail = ori_load64(text.bytes + 8) | ~high_bytes((ptrdiff_t)text.length - 8);
    return (((head - ones) & ~head) | ((tail - ones) & ~tail)) & ones << 7;
}

/* False if a text needs escapes. */
static bool append_texts(drafts *keys, vector column, bool is_last)
{
    bool has_zeros = false;
    for (size_t row = 0, count = keys->count; row < count; row++) {
        const oriel_text text = column.texts[row];
        const bool is_null = ori_vector_is_null(&column, row);
        uint8_t *at = keys->ends[row];
        *at++ = is_null ? ORIEL_NULL : ORIEL_TEXT;
        if (column.padded && text.length <= TEXT_PADDING) {
            memcpy(at, text.bytes, TEXT_PADDING);
            has_zeros |= !is_last && has_zero_byte(text);
        } else if (text.length > 0) {
            memcpy(at, text.bytes, text.length);
            has_zeros |= !is_last && memchr(text.bytes, 0, text.length) != NULL;
        }
        memset(at + text.length, 0, 2);
        keys->ends[row] = is_null ? at : at + text.length + (is_last ? 0 : 2);
    }
    return !has_zeros;
}

/* False if the rows are left to ori_key_encode. */
static bool append_columns(drafts *keys, const chunk *rows, key_columns columns)
{
    for (size_t i = 0; i < columns.count; i++) {
        const vector column = rows->columns[columns.indexes[i]];
        const bool is_last = i + 1 == columns.count;
        if (column.storage == ORIEL_INT64 || column.storage == ORIEL_DOUBLE) {
            append_numbers(keys, column, is_last && columns.ends_with_group);
        } else if (column.storage != ORIEL_TEXT || !append_texts(keys, column, is_last)) {
            return false;
        }
    }
    return true;
}

static void finish_keys(const drafts *keys, key *out)
{
    for (size_t row = 0; row < keys->count; row++) {
        const uint8_t *bytes = keys->starts[row];
        const ptrdiff_t length = keys->ends[row] - bytes;
        out[row] = length > KEY_INLINE
                       ? ori_key_from_bytes(bytes, (size_t)length)
                       : (key){.head = ori_load64(bytes) & high_bytes(length),
                               .tail = (ori_load64(bytes + 8) & high_bytes(length - 8)) |
                                       (uint64_t)length};
    }
}

/* ---- The batch ---- */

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

static bool encode_any_keys(key_batch *batch, const chunk *rows, key_columns columns, memory *mem)
{
    drafts keys; /* too large to zero */
    keys.count = rows->row_count;
    if (!make_room(&keys, rows, columns, &batch->long_keys, mem)) {
        return false;
    }
    if (append_columns(&keys, rows, columns)) {
        finish_keys(&keys, batch->room);
        return true;
    }
    ori_arena_reset(&batch->long_keys, mem);
    for (size_t row = 0; row < rows->row_count; row++) {
        if (!encode_row(batch, rows, row, columns, mem)) {
            return false;
        }
    }
    return true;
}

bool ori_key_batch_encode(key_batch *batch, const chunk *rows, key_columns columns, memory *mem)
{
    batch->keys = batch->room;
    ori_arena_reset(&batch->long_keys, mem);
    if (columns.count == 0 || rows->row_count == 0) {
        memset(batch->room, 0, rows->row_count * sizeof batch->room[0]);
        return true;
    }
    return encode_usual_keys(batch->room, rows, columns) ||
           encode_any_keys(batch, rows, columns, mem);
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
