/*
 * Feeds a command rows whose keys come and go, as fast as it takes them, and prints its resident
 * bytes after each tenth of them. The command counts rows and sums prices, with a delay of 2 s.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "piped.h"

enum {
    BYTES_AT_ONCE = 1 << 16 /* as much as a pipe holds */
};

static piped command;
static result total;

static void on_result(result one)
{
    total.count += one.count;
    total.sum += one.sum;
}

static uint64_t resident_bytes(void)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/statm", (int)command.child);
    FILE *file = fopen(text, "r");
    if (file == NULL || fgets(text, sizeof text, file) == NULL) {
        die("cannot read the command's memory from /proc");
    }
    fclose(file);
    char *second;
    (void)strtoull(text, &second, 10);
    return strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: endurance ROWS COMMAND...\n", stderr);
        return 2;
    }
    const uint64_t rows = parse_count(argv[1]);
    piped_start(&command, argv + 2, on_result);
    uint64_t dice = 1;
    uint64_t sum = 0;
    for (uint64_t tenth = 1, i = 0; tenth <= 10; tenth++) {
        for (const uint64_t end = rows * tenth / 10; i < end; i++) {
            /* As the bidders of bids.c. */
            const uint64_t draw = next_random(&dice);
            const uint64_t price = 1 + (draw >> 48);
            piped_add(&command, i / 10 + (uint32_t)draw % 2000, i / 20 + (draw >> 16) % 20000,
                      price);
            sum += price;
            while (command.unsent_count >= BYTES_AT_ONCE) {
                piped_exchange(&command, -1);
            }
        }
        printf("%" PRIu64 "\n", resident_bytes());
    }
    piped_finish(&command);
    if (total.count != rows || total.sum != sum) {
        die("the results hold %" PRIu64 " rows with a sum of %" PRIu64 ", for %" PRIu64
            " with %" PRIu64,
            total.count, total.sum, rows, sum);
    }
    return EXIT_SUCCESS;
}
