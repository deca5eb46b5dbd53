#include <stdlib.h>
#include <string.h>

#include "io/kafka/address.h"
#include "sql/connectors/filesystem.h"
#include "sql/connectors/kinds.h"
#include "sql/speller.h"

static const connector *const CONNECTORS[] = {
    &ORI_FILESYSTEM, &ORI_DATAGEN, &ORI_PRINT, &ORI_BLACKHOLE,
#if ORIEL_KAFKA
    &ORI_KAFKA,
#endif
};

static oriel_status refuse_connector(const option_syntax *option, oriel_error *err)
{
    if (strcmp(option->value, "kafka") == 0) {
        const oriel_status status = ori_fail_without_kafka(err);
        ori_error_locate(err, option->value_place);
        return status;
    }
    speller guess = {.word = option->value};
    for (size_t i = 0; i < ORI_COUNT(CONNECTORS); i++) {
        ori_speller_offer(&guess, CONNECTORS[i]->name);
    }
    return ori_fail_at(err, option->value_place, "the connector %s is not supported%s",
                       ori_quote_string(option->value).text,
                       guess.nearest != NULL
                           ? ori_speller_hint(&guess).text
                           : "; there are filesystem, kafka, datagen, print and blackhole");
}

static oriel_status find_connector(option_reader *options, const connector **kind, oriel_error *err)
{
    const stored_table *table = options->table;
    const option_syntax *option = ori_ask_option(options, "connector");
    if (option == NULL) {
        return ori_fail_at(err, table->where,
                           "table %s needs a connector, as in WITH ('connector' = 'filesystem', "
                           "'path' = 'events.csv', 'format' = 'csv')",
                           ori_quote_string(table->name).text);
    }
    for (size_t i = 0; i < ORI_COUNT(CONNECTORS); i++) {
        if (strcmp(CONNECTORS[i]->name, option->value) == 0) {
            *kind = CONNECTORS[i];
            return ORIEL_OK;
        }
    }
    return refuse_connector(option, err);
}

typedef struct configured {
    const connector *kind;
    const void *settings;
} configured;

static oriel_status configure(const stored_table *table, bool is_written, pool *store,
                              configured *out, oriel_error *warning, oriel_error *err)
{
    option_reader options = {table, store, .warning = warning};
    ORI_TRY(find_connector(&options, &out->kind, err));
    if (is_written ? out->kind->open_writer == NULL : out->kind->open_reader == NULL) {
        return ori_fail_at(err, ori_find_option(table, "connector")->value_place,
                           "table %s cannot be %s: the connector '%s' is only a %s",
                           ori_quote_string(table->name).text, is_written ? "written" : "read",
                           out->kind->name, is_written ? "source" : "sink");
    }
    ORI_TRY(out->kind->configure(&options, is_written, &out->settings, err));
    return ori_refuse_unknown_options(&options, err);
}

oriel_status ori_refuse_metadata(const stored_table *table, bool is_written, oriel_error *err)
{
    for (const stored_column *one = table->columns; one < table->columns + table->column_count;
         one++) {
        if (one->metadata_key != NULL && !(is_written && one->is_virtual)) {
            return ori_fail_at(err, one->where, "this table's connector has no metadata %s",
                               ori_quote_string(one->metadata_key).text);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_connector_check(const stored_table *table, bool is_written, oriel_error *warning,
                                 oriel_error *err)
{
    pool store = {0};
    configured unused;
    oriel_status status = configure(table, is_written, &store, &unused, warning, err);
    ori_pool_free(&store);
    return status;
}

const char *ori_connector_path(const stored_table *table)
{
    const option_syntax *kind = ori_find_option(table, "connector");
    const option_syntax *path = ori_find_option(table, "path");
    return kind != NULL && path != NULL && strcmp(kind->value, ORI_FILESYSTEM.name) == 0
               ? ori_local_path(path->value)
               : NULL;
}

/* ---- Reading ---- */

oriel_status ori_table_reader_open(const stored_table *table, const column_path *wanted,
                                   size_t wanted_count, const job_context *context,
                                   table_reader **out, oriel_error *err)
{
    table_reader *input = calloc(1, sizeof *input);
    configured made;
    oriel_status status = input != NULL ? configure(table, false, &input->store, &made, NULL, err)
                                        : ori_fail_nomem(err);
    if (status == ORIEL_OK) {
        input->context = *context;
        status = made.kind->open_reader(made.settings, (wanted_columns){wanted, wanted_count},
                                        input, err);
    }
    *out = status == ORIEL_OK ? input : NULL;
    if (status != ORIEL_OK) {
        ori_table_reader_free(input);
    }
    return status;
}

void ori_table_reader_free(table_reader *input)
{
    if (input == NULL) {
        return;
    }
    if (input->close != NULL) {
        input->close(input->self);
    }
    ori_pool_free(&input->store);
    free(input);
}

table_partitions ori_table_reader_partitions(const table_reader *input)
{
    return input->partitions;
}

oriel_status ori_table_reader_header(table_reader *input, oriel_text *line, oriel_error *err)
{
    *line = (oriel_text){"", 0};
    return input->header != NULL ? input->header(input->self, line, err) : ORIEL_OK;
}

ignored_counts ori_table_reader_ignored(const table_reader *input)
{
    return input->ignored != NULL ? input->ignored(input->self) : (ignored_counts){0};
}

bool ori_table_reader_has_seen(const table_reader *input, size_t wanted)
{
    return input->has_seen == NULL || input->has_seen(input->self, wanted);
}

/* ---- Writing ---- */

oriel_status ori_table_writer_open(const stored_table *table, const job_context *context,
                                   table_writer **out, stream_sink *sink, oriel_error *err)
{
    table_writer *output = calloc(1, sizeof *output);
    configured made;
    oriel_status status = output != NULL ? configure(table, true, &output->store, &made, NULL, err)
                                         : ori_fail_nomem(err);
    if (status == ORIEL_OK) {
        output->context = *context;
        status = made.kind->open_writer(made.settings, output, err);
        *sink = output->sink;
    }
    *out = status == ORIEL_OK ? output : NULL;
    if (status != ORIEL_OK) {
        ori_table_writer_free(output);
    }
    return status;
}

const participant *ori_table_writer_participant(const table_writer *output)
{
    return &output->checkpoints;
}

oriel_status ori_table_writer_commit(table_writer *output, oriel_error *err)
{
    return output->commit != NULL ? output->commit(output->self, err) : ORIEL_OK;
}

void ori_table_writer_free(table_writer *output)
{
    if (output == NULL) {
        return;
    }
    if (output->close != NULL) {
        output->close(output->self);
    }
    ori_pool_free(&output->store);
    free(output);
}
