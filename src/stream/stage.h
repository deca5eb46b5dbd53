/*
 * The inside of the graph: a stage, and the way chunks go from one stage to the next.
 *
 * A stage has two halves, either of which may be missing. `push` keeps no state, so any thread may
 * run it on any chunk, and it calls the next stage's straight away: that is a chain. `take` gets
 * every chunk in order, on the driving thread, and its outputs start new chains.
 *
 * A job numbers what its inputs give: a row has an even sequence number, and the watermark that
 * follows it the next. All that they cause bears their number, so numbers never fall in a stream.
 */
#ifndef ORIEL_STREAM_STAGE_H
#define ORIEL_STREAM_STAGE_H

#include "base/error.h"
#include "stream/graph.h"
#include "stream/parcel.h"
#include "stream/stop.h"
#include "stream/threads/crew.h"
#include "window/definition.h"

typedef struct stage stage;
struct operator_figures;

/* A watermark of this time says that an active stream has gone idle, or an idle one active. */
#define IDLENESS_CHANGES ORIEL_TIME_MIN

enum {
    /* Watermarks that follow the clock move on this often in a quiet job: Flink's default period.
     */
    CLOCK_PERIOD_MS = 200
};

typedef ORI_ARRAY(oriel_watermark) watermark_array;

/* Each thread counts on a cache line of its own. */
typedef struct tally {
    int64_t rows;
    char apart[CACHE_LINE - sizeof(int64_t)];
} tally;

struct stream {
    stage *maker;
    size_t column_count;
    stage *readers;
    bool has_distinct_sequences; /* no two of its rows and watermarks share a number */
    bool needs_watermarks;       /* if not, a stage may leave them out */
    bool has_parallel_work;
    struct conveyor *conveyor; /* if it starts a chain that other threads run */
    tally *tallies;
    _Atomic int64_t shown_rows;
};

/* One chunk's way down a chain. */
typedef struct trip {
    size_t thread;
    /* For what the chain's ends are to take. If it is NULL, they take it at once. */
    parcel *parcel;
    /* In a rehearsal, a stage refuses the rows that it would refuse, and keeps, counts and writes
     * none. They are marked here, by sequence number. Otherwise this is NULL. */
    bool *refused;
} trip;

/* What each thread has for a stage's `push`. The stage's own struct for that starts with one. */
typedef struct stage_room {
    memory mem;
    watermark_array watermarks;
    watermark_array piece_watermarks; /* for going on after a bad row */
    vector *piece_columns;
} stage_room;

/* A stage's counters, as its `report` finds them, and as any thread may read them. */
#define STAGE_COUNTERS(integer) \
    struct {                    \
        integer rows_in;        \
        integer late_rows;      \
        integer outside_rows;   \
        integer open_windows;   \
        integer state_bytes;    \
        integer watermark_ms;   \
    }
typedef STAGE_COUNTERS(int64_t) stage_report;

/* All functions are optional, but one of `push` and `take` is there if the stage has an input. */
typedef struct stage_ops {
    size_t size;      /* of the struct that starts with the stage */
    size_t room_size; /* 0 for a bare stage_room */
    bool (*open_room)(stage *self, stage_room *room);
    void (*close_room)(stage *self, stage_room *room); /* even if it did not open */
    void (*release)(stage *self);

    /* With ORIEL_ERR_BAD_ROW, the rows and watermarks before err->row have been dealt with. */
    oriel_status (*push)(stage *self, const trip *way, const chunk *rows, oriel_error *err);
    /* The item is borrowed for the call, unless it has a home, which the stage may hold. */
    oriel_status (*take)(stage *self, parcel_item *item, oriel_error *err);
    /* Sends on all that it has taken. The stages before it have done so. */
    oriel_status (*drain)(stage *self, oriel_error *err);
    oriel_status (*flush)(stage *self, oriel_error *err);

    /* These run while the job is at rest. The first says whether it has sent anything. */
    oriel_status (*tick)(stage *self, bool *has_sent, oriel_error *err);
    /* The clock reading at which the stage next has work. */
    int64_t (*wake_time)(const stage *self);
    /* Starts from the rows and the watermark of the stage's input. */
    void (*report)(const stage *self, stage_report *out);
    void (*count)(const stage *self, graph_counts *counts);
    /* For an operator. The job may have failed. */
    void (*describe)(const stage *self, struct operator_figures *out);

    /* For a stage with state. Its name and shape must be the same where it is restored. */
    const char *name;
    void (*save)(const stage *self, wire_writer *out);
    /* Returns whether the shape is the same. If not, it may say why in the graph's error. */
    bool (*load)(stage *self, wire_reader *in);
    /* The same for state by key group, which is in sections of its own. */
    oriel_status (*save_sections)(stage *self, oriel_section_fn write, void *user,
                                  oriel_error *err);
    /* For checkpoints: all the sections at once, unsealed, into `section_count` writers. */
    oriel_status (*capture_sections)(stage *self, wire_writer *sections, oriel_error *err);
    size_t (*section_count)(const stage *self);
    oriel_status (*load_sections)(stage *self, oriel_text *rest, oriel_error *err);
} stage_ops;

struct stage {
    const stage_ops *ops;
    graph *job;
    stream *input; /* NULL for one that gets its rows in another way */
    stream *outputs;
    size_t output_count;
    struct operator_face *face; /* NULL unless it is an operator */
    bool is_parallel;           /* its `push` is worth other threads */
    bool reads_watermarks;
    bool has_failed;
    stage *next_reader; /* of the same stream */
    stage *previous;    /* in the order of creation, so upstream comes first */
    stage *next;
    stage_room **rooms;
    STAGE_COUNTERS(_Atomic int64_t) shown;
};

struct graph {
    memory mem;
    arena store;       /* of all that has a fixed size and that the driving thread made */
    oriel_error error; /* the first */
    oriel_job_options options;
    size_t round_chunks; /* the most that the inputs give before the job comes to rest */
    crew *team;          /* NULL with one thread, and unless the job is running */
    parcel_pool parcels;
    struct reading *reading;
    stage *first_stage;
    stage *last_stage;
    reject_sink rejects;
    int64_t rejected_rows;
    struct checkpoints *checkpoints; /* NULL if it keeps none, and has no participant */
    bool has_unsaved_work;           /* it has read or written since its last checkpoint */
    stop_request stop;
    struct onlooker *onlookers;

    bool has_started;
    bool has_ticked;
    bool has_ended;
    bool is_cut_short;
    bool is_failing;
    bool has_waited; /* for input, so someone may be waiting for its results */
    bool uses_clock;
    bool times_sinks;
    int64_t now_ms; /* stands still between two rests */
    /* A clock for idleness, which leaves out what a round takes beyond its usual time. */
    int64_t patience_ms;
    int64_t patience_in_sinks_ms; /* how much of that went on sinks */
    int64_t round_in_sinks_ms;    /* 0 unless `times_sinks` */
    int64_t rested_at_ms;
    int64_t flushed_at_ms;
    int64_t next_sequence;
};

/* It never goes back. */
static inline int64_t ori_read_clock(const graph *job)
{
    int64_t reading_ms = job->options.clock(job->options.user);
    return reading_ms > job->now_ms ? reading_ms : job->now_ms;
}

/* For lengths of time: the system's clock may be set, and this one is not. */
int64_t ori_read_steady_clock(const graph *job);

/* Takes a pair of sequence numbers for what is not a row, and gives the second. */
static inline int64_t ori_number_event(graph *job)
{
    job->next_sequence += 2;
    return job->next_sequence - 1;
}

/* Whether the chain that runs this stage goes on to its readers. */
static inline bool ori_stage_is_chained(const stage *self)
{
    return self->ops->push != NULL && self->ops->take == NULL;
}

/* Readies a graph that is built, but for its inputs. False if it has failed. */
bool ori_graph_prepare(graph *job);

/* Flushes every sink, whatever fails, and keeps the first failure, which may be `status`. */
oriel_status ori_graph_flush(graph *job, oriel_status status, oriel_error *err);

/* Ends the other threads. */
void ori_graph_dismiss_crew(graph *job);

/* Records that building ran out of memory, and returns NULL. */
void *ori_graph_out_of_memory(graph *job);

/* Whether more can be built. Asking once the graph has started is a mistake. */
bool ori_graph_is_open(graph *job);

/* Zeros that live as long as the graph, or NULL after that has failed. */
void *ori_graph_alloc(graph *job, size_t size);

/*
 * A zeroed stage that reads `input`, or NULL if the graph has failed. Its outputs have this many
 * columns, and distinct sequence numbers if the stage only has a `push` and its input has them.
 */
void *ori_stage_new(stream *input, const stage_ops *ops, size_t output_count, size_t column_count);
void *ori_first_stage_new(graph *job, const stage_ops *ops, size_t output_count,
                          size_t column_count);

/* From a `push`: hands a chunk to every reader of the stream, and rejects the rows they refuse. */
oriel_status ori_stream_push(const stream *from, const trip *way, const chunk *rows,
                             oriel_error *err);

/* From any other place: starts a chain. `keeper` is NULL, or has the chunk's cells, lines and raw
 * rows, which are then not copied. */
oriel_status ori_stream_send(stream *from, const chunk *rows, parcel *keeper, oriel_error *err);

/* The same with the watermarks that were collected for the rows, of which it leaves none. */
static inline oriel_status ori_stream_send_marked(stream *from, chunk rows, watermark_array *marks,
                                                  parcel *keeper, oriel_error *err)
{
    rows.watermarks = marks->items;
    rows.watermark_count = marks->count;
    marks->count = 0;
    return ori_stream_send(from, &rows, keeper, err);
}

/* Ends a chain: the stage takes the chunk, now or when its turn comes. */
oriel_status ori_stage_hand_over(stage *self, const trip *way, const chunk *rows, oriel_error *err);

/* Runs a stage's `take`, or rejects the row of an item that is for no stage. */
oriel_status ori_deliver(graph *job, parcel_item *item, oriel_error *err);

/* Collects the row, whose reason is in `err`, or fails with its place put in front of that. */
oriel_status ori_graph_reject(graph *job, const chunk *rows, size_t row, oriel_error *err);

/* Puts the row's place in the input, if it has one, in front of the message. */
void ori_blame_row(const graph *job, const chunk *rows, size_t row, oriel_error *err);

/* Has the filter that makes `filtered` remember the newest time that it drops. Ask for that only
 * when no row is on its way to the filter. */
void ori_filter_watch_times(stream *filtered, size_t column);
int64_t ori_filter_newest_time(const stream *filtered);

/* A stored count that can be counted on from. */
static inline int64_t ori_load_counter(wire_reader *in)
{
    uint64_t count = ori_wire_count(in);
    return ori_wire_expect(in, count <= MOST_COUNTED_ROWS) ? (int64_t)count : 0;
}

/* Writes the first section of a snapshot, and leaves ori_frame_seal to the caller. */
void ori_graph_save_unkeyed(const graph *job, wire_writer *out);

/* Reads a snapshot into a graph that is prepared and has not run. */
oriel_status ori_graph_load(graph *job, oriel_text snapshot, oriel_error *err);

/* Makes the counters of a job at rest readable. */
void ori_graph_show_counters(graph *job);

/* Lets them look at a job at rest, and gives the clock reading at which one wants to again. */
int64_t ori_onlookers_tend(graph *job);

#endif
