/*
 * A union has a port on each of its inputs, which holds a round's chunks. When the round ends, all
 * that its rows have caused is there, so merging by sequence number gives one order on any threads.
 */
#include "stream/combiner.h"
#include "stream/merging.h"
#include "stream/weave.h"

typedef struct port {
    stage stage;
    timer place; /* at the sequence number of its next row or watermark */
    size_t index;
    origins kept;
    ORI_ARRAY(parcel_item *) held;
    size_t next_item;
    chunk_cursor next; /* in that item */
} port;

typedef struct union_stage {
    stage stage;
    port **ports;
    timer_queue order; /* of the ports that have more */
    combiner watermarks;
    weaver rows;
    watermark_array marks;
} union_stage;

/* ---- Ports ---- */

static oriel_status port_push(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    const chunk bare = ori_with_origins(rows, ((const port *)self)->kept);
    return ori_stage_hand_over(self, way, &bare, err);
}

static oriel_status port_take(stage *self, parcel_item *item, oriel_error *err)
{
    if (ori_parcel_hold(item->home) == NULL) {
        parcel *home = ori_parcel_new(&self->job->parcels);
        item = home == NULL ? NULL : ori_parcel_add(home, &item->rows, NULL);
    }
    return item != NULL && ori_array_push(&self->job->mem, &((port *)self)->held, item)
               ? ORIEL_OK
               : ori_fail_nomem(err);
}

static void port_release(stage *self)
{
    ori_array_free(&self->job->mem, &((port *)self)->held);
}

/* Moves past the chunks that are used up. False if nothing is left. */
static bool find_next(port *p, int64_t *sequence)
{
    for (; p->next_item < p->held.count; p->next_item++, p->next = (chunk_cursor){0}) {
        const chunk *rows = &p->held.items[p->next_item]->rows;
        if (!ori_cursor_is_at_end(p->next, rows)) {
            *sequence = ori_cursor_sequence(p->next, rows);
            return true;
        }
    }
    return false;
}

static bool was_given_first(const timer *a, const timer *b)
{
    return ORI_CONTAINER(a, const port, place)->index < ORI_CONTAINER(b, const port, place)->index;
}

/* ---- Merging ---- */

static oriel_status send_merged(union_stage *u, oriel_error *err)
{
    return ori_stream_send_marked(u->stage.outputs, ori_weave_take(&u->rows), &u->marks, NULL, err);
}

static bool merge_next(union_stage *u, port *p)
{
    const chunk *rows = &p->held.items[p->next_item]->rows;
    const oriel_watermark *mark = ori_cursor_mark(p->next, rows);
    if (mark == NULL) {
        ori_weave_run(&u->rows, rows, p->next.row++, 1);
        return true;
    }
    p->next.mark++;
    const combiner_news news = ori_combine_mark(&u->watermarks, p->index, mark->time_ms);
    return ori_add_news(&u->marks, &u->stage.job->mem, news, u->rows.row_count, mark->sequence);
}

static oriel_status merge_ports(union_stage *u, oriel_error *err)
{
    memory *mem = &u->stage.job->mem;
    int64_t sequence;
    for (size_t i = 0; i < u->watermarks.count; i++) {
        port *p = u->ports[i];
        if (find_next(p, &sequence) && !ori_timer_add(&u->order, mem, &p->place, sequence)) {
            return ori_fail_nomem(err);
        }
    }
    for (timer *first; (first = ori_timer_due(&u->order, ORIEL_TIME_MAX)) != NULL;) {
        port *p = ORI_CONTAINER(first, port, place);
        if (!merge_next(u, p)) {
            return ori_fail_nomem(err);
        }
        if (u->rows.row_count == CHUNK_ROWS || u->marks.count >= CHUNK_ROWS) {
            ORI_TRY(send_merged(u, err));
        }
        if (find_next(p, &sequence)) {
            ori_timer_move(&u->order, first, sequence);
        } else {
            ori_timer_remove(&u->order, mem, first);
        }
    }
    return send_merged(u, err);
}

/* After a failure some inputs may lack rows, and what is left would not be in order. */
static oriel_status union_drain(stage *self, oriel_error *err)
{
    union_stage *u = (union_stage *)self;
    ORI_TRY(self->job->is_failing ? ORIEL_OK : merge_ports(u, err));
    for (size_t i = 0; i < u->watermarks.count; i++) {
        port *p = u->ports[i];
        for (; p->held.count > 0; p->held.count--) {
            ori_parcel_release(p->held.items[p->held.count - 1]->home);
        }
        p->next_item = 0;
    }
    return ORIEL_OK;
}

static void union_report(const stage *self, stage_report *out)
{
    const union_stage *u = (const union_stage *)self;
    out->watermark_ms = u->watermarks.watermark_ms;
    for (size_t i = 0; i < u->watermarks.count; i++) {
        out->rows_in += u->ports[i]->stage.shown.rows_in;
    }
}

static void union_save(const stage *self, wire_writer *out)
{
    ori_combiner_save(&((const union_stage *)self)->watermarks, out);
}

static bool union_load(stage *self, wire_reader *in)
{
    combiner *watermarks = &((union_stage *)self)->watermarks;
    return ori_combiner_load(watermarks, in, NULL, watermarks->count);
}

static void union_release(stage *self)
{
    union_stage *u = (union_stage *)self;
    ori_timer_queue_free(&u->order, &self->job->mem);
    ori_combiner_free(&u->watermarks, self->job);
    ori_weaver_free(&u->rows, &self->job->mem);
    ori_array_free(&self->job->mem, &u->marks);
}

stream *ori_stream_union(stream *const *inputs, size_t count, combining_rule rule, origins kept)
{
    static const stage_ops port_ops = {sizeof(port), .release = port_release, .push = port_push,
                                       .take = port_take};
    static const stage_ops ops = {
        sizeof(union_stage), .release = union_release, .drain = union_drain, .report = union_report,
        .name = "union",     .save = union_save,       .load = union_load,
    };
    if (inputs[0] == NULL) {
        return NULL;
    }
    graph *job = inputs[0]->maker->job;
    port **ports = ori_graph_alloc(job, count * sizeof(port *));
    for (size_t i = 0; i < count; i++) {
        if (ports == NULL || (ports[i] = ori_stage_new(inputs[i], &port_ops, 0, 0)) == NULL) {
            return NULL;
        }
        ports[i]->index = i;
        ports[i]->kept = kept;
        ports[i]->stage.reads_watermarks = true;
    }
    union_stage *u = ori_first_stage_new(job, &ops, 1, inputs[0]->column_count);
    if (u == NULL) {
        return NULL;
    }
    u->ports = ports;
    u->order.comes_first = was_given_first;
    return ori_combiner_init(&u->watermarks, job, rule, count) &&
                   ori_weaver_init(&u->rows, &job->mem, inputs[0]->column_count)
               ? u->stage.outputs
               : ori_graph_out_of_memory(job);
}
