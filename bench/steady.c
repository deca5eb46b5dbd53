/* Writes rows `ts,key,price` within one hour. The first have every key; the rest draw theirs. */
#include <inttypes.h>
#include <stdio.h>

#include "harness.h"

int main(int argc, char **argv)
{
    const uint64_t keys = argc == 3 ? parse_count(argv[2]) : 0;
    if (keys == 0) {
        fputs("usage: steady ROWS KEYS > FILE\n", stderr);
        return 2;
    }
    const uint64_t rows = parse_count(argv[1]);
    uint64_t dice = 1;
    for (uint64_t i = 0; i < rows; i++) {
        const uint64_t key = i < keys ? i : next_random(&dice) % keys;
        printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", i * 3600000 / rows, key,
               1 + next_random(&dice) % 1000);
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
