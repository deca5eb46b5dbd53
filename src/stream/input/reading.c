#include <errno.h>
#include <limits.h>

#include "stream/input/express.h"
#include "stream/input/input.h"
#include "stream/input/places.h"
#include "stream/threads/conveyor.h"
#include "stream/timing.h"

enum {
    LEAST_READ_AHEAD = 2
};

static bool was_given_first(const timer *a, const timer *b)
{
    return ORI_CONTAINER(a, const partition, place)->number <
           ORI_CONTAINER(b, const partition, place)->number;
}

static bool open_partition(graph *job, partition *p)
{
    reading *all = job->reading;
    const bool is_open = !ori_partition_state(p)->has_ended;
    all->open_count += is_open;
    job->has_waited |= p->source.is_endless;
    p->is_quiet = p->source.next == NULL;
    if (!ori_array_reserve(&job->mem, &all->waiting, all->partitions.count) ||
        !ori_array_reserve(&job->mem, &all->polls, all->partitions.count + 1)) {
        return false;
    }
    if (is_open && p->source.next != NULL) {
        all->waiting.items[all->waiting.count++] = p;
    }
    if (job->rejects.write != NULL && ori_makes_watermarks(&p->feed->options.time) &&
        (p->will_be_rejected =
             ori_arena_zeroed(&job->store, &job->mem, CHUNK_ROWS * sizeof(bool))) == NULL) {
        return false;
    }
    return !is_open || ori_express_start(p);
}

bool ori_reading_start(graph *job)
{
    reading *all = job->reading;
    all->order.comes_first = was_given_first;
    bool is_open = true;
    for (size_t i = 0; is_open && i < all->partitions.count; i++) {
        is_open = open_partition(job, all->partitions.items[i]);
    }
    return is_open;
}

static oriel_status find_partitions(feed *f, oriel_error *err)
{
    const partition_finder *finder = &f->options.finder;
    while (finder->find != NULL && f->watermarks.open_count > 0) {
        source found = {0};
        ORI_TRY(finder->find(finder->self, &found, err));
        if (found.next == NULL) {
            break;
        }
        partition *p = ori_feed_add_partition(f, &found);
        if (p == NULL || !open_partition(f->stage.job, p)) {
            return ori_fail_nomem(err);
        }
    }
    return ORIEL_OK;
}

void ori_reading_free(graph *job)
{
    reading *all = job->reading;
    if (all == NULL) {
        return;
    }
    for (size_t i = 0; i < all->partitions.count; i++) {
        ori_read_ahead_free(all->partitions.items[i]->ahead);
        ori_guard_free(&all->partitions.items[i]->guard, &job->mem);
    }
    ori_array_free(&job->mem, &all->feeds);
    ori_array_free(&job->mem, &all->partitions);
    ori_array_free(&job->mem, &all->waiting);
    ori_array_free(&job->mem, &all->polls);
    ori_timer_queue_free(&all->order, &job->mem);
}

bool ori_reading_has_ended(const graph *job)
{
    return job->reading->open_count == 0;
}

bool ori_graph_is_endless(const graph *job)
{
    bool is_endless = false;
    for (size_t i = 0; i < ori_partition_count(job); i++) {
        is_endless |= ori_partition_source(job, i)->is_endless;
    }
    return is_endless;
}

size_t ori_partition_count(const graph *job)
{
    return job->reading->partitions.count;
}

const source *ori_partition_source(const graph *job, size_t number)
{
    return &job->reading->partitions.items[number]->source;
}

/* ---- Asking a source ---- */

/* Ctrl-C ends the program that writes a pipe as well, and that end must close no window. */
static source_event unless_stopping(partition *p, source_event event)
{
    p->has_given_end |= event == SOURCE_END;
    return event == SOURCE_END && p->source.next != NULL &&
                   ori_stop_is_pending(&p->feed->stage.job->stop)
               ? SOURCE_DELAYED
               : event;
}

static void end_partition(partition *p)
{
    p->feed->stage.job->has_unsaved_work = true;
    if (p->ahead != NULL) {
        ori_read_ahead_free(p->ahead);
        p->ahead = NULL;
        p->source.blocks->drop_hands(p->source.self);
    }
    p->feed->stage.job->reading->open_count--;
    ori_feed_tell(p->feed, ori_combine_end(&p->feed->watermarks, p->index));
}

/* Unlike another bad row, it never stops the job. */
static oriel_status reject_lone_row(partition *p, const chunk *lone, oriel_error *err)
{
    graph *job = p->feed->stage.job;
    const jump_limit *jumps = &p->feed->options.jumps;
    p->lone_rows++;
    ORI_TRY(jumps->tell == NULL ? ORIEL_OK : jumps->tell(jumps->user, p->index, lone, err));
    if (job->rejects.write == NULL) {
        job->rejected_rows++;
        return ORIEL_OK;
    }
    (void)ori_fail_row(err, 0, "its time is further ahead of the rows after it than a jump may be");
    return ori_graph_reject(job, lone, 0, err);
}

/* The rows before it may be rejected too, by stages on other threads. */
static oriel_status reject(partition *p, chunk bad, bool is_lone, oriel_error *err)
{
    const oriel_error reason = is_lone ? (oriel_error){0} : *err;
    ORI_TRY(ori_conveyor_drain(p->feed->stage.outputs->conveyor, err));
    *err = reason;
    ori_partition_note(p, ori_last_of(&bad, 0, 1));
    bad.partitions = &(int64_t){(int64_t)p->number};
    bad.lines = bad.lines == NULL ? &p->taken.rows : bad.lines;
    return is_lone ? reject_lone_row(p, &bad, err)
                   : ori_graph_reject(p->feed->stage.job, &bad, 0, err);
}

/* Replaces the partition's chunk, which it has used up. */
static oriel_status refill(partition *p, const source *from, source_event *event, oriel_error *err)
{
    feed *f = p->feed;
    ORI_TRY(ori_feed_send(f, err));
    p->next_row = p->next_watermark = 0;
    bool is_lone;
    oriel_status status = ori_partition_ask(p, from, event, &is_lone, err);
    chunk given = p->rows;
    p->rows = status == ORIEL_OK && *event == SOURCE_ROWS ? given : (chunk){0};
    ORI_TRY(status);
    switch (*event = unless_stopping(p, *event)) {
    case SOURCE_ROWS:
        if (given.row_count == 0) {
            ori_partition_note(p, ori_last_of(&given, 0, 0));
        }
        p->next_row = ori_partition_pass(p, &given);
        p->is_quiet = p->is_quiet && !ori_partition_has_more(p);
        return p->will_be_rejected == NULL
                   ? ORIEL_OK
                   : ori_feed_rehearse(f, DRIVING_THREAD, p->rows, f->sequences,
                                       p->will_be_rejected, err);
    case SOURCE_BAD_ROW:
        p->is_quiet = false;
        return ori_partition_pass(p, &given) > 0 ? ORIEL_OK : reject(p, given, is_lone, err);
    case SOURCE_IDLE:
        ori_partition_mark_idle(p);
        ori_partition_is_quiet(p);
        break;
    case SOURCE_PENDING:
        ori_partition_is_quiet(p);
        break;
    case SOURCE_DELAYED:
        p->is_quiet = false;
        break;
    case SOURCE_END:
        end_partition(p);
        break;
    }
    return ORIEL_OK;
}

/* ---- Rounds ---- */

static bool is_flowing(source_event event)
{
    return event == SOURCE_ROWS || event == SOURCE_BAD_ROW;
}

bool ori_round_has_lasted(const graph *job)
{
    return ori_read_clock(job) - job->now_ms >= (job->uses_clock ? 1 : LONGEST_ROUND_MS);
}

static bool is_round_over(const graph *job, size_t chunks)
{
    return chunks >= job->round_chunks || (chunks > 0 && ori_round_has_lasted(job));
}

/* The partitions that were read lately share the blocks that may be read ahead. */
static bool begin_round(graph *job)
{
    reading *all = job->reading;
    all->read_ahead_depth =
        ori_max_size(job->round_chunks / ori_max_size(all->read_in_round, 1), LEAST_READ_AHEAD);
    all->read_in_round = 0;
    all->round++;
    for (; all->waiting.count > 0; all->waiting.count--) {
        partition *p = all->waiting.items[all->waiting.count - 1];
        p->is_queued = true;
        if (!ori_timer_add(&all->order, &job->mem, &p->place,
                           ori_partition_state(p)->watermark_ms)) {
            return false;
        }
    }
    return true;
}

/* The partition stays among those that wait. */
static oriel_status pull_express(partition *p, bool *has_more, oriel_error *err)
{
    source_event event = SOURCE_PENDING;
    ORI_TRY(ori_express_round(p, &event, err));
    event = unless_stopping(p, event);
    *has_more = event == SOURCE_ROWS;
    p->is_quiet = !*has_more;
    if (event == SOURCE_END) {
        end_partition(p);
    }
    return ORIEL_OK;
}

static oriel_status give_nothing(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    (void)self, (void)err;
    *event = SOURCE_PENDING;
    *rows = (chunk){0};
    return ORIEL_OK;
}

/* Nothing else asks a partition that is pushed into. */
static oriel_status end_doubts(feed *f, oriel_error *err)
{
    for (size_t i = 0; f->options.jumps.most_ms != 0 && i < f->partitions.count; i++) {
        const partition *p = f->partitions.items[i];
        bool has_more = p->source.next == NULL && ori_partition_doubt_left_ms(p) <= 0;
        while (has_more) {
            ORI_TRY(ori_reading_push(f->stage.outputs, i, &(source){.next = give_nothing},
                                     &has_more, err));
        }
    }
    return ORIEL_OK;
}

oriel_status ori_reading_pull(graph *job, bool *has_more, oriel_error *err)
{
    reading *all = job->reading;
    if (all->partitions.items[0]->express != NULL) {
        return pull_express(all->partitions.items[0], has_more, err);
    }
    for (size_t i = 0; i < all->feeds.count; i++) {
        ORI_TRY(find_partitions(all->feeds.items[i], err));
        ORI_TRY(end_doubts(all->feeds.items[i], err));
    }
    if (!begin_round(job)) {
        return ori_fail_nomem(err);
    }
    size_t chunks = 0;
    for (partition *p; (p = ori_next_partition(all)) != NULL;) {
        if (ori_partition_has_more(p)) {
            ORI_TRY(ori_partition_take(p, err));
            continue;
        }
        if ((*has_more = is_round_over(job, chunks))) {
            break;
        }
        source_event event;
        ORI_TRY(refill(p, &p->source, &event, err));
        if (is_flowing(event)) {
            chunks++;
            all->read_in_round += p->last_round != all->round;
            p->last_round = all->round;
            /* The source may have blocked, and then its rows wait for the clock to be read. */
            if ((*has_more = job->uses_clock && ori_round_has_lasted(job))) {
                break;
            }
            continue;
        }
        ori_timer_remove(&all->order, &job->mem, &p->place);
        p->is_queued = false;
        if (event != SOURCE_END) {
            all->waiting.items[all->waiting.count++] = p;
            if (event == SOURCE_DELAYED || !(p->feed->options.is_live || p->source.is_endless)) {
                break;
            }
        }
    }
    if (!*has_more) {
        ori_advance_in_quiet(job);
    }
    return ORIEL_OK;
}

oriel_status ori_reading_push(stream *input, size_t index, const source *from, bool *has_more,
                              oriel_error *err)
{
    partition *p = ((feed *)input->maker)->partitions.items[index];
    *has_more = true;
    for (size_t chunks = 0; *has_more && chunks < input->maker->job->round_chunks; chunks++) {
        source_event event;
        ORI_TRY(refill(p, from, &event, err));
        while (ori_partition_has_more(p)) {
            ORI_TRY(ori_partition_take(p, err));
        }
        *has_more = is_flowing(event);
    }
    return ORIEL_OK;
}

oriel_status ori_reading_wait(graph *job, int64_t wake_ms, oriel_error *err)
{
    reading *all = job->reading;
    for (size_t i = 0; i < all->waiting.count; i++) {
        const source *from = &all->waiting.items[i]->source;
        all->polls.items[i] = (struct pollfd){
            .fd = from->descriptor == NULL ? -1 : from->descriptor(from->self), .events = POLLIN};
    }
    all->polls.items[all->waiting.count] = (struct pollfd){job->stop.readable, .events = POLLIN};
    job->has_waited = true;
    int64_t sleep_ms = ori_max(ori_subtract_saturating(wake_ms, ori_read_clock(job)), 0);
    int timeout_ms = wake_ms == ORIEL_TIME_MAX ? -1 : (int)ori_min(sleep_ms, INT_MAX);
    if (poll(all->polls.items, all->waiting.count + 1, timeout_ms) < 0 && errno != EINTR) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot wait for input: %s", ori_errno_cause().text);
    }
    if (all->polls.items[all->waiting.count].revents != 0) {
        ori_stop_request_hush(&job->stop);
    }
    return ORIEL_OK;
}
