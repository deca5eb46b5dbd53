#include "files/kafka_output.h"

#include <stdlib.h>

#include "io/kafka/address.h"
#include "io/kafka/write/sink.h"
#include "io/write/formatter.h"
#include "options/options.h"

/* What one thread needs to make messages. */
typedef struct scribe {
    memory mem;
    formatter *key_format; /* NULL if there is no key */
    formatter *value_format;
    byte_array key, value;
    vector *columns;
    wire_writer records;
    char apart[CACHE_LINE];
} scribe;

struct kafka_output {
    kafka_address address;
    kafka_sink_options options;
    kafka_sink *messages;
    scribe *scribes;
    size_t scribe_count;
};

static oriel_status read_parameters(kafka_output *topic, oriel_error *err)
{
    const kafka_properties own = ori_stored_properties(&topic->address.own);
    const kafka_properties properties = ori_stored_properties(&topic->address.properties);
    const char *guarantee = ori_kafka_property(own, "guarantee");
    const char *prefix = ori_kafka_property(own, "id-prefix");
    topic->options = (kafka_sink_options){
        .to = {properties, &topic->address.topic, .topic_count = 1},
        .is_exactly_once = guarantee == NULL || strcmp(guarantee, "exactly-once") == 0,
        .id_prefix = prefix != NULL ? prefix : "oriel",
        .way_to_at_least_once = "?guarantee=at-least-once in the address"};
    if (!topic->options.is_exactly_once && strcmp(guarantee, "at-least-once") != 0) {
        return wrong_call(err, "guarantee is %s; expected exactly-once or at-least-once",
                          ori_quote_string(guarantee).text);
    }
    for (size_t i = 0; i < properties.count; i++) {
        ORI_TRY(ori_kafka_check_property(properties.items[i], err));
    }
    return ori_is_id_prefix(topic->options.id_prefix)
               ? ORIEL_OK
               : wrong_call(err, "id-prefix must have " ID_PREFIX_RULE);
}

oriel_status kafka_output_new(const char *address, kafka_output **out, oriel_error *err)
{
    static const char *const parameters[] = {"guarantee", "id-prefix", NULL};
    kafka_output *topic = calloc(1, sizeof *topic);
    oriel_status status = topic != NULL
                              ? ori_kafka_address_parse(address, parameters, &topic->address, err)
                              : ori_fail_nomem(err);
    if (status == ORIEL_OK && (status = read_parameters(topic, err)) != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", topic->address.name);
    }
    *out = status == ORIEL_OK ? topic : NULL;
    if (status != ORIEL_OK) {
        kafka_output_free(topic);
    }
    return status;
}

static void free_scribe(scribe *one)
{
    formatter *const formats[] = {one->key_format, one->value_format};
    for (size_t i = 0; i < ORI_COUNT(formats); i++) {
        if (formats[i] != NULL) {
            formats[i]->free(formats[i]);
        }
    }
    ori_array_free(&one->mem, &one->key);
    ori_array_free(&one->mem, &one->value);
    ori_array_free(&one->mem, &one->records.bytes);
    free(one->columns);
}

static void drop_results(kafka_output *topic)
{
    ori_kafka_sink_free(topic->messages);
    topic->messages = NULL;
    for (; topic->scribe_count > 0; topic->scribe_count--) {
        free_scribe(&topic->scribes[topic->scribe_count - 1]);
    }
    free(topic->scribes);
    topic->scribes = NULL;
}

void kafka_output_free(kafka_output *topic)
{
    if (topic != NULL) {
        drop_results(topic);
        ori_kafka_address_free(&topic->address);
        free(topic);
    }
}

/* The line of a chunk of one row, without its end. False without memory. */
static bool format_line(formatter *format, const chunk *row, byte_array *room, oriel_text *line)
{
    room->count = 0;
    if (!format->add_rows(format, row, room)) {
        return false;
    }
    *line = (oriel_text){room->items, room->count - 1};
    return true;
}

static oriel_status encode(void *self, size_t thread, const chunk *rows, oriel_text *bytes,
                           oriel_error *err)
{
    scribe *own = &((kafka_output *)self)->scribes[thread];
    own->records.bytes.count = 0;
    for (size_t i = 0; i < rows->row_count; i++) {
        const chunk row = ori_chunk_rows(rows, i, 1, own->columns);
        kafka_record record = {0};
        if ((own->key_format != NULL &&
             !format_line(own->key_format, &row, &own->key, &record.key)) ||
            !format_line(own->value_format, &row, &own->value, &record.value)) {
            return ori_fail_nomem(err);
        }
        ori_put_kafka_record(&own->records, &record);
    }
    *bytes = ori_written_records(&own->records);
    return own->records.failed ? ori_fail_nomem(err) : ORIEL_OK;
}

static oriel_status write_records(void *self, oriel_text records, oriel_error *err)
{
    return ori_kafka_sink_write(((kafka_output *)self)->messages, records, err);
}

static oriel_status flush(void *self, oriel_error *err)
{
    return ori_kafka_sink_flush(((kafka_output *)self)->messages, err);
}

static bool open_scribe(scribe *one, const kafka_results *results)
{
    const schema columns = results->columns;
    one->records.mem = &one->mem;
    one->columns = calloc(columns.count, sizeof *one->columns);
    one->value_format = (results->format == OUTPUT_CSV
                             ? ori_csv_formatter_new
                             : ori_json_formatter_new)(&one->mem, columns.fields, columns.count);
    if (results->key_count > 0) {
        one->key_format = ori_csv_formatter_new(&one->mem, columns.fields, results->key_count);
    }
    return one->columns != NULL && one->value_format != NULL &&
           (results->key_count == 0 || one->key_format != NULL);
}

oriel_status kafka_output_begin(kafka_output *topic, const kafka_results *results,
                                stream_sink *sink, participant *part, oriel_error *err)
{
    topic->scribes = calloc(results->thread_count, sizeof *topic->scribes);
    while (topic->scribe_count < results->thread_count) {
        if (topic->scribes == NULL ||
            !open_scribe(&topic->scribes[topic->scribe_count++], results)) {
            return ori_fail_nomem(err);
        }
    }
    /* Results with no key keep their order too. */
    topic->options.to.uses_first_partition = results->key_count == 0;
    topic->options.to.warnings = results->warnings;
    topic->options.keeps_checkpoints = results->keeps_checkpoints;
    ORI_TRY(ori_kafka_sink_open(&topic->options, &topic->messages, err));
    *sink = (stream_sink){topic, .flush = flush, .encode = encode, .write_bytes = write_records};
    *part = ori_kafka_sink_participant(topic->messages);
    return ORIEL_OK;
}

oriel_status kafka_output_end(kafka_output *topic, oriel_error *err)
{
    const oriel_status status = topic->messages != NULL ? flush(topic, err) : ORIEL_OK;
    drop_results(topic);
    return status;
}
