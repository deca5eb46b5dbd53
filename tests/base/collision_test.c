/* Keys that are built to collide under all that an outsider can know stay apart in the tables. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/dense_table.h"
#include "base/key_table.h"
#include "support/test.h"

enum {
    KEY_COUNT = 50000,
    LONG_KEY_BYTES = 32,
    GROUP_COUNT = 32768,
    /* With half of the slots used at random, a run this long has a chance below 2^-100. */
    LONGEST_RUN = 500,
};

/* XXH3 multiplies two words of the input, each XORed with a word of its secret. Where one of them
 * equals that word of the published secret, the other drops out of the hash. */
static key with_one_fixed_hash(uint64_t number, uint8_t bytes[LONG_KEY_BYTES])
{
    memset(bytes, ORIEL_TEXT, LONG_KEY_BYTES);
    memcpy(bytes + 16, XXH3_kSecret + 16, 8);
    memcpy(bytes + 24, &number, 8);
    return ori_key_from_bytes(bytes, LONG_KEY_BYTES);
}

/* A short key's group comes from head * odd + tail, which is the same for all of these. */
static key with_one_group(uint64_t number, uint8_t bytes[LONG_KEY_BYTES])
{
    const uint64_t head = number << 8;
    ori_store64(bytes, head);
    ori_store64(bytes + 8, 0 - head * UINT64_C(0x9e3779b97f4a7c15));
    return ori_key_from_bytes(bytes, KEY_INLINE);
}

static void assert_tables_spread(key (*make)(uint64_t number, uint8_t bytes[LONG_KEY_BYTES]))
{
    memory mem = {0};
    hash_secret secret;
    assert_int_equal(ori_hash_secret_draw(&secret, NULL), ORIEL_OK);
    dense_table dense = ori_dense_table(sizeof(key), KEY_COUNT);
    key_table table = {0};
    uint8_t bytes[LONG_KEY_BYTES];
    const key first = make(0, bytes);
    const uint32_t group = ori_group_of_key(&first, GROUP_COUNT);
    for (uint64_t i = 0; i < KEY_COUNT; i++) {
        const key k = make(i, bytes);
        assert_int_equal(ori_group_of_key(&k, GROUP_COUNT), group);
        const uint64_t hash = ori_hash_key(&secret, &k);
        assert_null(ori_dense_find(&dense, &k, hash));
        void *entry = ori_dense_add(&dense, &mem, &secret, &k, hash);
        assert_true(entry != NULL && ori_key_table_add(&table, &mem, hash, entry));
    }
    for (size_t at = 0, run = 0; at <= dense.mask; at++) {
        run = dense.slots[at] == 0 ? 0 : run + 1;
        assert_in_range(run, 0, LONGEST_RUN);
    }
    for (size_t at = 0, run = 0; at < table.capacity; at++) {
        run = table.slots[at].entry == NULL ? 0 : run + 1;
        assert_in_range(run, 0, LONGEST_RUN);
    }
    ori_key_table_free(&table, &mem);
    ori_dense_free(&dense, &mem);
}

static void keys_with_one_fixed_hash_spread(void **state)
{
    (void)state;
    assert_tables_spread(with_one_fixed_hash);
}

static void keys_of_one_group_spread(void **state)
{
    (void)state;
    assert_tables_spread(with_one_group);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_with_one_fixed_hash_spread),
        cmocka_unit_test(keys_of_one_group_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
