/* SET and RESET. A key that is not in the table only tunes Flink, and is accepted. */
#include <string.h>
#include <strings.h>

#include "sql/connectors/options.h"
#include "sql/plan/planner.h"

static void set_zone(planner *p, const option_syntax *option)
{
    p->settings.zone = (time_zone){0};
    if (option->value != NULL && strcmp(option->value, "default") != 0) {
        p->status = ori_time_zone_find(option->value, &p->settings.zone, p->err);
    }
    if (p->status == ORIEL_ERR_INVALID) {
        ori_error_locate(p->err, option->value_place);
    }
}

static void set_duration(planner *p, const option_syntax *option, int64_t *duration_ms)
{
    *duration_ms = 0;
    p->status = ori_option_duration(option->value == NULL ? NULL : option, duration_ms, p->err);
}

static void set_idle_timeout(planner *p, const option_syntax *option)
{
    set_duration(p, option, &p->settings.idle_ms);
}

static void set_checkpoint_period(planner *p, const option_syntax *option)
{
    set_duration(p, option, &p->settings.checkpoint_period_ms);
}

static const struct setting {
    const char *key;
    void (*set)(planner *p, const option_syntax *option);
    const char *only_value; /* any other would change results in a way that oriel lacks */
    const char *advice;
} settings[] = {
    {"table.local-time-zone", .set = set_zone},
    {"table.exec.source.idle-timeout", .set = set_idle_timeout},
    {"execution.checkpointing.interval", .set = set_checkpoint_period},
    {"execution.runtime-mode", .only_value = "streaming",
     "; so that no row is late, give the WATERMARK a delay longer than the input"},
    {"table.sql-dialect", .only_value = "default", ""},
    {"table.exec.emit.early-fire.enabled", .only_value = "false", ", since results would update"},
    {"table.exec.emit.late-fire.enabled", .only_value = "false", ", since results would update"},
    {"table.exec.legacy-cast-behaviour", .only_value = "disabled", ""},
    {"table.exec.sink.not-null-enforcer", .only_value = "error", ""},
    {"table.exec.sink.type-length-enforcer", .only_value = "ignore", ""},
    {"table.column-expansion-strategy", .only_value = "", ""},
    {"execution.savepoint.path", .only_value = "", "; it cannot read Flink's savepoints"},
    {"execution.state-recovery.path", .only_value = "", "; it cannot read Flink's savepoints"},
};

/* Flink takes any key in silence, so a slip in the time zone's moves every window. */
static void warn_of_misspelling(planner *p, const option_syntax *option)
{
    speller guess = {.word = option->key};
    ori_speller_offer(&guess, settings[0].key);
    if (guess.nearest != NULL) {
        oriel_error warning;
        (void)ori_fail_at(&warning, option->key_place, "the setting %s has no effect%s",
                          ori_quote_string(option->key).text, ori_speller_hint(&guess).text);
        ori_warn(p, &warning);
    }
}

void ori_plan_setting(planner *p, const statement_syntax *statement)
{
    const option_syntax *option = statement->options;
    if (option == NULL) {
        p->settings = (session_settings){0};
        return;
    }
    for (const struct setting *known = settings; known < settings + ORI_COUNT(settings); known++) {
        if (strcmp(option->key, known->key) != 0) {
            continue;
        }
        if (known->set != NULL) {
            known->set(p, option);
        } else if (option->value != NULL && strcasecmp(option->value, known->only_value) != 0) {
            reject(p, option->value_place, "oriel does not support '%s' = %s%s", known->key,
                   ori_quote_string(option->value).text, known->advice);
        }
        return;
    }
    warn_of_misspelling(p, option);
}
