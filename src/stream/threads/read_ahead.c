/*
 * A ring of slots, one for each block under way. A task is for no slot in particular: whichever
 * cuts the next block fills the next slot.
 */
#include "stream/threads/read_ahead.h"

#include "stream/threads/lock.h"

typedef struct slot {
    task task;
    read_ahead *ahead;
    parcel *parcel;
    source_event event;
    atomic_bool is_done;
    oriel_status status; /* of what follows the items */
    oriel_error *error;  /* in the parcel; NULL without memory */
} slot;

typedef struct hand {
    void *state;
    atomic_bool is_busy;
} hand;

struct read_ahead {
    graph *job;
    const source *from;
    parsed_fn on_parsed;
    void *user;

    pthread_mutex_t cutting; /* guards the source's `cut` and the next four */
    int64_t reserved_rows;
    size_t cut_count;
    bool has_stopped; /* the last cut gave no block, so the tasks after it cut none */
    hand *hands;
    atomic_size_t preferred_hands; /* each has memory of its own, so few blocks share few hands */

    size_t posted_count;
    size_t read_count;
    size_t blocks_in_a_row; /* of the slots that were read last */
    slot *current;
    size_t capacity;
    slot slots[];
};

static hand *take_hand(read_ahead *ahead, size_t thread)
{
    size_t index = thread % atomic_load(&ahead->preferred_hands);
    while (atomic_exchange(&ahead->hands[index].is_busy, true)) {
        index = (index + 1) % ahead->job->options.threads;
    }
    return &ahead->hands[index];
}

static oriel_status parse_block(const read_ahead *ahead, void *state, int64_t first_row,
                                const trip *way, oriel_error *err)
{
    const source *from = ahead->from;
    for (;;) {
        source_event event;
        chunk rows;
        ORI_TRY(from->blocks->parse(from->self, state, &event, &rows, err));
        if (event == SOURCE_END) {
            return ORIEL_OK;
        }
        const char *flaw = event == SOURCE_BAD_ROW ? err->message : NULL;
        ORI_TRY(ahead->on_parsed(ahead->user, way, rows, first_row, flaw, err));
        first_row += (int64_t)rows.row_count;
    }
}

static void read_block(task *self, size_t thread)
{
    read_ahead *ahead = ORI_CONTAINER(self, slot, task)->ahead;
    const source *from = ahead->from;
    oriel_error error;
    oriel_status status = ORIEL_OK;
    source_event event = SOURCE_PENDING;

    ori_lock(&ahead->cutting);
    slot *one = &ahead->slots[ahead->cut_count++ % ahead->capacity];
    hand *own = take_hand(ahead, thread);
    const int64_t first_row = ahead->reserved_rows;
    if (!ahead->has_stopped) {
        size_t most_rows = 0;
        status = from->blocks->cut(from->self, &own->state, &event, &most_rows, &error);
        ahead->reserved_rows += event == SOURCE_ROWS ? (int64_t)most_rows : 0;
        ahead->has_stopped = status != ORIEL_OK || event != SOURCE_ROWS;
    }
    pthread_mutex_unlock(&ahead->cutting);

    if (status == ORIEL_OK && event == SOURCE_ROWS) {
        status = parse_block(ahead, own->state, first_row, &(trip){thread, .parcel = one->parcel},
                             &error);
    }
    atomic_store(&own->is_busy, false);
    one->event = event;
    one->status = status;
    if (status != ORIEL_OK) {
        one->error = ori_arena_copy(&one->parcel->store, &one->parcel->mem, &error, sizeof error);
    }
    ori_crew_raise(ahead->job->team, DRIVING_THREAD, &one->is_done);
}

/* Twice the slots that are ever in use, because the task of a slot that has been read may still be
 * in the queue, for a later slot. */
static size_t capacity_for(const graph *job)
{
    return 2 * job->round_chunks + 2;
}

static size_t size_for(const graph *job)
{
    return sizeof(read_ahead) + capacity_for(job) * sizeof(slot) +
           job->options.threads * sizeof(hand);
}

read_ahead *ori_read_ahead_new(graph *job, const source *from, parsed_fn on_parsed, void *user)
{
    read_ahead *ahead = ori_alloc_zeroed(&job->mem, size_for(job));
    if (ahead == NULL) {
        return NULL;
    }
    *ahead = (read_ahead){.job = job,
                          .from = from,
                          .preferred_hands = 1,
                          .on_parsed = on_parsed,
                          .user = user,
                          .cutting = PTHREAD_MUTEX_INITIALIZER,
                          .hands = (hand *)(ahead->slots + capacity_for(job)),
                          .capacity = capacity_for(job)};
    for (size_t i = 0; i < ahead->capacity; i++) {
        ahead->slots[i].task.run = read_block;
        ahead->slots[i].ahead = ahead;
    }
    return ahead;
}

void ori_read_ahead_free(read_ahead *ahead)
{
    if (ahead != NULL) {
        ori_parcel_release(ahead->current == NULL ? NULL : ahead->current->parcel);
        pthread_mutex_destroy(&ahead->cutting);
        ori_free(&ahead->job->mem, ahead, size_for(ahead->job));
    }
}

/* The next slot, ready for its task; NULL without memory. */
static slot *open_slot(read_ahead *ahead)
{
    slot *one = &ahead->slots[ahead->posted_count % ahead->capacity];
    one->parcel = ori_parcel_new(&ahead->job->parcels);
    ahead->posted_count += one->parcel != NULL;
    return one->parcel == NULL ? NULL : one;
}

static void await_slot(read_ahead *ahead)
{
    if (ahead->current != NULL) {
        ori_parcel_release(ahead->current->parcel);
    }
    ahead->current = &ahead->slots[ahead->read_count++ % ahead->capacity];
    ori_crew_await(ahead->job->team, DRIVING_THREAD, &ahead->current->is_done);
}

/* A cut that found nothing some time ago says nothing of now, so this thread makes a new one. */
static bool cut_afresh(read_ahead *ahead)
{
    slot *one = open_slot(ahead);
    if (one != NULL) {
        ahead->has_stopped = false;
        read_block(&one->task, DRIVING_THREAD);
    }
    return one != NULL;
}

static bool post_up_to(read_ahead *ahead, size_t depth)
{
    while (ahead->posted_count - ahead->read_count < depth) {
        slot *one = open_slot(ahead);
        if (one == NULL) {
            return false;
        }
        ori_crew_post(ahead->job->team, &one->task, NEEDED_LATER);
    }
    return true;
}

static oriel_status current_failure(const read_ahead *ahead, oriel_error *err)
{
    const slot *one = ahead->current;
    if (one == NULL || one->status == ORIEL_OK) {
        return ORIEL_OK;
    }
    if (one->error == NULL) {
        return ori_fail_nomem(err);
    }
    *err = *one->error;
    return one->status;
}

oriel_status ori_read_ahead_next(read_ahead *ahead, size_t depth, source_event *event,
                                 parcel **block, oriel_error *err)
{
    if (depth > 0) {
        atomic_store(&ahead->preferred_hands, ori_min_size(depth, ahead->job->options.threads));
    }
    for (;;) {
        ORI_TRY(current_failure(ahead, err));
        /* A live input that gives a block at a time wakes no other thread. */
        if (ahead->blocks_in_a_row > 1 && !post_up_to(ahead, depth)) {
            return ori_fail_nomem(err);
        }
        bool is_fresh = ahead->posted_count == ahead->read_count;
        if (is_fresh && !cut_afresh(ahead)) {
            return ori_fail_nomem(err);
        }
        await_slot(ahead);
        *event = ahead->current->event;
        *block = ahead->current->parcel;
        ahead->blocks_in_a_row = *event == SOURCE_ROWS ? ahead->blocks_in_a_row + 1 : 0;
        if (*event == SOURCE_ROWS) {
            return ORIEL_OK;
        }
        if (is_fresh) {
            return current_failure(ahead, err);
        }
    }
}

bool ori_read_ahead_is_still(const read_ahead *ahead)
{
    return ahead->posted_count == ahead->read_count &&
           (ahead->current == NULL || ahead->current->status == ORIEL_OK);
}
