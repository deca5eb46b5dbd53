#include "stream/onlookers.h"

#include "base/time_math.h"
#include "stream/face.h"
#include "stream/figures.h"
#include "stream/input/feed.h"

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
    while (one != NULL && one->face == NULL) {
        one = one->next;
    }
    return one == NULL ? NULL : one->outputs;
}

stream *ori_operator_rows(const stream *results)
{
    return results->maker->face->rows;
}

const definition *ori_stream_definition(const stream *results)
{
    return results->maker->face->def;
}

stream *ori_stream_late_rows(stream *results)
{
    if (results == NULL) {
        return NULL;
    }
    stage *maker = results->maker;
    maker->face->gives_late_rows = true;
    return &maker->outputs[maker->output_count - 1];
}

void ori_stream_name(stream *results, const char *name)
{
    results->maker->face->name = name;
}

const char *ori_operator_name(const stream *results)
{
    const char *name = results->maker->face->name;
    return name == NULL ? "window" : name;
}

const time_rule *ori_stream_time_rule(const stream *rows)
{
    const stage *maker = rows->maker;
    while (maker->input != NULL && maker->face == NULL) {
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
    operator_face *face = results->maker->face;
    face->note_miss = note;
    face->miss_user = user;
}
