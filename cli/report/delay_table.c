/* What other delays would have lost of the same rows, in the same windows. */
#include <stdlib.h>

#include "base/time_math.h"
#include "report/charts.h"

/* The table has the least delay that loses no more than one in each of these: of all rows, and of
 * those that this run lost. */
static const int64_t aims[] = {1, 2, 4, 10, 100, 1000, INT64_MAX};
static const int64_t own_aims[] = {2, 10};

enum {
    MOST_DELAYS = ORI_COUNT(aims) + ORI_COUNT(own_aims) + 2
};

typedef struct table {
    page *out;
    const arrivals *seen;
    const voice *speaker;
    bool has_overlaps;
    bool is_exact; /* a session that is still open may take a row that its own gap would lose */
} table;

static void put_count(const table *all, int64_t count, bool is_exact)
{
    page_print(all->out, "<td>%s%s</td><td>%s</td>", is_exact || count == 0 ? "" : "at most ",
               spell_count(count).text, spell_share(count, all->seen->count).text);
}

static void put_row(const table *all, int64_t delay_ms)
{
    page *out = all->out;
    const arrivals *seen = all->seen;
    const bool is_own = arrivals_have_watermarks(seen) && delay_ms == arrivals_delay_ms(seen);
    const int64_t lost =
        is_own ? seen->late_count : delay_tally_lost(&seen->of_all_windows.by_delay, delay_ms);
    const int64_t most_lost = ori_max(lost, delay_tally_lost(&seen->of_all_windows.by_delay, 0));
    page_print(out, "<tr%s><td class=\"delay\">", is_own ? " class=\"own\"" : "");
    page_name(out, voice_delay(all->speaker, delay_ms).text);
    page_print(out, "%s</td>", is_own ? " <small>(this run)</small>" : "");
    put_count(all, lost, all->is_exact || is_own);
    page_print(out, "<td class=\"share\"><div style=\"width:%.1f%%\"></div></td>",
               lost == 0 ? 0 : fmax(100 * (double)lost / (double)most_lost, 0.4));
    if (all->has_overlaps) {
        const losses *any = &seen->of_any_window;
        put_count(all, is_own ? any->with_own_delay : delay_tally_lost(&any->by_delay, delay_ms),
                  true);
    }
    page_print(out, "</tr>\n");
}

static void put_rows(const table *all)
{
    const arrivals *seen = all->seen;
    const delay_tally *lost = &seen->of_all_windows.by_delay;
    int64_t delays_ms[MOST_DELAYS] = {arrivals_delay_ms(seen),
                                      delay_tally_enough(&seen->of_any_window.by_delay, 0)};
    int64_t *next = delays_ms + 2;
    for (size_t i = 0; i < ORI_COUNT(aims); i++) {
        *next++ = delay_tally_enough(lost, seen->count / aims[i]);
    }
    /* Where much is lost, the first aims have filled the table. */
    const int64_t own = seen->of_all_windows.with_own_delay;
    for (size_t i = 0; own < seen->count / 100 && i < ORI_COUNT(own_aims); i++) {
        *next++ = delay_tally_enough(lost, own / own_aims[i]);
    }
    qsort(delays_ms, MOST_DELAYS, sizeof *delays_ms, ori_int64_order);
    for (size_t i = 0; i < MOST_DELAYS; i++) {
        if (i == 0 || delays_ms[i] != delays_ms[i - 1]) {
            put_row(all, delays_ms[i]);
        }
    }
}

void draw_delay_table(page *out, const arrivals *seen, const voice *speaker, bool sees_all_rows)
{
    const bool is_grid = arrivals_are_late_by_time_alone(seen);
    const table all = {out, seen, speaker, is_grid && ori_grid_overlaps(&seen->def->windows.grid),
                       is_grid};
    page_print(out, "<h2>What another delay would do</h2>\n");
    if (!arrivals_have_watermarks(seen) && !sees_all_rows) {
        page_print(out,
                   "<p>Run the job with any <code>--delay</code> to see this. Filtered rows and "
                   "other files move the watermark, and this run has none to go by.</p>\n");
        return;
    }
    page_print(out,
               "<p>A longer delay loses fewer rows, and each result comes that much later. These "
               "figures are for the %s row%s that reached the windows in this run.",
               spell_count(seen->count).text, plural(seen->count));
    if (all.has_overlaps) {
        page_print(out, " The windows overlap: a row is late if it misses all of its windows, but "
                        "to miss one is enough to change a result.");
    }
    if (!all.is_exact) {
        page_print(out, " A session that is still open may save a row, so other delays have only "
                        "an upper bound.");
    }
    page_print(out,
               "</p>\n<div class=\"scroll\"><table class=\"delays\">\n"
               "<tr><th class=\"words\">%s</th><th>Late rows</th><th>Share</th><th></th>%s</tr>\n",
               arrivals_know_delay(seen) ? "Delay" : "Further delay, in each WATERMARK",
               all.has_overlaps ? "<th>Miss one or more</th><th>Share</th>" : "");
    put_rows(&all);
    page_print(out, "</table></div>\n");
}
