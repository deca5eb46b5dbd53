/*
 * The rows that one side of a join holds: in columns, in blocks, in the order of their arrival.
 *
 * A row is known by its number, and has a link, by which an index chains it to an earlier row.
 * Nothing happens when a row expires. Blocks are dropped whole from the front, so a chain ends at
 * the first number that is no longer held.
 */
#ifndef ORIEL_STREAM_JOIN_HELD_ROWS_H
#define ORIEL_STREAM_JOIN_HELD_ROWS_H

#include "base/key_sort.h"
#include "base/row.h"

enum {
    BLOCK_ROWS = CHUNK_ROWS,
    NO_HELD_ROW = 0, /* is below every number */
    MATCHES_NONE = 0 /* as a hash */
};

/* What a walk along a chain reads of a row, side by side. */
typedef struct held_entry {
    key key;
    int64_t expiry_ms;
    uint64_t link;
} held_entry;

typedef struct held_block {
    size_t row_count;
    int64_t latest_ms; /* of the expiries */
    arena extras;      /* text, long keys, and which cells are NULL */
    uint32_t hashes[BLOCK_ROWS];
    held_entry entries[BLOCK_ROWS];
    vector columns[]; /* their cells follow, in the same places in every block */
} held_block;

typedef ORI_ARRAY(held_block *) block_array;

typedef struct held_rows {
    memory *mem;
    schema fields;
    size_t block_size;
    block_array blocks; /* all but the last are full */
    block_array spares;
    uint64_t first; /* the number of the first block's first row */
    uint64_t end;
    size_t blocks_when_counted;
} held_rows;

void ori_held_init(held_rows *held, memory *mem, schema fields);
void ori_held_free(held_rows *held);

/* Where a row lies. */
typedef struct held_row {
    held_block *block;
    size_t index;
} held_row;

static inline held_row ori_held_row(const held_rows *held, uint64_t number)
{
    return (held_row){held->blocks.items[(number - held->first) / BLOCK_ROWS], number % BLOCK_ROWS};
}

static inline held_entry *ori_held_entry(held_row row)
{
    return &row.block->entries[row.index];
}

/* One column of at least one row, copied into `room`. All the rows have the same fields. */
vector ori_held_gather(const held_row *rows, size_t count, size_t column, vector_buffer *room);

typedef struct new_rows {
    const vector *columns;
    const key *keys;
    const uint32_t *hashes;
    const int64_t *expiries_ms;
} new_rows;

/* Copies `count` rows from `first` on, and sets no link. False without memory. */
bool ori_held_append(held_rows *held, const new_rows *rows, size_t first, size_t count);

/*
 * Lets go of rows that have expired. Where a few that have not keep many blocks, it copies them
 * together, and all rows then have new numbers and no links. False without memory.
 */
bool ori_held_expire(held_rows *held, int64_t watermark_ms, bool *has_renumbered);

size_t ori_held_count_live(const held_rows *held, int64_t watermark_ms);

/* ---- Putting the rows of a chain in order ---- */

typedef struct listed_row {
    key rank;
    held_row row;
} listed_row;

/* Zeroed, it is empty. */
typedef struct row_list {
    ORI_ARRAY(listed_row) newest_first;
    sort_list sorted;
} row_list;

/* Fills `sorted`, by rank and then arrival. False without memory. */
bool ori_row_list_sort(row_list *list, memory *mem);

static inline const listed_row *ori_listed_row(const row_list *list, size_t position)
{
    return list->sorted.items[position].entry;
}

/* Gives back the room that a far longer list than the last has needed. */
void ori_row_list_trim(row_list *list, memory *mem);
void ori_row_list_free(row_list *list, memory *mem);

#endif
