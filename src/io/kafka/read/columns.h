/* Which columns a job takes from Kafka's messages. */
#ifndef ORIEL_IO_KAFKA_READ_COLUMNS_H
#define ORIEL_IO_KAFKA_READ_COLUMNS_H

#include "io/kafka/read/record.h"
#include "io/reader.h"

typedef enum record_field {
    FIELD_IN_VALUE, /* one of the requests of the value's parser */
    FIELD_IN_KEY,
    FIELD_VALUE, /* all of it, as text */
    FIELD_KEY,
    FIELD_TOPIC,
    FIELD_PARTITION,
    FIELD_OFFSET,
    FIELD_TIME,
    FIELD_TIME_TYPE,
    FIELD_HEADERS,
} record_field;

typedef struct record_column {
    record_field field;
    size_t request;
    data_type type; /* not needed for FIELD_IN_VALUE */
} record_column;

typedef struct parsed_part {
    const reader_options *format; /* as a block parser takes it; NULL if the part is not parsed */
    const column_request *requests;
    size_t request_count;
} parsed_part;

/* A message gives the rows of its value or, if that is not parsed, one row. */
typedef struct record_layout {
    parsed_part key;
    parsed_part value;
    const record_column *columns;
    size_t column_count;
    time_zone zone; /* of a FIELD_TIME whose type is TIMESTAMP */
    bool keeps_raw_rows;
} record_layout;

/* Reads the columns that are not parsed. Set all but `texts` and `pairs`. */
typedef struct field_reader {
    const char *topic;
    int32_t partition;
    time_zone zone;
    memory *mem;
    arena texts; /* of the values read, until its user resets it */
    ORI_ARRAY(oriel_value) pairs;
} field_reader;

/* The value may borrow from the record. False without memory. */
bool ori_read_record_field(field_reader *self, const fetched_record *record,
                           const record_column *column, oriel_value *out);

void ori_field_reader_free(field_reader *self);

#endif
