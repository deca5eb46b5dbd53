/* Java's regular expressions on PCRE2, with a bound on the work that one text may take. */
#ifndef ORIEL_SQL_FUNCTIONS_REGEX_MATCHER_H
#define ORIEL_SQL_FUNCTIONS_REGEX_MATCHER_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "sql/functions/text_values.h"

/* It serves one thread, and keeps the latest pattern compiled. Zeroed, it has none. */
typedef struct matcher {
    pool store;
    oriel_text pattern;
    oriel_text rewritten;
    pcre2_code *code;    /* NULL if Java would refuse the pattern */
    pcre2_code *counted; /* the same with a callout before each item, once that is needed */
    pcre2_match_data *groups;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;

    oriel_text subject;
    size_t next; /* where the next search starts; beyond the end after the last */
    bool is_counting;
    int64_t work_left;
    size_t last_position;
} matcher;

/* Refuses the row if the pattern has something that oriel lacks. The message has only the cause. */
oriel_status ori_matcher_compile(matcher *self, const row_call *call, oriel_text pattern);

/* The pattern must be valid. */
void ori_matcher_start(matcher *self, oriel_text subject);

/* Goes to the next match, as Java's Matcher.find. Refuses the row if it takes too much work. */
oriel_status ori_matcher_find(matcher *self, const row_call *call, bool *is_found);

int64_t ori_matcher_group_count(const matcher *self);

/* Of the latest match. NULL if there is no such group, or it took no part. */
oriel_value ori_matcher_group(const matcher *self, int64_t group);

void ori_matcher_release(matcher *self);

#endif
