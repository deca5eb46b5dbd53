/* Turns chunks into lines, on each of a job's threads. */
#ifndef ORIEL_SQL_CONNECTORS_ENCODER_H
#define ORIEL_SQL_CONNECTORS_ENCODER_H

#include "io/write/spelling.h"
#include "sql/connectors/connector.h"

/* What one thread has. */
typedef struct encoder_room {
    memory mem;
    byte_array bytes;
    oriel_value *values;
    char apart[CACHE_LINE];
} encoder_room;

typedef struct encoder {
    const flink_format *format; /* NULL for Java's spelling */
    data_type row;
    size_t *columns; /* of a chunk, for each field of the row */
    encoder_room *rooms;
    size_t room_count;
} encoder;

/* With a format, a line has the columns that are in the file. False without memory. It can be freed
 * either way. */
bool ori_encoder_init(encoder *lines, const stored_table *table, const flink_format *format,
                      size_t thread_count, pool *store);

/* The same for the format's own row, whose fields are these of the table's columns. */
bool ori_encoder_init_part(encoder *lines, const stored_table *table, const flink_format *format,
                           const size_t *columns, size_t thread_count, pool *store);

void ori_encoder_free(encoder *lines);

/* Empties the thread's bytes. */
spelling ori_encoder_begin(const encoder *lines, size_t thread);

/* Appends a row with its line feed. */
void ori_encode_row(const encoder *lines, size_t thread, const chunk *rows, size_t row,
                    spelling *text);

/* Gives the bytes, or the failure that the text has noted. */
oriel_status ori_encoder_end(const spelling *text, oriel_text *bytes, oriel_error *err);

/* Where a table's column is in the chunks that are written to it. */
size_t ori_written_index(const stored_table *table, size_t column);

#endif
