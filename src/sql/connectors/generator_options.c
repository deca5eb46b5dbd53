/* The configuring half of generators.h. */
#include <float.h>
#include <string.h>

#include "io/scaled.h"
#include "sql/connectors/generators.h"

enum {
    USUAL_STRING_LENGTH = 100,
    USUAL_COLLECTION_LENGTH = 3,
    GREATEST_LENGTH = 1 << 24,
    GREATEST_MONTHS = 120000,
};

/* NULL without memory, and for a NULL prefix. */
static const char *key_within(pool *store, const char *prefix, const char *name)
{
    char *key = prefix != NULL ? ori_pool_alloc(store, strlen(prefix) + strlen(name) + 2) : NULL;
    if (key != NULL) {
        (void)stpcpy(stpcpy(stpcpy(key, prefix), "."), name);
    }
    return key;
}

static const option_syntax *ask(option_reader *options, const char *prefix, const char *name)
{
    return ori_ask_option(options, key_within(options->store, prefix, name));
}

static int64_t greatest_of(data_type type)
{
    const int bits = type.kind == TYPE_MONTH_INTERVAL ? 32 : ori_integer_bits(type);
    return bits != 0 ? INT64_MAX >> (64 - bits) : INT64_MAX;
}

static oriel_status read_integer_range(const option_syntax *low, const option_syntax *high,
                                       generator *rule, oriel_error *err)
{
    const int64_t limit = greatest_of(rule->type);
    const bool is_months = rule->type.kind == TYPE_MONTH_INTERVAL;
    rule->least = is_months ? 0 : -limit - 1;
    rule->greatest = is_months ? GREATEST_MONTHS : limit;
    ORI_TRY(ori_option_integer(low, -limit - 1, high != NULL ? limit : rule->greatest, &rule->least,
                               err));
    return ori_option_integer(high, rule->least, limit, &rule->greatest, err);
}

static oriel_status read_real_range(const option_syntax *low, const option_syntax *high,
                                    generator *rule, oriel_error *err)
{
    const data_type type = rule->type;
    const double limit = type.kind == TYPE_DECIMAL
                             ? (double)(ori_wide_power_of_ten(type.precision) - 1) /
                                   (double)ori_wide_power_of_ten(type.scale)
                         : type.kind == TYPE_FLOAT ? FLT_MAX
                                                   : DBL_MAX;
    rule->greatest_real = limit;
    ORI_TRY(ori_option_real(low, &rule->least_real, err));
    ORI_TRY(ori_option_real(high, &rule->greatest_real, err));
    rule->least_real = rule->least_real < -limit ? -limit : rule->least_real;
    rule->greatest_real = rule->greatest_real > limit ? limit : rule->greatest_real;
    return rule->least_real <= rule->greatest_real
               ? ORIEL_OK
               : ori_refuse_value(low != NULL ? low : high,
                                  "a min that is not above the max, within the column's type", err);
}

static oriel_status read_string_lengths(option_reader *options, const char *prefix, generator *rule,
                                        oriel_error *err)
{
    const data_type type = rule->type;
    bool varies = false;
    rule->greatest = type.precision == LONGEST_STRING ? USUAL_STRING_LENGTH : type.precision;
    if (type.kind == ORIEL_TEXT) {
        ORI_TRY(
            ori_option_integer(ask(options, prefix, "length"), 0,
                               type.precision < GREATEST_LENGTH ? type.precision : GREATEST_LENGTH,
                               &rule->greatest, err));
        ORI_TRY(ori_option_flag(ask(options, prefix, "var-len"), &varies, err));
    }
    rule->least = varies && rule->greatest > 0 ? 1 : rule->greatest;
    return ORIEL_OK;
}

static oriel_status configure_random(option_reader *options, const char *prefix, generator *rule,
                                     oriel_error *err);

static oriel_status configure_parts(option_reader *options, const char *prefix, generator *rule,
                                    oriel_error *err)
{
    const data_type type = rule->type;
    generator *parts = ori_pool_alloc(options->store, type.part_count * sizeof *parts);
    if (parts == NULL) {
        return ori_fail_nomem(err);
    }
    rule->parts = parts;
    for (size_t i = 0; i < type.part_count; i++) {
        const char *name = type.kind == TYPE_ROW     ? type.parts[i].name
                           : type.kind == TYPE_ARRAY ? "element"
                           : i == 0                  ? "key"
                                                     : "value";
        parts[i].type = type.parts[i].type;
        ORI_TRY(
            configure_random(options, key_within(options->store, prefix, name), &parts[i], err));
    }
    rule->greatest = type.kind == TYPE_ROW ? 1 : USUAL_COLLECTION_LENGTH;
    return ori_option_integer(type.kind == TYPE_ROW ? NULL : ask(options, prefix, "length"), 0,
                              GREATEST_LENGTH, &rule->greatest, err);
}

static oriel_status configure_random(option_reader *options, const char *prefix, generator *rule,
                                     oriel_error *err)
{
    const data_type type = rule->type;
    const option_syntax *rate = ask(options, prefix, "null-rate");
    ORI_TRY(ori_option_real(rate, &rule->null_rate, err));
    if (rule->null_rate < 0 || rule->null_rate > 1) {
        return ori_refuse_value(rate, "a number from 0 to 1", err);
    }
    if (ori_is_composite(type)) {
        return configure_parts(options, prefix, rule, err);
    }
    if (ori_is_string(type)) {
        return read_string_lengths(options, prefix, rule, err);
    }
    if (ori_is_timestamp(type)) {
        return ori_option_duration(ask(options, prefix, "max-past"), &rule->greatest, err);
    }
    if (type.kind == ORIEL_BOOLEAN || type.kind == TYPE_DATE || type.kind == TYPE_TIME) {
        rule->greatest = 1;
        return ORIEL_OK;
    }
    const option_syntax *low = ask(options, prefix, "min");
    const option_syntax *high = ask(options, prefix, "max");
    return ori_is_real(type) || type.kind == TYPE_DECIMAL
               ? read_real_range(low, high, rule, err)
               : read_integer_range(low, high, rule, err);
}

static oriel_status configure_sequence(option_reader *options, const char *prefix,
                                       const option_syntax *kind, generator *rule, oriel_error *err)
{
    const data_type type = rule->type;
    if (ori_integer_bits(type) == 0 && !ori_is_real(type) && !ori_is_string(type)) {
        return ori_fail_at(
            err, kind->value_place,
            "a sequence of %s is not supported; expected an integer, FLOAT, DOUBLE or a string",
            ori_data_type_name(type).text);
    }
    const option_syntax *start = ask(options, prefix, "start");
    const option_syntax *end = ask(options, prefix, "end");
    if (start == NULL || end == NULL) {
        return options->lacks_memory
                   ? ori_fail_nomem(err)
                   : ori_fail_at(err, kind->value_place,
                                 "a sequence needs the options '%s.start' and '%s.end'", prefix,
                                 prefix);
    }
    rule->is_sequence = true;
    return read_integer_range(start, end, rule, err);
}

oriel_status ori_configure_generator(option_reader *options, const stored_column *column,
                                     generator *out, oriel_error *err)
{
    *out = (generator){.type = column->type};
    const char *prefix = key_within(options->store, "fields", column->name);
    const option_syntax *kind = ask(options, prefix, "kind");
    if (kind == NULL || strcmp(kind->value, "random") == 0) {
        return configure_random(options, prefix, out, err);
    }
    return strcmp(kind->value, "sequence") == 0
               ? configure_sequence(options, prefix, kind, out, err)
               : ori_refuse_value(kind, "'random' or 'sequence'", err);
}
