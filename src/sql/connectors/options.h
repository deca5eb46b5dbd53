/* Reading a table's options. A key is known if it has been asked for, so no list of them is kept.
 */
#ifndef ORIEL_SQL_CONNECTORS_OPTIONS_H
#define ORIEL_SQL_CONNECTORS_OPTIONS_H

#include "sql/connectors/connector.h"

/* Set the first two members and `warning`, and zero the rest. */
typedef struct option_reader {
    const stored_table *table;
    pool *store;
    const struct asked_key *asked;
    oriel_text prefix;          /* goes before each key that is asked for; optional */
    const char *lenient_prefix; /* Flink ignores an unknown key that starts with this; optional */
    oriel_error *warning;       /* gets the first such key; optional */
    bool lacks_memory;
} option_reader;

/* NULL if the table does not have it. */
const option_syntax *ori_find_option(const stored_table *table, const char *key);

/* The same, and the key, which must outlive the reader, becomes known. */
const option_syntax *ori_ask_option(option_reader *options, const char *key);

/* Makes keys known that change nothing here. The list ends with NULL. */
void ori_accept_options(option_reader *options, const char *const *keys);

/* Fails at the first key that is not known, and names the nearest that is. */
oriel_status ori_refuse_unknown_options(const option_reader *options, oriel_error *err);

/* Says what was expected in place of the option's value. */
oriel_status ori_refuse_value(const option_syntax *option, const char *expected, oriel_error *err);

/* These leave `out` as it is if `option` is NULL. */
oriel_status ori_option_flag(const option_syntax *option, bool *out, oriel_error *err);
oriel_status ori_option_integer(const option_syntax *option, int64_t least, int64_t greatest,
                                int64_t *out, oriel_error *err);
/* The index of the value in `words`, in any case. The list ends with NULL. */
oriel_status ori_option_choice(const option_syntax *option, const char *const *words, int *out,
                               oriel_error *err);
oriel_status ori_option_real(const option_syntax *option, double *out, oriel_error *err);
oriel_status ori_option_duration(const option_syntax *option, int64_t *out_ms, oriel_error *err);

typedef struct option_list {
    const char **items;
    size_t count;
} option_list;

/* The items between semicolons, without blanks or quotes around them. */
oriel_status ori_option_list(const option_syntax *option, pool *store, option_list *out,
                             oriel_error *err);

#endif
