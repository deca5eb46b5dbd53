/* The system's time zone data, through Abseil. */
#ifndef ORIEL_IO_TIME_ZONE_RULES_H
#define ORIEL_IO_TIME_ZONE_RULES_H

#include <oriel/base.h>

typedef struct zone_period {
    int64_t from_ms;
    int64_t offset_ms;
} zone_period;

typedef struct zone_rules {
    const zone_period *periods; /* in order; the first is from ORIEL_TIME_MIN */
    size_t period_count;
    bool repeats; /* the 400 years before the last period recur for ever, in its place */
} zone_rules;

/* The rules last as long as the process. A name that is a path is opened, so check it first.
 * Fails with ORIEL_ERR_INVALID or ORIEL_ERR_NOMEM. Any thread may call it. */
ORIEL_LINKAGE oriel_status ori_zone_rules_load(const char *name, const zone_rules **rules);

#endif
