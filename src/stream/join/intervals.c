/*
 * The method of a join without windows. Each side has a hash table of chains, from the newest row
 * of a bucket to the oldest. Rows are put in it only when the other side is about to look, so that
 * this is one tight loop where the sides take long turns.
 */
#include "stream/join/joiner.h"

enum {
    /* So many that a side with few rows turns nearly every key away at an empty bucket. */
    LEAST_BUCKETS = 4096,
    FETCH_AHEAD = 16,
};

typedef struct row_index {
    uint64_t *newest; /* of each bucket */
    size_t bucket_count;
    uint64_t end; /* of the rows that are in it */
} row_index;

static row_index *index_of(const joiner *j, size_t side)
{
    return (row_index *)j->state + side;
}

static void forget(row_index *index, memory *mem)
{
    ori_free(mem, index->newest, index->bucket_count * sizeof *index->newest);
    *index = (row_index){0};
}

static bool make_room(row_index *index, memory *mem, size_t row_count)
{
    const size_t wanted = ori_max_size(row_count, LEAST_BUCKETS);
    if (wanted <= index->bucket_count && wanted > index->bucket_count / 16) {
        return true;
    }
    forget(index, mem);
    size_t count = LEAST_BUCKETS;
    while (count < wanted) {
        count *= 2;
    }
    index->newest = ori_alloc_zeroed(mem, count * sizeof *index->newest);
    index->bucket_count = index->newest == NULL ? 0 : count;
    return index->newest != NULL;
}

static bool catch_up(row_index *index, const joined_side *own, memory *mem)
{
    const held_rows *held = &own->held;
    if (!make_room(index, mem, own->arrived - held->first)) {
        return false;
    }
    uint64_t *newest = index->newest;
    const size_t mask = index->bucket_count - 1;
    for (uint64_t number = index->end > held->first ? index->end : held->first;
         number < own->arrived;) {
        const held_row start = ori_held_row(held, number);
        const size_t end = ori_min_size(start.index + (own->arrived - number), BLOCK_ROWS);
        for (size_t i = start.index; i < end; i++, number++) {
            const uint32_t *hashes = start.block->hashes;
            const uint32_t hash = hashes[i];
            __builtin_prefetch(&newest[hashes[ori_min_size(i + FETCH_AHEAD, end - 1)] & mask]);
            if (ORI_LIKELY(hash != MATCHES_NONE)) {
                start.block->entries[i].link = newest[hash & mask];
                newest[hash & mask] = number;
            }
        }
    }
    index->end = own->arrived;
    return true;
}

/* Long keys lie elsewhere, so their hashes are compared first. */
static inline bool have_same_key(held_row a, held_row b)
{
    const key *own = &ori_held_entry(a)->key;
    return (!ori_key_is_long(own) || a.block->hashes[a.index] == b.block->hashes[b.index]) &&
           ori_key_equal(own, &ori_held_entry(b)->key);
}

/* Takes expired rows out of the chain, so that none is passed twice. */
static bool list_matches(joiner *j, joined_side *other, held_row row, uint64_t *link)
{
    row_list *list = &other->list;
    list->newest_first.count = 0;
    while (*link >= other->held.first) {
        const held_row found = ori_held_row(&other->held, *link);
        held_entry *entry = ori_held_entry(found);
        if (entry->expiry_ms <= ori_join_watermark(j)) {
            *link = entry->link;
            continue;
        }
        if (have_same_key(row, found) &&
            !ori_array_push(&j->mem, &list->newest_first,
                            ((listed_row){ori_key_from_integer(entry->expiry_ms), found}))) {
            return false;
        }
        link = &entry->link;
    }
    return true;
}

static oriel_status pair_row(joiner *j, size_t side, held_row row, uint64_t *bucket, int64_t cause,
                             oriel_error *err)
{
    joined_side *other = &j->sides[1 - side];
    row_list *list = &other->list;
    if (!list_matches(j, other, row, bucket) ||
        (list->newest_first.count > 0 && !ori_row_list_sort(list, &j->mem))) {
        return ORIEL_ERR_NOMEM;
    }
    for (size_t i = 0; i < list->newest_first.count; i++) {
        const held_row match = ori_listed_row(list, i)->row;
        ORI_TRY(side == 0 ? ori_join_give(j, row, match, cause, err)
                          : ori_join_give(j, match, row, cause, err));
    }
    return ORIEL_OK;
}

/* Starts to fetch the bucket of a row some way ahead, and the newest entry of a nearer one's. */
ORI_PREFETCHES void expect(const row_index *index, const held_rows *held, uint32_t far_hash,
                           uint32_t near_hash)
{
    const size_t mask = index->bucket_count - 1;
    __builtin_prefetch(&index->newest[far_hash & mask]);
    const uint64_t number = index->newest[near_hash & mask];
    const held_row row = ori_held_row(held, number > held->first ? number : held->first);
    ori_prefetch(ori_held_entry(row), sizeof(held_entry));
}

static oriel_status take_rows(joiner *j, size_t side, size_t count, oriel_error *err)
{
    const joined_side *own = &j->sides[side];
    const joined_side *other = &j->sides[1 - side];
    row_index *index = index_of(j, 1 - side);
    if (!catch_up(index, other, &j->mem)) {
        return ORIEL_ERR_NOMEM;
    }
    uint64_t *newest = index->newest;
    const size_t mask = index->bucket_count - 1;
    const bool is_large = other->arrived - other->held.first > LEAST_BUCKETS;
    const uint64_t first_held = other->held.first;
    const int64_t *causes = own->first_waiting->rows.sequences + own->next.row;
    for (size_t done = 0; done < count;) {
        held_row row = ori_held_row(&own->held, own->arrived + done);
        const uint32_t *hashes = row.block->hashes;
        const size_t last = row.block->row_count - 1;
        for (; done < count && row.index <= last; done++, row.index++) {
            if (is_large) {
                expect(index, &other->held, hashes[ori_min_size(row.index + FETCH_AHEAD, last)],
                       hashes[ori_min_size(row.index + FETCH_AHEAD / 2, last)]);
            }
            uint64_t *bucket = &newest[hashes[row.index] & mask];
            if (*bucket >= first_held && hashes[row.index] != MATCHES_NONE) {
                ORI_TRY(pair_row(j, side, row, bucket, causes[done], err));
            }
        }
    }
    return ORIEL_OK;
}

static bool index_anew(joiner *j, size_t side)
{
    forget(index_of(j, side), &j->mem);
    return true;
}

static void close_indexes(joiner *j)
{
    forget(index_of(j, 0), &j->mem);
    forget(index_of(j, 1), &j->mem);
}

const join_method ori_interval_method = {
    2 * sizeof(row_index),
    .close = close_indexes,
    .take_rows = take_rows,
    .index_anew = index_anew,
};
