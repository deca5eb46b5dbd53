#include "base/key_table.h"

enum {
    SMALL_TABLE = 64 /* slots; not worth shrinking */
};

/* In a stream the newest keys are the busiest, so a new one gets its home, and the run moves up. */
static void place(key_table *table, key_slot slot)
{
    size_t mask = table->capacity - 1;
    for (size_t at = (size_t)slot.hash & mask; slot.entry != NULL; at = (at + 1) & mask) {
        key_slot moved = table->slots[at];
        table->slots[at] = slot;
        slot = moved;
    }
}

static bool resize(key_table *table, memory *mem, size_t capacity)
{
    key_table resized = {ori_alloc_zeroed(mem, capacity * sizeof(key_slot)), capacity,
                         table->count};
    if (resized.slots == NULL) {
        return false;
    }
    size_t cursor = 0;
    for (key_slot *slot; (slot = ori_key_table_next(table, &cursor)) != NULL;) {
        place(&resized, *slot);
    }
    ori_key_table_free(table, mem);
    *table = resized;
    return true;
}

bool ori_key_table_reserve(key_table *table, memory *mem, size_t count)
{
    if (count <= table->capacity / 2) {
        return true;
    }
    size_t capacity = 4;
    while (capacity / 2 < count) {
        capacity *= 2;
    }
    return resize(table, mem, capacity);
}

bool ori_key_table_add(key_table *table, memory *mem, uint64_t hash, void *entry)
{
    if (!ori_key_table_reserve(table, mem, table->count + 1)) {
        return false;
    }
    place(table, (key_slot){hash, entry});
    table->count++;
    return true;
}

void *ori_key_table_add_block(key_table *table, memory *mem, const key *k, uint64_t hash,
                              size_t size)
{
    void *entry = ori_keyed_block_new(mem, k, size);
    if (entry != NULL && !ori_key_table_add(table, mem, hash, entry)) {
        ori_keyed_block_free(mem, entry, size);
        return NULL;
    }
    return entry;
}

/* Later slots of the run move back into the hole, so there are no tombstones. */
void ori_key_table_remove(key_table *table, memory *mem, key_slot *slot)
{
    size_t mask = table->capacity - 1;
    size_t hole = (size_t)(slot - table->slots);
    for (size_t at = (hole + 1) & mask; table->slots[at].entry != NULL; at = (at + 1) & mask) {
        size_t from_home = (at - (size_t)table->slots[at].hash) & mask;
        if (from_home >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole].entry = NULL;
    table->count--;
    if (table->capacity > SMALL_TABLE && table->count < table->capacity / 16) {
        /* If this fails, the larger table serves. */
        (void)resize(table, mem, table->capacity / 4);
    }
}

void ori_key_table_free(key_table *table, memory *mem)
{
    ori_free(mem, table->slots, table->capacity * sizeof(key_slot));
    *table = (key_table){0};
}
