/* The options and columns of a Kafka table that is read. */
#include "io/kafka/read/topic_reader.h"
#include "io/number.h"
#include "sql/connectors/kafka.h"
#include "sql/connectors/name_pattern.h"

/* ---- Offsets ---- */

typedef struct bound_options {
    const char *mode, *offsets, *time;
    const char *const *modes;
    const bound_kind *kinds; /* of each mode; the first is the default */
} bound_options;

static const bound_options START = {
    "scan.startup.mode", "scan.startup.specific-offsets", "scan.startup.timestamp-millis",
    (const char *const[]){"group-offsets", "earliest-offset", "latest-offset", "timestamp",
                          "specific-offsets", NULL},
    (const bound_kind[]){BOUND_GROUP, BOUND_EARLIEST, BOUND_LATEST, BOUND_TIME, BOUND_OFFSETS}};

static const bound_options STOP = {
    "scan.bounded.mode", "scan.bounded.specific-offsets", "scan.bounded.timestamp-millis",
    (const char *const[]){"unbounded", "group-offsets", "latest-offset", "timestamp",
                          "specific-offsets", NULL},
    (const bound_kind[]){BOUND_NONE, BOUND_GROUP, BOUND_LATEST, BOUND_TIME, BOUND_OFFSETS}};

/* Moves past the label and its digits. Negative if they are not there. */
static int64_t take_labelled(const char **at, const char *label)
{
    if (strncmp(*at, label, strlen(label)) != 0) {
        return -1;
    }
    const char *digits = *at + strlen(label);
    *at = digits + strspn(digits, "0123456789");
    const oriel_value number = ori_parse_number(ori_text_between(digits, *at));
    return number.type == ORIEL_INT64 ? number.integer : -1;
}

static oriel_status read_offsets(const option_syntax *option, pool *store, kafka_bound *bound,
                                 oriel_error *err)
{
    option_list pairs;
    ORI_TRY(ori_option_list(option, store, &pairs, err));
    given_offset *offsets = ori_pool_alloc(store, pairs.count * sizeof *offsets);
    if (offsets == NULL) {
        return ori_fail_nomem(err);
    }
    bool is_valid = pairs.count > 0;
    for (size_t i = 0; is_valid && i < pairs.count; i++) {
        const char *at = pairs.items[i];
        const int64_t partition = take_labelled(&at, "partition:");
        offsets[i] = (given_offset){(int32_t)partition, take_labelled(&at, ",offset:")};
        is_valid =
            partition >= 0 && partition <= INT32_MAX && offsets[i].offset >= 0 && *at == '\0';
    }
    bound->offsets = offsets;
    bound->offset_count = pairs.count;
    return is_valid ? ORIEL_OK
                    : ori_refuse_value(
                          option, "the form 'partition:0,offset:42;partition:1,offset:300'", err);
}

static oriel_status read_bound(option_reader *options, const bound_options *names,
                               const kafka_scan *scan, kafka_bound *bound, oriel_error *err)
{
    const option_syntax *mode = ori_ask_option(options, names->mode);
    const place where = mode != NULL ? mode->value_place : options->table->where;
    int choice = 0;
    ORI_TRY(ori_option_choice(mode, names->modes, &choice, err));
    bound->kind = names->kinds[choice];
    if (bound->kind == BOUND_GROUP && ori_group_of(scan) == NULL) {
        return ori_fail_at(err, where, "'%s' = 'group-offsets'%s needs 'properties.group.id'%s",
                           names->mode, mode == NULL ? ", the default," : "",
                           mode == NULL ? "; to read all that there is, set it to 'earliest-offset'"
                                        : "");
    }
    if (bound->kind != BOUND_TIME && bound->kind != BOUND_OFFSETS) {
        return ORIEL_OK;
    }
    const char *needed = bound->kind == BOUND_TIME ? names->time : names->offsets;
    const option_syntax *detail = ori_ask_option(options, needed);
    if (detail == NULL) {
        return ori_fail_at(err, where, "this mode needs the option '%s'", needed);
    }
    if (bound->kind == BOUND_TIME) {
        return ori_option_integer(detail, 0, INT64_MAX, &bound->time_ms, err);
    }
    return scan->topics.name_count == 1
               ? read_offsets(detail, options->store, bound, err)
               : ori_fail_at(err, where, "this mode needs a table with one 'topic'");
}

/* ---- Metadata ---- */

static bool is_integer(data_type type)
{
    return ori_integer_bits(type) != 0;
}

static bool is_string(data_type type)
{
    return type.kind == ORIEL_TEXT && type.precision == LONGEST_STRING;
}

static bool is_map_of_strings(data_type type)
{
    return type.kind == TYPE_MAP && is_string(type.parts[0].type) && is_string(type.parts[1].type);
}

typedef struct readable_metadata {
    const char *key;
    record_field field;
    bool (*fits)(data_type type);
    const char *usual_type;
} readable_metadata;

static const readable_metadata METADATA[] = {
    {"topic", FIELD_TOPIC, ori_is_string, "STRING"},
    {"partition", FIELD_PARTITION, is_integer, "INT"},
    {"offset", FIELD_OFFSET, is_integer, "BIGINT"},
    {"timestamp", FIELD_TIME, ori_is_timestamp, "TIMESTAMP_LTZ(3)"},
    {"timestamp-type", FIELD_TIME_TYPE, ori_is_string, "STRING"},
    {"headers", FIELD_HEADERS, is_map_of_strings, "MAP<STRING, STRING>"},
};

static const readable_metadata *find_metadata(const char *key)
{
    for (size_t i = 0; i < ORI_COUNT(METADATA); i++) {
        if (strcmp(METADATA[i].key, key) == 0) {
            return &METADATA[i];
        }
    }
    return NULL;
}

static oriel_status check_metadata(const stored_column *column, oriel_error *err)
{
    const readable_metadata *known = find_metadata(column->metadata_key);
    if (known == NULL) {
        return ori_fail_at(err, column->where,
                           "the metadata %s is not supported; a message has 'topic', 'partition', "
                           "'offset', 'timestamp', 'timestamp-type' and 'headers'",
                           ori_quote_string(column->metadata_key).text);
    }
    return known->fits(column->type)
               ? ORIEL_OK
               : ori_fail_at(err, column->where,
                             "the metadata '%s' as %s is not supported; declare it %s", known->key,
                             ori_data_type_name(column->type).text, known->usual_type);
}

/* ---- The table ---- */

static bool matches_topic(void *pattern, const char *topic)
{
    return ori_match_name(pattern, topic) == NAME_MATCHES;
}

static oriel_status choose_topics(const kafka_settings *kafka, pool *store, topic_choice *topics,
                                  oriel_error *err)
{
    *topics = (topic_choice){kafka->topics.items, .name_count = kafka->topics.count};
    if (kafka->pattern == NULL) {
        return ORIEL_OK;
    }
    name_pattern *pattern;
    ORI_TRY(ori_name_pattern_new(kafka->pattern, store, &pattern, err));
    *topics =
        (topic_choice){.matches = matches_topic, .user = pattern, .pattern = kafka->pattern->value};
    return ORIEL_OK;
}

oriel_status ori_configure_kafka_source(option_reader *options, kafka_settings *kafka,
                                        oriel_error *err)
{
    kafka_scan *scan = ori_pool_alloc(options->store, sizeof *scan);
    if (scan == NULL) {
        return ori_fail_nomem(err);
    }
    kafka->scan = scan;
    *scan = (kafka_scan){kafka->properties, .discovery_ms = USUAL_DISCOVERY_MS};
    ORI_TRY(choose_topics(kafka, options->store, &scan->topics, err));
    ORI_TRY(read_bound(options, &START, scan, &scan->start, err));
    ORI_TRY(read_bound(options, &STOP, scan, &scan->stop, err));
    ORI_TRY(ori_option_duration(ori_ask_option(options, "scan.topic-partition-discovery.interval"),
                                &scan->discovery_ms, err));
    bool commits = true;
    ORI_TRY(ori_option_flag(ori_ask_option(options, "properties.commit.offsets.on.checkpoint"),
                            &commits, err));
    scan->leaves_group_alone = !commits;
    const stored_table *table = kafka->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const stored_column *column = &table->columns[i];
        ORI_TRY(column->metadata_key != NULL ? check_metadata(column, err) : ORIEL_OK);
    }
    return ORIEL_OK;
}

/* ---- Reading ---- */

typedef struct part_requests {
    const message_part *part;
    column_request *items;
    size_t count;
} part_requests;

/* `inner` leads on from the part's field. */
static bool add_request(part_requests *requests, size_t field, field_path inner, pool *store)
{
    size_t *steps = ori_pool_alloc(store, (1 + inner.step_count) * sizeof *steps);
    if (steps == NULL) {
        return false;
    }
    steps[0] = field;
    for (size_t i = 0; i < inner.step_count; i++) {
        steps[i + 1] = inner.steps[i];
    }
    requests->items[requests->count++] =
        (column_request){.as = CONVERT_DECLARED, .path = {steps, 1 + inner.step_count}};
    return true;
}

/* Flink parses every field of a message, so a flaw in one that the query does not use counts too.
 * The first requests are therefore those of the whole fields, in their order. */
static bool begin_requests(part_requests *requests, size_t wanted_count, pool *store)
{
    const size_t field_count = requests->part->format.row.part_count;
    requests->items = ori_pool_alloc(store, (field_count + wanted_count) * sizeof(column_request));
    bool has_memory = requests->items != NULL;
    for (size_t field = 0; has_memory && field < field_count; field++) {
        has_memory = add_request(requests, field, (field_path){0}, store);
    }
    return has_memory;
}

static bool end_requests(const part_requests *requests, table_reader *input, parsed_part *out)
{
    const flink_format *format = &requests->part->format;
    reader_options *options = ori_pool_alloc(&input->store, sizeof *options);
    if (options != NULL && !format->is_raw && (format->is_json || format->row.part_count > 0)) {
        *options =
            (reader_options){.keeps_raw_rows = input->context.keeps_raw_rows, .flink = format};
        *out = (parsed_part){options, requests->items, requests->count};
    }
    return options != NULL;
}

/* A column that is in both parts comes from the value. */
static bool lay_out_column(const stored_table *table, column_path path, part_requests *key,
                           part_requests *value, pool *store, record_column *out)
{
    const stored_column *column = &table->columns[path.steps[0]];
    const field_path inner = {path.steps + 1, path.step_count - 1};
    out->type = ori_type_at(column->type, inner);
    if (column->metadata_key != NULL) {
        out->field = find_metadata(column->metadata_key)->field;
        return true;
    }
    const bool is_in_value = ori_field_of_column(value->part, path.steps[0]) != NO_FIELD;
    part_requests *from = is_in_value ? value : key;
    const size_t field = ori_field_of_column(from->part, path.steps[0]);
    if (from->part->format.is_raw) {
        out->field = is_in_value ? FIELD_VALUE : FIELD_KEY;
        return true;
    }
    out->field = is_in_value ? FIELD_IN_VALUE : FIELD_IN_KEY;
    out->request = inner.step_count == 0 ? field : from->count;
    return inner.step_count == 0 || add_request(from, field, inner, store);
}

static bool lay_out(const kafka_settings *kafka, wanted_columns wanted, table_reader *input,
                    record_layout *layout)
{
    pool *store = &input->store;
    record_column *columns = ori_pool_alloc(store, wanted.count * sizeof *columns);
    *layout = (record_layout){.columns = columns,
                              .column_count = wanted.count,
                              .zone = kafka->table->zone,
                              .keeps_raw_rows = input->context.keeps_raw_rows};
    part_requests key = {.part = &kafka->key};
    part_requests value = {.part = &kafka->value};
    bool has_memory = columns != NULL && begin_requests(&key, wanted.count, store) &&
                      begin_requests(&value, wanted.count, store);
    for (size_t i = 0; has_memory && i < wanted.count; i++) {
        has_memory =
            lay_out_column(kafka->table, wanted.paths[i], &key, &value, store, &columns[i]);
    }
    return has_memory && end_requests(&key, input, &layout->key) &&
           end_requests(&value, input, &layout->value);
}

static ignored_counts count_ignored(const void *self)
{
    return ori_topic_reader_ignored(self);
}

static bool has_seen(const void *self, size_t wanted)
{
    return ori_topic_reader_has_seen(self, wanted);
}

static void close_reader(void *self)
{
    ori_topic_reader_free(self);
}

oriel_status ori_open_kafka_source(const void *settings, wanted_columns wanted, table_reader *input,
                                   oriel_error *err)
{
    const kafka_settings *kafka = settings;
    record_layout *layout = ori_pool_alloc(&input->store, sizeof *layout);
    if (layout == NULL || !lay_out(kafka, wanted, input, layout)) {
        return ori_fail_nomem(err);
    }
    topic_reader *topics;
    ORI_TRY(ori_topic_reader_open(kafka->scan, layout, input->context.warnings, &topics, err));
    input->self = topics;
    input->ignored = count_ignored;
    input->has_seen = has_seen;
    input->close = close_reader;
    input->partitions.sources = ori_topic_reader_sources(topics, &input->partitions.count);
    input->partitions.finder = ori_topic_reader_finder(topics);
    return ORIEL_OK;
}
