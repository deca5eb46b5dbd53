/* The inside of a reader, for the files that make one. */
#ifndef ORIEL_IO_READ_READER_STATE_H
#define ORIEL_IO_READ_READER_STATE_H

#include "io/read/csv.h"
#include "io/read/header_search.h"
#include "io/read/parser.h"
#include "io/read/reversal.h"

/* What one thread needs to parse blocks. */
typedef struct hand {
    struct hand *next;
    row_block block;
    bookmark mark;
    block_parser *parser;
    bool has_new_block;
} hand;

struct reader {
    memory mem;
    arena store;
    const char *name;
    reader_options options; /* with the names of the columns, once the header is read */
    text_form form;
    cutter blocks;
    rereading again;
    conventions *learnt; /* NULL until the columns are selected, and for declared ones */
    byte_array preface;
    reversal *reversed; /* stands for its source, if the input is newest first */

    bookmark start;
    bool keeps_bookmarks;
    bool is_endless;

    bool expects_header; /* as a file's first row */
    bool has_header;
    bool is_past_header; /* in the file that is being cut */
    bool seeks_header;   /* in that file */
    header_search search;
    name_array names;
    input_header header;

    column_request *requests;
    size_t request_count;
    bool *were_seen;        /* by the hands that are gone */
    ignored_counts ignored; /* the same */
    hand own;               /* the first of a list */
    bool has_lent_own;
    bool has_rows_after_header; /* in the block of its own hand */
    bool has_started;           /* so only the source reads */
    bool has_skipped_rows;      /* that an earlier run took */
    bool has_totals;            /* in the last row so far */
    bool has_ended;
};

/* The rows as the file has them, even if it is to be reversed. */
source ori_reader_in_order(reader *input);

replay ori_reader_replay(reader *input);

/* ---- Headers ---- */

/* Sets `has_header` unless the block has only blank lines or comments. */
oriel_status ori_reader_take_header(reader *input, row_block *rows, oriel_error *err);

oriel_status ori_reader_pass_header(reader *input, row_block *rows, oriel_error *err);

void ori_reader_use_delimiter(reader *input, char delimiter);

/* Leaves `seeks_header` set if more input must come first. */
void ori_reader_pass_titles(reader *input);

void ori_reader_expect_new_file(reader *input);

#endif
