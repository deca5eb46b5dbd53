/*
 * Values are told apart by a fixed hash of 64 bits. When the table is full, every value pays the
 * same toll and those with no count left are forgotten (Misra and Gries), so a common value stays
 * however late it first comes. The forgotten go to the sketch of approx_count_distinct.
 */
#include "inspect/value_counts.h"

#include <stdlib.h>

#include "base/hash.h"
#include "io/text.h"
#include "io/words.h"
#include "window/aggregates/aggregate.h"

enum {
    SLOT_BITS = 14,
    SLOT_COUNT = 1 << SLOT_BITS,
};

struct value_counts {
    memory mem;
    void *sketch; /* once some value has been forgotten */
    size_t count;
    uint16_t slots[SLOT_COUNT]; /* 1 + the index of a value, or 0 */
    counted_value values[MOST_COUNTED_VALUES];
};

typedef struct sketcher {
    aggregate_def def;
    aggregate_tools tools;
    aggregator self;
} sketcher;

static const aggregator *start_sketcher(sketcher *room, value_counts *counts)
{
    *room = (sketcher){.tools.mem = &counts->mem,
                       .self = {&room->def, &ori_approx_count_distinct, .tools = &room->tools}};
    return &room->self;
}

value_counts *value_counts_new(void)
{
    return calloc(1, sizeof(value_counts));
}

void value_counts_free(value_counts *counts)
{
    if (counts != NULL && counts->sketch != NULL) {
        ori_approx_count_distinct.release(start_sketcher(&(sketcher){0}, counts), counts->sketch);
        free(counts->sketch);
    }
    free(counts);
}

static bool sketch_values(value_counts *counts)
{
    if (counts->sketch == NULL &&
        (counts->sketch = calloc(1, ori_approx_count_distinct.state_size)) == NULL) {
        return false;
    }
    sketcher room;
    const aggregator *self = start_sketcher(&room, counts);
    for (size_t first = 0; first < counts->count; first += CHUNK_ROWS) {
        int64_t hashes[CHUNK_ROWS];
        uint16_t rows[CHUNK_ROWS];
        char *states[CHUNK_ROWS];
        const size_t count = ori_min_size(counts->count - first, CHUNK_ROWS);
        for (size_t i = 0; i < count; i++) {
            hashes[i] = (int64_t)counts->values[first + i].hash;
            rows[i] = (uint16_t)i;
            states[i] = counts->sketch;
        }
        const vector column = {.storage = ORIEL_INT64, .integers = hashes};
        const chunk input = {count, &column, 1, .sequences = hashes};
        if (self->kind->add(self, &(updates){&input, rows, states, count}) != ORIEL_OK) {
            return false;
        }
    }
    return true;
}

static inline uint16_t *slot_of(value_counts *counts, uint64_t hash)
{
    for (size_t at = hash >> (64 - SLOT_BITS);; at++) {
        uint16_t *slot = &counts->slots[at % SLOT_COUNT];
        if (*slot == 0 || counts->values[*slot - 1].hash == hash) {
            return slot;
        }
    }
}

/* The least power of two that leaves at most half of the values with a count. */
static int64_t find_toll(const value_counts *counts)
{
    for (int64_t toll = 1;; toll *= 2) {
        size_t staying = 0;
        for (size_t i = 0; i < counts->count; i++) {
            staying += counts->values[i].count > toll;
        }
        if (staying <= counts->count / 2) {
            return toll;
        }
    }
}

static bool forget_rare_values(value_counts *counts)
{
    if (!sketch_values(counts)) {
        return false;
    }
    const int64_t toll = find_toll(counts);
    memset(counts->slots, 0, sizeof counts->slots);
    size_t kept = 0;
    for (size_t i = 0; i < counts->count; i++) {
        if ((counts->values[i].count -= toll) > 0) {
            counts->values[kept++] = counts->values[i];
            *slot_of(counts, counts->values[i].hash) = (uint16_t)kept;
        }
    }
    counts->count = kept;
    return true;
}

/* A short text and its length fit in a word, which is mixed with no collision. */
static inline uint64_t hash_of(oriel_text text)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    if (text.length - 1 >= 7) {
        return ori_fixed_hash(text.bytes, text.length);
    }
    const uint64_t word = ori_load_word(text.bytes) << (64 - 8 * text.length) | text.length;
    return (word ^ word >> 32) * odd;
}

static inline void keep_start(counted_value *value, oriel_text text)
{
    static const oriel_text more = {"...", sizeof "..." - 1};
    const bool is_cut = text.length > KEPT_VALUE_BYTES;
    text.length = is_cut ? KEPT_VALUE_BYTES - more.length : text.length;
    while (is_cut && text.length > 0 && (text.bytes[text.length] & 0xc0) == 0x80) {
        text.length--;
    }
    char *end = ori_put_text(value->start, text);
    value->length = (uint8_t)((is_cut ? ori_put_text(end, more) : end) - value->start);
}

bool value_counts_add(value_counts *counts, const cell_run *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const oriel_text text = cells->texts[i];
        const uint64_t hash = hash_of(text);
        uint16_t *slot = slot_of(counts, hash);
        if (ORI_LIKELY(*slot != 0)) {
            counts->values[*slot - 1].count++;
            continue;
        }
        if (counts->count == MOST_COUNTED_VALUES) {
            if (!forget_rare_values(counts)) {
                return false;
            }
            slot = slot_of(counts, hash);
        }
        counted_value *added = &counts->values[counts->count++];
        added->hash = hash;
        added->count = 1;
        keep_start(added, text);
        *slot = (uint16_t)counts->count;
    }
    return true;
}

bool value_counts_sum_up(value_counts *counts, value_summary *out)
{
    *out = (value_summary){(int64_t)counts->count, .is_exact = counts->sketch == NULL};
    for (size_t i = 0; i < counts->count; i++) {
        size_t rank = COMMONEST_COUNT;
        for (; rank > 0 && counts->values[i].count > out->commonest[rank - 1].count; rank--) {
            if (rank < COMMONEST_COUNT) {
                out->commonest[rank] = out->commonest[rank - 1];
            }
            out->commonest[rank - 1] = counts->values[i];
        }
    }
    if (out->is_exact) {
        return true;
    }
    oriel_value estimate;
    if (!sketch_values(counts) ||
        ori_approx_count_distinct.result(start_sketcher(&(sketcher){0}, counts), counts->sketch,
                                         &estimate) != ORIEL_OK) {
        return false;
    }
    out->distinct = estimate.integer;
    return true;
}
