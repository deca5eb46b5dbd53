/*
 * Follows the results of the keys that weigh most, in bounded memory. A key's weight is the sum of
 * the sizes of its first value, or else the number of its results.
 *
 * When there is no more room, the lighter keys are forgotten, as in Misra and Gries's summary: a
 * key with a good share of all weight is sure to stay, however late it comes.
 */
#ifndef ORIEL_CLI_REPORT_TOP_KEYS_H
#define ORIEL_CLI_REPORT_TOP_KEYS_H

#include "report/page.h"
#include "report/result_columns.h"
#include "report/series.h"
#include "stream/graph.h"

enum {
    MOST_FOLLOWED_KEYS = 4096,
    LABEL_SIZE = 4 * NAME_LIMIT + 4,
};

typedef struct followed_key {
    uint64_t hash;
    int64_t number; /* in the order of coming, which settles ties */
    int64_t result_count;
    double weight;
    double credit;       /* its weight, less that of the keys which it has outlasted */
    bool may_lack_start; /* it came after others were forgotten, and may be one of them */
    series results;
    size_t label_length;
    char label[LABEL_SIZE];
} followed_key;

typedef struct top_keys {
    result_columns columns;
    const result_column *values[MOST_VALUES];
    size_t value_count;
    const result_column *start; /* these two are NULL without times, and one without bounds */
    const result_column *end;
    bool has_keys;
    int64_t most_results; /* negative for no limit */

    memory mem;
    byte_array label;
    followed_key *keys[MOST_FOLLOWED_KEYS];
    size_t key_count;
    followed_key *table[2 * MOST_FOLLOWED_KEYS];
    size_t bucket_count;
    int64_t entry_count;
    bool has_forgotten;

    int64_t result_count;
    int64_t undrawn[MOST_VALUES]; /* cells that are NULL, text, NaN or huge */
    bool has_fractions[MOST_VALUES];
} top_keys;

/* Into zeros, which must not move afterwards. */
void top_keys_watch(top_keys *top, stream *results, result_columns columns, int64_t most_results);

/* Puts `keys` in the order of their weights. */
void top_keys_rank(top_keys *top);

static inline bool top_keys_have_windows(const top_keys *top)
{
    return top->start != top->end;
}

static inline oriel_text key_label(const followed_key *one)
{
    return one->label_length > 0 ? (oriel_text){one->label, one->label_length}
                                 : ori_text_of("All rows");
}

/* Its `self` is a top_keys. */
void top_keys_free(void *self);

#endif
