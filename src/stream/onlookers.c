#include "stream/onlookers.h"

#include "base/time_math.h"
#include "stream/input/feed.h"
#include "stream/keyed/keyed.h"

typedef struct onlooker {
    rest_fn look;
    void *user;
    struct onlooker *next;
} onlooker;

void ori_graph_at_each_rest(graph *job, rest_fn look, void *user)
{
    onlooker *added = ori_graph_alloc(job, sizeof *added);
    if (added != NULL) {
        *added = (onlooker){look, user, job->onlookers};
        job->onlookers = added;
    }
}

int64_t ori_onlookers_tend(graph *job)
{
    int64_t sleep_ms = INT64_MAX;
    for (const onlooker *one = job->onlookers; one != NULL; one = one->next) {
        sleep_ms = ori_min(sleep_ms, one->look(one->user, job));
    }
    return sleep_ms == INT64_MAX ? ORIEL_TIME_MAX
                                 : ori_add_saturating(ori_read_clock(job), sleep_ms);
}

void ori_graph_wake(graph *job)
{
    ori_stop_request_ring(&job->stop);
}

stream *ori_next_operator(const graph *job, const stream *results)
{
    const stage *one = results == NULL ? job->first_stage : results->maker->next;
    while (one != NULL && one->ops->describe == NULL) {
        one = one->next;
    }
    return one == NULL ? NULL : one->outputs;
}

stream *ori_operator_rows(const stream *results)
{
    return results->maker->input;
}

const char *ori_operator_name(const stream *results)
{
    const char *name = ((const keyed_stage *)results->maker)->name;
    return name == NULL ? "window" : name;
}

const time_rule *ori_stream_time_rule(const stream *rows)
{
    const stage *maker = rows->maker;
    while (maker->input != NULL && maker->ops->describe == NULL) {
        maker = maker->input->maker;
    }
    const reading *all = maker->job->reading;
    for (size_t i = 0; i < all->feeds.count; i++) {
        if (&all->feeds.items[i]->stage == maker) {
            return &all->feeds.items[i]->options.time;
        }
    }
    return NULL;
}

void ori_operator_watch_misses(stream *results, miss_fn note, void *user)
{
    keyed_stage *k = (keyed_stage *)results->maker;
    k->note_miss = note;
    k->miss_user = user;
}
