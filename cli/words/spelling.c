#include "words/spelling.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/dates.h"
#include "base/error.h"
#include "io/time_format.h"

static const struct unit {
    const char *name;
    uint64_t ms;
    const char *in_sql;
} units[] = {{"d", DAY_MS, "DAY"},
             {"h", HOUR_MS, "HOUR"},
             {"m", MINUTE_MS, "MINUTE"},
             {"s", SECOND_MS, "SECOND"},
             {"ms", 1, NULL}};

static uint64_t magnitude(int64_t number)
{
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

/* It uses at most `unit_count` units, from the largest that fits. */
static spelled spell_units(int64_t duration_ms, size_t unit_count, const char *joint)
{
    spelled out = {"0s"};
    size_t length = 0;
    uint64_t left = magnitude(duration_ms);
    for (size_t i = 0; i < ORI_COUNT(units) && unit_count > 0; i++) {
        if (left >= units[i].ms) {
            const char *before = length > 0 ? joint : duration_ms < 0 ? "-" : "";
            length +=
                (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRIu64 "%s",
                                 before, left / units[i].ms, units[i].name);
            left %= units[i].ms;
        }
        unit_count -= length > 0;
    }
    return out;
}

spelled spell_duration(int64_t duration_ms)
{
    return spell_units(duration_ms, ORI_COUNT(units), "");
}

spelled spell_about(int64_t duration_ms)
{
    return spell_units(duration_ms - (magnitude(duration_ms) < 1000 ? 0 : duration_ms % 100), 2,
                       " ");
}

spelled spell_interval(int64_t duration_ms)
{
    const uint64_t ms = magnitude(duration_ms);
    const struct unit *unit = units;
    while (unit[1].in_sql != NULL && (ms == 0 || ms % unit->ms != 0)) {
        unit++;
    }
    char whole[sizeof "18446744073709551"];
    char fraction[sizeof ".000"] = "";
    char precision[sizeof "(17)"] = "";
    const int digits = snprintf(whole, sizeof whole, "%" PRIu64, ms / unit->ms);
    if (ms % 1000 != 0) {
        (void)snprintf(fraction, sizeof fraction, ".%03d", (int)(ms % 1000));
    }
    /* Flink refuses more than two digits unless it is told of them. */
    if (digits > 2) {
        (void)snprintf(precision, sizeof precision, "(%d)", digits % 100);
    }
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "INTERVAL '%s%s' %.6s%s", whole, fraction,
                   unit->in_sql, precision);
    return out;
}

spelled spell_size(size_t bytes)
{
    double size = (double)bytes / 1024;
    const char *prefix = "KMGT";
    for (; size >= 1024 && prefix[1] != '\0'; prefix++) {
        size /= 1024;
    }
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "%.*g %ciB", size < 100 ? 3 : 4, size, *prefix);
    return out;
}

spelled spell_count(int64_t count)
{
    char digits[sizeof "18446744073709551615"];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, magnitude(count));
    spelled out = {"-"};
    char *at = out.text + (count < 0);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *at++ = ',';
        }
        *at++ = digits[i];
    }
    return out;
}

spelled spell_share(int64_t part, int64_t whole)
{
    if (part == 0 || part == whole) {
        return part == 0 ? (spelled){"0%"} : (spelled){"100%"};
    }
    const double percent = 100 * (double)part / (double)whole;
    if (percent < 0.01 || percent > 99.9) {
        return percent < 0.01 ? (spelled){"<0.01%"} : (spelled){">99.9%"};
    }
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "%.*f%%", percent < 1 ? 2 : 1, percent);
    return out;
}

spelled spell_time(int64_t time_ms)
{
    spelled out;
    char *end = ori_print_timestamp(out.text, time_ms);
    *(time_ms % 1000 == 0 ? end - strlen(".000") : end) = '\0';
    return out;
}
