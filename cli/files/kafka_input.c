#include "files/kafka_input.h"

#include "io/kafka/address.h"
#include "io/kafka/configuration.h"
#include "io/kafka/read/topic_reader.h"
#include "io/number.h"
#include "io/read/parser.h"
#include "options/options.h"

typedef struct whole_input {
    kafka_input shown;
    kafka_address address;
    kafka_scan scan;
    record_layout layout;
    topic_reader *reader;
} whole_input;

static oriel_status read_bound(const whole_input *input, const char *name, kafka_bound *bound,
                               oriel_error *err)
{
    static const char *const words[] = {
        [BOUND_EARLIEST] = "earliest", [BOUND_LATEST] = "latest", [BOUND_GROUP] = "group"};
    const char *value = ori_kafka_property(ori_stored_properties(&input->address.own), name);
    if (value == NULL) {
        return ORIEL_OK;
    }
    const bool is_start = bound == &input->scan.start;
    bound->kind = BOUND_TIME;
    for (size_t i = is_start ? BOUND_EARLIEST : BOUND_LATEST; i < ORI_COUNT(words); i++) {
        bound->kind = strcmp(value, words[i]) == 0 ? (bound_kind)i : bound->kind;
    }
    if (bound->kind == BOUND_GROUP && ori_group_of(&input->scan) == NULL) {
        return wrong_call(err, "%s=group needs the property group.id", name);
    }
    time_format any_spelling = {0};
    if (bound->kind == BOUND_TIME &&
        (!ori_parse_time(&any_spelling, ori_text_of(value), &bound->time_ms) ||
         bound->time_ms < 0)) {
        return wrong_call(err,
                          "%s is %s; expected %slatest, group, or a time since 1970 such as "
                          "2026-01-31T08:00:00Z",
                          name, ori_quote_string(value).text, is_start ? "earliest, " : "");
    }
    return ORIEL_OK;
}

/* The property is that of Flink's KafkaSource. */
static oriel_status read_discovery(kafka_scan *scan, oriel_error *err)
{
    static const char name[] = "partition.discovery.interval.ms";
    const char *value = ori_kafka_property(scan->properties, name);
    const oriel_value gap = value != NULL ? ori_parse_number(ori_text_of(value))
                                          : oriel_int64_value(USUAL_DISCOVERY_MS);
    scan->discovery_ms = gap.integer;
    return gap.type == ORIEL_INT64 ? ORIEL_OK
                                   : wrong_call(err, "the property '%s' must be an integer", name);
}

static oriel_status read_scan(whole_input *input, oriel_error *err)
{
    kafka_scan *scan = &input->scan;
    *scan = (kafka_scan){ori_stored_properties(&input->address.properties),
                         {&input->address.topic, .name_count = 1},
                         .start = {.kind = BOUND_EARLIEST},
                         .stop = {.kind = BOUND_NONE}};
    for (size_t i = 0; i < scan->properties.count; i++) {
        ORI_TRY(ori_kafka_check_property(scan->properties.items[i], err));
    }
    ORI_TRY(read_bound(input, "start", &scan->start, err));
    ORI_TRY(read_bound(input, "end", &scan->stop, err));
    return read_discovery(scan, err);
}

static oriel_status check_format(const reader_options *options, oriel_error *err)
{
    if (options->format == INPUT_CSV && options->column_name_count == 0) {
        return wrong_call(err, "messages have no header, so --format csv needs --columns");
    }
    if (strchr("\"\r\n", options->delimiter) != NULL) {
        return wrong_call(err, "the delimiter cannot be a quote or a line break");
    }
    return options->encoding == NULL
               ? ORIEL_OK
               : wrong_call(err, "--encoding is for files; messages are read as UTF-8");
}

static void release(void *data)
{
    whole_input *input = data;
    ori_topic_reader_free(input->reader);
    ori_kafka_address_free(&input->address);
}

oriel_status kafka_input_new(const char *address, const reader_options *options, pool *store,
                             kafka_input **out, oriel_error *err)
{
    static const char *const parameters[] = {"start", "end", NULL};
    whole_input *input = ori_pool_alloc(store, sizeof *input);
    if (input == NULL || !ori_pool_on_free(store, release, input)) {
        return ori_fail_nomem(err);
    }
    *out = &input->shown;
    input->layout =
        (record_layout){.value = {.format = options}, .keeps_raw_rows = options->keeps_raw_rows};
    ORI_TRY(ori_kafka_address_parse(address, parameters, &input->address, err));
    input->shown.name = input->address.name;
    oriel_status status = check_format(options, err);
    status = status == ORIEL_OK ? read_scan(input, err) : status;
    if (status != ORIEL_OK) {
        ori_error_prefix(err, "%s: ", input->shown.name);
    }
    return status;
}

oriel_status kafka_input_connect(kafka_input *input, oriel_error *err)
{
    whole_input *whole = ORI_CONTAINER(input, whole_input, shown);
    ORI_TRY(ori_topic_reader_open(&whole->scan, &whole->layout,
                                  whole->layout.value.format->warnings, &whole->reader, err));
    input->partitions = ori_topic_reader_sources(whole->reader, &input->partition_count);
    input->finder = ori_topic_reader_finder(whole->reader);
    return ORIEL_OK;
}

/* So that a column that --columns has twice is refused before any message comes. */
static oriel_status try_parser(const parsed_part *value, oriel_error *err)
{
    block_parser *parser;
    const oriel_status status =
        ori_block_parser_new(value->format, value->requests, value->request_count, &parser, err);
    ori_block_parser_free(parser);
    return status;
}

oriel_status kafka_input_select(kafka_input *input, const scope *columns,
                                const column_request *requests, pool *store, oriel_error *err)
{
    record_layout *layout = &ORI_CONTAINER(input, whole_input, shown)->layout;
    const size_t count = columns->uses.count;
    record_column *laid_out = ori_pool_alloc(store, count * sizeof *laid_out);
    column_request *in_value = ori_pool_alloc(store, count * sizeof *in_value);
    if (laid_out == NULL || in_value == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < count; i++) {
        const column_use *use = &columns->uses.items[i];
        if (!is_message_time(use->name)) {
            laid_out[i] = (record_column){FIELD_IN_VALUE, .request = layout->value.request_count};
            in_value[layout->value.request_count++] = requests[i];
        } else if (use->as != CONVERT_TEXT) {
            laid_out[i] = (record_column){FIELD_TIME, .type = ori_plain_type(TYPE_TIMESTAMP_LTZ)};
        } else {
            return ori_fail_at(err, use->where, "%s is a time, and cannot be a key or text",
                               use->name);
        }
    }
    layout->value.requests = in_value;
    layout->columns = laid_out;
    layout->column_count = count;
    return try_parser(&layout->value, err);
}

bool kafka_input_has_seen(const kafka_input *input, size_t use)
{
    return ori_topic_reader_has_seen(ORI_CONTAINER(input, const whole_input, shown)->reader, use);
}
