/* ori_fixed_hash of bytes that come in pieces. Where they are cut makes no difference. */
#ifndef ORIEL_IO_BYTES_DIGEST_H
#define ORIEL_IO_BYTES_DIGEST_H

#include "base/memory.h"
#include "io/cpu.h"

typedef struct digest digest;

/* NULL without memory. */
digest *ori_digest_new(memory *mem, instruction_set instructions);

/* Accepts NULL. */
void ori_digest_free(digest *sum, memory *mem);

void ori_digest_add(digest *sum, const void *bytes, size_t length);
uint64_t ori_digest_so_far(const digest *sum);

/* For digest.c: XXH3's update, compiled for AVX2. */
void ori_update_xxh3_with_avx2(void *state, const void *bytes, size_t length);

#endif
