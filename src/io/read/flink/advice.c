#include "io/read/flink/advice.h"

#include <stdio.h>
#include <strings.h>

#include "base/error.h"
#include "io/numbers/decimal.h"

static const char *example_of(const flink_format *format, data_type type)
{
    const bool is_iso = format->has_iso_timestamps;
    switch (type.kind) {
    case ORIEL_TIMESTAMP:
        return is_iso ? ", such as 2026-01-31T23:59:59.123" : ", such as 2026-01-31 23:59:59.123";
    case TYPE_TIMESTAMP_LTZ:
        return is_iso ? ", such as 2026-01-31T23:59:59.123Z" : ", such as 2026-01-31 23:59:59.123Z";
    case TYPE_DATE:
        return ", such as 2026-01-31";
    case TYPE_TIME:
        return ", such as 23:59:59";
    default:
        return "";
    }
}

static const char *advice_on_timestamp(const flink_format *format, data_type type, oriel_text text)
{
    decimal number;
    if (ori_split_decimal(text, &number)) {
        return "for a count since 1970, declare a BIGINT and compute the time with "
               "TO_TIMESTAMP_LTZ";
    }
    const char separator = text.length > 10 ? text.bytes[10] : '\0';
    if (separator == 'T' && !format->has_iso_timestamps) {
        return format->is_json ? "for the T, set 'json.timestamp-format.standard' = 'ISO-8601'"
                               : "csv takes no T: declare a STRING, and compute the time with "
                                 "TO_TIMESTAMP(REPLACE(..., 'T', ' '))";
    }
    if (separator == ' ' && format->has_iso_timestamps) {
        return "for the space, leave out 'json.timestamp-format.standard'";
    }
    const bool has_zone = text.length > 0 && text.bytes[text.length - 1] == 'Z';
    if (has_zone && type.kind == ORIEL_TIMESTAMP) {
        return "for the Z, declare a TIMESTAMP_LTZ";
    }
    return "for another spelling, declare a STRING and compute the time with TO_TIMESTAMP";
}

static const char *advice_on_value(const flink_format *format, const value_flaw *flaw)
{
    static const char *const null_words[] = {"NULL", "null", "\\N", "NA", "N/A", "n/a", "None"};
    const oriel_text text = ori_trim_controls(flaw->text);
    if (flaw->is_out_of_range) {
        return ori_is_timestamp(flaw->type) ? "with more than 6 places, years go from 1678 to 2261"
                                            : "it is out of range";
    }
    if (!format->is_json && flaw->text.length == 0) {
        return "to read an empty field as NULL, set 'csv.null-literal' = ''";
    }
    for (size_t i = 0; !format->is_json && i < ORI_COUNT(null_words); i++) {
        if (ori_text_equals(text, ori_text_of(null_words[i]))) {
            return "if it stands for NULL, give it as 'csv.null-literal'";
        }
    }
    if (ori_is_timestamp(flaw->type)) {
        return advice_on_timestamp(format, flaw->type, text);
    }
    decimal number;
    if (!ori_split_decimal(text, &number)) {
        return NULL;
    }
    return ori_integer_bits(flaw->type) != 0 ? "for fractions, declare a DOUBLE or a DECIMAL"
           : flaw->type.kind == TYPE_DECIMAL ? "a DECIMAL takes no spaces"
                                             : NULL;
}

static void add_advice(oriel_error *err, const char *advice)
{
    if (err != NULL && advice != NULL) {
        const size_t used = strlen(err->message);
        (void)snprintf(err->message + used, sizeof err->message - used, " (%s)", advice);
    }
}

static quoted name_at(data_type row, field_path path)
{
    char name[sizeof(quoted)] = "";
    for (size_t i = 0; i < path.step_count; i++) {
        const size_t used = strlen(name);
        const data_field *field = &row.parts[path.steps[i]];
        (void)snprintf(name + used, sizeof name - used, "%s%s", i > 0 ? "." : "", field->name);
        row = field->type;
    }
    return ori_quote_string(name);
}

static bool contains(oriel_text text, const char *part, size_t length)
{
    for (size_t at = 0; at + length <= text.length; at++) {
        if (strncasecmp(text.bytes + at, part, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool looks_like_header(data_type row, oriel_text raw)
{
    bool has_names = true;
    for (size_t i = 0; i < row.part_count; i++) {
        has_names &= contains(raw, row.parts[i].name, strlen(row.parts[i].name));
    }
    bool has_number = false;
    for (size_t i = 0; i < raw.length; i++) {
        const char before = i > 0 ? (char)(raw.bytes[i - 1] | ('a' - 'A')) : ',';
        has_number |= ori_is_digit(raw.bytes[i]) && !ori_is_digit(before) && before < 'a';
    }
    return has_names || !has_number;
}

static const char *advice_on_delimiter(const csv_dialect *dialect, oriel_text raw)
{
    if (contains(raw, dialect->delimiter, dialect->delimiter_length)) {
        return NULL;
    }
    return contains(raw, "\t", 1)  ? "for tabs, set 'csv.field-delimiter' = '\\t'"
           : contains(raw, ";", 1) ? "for semicolons, set 'csv.field-delimiter' = ';'"
           : contains(raw, "|", 1) ? "for bars, set 'csv.field-delimiter' = '|'"
           : contains(raw, ",", 1) ? "for commas, leave out 'csv.field-delimiter'"
                                   : NULL;
}

static const char *advice_on_csv_row(const flink_format *format, oriel_text raw, bool may_be_header)
{
    if (raw.length == 0) {
        return "to skip blank lines, set 'csv.allow-comments' = 'true'";
    }
    if (raw.bytes[0] == '{') {
        return "for JSON, set 'format' = 'json'";
    }
    if (raw.bytes[0] == '#') {
        return "to skip comments, set 'csv.allow-comments' = 'true'";
    }
    const char *on_delimiter =
        format->row.part_count > 1 ? advice_on_delimiter(&format->dialect, raw) : NULL;
    if (on_delimiter == NULL && may_be_header && looks_like_header(format->row, raw)) {
        return "to skip a header, set 'oriel.skip-header' = 'true'";
    }
    return on_delimiter;
}

void ori_advise_on_row(const flink_format *format, oriel_text raw, bool may_be_header,
                       const value_flaw *flaw, oriel_error *err)
{
    const char *advice = format->is_json ? NULL : advice_on_csv_row(format, raw, may_be_header);
    const bool is_of_value = advice == NULL && flaw != NULL && flaw->missing_field == NULL;
    add_advice(err, is_of_value ? advice_on_value(format, flaw) : advice);
}

oriel_status ori_explain_flaw(const flink_format *format, field_path cell, const value_flaw *flaw,
                              oriel_error *err)
{
    const quoted name = name_at(format->row, cell);
    if (flaw->missing_field != NULL) {
        return ori_fail_row(err, 0, "column %s has %s, which lacks the field %s", name.text,
                            ori_quote(flaw->text).text, ori_quote_string(flaw->missing_field).text);
    }
    return ori_fail_row(err, 0, "column %s has %s; expected %s%s", name.text,
                        ori_quote(flaw->text).text, ori_data_type_name(flaw->type).text,
                        example_of(format, flaw->type));
}
