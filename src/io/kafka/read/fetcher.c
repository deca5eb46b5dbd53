/*
 * All partitions share one queue of librdkafka's, which is emptied whenever any is asked. With a
 * queue for each, a few unread messages would keep whole responses in memory, and each queue that
 * filled up would not be fetched for again until a second later.
 *
 * A partition that holds its share is stopped, and is started again when half has been taken.
 * Starting again is the one remedy here: it wakes the broker's thread, it makes librdkafka tell of
 * the partition's end once more, and it begins at the witness, which is checked.
 */
#include "io/kafka/read/fetcher.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/hash.h"
#include "io/kafka/read/record_queue.h"
#include "stream/listener.h"

#define MOST_QUEUED_MESSAGES 200000
#define MOST_QUEUED_KIB 32768
#define SPELL(number) #number
#define DIGITS_OF(name) SPELL(name)

enum {
    ALL_SHARES = 64 << 20,
    LEAST_SHARE = 128 << 10,
    GREATEST_SHARE = 4 << 20,
    FETCHES_IN_SHARE = 4,
    /* What was on its way is kept up to this many shares. The rest is fetched again. */
    MOST_SHARES_HELD = 8,
    EXPLANATION_MS = 5000,
};

typedef enum fetch_phase {
    FETCHING,
    TO_RESTART, /* what librdkafka still brings is not used */
    FULL,
    DONE,
    OUT_OF_RANGE,
    FAILED,
} fetch_phase;

struct partition_fetch {
    fetcher *all;
    const char *name;
    rd_kafka_topic_t *topic;
    int32_t number;
    extent bounds;
    bool keeps_headers;

    record_queue held;
    read_position taken;
    int64_t next;     /* after what is held */
    int64_t goal;     /* the latest offset when it last began to catch up */
    witness expected; /* since the last start */
    fetch_phase phase;
    bool is_started;   /* in librdkafka */
    bool is_in_doubt;  /* its broker has said nothing since a connection failed */
    bool is_at_end;    /* that was the last thing that its broker said */
    bool has_news;     /* since it was last asked */
    oriel_error fault; /* of FAILED */
};

struct fetcher {
    memory mem;
    kafka_client *client;
    rd_kafka_queue_t *messages;
    rd_kafka_queue_t *troubles;
    int bell; /* an eventfd */
    listener warnings;
    ORI_ARRAY(partition_fetch *) partitions;
    partition_fetch *latest_served;

    size_t served_count, served_bytes; /* since the queue was last empty */
    bool has_trouble;                  /* since then too */
    bool has_warned;                   /* of this outage */
    bool has_warned_of_login;
};

static size_t share_among(size_t partition_count)
{
    return ori_min_size(ori_max_size(ALL_SHARES / partition_count, LEAST_SHARE), GREATEST_SHARE);
}

static size_t share_of(const partition_fetch *p)
{
    return share_among(p->all->partitions.count);
}

/* ---- Witnesses ---- */

static uint64_t fingerprint_of(int64_t time_ms, const void *value, size_t length)
{
    return ori_fixed_hash(length > 0 ? value : "", length) ^ (uint64_t)time_ms;
}

static witness last_of(const record_batch *batch)
{
    const fetched_record *last = &batch->records[batch->count - 1];
    return (witness){last->offset,
                     fingerprint_of(last->time_ms, last->value.bytes, last->value.length)};
}

static void check_witness(partition_fetch *p, const rd_kafka_message_t *message)
{
    if (message->offset == p->expected.offset &&
        fingerprint_of(rd_kafka_message_timestamp(message, NULL), message->payload, message->len) !=
            p->expected.fingerprint) {
        p->phase = FAILED;
        (void)ori_fail(&p->fault, ORIEL_ERR_IO,
                       "%s: offset %" PRId64 " no longer has the message that was read there; if "
                       "the topic was made anew or has lost messages, start afresh",
                       p->name, message->offset);
    }
}

/* Retention may well remove a message that has been read. */
static void do_without_witness(partition_fetch *p)
{
    p->bounds.earliest = p->next;
    p->phase = TO_RESTART;
}

/* ---- Starting and stopping ---- */

static void stop(partition_fetch *p)
{
    if (p->is_started) {
        (void)rd_kafka_consume_stop(p->topic, p->number);
        p->is_started = false;
    }
}

static void start(partition_fetch *p)
{
    stop(p);
    p->expected = p->held.last != NULL ? last_of(p->held.last) : p->taken.last;
    const int64_t from = p->expected.offset >= p->bounds.earliest ? p->expected.offset : p->next;
    p->is_started = rd_kafka_consume_start_queue(p->topic, p->number, from, p->all->messages) == 0;
    p->phase = p->is_started ? FETCHING : FAILED;
    if (!p->is_started) {
        (void)ori_kafka_fail(p->all->client, &p->fault, rd_kafka_last_error(), "cannot read %s",
                             p->name);
    }
}

/* Makes librdkafka do what the phase says. */
static void steer(partition_fetch *p)
{
    const size_t share = share_of(p);
    if (p->phase == FETCHING || p->phase == TO_RESTART) {
        p->phase = p->held.size >= share ? FULL : p->phase;
    }
    if (p->phase == TO_RESTART || (p->phase == FULL && p->held.size <= share / 2)) {
        start(p);
    } else if (p->phase != FETCHING) {
        stop(p);
    }
}

/* ---- What librdkafka brings ---- */

static void move_to(partition_fetch *p, int64_t offset)
{
    p->next = offset < p->bounds.stop ? offset : p->bounds.stop;
    p->phase = p->next == p->bounds.stop ? DONE : p->phase;
}

static void hear_message(partition_fetch *p, const rd_kafka_message_t *message)
{
    if (message->offset < p->next) {
        check_witness(p, message);
        return;
    }
    p->is_at_end = false;
    if (p->held.size >= MOST_SHARES_HELD * share_of(p)) {
        p->phase = FULL;
        return;
    }
    const oriel_status status = message->offset < p->bounds.stop
                                    ? ori_record_queue_add(&p->held, message, p->keeps_headers)
                                    : ORIEL_OK;
    if (status == ORIEL_OK) {
        move_to(p, message->offset + 1);
        return;
    }
    p->phase = FAILED;
    (void)ori_fail(&p->fault, status, "%s: offset %" PRId64 ": %s", p->name, message->offset,
                   status == ORIEL_ERR_NOMEM ? "out of memory" : "the headers are damaged");
}

static void hear_event(partition_fetch *p, const rd_kafka_message_t *event)
{
    const bool is_end = event->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    const bool is_out_of_range = event->err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET;
    if ((is_end || is_out_of_range) && event->offset < p->next) {
        do_without_witness(p);
    } else if (is_end) {
        p->is_at_end = true;
        move_to(p, event->offset);
    } else if (is_out_of_range) {
        p->phase = OUT_OF_RANGE;
    } else {
        p->phase = FAILED;
        (void)ori_fail(&p->fault, ORIEL_ERR_IO, "%s: cannot read from offset %" PRId64 " on: %s",
                       p->name, p->next, ori_kafka_plain(rd_kafka_message_errstr(event)).text);
    }
}

static void note_trouble(fetcher *self, rd_kafka_resp_err_t code, const char *reason)
{
    const bool is_login = code == RD_KAFKA_RESP_ERR__AUTHENTICATION;
    self->has_trouble = true;
    if (!self->has_warned || (is_login && !self->has_warned_of_login)) {
        ori_tell_that(self->warnings, "Kafka at %s: waiting for a broker to %s (%s)",
                      self->client->servers.text, is_login ? "accept the login" : "answer",
                      ori_kafka_plain(reason).text);
    }
    self->has_warned = true;
    self->has_warned_of_login |= is_login;
}

static void on_trouble(rd_kafka_t *handle, int code, const char *reason, void *opaque)
{
    (void)handle;
    note_trouble(((kafka_client *)opaque)->owner, code, reason);
}

static bool is_for(const partition_fetch *p, const rd_kafka_message_t *message)
{
    return p->number == message->partition && p->topic == message->rkt;
}

static void on_message(rd_kafka_message_t *message, void *user)
{
    fetcher *self = user;
    self->served_count++;
    self->served_bytes += message->len;
    partition_fetch *p = self->latest_served;
    for (size_t i = 0; !is_for(p, message) && i < self->partitions.count; i++) {
        p = self->partitions.items[i];
    }
    self->latest_served = p;
    if (!is_for(p, message) || p->phase != FETCHING) {
        return;
    }
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR && ori_kafka_may_pass(message->err)) {
        /* librdkafka fetches again after a pause. */
        note_trouble(self, message->err, rd_kafka_message_errstr(message));
        return;
    }
    p->has_news = true;
    p->is_in_doubt = false;
    (message->err == RD_KAFKA_RESP_ERR_NO_ERROR ? hear_message : hear_event)(p, message);
}

/* A trouble does not say whose broker it is with, so each partition has to hear from its own. */
static void steer_all(fetcher *self)
{
    const bool was_queue_full = self->served_count >= MOST_QUEUED_MESSAGES ||
                                self->served_bytes >= (size_t)MOST_QUEUED_KIB * 1000;
    bool has_outage = false;
    for (size_t i = 0; i < self->partitions.count; i++) {
        partition_fetch *p = self->partitions.items[i];
        const bool is_newly_in_doubt = self->has_trouble && !p->is_in_doubt;
        if (p->phase == FETCHING && (was_queue_full || is_newly_in_doubt)) {
            p->phase = TO_RESTART;
        }
        p->is_in_doubt |= self->has_trouble;
        p->is_at_end &= !self->has_trouble;
        p->has_news |= is_newly_in_doubt;
        steer(p);
        has_outage |= p->is_in_doubt && p->phase == FETCHING;
    }
    self->has_warned &= has_outage || self->has_trouble;
    self->has_warned_of_login &= self->has_warned;
    self->served_count = self->served_bytes = 0;
    self->has_trouble = false;
}

/* librdkafka rings when a queue stops being empty, so each must be left empty. */
static oriel_status serve(fetcher *self, oriel_error *err)
{
    eventfd_t rings;
    if (eventfd_read(self->bell, &rings) != 0) {
        return ORIEL_OK;
    }
    (void)rd_kafka_consume_callback_queue(self->messages, 0, on_message, self);
    ORI_TRY(ori_kafka_client_poll(self->client, 0, err));
    steer_all(self);
    return ORIEL_OK;
}

/* ---- Taking ---- */

static oriel_status fail_out_of_range(const partition_fetch *p, oriel_error *err)
{
    int64_t earliest;
    int64_t latest;
    const bool is_explained =
        rd_kafka_query_watermark_offsets(p->all->client->handle, rd_kafka_topic_name(p->topic),
                                         p->number, &earliest, &latest,
                                         EXPLANATION_MS) == RD_KAFKA_RESP_ERR_NO_ERROR &&
        (p->next < earliest || p->next > latest);
    return is_explained
               ? ori_fail_offset_gone(p->name, p->next, earliest, latest, err)
               : ori_fail(err, ORIEL_ERR_IO, "%s: offset %" PRId64 " is next, but it is gone",
                          p->name, p->next);
}

/*
 * Under a steady flow of transactions the latest offset is always ahead, and the end is never told.
 * So a partition that reaches its goal lets the others have a turn, and is asked again at once.
 */
static source_event why_empty(partition_fetch *p)
{
    if (p->is_in_doubt || (!p->is_at_end && p->next < p->goal)) {
        return SOURCE_DELAYED;
    }
    p->goal = p->is_at_end ? p->next : ori_fetch_latest(p);
    p->has_news = p->next < p->goal;
    return SOURCE_PENDING;
}

oriel_status ori_fetch_take(partition_fetch *p, source_event *event, record_batch **batch,
                            oriel_error *err)
{
    ORI_TRY(serve(p->all, err));
    p->has_news = false;
    *batch = ori_record_queue_take(&p->held);
    if (*batch != NULL) {
        p->taken.last = last_of(*batch);
        p->taken.next = p->taken.last.offset + 1;
        *event = SOURCE_ROWS;
        steer(p);
        return ORIEL_OK;
    }
    p->taken.next = p->next;
    if (p->phase == FAILED) {
        return ori_fail(err, p->fault.status, "%s", p->fault.message);
    }
    *event = p->phase == DONE ? SOURCE_END : why_empty(p);
    return p->phase == OUT_OF_RANGE ? fail_out_of_range(p, err) : ORIEL_OK;
}

read_position ori_fetch_position(const partition_fetch *p)
{
    return p->taken;
}

int64_t ori_fetch_latest(const partition_fetch *p)
{
    int64_t earliest;
    int64_t latest = NO_OFFSET;
    (void)rd_kafka_get_watermark_offsets(p->all->client->handle, rd_kafka_topic_name(p->topic),
                                         p->number, &earliest, &latest);
    return latest > p->bounds.latest ? latest : p->bounds.latest;
}

void ori_fetcher_wake(fetcher *self)
{
    (void)eventfd_write(self->bell, 1);
}

/* Another partition may have answered the bell that was for this one. */
int ori_fetch_descriptor(partition_fetch *p)
{
    if (p->has_news) {
        ori_fetcher_wake(p->all);
    }
    return p->all->bell;
}

/* ---- Life ---- */

oriel_status ori_fetcher_add(fetcher *self, const fetch_request *request, partition_fetch **out,
                             oriel_error *err)
{
    const extent *bounds = &request->bounds;
    partition_fetch *p =
        ori_array_reserve(&self->mem, &self->partitions, self->partitions.count + 1)
            ? malloc(sizeof *p)
            : NULL;
    if (p == NULL) {
        return ori_fail_nomem(err);
    }
    *p = (partition_fetch){self,
                           request->name,
                           rd_kafka_topic_new(self->client->handle, request->topic, NULL),
                           request->number,
                           *bounds,
                           request->keeps_headers,
                           .taken = {bounds->start, request->last},
                           .next = bounds->start,
                           .goal = bounds->latest,
                           .phase = bounds->start < bounds->stop ? TO_RESTART : DONE,
                           .is_in_doubt = true};
    if (p->topic == NULL) {
        free(p);
        return ori_kafka_fail(self->client, err, rd_kafka_last_error(), "cannot read %s",
                              request->name);
    }
    *out = self->latest_served = self->partitions.items[self->partitions.count++] = p;
    steer(p);
    return ORIEL_OK;
}

rd_kafka_t *ori_fetcher_handle(const fetcher *self)
{
    return self->client->handle;
}

static void hear_troubles(rd_kafka_conf_t *conf)
{
    rd_kafka_conf_set_error_cb(conf, on_trouble);
}

static oriel_status open_client(fetcher *self, kafka_properties properties, size_t partition_count,
                                oriel_error *err)
{
    static const kafka_property fixed[] = {
        {"auto.offset.reset", "error"},
        {"consume.callback.max.messages", "0"},
        {"enable.auto.offset.store", "false"},
        {"enable.partition.eof", "true"},
        {"group.id", ""},
        {"log.connection.close", "true"}, /* or a broker that closes one is no trouble */
        {"queued.max.messages.kbytes", DIGITS_OF(MOST_QUEUED_KIB)},
        {"queued.min.messages", DIGITS_OF(MOST_QUEUED_MESSAGES)},
    };
    char fetch_size[24];
    (void)snprintf(fetch_size, sizeof fetch_size, "%zu",
                   share_among(partition_count) / FETCHES_IN_SHARE);
    const kafka_property defaults[] = {
        {"check.crcs", "true"},
        {"fetch.max.bytes", "2097152"},
        /* A broker gets one request at a time, so a partition that starts may wait this long. */
        {"fetch.wait.max.ms", "100"},
        JAVAS_ISOLATION,
        {"max.partition.fetch.bytes", fetch_size},
        {"socket.timeout.ms", "30000"},
    };
    const kafka_client_spec spec = {RD_KAFKA_CONSUMER,
                                    {defaults, ORI_COUNT(defaults)},
                                    properties,
                                    {fixed, ORI_COUNT(fixed)},
                                    self->warnings,
                                    .is_second = true,
                                    .prepare = hear_troubles,
                                    .owner = self};
    return ori_kafka_client_open(&spec, &self->client, err);
}

static oriel_status set_up(fetcher *self, kafka_properties properties, size_t partition_count,
                           oriel_error *err)
{
    static const eventfd_t ring = 1;
    if ((self->bell = eventfd(ring, EFD_CLOEXEC | EFD_NONBLOCK)) < 0) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot wait for Kafka: %s", ori_errno_cause().text);
    }
    ORI_TRY(open_client(self, properties, partition_count, err));
    self->messages = rd_kafka_queue_new(self->client->handle);
    self->troubles = rd_kafka_queue_get_main(self->client->handle);
    rd_kafka_queue_io_event_enable(self->messages, self->bell, &ring, sizeof ring);
    rd_kafka_queue_io_event_enable(self->troubles, self->bell, &ring, sizeof ring);
    return ORIEL_OK;
}

oriel_status ori_fetcher_open(kafka_properties properties, size_t partition_count,
                              listener warnings, fetcher **out, oriel_error *err)
{
    *out = NULL;
    fetcher *self = malloc(sizeof *self);
    if (self == NULL) {
        return ori_fail_nomem(err);
    }
    *self = (fetcher){.warnings = warnings};
    const oriel_status status = set_up(self, properties, partition_count, err);
    if (status != ORIEL_OK) {
        ori_fetcher_free(self);
        return status;
    }
    *out = self;
    return ORIEL_OK;
}

void ori_fetcher_free(fetcher *self)
{
    if (self == NULL) {
        return;
    }
    for (size_t i = 0; i < self->partitions.count; i++) {
        partition_fetch *p = self->partitions.items[i];
        stop(p);
        rd_kafka_topic_destroy(p->topic);
        ori_record_queue_free(&p->held);
        free(p);
    }
    if (self->messages != NULL) {
        rd_kafka_queue_destroy(self->messages);
        rd_kafka_queue_destroy(self->troubles);
    }
    ori_kafka_client_free(self->client);
    if (self->bell >= 0) {
        (void)close(self->bell);
    }
    ori_array_free(&self->mem, &self->partitions);
    free(self);
}
