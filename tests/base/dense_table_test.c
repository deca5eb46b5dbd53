/* The dense table against a plain array of the keys that it was given. */
#include <stdio.h>

#include "base/dense_table.h"
#include "base/seeds.h"

enum {
    MOST_KEYS = 3000,
    BATCH = 100
};

typedef struct entry {
    key key;
    size_t name;
} entry;

typedef struct model {
    memory mem;
    arena store;
    hash_secret secret;
    dense_table table;
    size_t key_count;
    key keys[MOST_KEYS];
    uint64_t hashes[MOST_KEYS];
    entry *entries[MOST_KEYS]; /* where each was last seen; NULL if it has none */
} model;

/* Every third key is too long for its struct. Entries of the larger size fill several pages. */
static void open_model(model *m, dice *d)
{
    memset(m, 0, sizeof *m);
    for (size_t i = 0; i < sizeof m->secret.bytes; i++) {
        m->secret.bytes[i] = (uint8_t)dice_next(d);
    }
    m->key_count = (size_t)dice_between(d, 1, dice_chance(d, 70) ? MOST_KEYS : 10);
    m->table = ori_dense_table(dice_chance(d, 80) ? sizeof(entry) : 12000,
                               dice_chance(d, 50) ? (size_t)dice_between(d, 0, MOST_KEYS) : 0);
    for (size_t i = 0; i < m->key_count; i++) {
        char text[40];
        const int length = snprintf(text, sizeof text, "the key with the number %zu", i);
        const oriel_value value =
            i % 3 == 0 ? oriel_text_value(text, (size_t)length) : oriel_int64_value((int64_t)i);
        expect(ori_key_encode(&value, 1, &m->store, &m->mem, &m->keys[i]));
    }
    ori_hash_keys(&m->secret, m->keys, m->key_count, m->hashes);
}

static void close_model(model *m)
{
    ori_dense_free(&m->table, &m->mem);
    ori_arena_free(&m->store, &m->mem);
    expect(m->mem.used == 0);
}

static void add(model *m, size_t name)
{
    const bool moves = ori_dense_would_move(&m->table);
    entry *added = ori_dense_add(&m->table, &m->mem, &m->secret, &m->keys[name], m->hashes[name]);
    expect(added != NULL && added->name == 0 && ori_key_equal(&added->key, &m->keys[name]));
    expect(added == ori_dense_entry(&m->table, m->table.count - 1));
    added->name = name;
    for (size_t i = moves ? 0 : m->table.count - 1; i < m->table.count; i++) {
        entry *one = ori_dense_entry(&m->table, i);
        m->entries[one->name] = one;
    }
}

static void entries_are_found_and_move_only_when_it_says_so(dice *d)
{
    static model m;
    open_model(&m, d);
    for (size_t step = 0; step < 3 * m.key_count; step++) {
        const size_t name = (size_t)dice_between(d, 0, (int64_t)m.key_count - 1);
        entry *found = ori_dense_find(&m.table, &m.keys[name], m.hashes[name]);
        expect(found == m.entries[name] && (found == NULL || found->name == name));
        if (found == NULL) {
            add(&m, name);
        }
    }
    static uint64_t hashes[MOST_KEYS];
    ori_dense_drop_slots(&m.table, &m.mem);
    ori_dense_hashes(&m.table, &m.secret, 0, m.table.count, hashes);
    for (size_t i = 0; i < m.table.count; i++) {
        const entry *one = ori_dense_entry(&m.table, i);
        expect(hashes[i] == ori_hash_key(&m.secret, &m.keys[one->name]));
    }
    close_model(&m);
}

static void a_guess_is_some_entry_and_mostly_the_right_one(dice *d)
{
    static model m;
    open_model(&m, d);
    for (size_t name = 0; name < m.key_count; name += 2) {
        add(&m, name);
    }
    uint8_t places[BATCH];
    size_t wrong = 0;
    for (size_t first = 0; first < m.key_count; first += BATCH) {
        const size_t count = ori_min_size(m.key_count - first, BATCH);
        void *guesses[BATCH];
        for (size_t i = 0; i < count; i++) {
            places[i] = (uint8_t)(count - 1 - i);
        }
        ori_dense_guess(&m.table, m.hashes + first, places, count, guesses);
        for (size_t i = 0; i < count; i++) {
            const entry *guess = guesses[i];
            expect(m.entries[guess->name] == guess);
            wrong += m.entries[first + i] != NULL && guess->name != first + i;
        }
    }
    expect(wrong <= 3 + m.table.count / 10);
    close_model(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        seeded_test(entries_are_found_and_move_only_when_it_says_so),
        seeded_test(a_guess_is_some_entry_and_mostly_the_right_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
