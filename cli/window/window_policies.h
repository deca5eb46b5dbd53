/* The little languages of --trigger and --evict. */
#ifndef ORIEL_CLI_WINDOW_POLICIES_H
#define ORIEL_CLI_WINDOW_POLICIES_H

#include "window/early_trigger.h"
#include "window/window_settings.h"

typedef struct delta_rule {
    place column; /* its name; zeroed if there is no such rule */
    double threshold;
    size_t field; /* where the window's rows have the column: to be set by whoever lays them out */
} delta_rule;

typedef enum trigger_kind {
    TRIGGER_DEFAULT,
    TRIGGER_END,
    TRIGGER_CONTINUOUS,
    TRIGGER_COUNT,
    TRIGGER_DELTA,
    TRIGGER_NEVER,
    TRIGGER_EARLY,
} trigger_kind;

typedef struct trigger_plan {
    trigger_kind kind;
    oriel_domain domain;
    int64_t amount; /* rows or milliseconds */
    delta_rule delta;
    early_trigger early;

    bool purges_within_timeout;
    int64_t timeout_ms; /* 0 for none */
    uint64_t timeout_flags;
    bool purges;
} trigger_plan;

typedef enum evictor_kind {
    EVICTOR_NONE,
    EVICTOR_COUNT,
    EVICTOR_TIME,
    EVICTOR_DELTA,
} evictor_kind;

typedef struct evictor_plan {
    evictor_kind kind;
    int64_t amount; /* rows or milliseconds */
    delta_rule delta;
    oriel_evict_when when;
} evictor_plan;

typedef struct window_policies {
    trigger_plan trigger;
    evictor_plan evictor;
} window_policies;

oriel_status window_policies_read(const window_arguments *given, const window_settings *settings,
                                  window_policies *policies, oriel_error *err);

/* Whether a window can end with rows that its trigger has not fired for. */
bool trigger_can_leave_rows(const trigger_plan *trigger, const window_settings *settings);

/* `policies` must outlive the operators of the spec. */
void window_policies_describe(window_policies *policies, oriel_spec *spec);

#endif
