#include "stream/join/held_rows.h"

#include <assert.h>

#include "base/time_math.h"

enum {
    FEW_BLOCKS = 4,
    MOST_SPARES = 256, /* about what a long round brings */
};

void ori_held_init(held_rows *held, memory *mem, schema fields)
{
    size_t size = sizeof(held_block);
    for (size_t i = 0; i < fields.count; i++) {
        size += sizeof(vector) + BLOCK_ROWS * ori_cell_size(fields.fields[i].type);
    }
    *held = (held_rows){mem, fields, size, .first = BLOCK_ROWS, .end = BLOCK_ROWS};
}

/* ---- Blocks ---- */

/* Accepts NULL. */
static void free_block(const held_rows *held, held_block *block)
{
    if (block != NULL) {
        ori_arena_free(&block->extras, held->mem);
        ori_free(held->mem, block, held->block_size);
    }
}

static void empty_out(const held_rows *held, block_array *blocks)
{
    for (; blocks->count > 0; blocks->count--) {
        free_block(held, blocks->items[blocks->count - 1]);
    }
}

void ori_held_free(held_rows *held)
{
    empty_out(held, &held->blocks);
    empty_out(held, &held->spares);
    ori_array_free(held->mem, &held->blocks);
    ori_array_free(held->mem, &held->spares);
}

static held_block *obtain_block(held_rows *held)
{
    if (held->spares.count > 0) {
        held_block *spare = held->spares.items[--held->spares.count];
        ori_arena_reset(&spare->extras, held->mem);
        return spare;
    }
    held_block *block = ori_alloc(held->mem, held->block_size);
    if (block != NULL) {
        block->extras = (arena){0};
    }
    return block;
}

static bool add_block(held_rows *held)
{
    held_block *block = obtain_block(held);
    if (block == NULL || !ori_array_push(held->mem, &held->blocks, block)) {
        free_block(held, block);
        return false;
    }
    const size_t width = held->fields.count;
    block->row_count = 0;
    block->latest_ms = ORIEL_TIME_MIN;
    char *cells = (char *)(block->columns + width);
    for (size_t i = 0; i < width; i++) {
        const oriel_type storage = held->fields.fields[i].type;
        block->columns[i] = (vector){storage, .padded = storage == ORIEL_TEXT, .cells = cells};
        cells += BLOCK_ROWS * ori_cell_size(storage);
    }
    return true;
}

/* ---- Appending ---- */

static bool append_column(held_block *block, memory *mem, vector *to, vector from, size_t count)
{
    const size_t at = block->row_count;
    if (from.nulls != NULL && to->nulls == NULL &&
        (to->nulls = ori_arena_zeroed(&block->extras, mem, BLOCK_ROWS)) == NULL) {
        return false;
    }
    if (from.nulls != NULL) {
        memcpy((uint8_t *)to->nulls + at, from.nulls, count);
    }
    if (to->storage == ORIEL_TEXT) {
        return ori_texts_keep(&from, NULL, count, &block->extras, mem,
                              (oriel_text *)to->texts + at);
    }
    memcpy((int64_t *)to->integers + at, from.cells, count * sizeof(int64_t));
    return true;
}

static bool append_to_last(const held_rows *held, const new_rows *rows, size_t first, size_t count)
{
    assert(held->blocks.items != NULL);
    held_block *block = held->blocks.items[held->blocks.count - 1];
    memory *mem = held->mem;
    const size_t at = block->row_count;
    int64_t latest_ms = block->latest_ms;
    for (size_t i = 0; i < count; i++) {
        held_entry *entry = &block->entries[at + i];
        entry->expiry_ms = rows->expiries_ms[first + i];
        latest_ms = ori_max(latest_ms, entry->expiry_ms);
        if (!ori_key_keep(&rows->keys[first + i], &block->extras, mem, &entry->key)) {
            return false;
        }
    }
    block->latest_ms = latest_ms;
    memcpy(block->hashes + at, rows->hashes + first, count * sizeof *block->hashes);
    for (size_t i = 0; i < held->fields.count; i++) {
        if (!append_column(block, mem, &block->columns[i],
                           ori_vector_from(&rows->columns[i], first), count)) {
            return false;
        }
    }
    block->row_count += count;
    return true;
}

bool ori_held_append(held_rows *held, const new_rows *rows, size_t first, size_t count)
{
    while (count > 0) {
        const size_t at = held->end % BLOCK_ROWS;
        const size_t taken = ori_min_size(count, BLOCK_ROWS - at);
        if ((at == 0 && !add_block(held)) || !append_to_last(held, rows, first, taken)) {
            return false;
        }
        held->end += taken;
        first += taken;
        count -= taken;
    }
    return true;
}

/* ---- Gathering ---- */

/* `size` is a constant at each call, so a cell is one move. */
__attribute__((always_inline)) static inline void gather_cells(const held_row *rows, size_t count,
                                                               size_t offset, size_t size, char *to)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, (const char *)rows[i].block + offset + rows[i].index * size, size);
    }
}

vector ori_held_gather(const held_row *rows, size_t count, size_t column, vector_buffer *room)
{
    vector gathered = rows->block->columns[column];
    const size_t offset = (size_t)((const char *)gathered.cells - (const char *)rows->block);
    if (gathered.storage == ORIEL_TEXT) {
        gather_cells(rows, count, offset, sizeof(oriel_text), room->cells);
    } else {
        gather_cells(rows, count, offset, sizeof(int64_t), room->cells);
    }
    uint8_t *nulls = room->nulls;
    uint8_t has_nulls = 0;
    for (size_t i = 0; i < count; i++) {
        has_nulls |= nulls[i] = ori_vector_is_null(&rows[i].block->columns[column], rows[i].index);
    }
    gathered.cells = room->cells;
    gathered.nulls = has_nulls ? nulls : NULL;
    return gathered;
}

/* ---- Expiring ---- */

size_t ori_held_count_live(const held_rows *held, int64_t watermark_ms)
{
    size_t count = 0;
    for (size_t i = 0; i < held->blocks.count; i++) {
        const held_block *block = held->blocks.items[i];
        for (size_t row = 0; row < block->row_count; row++) {
            count += block->entries[row].expiry_ms > watermark_ms;
        }
    }
    return count;
}

/* Spares keep malloc from giving pages back and faulting them in again, round after round. */
static void drop_expired_blocks(held_rows *held, int64_t watermark_ms)
{
    held_block **blocks = held->blocks.items;
    const size_t full = (held->end - held->first) / BLOCK_ROWS;
    size_t count = 0;
    while (count < full && blocks[count]->latest_ms <= watermark_ms) {
        count++;
    }
    if (count == 0) {
        return;
    }
    empty_out(held, &held->spares);
    for (size_t i = 0; i < count; i++) {
        if (i >= MOST_SPARES || !ori_array_push(held->mem, &held->spares, blocks[i])) {
            free_block(held, blocks[i]);
        }
    }
    held->first += count * BLOCK_ROWS;
    held->blocks.count -= count;
    memmove(blocks, blocks + count, held->blocks.count * sizeof(held_block *));
    ori_array_trim(held->mem, &held->blocks);
}

static bool copy_live_rows(held_rows *to, const held_block *from, int64_t watermark_ms)
{
    key keys[BLOCK_ROWS];
    int64_t expiries_ms[BLOCK_ROWS];
    for (size_t i = 0; i < from->row_count; i++) {
        keys[i] = from->entries[i].key;
        expiries_ms[i] = from->entries[i].expiry_ms;
    }
    const new_rows rows = {from->columns, keys, from->hashes, expiries_ms};
    for (size_t first = 0, end = 0; first < from->row_count; first = ++end) {
        while (end < from->row_count && expiries_ms[end] > watermark_ms) {
            end++;
        }
        if (!ori_held_append(to, &rows, first, end - first)) {
            return false;
        }
    }
    return true;
}

static bool compact(held_rows *held, int64_t watermark_ms)
{
    block_array old = held->blocks;
    held->blocks = (block_array){0};
    held->end = held->first;
    bool is_copied = true;
    for (size_t i = 0; i < old.count; i++) {
        is_copied = is_copied && copy_live_rows(held, old.items[i], watermark_ms);
        free_block(held, old.items[i]);
    }
    ori_array_free(held->mem, &old);
    return is_copied;
}

/* Rows are counted only when the blocks have doubled, so each is counted and copied about once. */
bool ori_held_expire(held_rows *held, int64_t watermark_ms, bool *has_renumbered)
{
    drop_expired_blocks(held, watermark_ms);
    *has_renumbered = false;
    held->blocks_when_counted = ori_min_size(held->blocks_when_counted, held->blocks.count);
    if (held->blocks.count < 2 * held->blocks_when_counted + FEW_BLOCKS) {
        return true;
    }
    *has_renumbered = 2 * ori_held_count_live(held, watermark_ms) < held->end - held->first;
    if (*has_renumbered && !compact(held, watermark_ms)) {
        return false;
    }
    held->blocks_when_counted = held->blocks.count;
    return true;
}

/* ---- Lists ---- */

/* An operator's results come in the order of their keys, and need no sorting. */
bool ori_row_list_sort(row_list *list, memory *mem)
{
    const size_t count = list->newest_first.count;
    if (!ori_array_reserve(mem, &list->sorted, count)) {
        return false;
    }
    bool is_in_order = true;
    for (size_t i = 0; i < count; i++) {
        listed_row *row = &list->newest_first.items[count - 1 - i];
        list->sorted.items[i].entry = row;
        is_in_order = is_in_order && (i == 0 || ori_key_compare(&row[1].rank, &row->rank) <= 0);
    }
    list->sorted.count = count;
    return is_in_order || ori_key_sort(&list->sorted, mem);
}

void ori_row_list_trim(row_list *list, memory *mem)
{
    ori_array_trim(mem, &list->newest_first);
    ori_array_trim(mem, &list->sorted);
}

void ori_row_list_free(row_list *list, memory *mem)
{
    ori_array_free(mem, &list->newest_first);
    ori_array_free(mem, &list->sorted);
}
