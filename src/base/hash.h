/* The two hashes: a secret one for tables, and a fixed one for all that is stored or shown. */
#ifndef ORIEL_BASE_HASH_H
#define ORIEL_BASE_HASH_H

#include "base/key.h"

/* Drawn at random, so that nobody can build keys that collide. No output may depend on it. */
typedef struct hash_secret {
    uint8_t bytes[192];
} hash_secret;

oriel_status ori_hash_secret_draw(hash_secret *secret, oriel_error *err);

uint64_t ori_hash_key(const hash_secret *secret, const key *k);
void ori_hash_keys(const hash_secret *secret, const key *keys, size_t count, uint64_t *hashes);

/* XXH3, 64 bits, unseeded. */
uint64_t ori_fixed_hash(const void *bytes, size_t length);
uint64_t ori_fixed_hash_key(const key *k);

/* Every row is routed by this, so a short key is only mixed. docs/snapshots.md fixes the formula.
 */
static inline uint32_t ori_group_of_key(const key *k, uint32_t group_count)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed =
        ORI_UNLIKELY(ori_key_is_long(k)) ? ori_fixed_hash_key(k) : k->head * odd + k->tail;
    mixed = (mixed ^ mixed >> 32) * odd;
    return (uint32_t)((mixed >> 32) * group_count >> 32);
}

#endif
