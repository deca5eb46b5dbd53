#include "sql/connectors/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "io/calendar.h"
#include "io/number.h"
#include "io/text.h"
#include "sql/speller.h"

typedef struct asked_key {
    const char *key;
    const struct asked_key *next;
} asked_key;

const option_syntax *ori_find_option(const stored_table *table, const char *key)
{
    const option_syntax *found = NULL;
    for (const option_syntax *option = table->options; option != NULL; option = option->next) {
        found = strcmp(option->key, key) == 0 ? option : found;
    }
    return found;
}

/* NULL without memory. */
static const char *with_prefix(const option_reader *options, const char *key)
{
    const oriel_text prefix = options->prefix;
    if (prefix.length == 0 || key == NULL) {
        return key;
    }
    const size_t size = strlen(key) + 1;
    char *whole = ori_pool_alloc(options->store, prefix.length + size);
    if (whole != NULL) {
        memcpy(whole, prefix.bytes, prefix.length);
        memcpy(whole + prefix.length, key, size);
    }
    return whole;
}

const option_syntax *ori_ask_option(option_reader *options, const char *key)
{
    key = with_prefix(options, key);
    asked_key *asked = key != NULL ? ori_pool_alloc(options->store, sizeof *asked) : NULL;
    if (asked == NULL) {
        options->lacks_memory = true;
        return NULL;
    }
    *asked = (asked_key){key, options->asked};
    options->asked = asked;
    return ori_find_option(options->table, key);
}

void ori_accept_options(option_reader *options, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        (void)ori_ask_option(options, *keys);
    }
}

static bool is_known(const option_reader *options, const char *key)
{
    const asked_key *asked = options->asked;
    while (asked != NULL && strcmp(asked->key, key) != 0) {
        asked = asked->next;
    }
    return asked != NULL;
}

static const char *without_prefix(const char *key)
{
    const char *dot = strchr(key, '.');
    return dot != NULL ? dot + 1 : key;
}

static bool is_about_header(const char *key)
{
    return strstr(key, "header") != NULL || strstr(key, "first-line") != NULL;
}

/* A format's option is often given with no prefix, or with that of the other format. */
static spelling_hint hint_for(const option_reader *options, const char *key)
{
    speller guess = {.word = key};
    for (const asked_key *asked = options->asked; asked != NULL; asked = asked->next) {
        const char *bare = without_prefix(asked->key);
        if (strcmp(bare, key) == 0 || strcmp(bare, without_prefix(key)) == 0 ||
            (is_about_header(key) && is_about_header(bare))) {
            return ori_speller_hint(&(speller){key, .nearest = asked->key});
        }
        ori_speller_offer(&guess, asked->key);
    }
    return ori_speller_hint(&guess);
}

oriel_status ori_refuse_unknown_options(const option_reader *options, oriel_error *err)
{
    if (options->lacks_memory) {
        return ori_fail_nomem(err);
    }
    for (const option_syntax *one = options->table->options; one != NULL; one = one->next) {
        if (is_known(options, one->key)) {
            continue;
        }
        const char *prefix = options->lenient_prefix;
        if (prefix == NULL || strncmp(one->key, prefix, strlen(prefix)) != 0) {
            return ori_fail_at(err, one->key_place, "unknown option %s for table %s%s",
                               ori_quote_string(one->key).text,
                               ori_quote_string(options->table->name).text,
                               hint_for(options, one->key).text);
        }
        if (options->warning != NULL && options->warning->status == ORIEL_OK) {
            (void)ori_fail_at(options->warning, one->key_place,
                              "the option %s has no effect, here or in Flink%s",
                              ori_quote_string(one->key).text, hint_for(options, one->key).text);
        }
    }
    return ORIEL_OK;
}

oriel_status ori_refuse_value(const option_syntax *option, const char *expected, oriel_error *err)
{
    return ori_fail_at(err, option->value_place, "%s is %s; expected %s",
                       ori_quote_string(option->key).text, ori_quote_string(option->value).text,
                       expected);
}

oriel_status ori_option_flag(const option_syntax *option, bool *out, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    *out = strcasecmp(option->value, "true") == 0;
    return *out || strcasecmp(option->value, "false") == 0
               ? ORIEL_OK
               : ori_refuse_value(option, "'true' or 'false'", err);
}

oriel_status ori_option_integer(const option_syntax *option, int64_t least, int64_t greatest,
                                int64_t *out, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    const oriel_value number = ori_parse_number(ori_text_of(option->value));
    if (number.type != ORIEL_INT64 || number.integer < least || number.integer > greatest) {
        return ori_fail_at(err, option->value_place,
                           "%s is %s; expected an integer from %" PRId64 " to %" PRId64,
                           ori_quote_string(option->key).text, ori_quote_string(option->value).text,
                           least, greatest);
    }
    *out = number.integer;
    return ORIEL_OK;
}

oriel_status ori_option_choice(const option_syntax *option, const char *const *words, int *out,
                               oriel_error *err)
{
    char expected[200] = "";
    for (int i = 0; option != NULL && words[i] != NULL; i++) {
        if (strcasecmp(option->value, words[i]) == 0) {
            *out = i;
            return ORIEL_OK;
        }
        const size_t used = strlen(expected);
        (void)snprintf(expected + used, sizeof expected - used, "%s'%s'",
                       i == 0                 ? ""
                       : words[i + 1] == NULL ? " or "
                                              : ", ",
                       words[i]);
    }
    return option == NULL ? ORIEL_OK : ori_refuse_value(option, expected, err);
}

oriel_status ori_option_real(const option_syntax *option, double *out, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    const oriel_value number = ori_parse_number(ori_text_of(option->value));
    *out = number.type != ORIEL_NULL ? ori_value_real(&number) : NAN;
    return isfinite(*out) ? ORIEL_OK : ori_refuse_value(option, "a number", err);
}

/* 0 if the word is no unit. */
static int64_t unit_ms(oriel_text word)
{
    static const struct {
        const char *name;
        int64_t length_ms;
    } units[] = {
        {"", 1},
        {"ms", 1},
        {"milli", 1},
        {"millisecond", 1},
        {"s", SECOND_MS},
        {"sec", SECOND_MS},
        {"second", SECOND_MS},
        {"m", MINUTE_MS},
        {"min", MINUTE_MS},
        {"minute", MINUTE_MS},
        {"h", HOUR_MS},
        {"hour", HOUR_MS},
        {"d", DAY_MS},
        {"day", DAY_MS},
    };
    word.length -= word.length > 3 && (word.bytes[word.length - 1] | ('a' - 'A')) == 's';
    for (size_t i = 0; i < ORI_COUNT(units); i++) {
        if (ori_text_spells(word, units[i].name)) {
            return units[i].length_ms;
        }
    }
    return 0;
}

oriel_status ori_option_duration(const option_syntax *option, int64_t *out_ms, oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    const size_t length = strspn(option->value, " 0123456789");
    const oriel_value count = ori_parse_number((oriel_text){option->value, length});
    const int64_t unit = unit_ms(ori_trim_blanks(ori_text_of(option->value + length)));
    return count.type == ORIEL_INT64 && unit != 0 &&
                   !__builtin_mul_overflow(count.integer, unit, out_ms)
               ? ORIEL_OK
               : ori_refuse_value(option, "a duration such as '500 ms' or '5 min'", err);
}

static oriel_text without_quotes(oriel_text item)
{
    const bool is_quoted = item.length >= 2 && strchr("'\"", item.bytes[0]) != NULL &&
                           item.bytes[item.length - 1] == item.bytes[0];
    return is_quoted ? (oriel_text){item.bytes + 1, item.length - 2} : item;
}

oriel_status ori_option_list(const option_syntax *option, pool *store, option_list *out,
                             oriel_error *err)
{
    if (option == NULL) {
        return ORIEL_OK;
    }
    const size_t most = strlen(option->value) / 2 + 1;
    *out = (option_list){ori_pool_alloc(store, most * sizeof(const char *)), 0};
    bool has_memory = out->items != NULL;
    for (const char *at = option->value; has_memory && *at != '\0';) {
        const size_t length = strcspn(at, ";");
        const oriel_text item = without_quotes(ori_trim_blanks((oriel_text){at, length}));
        if (item.length == 0) {
            return ori_refuse_value(option, "names with a semicolon between them", err);
        }
        out->items[out->count] = ori_pool_string(store, item);
        has_memory = out->items[out->count++] != NULL;
        at += length + (at[length] == ';');
    }
    return has_memory ? ORIEL_OK : ori_fail_nomem(err);
}
