/* The parts that charts are made of, in SVG. Their classes are those of style.c. */
#ifndef ORIEL_CLI_REPORT_PLOT_H
#define ORIEL_CLI_REPORT_PLOT_H

#include "report/axis.h"
#include "report/page.h"

enum {
    FULL_WIDTH = 980, /* in pixels, on a page that has the room */
    HALF_WIDTH = 476,
};

/* Enough for a number or a date in a wide font. */
static inline double label_width(const char *text)
{
    double width = 0;
    for (; *text != '\0'; text++) {
        width += strchr(",.: ", *text) != NULL ? 4 : *text == 'M' ? 10.5 : 7.7;
    }
    return width;
}

typedef struct plot {
    page *out;
    axis x;
    axis y;
    /* Optional, and all markup. */
    const char *x_title;
    const char *y_title;
    bool has_lanes; /* in place of a vertical axis */
} plot;

/* Places the axes, and draws them. `height` is that of the area within them. */
void plot_begin(plot *chart, const char *description, double width, double height);
void plot_end(plot *chart);

static inline double plot_x(const plot *chart, double value)
{
    return axis_place(&chart->x, value);
}

static inline double plot_y(const plot *chart, double value)
{
    return axis_place(&chart->y, value);
}

/* Between these two go the pieces of a path, which are in pixels. */
void path_begin(page *out, const char *classes);
void path_end(page *out);

void path_move(page *out, double x, double y);
void path_line(page *out, double x, double y);
void path_step(page *out, double x, double y); /* across, and then up or down */
void path_upright(page *out, double x, double from_y, double to_y);
void path_box(page *out, double x, double y, double width, double height);

/* Shapes tell things apart where colours do not. The first five are for solid paths. */
typedef enum marker {
    MARKER_CIRCLE,
    MARKER_SQUARE,
    MARKER_TRIANGLE,
    MARKER_DIAMOND,
    MARKER_WEDGE,
    MARKER_CROSS,
    MARKER_SMALL_CROSS,
    MARKER_DOT,
    MARKER_LINE,
    MARKER_AREA,
} marker;

void path_marker(page *out, marker shape, double x, double y);

enum {
    SERIES_COUNT = MARKER_CROSS /* each has a shape and a colour of its own */
};

/* A class. Those after the last share a grey. */
const char *series_colour(size_t index);

void legend_begin(page *out);
void legend_end(page *out);

/* Within an entry, before its words. */
void legend_sign(page *out, const char *classes, marker shape);

#endif
