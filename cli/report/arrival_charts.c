/* Event time against the order of arrival, with the watermark and the late rows. */
#include <string.h>

#include "base/time_math.h"
#include "report/charts.h"
#include "report/plot.h"

enum {
    CHART_HEIGHT = 230,
    FEWEST_CLOSE_UP = 20,
};

/* The rows of one chart. Both lists are in the order of coming. */
typedef struct scatter {
    const arrival_note *rows; /* at least one */
    size_t count;
    const arrival_note *late;
    size_t late_count;
    range numbers;
    bool has_shade;
} scatter;

static bool is_late(const scatter *shown, const arrival_note *row)
{
    for (size_t i = 0; i < shown->late_count; i++) {
        if (shown->late[i].sequence == row->sequence && shown->late[i].time_ms == row->time_ms) {
            return true;
        }
    }
    return false;
}

/* That of a late row or, where it is not in the sample, of the next that is, a pixel or so away. */
static double number_of(const scatter *shown, const arrival_note *late)
{
    const arrival_note *row = shown->rows;
    while (row->sequence < late->sequence && row + 1 < shown->rows + shown->count) {
        row++;
    }
    return (double)row->number;
}

/* It has room for the watermark and the late rows, unless they lie far off. */
static range range_of_times(const scatter *shown)
{
    double times[SAMPLED_ROWS + 2];
    size_t count = 0;
    for (size_t i = 0; i < shown->count; i++) {
        times[count++] = (double)shown->rows[i].time_ms;
    }
    const range most = range_of_most(times, count);
    const double reach = 3 * (most.high - most.low);
    const range near =
        reach == 0 ? (range){-INFINITY, INFINITY} : (range){most.low - reach, most.high};
    range span = most;
    for (size_t i = 0; i < shown->count + shown->late_count; i++) {
        const int64_t time_ms =
            i < shown->count ? shown->rows[i].watermark_ms : shown->late[i - shown->count].time_ms;
        if (time_ms != ORIEL_TIME_MIN && range_holds(near, (double)time_ms)) {
            span = range_with(span, (double)time_ms);
        }
    }
    return span;
}

static void draw_watermark(const plot *chart, const scatter *shown)
{
    path_begin(chart->out, "line watermark");
    for (size_t i = 0; i < shown->count; i++) {
        const arrival_note *row = &shown->rows[i];
        const double x = plot_x(chart, (double)row->number - 0.5);
        const double y = plot_y(chart, (double)row->watermark_ms);
        if (row->watermark_ms == ORIEL_TIME_MIN) {
            continue;
        }
        (i == 0 || row[-1].watermark_ms == ORIEL_TIME_MIN ? path_move : path_line)(chart->out, x,
                                                                                   y);
        const double right = plot_x(chart, (double)row->number + 0.5);
        if (right - x >= 1) {
            path_line(chart->out, right, y);
        }
    }
    path_end(chart->out);
}

/* Over the times at which a row would have been late. */
static void draw_shade(const plot *chart, const scatter *shown)
{
    page *out = chart->out;
    double y = chart->y.from;
    path_begin(out, "solid shade late");
    path_move(out, chart->x.from, y);
    for (const arrival_note *row = shown->rows; row < shown->rows + shown->count; row++) {
        const double next_y = plot_y(chart, (double)row->open_from_ms);
        if (fabs(next_y - y) >= 0.5) {
            y = next_y;
            path_step(out, plot_x(chart, (double)row->number - 0.5), y);
        }
    }
    path_step(out, chart->x.to, chart->y.from);
    path_end(out);
}

/* Returns whether any lies off the chart. */
static bool draw_rows(const plot *chart, const scatter *shown)
{
    page *out = chart->out;
    bool has_strays = false;
    path_begin(out, shown->count > CLOSE_UP_ROWS ? "dots fine row" : "dots row");
    for (const arrival_note *row = shown->rows; row < shown->rows + shown->count; row++) {
        if (!is_late(shown, row) && range_holds(chart->y.span, (double)row->time_ms)) {
            path_marker(out, MARKER_DOT, plot_x(chart, (double)row->number),
                        plot_y(chart, (double)row->time_ms));
        }
    }
    path_end(out);
    path_begin(out, shown->late_count > CLOSE_UP_ROWS ? "cross fine late" : "cross late");
    for (const arrival_note *row = shown->late; row < shown->late + shown->late_count; row++) {
        path_marker(out, shown->late_count > CLOSE_UP_ROWS ? MARKER_SMALL_CROSS : MARKER_CROSS,
                    plot_x(chart, number_of(shown, row)), plot_y(chart, (double)row->time_ms));
    }
    path_end(out);
    path_begin(out, "solid stray");
    for (const arrival_note *row = shown->rows; row < shown->rows + shown->count; row++) {
        const double time = (double)row->time_ms;
        if (!range_holds(chart->y.span, time)) {
            path_marker(out, time > chart->y.span.high ? MARKER_TRIANGLE : MARKER_WEDGE,
                        plot_x(chart, (double)row->number), plot_y(chart, time));
            has_strays = true;
        }
    }
    path_end(out);
    return has_strays;
}

/* It leaves the caption open. */
static void draw_scatter(page *out, const scatter *shown, double width)
{
    const range numbers = {shown->numbers.low - 0.5, shown->numbers.high + 0.5};
    plot chart = {out, axis_over(UNIT_COUNT, numbers),
                  axis_padded(axis_over(UNIT_TIME, range_of_times(shown)), 0.04),
                  "Rows, in the order in which they came", .y_title = "Event time"};
    plot_begin(&chart, "The event time of rows, against the order in which they came", width,
               CHART_HEIGHT);
    if (shown->has_shade) {
        draw_shade(&chart, shown);
    }
    const bool has_strays = draw_rows(&chart, shown);
    draw_watermark(&chart, shown);
    plot_end(&chart);
    page_print(out, "<figcaption>%s",
               has_strays ? "A triangle points to a row whose time is far off the chart. " : "");
}

static bool has_shade(const arrivals *seen)
{
    return arrivals_have_watermarks(seen) && arrivals_are_late_by_time_alone(seen);
}

/* A row that the sample has already stays as it is. */
static void insert_row(arrival_note *rows, size_t *count, const arrival_note *row)
{
    size_t at = *count;
    while (at > 0 && rows[at - 1].number > row->number) {
        at--;
    }
    if (at == 0 || rows[at - 1].number != row->number) {
        memmove(rows + at + 1, rows + at, ((*count)++ - at) * sizeof *rows);
        rows[at] = *row;
    }
}

static void draw_whole_run(page *out, const arrivals *seen, double width)
{
    arrival_note rows[SAMPLED_ROWS + 2];
    size_t count = seen->all.count;
    memcpy(rows, seen->all.rows, count * sizeof *rows);
    insert_row(rows, &count, &seen->earliest);
    insert_row(rows, &count, &seen->newest);
    /* Late rows are thinned like the others, so as not to seem more, unless they are few. */
    row_sample late = seen->late;
    while (late.halvings < seen->all.halvings && late.count > CLOSE_UP_ROWS) {
        row_sample_halve(&late);
    }
    const scatter shown = {rows,           count, late.rows, late.count, {1, (double)seen->count},
                           has_shade(seen)};
    page_print(out, "<figure class=\"arrivals\">%s",
               width < FULL_WIDTH ? "<h3>The whole run</h3>" : "");
    draw_scatter(out, &shown, width);
    if (seen->all.halvings > 0) {
        page_print(out, "A sample of the %s rows%s. ", spell_count(seen->count).text,
                   seen->late_count > 0 && late.halvings == 0 ? ", with every late one" : "");
    }
    if (seen->earliest.time_ms != seen->newest.time_ms) {
        page_print(out, "Times run from <time>%s</time> to <time>%s</time>.",
                   spell_time(seen->earliest.time_ms).text, spell_time(seen->newest.time_ms).text);
    }
    page_print(out, "</figcaption></figure>\n");
}

/* The number of rows before a pause that would take up most of the chart, or else 0. */
static size_t find_pause(const scatter *shown)
{
    for (size_t count = 1; count < shown->count; count++) {
        range sides[2] = {EMPTY_RANGE, EMPTY_RANGE};
        for (size_t i = 0; i < shown->count; i++) {
            sides[i >= count] = range_with(sides[i >= count], (double)shown->rows[i].time_ms);
        }
        if (sides[1].low - sides[0].high > 0.7 * (sides[1].high - sides[0].low)) {
            return count;
        }
    }
    return 0;
}

/* Keeps the side with the row of this number, or for 0 the larger. */
static void leave_out_pause(scatter *shown, int64_t wanted)
{
    const size_t before = find_pause(shown);
    const bool keeps_start =
        wanted != 0 ? wanted < shown->rows[before].number : before > shown->count / 2;
    const size_t kept = keeps_start ? before : shown->count - before;
    if (kept >= FEWEST_CLOSE_UP) {
        shown->rows += keeps_start ? 0 : before;
        shown->count = kept;
    }
}

static void draw_close_up(page *out, const arrivals *seen)
{
    arrival_note rows[CLOSE_UP_ROWS];
    for (int64_t i = 0; i < CLOSE_UP_ROWS; i++) {
        rows[i] = seen->close_up[(arrivals_close_up_end(seen) + 1 + i) % CLOSE_UP_ROWS];
    }
    scatter shown = {rows, CLOSE_UP_ROWS, .late = seen->first_late, .has_shade = has_shade(seen)};
    leave_out_pause(&shown, seen->first_suspect);
    const arrival_note *last = &shown.rows[shown.count - 1];
    shown.numbers = (range){(double)shown.rows->number, (double)last->number};
    while ((int64_t)shown.late_count < ori_min(seen->late_count, CLOSE_UP_ROWS) &&
           shown.late[shown.late_count].sequence <= last->sequence) {
        shown.late_count++;
    }
    page_print(out, "<figure class=\"close-up\"><h3>Close up%s</h3>",
               shown.late_count > 0 ? ", around the first late row" : "");
    draw_scatter(out, &shown, HALF_WIDTH);
    page_print(out, "Each of the rows %s to %s.</figcaption></figure>\n",
               spell_count(shown.rows->number).text, spell_count(last->number).text);
}

static void put_entry(page *out, const char *classes, marker shape, const char *words)
{
    page_print(out, "<li>");
    legend_sign(out, classes, shape);
    page_print(out, "%s</li>\n", words);
}

static void draw_legend(page *out, const arrivals *seen)
{
    legend_begin(out);
    put_entry(out, "dots row", MARKER_DOT, "A row");
    if (seen->late_count > 0) {
        put_entry(out, "cross late", MARKER_CROSS, "A late row");
    }
    if (arrivals_have_watermarks(seen)) {
        put_entry(out, "line watermark", MARKER_LINE, "The watermark");
    }
    if (has_shade(seen)) {
        put_entry(out, "solid shade late", MARKER_AREA, "Times whose windows have closed");
    }
    legend_end(out);
}

static void introduce(page *out, const arrivals *seen, bool in_sql)
{
    const grid *cut = &seen->def->windows.grid;
    /* That is how SQL runs a step whose rows have their windows already. */
    const bool is_attached = in_sql && seen->def->windows.kind == WINDOWS_GRID && cut->size == 1;
    page_print(out, "<p>A row's event time is %s. Rows that come in order form a rising line. ",
               is_attached ? "here the last millisecond of its window" : "the time written in it");
    if (!arrivals_have_watermarks(seen)) {
        page_print(out, "This job has no <code>--delay</code>, so its windows close at the end of "
                        "the input, and no row is late.</p>\n");
        return;
    }
    page_print(out, "The watermark is the job's clock: it follows the newest time");
    if (arrivals_delay_ms(seen) > 0) {
        page_print(out, ", %s behind", spell_duration(arrivals_delay_ms(seen)).text);
    }
    page_print(out, ", and closes each window whose end it passes");
    if (seen->def->lateness_ms > 0) {
        page_print(out, " by %s, the allowed lateness",
                   spell_duration(seen->def->lateness_ms).text);
    }
    page_print(out,
               ". A row that finds no window open for it is late, and is in no result.%s</p>\n",
               seen->late_count == 0 ? " Here none was." : "");
}

void draw_arrivals(page *out, const arrivals *seen, bool in_sql)
{
    page_print(out, "<h2>How the rows came</h2>\n");
    introduce(out, seen, in_sql);
    draw_legend(out, seen);
    if (seen->count <= 2 * CLOSE_UP_ROWS) {
        draw_whole_run(out, seen, FULL_WIDTH);
        return;
    }
    page_print(out, "<div class=\"pair\">\n");
    draw_whole_run(out, seen, HALF_WIDTH);
    draw_close_up(out, seen);
    page_print(out, "</div>\n");
}
