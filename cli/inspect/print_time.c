#include <stdio.h>

#include "base/time_math.h"
#include "inspect/findings.h"
#include "inspect/page.h"
#include "io/calendar.h"
#include "words/spelling.h"

enum {
    MOST_OTHER_TIMES = 5
};

/* The ends of the histogram's bars. All are round delays. */
static const int64_t steps_ms[] = {10,
                                   100,
                                   SECOND_MS,
                                   3 * SECOND_MS,
                                   10 * SECOND_MS,
                                   30 * SECOND_MS,
                                   MINUTE_MS,
                                   3 * MINUTE_MS,
                                   10 * MINUTE_MS,
                                   30 * MINUTE_MS,
                                   HOUR_MS,
                                   3 * HOUR_MS,
                                   8 * HOUR_MS,
                                   DAY_MS,
                                   3 * DAY_MS,
                                   7 * DAY_MS,
                                   INT64_C(30) * DAY_MS,
                                   INT64_MAX};

/* ---- The column ---- */

static spelled spell_wall_time(const proposal *job, int64_t time_ms)
{
    time_zone zone = job->reading->times.zone;
    return spell_time(ori_time_zone_to_wall(&zone, time_ms));
}

static bool is_midnight(const proposal *job, int64_t time_ms)
{
    time_zone zone = job->reading->times.zone;
    return ori_time_zone_to_wall(&zone, time_ms) % DAY_MS == 0;
}

static const char *spell_reading(const time_reading *reading)
{
    static const char *const units[] = {[SPELLING_AUTOMATIC] = ", in milliseconds since 1970",
                                        [SPELLING_SECONDS] = ", in seconds since 1970",
                                        [SPELLING_MILLISECONDS] = ", in milliseconds since 1970",
                                        [SPELLING_MICROSECONDS] = ", in microseconds since 1970",
                                        [SPELLING_NANOSECONDS] = ", in nanoseconds since 1970",
                                        [SPELLING_PATTERN] = "",
                                        [SPELLING_SHEET_DAYS] = ", in a spreadsheet's days"};
    const date_orders order = reading->format.orders;
    if (reading->is_of_numbers || reading->format.spelling != SPELLING_AUTOMATIC) {
        return units[reading->format.spelling];
    }
    return order == ORDER_DMY   ? ", with the day first"
           : order == ORDER_MDY ? ", with the month first"
                                : "";
}

static void name_other_times(paragraph *words, const survey *found, const proposal *job)
{
    size_t count = 0;
    for (size_t i = 0; i < found->columns.all.count && count < MOST_OTHER_TIMES; i++) {
        const column *one = found->columns.all.items[i];
        if (one != job->time && holds_times(one)) {
            append(words, "%s%s", count++ == 0 ? " With --time you can examine " : " or ",
                   ori_quote(one->name).text);
        }
    }
    append(words, "%s", count > 0 ? " instead." : "");
}

static void print_range(const survey *found, const proposal *job)
{
    const time_range *usual = &job->spread.usual;
    const bool is_named = job->time->trial.is_named;
    paragraph words = {0};
    append(&words, "The event time is %s%s%s. It runs from %s to %s, which is %s.",
           is_named ? "" : "probably ", ori_quote(job->time->name).text,
           spell_reading(job->reading), spell_wall_time(job, usual->earliest_ms).text,
           spell_wall_time(job, usual->latest_ms).text, spell_about(span_of(*usual)).text);
    if (!is_named) {
        name_other_times(&words, found, job);
    }
    print_paragraph(&words);
}

static bool holds_times_of_day(const column *one)
{
    const oriel_text text = {one->values.commonest[0].start, one->values.commonest[0].length};
    static const char *const patterns[] = {"%T.%f", "%R", "%r", "%I:%M %p"};
    bool does = false;
    for (size_t i = 0; i < ORI_COUNT(patterns); i++) {
        time_format format = {SPELLING_PATTERN, .pattern = patterns[i]};
        does |= ori_parse_time(&format, text, &(int64_t){0});
    }
    return does;
}

static const column *find_column(const survey *found, bool (*is_wanted)(const column *one))
{
    for (size_t i = 0; i < found->columns.all.count; i++) {
        if (is_wanted(found->columns.all.items[i])) {
            return found->columns.all.items[i];
        }
    }
    return NULL;
}

static void remark_on_clock(const survey *found, const proposal *job)
{
    const column *clock = find_column(found, holds_times_of_day);
    const bool has_only_dates = is_midnight(job, job->spread.usual.earliest_ms) &&
                                is_midnight(job, job->spread.usual.latest_ms);
    if (clock != NULL && clock != job->time && has_only_dates) {
        say("%s has times of day, but a job takes its time from one column. For windows shorter "
            "than a day, join the two first.",
            ori_quote(clock->name).text);
    }
}

static void print_lack_of_time(const survey *found)
{
    const column *named = find_column(found, is_unread_time);
    if (named == NULL) {
        say("No column looks like a time. If one is, name it with --time, and say how to read it "
            "with --time-format.");
        return;
    }
    say("No column looks like a time, though %s is named like one. To use it, name it with --time, "
        "and say how to read it with --time-format: s for seconds, excel for a spreadsheet's days, "
        "or a pattern such as '%%Y-%%m'.",
        ori_quote(named->name).text);
}

static void print_strays(const survey *found, const proposal *job, const time_range *strays,
                         bool are_late)
{
    if (strays->rows > 0) {
        say("%s row%s far %s that, %s %s%s %s.", spell_count(strays->rows).text,
            strays->rows == 1 ? " lies" : "s lie", are_late ? "after" : "before",
            strays->rows == 1 ? "at"
            : are_late        ? "up to"
                              : "back to",
            spell_wall_time(job, are_late ? strays->latest_ms : strays->earliest_ms).text,
            strays->rows == 1 ? ", on" : ". The first is on",
            spell_place(found, strays->first).text);
    }
}

static void print_timeless_rows(const survey *found, const proposal *job)
{
    const int64_t count = found->rows - job->reading->times.rows;
    const example *unread = &job->reading->unread;
    if (count == 0) {
        return;
    }
    paragraph words = {0};
    append(&words, "%s row%s no time", spell_count(count).text, count == 1 ? " has" : "s have");
    if (unread->count > 0) {
        append(&words, ": %s has %s", spell_place(found, unread->first).text, unread->text.text);
    }
    append(&words, ". The figures below are of the others.");
    print_paragraph(&words);
}

/* ---- Disorder ---- */

/* Those that end at this step, and start after the one before. */
static int64_t rows_in_step(const delay_tally *behind, size_t step)
{
    return delay_tally_lost(behind, step > 0 ? steps_ms[step - 1] : 0) -
           delay_tally_lost(behind, steps_ms[step]);
}

static void add_bar(text_table *table, const char *label, int64_t rows, int64_t most, int64_t all)
{
    static const char full[] = "########################################";
    const size_t length = (size_t)((double)rows / (double)most * (double)(sizeof full - 1) + 0.5);
    const spelled count = spell_count(rows);
    const spelled share = spell_share(rows, all);
    table_add(table, (const char *[]){label, count.text, share.text,
                                      length > 0 ? full + sizeof full - 1 - length : "."});
}

static oriel_status print_histogram(const timeline *times, oriel_error *err)
{
    static const oriel_field fields[] = {{"behind by", ORIEL_TEXT},
                                         {"rows", (oriel_type)TYPE_BARE_TEXT},
                                         {"share", (oriel_type)TYPE_BARE_TEXT},
                                         {"histogram", ORIEL_TEXT}};
    const int64_t in_order = times->rows - times->behind.total;
    int64_t most = in_order;
    for (size_t i = 0; i < ORI_COUNT(steps_ms); i++) {
        most = ori_max(most, rows_in_step(&times->behind, i));
    }
    text_table table;
    table_start(&table, fields, ORI_COUNT(fields));
    add_bar(&table, "nothing", in_order, most, times->rows);
    for (size_t i = 0; i < ORI_COUNT(steps_ms); i++) {
        const int64_t rows = rows_in_step(&times->behind, i);
        const bool is_last = steps_ms[i] == INT64_MAX;
        phrase label;
        (void)snprintf(label.text, sizeof label.text, "%s %s", is_last ? "over" : "up to",
                       spell_duration(steps_ms[i - is_last]).text);
        if (rows > 0) {
            add_bar(&table, label.text, rows, most, times->rows);
        }
    }
    return table_print(&table, err);
}

static oriel_status print_disorder(const survey *found, const timeline *times, oriel_error *err)
{
    const delay_tally *behind = &times->behind;
    say("%s row%s (%s) %s out of order: behind the newest time that came before%s. The furthest "
        "is on %s, %s behind line %lld.",
        spell_count(behind->total).text, plural(behind->total),
        spell_share(behind->total, times->rows).text, behind->total == 1 ? "is" : "are",
        found->sources.count > 1 ? " in the same input" : "",
        spell_place(found, times->furthest_behind).text, spell_about(behind->longest_ms).text,
        (long long)times->furthest_ahead_line);
    return print_histogram(times, err);
}

/* ---- Delays ---- */

static phrase spell_loss(int64_t lost, int64_t rows)
{
    phrase out = {"0"};
    if (lost > 0) {
        (void)snprintf(out.text, sizeof out.text, "%s (%s)", spell_count(lost).text,
                       spell_share(lost, rows).text);
    }
    return out;
}

static void choose_delays(const proposal *job, bool is_shown[ROUND_DELAY_COUNT])
{
    const delay_tally *behind = &job->reading->times.behind;
    is_shown[0] = true;
    is_shown[round_delay_index(job->delay_ms)] = true;
    is_shown[round_delay_index(job->windows->late.longest_ms)] = true;
    is_shown[round_delay_index(behind->longest_ms)] = true;
    for (size_t i = 0; steps_ms[i] < behind->longest_ms; i++) {
        is_shown[round_delay_index(steps_ms[i])] |= rows_in_step(behind, i) > 0;
    }
}

static oriel_status print_losses(const proposal *job, oriel_error *err)
{
    const timeline *times = &job->reading->times;
    say("A window closes once a row comes that is --delay past its end. Rows that come for it "
        "after that are late, and are lost. So a longer delay loses fewer rows, but results wait "
        "longer.");
    phrase heading;
    (void)snprintf(heading.text, sizeof heading.text, "lost with --tumble %s",
                   spell_duration(job->windows->size_ms).text);
    const oriel_field fields[] = {{"--delay", ORIEL_TEXT},
                                  {heading.text, (oriel_type)TYPE_BARE_TEXT},
                                  {"at most, with any window", (oriel_type)TYPE_BARE_TEXT}};
    bool is_shown[ROUND_DELAY_COUNT] = {0};
    choose_delays(job, is_shown);
    text_table table;
    table_start(&table, fields, ORI_COUNT(fields));
    for (size_t i = 0; i < ROUND_DELAY_COUNT; i++) {
        const int64_t delay_ms = round_delay(i);
        if (is_shown[i]) {
            const spelled delay = spell_duration(delay_ms);
            const phrase lost =
                spell_loss(delay_tally_lost(&job->windows->late, delay_ms), times->rows);
            const phrase most = spell_loss(delay_tally_lost(&times->behind, delay_ms), times->rows);
            table_add(&table, (const char *[]){delay.text, lost.text, most.text});
        }
    }
    return table_print(&table, err);
}

oriel_status print_time(const survey *found, const proposal *job, oriel_error *err)
{
    print_heading("Time");
    if (job->time == NULL) {
        print_lack_of_time(found);
        return ORIEL_OK;
    }
    print_range(found, job);
    remark_on_clock(found, job);
    print_strays(found, job, &job->spread.early_strays, false);
    print_strays(found, job, &job->spread.late_strays, true);
    print_timeless_rows(found, job);
    const timeline *times = &job->reading->times;
    if (times->behind.total == 0) {
        say("The rows%s are in the order of time, so no delay loses any.",
            found->sources.count > 1 ? " of each input" : "");
        return ORIEL_OK;
    }
    ORI_TRY(print_disorder(found, times, err));
    print_heading("Delay");
    return print_losses(job, err);
}
