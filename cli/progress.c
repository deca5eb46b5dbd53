#include "progress.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/time_math.h"
#include "explain/waiting.h"

enum {
    SHORT_RUN_MS = 1000,
    USUAL_WIDTH = 80,
};

#define WIPE "\r\033[K"

/* A process has one terminal. The lock is for what is on it. */
static struct {
    pthread_mutex_t lock;
    bool is_shown;
    bool is_wanted;
    reading_meter meter;
    int64_t began_ms;
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

void progress_offer(listener *to)
{
    const char *terminal = getenv("TERM");
    line.is_wanted = isatty(STDERR_FILENO) && (terminal == NULL || strcmp(terminal, "dumb") != 0);
    if (line.is_wanted) {
        to->meter = &line.meter;
        to->make_way = progress_make_way;
    }
}

void progress_begin(void)
{
    line.meter.size = line.meter.read = 0;
    line.meter.has_no_end = false;
    line.began_ms = ori_steady_ms();
}

void progress_make_way(void)
{
    pthread_mutex_lock(&line.lock);
    if (line.is_shown) {
        (void)fputs(WIPE, stderr);
        line.is_shown = false;
    }
    pthread_mutex_unlock(&line.lock);
}

static int64_t newest_time(const job_figures *figures)
{
    int64_t newest_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        const time_course *course = &figures->partitions.items[i].course;
        newest_ms = course->has_rows ? ori_max(newest_ms, course->last_ms) : newest_ms;
    }
    return newest_ms;
}

/* What matters most comes first, since a narrow terminal cuts the rest. */
static void describe(explanation *text, const job_figures *figures, int64_t running_ms,
                     voice *speaker)
{
    const graph_counts *counts = &figures->counts;
    const int64_t size = line.meter.has_no_end || is_endless(figures) ? 0 : line.meter.size;
    const int64_t read = line.meter.read;
    add_cause(text, "oriel: ");
    if (read > 0 && read < size) {
        const double share = (double)read / (double)size;
        const int64_t left_s = (int64_t)((double)running_ms * (1 - share) / share / 1000) + 1;
        add_cause(text, "%d%%, %s left, ", (int)(100 * share), spell_about(left_s * 1000).text);
    }
    add_cause(text, "%s row%s, %s result%s", spell_count(counts->read).text, plural(counts->read),
              spell_count(counts->results).text, plural(counts->results));
    if (counts->late > 0) {
        add_cause(text, ", %s late", spell_count(counts->late).text);
    }
    const int64_t time_ms = newest_time(figures);
    if (time_ms != ORIEL_TIME_MIN) {
        add_cause(text, ", at %s",
                  voice_time(speaker, time_ms - ori_floor_mod(time_ms, 1000)).text);
    }
}

int64_t progress_show(const job_figures *figures, int64_t now_ms, voice *speaker)
{
    const int64_t running_ms = now_ms - line.began_ms;
    /* Nor does it write over the prompt of a shell that has it in the background. */
    const pid_t foreground = line.is_wanted ? tcgetpgrp(STDERR_FILENO) : -1;
    if (!line.is_wanted || (foreground > 0 && foreground != getpgrp())) {
        return INT64_MAX;
    }
    if (running_ms < SHORT_RUN_MS) {
        return SHORT_RUN_MS - running_ms;
    }
    explanation text = {"", ""};
    describe(&text, figures, running_ms, speaker);
    struct winsize window = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int width = window.ws_col > 0 ? window.ws_col : USUAL_WIDTH;
    pthread_mutex_lock(&line.lock);
    (void)fprintf(stderr, "\r%.*s\033[K", width - 1, text.cause);
    line.is_shown = true;
    pthread_mutex_unlock(&line.lock);
    return INT64_MAX;
}
