/*
 * A CSV or JSON Lines input as a source of chunks. Open it, look at its header if you like, select
 * the columns to parse, and give its source to the graph. One thread at a time may use a reader.
 *
 * Every message names the input. After a failure a reader can only be freed.
 */
#ifndef ORIEL_IO_READER_H
#define ORIEL_IO_READER_H

#include "io/bytes/text_form.h"
#include "io/flink_format.h"
#include "io/numbers/written_number.h"
#include "io/time_format.h"
#include "stream/listener.h"
#include "stream/source.h"

typedef struct reader reader;

typedef enum input_format {
    INPUT_CSV,
    INPUT_JSONL,
} input_format;

/* JSON Lines for .jsonl, .ndjson and .json, in any case and before any .gz or .zst; else CSV. */
input_format ori_input_format_of(const char *path);

/* Zeroed, these read UTF-8 CSV with a header. What they point to outlives the reader. */
typedef struct reader_options {
    input_format format;
    char delimiter;                  /* 0 for that of the header, or without one a comma */
    const char *const *column_names; /* of CSV that has no header */
    size_t column_name_count;
    const char *encoding;   /* a name that iconv knows, or NULL; a byte order mark overrules it */
    bool keeps_raw_rows;    /* chunks of good rows have `raw_rows`, as bad rows always do */
    bool spares_descriptor; /* a regular file is opened again for each read */
    bool keeps_bookmarks;   /* the source of a regular file can be read again */
    bool follows;           /* a regular file has no end: it grows, and is rotated */
    bool defers_header;     /* nothing waits for a first line that has not come yet */
    bool is_unhurried;      /* no result is due before the end, so titles can be told from rows */
    bool resumes;           /* its source will be resumed, and nothing is read before that */
    bool is_newest_first;   /* its source starts with the last row, and does not follow */
    bool has_messages;      /* for a block parser: each row was a message, and no line of a file */
    bool is_padded;         /* for a block parser, as in input_header */
    decimal_mark decimal;   /* these two are for what the input would otherwise have to show */
    date_orders date_order;
    listener warnings;
    /* For declared columns and Flink's rules, in place of the first four members. */
    const flink_format *flink;
} reader_options;

/*
 * Opens `path`, where "-" is standard input, and waits for nothing. An unknown encoding or an
 * impossible delimiter is ORIEL_ERR_INVALID; a file that cannot be read is ORIEL_ERR_IO.
 */
oriel_status ori_reader_open(const char *path, const reader_options *options, reader **out,
                             oriel_error *err);

/* Accepts NULL. */
void ori_reader_free(reader *input);

/* Lives as long as its reader. */
typedef struct input_header {
    /* Of CSV, all the columns; of JSON, the dotted names of the leaves in the first lines, though
     * later lines may have others. An input with no lines has none, and no rows either. */
    const char *const *names;
    size_t name_count;
    oriel_text line; /* as read, without its end; empty unless the input starts with a header */
    char delimiter;
    int64_t title_lines; /* above the header */
    bool is_padded;      /* a space follows each delimiter, so cells lose those around them */
    text_findings text;
} input_header;

/*
 * Waits for the header, unless the options gave the names or defer it. A deferred header has no
 * names until it has come. It may be called again, by the thread that drives the source.
 *
 * Before the columns are selected, only its shape tells the header of CSV from a title, and that
 * takes a look at some rows.
 */
oriel_status ori_reader_header(reader *input, input_header *header, oriel_error *err);

/* Its line if that has been read, and else an empty one. */
oriel_text ori_reader_known_header(const reader *input);

/* What a cell becomes. An empty CSV cell, a JSON null and an absent member are NULL. */
typedef enum conversion {
    /* ORIEL_TEXT: the text of the cell, padded. */
    CONVERT_TEXT,
    /* TYPE_ANY: an integer, else a double, else text. */
    CONVERT_ANY,
    /* TYPE_ANY, for values that are shown again: 007, +1555 and huge integers stay text. */
    CONVERT_ANY_KEEPING_CODES,
    /* ORIEL_TIMESTAMP: an instant. A row without a valid one is a bad row. */
    CONVERT_TIME,
    /* With a flink_format there are only these two. The first gives the type that its row declares.
     */
    CONVERT_DECLARED,
    CONVERT_CONSTANT,
} conversion;

typedef struct column_request {
    const char *name;
    conversion as;
    time_format time;     /* for CONVERT_TIME */
    field_path path;      /* for CONVERT_DECLARED, in place of the name; borrowed */
    oriel_value constant; /* for CONVERT_CONSTANT; borrowed */
    oriel_type storage;   /* of the constant, which may be NULL */
} column_request;

/*
 * Chooses the columns of the chunks, once and before the source is used. Unless they are declared,
 * it reads the header. It copies the requests. There may be none, and a name may come more than
 * once.
 *
 * In CSV a name matches as in ori_match_column. One that matches no column, or several, is
 * ORIEL_ERR_INVALID, which the source gives if the header comes later. JSON takes any name.
 */
oriel_status ori_reader_select(reader *input, const column_request *requests, size_t count,
                               oriel_error *err);

/* Its name is the path, or "standard input". */
source ori_reader_source(reader *input);

/* Whether any line so far had the column of this request, even as a null. In JSON, a column that
 * no line has by the end is probably misspelt. */
bool ori_reader_has_seen(const reader *input, size_t request);

/* Whether its times are known to be written out, and no numbers. */
bool ori_reader_has_dates(const reader *input);

/* Of an input that has been read to its end. */
int64_t ori_reader_line_count(const reader *input);

/* The fields that have been made NULL, and the rows dropped, by the leniency of a flink_format. */
typedef struct ignored_counts {
    int64_t fields;
    int64_t rows;
    int64_t tails;    /* lines of JSON that go on after their first value */
    int64_t overfull; /* messages that go on after their first row */
    int64_t keyless;  /* messages that were dropped because their key format found no key */
} ignored_counts;

/* While no thread is parsing. */
ignored_counts ori_reader_ignored(const reader *input);

#endif
