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
void ori_fixed_hash_keys(const key *keys, size_t count, uint64_t *hashes);

#endif
