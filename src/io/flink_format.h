/* The options of Flink's csv, json and raw formats, for reading and for writing. */
#ifndef ORIEL_IO_FLINK_FORMAT_H
#define ORIEL_IO_FLINK_FORMAT_H

#include "io/field_path.h"

enum {
    NO_MARK = -1
};

typedef struct csv_dialect {
    char delimiter[4]; /* one character */
    size_t delimiter_length;
    int quote;  /* an ASCII character, or NO_MARK */
    int escape; /* the same */
    bool allows_comments;
} csv_dialect;

typedef enum null_key_rule {
    NULL_KEY_FAILS,
    NULL_KEY_IS_DROPPED,
    NULL_KEY_IS_LITERAL,
} null_key_rule;

typedef struct flink_format {
    bool is_json;
    data_type row; /* the columns that are in the file */
    bool ignores_errors;
    bool writes_plain_decimals;

    csv_dialect dialect;
    oriel_text element_delimiter;
    oriel_text null_literal; /* its bytes are NULL if there is none */
    bool skips_header;

    bool has_iso_timestamps;
    bool needs_every_member;
    bool omits_null_members;
    null_key_rule null_keys;
    oriel_text null_key_literal;

    bool is_raw; /* in place of CSV: one string, which is the whole key or value of a message */
} flink_format;

#endif
