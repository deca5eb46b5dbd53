#include "io/kafka/read/discovery.h"

#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "stream/threads/spawn.h"

enum {
    ANSWER_MS = 3000,
    RETRY_MS = 10000,
    LONGEST_GAP_MS = INT32_MAX,
};

struct discovery {
    const kafka_scan *scan;
    fetcher *through;
    pthread_t thread;
    pthread_mutex_t lock; /* over what follows; only the thread changes `known` */
    pthread_cond_t wake;
    partition_list *known;
    int taken_count;
    bool is_ending;
};

static bool ask_for(const discovery *self, const char *name, partition_list *all)
{
    rd_kafka_t *handle = ori_fetcher_handle(self->through);
    rd_kafka_topic_t *topic = name != NULL ? rd_kafka_topic_new(handle, name, NULL) : NULL;
    const rd_kafka_metadata_t *answer;
    const bool is_answered = rd_kafka_metadata(handle, topic == NULL, topic, &answer, ANSWER_MS) ==
                             RD_KAFKA_RESP_ERR_NO_ERROR;
    if (is_answered) {
        ori_add_chosen_partitions(&self->scan->topics, answer, all);
        rd_kafka_metadata_destroy(answer);
    }
    if (topic != NULL) {
        rd_kafka_topic_destroy(topic);
    }
    return is_answered;
}

static bool list_new(const discovery *self, partition_list *fresh)
{
    const topic_choice *topics = &self->scan->topics;
    partition_list *all = rd_kafka_topic_partition_list_copy(self->known);
    bool is_answered = topics->name_count > 0 || ask_for(self, NULL, all);
    for (size_t i = 0; is_answered && i < topics->name_count; i++) {
        is_answered = ask_for(self, topics->names[i], all);
    }
    for (int i = self->known->cnt; i < all->cnt; i++) {
        (void)rd_kafka_topic_partition_list_add(fresh, all->elems[i].topic,
                                                all->elems[i].partition);
    }
    rd_kafka_topic_partition_list_destroy(all);
    rd_kafka_topic_partition_list_sort(fresh, NULL, NULL);
    return is_answered;
}

/* False if the brokers have not answered. The fetcher tells the user of that. */
static bool search(discovery *self)
{
    partition_list *fresh = rd_kafka_topic_partition_list_new(0);
    const bool is_answered =
        list_new(self, fresh) &&
        (fresh->cnt == 0 ||
         ori_try_offsets_at(ori_fetcher_handle(self->through), fresh, RD_KAFKA_OFFSET_BEGINNING,
                            ANSWER_MS) == RD_KAFKA_RESP_ERR_NO_ERROR);
    if (is_answered && fresh->cnt > 0) {
        pthread_mutex_lock(&self->lock);
        for (int i = 0; i < fresh->cnt; i++) {
            const rd_kafka_topic_partition_t *one = &fresh->elems[i];
            rd_kafka_topic_partition_list_add(self->known, one->topic, one->partition)->offset =
                one->offset;
        }
        pthread_mutex_unlock(&self->lock);
        ori_fetcher_wake(self->through);
    }
    rd_kafka_topic_partition_list_destroy(fresh);
    return is_answered;
}

/* False once the discovery is ending. */
static bool rest(discovery *self, int64_t gap_ms, int64_t longest_ms)
{
    const int64_t until_ms = ori_steady_ms() + (gap_ms < longest_ms ? gap_ms : longest_ms);
    const struct timespec until = {until_ms / 1000, until_ms % 1000 * 1000000};
    pthread_mutex_lock(&self->lock);
    while (!self->is_ending && pthread_cond_timedwait(&self->wake, &self->lock, &until) == 0) {
    }
    const bool goes_on = !self->is_ending;
    pthread_mutex_unlock(&self->lock);
    return goes_on;
}

static void *keep_searching(void *user)
{
    discovery *self = user;
    bool is_answered = true;
    while (rest(self, self->scan->discovery_ms, is_answered ? LONGEST_GAP_MS : RETRY_MS)) {
        is_answered = search(self);
    }
    return NULL;
}

bool ori_discovery_take(discovery *self, rd_kafka_topic_partition_t *out)
{
    pthread_mutex_lock(&self->lock);
    const bool has_one = self->taken_count < self->known->cnt;
    if (has_one) {
        *out = self->known->elems[self->taken_count++];
    }
    pthread_mutex_unlock(&self->lock);
    return has_one;
}

static void release(discovery *self)
{
    rd_kafka_topic_partition_list_destroy(self->known);
    pthread_cond_destroy(&self->wake);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

oriel_status ori_discovery_start(const kafka_scan *scan, fetcher *through,
                                 const partition_list *known, discovery **out, oriel_error *err)
{
    *out = NULL;
    discovery *self = malloc(sizeof *self);
    if (self == NULL) {
        return ori_fail_nomem(err);
    }
    *self =
        (discovery){scan, through, .lock = PTHREAD_MUTEX_INITIALIZER,
                    .known = rd_kafka_topic_partition_list_copy(known), .taken_count = known->cnt};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self->wake, &monotonic);
    pthread_condattr_destroy(&monotonic);
    const int failure = ori_spawn(&self->thread, keep_searching, self);
    if (failure != 0) {
        release(self);
        return ori_fail(err, ORIEL_ERR_IO, "cannot start a thread: %s", ori_cause_of(failure).text);
    }
    *out = self;
    return ORIEL_OK;
}

void ori_discovery_free(discovery *self)
{
    if (self == NULL) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    self->is_ending = true;
    pthread_cond_signal(&self->wake);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    release(self);
}
