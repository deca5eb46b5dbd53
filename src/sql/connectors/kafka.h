/* What the parts of the kafka connector share. */
#ifndef ORIEL_SQL_CONNECTORS_KAFKA_H
#define ORIEL_SQL_CONNECTORS_KAFKA_H

#include "io/kafka/properties.h"
#include "sql/connectors/kinds.h"

/* The key or the value of a message. */
typedef struct message_part {
    flink_format format;   /* its row has no fields in a table with no key format */
    const size_t *columns; /* the table's column for each field of that row */
} message_part;

#define NO_FIELD SIZE_MAX

/* Which field of the part holds this column of the table, or NO_FIELD. */
size_t ori_field_of_column(const message_part *part, size_t column);

typedef struct kafka_settings {
    const stored_table *table;
    kafka_properties properties;  /* named without 'properties.' */
    option_list topics;           /* none if there is a pattern */
    const option_syntax *pattern; /* of topics, or NULL */
    message_part key;             /* its fields are named without 'key.fields-prefix' */
    message_part value;
    const struct kafka_scan *scan;       /* of a table that is read */
    const struct kafka_writing *writing; /* of one that is written */
} kafka_settings;

/* Each reads the options of its direction, checks the metadata columns, and fills in its member of
 * `kafka`, whose shared members are set. */
oriel_status ori_configure_kafka_source(option_reader *options, kafka_settings *kafka,
                                        oriel_error *err);
oriel_status ori_configure_kafka_sink(option_reader *options, kafka_settings *kafka,
                                      oriel_error *err);

oriel_status ori_open_kafka_source(const void *settings, wanted_columns wanted, table_reader *input,
                                   oriel_error *err);
oriel_status ori_open_kafka_sink(const void *settings, table_writer *output, oriel_error *err);

#endif
