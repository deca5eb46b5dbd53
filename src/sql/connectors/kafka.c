/* The options of the kafka connector that reading and writing share. */
#include "sql/connectors/kafka.h"

#include <string.h>

#include "io/kafka/address.h"
#include "io/kafka/configuration.h"
#include "sql/connectors/format_options.h"

/* As in Flink, a table may have the options of the other direction, whose values are not read. */
static const char *const EITHER_DIRECTION[] = {
    "scan.startup.mode",
    "scan.startup.specific-offsets",
    "scan.startup.timestamp-millis",
    "scan.bounded.mode",
    "scan.bounded.specific-offsets",
    "scan.bounded.timestamp-millis",
    "scan.topic-partition-discovery.interval",
    "scan.parallelism",
    "sink.delivery-guarantee",
    "sink.parallelism",
    "sink.partitioner",
    "sink.semantic",
    "sink.transaction-naming-strategy",
    "sink.transactional-id-prefix",
    NULL,
};

static oriel_status refuse_missing(const option_reader *options, const char *what, oriel_error *err)
{
    return ori_fail_at(err, options->table->where, "table %s needs the option %s",
                       ori_quote_string(options->table->name).text, what);
}

static oriel_status read_topics(option_reader *options, kafka_settings *kafka, oriel_error *err)
{
    const option_syntax *topic = ori_ask_option(options, "topic");
    kafka->pattern = ori_ask_option(options, "topic-pattern");
    if (topic != NULL && kafka->pattern != NULL) {
        return ori_fail_at(err, kafka->pattern->key_place,
                           "'topic-pattern' cannot go with 'topic'");
    }
    ORI_TRY(ori_option_list(topic, options->store, &kafka->topics, err));
    for (size_t i = 0; topic != NULL && i < kafka->topics.count; i++) {
        if (!ori_is_topic_name(ori_text_of(kafka->topics.items[i]))) {
            return ori_fail_at(err, topic->value_place, "a topic's name has " TOPIC_NAME_RULE);
        }
    }
    return kafka->topics.count > 0 || kafka->pattern != NULL
               ? ORIEL_OK
               : refuse_missing(options, "'topic' or 'topic-pattern'", err);
}

static oriel_status read_properties(option_reader *options, kafka_settings *kafka, oriel_error *err)
{
    static const char prefix[] = "properties.";
    ORI_ARRAY(kafka_property) list = {0};
    for (const option_syntax *one = options->table->options; one != NULL; one = one->next) {
        if (strncmp(one->key, prefix, strlen(prefix)) != 0 ||
            ori_ask_option(options, one->key) != one) {
            continue;
        }
        const kafka_property property = {one->key + strlen(prefix), one->value};
        const oriel_status status = ori_kafka_check_property(property, err);
        if (status != ORIEL_OK) {
            ori_error_locate(err, one->key_place);
            return status;
        }
        if (!ori_pool_push(options->store, &list, property)) {
            return ori_fail_nomem(err);
        }
    }
    kafka->properties = (kafka_properties){list.items, list.count};
    return ori_kafka_property(kafka->properties, "bootstrap.servers") != NULL
               ? ORIEL_OK
               : refuse_missing(options, "'properties.bootstrap.servers'", err);
}

/* ---- Keys and values ---- */

typedef struct part_builder {
    const stored_table *table;
    message_part *part;
    data_field *fields;
    size_t *columns;
} part_builder;

static oriel_status begin_part(option_reader *options, const option_syntax *format, size_t most,
                               part_builder *builder, oriel_error *err)
{
    message_part *part = builder->part;
    ORI_TRY(ori_read_message_format(options, format, &part->format, err));
    builder->fields = ori_pool_alloc(options->store, most * sizeof(data_field));
    part->columns = builder->columns = ori_pool_alloc(options->store, most * sizeof(size_t));
    part->format.row = (data_type){TYPE_ROW, .parts = builder->fields};
    return builder->fields != NULL && builder->columns != NULL ? ORIEL_OK : ori_fail_nomem(err);
}

static oriel_status add_field(const part_builder *builder, size_t index, size_t prefix_length,
                              oriel_error *err)
{
    const stored_column *column = &builder->table->columns[index];
    flink_format *format = &builder->part->format;
    if (format->is_raw && format->row.part_count > 0) {
        return ori_fail_at(err, column->where,
                           "the format raw holds one column, and %s is a second",
                           ori_quote_string(column->name).text);
    }
    builder->columns[format->row.part_count] = index;
    builder->fields[format->row.part_count++] =
        (data_field){column->name + prefix_length, column->type};
    return ori_check_format_column(format, column, err);
}

size_t ori_field_of_column(const message_part *part, size_t column)
{
    for (size_t i = 0; i < part->format.row.part_count; i++) {
        if (part->columns[i] == column) {
            return i;
        }
    }
    return NO_FIELD;
}

static bool holds_column(const message_part *part, size_t column)
{
    return ori_field_of_column(part, column) != NO_FIELD;
}

static oriel_status add_key_field(const part_builder *builder, const char *name, const char *prefix,
                                  place where, oriel_error *err)
{
    const stored_table *table = builder->table;
    size_t index = 0;
    while (index < table->column_count && strcmp(table->columns[index].name, name) != 0) {
        index++;
    }
    const char *flaw = index == table->column_count || table->columns[index].metadata_key != NULL
                           ? "is not a physical column"
                       : strncmp(name, prefix, strlen(prefix)) != 0
                           ? "does not start with the 'key.fields-prefix'"
                       : holds_column(builder->part, index) ? "is there twice"
                                                            : NULL;
    return flaw == NULL ? add_field(builder, index, strlen(prefix), err)
                        : ori_fail_at(err, where, "%s in 'key.fields' %s",
                                      ori_quote_string(name).text, flaw);
}

static oriel_status read_key(option_reader *options, const char *prefix, kafka_settings *kafka,
                             oriel_error *err)
{
    const option_syntax *format = ori_ask_option(options, "key.format");
    const option_syntax *fields = ori_ask_option(options, "key.fields");
    if (format == NULL) {
        return fields == NULL ? ORIEL_OK
                              : ori_fail_at(err, fields->key_place,
                                            "'key.fields' needs the option 'key.format'");
    }
    option_list names = {0};
    ORI_TRY(ori_option_list(fields, options->store, &names, err));
    if (fields == NULL || names.count == 0) {
        return ori_fail_at(err, format->key_place,
                           "'key.format' needs the names of the key's columns in 'key.fields'");
    }
    part_builder builder = {kafka->table, .part = &kafka->key};
    ORI_TRY(begin_part(options, format, names.count, &builder, err));
    for (size_t i = 0; i < names.count; i++) {
        ORI_TRY(add_key_field(&builder, names.items[i], prefix, fields->value_place, err));
    }
    return ORIEL_OK;
}

static oriel_status read_value(option_reader *options, bool omits_key, kafka_settings *kafka,
                               oriel_error *err)
{
    const stored_table *table = kafka->table;
    const option_syntax *format = ori_ask_option(options, "format");
    const option_syntax *longer = ori_ask_option(options, "value.format");
    if (format == NULL && longer == NULL) {
        return refuse_missing(options, "'format', which is 'csv', 'json' or 'raw'", err);
    }
    part_builder builder = {table, .part = &kafka->value};
    ORI_TRY(
        begin_part(options, format != NULL ? format : longer, table->column_count, &builder, err));
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].metadata_key == NULL &&
            !(omits_key && holds_column(&kafka->key, i))) {
            ORI_TRY(add_field(&builder, i, 0, err));
        }
    }
    const flink_format *made = &kafka->value.format;
    return made->is_json || made->row.part_count > 0
               ? ORIEL_OK
               : ori_fail_at(err, table->where, "table %s has no column for the value of a message",
                             ori_quote_string(table->name).text);
}

static oriel_status read_parts(option_reader *options, kafka_settings *kafka, oriel_error *err)
{
    static const char *const inclusions[] = {"ALL", "EXCEPT_KEY", NULL};
    int omits_key = 0;
    ORI_TRY(ori_option_choice(ori_ask_option(options, "value.fields-include"), inclusions,
                              &omits_key, err));
    const option_syntax *prefix = ori_ask_option(options, "key.fields-prefix");
    if (prefix != NULL && prefix->value[0] != '\0' && !omits_key) {
        return ori_fail_at(err, prefix->key_place,
                           "'key.fields-prefix' needs 'value.fields-include' = 'EXCEPT_KEY'");
    }
    ORI_TRY(read_key(options, prefix != NULL ? prefix->value : "", kafka, err));
    return read_value(options, omits_key, kafka, err);
}

/* ---- The table ---- */

static oriel_status configure(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err)
{
    kafka_settings *kafka = ori_pool_alloc(options->store, sizeof *kafka);
    if (kafka == NULL) {
        return ori_fail_nomem(err);
    }
    *settings = kafka;
    kafka->table = options->table;
    ori_accept_options(options, EITHER_DIRECTION);
    ORI_TRY(read_topics(options, kafka, err));
    ORI_TRY(read_properties(options, kafka, err));
    ORI_TRY(read_parts(options, kafka, err));
    return (is_written ? ori_configure_kafka_sink : ori_configure_kafka_source)(options, kafka,
                                                                                err);
}

const connector ORI_KAFKA = {"kafka", configure, ori_open_kafka_source, ori_open_kafka_sink};
