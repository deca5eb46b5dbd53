#include "base/hash.h"

#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

oriel_status ori_hash_secret_draw(hash_secret *secret, oriel_error *err)
{
    if (getentropy(secret->bytes, sizeof secret->bytes) != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "the system gives no random bytes: %s",
                        ori_errno_cause().text);
    }
    return ORIEL_OK;
}

__attribute__((noinline)) static uint64_t hash_long_key(const hash_secret *secret, const key *k)
{
    return XXH3_64bits_withSecret(k->bytes, ori_key_length(k), secret->bytes, sizeof secret->bytes);
}

/* With a constant length and everything inlined, XXH3 is two multiplications and no branch. */
__attribute__((flatten)) void ori_hash_keys(const hash_secret *secret, const key *keys,
                                            size_t count, uint64_t *restrict hashes)
{
    uint64_t tails = 0;
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        tails |= keys[i].tail;
        hashes[i] =
            XXH3_64bits_withSecret(&keys[i], sizeof keys[i], secret->bytes, sizeof secret->bytes);
    }
    for (size_t i = 0; ori_key_is_long(&(key){.tail = tails}) && i < count; i++) {
        hashes[i] = ori_key_is_long(&keys[i]) ? hash_long_key(secret, &keys[i]) : hashes[i];
    }
}

uint64_t ori_hash_key(const hash_secret *secret, const key *k)
{
    uint64_t hash;
    ori_hash_keys(secret, k, 1, &hash);
    return hash;
}

uint64_t ori_fixed_hash(const void *bytes, size_t length)
{
    return XXH3_64bits(bytes, length);
}

uint64_t ori_fixed_hash_key(const key *k)
{
    key_room room;
    return ori_fixed_hash(ori_key_bytes(k, &room), ori_key_length(k));
}
