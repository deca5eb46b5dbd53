#include "window/window_policies.h"

#include <math.h>
#include <string.h>

#include "base/value.h"
#include "io/number.h"
#include "io/text.h"
#include "options/values.h"

/* ---- Words: spaces or commas part them, and backticks hold one together ---- */

typedef struct words {
    place current; /* empty at the end */
    const char *rest;
    oriel_error *err;
} words;

/* Returns the current word, and moves on. */
static place take(words *text)
{
    static const char separators[] = " ,\t\n";
    place taken = text->current;
    const char *start = text->rest + strspn(text->rest, separators);
    const char *closing = start[0] == '`' ? strchr(start + 1, '`') : NULL;
    text->current.text = closing != NULL ? (oriel_text){start + 1, (size_t)(closing - start) - 1}
                                         : (oriel_text){start, strcspn(start, separators)};
    text->rest = closing != NULL ? closing + 1 : start + text->current.text.length;
    return taken;
}

static words words_of(const argument *given, oriel_error *err)
{
    words text = {.current.source = given, .rest = given->text.bytes, .err = err};
    (void)take(&text);
    return text;
}

static bool at_end(const words *text)
{
    return text->current.text.length == 0 && *text->rest == '\0';
}

static bool accept(words *text, const char *word)
{
    if (!ori_text_equals(text->current.text, ori_text_of(word))) {
        return false;
    }
    (void)take(text);
    return true;
}

static oriel_status take_duration(words *text, int64_t *duration_ms)
{
    return read_duration(take(text), LONGER_THAN_ZERO, duration_ms, text->err);
}

static oriel_status take_delta(words *text, delta_rule *rule)
{
    rule->column = take(text);
    place threshold = take(text);
    oriel_value number = ori_parse_number(threshold.text);
    rule->threshold = number.type == ORIEL_NULL ? NAN : ori_value_real(&number);
    if (rule->column.text.length == 0 || !(rule->threshold >= 0)) {
        return ori_fail_at(
            text->err, threshold,
            "expected a column and a distance of 0 or more, as in 'delta price 2.5'");
    }
    return ORIEL_OK;
}

/* ---- Triggers ---- */

/* The time in which the windows end. */
static oriel_domain own_domain(const window_settings *settings)
{
    return settings->in_processing_time && has_bounds(settings) ? ORIEL_PROCESSING_TIME
                                                                : ORIEL_EVENT_TIME;
}

/* every: N "rows" ["or" DURATION] | DURATION ["clock"] */
static oriel_status take_every(words *text, const window_settings *settings, trigger_plan *trigger)
{
    early_trigger *early = &trigger->early;
    early->end_domain = own_domain(settings);
    place amount = take(text);
    if (accept(text, "rows") || accept(text, "row")) {
        ORI_TRY(read_row_count(amount, &early->rows, text->err));
        return accept(text, "or") ? take_duration(text, &early->wait_ms) : ORIEL_OK;
    }
    ORI_TRY(read_duration(amount, LONGER_THAN_ZERO, &trigger->amount, text->err));
    if (accept(text, "clock") || (settings->time == TIME_NONE && !has_bounds(settings))) {
        early->wait_ms = trigger->amount;
    } else {
        trigger->kind = TRIGGER_CONTINUOUS;
    }
    return ORIEL_OK;
}

static oriel_status take_base(words *text, const window_settings *settings, trigger_plan *trigger)
{
    static const char *const kinds[] = {"end",   "continuous", "count", "delta",
                                        "never", "every",      NULL};
    size_t index;
    ORI_TRY(read_choice(take(text), kinds, &index, text->err));
    trigger->kind = (trigger_kind)(TRIGGER_END + index);
    switch (trigger->kind) {
    case TRIGGER_EARLY:
        return take_every(text, settings, trigger);
    case TRIGGER_COUNT:
        return read_row_count(take(text), &trigger->amount, text->err);
    case TRIGGER_DELTA:
        return take_delta(text, &trigger->delta);
    case TRIGGER_NEVER:
        return ORIEL_OK;
    default:
        ORI_TRY(trigger->kind == TRIGGER_END ? ORIEL_OK : take_duration(text, &trigger->amount));
        trigger->domain = accept(text, "clock") ? ORIEL_PROCESSING_TIME : trigger->domain;
        return ORIEL_OK;
    }
}

/* wrappers: ["purge"] ["timeout" DURATION {"reset" | "clear"} ["purge"]] */
static oriel_status take_wrappers(words *text, trigger_plan *trigger)
{
    trigger->purges = accept(text, "purge");
    if (accept(text, "timeout")) {
        ORI_TRY(take_duration(text, &trigger->timeout_ms));
        for (bool resets; (resets = accept(text, "reset")) || accept(text, "clear");) {
            trigger->timeout_flags |= resets ? ORIEL_TIMEOUT_RESET : ORIEL_TIMEOUT_CLEAR;
        }
        trigger->purges_within_timeout = trigger->purges;
        trigger->purges = accept(text, "purge");
    }
    return at_end(text) ? ORIEL_OK
                        : ori_fail_at(text->err, text->current,
                                      "expected purge, timeout or the end, found %s",
                                      ori_quote(text->current.text).text);
}

/* A trigger that repeats in event time needs that time to move. */
static oriel_status check_trigger(const trigger_plan *trigger, const window_settings *settings,
                                  oriel_error *err)
{
    if (trigger->kind != TRIGGER_CONTINUOUS || trigger->domain != ORIEL_EVENT_TIME) {
        return ORIEL_OK;
    }
    if (settings->time == TIME_NONE) {
        return wrong_call(err,
                          "--trigger: there is no event time; add --time, or the word 'clock'");
    }
    if (settings->time == TIME_COLUMN && !settings->has_delay) {
        return wrong_call(err, "--trigger: early results need --delay, since without it event time "
                               "stands still until the input ends");
    }
    return ORIEL_OK;
}

static oriel_status read_trigger(const argument *given, const window_settings *settings,
                                 trigger_plan *trigger, oriel_error *err)
{
    trigger->domain = own_domain(settings);
    if (!is_given(given)) {
        trigger->kind = settings->shape == SHAPE_GLOBAL ? TRIGGER_END : TRIGGER_DEFAULT;
        return ORIEL_OK;
    }
    words text = words_of(given, err);
    ORI_TRY(take_base(&text, settings, trigger));
    ORI_TRY(take_wrappers(&text, trigger));
    return check_trigger(trigger, settings, err);
}

bool trigger_can_leave_rows(const trigger_plan *trigger, const window_settings *settings)
{
    bool is_timed = trigger->kind == TRIGGER_END || trigger->kind == TRIGGER_CONTINUOUS;
    return is_timed ? trigger->domain != own_domain(settings)
                    : trigger->kind != TRIGGER_DEFAULT && trigger->kind != TRIGGER_EARLY;
}

/* ---- Evictors ---- */

/* evictor: ("count" N | "time" DURATION | "delta" COLUMN DISTANCE) ["before" | "after"] */
static oriel_status read_evictor(const argument *given, const window_settings *settings,
                                 evictor_plan *evictor, oriel_error *err)
{
    static const char *const kinds[] = {"count", "time", "delta", NULL};
    static const char *const moments[] = {"before", "after", NULL};
    words text = words_of(given, err);
    size_t index;
    ORI_TRY(read_choice(take(&text), kinds, &index, err));
    evictor->kind = (evictor_kind)(EVICTOR_COUNT + index);
    ORI_TRY(evictor->kind == EVICTOR_COUNT  ? read_row_count(take(&text), &evictor->amount, err)
            : evictor->kind == EVICTOR_TIME ? take_duration(&text, &evictor->amount)
                                            : take_delta(&text, &evictor->delta));
    size_t is_after = false;
    ORI_TRY(at_end(&text) ? ORIEL_OK : read_choice(take(&text), moments, &is_after, err));
    evictor->when = is_after ? ORIEL_EVICT_AFTER : ORIEL_EVICT_BEFORE;
    if (!at_end(&text)) {
        return ori_fail_at(err, text.current, "expected the end, found %s",
                           ori_quote(text.current.text).text);
    }
    if (evictor->kind == EVICTOR_TIME && settings->time == TIME_NONE) {
        return wrong_call(err, "--evict: evicting by time needs --time or --ingestion-time");
    }
    return ORIEL_OK;
}

oriel_status window_policies_read(const window_arguments *given, const window_settings *settings,
                                  window_policies *policies, oriel_error *err)
{
    *policies = (window_policies){0};
    if (settings->shape == SHAPE_COUNT && is_given(&given->trigger)) {
        return wrong_call(err, "--count sets its own trigger; for another use --global, "
                               "as in --global --trigger 'every 100 rows or 5s, purge'");
    }
    if (settings->shape == SHAPE_COUNT && settings->step_rows != 0 && is_given(&given->evict)) {
        return wrong_call(err, "--count with --every sets its own evictor; for another use "
                               "--global --trigger 'count M'");
    }
    ORI_TRY(read_trigger(&given->trigger, settings, &policies->trigger, err));
    return is_given(&given->evict) ? read_evictor(&given->evict, settings, &policies->evictor, err)
                                   : ORIEL_OK;
}

/* ---- Giving them to a spec ---- */

/* Two integers are subtracted exactly, since large ones that differ can be the same double. */
static double distance(void *user, const oriel_value *a, const oriel_value *b)
{
    const delta_rule *rule = user;
    const oriel_value *x = &a[rule->field];
    const oriel_value *y = &b[rule->field];
    int64_t difference;
    if (x->type == ORIEL_INT64 && y->type == ORIEL_INT64 &&
        !__builtin_sub_overflow(x->integer, y->integer, &difference)) {
        return fabs((double)difference);
    }
    return fabs(ori_value_real(x) - ori_value_real(y));
}

static void describe_trigger(trigger_plan *trigger, oriel_spec *spec)
{
    switch (trigger->kind) {
    case TRIGGER_DEFAULT:
        break;
    case TRIGGER_END:
        oriel_spec_trigger_at_end(spec, trigger->domain);
        break;
    case TRIGGER_CONTINUOUS:
        oriel_spec_trigger_every(spec, trigger->domain, trigger->amount);
        break;
    case TRIGGER_COUNT:
        oriel_spec_trigger_count(spec, trigger->amount);
        break;
    case TRIGGER_DELTA:
        oriel_spec_trigger_delta(spec, trigger->delta.threshold, distance, &trigger->delta);
        break;
    case TRIGGER_NEVER:
        oriel_spec_trigger_never(spec);
        break;
    case TRIGGER_EARLY:
        oriel_spec_custom_trigger(spec, &early_trigger_ops, &trigger->early);
        break;
    }
    if (trigger->purges_within_timeout) {
        oriel_spec_trigger_purging(spec);
    }
    if (trigger->timeout_ms != 0) {
        oriel_spec_trigger_timeout(spec, trigger->timeout_ms, trigger->timeout_flags);
    }
    if (trigger->purges) {
        oriel_spec_trigger_purging(spec);
    }
}

void window_policies_describe(window_policies *policies, oriel_spec *spec)
{
    describe_trigger(&policies->trigger, spec);
    evictor_plan *evictor = &policies->evictor;
    switch (evictor->kind) {
    case EVICTOR_NONE:
        break;
    case EVICTOR_COUNT:
        oriel_spec_evict_count(spec, evictor->amount, evictor->when);
        break;
    case EVICTOR_TIME:
        oriel_spec_evict_time(spec, evictor->amount, evictor->when);
        break;
    case EVICTOR_DELTA:
        oriel_spec_evict_delta(spec, evictor->delta.threshold, distance, &evictor->delta,
                               evictor->when);
        break;
    }
}
