/* A line for each of the top keys, in a chart for each value. */
#include "report/charts.h"
#include "report/plot.h"

enum {
    DRAWN_KEYS = SERIES_COUNT,
    LISTED_KEYS = 10,
    MOST_KEY_NAMES = 6,
    MOST_MARKED_POINTS = 60,
    MARKS_ON_A_LONG_LINE = 8,
    CHART_HEIGHT = 170,
    FINEST_DETAIL = 3000, /* of the time axis */
};

static void put_key(page *out, const followed_key *one)
{
    page_print(out, "<bdi class=\"key\">");
    page_text(out, key_label(one), NAME_LIMIT);
    page_print(out, "</bdi>");
}

static void put_key_names(page *out, const top_keys *top)
{
    size_t count = 0;
    for (size_t i = 0; i < top->columns.count && count <= MOST_KEY_NAMES; i++) {
        if (top->columns.items[i].role == ROLE_KEY) {
            page_print(out, "%s", count > 0 ? ", " : "");
            page_name(out, count++ < MOST_KEY_NAMES ? top->columns.items[i].name : "…");
        }
    }
}

typedef struct drawing {
    page *out;
    const top_keys *top;
    bool are_sessions;
    size_t key_count;
    bool is_by_start; /* a point stands at the start of its window */
    range times;      /* but for far-off ones */
    bool has_means;
    bool has_repeats; /* a window with several results */
    int64_t far_off_count;
} drawing;

static const series *series_of(const drawing *all, size_t rank)
{
    return &all->top->keys[rank]->results;
}

static double time_of(const drawing *all, const bucket *one)
{
    return (double)(all->is_by_start ? one->covered.start_ms : one->covered.end_ms);
}

/* February's result belongs over February, but windows that overlap may all start alike. */
static bool suits_starts(const drawing *all)
{
    for (size_t rank = 0; rank < all->key_count; rank++) {
        const series *results = series_of(all, rank);
        for (size_t i = 1; i < results->buckets.count; i++) {
            const bucket *one = &results->buckets.items[i];
            if (one->covered.start_ms < one[-1].covered.end_ms) {
                return false;
            }
        }
    }
    return top_keys_have_windows(all->top);
}

static void find_times(drawing *all)
{
    double times[DRAWN_KEYS * MOST_BUCKETS];
    size_t count = 0;
    for (size_t rank = 0; rank < all->key_count; rank++) {
        const series *results = series_of(all, rank);
        for (size_t i = 0; i < results->buckets.count; i++) {
            times[count++] = time_of(all, &results->buckets.items[i]);
        }
    }
    all->times = range_of_most(times, count);
    if (all->is_by_start && all->times.low == all->times.high) {
        all->times.high = (double)series_of(all, 0)->buckets.items->covered.end_ms;
    }
}

/* Means of different lengths could not be compared, nor points within a pixel be told apart. */
static void widen_alike(const drawing *all, top_keys *top)
{
    double width_ms = (all->times.high - all->times.low) / FINEST_DETAIL;
    for (size_t rank = 0; rank < all->key_count; rank++) {
        width_ms = fmax(width_ms, (double)series_width_ms(series_of(all, rank)));
    }
    for (size_t rank = 0; rank < all->key_count; rank++) {
        while ((double)series_width_ms(series_of(all, rank)) < width_ms) {
            series_widen(&top->keys[rank]->results);
        }
    }
}

static void survey(drawing *all)
{
    for (size_t rank = 0; rank < all->key_count; rank++) {
        const series *results = series_of(all, rank);
        for (size_t i = 0; i < results->buckets.count; i++) {
            const bucket *one = &results->buckets.items[i];
            all->has_means |= !one->has_one_window;
            all->has_repeats |= one->has_one_window && one->values[0].count > 1;
            all->far_off_count += !range_holds(all->times, time_of(all, one));
        }
    }
}

/* Those of several keys' means would hide the lines. */
static bool has_spreads(const drawing *all)
{
    return all->key_count == 1 || !all->has_means;
}

static bool is_drawn(const drawing *all, const bucket *one, size_t value)
{
    return one->values[value].count > 0 && range_holds(all->times, time_of(all, one));
}

/* False if there is nothing to draw. */
static bool find_value_axis(const drawing *all, size_t value, axis *found)
{
    range span = EMPTY_RANGE;
    for (size_t rank = 0; rank < all->key_count; rank++) {
        const series *results = series_of(all, rank);
        for (size_t i = 0; i < results->buckets.count; i++) {
            const bucket *one = &results->buckets.items[i];
            if (is_drawn(all, one, value)) {
                span = has_spreads(all) ? range_join(span, one->values[value].extremes)
                                        : range_with(span, bucket_value(one, value));
            }
        }
    }
    if (range_is_empty(span)) {
        return false;
    }
    const bool is_whole = !all->top->has_fractions[value] && !all->has_means;
    const bool starts_at_zero =
        span.low >= 0 && (span.low < span.high / 2 || span.low == span.high);
    span.low = starts_at_zero ? 0 : span.low;
    *found = axis_padded(axis_over(is_whole ? UNIT_COUNT : UNIT_NUMBER, span), 0.05);
    found->span.low = starts_at_zero ? 0 : found->span.low;
    return true;
}

static void draw_spreads(const drawing *all, const plot *chart, const series *results, size_t value)
{
    path_begin(all->out, "spread");
    for (size_t i = 0; i < results->buckets.count; i++) {
        const bucket *one = &results->buckets.items[i];
        const range extremes = one->values[value].extremes;
        if (is_drawn(all, one, value) && extremes.low < extremes.high) {
            path_upright(all->out, plot_x(chart, time_of(all, one)), plot_y(chart, extremes.low),
                         plot_y(chart, extremes.high));
        }
    }
    path_end(all->out);
}

/* Whether the line goes on from the bucket before. It breaks where a key has no window, so no two
 * sessions are joined. */
static bool is_joined(const drawing *all, const series *results, size_t index, size_t value)
{
    if (index == 0 || index == results->buckets.count || (all->are_sessions && !all->has_means)) {
        return false;
    }
    const bucket *one = &results->buckets.items[index];
    const double pause = (double)one->covered.start_ms - (double)one[-1].covered.end_ms;
    return is_drawn(all, one, value) && is_drawn(all, one - 1, value) &&
           (pause < (double)series_width_ms(results) || !top_keys_have_windows(all->top));
}

static void draw_line(const drawing *all, const plot *chart, size_t rank, size_t value)
{
    page *out = all->out;
    const series *results = series_of(all, rank);
    const size_t count = results->buckets.count;
    path_begin(out, "line");
    for (size_t i = 0; i < count; i++) {
        const bucket *one = &results->buckets.items[i];
        if (is_drawn(all, one, value)) {
            (is_joined(all, results, i, value) ? path_line : path_move)(
                out, plot_x(chart, time_of(all, one)), plot_y(chart, bucket_value(one, value)));
        }
    }
    path_end(out);
    const size_t marking_step = count <= MOST_MARKED_POINTS ? 1 : count / MARKS_ON_A_LONG_LINE;
    path_begin(out, "solid");
    for (size_t i = 0; i < count; i++) {
        const bucket *one = &results->buckets.items[i];
        const bool is_lone =
            !is_joined(all, results, i, value) && !is_joined(all, results, i + 1, value);
        if (is_drawn(all, one, value) && (is_lone || i % marking_step == 0)) {
            path_marker(out, (marker)rank, plot_x(chart, time_of(all, one)),
                        plot_y(chart, bucket_value(one, value)));
        }
    }
    path_end(out);
}

static void draw_chart(const drawing *all, size_t value)
{
    page *out = all->out;
    const top_keys *top = all->top;
    plot chart = {
        out, axis_padded(axis_over(top->end != NULL ? UNIT_TIME : UNIT_COUNT, all->times), 0.01),
        .x_title = top->end != NULL ? NULL : "The first result, the second, and so on"};
    page_print(out, "<figure class=\"results\"><h3>");
    page_name(out, top->values[value]->name);
    page_print(out, "</h3>\n");
    if (find_value_axis(all, value, &chart.y)) {
        plot_begin(&chart, "A line for the results of each key", FULL_WIDTH, CHART_HEIGHT);
        /* The heaviest key is on top, and all lines are over all spreads. */
        for (size_t layer = has_spreads(all) ? 0 : all->key_count; layer < 2 * all->key_count;
             layer++) {
            const size_t rank = all->key_count - 1 - layer % all->key_count;
            page_print(out, "<g class=\"%s\">", series_colour(rank));
            if (layer < all->key_count) {
                draw_spreads(all, &chart, series_of(all, rank), value);
            } else {
                draw_line(all, &chart, rank, value);
            }
            page_print(out, "</g>");
        }
        plot_end(&chart);
    }
    const int64_t undrawn = top->undrawn[value];
    if (undrawn > 0) {
        page_print(
            out,
            "<figcaption>In %s result%s it is NULL, or no number that can be drawn.</figcaption>",
            spell_count(undrawn).text, plural(undrawn));
    }
    page_print(out, "</figure>\n");
}

static void draw_legend(const drawing *all)
{
    legend_begin(all->out);
    page_print(all->out, "<li>");
    put_key_names(all->out, all->top);
    page_print(all->out, ":</li>\n");
    for (size_t rank = 0; rank < all->key_count; rank++) {
        page_print(all->out, "<li class=\"%s\">", series_colour(rank));
        legend_sign(all->out, "solid", (marker)rank);
        put_key(all->out, all->top->keys[rank]);
        page_print(all->out, "</li>\n");
    }
    legend_end(all->out);
}

static void tell_of_points(const drawing *all)
{
    page *out = all->out;
    const bool has_times = all->top->end != NULL;
    const int64_t width = series_width_ms(series_of(all, 0));
    if (!all->has_means) {
        page_print(out, "A point is one result%s.",
                   all->is_by_start                  ? ", at the start of its window"
                   : top_keys_have_windows(all->top) ? ", at the end of its window"
                                                     : "");
    } else if (has_times) {
        page_print(out, "Results lie too close to tell apart, so a point is their mean over %s.",
                   spell_duration(width).text);
    } else {
        page_print(out, "A point is the mean of %s results.", spell_count(width).text);
    }
    if (all->has_repeats) {
        page_print(out, " Of a window with several results, it is the last.");
    }
    if (has_spreads(all) && (all->has_means || all->has_repeats)) {
        page_print(out, " A pale bar runs from the least of them to the greatest.");
    }
    if (all->far_off_count > 0) {
        page_print(out, " %s point%s far off in time, and not drawn.",
                   spell_count(all->far_off_count).text,
                   all->far_off_count == 1 ? " lies" : "s lie");
    }
}

static void tell_of_keys(page *out, const top_keys *top, size_t shown)
{
    if (shown == top->key_count && !top->has_forgotten) {
        return;
    }
    page_print(out, "Of %s keys, these %zu have the largest total of ",
               top->has_forgotten ? "many" : spell_count((int64_t)top->key_count).text, shown);
    page_name(out, top->values[0]->name);
    page_print(out, ". ");
    bool may_lack_results = false;
    for (size_t i = 0; i < shown; i++) {
        may_lack_results |= top->keys[i]->may_lack_start;
    }
    if (may_lack_results) {
        page_print(out,
                   "There were too many to follow them all, so the order is an estimate, and a "
                   "key's early results may be missing. ");
    }
}

/* Such as those of a global window. */
static bool has_no_course(const top_keys *top, size_t key_count)
{
    for (size_t i = 0; i < key_count; i++) {
        if (top->keys[i]->result_count > 1) {
            return false;
        }
    }
    return top->end == NULL;
}

static void list_results(page *out, const top_keys *top, size_t key_count)
{
    page_print(out, "<h2>Results</h2>\n<p>");
    tell_of_keys(out, top, key_count);
    page_print(out, "</p>\n<div class=\"scroll\"><table>\n<tr><th class=\"words\">");
    put_key_names(out, top);
    page_print(out, "</th>");
    for (size_t value = 0; value < top->value_count; value++) {
        page_print(out, "<th>");
        page_name(out, top->values[value]->name);
        page_print(out, "</th>");
    }
    for (size_t rank = 0; rank < key_count; rank++) {
        page_print(out, "</tr>\n<tr><td class=\"words\">");
        put_key(out, top->keys[rank]);
        for (size_t value = 0; value < top->value_count; value++) {
            const double number = bucket_value(top->keys[rank]->results.buckets.items, value);
            page_print(out, "</td><td>%s", isnan(number) ? "–" : spell_real(number).text);
        }
        page_print(out, "</td>");
    }
    page_print(out, "</tr>\n</table></div>\n");
}

void draw_results(page *out, top_keys *top, bool are_sessions)
{
    const size_t listed = ori_min_size(top->key_count, LISTED_KEYS);
    if (listed == 0 || top->value_count == 0) {
        page_print(out, "<h2>Results</h2>\n<p>%s</p>\n",
                   top->result_count == 0 ? "There are none." : "They have no numbers to draw.");
        return;
    }
    if (has_no_course(top, listed)) {
        list_results(out, top, listed);
        return;
    }
    drawing all = {out, top, are_sessions, .key_count = ori_min_size(top->key_count, DRAWN_KEYS)};
    find_times(&all);
    widen_alike(&all, top);
    all.is_by_start = suits_starts(&all);
    find_times(&all);
    survey(&all);
    page_print(out, "<h2>Results %s</h2>\n<p>", top->end != NULL ? "over time" : "in turn");
    tell_of_keys(out, top, all.key_count);
    tell_of_points(&all);
    page_print(out, "</p>\n");
    if (top->has_keys) {
        draw_legend(&all);
    }
    for (size_t value = 0; value < top->value_count; value++) {
        draw_chart(&all, value);
    }
}
