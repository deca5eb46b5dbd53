/*
 * Where a block is in its input. As a bookmark, which is stored, its numbers are:
 *
 *     0  the offset of the block in the file's text, once that is decompressed and UTF-8
 *     1  the lines before it
 *     2  the length of the text that had been read when it was cut
 *     3  XXH3 of all that text
 *     4  flags, in the lowest byte: 1 is past the header, 2 lacks a line feed, 4 is in a log,
 *        8 is short. Above them the landmark's files between (8 bits), head length (16), hash (32).
 *     5  the landmark's time
 *
 * So zeros are the start of any file.
 */
#ifndef ORIEL_IO_READ_BLOCK_PLACE_H
#define ORIEL_IO_READ_BLOCK_PLACE_H

#include "io/bytes/log_files.h"
#include "stream/source.h"

typedef struct block_place {
    int64_t start;
    int64_t lines_before;
    text_place read;
    bool is_past_header;
    bool lacks_line_feed; /* it is a last row, which the file's end has ended */
} block_place;

static inline bookmark ori_bookmark_of(block_place at)
{
    const landmark before = at.read.before;
    const uint64_t flags = (uint64_t)(at.is_past_header | at.lacks_line_feed << 1 |
                                      at.read.is_in_log << 2 | at.read.is_short << 3);
    const uint64_t packed = flags | (uint64_t)before.files_between << 8 |
                            (uint64_t)before.head_length << 16 | (uint64_t)before.head_hash << 32;
    return (bookmark){{at.start, at.lines_before, at.read.length, (int64_t)at.read.digest,
                       (int64_t)packed, before.modified_ns}};
}

static inline block_place ori_block_place_of(bookmark mark)
{
    const int64_t *numbers = mark.numbers;
    const uint64_t packed = (uint64_t)numbers[4];
    const landmark before = {(uint32_t)(packed >> 32), (uint16_t)(packed >> 16),
                             (uint8_t)(packed >> 8), numbers[5]};
    const text_place read = {numbers[2], (uint64_t)numbers[3], (packed & 4) != 0, (packed & 8) != 0,
                             before};
    return (block_place){numbers[0], numbers[1], read, (packed & 1) != 0, (packed & 2) != 0};
}

#endif
