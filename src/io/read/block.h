/* A run of whole rows. It can be parsed with no knowledge of the blocks around it. */
#ifndef ORIEL_IO_READ_BLOCK_H
#define ORIEL_IO_READ_BLOCK_H

#include "io/text.h"

enum {
    BLOCK_PADDING = 128
};

typedef struct row_block {
    oriel_text rows; /* each ends with a line feed, and BLOCK_PADDING bytes follow the last */
    int64_t first_line;
    byte_array storage;
    bool has_trailing_delimiter; /* its rows may have, though the header has none */
} row_block;

/* The line from `start` to the line feed at `end`, without a carriage return before that. */
static inline oriel_text ori_line_text(const char *start, const char *end)
{
    return ori_text_between(start, end > start && end[-1] == '\r' ? end - 1 : end);
}

/* Takes the first line, with its line feed, off a block that is not empty. */
static inline oriel_text ori_take_line(row_block *block)
{
    const oriel_text rows = block->rows;
    const char *next = (const char *)memchr(rows.bytes, '\n', rows.length) + 1;
    block->rows = ori_text_between(next, rows.bytes + rows.length);
    block->first_line++;
    return ori_text_between(rows.bytes, next);
}

static inline oriel_text ori_without_line_end(oriel_text line)
{
    return ori_line_text(line.bytes, line.bytes + line.length - 1);
}

#endif
