#include "io/bytes/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* XXH3's state needs more alignment than an allocator gives. */
struct digest {
    instruction_set instructions;
    XXH3_state_t *state;
    char room[sizeof(XXH3_state_t) + _Alignof(XXH3_state_t)];
};

digest *ori_digest_new(memory *mem, instruction_set instructions)
{
    digest *sum = ori_alloc_zeroed(mem, sizeof *sum);
    if (sum != NULL) {
        sum->instructions = instructions;
        sum->state = (XXH3_state_t *)(sum->room + -(uintptr_t)sum->room % _Alignof(XXH3_state_t));
        (void)XXH3_64bits_reset(sum->state);
    }
    return sum;
}

void ori_digest_free(digest *sum, memory *mem)
{
    ori_free(mem, sum, sizeof *sum);
}

void ori_digest_add(digest *sum, const void *bytes, size_t length)
{
#ifdef ORI_HAS_AVX2_CODE
    if (sum->instructions == INSTRUCTIONS_AVX2) {
        ori_update_xxh3_with_avx2(sum->state, bytes, length);
        return;
    }
#endif
    (void)XXH3_64bits_update(sum->state, bytes, length);
}

uint64_t ori_digest_so_far(const digest *sum)
{
    return XXH3_64bits_digest(sum->state);
}
