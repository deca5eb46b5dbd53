/*
 * What an input's own values say about how to read the doubtful ones: whether 1,234 has a fraction,
 * whether 01/02/2026 is in January, whether NA is a missing number or a word.
 *
 * The first rows are watched in order, as their blocks are cut. A question stays open only while no
 * row so far depends on its answer, so a parser reads its block alike however far the watch has
 * got. If a value is still in doubt, later rows are searched for evidence, once for a column. A
 * regular file is read again for that. A pipe cannot be, so there the block grows until it has the
 * answer.
 */
#ifndef ORIEL_IO_READ_CONVENTIONS_H
#define ORIEL_IO_READ_CONVENTIONS_H

#include "io/read/cutter.h"
#include "io/reader.h"

/* The numbers of these two are stored in checkpoints. */
typedef enum number_style {
    NUMBERS_OPEN = 0,
    NUMBERS_WITH_POINT = 1,
    NUMBERS_WITH_COMMA = 2,
    NUMBERS_LIKELY_POINT = 3, /* 1.234 has a fraction, but 1,234 and 12,5 are in doubt */
    NUMBERS_UNSURE = 4,       /* a value must show its own mark */
    NUMBERS_ONLY_PLAIN = 5,   /* among text, only what ori_parse_number takes */
} number_style;

typedef enum column_kind {
    KIND_OPEN = 0,
    KIND_VALUES = 1, /* the first was a number or a time, or stood for a missing one */
    KIND_TEXT = 2,
} column_kind;

typedef struct convention {
    column_kind kind;
    number_style numbers;
    date_orders orders; /* that are possible */
    bool may_search;    /* and so learn more */
} convention;

/* For rows that come with no others to learn from. */
convention ori_usual_convention(const reader_options *options);

typedef struct conventions conventions;

/* How to read an input once more, from its start. */
typedef struct rereading {
    const char *path; /* NULL if it cannot be */
    reader_options options;
} rereading;

/* It borrows its arguments, and looks at the options' delimiter and names only with the first
 * block. Returns NULL without memory. */
conventions *ori_conventions_new(const rereading *again, const reader_options *options,
                                 const column_request *requests, size_t count);

/* Accepts NULL. */
void ori_conventions_free(conventions *self);

/* For each block that `from` cuts, before it is parsed. It sets the block's
 * `has_trailing_delimiter`, and may extend the block. */
oriel_status ori_conventions_watch(conventions *self, row_block *rows, cutter *from,
                                   oriel_error *err);

/* Any thread may call these two. A file that cannot be searched teaches nothing. */
convention ori_convention_of(conventions *self, size_t request);
convention ori_conventions_search(conventions *self, size_t request);

/* Whether the first time that was watched in this run is written out, and no number. */
bool ori_conventions_have_dates(conventions *self);

/* Appends what has been learnt. False without memory. */
bool ori_conventions_save(conventions *self, memory *mem, byte_array *out);

/* Takes that from the start of `saved`. False if it is not there. */
bool ori_conventions_restore(conventions *self, oriel_text *saved);

#endif
