#include "explain/units.h"

#include <inttypes.h>
#include <stdio.h>

/* From 2000 to 2100. */
#define FIRST_LIKELY_MS 946684800e3
#define LAST_LIKELY_MS 4102444800e3

static const struct unit {
    const char *option;
    const char *name;
    double ms;
    const char *in_sql;
} units[] = {
    [SPELLING_SECONDS] = {"s", "seconds", 1e3, "TO_TIMESTAMP_LTZ(number, 0)"},
    [SPELLING_MILLISECONDS] = {"ms", "milliseconds", 1, "TO_TIMESTAMP_LTZ(number, 3)"},
    [SPELLING_MICROSECONDS] = {"us", "microseconds", 1e-3, "TO_TIMESTAMP_LTZ(number / 1000, 3)"},
    [SPELLING_NANOSECONDS] = {"ns", "nanoseconds", 1e-6, "TO_TIMESTAMP_LTZ(number / 1000000, 3)"},
};

static bool is_likely(double time_ms)
{
    return time_ms >= FIRST_LIKELY_MS && time_ms < LAST_LIKELY_MS;
}

static void add_reading(explanation *why, const partition_figures *p, voice *speaker)
{
    add_cause(why, "the first time in %s is %s", p->name,
              voice_time(speaker, p->course.first_ms).text);
}

static bool explain_other_unit(const partition_figures *p, const struct unit *used, voice *speaker)
{
    const time_course *course = &p->course;
    for (const struct unit *other = &units[SPELLING_SECONDS]; other < units + ORI_COUNT(units);
         other++) {
        const double scale = other->ms / used->ms;
        if (other != used && is_likely((double)course->first_ms * scale) &&
            is_likely((double)course->last_ms * scale)) {
            explanation why = {"", ""};
            add_reading(&why, p, speaker);
            add_cause(&why, ", but its numbers look like %s, which make that about %.10s.",
                      other->name,
                      voice_time(speaker, (int64_t)((double)course->first_ms * scale)).text);
            add_remedy(&why, "%s%s reads them so.", either(speaker, "--time-format ", ""),
                       either(speaker, other->option, other->in_sql));
            voice_say(speaker, &why);
            return true;
        }
    }
    return false;
}

static bool spells_likely_time(int64_t number, const char *pattern, int digit_count)
{
    char digits[sizeof "-9223372036854775808"];
    time_format format = {SPELLING_PATTERN, .pattern = pattern};
    int64_t time_ms;
    return snprintf(digits, sizeof digits, "%" PRId64, number) == digit_count &&
           ori_parse_time(&format, (oriel_text){digits, (size_t)digit_count}, &time_ms) &&
           is_likely((double)time_ms);
}

static bool explain_dates_as_numbers(const partition_figures *p, voice *speaker)
{
    static const struct {
        const char *pattern;
        int digit_count;
        const char *in_sql;
    } forms[] = {{"%Y%m%d", 8, "yyyyMMdd"}, {"%Y%m%d%H%M%S", 14, "yyyyMMddHHmmss"}};
    for (size_t i = 0; i < ORI_COUNT(forms); i++) {
        if (spells_likely_time(p->course.first_ms, forms[i].pattern, forms[i].digit_count) &&
            spells_likely_time(p->course.last_ms, forms[i].pattern, forms[i].digit_count)) {
            explanation why = {"", ""};
            add_reading(&why, p, speaker);
            add_cause(&why, ", but its number, %" PRId64 ", looks like a date.",
                      p->course.first_ms);
            add_remedy(&why, "%s'%s'%s reads it so.",
                       either(speaker, "--time-format ", "TO_TIMESTAMP(text, "),
                       either(speaker, forms[i].pattern, forms[i].in_sql),
                       either(speaker, "", ")"));
            voice_say(speaker, &why);
            return true;
        }
    }
    return false;
}

static double sheet_days_in_ms(int64_t days)
{
    return ((double)days - SHEET_DAY_OF_1970) * 86400e3;
}

static bool explain_sheet_days(const partition_figures *p, voice *speaker)
{
    const time_course *course = &p->course;
    if (speaker->terms.language == IN_SQL || !is_likely(sheet_days_in_ms(course->first_ms)) ||
        !is_likely(sheet_days_in_ms(course->last_ms))) {
        return false;
    }
    explanation why = {"", ""};
    add_reading(&why, p, speaker);
    add_cause(&why, ", but its numbers look like a spreadsheet's days, which make that %.10s.",
              spell_time((int64_t)sheet_days_in_ms(course->first_ms)).text);
    add_remedy(&why, "--time-format excel reads them so, and --time-format ms as they are.");
    voice_say(speaker, &why);
    return true;
}

bool explain_wrong_unit(const job_figures *figures, voice *speaker)
{
    const time_spelling given = speaker->terms.spelling;
    const time_spelling used = given == SPELLING_AUTOMATIC ? SPELLING_MILLISECONDS : given;
    for (size_t i = 0; given <= SPELLING_NANOSECONDS && i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        if (p->course.has_rows &&
            (explain_other_unit(p, &units[used], speaker) ||
             (given == SPELLING_AUTOMATIC &&
              (explain_dates_as_numbers(p, speaker) || explain_sheet_days(p, speaker))))) {
            return true;
        }
    }
    return false;
}
