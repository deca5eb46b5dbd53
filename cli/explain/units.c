#include "explain/units.h"

#include <stdio.h>

#include "files/inputs.h"
#include "io/text.h"
#include "number_times.h"

enum {
    LONGEST_DAYS_AS_MS = 73050
};

/* The number that was read as this time, but for the digits that were rounded off. */
static spelled number_of(int64_t time_ms, time_spelling given)
{
    static const double per_ms[] = {[SPELLING_AUTOMATIC] = 1,
                                    [SPELLING_SECONDS] = 1e-3,
                                    [SPELLING_MILLISECONDS] = 1,
                                    [SPELLING_MICROSECONDS] = 1e3,
                                    [SPELLING_NANOSECONDS] = 1e6};
    spelled number;
    (void)snprintf(number.text, sizeof number.text, "%.0f", (double)time_ms * per_ms[given]);
    return number;
}

static bool explain_other_way(const partition_figures *p, const number_time *way, voice *speaker)
{
    const time_spelling given = speaker->terms.spelling;
    const spelled first = number_of(p->course.first_ms, given);
    const spelled last = number_of(p->course.last_ms, given);
    int64_t first_ms;
    if ((!way->is_unit && given != SPELLING_AUTOMATIC) ||
        either(speaker, way->spelling, way->in_sql) == NULL ||
        !read_plausible_time(way, ori_text_of(first.text), &first_ms) ||
        !read_plausible_time(way, ori_text_of(last.text), &(int64_t){0})) {
        return false;
    }
    explanation why = {"", ""};
    add_cause(&why, "the first time in %s is %s, but its numbers look like %s, ", p->name,
              voice_time(speaker, p->course.first_ms).text, way->name);
    add_cause(&why, "which make that %s%.10s.", way->is_unit ? "about " : "",
              (way->is_unit ? voice_time(speaker, first_ms) : spell_time(first_ms)).text);
    if (speaker->terms.language == IN_SQL) {
        add_remedy(&why, "%s reads them so.", way->in_sql);
    } else {
        add_remedy(&why, "--time-format %s reads them so%s.", way->spelling,
                   way->is_unit ? "" : ", and --time-format ms as they are");
    }
    voice_say(speaker, &why);
    return true;
}

/* A spreadsheet's days are ordinary counts of milliseconds too: 33 to 73 s. They are only worth a
 * doubt if a window would hold them all. */
static bool suits_windows(const number_time *way, const job_figures *figures)
{
    bool suits = way->is_unit || way->length != 0;
    for (size_t i = 0; i < figures->operators.count; i++) {
        suits |= figures->operators.items[i].window_ms > LONGEST_DAYS_AS_MS;
    }
    return suits;
}

bool explain_wrong_unit(const job_figures *figures, voice *speaker)
{
    const job_terms *terms = &speaker->terms;
    const bool may_be_numbers = terms->spelling <= SPELLING_NANOSECONDS &&
                                (terms->files == NULL || !inputs_have_dates(terms->files));
    for (size_t i = 0; may_be_numbers && i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        const bool is_in_doubt = p->course.has_rows && !is_plausible_time(p->course.first_ms);
        for (size_t way = 0; is_in_doubt && way < NUMBER_TIME_COUNT; way++) {
            if (suits_windows(&number_times[way], figures) &&
                explain_other_way(p, &number_times[way], speaker)) {
                return true;
            }
        }
    }
    return false;
}
