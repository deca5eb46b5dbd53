/*
 * What stands behind <oriel/stream.h>: a graph, whose streams get schemas and keys here. A schema
 * is kept in a spec, which checks it and finds its columns.
 */
#ifndef ORIEL_STREAM_API_JOB_H
#define ORIEL_STREAM_API_JOB_H

#include "stream/stage.h"
#include "window/spec/builder.h"

/* Something that the job frees when its graph is gone. */
typedef struct belonging {
    void (*release)(void *self);
    void *self;
} belonging;

struct oriel_job {
    graph *graph;
    memory mem;
    arena store;
    ORI_ARRAY(belonging) belongings;
    struct api_source *sources; /* the first of a list */
    bool is_busy;
};

struct oriel_stream {
    oriel_job *job;
    stream *inner;
    const oriel_spec *shape; /* has its schema and its key */
    bool is_results;         /* of a window or a process function */
    struct api_source *source;
};

static inline schema ori_schema_of(const oriel_stream *one)
{
    return one->shape->def.input;
}

/* ---- Building. After a failure these return NULL or false, and the graph has it. ---- */

/* Whether more can be built. Accepts NULL. */
bool ori_job_is_open(oriel_job *job);

static inline bool ori_stream_is_open(const oriel_stream *one)
{
    return one != NULL && ori_job_is_open(one->job);
}

/* Whether the streams are all of one job, to which more can be added. */
bool ori_job_has_streams(oriel_stream *const *streams, size_t count);

/* For an open job. Records a mistake unless the condition holds. */
#define ori_job_require(job, condition, ...) \
    ((condition) || (ori_error_set(&(job)->graph->error, ORIEL_ERR_INVALID, 0, __VA_ARGS__), false))

/* Zeros that live as long as the job. `release` is optional, and is then given them. */
void *ori_api_alloc(oriel_job *job, size_t size, void (*release)(void *self));

/* A spec that the job owns. */
oriel_spec *ori_job_spec(oriel_job *job, schema rows);

/* Makes the spec's mistake, if it has one, the job's. */
bool ori_job_accepts(oriel_job *job, const oriel_spec *spec);

/* Accepts a NULL `inner` or `shape`. */
oriel_stream *ori_job_stream(oriel_job *job, stream *inner, const oriel_spec *shape);

/* The results of the spec's window or process function. Accepts a NULL `input`. */
oriel_stream *ori_job_operator(oriel_job *job, stream *input, const oriel_spec *spec);

/* The rule that the caller's timing gives for rows of this shape. */
bool ori_job_time_rule(oriel_job *job, oriel_spec *shape, const oriel_timing *timing,
                       time_rule *rule);

/* ---- Running ---- */

/* Starts the job, and a call that may run callbacks. After success, end it with ori_job_leave. */
oriel_status ori_job_enter(oriel_job *job, oriel_error *err);

static inline oriel_status ori_job_leave(oriel_job *job, oriel_status status)
{
    job->is_busy = false;
    return status;
}

/* Ends the partitions that are pushed into and still open. */
oriel_status ori_end_pushed_sources(oriel_job *job, oriel_error *err);

#endif
