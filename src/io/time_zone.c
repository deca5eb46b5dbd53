#include "io/time_zone.h"

#include <oriel/zones.h>
#include <strings.h>

#include "base/error.h"
#include "base/sized.h"
#include "io/time/time_parts.h"
#include "io/time/zone_rules.h"

static const int64_t CYCLE_MS = DAYS_IN_400_YEARS * DAY_MS;

/* The last period that starts at or before the instant. */
static size_t find_period(const zone_rules *rules, int64_t instant_ms)
{
    size_t low = 0;
    for (size_t count = rules->period_count; count > 1; count -= count / 2) {
        low += rules->periods[low + count / 2].from_ms <= instant_ms ? count / 2 : 0;
    }
    return low;
}

static void load_period(time_zone *zone, int64_t instant_ms)
{
    const zone_rules *rules = zone->rules;
    const zone_period *last = &rules->periods[rules->period_count - 1];
    int64_t shift_ms = 0;
    if (rules->repeats && instant_ms >= last->from_ms) {
        shift_ms = ((instant_ms - last->from_ms) / CYCLE_MS + 1) * CYCLE_MS;
    }
    const zone_period *period = &rules->periods[find_period(rules, instant_ms - shift_ms)];
    zone->offset_ms = period->offset_ms;
    zone->from_ms = period->from_ms + shift_ms;
    zone->until_ms = period == last ? INT64_MAX : ori_add_saturating(period[1].from_ms, shift_ms);
    zone->previous_offset_ms = period[period == rules->periods ? 0 : -1].offset_ms;
    zone->next_offset_ms = period[period == last ? 0 : 1].offset_ms;
}

static inline int64_t offset_at(time_zone *zone, int64_t instant_ms)
{
    if (zone->rules != NULL && (instant_ms < zone->from_ms || instant_ms >= zone->until_ms)) {
        load_period(zone, instant_ms);
    }
    return zone->offset_ms;
}

/* Abseil would open a path, and takes "localtime" for the machine's zone. */
static bool is_zone_name(const char *name)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/_+-";
    return name[0] >= 'A' && name[0] <= 'Z' && name[strspn(name, allowed)] == '\0' &&
           strcasecmp(name, "localtime") != 0;
}

oriel_status ori_time_zone_find(const char *name, time_zone *zone, oriel_error *err)
{
    *zone = (time_zone){0};
    time_cursor text = {name, name + strlen(name)};
    int64_t offset_ms;
    if (ori_take_offset(&text, &offset_ms) && text.at == text.end) {
        zone->offset_ms = offset_ms;
        return ORIEL_OK;
    }
    oriel_status status =
        is_zone_name(name) ? ori_zone_rules_load(name, &zone->rules) : ORIEL_ERR_INVALID;
    if (status == ORIEL_ERR_NOMEM) {
        return ori_fail_nomem(err);
    }
    if (status != ORIEL_OK) {
        return ori_fail(err, status,
                        "unknown time zone %s; expected UTC, an offset such as +08:00, or a name "
                        "from tzdata such as Europe/Paris",
                        ori_quote_string(name).text);
    }
    load_period(zone, 0);
    return ORIEL_OK;
}

static int64_t offset_by_rules(void *rules, int64_t instant_ms, oriel_span *period)
{
    time_zone zone = {.rules = rules};
    load_period(&zone, instant_ms);
    *period = (oriel_span){zone.from_ms, zone.until_ms};
    return zone.offset_ms;
}

oriel_zone ori_time_zone_for_windows(const time_zone *zone, const char *name)
{
    return zone->rules == NULL
               ? (oriel_zone){sizeof(oriel_zone), name, .fixed_offset_ms = zone->offset_ms}
               : (oriel_zone){sizeof(oriel_zone), name, offset_by_rules, (void *)zone->rules, 0};
}

oriel_status oriel_zone_find(const char *name, oriel_zone *zone, oriel_error *err)
{
    if (name == NULL || zone == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a zone needs a name, and a place to put it");
    }
    ORI_TRY(ori_check_size(zone, "oriel_zone", err));
    time_zone found;
    ORI_TRY(ori_time_zone_find(name, &found, err));
    const oriel_zone all = ori_time_zone_for_windows(&found, name);
    ori_fill_sized(zone, &all, sizeof all);
    return ORIEL_OK;
}

int64_t ori_time_zone_to_wall(time_zone *zone, int64_t instant_ms)
{
    return ori_add_saturating(instant_ms, offset_at(zone, instant_ms));
}

void ori_time_zone_to_wall_column(time_zone *zone, const int64_t *instants_ms, size_t count,
                                  int64_t *walls_ms)
{
    for (size_t i = 0; i < count; i++) {
        walls_ms[i] = ori_time_zone_to_wall(zone, instants_ms[i]);
    }
}

/* The wall times in a gap or an overlap all take the offset from before it. */
static bool is_before_period(const time_zone *zone, int64_t wall_ms)
{
    int64_t offset_ms = ori_max(zone->previous_offset_ms, zone->offset_ms);
    return ori_subtract_saturating(wall_ms, offset_ms) < zone->from_ms;
}

static bool is_after_period(const time_zone *zone, int64_t wall_ms)
{
    int64_t offset_ms = ori_max(zone->offset_ms, zone->next_offset_ms);
    return ori_subtract_saturating(wall_ms, offset_ms) >= zone->until_ms &&
           zone->until_ms != INT64_MAX;
}

int64_t ori_time_zone_to_instant(time_zone *zone, int64_t wall_ms)
{
    if (zone->rules != NULL &&
        (is_before_period(zone, wall_ms) || is_after_period(zone, wall_ms))) {
        load_period(zone, ori_subtract_saturating(wall_ms, DAY_MS));
        while (is_after_period(zone, wall_ms)) {
            load_period(zone, zone->until_ms);
        }
    }
    return ori_subtract_saturating(wall_ms, zone->offset_ms);
}
