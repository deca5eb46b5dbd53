/* xxHash chooses its instructions by the compiler's flags, so this file has flags of its own. */
#include "io/bytes/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void ori_update_xxh3_with_avx2(void *state, const void *bytes, size_t length)
{
    (void)XXH3_64bits_update(state, bytes, length);
}
