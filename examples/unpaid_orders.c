/*
 * An alert for each order that is not paid within 15 minutes.
 *
 * Orders and payments are two connected streams, which this program's own loop pushes into. The job
 * starts no thread, and an alert is out before the push that causes it returns.
 */
#include <inttypes.h>
#include <oriel/stream.h>
#include <stdio.h>

enum {
    MINUTE = 60 * 1000,
    TERM_MS = 15 * MINUTE,
};

/* The indexes of both the sources and the states, which hold an order's row from each source. */
enum {
    ORDER,
    PAYMENT
};

static const struct message {
    int kind;
    int64_t order;
    int64_t minute;
} messages[] = {
    {ORDER, 1, 0},    /* is paid in time */
    {ORDER, 2, 2},    /* is never paid */
    {PAYMENT, 1, 5},  /* for the first */
    {PAYMENT, 3, 7},  /* overtakes its order */
    {ORDER, 3, 6},    /* so it is paid already */
    {ORDER, 4, 20},   /* is past the term of order 2, but its payment may still be on the way */
    {PAYMENT, 4, 21}, /* shows that it is not */
    {ORDER, 5, 22},   /* is paid too late */
    {PAYMENT, 5, 40},
};

static const oriel_field fields[] = {{"order", ORIEL_INT64}, {"time", ORIEL_TIMESTAMP}};

/* Either row may come first, so both are only kept. The timer decides, once both streams are past
 * its time. */
static void keep(oriel_context *context, size_t state, const oriel_element *element)
{
    oriel_value_state_set(context, state, element->row);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms + TERM_MS);
}

static void on_order(void *user, oriel_context *context, const oriel_element *element)
{
    (void)user;
    keep(context, ORDER, element);
}

static void on_payment(void *user, oriel_context *context, const oriel_element *element)
{
    (void)user;
    keep(context, PAYMENT, element);
}

static void on_timer(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    (void)user, (void)domain;
    const oriel_value *order = oriel_value_state_get(context, ORDER);
    const oriel_value *payment = oriel_value_state_get(context, PAYMENT);
    if (order != NULL && (payment == NULL || payment[1].integer > time_ms)) {
        oriel_context_emit(context, order);
    }
    oriel_state_clear(context, ORDER);
    oriel_state_clear(context, PAYMENT);
}

static oriel_status print_alerts(void *user, const oriel_batch *alerts)
{
    for (size_t row = 0; row < alerts->row_count; row++) {
        fprintf(user, "  alert: order %" PRId64 " was unpaid at minute %" PRId64 "\n",
                oriel_batch_value(alerts, 0, row).integer, alerts->timestamps_ms[row] / MINUTE);
    }
    return ORIEL_OK;
}

static oriel_status push_messages(oriel_stream *const *sources, oriel_error *err)
{
    for (size_t i = 0; i < sizeof messages / sizeof *messages; i++) {
        struct message message = messages[i];
        printf("minute %" PRId64 ": %s %" PRId64 "\n", message.minute,
               message.kind == ORDER ? "order" : "payment for", message.order);
        oriel_value row[] = {oriel_int64_value(message.order),
                             oriel_int64_value(message.minute * MINUTE)};
        if (oriel_source_push_row(sources[message.kind], 0, row, err)) {
            return err->status;
        }
    }
    puts("end of input");
    return ORIEL_OK;
}

static oriel_stream *add_source(oriel_job *job, const char *name)
{
    oriel_timing ascending = {.size = sizeof ascending, .column = "time"};
    oriel_source source = {
        .size = sizeof source,
        .name = name,
        .fields = fields,
        .field_count = 2,
        .timing = &ascending,
    };
    return oriel_job_source(job, &source);
}

int main(void)
{
    oriel_job *job = oriel_job_new(NULL);
    oriel_stream *sources[2];
    sources[ORDER] = add_source(job, "orders");
    sources[PAYMENT] = add_source(job, "payments");

    oriel_state states[] = {[ORDER] = {"order", ORIEL_VALUE_STATE, fields, 2},
                            [PAYMENT] = {"payment", ORIEL_VALUE_STATE, fields, 2}};
    oriel_process_ops watch = {
        .size = sizeof watch,
        .fields = fields,
        .field_count = 2,
        .states = states,
        .state_count = 2,
        .on_row = on_order,
        .on_second_row = on_payment,
        .on_timer = on_timer,
    };
    oriel_stream *orders = oriel_stream_key_by(sources[ORDER], "order");
    oriel_stream *payments = oriel_stream_key_by(sources[PAYMENT], "order");
    oriel_sink_ops print = {.size = sizeof print, .write = print_alerts};
    oriel_stream_sink(oriel_stream_connect(orders, payments, &watch, NULL), &print, stdout);

    /* Running the job ends its sources, which fires the timers that are left. */
    oriel_error err;
    bool failed =
        oriel_job_start(job, &err) || push_messages(sources, &err) || oriel_job_run(job, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_job_free(job);
    return failed;
}
