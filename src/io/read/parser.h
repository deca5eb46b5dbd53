/*
 * Parses blocks into chunks. A parser shares nothing that changes, so several can work on the
 * blocks of one input at once, and each gives the same rows for a block whatever it saw before.
 */
#ifndef ORIEL_IO_READ_PARSER_H
#define ORIEL_IO_READ_PARSER_H

#include "io/read/conventions.h"

typedef struct block_parser block_parser;

/* For CSV, `options` has its delimiter and column names filled in. Everything is copied but those
 * names, the patterns of times, and what belongs to a flink_format. Messages do not name the input.
 */
oriel_status ori_block_parser_new(const reader_options *options, const column_request *requests,
                                  size_t request_count, block_parser **out, oriel_error *err);

/* Accepts NULL. */
void ori_block_parser_free(block_parser *parser);

/* Has it read doubtful values as the input's others suggest. They are for the same requests. */
void ori_block_parser_follow(block_parser *parser, conventions *learnt);

/* The block is borrowed until the parser comes to its end, or starts another. */
oriel_status ori_block_parser_start(block_parser *parser, const row_block *rows, oriel_error *err);

/* As a source's `next`, where SOURCE_END is the end of the block. A question to the user is
 * a failure that comes with SOURCE_BAD_ROW and its row. */
oriel_status ori_block_parser_next(block_parser *parser, source_event *event, chunk *rows,
                                   oriel_error *err);

bool ori_block_parser_has_seen(const block_parser *parser, size_t request);

/* Adds its own to `all`. */
void ori_block_parser_count_ignored(const block_parser *parser, ignored_counts *all);

#endif
