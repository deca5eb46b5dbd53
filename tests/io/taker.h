/* Takes rows from a reader as a job does, and keeps what a checkpoint would. */
#ifndef ORIEL_TESTS_IO_TAKER_H
#define ORIEL_TESTS_IO_TAKER_H

#include "support.h"

typedef struct taker {
    const char *path;
    reader_options options;
    const column_request *requests; /* one; NULL for the column "a" */
    bool uses_blocks;

    reader *input;
    source from;
    void *hands[2];
    size_t turn;
    bool is_in_block;

    source_place place;
    buffer preface;
    int64_t rows_to_pass;
    buffer rows;     /* "LINE:VALUE " or "LINE:bad " for each */
    buffer warnings; /* a line each */
    oriel_error failure;
} taker;

void start_taking(taker *job);

/* Drops the reader, as a crash does. */
void stop_taking(taker *job);

/* Returns whether it was accepted. */
bool resume_taking(taker *job, resumption how);

/* Takes up to `most` rows. Gives the event that stopped it, where SOURCE_BAD_ROW is a failure. */
source_event take_rows(taker *job, int64_t most);

void free_taker(taker *job);

/* Tests run in a folder of their own. */
int enter_new_folder(void **state);
int leave_folder(void **state);
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, leave_folder)

typedef enum packing {
    PLAIN,
    GZIP,
    ZSTD,
    UTF_16, /* of ASCII */
    PACKING_COUNT,
} packing;

void write_packed(const char *path, packing how, oriel_text text);
void append(const char *path, const char *text);

#endif
