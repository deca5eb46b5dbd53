/* The options and columns of the filesystem connector. */
#include "sql/connectors/filesystem.h"

#include <string.h>

#include "io/calendar.h"
#include "io/number.h"
#include "io/text.h"
#include "sql/connectors/format_options.h"

/* They size, time or share out what Flink does, and change no row. */
static const char *const TUNING[] = {
    "source.report-statistics",
    "sink.parallelism",
    "sink.rolling-policy.check-interval",
    "sink.shuffle-by-partition.enable",
    "sink.partition-commit.trigger",
    "sink.partition-commit.delay",
    "sink.partition-commit.watermark-time-zone",
    "sink.partition-commit.policy.class",
    "sink.partition-commit.policy.class.parameters",
    "partition.time-extractor.kind",
    "partition.time-extractor.class",
    "partition.time-extractor.timestamp-formatter",
    "partition.time-extractor.timestamp-pattern",
    "auto-compaction",
    "compaction.file-size",
    "compaction.parallelism",
    NULL,
};

const char *ori_local_path(const char *path)
{
    if (strncmp(path, "file:", 5) == 0) {
        path += 5;
        return strncmp(path, "//", 2) != 0 ? path : path[2] == '/' ? path + 2 : NULL;
    }
    const char *colon = strstr(path, "://");
    return colon != NULL && strchr(path, '/') > colon ? NULL : path;
}

file_metadata ori_file_metadata(const char *key)
{
    static const char *const keys[] = {[METADATA_PATH] = "file.path",
                                       [METADATA_NAME] = "file.name",
                                       [METADATA_SIZE] = "file.size",
                                       [METADATA_TIME] = "file.modification-time"};
    file_metadata which = METADATA_PATH;
    while (which < METADATA_UNKNOWN && strcmp(keys[which], key) != 0) {
        which++;
    }
    return which;
}

static oriel_status check_metadata(const stored_column *column, bool is_written, oriel_error *err)
{
    const quoted key = ori_quote_string(column->metadata_key);
    const file_metadata which = ori_file_metadata(column->metadata_key);
    if (which == METADATA_UNKNOWN) {
        return ori_fail_at(
            err, column->where,
            "a file has no metadata %s; it has 'file.path', 'file.name', 'file.size' "
            "and 'file.modification-time'",
            key.text);
    }
    if (is_written && !column->is_virtual) {
        return ori_fail_at(err, column->where,
                           "the metadata %s cannot be written; declare it VIRTUAL", key.text);
    }
    const data_type type = column->type;
    const bool fits = which == METADATA_SIZE   ? ori_integer_bits(type) != 0
                      : which == METADATA_TIME ? ori_is_timestamp(type)
                                               : ori_is_string(type);
    return fits ? ORIEL_OK
                : ori_fail_at(err, column->where,
                              "the metadata %s as %s is not supported; declare it %s", key.text,
                              ori_data_type_name(type).text,
                              which == METADATA_SIZE   ? "BIGINT"
                              : which == METADATA_TIME ? "TIMESTAMP_LTZ(3)"
                                                       : "STRING");
}

static oriel_status check_columns(const file_settings *files, bool is_written, oriel_error *err)
{
    const stored_table *table = files->table;
    for (const stored_column *one = table->columns; one < table->columns + table->column_count;
         one++) {
        ORI_TRY(one->metadata_key != NULL ? check_metadata(one, is_written, err) : ORIEL_OK);
        if (one->is_partition && (ori_is_composite(one->type) || strcmp(files->path, "-") == 0)) {
            return ori_fail_at(err, one->where, "column %s cannot name a partition's folder: %s",
                               ori_quote_string(one->name).text,
                               ori_is_composite(one->type) ? "it is a ROW, ARRAY or MAP"
                                                           : "the path is '-'");
        }
    }
    return ORIEL_OK;
}

static oriel_status read_path(option_reader *options, file_settings *files, oriel_error *err)
{
    const option_syntax *path = ori_ask_option(options, "path");
    if (path == NULL) {
        ORI_TRY(ori_refuse_unknown_options(options, err));
        return ori_fail_at(err, files->table->where, "table %s needs the option 'path'",
                           ori_quote_string(files->table->name).text);
    }
    files->path = ori_local_path(path->value);
    if (files->path == NULL && strncmp(path->value, "file:", 5) != 0) {
        return ori_fail_at(err, path->value_place,
                           "the file system %s is not supported; only local files are",
                           ori_quote((oriel_text){path->value, strcspn(path->value, ":")}).text);
    }
    return files->path != NULL && files->path[0] != '\0'
               ? ORIEL_OK
               : ori_refuse_value(path, "a path such as 'data/events.csv' or 'file:///data/events'",
                                  err);
}

static oriel_status read_commit_policy(option_reader *options, bool is_written,
                                       file_settings *files, oriel_error *err)
{
    const option_syntax *policy = ori_ask_option(options, "sink.partition-commit.policy.kind");
    const option_syntax *name = ori_ask_option(options, "sink.partition-commit.success-file.name");
    if (policy == NULL || !is_written || files->table->partition_column_count == 0) {
        return ORIEL_OK;
    }
    files->success_file = name != NULL ? name->value : "_SUCCESS";
    return strcmp(policy->value, "success-file") == 0
               ? ORIEL_OK
               : ori_refuse_value(policy, "'success-file', as no other policy is supported", err);
}

/* The power of 1,024 that the word stands for, or -1. */
static int size_unit(oriel_text word)
{
    static const char *const units[][3] = {{"", "b", "bytes"},
                                           {"k", "kb", "kibibytes"},
                                           {"m", "mb", "mebibytes"},
                                           {"g", "gb", "gibibytes"},
                                           {"t", "tb", "tebibytes"}};
    for (size_t i = 0; i < 3 * ORI_COUNT(units); i++) {
        const char *unit = units[i / 3][i % 3];
        if (ori_text_spells(word, unit)) {
            return (int)(i / 3);
        }
    }
    return -1;
}

static oriel_status read_size(const option_syntax *option, int64_t *out, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    const size_t length = strspn(option->value, " 0123456789");
    const oriel_value count = ori_parse_number((oriel_text){option->value, length});
    const int power = size_unit(ori_trim_blanks(ori_text_of(option->value + length)));
    return count.type == ORIEL_INT64 && count.integer > 0 && power >= 0 &&
                   !__builtin_mul_overflow(count.integer, INT64_C(1) << 10 * power, out)
               ? ORIEL_OK
               : ori_refuse_value(option, "a size above 0, such as '128 MB'", err);
}

static oriel_status read_interval(const option_syntax *option, int64_t *out_ms, oriel_error *err)
{
    ORI_TRY(ori_option_duration(option, out_ms, err));
    return *out_ms > 0 ? ORIEL_OK : ori_refuse_value(option, "a duration above 0", err);
}

static oriel_status read_rolling_policy(option_reader *options, rolling_policy *policy,
                                        oriel_error *err)
{
    *policy = (rolling_policy){128 << 20, 30 * MINUTE_MS, 30 * MINUTE_MS};
    ORI_TRY(
        read_size(ori_ask_option(options, "sink.rolling-policy.file-size"), &policy->size, err));
    ORI_TRY(read_interval(ori_ask_option(options, "sink.rolling-policy.rollover-interval"),
                          &policy->rollover_ms, err));
    return read_interval(ori_ask_option(options, "sink.rolling-policy.inactivity-interval"),
                         &policy->inactivity_ms, err);
}

static oriel_status configure(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err)
{
    file_settings *files = ori_pool_alloc(options->store, sizeof *files);
    if (files == NULL) {
        return ori_fail_nomem(err);
    }
    *settings = files;
    files->table = options->table;
    ori_accept_options(options, TUNING);
    const option_syntax *monitor = ori_ask_option(options, "source.monitor-interval");
    if (monitor != NULL && !is_written) {
        return ori_fail_at(err, monitor->key_place,
                           "'source.monitor-interval' is not supported; to read new rows as they "
                           "are added to the table's files, run with --follow");
    }
    const option_syntax *null_partition = ori_ask_option(options, "partition.default-name");
    files->null_partition =
        null_partition != NULL ? null_partition->value : "__DEFAULT_PARTITION__";
    const option_syntax *pattern = ori_ask_option(options, "source.path.regex-pattern");
    ORI_TRY(pattern != NULL ? ori_name_pattern_new(pattern, options->store, &files->pattern, err)
                            : ORIEL_OK);
    ORI_TRY(read_commit_policy(options, is_written, files, err));
    ORI_TRY(read_rolling_policy(options, &files->rolling, err));
    ORI_TRY(ori_read_format_options(options, &files->format, err));
    ORI_TRY(read_path(options, files, err));
    return check_columns(files, is_written, err);
}

const connector ORI_FILESYSTEM = {"filesystem", configure, ori_open_file_source,
                                  ori_open_file_sink};
