/*
 * A radix sort on eight bytes of each key, taken from where the keys start to differ and kept
 * beside the pointer, so that the passes do not touch the entries. Keys that tie on those bytes go
 * round again, and after a few rounds to a merge sort, which bounds the stack.
 */
#include "base/key_sort.h"

enum {
    FEW_KEYS = 8,
    FEW_ITEMS = 24,
    MOST_DIGIT_BITS = 11,
    RADIX_ROUNDS = 6,
    FETCH_AHEAD = 16,
};

static void merge_sort(sort_item *items, sort_item *spare, size_t count)
{
    if (count < 2) {
        return;
    }
    size_t half = count / 2;
    merge_sort(items, spare, half);
    merge_sort(items + half, spare, count - half);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool right_is_less =
            right < count && ori_key_compare(items[right].entry, spare[left].entry) < 0;
        items[out] = right_is_less ? items[right++] : spare[left++];
    }
}

/* `from` may be `into`. */
static void insert_by_word(sort_item *into, const sort_item *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const sort_item item = from[i];
        size_t at = i;
        for (; at > 0 && into[at - 1].word > item.word; at--) {
            into[at] = into[at - 1];
        }
        into[at] = item;
    }
}

/* Orders the items by `bits` bits from `shift` up, and returns the most that tie. It is not
 * inlined, so that its counts are off the stack when its caller recurses. */
__attribute__((noinline)) static size_t deal_by_digit(sort_item *into, const sort_item *from,
                                                      size_t count, int shift, int bits)
{
    const size_t mask = ((size_t)1 << bits) - 1;
    size_t ends[1 << MOST_DIGIT_BITS];
    memset(ends, 0, (mask + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++) {
        ends[from[i].word >> shift & mask]++;
    }
    size_t most = 0;
    for (size_t digit = 0, start = 0; digit <= mask; digit++) {
        const size_t size = ends[digit];
        ends[digit] = start;
        start += size;
        most = ori_max_size(most, size);
    }
    for (size_t i = 0; i < count; i++) {
        into[ends[from[i].word >> shift & mask]++] = from[i];
    }
    return most;
}

static int bit_width(uint64_t word)
{
    return 64 - __builtin_clzll(word);
}

/* A digit has about as many values as there are items, so that little is left to insertion. */
static void sort_by_word(sort_item *items, sort_item *spare, size_t count)
{
    if (count <= FEW_ITEMS) {
        insert_by_word(items, items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].word ^ items[0].word;
    }
    if (differing == 0) {
        return;
    }
    const int bits = bit_width(ori_min_size(count, (1 << MOST_DIGIT_BITS) - 1));
    const int shift = bit_width(differing) > bits ? bit_width(differing) - bits : 0;
    if (deal_by_digit(spare, items, count, shift, bits) <= FEW_ITEMS) {
        insert_by_word(items, spare, count);
        return;
    }
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && (spare[end].word ^ spare[start].word) >> shift == 0) {
            end++;
        }
        memcpy(items + start, spare + start, (end - start) * sizeof *items);
        sort_by_word(items + start, spare + start, end - start);
    }
}

/* Eight bytes of the key from `offset` on, padded with zeros. */
static inline uint64_t word_at(const key *k, size_t offset)
{
    size_t length = ori_key_length(k);
    if (offset >= length) {
        return 0;
    }
    if (ori_key_is_long(k)) {
        return ori_load_partial(k->bytes + offset, ori_min_size(length - offset, 8));
    }
    uint64_t tail = k->tail & ~UINT64_C(0xff);
    if (offset >= 8) {
        return tail << 8 * (offset % 8);
    }
    return offset == 0 ? k->head : k->head << 8 * offset | tail >> (64 - 8 * offset);
}

/* How many bytes from `offset` on the keys share, short of the end of any. */
static size_t shared_length(const sort_item *items, size_t count, size_t offset)
{
    const key *first = items[0].entry;
    size_t end = ori_key_length(first);
    for (size_t i = 1; i < count && end > offset; i++) {
        __builtin_prefetch(items[ori_min_size(i + FETCH_AHEAD, count - 1)].entry);
        const key *other = items[i].entry;
        end = ori_min_size(end, ori_key_length(other));
        for (size_t at = offset; at < end; at += 8) {
            const uint64_t differing = word_at(first, at) ^ word_at(other, at);
            end = ori_min_size(end,
                               differing == 0 ? end : at + (size_t)__builtin_clzll(differing) / 8);
        }
    }
    return end > offset ? end - offset : 0;
}

/* The keys agree on their first `offset` bytes. */
static void sort_from(sort_item *items, sort_item *spare, size_t count, size_t offset, int rounds)
{
    if (count <= FEW_KEYS || rounds == 0) {
        merge_sort(items, spare, count);
        return;
    }
    offset += shared_length(items, count, offset);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(items[ori_min_size(i + FETCH_AHEAD, count - 1)].entry);
        items[i].word = word_at(items[i].entry, offset);
    }
    sort_by_word(items, spare, count);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && items[end].word == items[start].word) {
            end++;
        }
        if (end - start > 1) {
            sort_from(items + start, spare, end - start, offset + 8, rounds - 1);
        }
    }
}

bool ori_key_sort(sort_list *list, memory *mem)
{
    if (list->count < 2) {
        return true;
    }
    if (!ori_array_reserve(mem, list, 2 * list->count)) {
        return false;
    }
    sort_from(list->items, list->items + list->count, list->count, 0, RADIX_ROUNDS);
    return true;
}

bool ori_key_sort_table(const key_table *table, sort_list *list, memory *mem)
{
    list->count = 0;
    if (table->count == 0) {
        return true;
    }
    if (!ori_array_reserve(mem, list, 2 * table->count)) {
        return false;
    }
    /* Half of the slots are free at random, so a branch on each would be mispredicted. */
    size_t count = 0;
    for (size_t at = 0; at < table->capacity; at++) {
        list->items[count].entry = table->slots[at].entry;
        count += table->slots[at].entry != NULL;
    }
    list->count = count;
    return ori_key_sort(list, mem);
}

bool ori_key_sort_dense(const dense_table *table, sort_list *list, memory *mem)
{
    list->count = 0;
    if (!ori_array_reserve(mem, list, 2 * (size_t)table->count)) {
        return false;
    }
    for (size_t i = 0; i < table->count; i++) {
        list->items[i].entry = ori_dense_entry(table, i);
    }
    list->count = table->count;
    return ori_key_sort(list, mem);
}

bool ori_key_sort_into(sort_list *sorted, sort_list *joining, memory *mem)
{
    size_t old = sorted->count;
    size_t added = joining->count;
    if (!ori_key_sort(joining, mem) || !ori_array_reserve(mem, sorted, old + added)) {
        return false;
    }
    sort_item *all = sorted->items;
    sorted->count = old + added;
    while (added > 0) {
        const sort_item *joiner = &joining->items[added - 1];
        if (old > 0 && ori_key_compare(all[old - 1].entry, joiner->entry) > 0) {
            all[old + added - 1] = all[old - 1];
            old--;
        } else {
            all[old + --added] = *joiner;
        }
    }
    joining->count = 0;
    ori_array_trim(mem, joining);
    return true;
}
