/*
 * The syntax of Flink's CSV, a byte at a time. Beyond RFC 4180 it has other quotes, an escape,
 * comments, spaces after a closing quote, and a carriage return alone as the end of a row.
 */
#ifndef ORIEL_IO_READ_FLINK_CSV_SYNTAX_H
#define ORIEL_IO_READ_FLINK_CSV_SYNTAX_H

#include "io/flink_format.h"
#include "io/read/scan.h"

/* `mark` is a byte, or NO_MARK. */
static inline bool ori_has_mark(oriel_text text, int mark)
{
    return mark != NO_MARK && memchr(text.bytes, mark, text.length) != NULL;
}

typedef enum csv_phase {
    AT_ROW,
    AT_FIELD,
    IN_BARE_FIELD,
    IN_QUOTES,
    AFTER_QUOTE,
    AFTER_QUOTE_AND_SPACE,
    IN_COMMENT,
} csv_phase;

/* Zeroed, it is at the start of a row. */
typedef struct csv_cursor {
    csv_phase phase;
    bool is_escaping;
    bool is_after_return;
    size_t delimiter_bytes; /* of a long delimiter, or of what starts like it */
} csv_cursor;

typedef enum csv_role {
    CSV_CONTENT,
    CSV_ESCAPED,
    CSV_MARKUP,
    CSV_JUNK,      /* follows a closing quote, and may not */
    CSV_DELIMITER, /* its last byte; any before it came as content */
    CSV_ROW_END,
    CSV_NO_ROW, /* the end of a comment, or of a blank line among comments */
} csv_role;

/* Moves the cursor past a byte. A carriage return outside quotes is markup. */
csv_role ori_csv_step(const csv_dialect *dialect, csv_cursor *cursor, char byte);

/* Whether the scanners of io/read/scan.h would read this text, from a row's start, in the same way
 * but for carriage returns. */
bool ori_csv_is_standard(const csv_dialect *dialect, oriel_text text);

/*
 * As a scanner's survey of `bytes` from `from` to `to`, but the length counts from their start,
 * which is a row's. It turns each carriage return that ends a row alone into a line feed.
 */
row_survey ori_csv_survey(const csv_dialect *dialect, csv_cursor *cursor, char *bytes, size_t from,
                          size_t to);

#endif
