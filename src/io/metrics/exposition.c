#include "io/metrics/exposition.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/time_math.h"

typedef enum unit {
    THINGS,
    MILLISECONDS, /* which are shown as seconds */
} unit;

typedef struct metric {
    const char *name; /* a counter's ends with _total */
    const char *help;
    unit unit;
} metric;

/* A value that a metric does not have now. A time is also this before there is a watermark. */
#define ABSENT ORIEL_TIME_MIN

ORI_PRINTF(2) static void say(wire_writer *out, const char *format, ...)
{
    char piece[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    ori_wire_put_raw(out, piece, strlen(piece));
}

static void introduce(wire_writer *out, const metric *m)
{
    const char *ending = strrchr(m->name, '_');
    const bool is_counter = ending != NULL && strcmp(ending, "_total") == 0;
    say(out, "# HELP oriel_%s %s\n", m->name, m->help);
    say(out, "# TYPE oriel_%s %s\n", m->name, is_counter ? "counter" : "gauge");
}

static void say_value(wire_writer *out, const metric *m, int64_t value)
{
    if (m->unit == THINGS) {
        say(out, " %" PRId64 "\n", value);
    } else if (value == ORIEL_TIME_MAX) {
        say(out, " +Inf\n");
    } else {
        const int64_t size = value < 0 ? -value : value;
        say(out, " %s%" PRId64 ".%03" PRId64 "\n", value < 0 ? "-" : "", size / 1000, size % 1000);
    }
}

/* A label must be UTF-8, so other bytes are spelled as in messages, and then escaped. */
static void say_label(wire_writer *out, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        const size_t length = ori_printable_length((oriel_text){text, left});
        if (*text == '\n' || *text == '"' || *text == '\\') {
            say(out, "\\%c", *text == '\n' ? 'n' : *text);
        } else if (length == 0) {
            say(out, "\\\\x%02x", (unsigned char)*text);
        } else {
            ori_wire_put_raw(out, text, length);
        }
        text += ori_max_size(length, 1);
        left -= ori_max_size(length, 1);
    }
}

static void expose_one(wire_writer *out, metric m, int64_t value)
{
    introduce(out, &m);
    say(out, "oriel_%s", m.name);
    say_value(out, &m, value);
}

/* The number tells apart those that have the same name. */
static void expose_member(wire_writer *out, const metric *m, const char *kind, size_t number,
                          const char *name, int64_t value)
{
    if (value != ABSENT) {
        say(out, "oriel_%s{%s=\"%zu\",name=\"", m->name, kind, number);
        say_label(out, name);
        say(out, "\"}");
        say_value(out, m, value);
    }
}

static void expose_counts(wire_writer *out, const graph_counts *counts)
{
    expose_one(out, (metric){"read_rows_total", "Rows read, good and bad.", THINGS}, counts->read);
    expose_one(out, (metric){"results_total", "Results made.", THINGS}, counts->results);
    expose_one(out, (metric){"late_rows_total", "Rows that came too late to count.", THINGS},
               counts->late);
    expose_one(out, (metric){"rejected_rows_total", "Bad rows that were set aside.", THINGS},
               counts->rejected);
    expose_one(out, (metric){"filtered_rows_total", "Rows that a filter dropped.", THINGS},
               counts->filtered);
    expose_one(out, (metric){"outside_rows_total", "Rows that fell between windows.", THINGS},
               counts->outside);
}

static int64_t lag_of(const partition_figures *p, int64_t now_ms)
{
    return p->watermark_ms == ORIEL_TIME_MIN || p->watermark_ms == ORIEL_TIME_MAX
               ? ABSENT
               : ori_subtract_saturating(now_ms, p->watermark_ms);
}

static void expose_partitions(wire_writer *out, const job_figures *figures, int64_t now_ms)
{
    static const metric metrics[] = {
        {"partition_read_rows_total", "Rows read from the partition.", THINGS},
        {"partition_watermark_seconds", "The partition's watermark, since 1970.", MILLISECONDS},
        {"partition_lag_seconds", "The clock less the partition's watermark.", MILLISECONDS},
        {"partition_backlog_records", "Records that are there to be read.", THINGS},
        {"partition_idle", "1 if the watermark does not wait for the partition.", THINGS},
    };
    for (size_t m = 0; m < ORI_COUNT(metrics); m++) {
        introduce(out, &metrics[m]);
        for (size_t i = 0; i < figures->partitions.count; i++) {
            const partition_figures *p = &figures->partitions.items[i];
            const int64_t values[ORI_COUNT(metrics)] = {p->rows, p->watermark_ms, lag_of(p, now_ms),
                                                        p->backlog < 0 ? ABSENT : p->backlog,
                                                        p->is_idle};
            expose_member(out, &metrics[m], "partition", i, p->name, values[m]);
        }
    }
}

static void expose_operators(wire_writer *out, const job_figures *figures)
{
    static const metric metrics[] = {
        {"operator_open_windows", "Windows that the operator holds.", THINGS},
        {"operator_state_bytes", "Memory that the operator holds.", THINGS},
        {"operator_watermark_seconds", "The operator's watermark, since 1970.", MILLISECONDS},
    };
    for (size_t m = 0; m < ORI_COUNT(metrics); m++) {
        introduce(out, &metrics[m]);
        for (size_t i = 0; i < figures->operators.count; i++) {
            const operator_figures *op = &figures->operators.items[i];
            const int64_t values[ORI_COUNT(metrics)] = {op->open_windows, (int64_t)op->state_bytes,
                                                        op->watermark_ms};
            expose_member(out, &metrics[m], "operator", i, op->name, values[m]);
        }
    }
}

static void expose_checkpoints(wire_writer *out, const checkpoint_stats *last, int64_t now_ms)
{
    expose_one(out, (metric){"checkpoint_number", "The newest complete checkpoint.", THINGS},
               last->number);
    expose_one(out, (metric){"checkpoint_age_seconds", "Time since it was complete.", MILLISECONDS},
               ori_max(now_ms - last->completed_at_ms, 0));
    expose_one(out, (metric){"checkpoint_unsaved", "1 if work was done that it lacks.", THINGS},
               last->has_unsaved_work);
    if (last->number != last->resumed_from) {
        expose_one(out, (metric){"checkpoint_duration_seconds", "Time that it took.", MILLISECONDS},
                   last->duration_ms);
        expose_one(out, (metric){"checkpoint_size_bytes", "The size of its file.", THINGS},
                   (int64_t)last->size);
    }
}

void ori_expose_figures(const figure_board *board, const budget *limit, int64_t now_ms,
                        wire_writer *out)
{
    expose_one(out, (metric){"job_number", "Which job runs, from 1; 0 before the first.", THINGS},
               board->job_number);
    if (limit != NULL) {
        expose_one(out, (metric){"memory_limit_bytes", "The memory limit.", THINGS},
                   (int64_t)limit->limit);
        expose_one(out, (metric){"memory_used_bytes", "Memory that counts against it.", THINGS},
                   (int64_t)limit->used);
    }
    /* Zeros before a resumed job's counts would read as a burst of rows. */
    if (board->job_number == 0) {
        return;
    }
    const job_figures *figures = &board->figures;
    expose_counts(out, &figures->counts);
    expose_partitions(out, figures, now_ms);
    expose_operators(out, figures);
    if (figures->checkpoints.number > 0) {
        expose_checkpoints(out, &figures->checkpoints, now_ms);
    }
}
