#include "explain/state.h"

#include <inttypes.h>
#include <stdio.h>

#include "explain/waiting.h"
#include "words/terminal_text.h"

enum {
    MOST_LISTED_PARTITIONS = 32
};

static void print_unless_zero(int64_t count, const char *what)
{
    if (count > 0) {
        (void)fprintf(stderr, ", %" PRId64 " %s", count, what);
    }
}

void print_counts(graph_counts counts)
{
    (void)fprintf(stderr, "%" PRId64 " row%s read, %" PRId64 " result%s", counts.read,
                  plural(counts.read), counts.results, plural(counts.results));
    print_unless_zero(counts.late, "late");
    print_unless_zero(counts.rejected, "rejected");
    print_unless_zero(counts.filtered, "filtered");
    print_unless_zero(counts.outside, "outside every window");
}

static void print_partition(const partition_figures *p, bool is_holder, voice *speaker)
{
    print_message("  %s: %" PRId64 " row%s", p->name, p->rows, plural(p->rows));
    print_unless_zero(p->backlog, "more to read");
    print_unless_zero(p->held_rows, "held back by --max-jump");
    if (!p->has_ended && p->watermark_ms != ORIEL_TIME_MIN) {
        (void)fprintf(stderr, ", watermark %s", voice_time(speaker, p->watermark_ms).text);
    }
    (void)fprintf(stderr, "%s%s\n",
                  p->has_ended  ? ", ended"
                  : p->is_idle  ? ", idle"
                  : p->is_quiet ? ", quiet"
                                : "",
                  is_holder ? ", furthest behind" : "");
}

static void print_operator(const operator_figures *op, const partition_figures *holder,
                           voice *speaker)
{
    explanation why = {"", ""};
    if (op->waits_for_watermarks) {
        add_cause(&why, " ");
        describe_wait(&why, holder, op, speaker);
    }
    print_message("  %s: %" PRId64 " open window%s in %s.%s\n", op->name, op->open_windows,
                  plural(op->open_windows), spell_size(op->state_bytes).text, why.cause);
}

void print_state(const job_figures *figures, voice *speaker)
{
    (void)fputs("oriel: so far ", stderr);
    print_counts(figures->counts);
    (void)fputc('\n', stderr);
    const size_t count = figures->partitions.count;
    const partition_figures *holder = watermark_holder(figures);
    size_t unlisted = 0;
    for (size_t i = 0; i < count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        if (i < MOST_LISTED_PARTITIONS || p == holder) {
            print_partition(p, p == holder && count > 1 && !p->lacks_watermarks, speaker);
        } else {
            unlisted++;
        }
    }
    if (unlisted > 0) {
        (void)fprintf(stderr, "  and %zu more input%s\n", unlisted, plural((int64_t)unlisted));
    }
    for (size_t i = 0; i < figures->operators.count; i++) {
        print_operator(&figures->operators.items[i], holder, speaker);
    }
}
