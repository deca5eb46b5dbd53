/* Windows as bars, in a lane for each of the top keys. */
#include "base/time_math.h"
#include "report/charts.h"
#include "report/plot.h"

enum {
    MOST_LANES = 8,
    MOST_TIERS = 32, /* in all lanes; windows that overlap lie in different tiers */
    LANE_HEAD = 20,  /* pixels for a key's name */
    TIER_HEIGHT = 18,
    MOST_ACROSS = 60, /* a chart of single windows spans no more than this many of their lengths */
};

typedef struct lane_plan {
    const followed_key *owner;
    size_t rank;
    size_t tier_count;
    size_t tiers[OPENING_WINDOWS];
    size_t window_count;
} lane_plan;

typedef struct bar_chart {
    plot frame;
    lane_plan lanes[MOST_LANES];
    size_t lane_count;
} bar_chart;

typedef void (*lane_painter)(const bar_chart *chart, const lane_plan *own, double y);

/* Each takes the first tier that is free. */
static void stack_windows(const window_value *windows, lane_plan *own)
{
    int64_t ends_ms[OPENING_WINDOWS];
    for (size_t i = 0; i < own->window_count; i++) {
        size_t tier = 0;
        while (tier < own->tier_count && ends_ms[tier] > windows[i].window.start_ms) {
            tier++;
        }
        own->tiers[i] = tier;
        own->tier_count = ori_max_size(own->tier_count, tier + 1);
        ends_ms[tier] = windows[i].window.end_ms;
    }
}

static double height_of(const lane_plan *own)
{
    return (double)(LANE_HEAD + own->tier_count * TIER_HEIGHT + 4);
}

static void draw_lanes(bar_chart *chart, range times, const char *description, lane_painter paint)
{
    page *out = chart->frame.out;
    double height = 0;
    for (size_t i = 0; i < chart->lane_count; i++) {
        height += height_of(&chart->lanes[i]);
    }
    chart->frame.x = axis_over(UNIT_TIME, times);
    plot_begin(&chart->frame, description, FULL_WIDTH, height);
    double y = chart->frame.y.to;
    for (size_t i = 0; i < chart->lane_count; i++) {
        const lane_plan *own = &chart->lanes[i];
        page_print(out, "<g class=\"%s\"><text class=\"key\" x=\"%.0f\" y=\"%.0f\">",
                   series_colour(own->rank), chart->frame.x.from, y + LANE_HEAD - 5);
        page_text(out, key_label(own->owner), NAME_LIMIT);
        page_print(out, "</text>\n");
        paint(chart, own, y + LANE_HEAD);
        page_print(out, "</g>\n");
        y += height_of(own);
    }
    plot_end(&chart->frame);
}

/* In pixels, and wide enough to be seen. */
static range extent_of(const plot *frame, oriel_span window)
{
    const double left = plot_x(frame, (double)window.start_ms);
    return (range){left, fmax(plot_x(frame, (double)window.end_ms), left + 1.5)};
}

static bool is_in_sight(const plot *frame, oriel_span window)
{
    return (double)window.end_ms >= frame->x.span.low &&
           (double)window.start_ms <= frame->x.span.high;
}

/* ---- The first windows, one by one ---- */

/* With fewer digits, or not at all, if it lacks the room. */
static void put_value(page *out, double value, range x, double y)
{
    const spelled forms[] = {spell_real(value), spell_briefly(value, 3), spell_briefly(value, 2)};
    for (size_t i = 0; !isnan(value) && i < ORI_COUNT(forms); i++) {
        if (label_width(forms[i].text) + 4 <= x.high - x.low) {
            page_print(out, "<text class=\"middle value\" x=\"%.0f\" y=\"%.0f\">%s</text>",
                       (x.low + x.high) / 2, y, forms[i].text);
            return;
        }
    }
}

static void paint_windows(const bar_chart *chart, const lane_plan *own, double y)
{
    page *out = chart->frame.out;
    for (size_t i = 0; i < own->window_count; i++) {
        const window_value *one = &own->owner->results.opening.items[i];
        if (!is_in_sight(&chart->frame, one->window)) {
            continue;
        }
        const range x = extent_of(&chart->frame, one->window);
        const double top = y + (double)(own->tiers[i] * TIER_HEIGHT);
        page_print(out, "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%d\"><title>%s to %s",
                   x.low, top, x.high - x.low, TIER_HEIGHT - 2,
                   spell_time(one->window.start_ms).text, spell_time(one->window.end_ms).text);
        if (!isnan(one->value)) {
            page_print(out, ": %s", spell_real(one->value).text);
        }
        page_print(out, "</title></rect>\n");
        put_value(out, one->value, x, top + 12);
    }
}

/* Up to which time all windows of these keys are known, and wide enough to be read. It is
 * ORIEL_TIME_MAX if that leaves none out. */
static int64_t end_of_openings(const top_keys *top, size_t key_count)
{
    int64_t end_ms = ORIEL_TIME_MAX;
    double starts[MOST_LANES * OPENING_WINDOWS];
    size_t count = 0;
    double total_length = 0;
    for (size_t rank = 0; rank < key_count; rank++) {
        const series *results = &top->keys[rank]->results;
        for (size_t i = 0; i < results->opening.count; i++) {
            const oriel_span window = results->opening.items[i].window;
            starts[count++] = (double)window.start_ms;
            total_length += (double)window.end_ms - (double)window.start_ms;
        }
        if (results->outgrows_opening) {
            end_ms = ori_min(end_ms, results->opening.items[OPENING_WINDOWS - 1].window.end_ms);
        }
    }
    const range most = range_of_most(starts, count);
    const double readable_end = most.low + MOST_ACROSS * fmax(total_length / (double)count, 1);
    return readable_end < most.high ? ori_min(end_ms, (int64_t)readable_end + 1) : end_ms;
}

static void draw_openings(page *out, const top_keys *top, size_t key_count, int64_t end_ms,
                          const char *noun)
{
    bar_chart chart = {{out, .has_lanes = true}, .lane_count = 0};
    double bounds[2 * MOST_LANES * OPENING_WINDOWS];
    size_t bound_count = 0;
    size_t tier_count = 0;
    for (size_t rank = 0; rank < key_count; rank++) {
        const series *results = &top->keys[rank]->results;
        lane_plan own = {top->keys[rank], .rank = rank};
        for (; own.window_count < results->opening.count; own.window_count++) {
            const oriel_span window = results->opening.items[own.window_count].window;
            if (window.end_ms > end_ms && window.start_ms >= end_ms) {
                break;
            }
            bounds[bound_count++] = (double)window.start_ms;
            bounds[bound_count++] = (double)ori_min(window.end_ms, end_ms);
        }
        stack_windows(results->opening.items, &own);
        tier_count += own.tier_count;
        if (own.window_count > 0 && tier_count <= MOST_TIERS) {
            chart.lanes[chart.lane_count++] = own;
        }
    }
    page_print(out, "<figure class=\"windows\">");
    if (end_ms != ORIEL_TIME_MAX) {
        page_print(out, "<h3>The first %ss</h3>", noun);
    }
    /* Far out in time, a double may not tell the end from the first start. */
    const range times = bound_count > 0 ? range_of_most(bounds, bound_count) : (range){0, 0};
    draw_lanes(&chart, times, "A bar for each window", paint_windows);
    page_print(out, "<figcaption>");
    if (top->value_count > 0) {
        page_print(out, "The number in a bar, where one fits, is ");
        page_name(out, top->values[0]->name);
        page_print(out, ". ");
    }
    page_print(out, "Point at a bar for its times.%s</figcaption></figure>\n",
               tier_count <= MOST_TIERS ? "" : " There is no room for more keys.");
}

/* ---- The whole run ---- */

static void paint_cover(const bar_chart *chart, const lane_plan *own, double y)
{
    const series *results = &own->owner->results;
    path_begin(chart->frame.out, "solid");
    for (size_t i = 0; i < results->buckets.count; i++) {
        const oriel_span covered = results->buckets.items[i].covered;
        const range x = extent_of(&chart->frame, covered);
        if (is_in_sight(&chart->frame, covered)) {
            path_box(chart->frame.out, x.low, y, x.high - x.low, TIER_HEIGHT - 6);
        }
    }
    path_end(chart->frame.out);
}

/* Unless a key has a pause, each would be one long bar. */
static void draw_whole_run(page *out, const top_keys *top, size_t key_count)
{
    bar_chart chart = {{out, .has_lanes = true}, .lane_count = key_count};
    double bounds[2 * MOST_LANES * MOST_BUCKETS];
    size_t bound_count = 0;
    bool has_pause = false;
    bool has_merged = false;
    int64_t width_ms = 1;
    for (size_t rank = 0; rank < key_count; rank++) {
        const series *results = &top->keys[rank]->results;
        chart.lanes[rank] = (lane_plan){top->keys[rank], rank, .tier_count = 1};
        width_ms = ori_max(width_ms, series_width_ms(results));
        for (size_t i = 0; i < results->buckets.count; i++) {
            const bucket *one = &results->buckets.items[i];
            bounds[bound_count++] = (double)one->covered.start_ms;
            bounds[bound_count++] = (double)one->covered.end_ms;
            has_merged |= !one->has_one_window;
            has_pause |= i > 0 && (double)one->covered.start_ms - (double)one[-1].covered.end_ms >=
                                      (double)series_width_ms(results);
        }
    }
    if (!has_pause) {
        return;
    }
    page_print(out, "<figure class=\"cover\"><h3>The whole run</h3>");
    draw_lanes(&chart, range_of_most(bounds, bound_count), "When each key had windows",
               paint_cover);
    page_print(out, "<figcaption>A bar is a time in which the key had windows.");
    if (has_merged) {
        page_print(out, " Those that end within %s of each other may share one.",
                   spell_duration(width_ms).text);
    }
    page_print(out, "</figcaption></figure>\n");
}

void draw_windows(page *out, const top_keys *top, bool are_sessions)
{
    const size_t key_count = ori_min_size(top->key_count, MOST_LANES);
    if (key_count == 0 || !top_keys_have_windows(top)) {
        return;
    }
    page_print(out, "<h2>%s%s</h2>\n<p>%s A bar runs from its start to its end.</p>\n",
               are_sessions ? "Sessions" : "Windows",
               key_count < top->key_count ? " of the top keys" : "",
               are_sessions ? "A session gathers the rows of a key until a gap passes with none."
                            : "A window gathers the rows of a stretch of time into one result.");
    const int64_t end_ms = end_of_openings(top, key_count);
    draw_openings(out, top, key_count, end_ms, are_sessions ? "session" : "window");
    if (end_ms != ORIEL_TIME_MAX) {
        draw_whole_run(out, top, key_count);
    }
}
