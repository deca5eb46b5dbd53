#include "report/plot.h"

enum {
    EDGE = 8,
    RIGHT_MARGIN = 48, /* for half the last label */
    AXIS_MARGIN = 76,  /* the least for the labels of a vertical axis */
    LINE_HEIGHT = 15,
    TIME_SPACING = 92,
    Y_SPACING = 34,
};

static void put_label(page *out, const char *classes, double x, double y, const char *text)
{
    if (text != NULL && *text != '\0') {
        page_print(out, "<text class=\"%s\" x=\"%.0f\" y=\"%.0f\">%s</text>", classes, x, y, text);
    }
}

static void draw_x_axis(const plot *chart)
{
    page *out = chart->out;
    const double bottom = chart->y.from;
    tick ticks[MOST_TICKS];
    const double spacing = chart->x.unit == UNIT_TIME
                               ? TIME_SPACING
                               : label_width(spell_real(round(chart->x.span.high)).text) + 3 * EDGE;
    const size_t count = axis_ticks(&chart->x, spacing, ticks);
    path_begin(out, "grid");
    for (size_t i = 0; i < count; i++) {
        const double x = plot_x(chart, ticks[i].value);
        path_upright(out, x, chart->has_lanes ? chart->y.to : bottom, bottom + 5);
    }
    path_end(out);
    for (size_t i = 0; i < count; i++) {
        const double x = plot_x(chart, ticks[i].value);
        put_label(out, "middle", x, bottom + 2 + LINE_HEIGHT, ticks[i].label.text);
        put_label(out, "middle", x, bottom + 2 + 2 * LINE_HEIGHT, ticks[i].context.text);
    }
    put_label(out, "middle", (chart->x.from + chart->x.to) / 2, bottom + 3 + 2 * LINE_HEIGHT,
              chart->x_title);
    page_print(out, "<path class=\"frame\" d=\"M%.0f %.1fH%.0f\"/>\n", chart->x.from, bottom,
               chart->x.to);
}

static void draw_y_axis(const plot *chart)
{
    page *out = chart->out;
    tick ticks[MOST_TICKS];
    const size_t count = axis_ticks(&chart->y, Y_SPACING, ticks);
    for (size_t i = 0; i < count; i++) {
        const double y = plot_y(chart, ticks[i].value);
        page_print(out, "<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/>", chart->x.from, y,
                   chart->x.to);
        put_label(out, "end", chart->x.from - 6, y + 3, ticks[i].label.text);
        put_label(out, "end", chart->x.from - 6, y + 3 + LINE_HEIGHT, ticks[i].context.text);
    }
    put_label(out, "end", chart->x.from - 6, LINE_HEIGHT + 2, chart->y_title);
}

static double left_margin(const plot *chart)
{
    if (chart->has_lanes) {
        return RIGHT_MARGIN;
    }
    tick ticks[MOST_TICKS];
    const size_t count = axis_ticks(&chart->y, Y_SPACING, ticks);
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = fmax(widest,
                      fmax(label_width(ticks[i].label.text), label_width(ticks[i].context.text)));
    }
    return fmax(widest + EDGE, AXIS_MARGIN);
}

void plot_begin(plot *chart, const char *description, double width, double height)
{
    const double top = EDGE + (chart->y_title != NULL ? LINE_HEIGHT + EDGE : 4);
    chart->y.from = top + height;
    chart->y.to = top;
    chart->x.from = left_margin(chart);
    chart->x.to = width - RIGHT_MARGIN;
    page_print(chart->out,
               "<svg class=\"chart%s\" viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"%s\">\n",
               width > HALF_WIDTH ? " wide" : "", width, top + height + 2 * LINE_HEIGHT + EDGE,
               description);
    if (!chart->has_lanes) {
        draw_y_axis(chart);
    }
    draw_x_axis(chart);
}

void plot_end(plot *chart)
{
    page_print(chart->out, "</svg>\n");
}

void path_begin(page *out, const char *classes)
{
    page_print(out, "<path class=\"%s\" d=\"", classes);
}

void path_end(page *out)
{
    page_print(out, "\"/>\n");
}

void path_move(page *out, double x, double y)
{
    page_print(out, "M%.1f %.1f", x, y);
}

void path_line(page *out, double x, double y)
{
    page_print(out, "L%.1f %.1f", x, y);
}

void path_step(page *out, double x, double y)
{
    page_print(out, "H%.1fV%.1f", x, y);
}

void path_upright(page *out, double x, double from_y, double to_y)
{
    page_print(out, "M%.1f %.1fV%.1f", x, from_y, to_y);
}

void path_box(page *out, double x, double y, double width, double height)
{
    page_print(out, "M%.1f %.0fh%.1fv%.0fH%.1fz", x, y, width, height, x);
}

void path_marker(page *out, marker shape, double x, double y)
{
    static const char *const outlines[] = {
        [MARKER_CIRCLE] = "m-3.2 0a3.2 3.2 0 1 0 0-.1z",
        [MARKER_SQUARE] = "m-3-3h6v6h-6z",
        [MARKER_TRIANGLE] = "m0-4l4 7h-8z",
        [MARKER_DIAMOND] = "m0-4l4 4-4 4-4-4z",
        [MARKER_WEDGE] = "m0 4l4-7h-8z",
        [MARKER_CROSS] = "m-3-3l6 6m0-6l-6 6",
        [MARKER_SMALL_CROSS] = "m-1.5-1.5l3 3m0-3l-3 3",
        [MARKER_DOT] = "h0",
        [MARKER_LINE] = "m-12 0h24",
        [MARKER_AREA] = "m-12-6h24v12h-24z",
    };
    path_move(out, x, y);
    page_print(out, "%s", outlines[shape]);
}

const char *series_colour(size_t index)
{
    static const char *const classes[SERIES_COUNT] = {"c0", "c1", "c2", "c3", "c4"};
    return index < SERIES_COUNT ? classes[index] : "soft";
}

void legend_begin(page *out)
{
    page_print(out, "<ul class=\"legend\">\n");
}

void legend_end(page *out)
{
    page_print(out, "</ul>\n");
}

void legend_sign(page *out, const char *classes, marker shape)
{
    page_print(out, "<svg viewBox=\"0 0 26 12\" aria-hidden=\"true\">");
    path_begin(out, classes);
    path_marker(out, shape, 13, 6);
    if (shape < MARKER_CROSS) {
        page_print(out, "M1 5.2h8v1.6H1zM17 5.2h8v1.6h-8z"); /* a piece of its line */
    }
    page_print(out, "\"/></svg>");
}
