#include "sql/connectors/name_pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct name_pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

static void release(void *data)
{
    name_pattern *pattern = data;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
}

oriel_status ori_name_pattern_new(const option_syntax *option, pool *store, name_pattern **out,
                                  oriel_error *err)
{
    name_pattern *pattern = *out = ori_pool_alloc(store, sizeof *pattern);
    if (pattern == NULL || !ori_pool_on_free(store, release, pattern) ||
        (pattern->match = pcre2_match_data_create(1, NULL)) == NULL) {
        return ori_fail_nomem(err);
    }
    int error;
    size_t offset;
    pattern->code =
        pcre2_compile((PCRE2_SPTR)option->value, PCRE2_ZERO_TERMINATED,
                      PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF,
                      &error, &offset, NULL);
    if (pattern->code != NULL) {
        return ORIEL_OK;
    }
    PCRE2_UCHAR cause[128];
    (void)pcre2_get_error_message(error, cause, sizeof cause);
    return ori_fail_at(err, option->value_place, "%s is not a regular expression: %s",
                       ori_quote_string(option->value).text, (const char *)cause);
}

name_match ori_match_name(name_pattern *pattern, const char *name)
{
    const int outcome = pcre2_match(pattern->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0,
                                    pattern->match, NULL);
    return outcome >= 0                     ? NAME_MATCHES
           : outcome == PCRE2_ERROR_NOMATCH ? NAME_DIFFERS
                                            : NAME_TAKES_TOO_LONG;
}
