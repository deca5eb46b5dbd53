#include "sql/connectors/format_options.h"

#include <stdlib.h>
#include <strings.h>

#include "io/read/json_tokens.h"
#include "io/text.h"
#include "sql/utf8.h"

/* ---- CSV ---- */

/* The escapes of a Java string, such as \t, \001 and \u0001. `room` has space for any character. */
static oriel_text unescape_character(const char *value, char room[8])
{
    const size_t length = strlen(value);
    if (value[0] != '\\' || length == 1) {
        return ori_text_of(value);
    }
    if (length <= 4 && strspn(value + 1, "01234567") == length - 1) {
        const long code = strtol(value + 1, NULL, 8);
        room[0] = (char)code;
        return (oriel_text){room, code < 0x80};
    }
    if (length == 2 && strchr("btnfr", value[1]) == NULL) {
        return ori_text_of(value + 1);
    }
    const bool is_unicode =
        length == 6 && value[1] == 'u' && strspn(value + 2, "0123456789abcdefABCDEF") == 4;
    char padded[16] = "";
    if (length != 2 && !is_unicode) {
        return ori_text_of(value);
    }
    memcpy(padded, value, length + 1);
    return ori_text_between(room, ori_json_unescape(padded, padded + length, room));
}

static bool is_one_character(oriel_text text)
{
    return ori_utf8_count(text) == 1 && text.length <= 4 && text.bytes[0] != '\n' &&
           text.bytes[0] != '\r';
}

static oriel_status read_delimiter(const option_syntax *option, csv_dialect *dialect,
                                   oriel_error *err)
{
    char room[8];
    const oriel_text mark = unescape_character(option != NULL ? option->value : ",", room);
    if (option != NULL && !is_one_character(mark)) {
        return ori_refuse_value(option, "one character, such as ';', '\\t' or '\\u0001'", err);
    }
    memcpy(dialect->delimiter, mark.bytes, mark.length);
    dialect->delimiter_length = mark.length;
    return ORIEL_OK;
}

static oriel_status read_mark(const option_syntax *option, int *mark, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    *mark = (unsigned char)option->value[0];
    return is_one_character(ori_text_of(option->value)) && *mark < 0x80
               ? ORIEL_OK
               : ori_refuse_value(option, "one ASCII character", err);
}

static oriel_status read_dialect(option_reader *options, csv_dialect *dialect, oriel_error *err)
{
    const option_syntax *delimiter = ori_ask_option(options, "csv.field-delimiter");
    const option_syntax *quote = ori_ask_option(options, "csv.quote-character");
    const option_syntax *escape = ori_ask_option(options, "csv.escape-character");
    bool has_no_quotes = false;
    ORI_TRY(ori_option_flag(ori_ask_option(options, "csv.disable-quote-character"), &has_no_quotes,
                            err));
    if (has_no_quotes && quote != NULL) {
        return ori_fail_at(err, quote->key_place,
                           "'csv.quote-character' cannot go with 'csv.disable-quote-character'");
    }
    *dialect = (csv_dialect){.quote = has_no_quotes ? NO_MARK : '"', .escape = NO_MARK};
    ORI_TRY(read_delimiter(delimiter, dialect, err));
    ORI_TRY(read_mark(quote, &dialect->quote, err));
    ORI_TRY(read_mark(escape, &dialect->escape, err));
    const int first = (unsigned char)dialect->delimiter[0];
    if (escape != NULL && (dialect->escape == first || dialect->escape == dialect->quote)) {
        return ori_refuse_value(escape, "a character other than the delimiter and the quote", err);
    }
    if (dialect->quote == first) {
        return ori_refuse_value(quote != NULL ? quote : delimiter,
                                "a delimiter and a quote that differ", err);
    }
    return ori_option_flag(ori_ask_option(options, "csv.allow-comments"), &dialect->allows_comments,
                           err);
}

static oriel_status read_csv_options(option_reader *options, flink_format *format, oriel_error *err)
{
    ORI_TRY(read_dialect(options, &format->dialect, err));
    const option_syntax *between = ori_ask_option(options, "csv.array-element-delimiter");
    format->element_delimiter = ori_text_of(between != NULL ? between->value : ";");
    if (between != NULL && ori_utf8_count(format->element_delimiter) != 1) {
        return ori_refuse_value(between, "one character", err);
    }
    const option_syntax *null = ori_ask_option(options, "csv.null-literal");
    format->null_literal = null != NULL ? ori_text_of(null->value) : (oriel_text){NULL, 0};

    ORI_TRY(ori_option_flag(ori_ask_option(options, "csv.ignore-parse-errors"),
                            &format->ignores_errors, err));
    bool is_scientific = true;
    ORI_TRY(ori_option_flag(ori_ask_option(options, "csv.write-bigdecimal-in-scientific-notation"),
                            &is_scientific, err));
    format->writes_plain_decimals = !is_scientific;
    return ORIEL_OK;
}

static oriel_status read_csv_file_options(option_reader *options, flink_format *format,
                                          oriel_error *err)
{
    ORI_TRY(read_csv_options(options, format, err));
    /* In files, Flink looks only at whether the one option is given, and not at all at the other.
     */
    format->ignores_errors = ori_find_option(options->table, "csv.ignore-parse-errors") != NULL;
    format->writes_plain_decimals = false;
    /* Flink refuses this key. One that it ignored would change the result of a valid script. */
    return ori_option_flag(ori_ask_option(options, "oriel.skip-header"), &format->skips_header,
                           err);
}

static const char *csv_objection(data_type type)
{
    for (size_t i = 0; i < type.part_count; i++) {
        if (type.kind == TYPE_MAP || ori_is_composite(type.parts[i].type)) {
            return "csv has no MAP, and nothing nested within a ROW or an ARRAY";
        }
    }
    return NULL;
}

/* ---- JSON ---- */

static oriel_status read_null_keys(option_reader *options, flink_format *format, oriel_error *err)
{
    static const char *const rules[] = {[NULL_KEY_FAILS] = "FAIL",
                                        [NULL_KEY_IS_DROPPED] = "DROP",
                                        [NULL_KEY_IS_LITERAL] = "LITERAL",
                                        NULL};
    const option_syntax *literal = ori_ask_option(options, "json.map-null-key.literal");
    const option_syntax *mode = ori_ask_option(options, "json.map-null-key.mode");
    format->null_key_literal = ori_text_of(literal != NULL ? literal->value : "null");
    int rule = NULL_KEY_FAILS;
    ORI_TRY(ori_option_choice(mode, rules, &rule, err));
    format->null_keys = (null_key_rule)rule;
    return ORIEL_OK;
}

static oriel_status read_json_options(option_reader *options, flink_format *format,
                                      oriel_error *err)
{
    const option_syntax *standard = ori_ask_option(options, "json.timestamp-format.standard");
    format->has_iso_timestamps = standard != NULL && strcmp(standard->value, "ISO-8601") == 0;
    if (standard != NULL && !format->has_iso_timestamps && strcmp(standard->value, "SQL") != 0) {
        return ori_refuse_value(standard, "'SQL' or 'ISO-8601'", err);
    }
    const option_syntax *strict = ori_ask_option(options, "json.fail-on-missing-field");
    ORI_TRY(ori_option_flag(strict, &format->needs_every_member, err));
    ORI_TRY(ori_option_flag(ori_ask_option(options, "json.ignore-parse-errors"),
                            &format->ignores_errors, err));
    if (strict != NULL && format->needs_every_member && format->ignores_errors) {
        return ori_fail_at(
            err, strict->key_place,
            "'json.fail-on-missing-field' cannot go with 'json.ignore-parse-errors'");
    }
    /* Flink's older decoder reads some values otherwise, such as 1.50 in a STRING. */
    const option_syntax *decoder = ori_ask_option(options, "json.decode.json-parser.enabled");
    bool is_usual_decoder = true;
    ORI_TRY(ori_option_flag(decoder, &is_usual_decoder, err));
    if (!is_usual_decoder) {
        return ori_refuse_value(decoder, "'true', as the other decoder is not supported", err);
    }
    ORI_TRY(ori_option_flag(ori_ask_option(options, "json.encode.decimal-as-plain-number"),
                            &format->writes_plain_decimals, err));
    ORI_TRY(ori_option_flag(ori_ask_option(options, "json.encode.ignore-null-fields"),
                            &format->omits_null_members, err));
    return read_null_keys(options, format, err);
}

static const char *json_objection(data_type type)
{
    if (type.kind == TYPE_MAP && !ori_is_string(type.parts[0].type)) {
        return "in json, the keys of a MAP are strings";
    }
    const char *objection = NULL;
    for (size_t i = 0; objection == NULL && i < type.part_count; i++) {
        objection = json_objection(type.parts[i].type);
    }
    return objection;
}

/* ---- Raw ---- */

static oriel_status read_raw_options(option_reader *options, oriel_error *err)
{
    const option_syntax *charset = ori_ask_option(options, "raw.charset");
    (void)ori_ask_option(options, "raw.endianness"); /* which no string has */
    return charset == NULL || strcasecmp(charset->value, "UTF-8") == 0 ||
                   strcasecmp(charset->value, "UTF8") == 0
               ? ORIEL_OK
               : ori_refuse_value(charset, "'UTF-8', as no other is supported", err);
}

/* ---- Any ---- */

oriel_status ori_check_format_column(const flink_format *format, const stored_column *column,
                                     oriel_error *err)
{
    const char *objection = format->is_json               ? json_objection(column->type)
                            : !format->is_raw             ? csv_objection(column->type)
                            : ori_is_string(column->type) ? NULL
                                                          : "raw is supported only for strings";
    return objection == NULL ? ORIEL_OK
                             : ori_fail_at(err, column->where, "column %s is %s, but %s",
                                           ori_quote_string(column->name).text,
                                           ori_data_type_name(column->type).text, objection);
}

oriel_status ori_read_message_format(option_reader *options, const option_syntax *name,
                                     flink_format *format, oriel_error *err)
{
    *format = (flink_format){.is_json = strcmp(name->value, "json") == 0,
                             .is_raw = strcmp(name->value, "raw") == 0};
    if (!format->is_json && !format->is_raw && strcmp(name->value, "csv") != 0) {
        return ori_fail_at(err, name->value_place,
                           "the format %s is not supported; there are csv, json and raw",
                           ori_quote_string(name->value).text);
    }
    options->prefix = (oriel_text){name->key, strlen(name->key) - strlen("format")};
    const oriel_status status = format->is_json  ? read_json_options(options, format, err)
                                : format->is_raw ? read_raw_options(options, err)
                                                 : read_csv_options(options, format, err);
    options->prefix = (oriel_text){NULL, 0};
    return status;
}

static oriel_status collect_row(option_reader *options, flink_format *format, oriel_error *err)
{
    const stored_table *table = options->table;
    data_field *fields = ori_pool_alloc(options->store, table->column_count * sizeof *fields);
    if (fields == NULL) {
        return ori_fail_nomem(err);
    }
    format->row = (data_type){TYPE_ROW, .parts = fields};
    for (const stored_column *one = table->columns; one < table->columns + table->column_count;
         one++) {
        if (!ori_is_in_file(one)) {
            continue;
        }
        ORI_TRY(ori_check_format_column(format, one, err));
        fields[format->row.part_count++] = (data_field){one->name, one->type};
    }
    return format->row.part_count > 0
               ? ORIEL_OK
               : ori_fail_at(err, table->where,
                             "table %s has no column that is stored in its files",
                             ori_quote_string(table->name).text);
}

oriel_status ori_read_format_options(option_reader *options, flink_format *format, oriel_error *err)
{
    const option_syntax *name = ori_ask_option(options, "format");
    if (name == NULL) {
        return ori_fail_at(err, options->table->where,
                           "table %s needs the option 'format', which is 'csv' or 'json'",
                           ori_quote_string(options->table->name).text);
    }
    *format = (flink_format){.is_json = strcmp(name->value, "json") == 0};
    if (!format->is_json && strcmp(name->value, "csv") != 0) {
        return ori_fail_at(err, name->value_place,
                           "the format %s is not supported; there are csv and json",
                           ori_quote_string(name->value).text);
    }
    options->lenient_prefix = format->is_json ? "json." : "csv.";
    ORI_TRY((format->is_json ? read_json_options : read_csv_file_options)(options, format, err));
    return collect_row(options, format, err);
}
