#include "stream/figures.h"

#include <string.h>

#include "base/text.h"
#include "stream/checkpoint/checkpoints.h"
#include "stream/input/feed.h"
#include "stream/onlookers.h"

enum {
    POSTING_PERIOD_MS = 100
};

static const char *keep_name(job_figures *figures, const char *name)
{
    return ori_arena_string(&figures->names, &figures->mem, ori_text_of(name));
}

static partition_figures figures_of(const partition *p, const char *name)
{
    const time_rule *time = &p->feed->options.time;
    const replay *again = &p->source.again;
    return (partition_figures){
        .name = name,
        .rows = p->shown_rows,
        .watermark_ms = p->shown_watermark_ms,
        .backlog = again->backlog == NULL ? -1 : again->backlog(again->self, &p->taken),
        .is_quiet = p->is_quiet,
        .is_idle = p->shows_idle,
        .has_ended = p->shows_end,
        .lacks_watermarks = time->source == TIME_COLUMN && !time->has_delay && time->on_row == NULL,
        .time = *time,
        .course = p->course,
        .held_rows = (int64_t)ori_guard_held_rows(&p->guard),
        .lone_rows = p->lone_rows,
        .is_endless = p->source.is_endless,
        .counts_offsets = p->source.counts_offsets,
    };
}

static bool read_partitions(const graph *job, job_figures *figures)
{
    const size_t count = job->reading->partitions.count;
    if (!ori_array_reserve(&figures->mem, &figures->partitions, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const partition *p = job->reading->partitions.items[i];
        partition_figures *out = &figures->partitions.items[i];
        const bool is_new = i == figures->partitions.count;
        const char *name = is_new ? keep_name(figures, p->source.name) : out->name;
        if (name == NULL) {
            return false;
        }
        *out = figures_of(p, name);
        figures->partitions.count += is_new;
    }
    return true;
}

static bool read_operators(const graph *job, job_figures *figures)
{
    size_t index = 0;
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->describe == NULL) {
            continue;
        }
        if (!ori_array_reserve(&figures->mem, &figures->operators, index + 1)) {
            return false;
        }
        operator_figures found;
        one->ops->describe(one, &found);
        const bool is_new = index == figures->operators.count;
        found.name = is_new ? keep_name(figures, found.name) : figures->operators.items[index].name;
        if (found.name == NULL) {
            return false;
        }
        figures->operators.items[index++] = found;
        figures->operators.count += is_new;
    }
    return true;
}

bool ori_figures_read(const graph *job, job_figures *figures)
{
    if (!job->has_started) {
        return true;
    }
    const checkpoints *kept = ori_checkpoints_of(job);
    figures->counts = ori_graph_counts(job);
    figures->checkpoints = ori_checkpoint_stats(job);
    figures->capture_bytes = kept == NULL ? 0 : ori_capture_size(&kept->state);
    return read_partitions(job, figures) && read_operators(job, figures);
}

void ori_figures_free(job_figures *figures)
{
    ori_array_free(&figures->mem, &figures->partitions);
    ori_array_free(&figures->mem, &figures->operators);
    ori_arena_free(&figures->names, &figures->mem);
    *figures = (job_figures){0};
}

/* ---- Posting ---- */

typedef struct poster {
    figure_posting to;
    int64_t due_ms; /* on the steady clock */
} poster;

/* Without memory the board keeps what it has, and the job goes on. */
static void post(const graph *job, const figure_posting *to)
{
    figure_board *board = to->board;
    if (board->job_number != to->job_number) {
        ori_figures_free(&board->figures);
        board->job_number = to->job_number;
    }
    (void)ori_figures_read(job, &board->figures);
    if (to->count != NULL) {
        board->figures.counts = to->count(to->user);
    }
}

/* A rest_fn. */
static int64_t tend_board(void *user, const graph *job)
{
    poster *own = user;
    const int64_t now_ms = ori_read_steady_clock(job);
    if (now_ms < own->due_ms) {
        return own->due_ms - now_ms;
    }
    if (pthread_mutex_trylock(&own->to.board->lock) != 0) {
        return POSTING_PERIOD_MS;
    }
    post(job, &own->to);
    pthread_mutex_unlock(&own->to.board->lock);
    own->due_ms = now_ms + POSTING_PERIOD_MS;
    return INT64_MAX;
}

void ori_graph_post_figures(graph *job, figure_posting posting)
{
    poster *made = posting.board == NULL ? NULL : ori_graph_alloc(job, sizeof *made);
    if (made != NULL) {
        *made = (poster){posting, ORIEL_TIME_MIN};
        ori_graph_at_each_rest(job, tend_board, made);
    }
}
