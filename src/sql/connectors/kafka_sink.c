/* Writing a table to Kafka: the sink's options, and rows as messages. */
#include <inttypes.h>

#include "base/time_math.h"
#include "io/kafka/write/sink.h"
#include "sql/connectors/encoder.h"
#include "sql/connectors/kafka.h"

typedef struct kafka_writing {
    bool is_exactly_once;
    const char *id_prefix;
    bool uses_first_partition;
    const stored_column *timestamp; /* the metadata columns; NULL if there is none */
    const stored_column *topic;
} kafka_writing;

/* ---- Options ---- */

static oriel_status read_guarantee(option_reader *options, kafka_writing *writing, oriel_error *err)
{
    static const char *const guarantees[] = {"exactly-once", "at-least-once", "none", NULL};
    /* As in Flink, the old name outranks the new. */
    const option_syntax *option = ori_ask_option(options, "sink.semantic");
    option = option != NULL ? option : ori_ask_option(options, "sink.delivery-guarantee");
    int index = 1;
    ORI_TRY(ori_option_choice(option, guarantees, &index, err));
    writing->is_exactly_once = option != NULL && index == 0;
    if (!writing->is_exactly_once) {
        return ORIEL_OK;
    }
    const option_syntax *prefix = ori_ask_option(options, "sink.transactional-id-prefix");
    if (prefix == NULL) {
        return ori_fail_at(err, option->value_place,
                           "'exactly-once' needs the option 'sink.transactional-id-prefix'");
    }
    writing->id_prefix = prefix->value;
    return ori_is_id_prefix(prefix->value) ? ORIEL_OK
                                           : ori_refuse_value(prefix, ID_PREFIX_RULE, err);
}

static oriel_status read_partitioner(option_reader *options, const kafka_settings *kafka,
                                     kafka_writing *writing, oriel_error *err)
{
    const option_syntax *option = ori_ask_option(options, "sink.partitioner");
    if (option == NULL || strcmp(option->value, "default") == 0) {
        return ORIEL_OK;
    }
    /* In Flink this is the default with no key, too. */
    if (strcmp(option->value, "round-robin") == 0) {
        return kafka->key.format.row.part_count == 0
                   ? ORIEL_OK
                   : ori_fail_at(err, option->value_place,
                                 "'round-robin' cannot go with 'key.fields'");
    }
    /* Each of Flink's subtasks has its partition, and this is the first and only one. */
    writing->uses_first_partition = strcmp(option->value, "fixed") == 0;
    return writing->uses_first_partition
               ? ORIEL_OK
               : ori_refuse_value(option, "'default', 'fixed' or 'round-robin'", err);
}

static oriel_status read_metadata(const kafka_settings *kafka, const stored_column *column,
                                  kafka_writing *writing, oriel_error *err)
{
    const char *key = column->metadata_key;
    const bool is_topic = strcmp(key, "topic") == 0;
    if (strcmp(key, "headers") == 0) {
        return ori_fail_at(err, column->where,
                           "the metadata 'headers' cannot be written, because its type has BYTES, "
                           "which is not supported");
    }
    if (is_topic ? kafka->topics.count == 1 : strcmp(key, "timestamp") != 0) {
        return ori_fail_at(err, column->where,
                           "the metadata %s cannot be written%s; declare the column VIRTUAL",
                           ori_quote_string(key).text, is_topic ? " to a table of one topic" : "");
    }
    if (is_topic ? !ori_is_string(column->type) : !ori_is_timestamp(column->type)) {
        return ori_fail_at(err, column->where, "the metadata '%s' is written from a %s", key,
                           is_topic ? "STRING" : "TIMESTAMP_LTZ or a TIMESTAMP");
    }
    const stored_column **slot = is_topic ? &writing->topic : &writing->timestamp;
    if (*slot != NULL) {
        return ori_fail_at(err, column->where, "the metadata '%s' is in a column already", key);
    }
    *slot = column;
    return ORIEL_OK;
}

static oriel_status check_topics(const kafka_settings *kafka, const kafka_writing *writing,
                                 oriel_error *err)
{
    if (kafka->pattern != NULL) {
        return ori_fail_at(err, kafka->pattern->key_place,
                           "'topic-pattern' is not supported for writing; list the topics, as in "
                           "'topic' = 'a;b'");
    }
    const place where = ori_find_option(kafka->table, "topic")->value_place;
    return kafka->topics.count == 1 || writing->topic != NULL
               ? ORIEL_OK
               : ori_fail_at(err, where,
                             "to write to several topics, the table needs the column "
                             "`topic` STRING METADATA");
}

oriel_status ori_configure_kafka_sink(option_reader *options, kafka_settings *kafka,
                                      oriel_error *err)
{
    const stored_table *table = kafka->table;
    kafka_writing *writing = ori_pool_alloc(options->store, sizeof *writing);
    if (writing == NULL) {
        return ori_fail_nomem(err);
    }
    kafka->writing = writing;
    for (size_t i = 0; i < table->column_count; i++) {
        const stored_column *column = &table->columns[i];
        if (column->metadata_key != NULL && !column->is_virtual) {
            ORI_TRY(read_metadata(kafka, column, writing, err));
        }
    }
    ORI_TRY(check_topics(kafka, writing, err));
    ORI_TRY(read_guarantee(options, writing, err));
    return read_partitioner(options, kafka, writing, err);
}

/* ---- Rows as messages ---- */

/* What one thread has, beside its rooms in the encoders. */
typedef struct message_room {
    memory mem;
    wire_writer records;
    time_zone zone;
    char apart[CACHE_LINE];
} message_room;

typedef struct table_sink {
    const kafka_settings *kafka;
    encoder key, value;
    size_t timestamp_index, topic_index; /* in a chunk, if the table has those columns */
    message_room *rooms;
    size_t room_count;
    kafka_sink *messages;
} table_sink;

/* Its bytes are NULL for a raw NULL. They last until the next call for this part and thread. */
static oriel_status encode_part(const encoder *part, size_t thread, const chunk *rows, size_t row,
                                oriel_text *bytes, oriel_error *err)
{
    if (part->format->is_raw) {
        const oriel_value cell = ori_vector_value(&rows->columns[part->columns[0]], row);
        *bytes = cell.type == ORIEL_NULL ? (oriel_text){NULL, 0}
                 : cell.text.length == 0 ? ori_text_of("")
                                         : cell.text;
        return ORIEL_OK;
    }
    spelling text = ori_encoder_begin(part, thread);
    ori_encode_row(part, thread, rows, row, &text);
    ORI_TRY(ori_encoder_end(&text, bytes, err));
    bytes->length--; /* a message has no line feed */
    return ORIEL_OK;
}

static oriel_status find_topic(const table_sink *sink, const chunk *rows, size_t row, size_t *index,
                               oriel_error *err)
{
    const option_list topics = sink->kafka->topics;
    const oriel_value name = ori_vector_value(&rows->columns[sink->topic_index], row);
    for (*index = 0; name.type != ORIEL_NULL && *index < topics.count; ++*index) {
        if (ori_text_equals(name.text, ori_text_of(topics.items[*index]))) {
            return ORIEL_OK;
        }
    }
    return ori_fail(err, ORIEL_ERR_IO,
                    "a row for table %s has the topic %s, which the option 'topic' does not list",
                    ori_quote_string(sink->kafka->table->name).text,
                    name.type == ORIEL_NULL ? "NULL" : ori_quote(name.text).text);
}

static oriel_status find_timestamp(const table_sink *sink, time_zone *zone, const chunk *rows,
                                   size_t row, int64_t *time_ms, oriel_error *err)
{
    const data_type type = sink->kafka->writing->timestamp->type;
    const oriel_value time = ori_vector_value(&rows->columns[sink->timestamp_index], row);
    if (time.type == ORIEL_NULL) {
        return ORIEL_OK;
    }
    *time_ms = ori_floor_div(time.integer, ori_ticks_per_ms(type));
    *time_ms = type.kind == ORIEL_TIMESTAMP ? ori_time_zone_to_instant(zone, *time_ms) : *time_ms;
    /* Kafka has no negative ones, and librdkafka would put the present in place of 0. */
    return *time_ms > 0 ? ORIEL_OK
                        : ori_fail(err, ORIEL_ERR_IO,
                                   "a row for table %s has the timestamp %" PRId64
                                   " ms, and a message's must be after 1970-01-01 00:00:00 UTC",
                                   ori_quote_string(sink->kafka->table->name).text, *time_ms);
}

static oriel_status encode(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                           oriel_error *err)
{
    const table_sink *sink = self;
    const kafka_writing *writing = sink->kafka->writing;
    message_room *room = &sink->rooms[thread];
    room->records.bytes.count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        kafka_record record = {0};
        if (writing->topic != NULL) {
            ORI_TRY(find_topic(sink, rows, row, &record.topic, err));
        }
        if (writing->timestamp != NULL) {
            ORI_TRY(find_timestamp(sink, &room->zone, rows, row, &record.timestamp_ms, err));
        }
        if (sink->key.row.part_count > 0) {
            ORI_TRY(encode_part(&sink->key, thread, rows, row, &record.key, err));
        }
        ORI_TRY(encode_part(&sink->value, thread, rows, row, &record.value, err));
        ori_put_kafka_record(&room->records, &record);
    }
    *bytes = ori_written_records(&room->records);
    return room->records.failed ? ori_fail_nomem(err) : ORIEL_OK;
}

static oriel_status write_records(void *self, oriel_text records, oriel_error *err)
{
    return ori_kafka_sink_write(((table_sink *)self)->messages, records, err);
}

static oriel_status flush(void *self, oriel_error *err)
{
    return ori_kafka_sink_flush(((table_sink *)self)->messages, err);
}

static void close_sink(void *self)
{
    table_sink *sink = self;
    ori_kafka_sink_free(sink->messages);
    ori_encoder_free(&sink->key);
    ori_encoder_free(&sink->value);
    for (size_t i = 0; i < sink->room_count; i++) {
        ori_array_free(&sink->rooms[i].mem, &sink->rooms[i].records.bytes);
    }
}

static size_t index_in_chunk(const stored_table *table, const stored_column *column)
{
    return column == NULL ? 0 : ori_written_index(table, (size_t)(column - table->columns));
}

static bool make_room(table_sink *sink, size_t thread_count, pool *store)
{
    const kafka_settings *kafka = sink->kafka;
    sink->rooms = ori_pool_alloc(store, thread_count * sizeof *sink->rooms);
    for (; sink->rooms != NULL && sink->room_count < thread_count; sink->room_count++) {
        message_room *room = &sink->rooms[sink->room_count];
        room->records.mem = &room->mem;
        room->zone = kafka->table->zone;
    }
    return sink->rooms != NULL &&
           ori_encoder_init_part(&sink->key, kafka->table, &kafka->key.format, kafka->key.columns,
                                 thread_count, store) &&
           ori_encoder_init_part(&sink->value, kafka->table, &kafka->value.format,
                                 kafka->value.columns, thread_count, store);
}

oriel_status ori_open_kafka_sink(const void *settings, table_writer *output, oriel_error *err)
{
    const kafka_settings *kafka = settings;
    const kafka_writing *writing = kafka->writing;
    table_sink *sink = ori_pool_alloc(&output->store, sizeof *sink);
    if (sink == NULL) {
        return ori_fail_nomem(err);
    }
    *sink = (table_sink){kafka, .timestamp_index = index_in_chunk(kafka->table, writing->timestamp),
                         .topic_index = index_in_chunk(kafka->table, writing->topic)};
    output->self = sink;
    output->close = close_sink;
    if (!make_room(sink, output->context.thread_count, &output->store)) {
        return ori_fail_nomem(err);
    }
    const kafka_sink_options options = {
        .to = {kafka->properties, kafka->topics.items, kafka->topics.count,
               writing->uses_first_partition, .warnings = output->context.warnings},
        .keeps_checkpoints = output->context.keeps_checkpoints,
        .is_exactly_once = writing->is_exactly_once,
        .id_prefix = writing->id_prefix,
        .way_to_at_least_once = "'sink.delivery-guarantee' = 'at-least-once'"};
    ORI_TRY(ori_kafka_sink_open(&options, &sink->messages, err));
    output->sink =
        (stream_sink){sink, .flush = flush, .encode = encode, .write_bytes = write_records};
    output->checkpoints = ori_kafka_sink_participant(sink->messages);
    output->commit = flush;
    return ORIEL_OK;
}
