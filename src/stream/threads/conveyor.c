#include "stream/threads/conveyor.h"

typedef struct load {
    task task;
    const stream *from;
    chunk rows;
    parcel *parcel; /* has what `keeper` lacks of the rows, and what the chain makes of them */
    parcel *keeper;
    atomic_bool is_done;
    oriel_status status;
    oriel_error error;
} load;

struct conveyor {
    graph *job;
    bool has_failed;
    size_t first;
    size_t count;
    size_t capacity;
    load loads[];
};

static void run_chain(task *self, size_t thread)
{
    load *one = ORI_CONTAINER(self, load, task);
    const trip way = {.thread = thread, .parcel = one->parcel};
    one->status = ori_stream_push(one->from, &way, &one->rows, &one->error);
    ori_crew_raise(one->from->maker->job->team, DRIVING_THREAD, &one->is_done);
}

conveyor *ori_conveyor_new(stream *from)
{
    graph *job = from->maker->job;
    conveyor *belt = ori_graph_alloc(job, sizeof *belt + job->round_chunks * sizeof(load));
    if (belt == NULL) {
        return NULL;
    }
    belt->job = job;
    belt->capacity = job->round_chunks;
    for (size_t i = 0; i < belt->capacity; i++) {
        belt->loads[i].task.run = run_chain;
        belt->loads[i].from = from;
    }
    return belt;
}

static oriel_status deliver_first(conveyor *belt, oriel_error *err)
{
    load *one = &belt->loads[belt->first];
    ori_crew_await(belt->job->team, DRIVING_THREAD, &one->is_done);
    ori_parcel_release(one->keeper);
    belt->has_failed = true;
    for (parcel_item *item = one->parcel->first; item != NULL; item = item->next) {
        ORI_TRY(ori_deliver(belt->job, item, err));
    }
    if (one->status != ORIEL_OK) {
        *err = one->error;
        return one->status;
    }
    belt->has_failed = false;
    ori_parcel_release(one->parcel);
    belt->first = (belt->first + 1) % belt->capacity;
    belt->count--;
    return ORIEL_OK;
}

static bool keep_rows(load *one, const chunk *rows)
{
    one->rows = *rows;
    if (one->keeper == NULL) {
        return ori_parcel_keep(one->parcel, &one->rows, NULL);
    }
    one->rows.column_count = 0;
    one->rows.lines = NULL;
    one->rows.raw_rows = NULL;
    if (!ori_parcel_keep(one->parcel, &one->rows, NULL)) {
        return false;
    }
    one->rows.columns = ori_arena_copy(&one->parcel->store, &one->parcel->mem, rows->columns,
                                       rows->column_count * sizeof(vector));
    one->rows.column_count = rows->column_count;
    one->rows.lines = rows->lines;
    one->rows.raw_rows = rows->raw_rows;
    return one->rows.columns != NULL;
}

oriel_status ori_conveyor_put(conveyor *belt, const chunk *rows, parcel *keeper, oriel_error *err)
{
    while (belt->count == belt->capacity ||
           (belt->count > 0 && atomic_load(&belt->loads[belt->first].is_done))) {
        ORI_TRY(deliver_first(belt, err));
    }
    load *one = &belt->loads[(belt->first + belt->count) % belt->capacity];
    one->parcel = ori_parcel_new(&belt->job->parcels);
    one->keeper = ori_parcel_hold(keeper);
    if (one->parcel == NULL || !keep_rows(one, rows)) {
        return ori_fail_nomem(err);
    }
    belt->count++;
    ori_crew_post(belt->job->team, &one->task, NEEDED_NOW);
    return ORIEL_OK;
}

oriel_status ori_conveyor_drain(conveyor *belt, oriel_error *err)
{
    while (belt != NULL && belt->count > 0 && !belt->has_failed) {
        ORI_TRY(deliver_first(belt, err));
    }
    return ORIEL_OK;
}
