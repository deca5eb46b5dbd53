/* An option whose value is a regular expression that a whole name has to match. */
#ifndef ORIEL_SQL_CONNECTORS_NAME_PATTERN_H
#define ORIEL_SQL_CONNECTORS_NAME_PATTERN_H

#include "sql/pool.h"
#include "sql/syntax/script.h"

typedef struct name_pattern name_pattern;

/* It lives as long as the pool. */
oriel_status ori_name_pattern_new(const option_syntax *option, pool *store, name_pattern **out,
                                  oriel_error *err);

typedef enum name_match {
    NAME_DIFFERS,
    NAME_MATCHES,
    NAME_TAKES_TOO_LONG,
} name_match;

/* One thread at a time may call it. */
name_match ori_match_name(name_pattern *pattern, const char *name);

#endif
