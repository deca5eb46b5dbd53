/*
 * Feeds a command at a steady rate, and times each window from the row that closes it to its last
 * result. The command counts rows and sums prices by key, in tumbling windows of 5 ms with no
 * delay.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "piped.h"

enum {
    ROWS_PER_MS = 100,
    NS_PER_ROW = 1000000 / ROWS_PER_MS,
    KEY_COUNT = 100,
    ROWS_PER_WINDOW = 5 * ROWS_PER_MS,
    ROWS_PER_RESULT = ROWS_PER_WINDOW / KEY_COUNT,
};

static piped command;
static uint64_t row_count;
static uint64_t result_count;
/* For each window: when its closing row was handed over, and then how long its results took. */
static int64_t *times_ns;

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The clock starts even if the pipe is full, so that a stall hides no sample. */
static void add_row(void)
{
    if (row_count > 0 && row_count % ROWS_PER_WINDOW == 0) {
        times_ns[row_count / ROWS_PER_WINDOW - 1] = now_ns();
    }
    piped_add(&command, row_count / ROWS_PER_MS, row_count % KEY_COUNT, row_count);
    row_count++;
}

static void on_result(result one)
{
    const uint64_t window = result_count++ / KEY_COUNT;
    if ((window + 1) * ROWS_PER_WINDOW >= row_count) {
        return; /* the end of the input has closed it */
    }
    const uint64_t first = window * ROWS_PER_WINDOW + one.key;
    const uint64_t last = first + ROWS_PER_WINDOW - KEY_COUNT;
    if (one.count != ROWS_PER_RESULT || 2 * one.sum != ROWS_PER_RESULT * (first + last)) {
        die("window %" PRIu64 " has a wrong result for key %" PRIu64, window, one.key);
    }
    if (result_count % KEY_COUNT == 0) {
        times_ns[window] = now_ns() - times_ns[window];
    }
}

static void await_windows(uint64_t count)
{
    while (result_count < count * KEY_COUNT) {
        piped_exchange(&command, -1);
    }
}

static int compare_times(const void *a, const void *b)
{
    const int64_t difference = *(const int64_t *)a - *(const int64_t *)b;
    return (difference > 0) - (difference < 0);
}

int main(int argc, char **argv)
{
    const size_t samples = argc < 3 ? 0 : parse_count(argv[1]);
    if (samples == 0) {
        fputs("usage: latency WINDOWS COMMAND...\n", stderr);
        return 2;
    }
    if ((times_ns = calloc(samples + 1, sizeof *times_ns)) == NULL) {
        die("out of memory");
    }
    piped_start(&command, argv + 2, on_result);

    /* The first window only shows that the command has started. */
    while (row_count <= ROWS_PER_WINDOW) {
        add_row();
    }
    await_windows(1);

    const uint64_t last_row = (samples + 1) * ROWS_PER_WINDOW;
    const int64_t start_ns = now_ns() - (int64_t)row_count * NS_PER_ROW;
    while (row_count <= last_row) {
        const uint64_t due = (uint64_t)(now_ns() - start_ns) / NS_PER_ROW;
        while (row_count <= due && row_count <= last_row) {
            add_row();
        }
        if (command.unsent_count > 0) {
            piped_exchange(&command, NS_PER_ROW);
        }
        piped_exchange(&command, NS_PER_ROW);
    }
    await_windows(samples + 1);
    piped_finish(&command);
    if (result_count != (samples + 1) * KEY_COUNT + 1) {
        die("there are %" PRIu64 " results for %zu windows", result_count, samples + 2);
    }

    int64_t *taken = times_ns + 1;
    qsort(taken, samples, sizeof *taken, compare_times);
    printf("{\"median_ns\": %" PRId64 ", \"p99_ns\": %" PRId64 ", \"most_ns\": %" PRId64 "}\n",
           taken[samples / 2], taken[samples * 99 / 100], taken[samples - 1]);
    free(times_ns);
    return EXIT_SUCCESS;
}
