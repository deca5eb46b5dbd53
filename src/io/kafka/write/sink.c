#include "io/kafka/write/sink.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

#include "base/clock.h"
#include "io/kafka/write/transactions.h"
#include "stream/listener.h"

enum {
    FULL_BYTES = 32 << 20,
    FRESH_MARKER_MS = 10 * 60 * 1000,
    ID_BYTES = MOST_ID_PREFIX_BYTES + sizeof "-0123456789abcdef",
};

/* Each has its own count of memory, because two threads use them. */
typedef struct record_buffer {
    memory mem;
    byte_array bytes;
} record_buffer;

struct kafka_sink {
    kafka_sink_options options;
    bool holds_records; /* it is exactly-once */
    char name[sizeof(quoted) + 32];
    char caveat[sizeof(quoted) + 160];

    kafka_producer producer; /* if it does not hold records */
    record_buffer held;

    /* From `save` to the end of `commit`, these are the checkpoint thread's. */
    char id[ID_BYTES];
    kafka_transactions transactions;
    int64_t number;          /* of the checkpoint that was loaded or saved last; 0 for none */
    record_buffer stored;    /* its records, until they are sent */
    int64_t sent_number;     /* what the marker says, as far as is known */
    int64_t marker_stale_ms; /* from when on the marker must be renewed */
    bool has_stored_records; /* that checkpoint has some, sent or not */
};

static oriel_text records_in(const record_buffer *buffer)
{
    return (oriel_text){buffer->bytes.count > 0 ? buffer->bytes.items : "", buffer->bytes.count};
}

static oriel_status add_records(record_buffer *buffer, oriel_text records, oriel_error *err)
{
    return ori_append_bytes(&buffer->mem, &buffer->bytes, records) ? ORIEL_OK : ori_fail_nomem(err);
}

static void drop_records(record_buffer *buffer)
{
    ori_array_free(&buffer->mem, &buffer->bytes);
}

oriel_status ori_kafka_sink_open(const kafka_sink_options *options, kafka_sink **out,
                                 oriel_error *err)
{
    *out = NULL;
    kafka_sink *sink = calloc(1, sizeof *sink);
    if (sink == NULL) {
        return ori_fail_nomem(err);
    }
    sink->options = *options;
    kafka_destination *to = &sink->options.to;
    sink->holds_records = options->is_exactly_once && options->keeps_checkpoints;
    sink->transactions = (kafka_transactions){to, .id = sink->id};
    (void)snprintf(sink->name, sizeof sink->name, "the Kafka topic %s",
                   ori_quote_string(to->topics[0]).text);
    (void)snprintf(sink->caveat, sizeof sink->caveat, "%s is written at least once%s", sink->name,
                   options->keeps_checkpoints
                       ? ", so after a crash the rows since the last checkpoint are sent again"
                       : ": exactly once needs checkpoints");
    oriel_status status = ori_kafka_survey(to, err);
    if (status == ORIEL_OK && !sink->holds_records) {
        status = ori_kafka_producer_open(&sink->producer, to, NULL, err);
    }
    if (status != ORIEL_OK) {
        ori_kafka_sink_free(sink);
        return status;
    }
    if (options->is_exactly_once && !options->keeps_checkpoints) {
        ori_tell(to->warnings, sink->caveat);
    }
    *out = sink;
    return ORIEL_OK;
}

void ori_kafka_sink_free(kafka_sink *sink)
{
    if (sink == NULL) {
        return;
    }
    ori_kafka_producer_close(&sink->producer);
    ori_kafka_transactions_close(&sink->transactions);
    drop_records(&sink->held);
    drop_records(&sink->stored);
    free(sink);
}

/* These need no deadline, since librdkafka gives each message up after delivery.timeout.ms. */

oriel_status ori_kafka_sink_write(kafka_sink *sink, oriel_text records, oriel_error *err)
{
    /* Once it is in a checkpoint, a record that cannot be sent stops every resumption too. */
    ORI_TRY(ori_kafka_check_records(&sink->options.to, records, err));
    return sink->holds_records ? add_records(&sink->held, records, err)
                               : ori_kafka_producer_send(&sink->producer, records, INT64_MAX, err);
}

oriel_status ori_kafka_sink_flush(kafka_sink *sink, oriel_error *err)
{
    return sink->holds_records ? ORIEL_OK
                               : ori_kafka_producer_flush(&sink->producer, INT64_MAX, err);
}

/* ---- Checkpoints ---- */

static oriel_status send_marked(kafka_sink *sink, oriel_text records, int64_t marker,
                                oriel_error *err)
{
    const int64_t started_ms = ori_steady_ms();
    ORI_TRY(ori_kafka_commit(&sink->transactions, records, marker, err));
    sink->sent_number = marker;
    sink->marker_stale_ms = started_ms + FRESH_MARKER_MS;
    return ORIEL_OK;
}

static oriel_status save(void *self, int64_t number, bool is_last, wire_writer *out,
                         oriel_error *err)
{
    (void)is_last;
    (void)err;
    kafka_sink *sink = self;
    drop_records(&sink->stored);
    sink->stored = sink->held;
    sink->held = (record_buffer){0};
    sink->number = number;
    const oriel_text records = records_in(&sink->stored);
    sink->has_stored_records = records.length > 0;
    ori_wire_put_bytes(out, sink->id, strlen(sink->id));
    ori_wire_put_count(out, (uint64_t)sink->sent_number);
    ori_wire_put_bytes(out, records.bytes, records.length);
    return ORIEL_OK;
}

/* Brokers forget an offset that stays unchanged for some days. With a fresh marker in place before
 * any checkpoint that has records, a missing one never passes for "not sent yet". */
static oriel_status renew_marker(void *self, oriel_error *err)
{
    kafka_sink *sink = self;
    return sink->stored.bytes.count > 0 && ori_steady_ms() >= sink->marker_stale_ms
               ? send_marked(sink, ori_text_of(""), sink->sent_number, err)
               : ORIEL_OK;
}

static oriel_status commit(void *self, oriel_error *err)
{
    kafka_sink *sink = self;
    if (sink->stored.bytes.count == 0) {
        return ORIEL_OK;
    }
    const oriel_status status = send_marked(sink, records_in(&sink->stored), sink->number, err);
    if (status != ORIEL_OK) {
        ori_error_prefix(
            err, "the results of checkpoint %" PRId64 " wait in it to be sent: ", sink->number);
    }
    drop_records(&sink->stored);
    return status;
}

static bool is_full(void *self)
{
    return ((kafka_sink *)self)->held.bytes.count >= FULL_BYTES;
}

/* Until a checkpoint without them is in place, only the marker says that the records were sent. */
static bool is_unsettled(void *self)
{
    return ((kafka_sink *)self)->has_stored_records;
}

/* ---- Starting and resuming ---- */

static bool are_records(const kafka_sink *sink, oriel_text records)
{
    wire_reader in = ori_read_records(records);
    for (kafka_record record; ori_next_kafka_record(&in, &record);) {
        (void)ori_wire_expect(&in, record.topic < sink->options.to.topic_count);
    }
    return !in.failed;
}

static oriel_status load(void *self, int64_t number, wire_reader *in, oriel_error *err)
{
    kafka_sink *sink = self;
    const oriel_text id = ori_wire_bytes(in);
    sink->sent_number = (int64_t)ori_wire_tally(in);
    const oriel_text records = ori_wire_bytes(in);
    if (in->failed || id.length >= sizeof sink->id || memchr(id.bytes, '\0', id.length) != NULL ||
        sink->sent_number >= number || (id.length == 0 && records.length > 0) ||
        !are_records(sink, records)) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "what it has for %s is damaged", sink->name);
    }
    *ori_put_text(sink->id, id) = '\0';
    sink->number = number;
    sink->has_stored_records = records.length > 0;
    return add_records(&sink->stored, records, err);
}

/* To go on may repeat results. That is a failure, unless the user has settled for at least once. */
static oriel_status face_repeats(const kafka_sink *sink, int64_t marker, oriel_error *err)
{
    oriel_error doubt = {0};
    if (marker > sink->number) {
        ori_error_set(&doubt, ORIEL_ERR_IO, 0,
                      "%s has the results up to checkpoint %" PRId64
                      ", but the newest that can be read is %" PRId64,
                      sink->name, marker, sink->number);
    } else {
        ori_error_set(&doubt, ORIEL_ERR_IO, 0,
                      "it is not known whether %s has the results of checkpoint %" PRId64
                      ": the offset of the group %s has expired or was changed",
                      sink->name, sink->number, ori_quote_string(sink->id).text);
    }
    if (sink->holds_records) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s. To go on although some results may be sent twice, run once with %s",
                        doubt.message, sink->options.way_to_at_least_once);
    }
    ori_tell_that(sink->options.to.warnings, "some results may be sent twice: %s", doubt.message);
    return ORIEL_OK;
}

static oriel_status finish_last_run(kafka_sink *sink, oriel_error *err)
{
    int64_t marker = NO_MARKER;
    ORI_TRY(ori_kafka_take_over(&sink->transactions, &marker, err));
    const bool has_records = sink->stored.bytes.count > 0;
    if (marker > sink->number ||
        (has_records && marker != sink->number && marker != sink->sent_number)) {
        ORI_TRY(face_repeats(sink, marker, err));
    }
    if (marker >= sink->number) {
        sink->sent_number = sink->number;
        drop_records(&sink->stored);
    }
    return commit(sink, err);
}

static oriel_status draw_id(kafka_sink *sink, oriel_error *err)
{
    uint64_t digits = 0;
    if (getentropy(&digits, sizeof digits) != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot draw a transactional id: %s",
                        ori_errno_cause().text);
    }
    (void)snprintf(sink->id, sizeof sink->id, "%.*s-%016" PRIx64, MOST_ID_PREFIX_BYTES,
                   sink->options.id_prefix, digits);
    return ORIEL_OK;
}

static oriel_status begin(void *self, oriel_error *err)
{
    kafka_sink *sink = self;
    const bool has_id = sink->id[0] != '\0';
    ORI_TRY(has_id ? finish_last_run(sink, err) : ORIEL_OK);
    if (!sink->holds_records) {
        ori_kafka_transactions_close(&sink->transactions);
        sink->id[0] = '\0';
        sink->sent_number = 0;
    } else if (!has_id) {
        ORI_TRY(draw_id(sink, err));
        return ori_kafka_take_over(&sink->transactions, NULL, err);
    }
    return ORIEL_OK;
}

participant ori_kafka_sink_participant(kafka_sink *sink)
{
    return (participant){sink->name,
                         sink,
                         .caveat = sink->holds_records ? NULL : sink->caveat,
                         .load = load,
                         .begin = begin,
                         .save = save,
                         .sync = renew_marker,
                         .commit = commit,
                         .is_full = is_full,
                         .is_unsettled = is_unsettled};
}
