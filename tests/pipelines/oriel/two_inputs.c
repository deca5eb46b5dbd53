/* Pipelines with two sources, whose results do not depend on how those interleave. */
#include "parts.h"
#include "pipelines.h"
#include "recorder.h"

enum {
    PAYMENT_ITEM,
    PAYMENT_AMOUNT
};

static const oriel_field payment_fields[] = {{"item", ORIEL_INT64}, {"amount", ORIEL_INT64}};

static oriel_stream *orders(feed *feed)
{
    oriel_timing timing = bounded("time", DELAY_MS);
    return punctual(feed_source(feed, LEFT_ROWS, &timing));
}

static oriel_stream *others(feed *feed)
{
    oriel_timing timing = bounded("time", 200);
    return punctual(feed_source(feed, RIGHT_ROWS, &timing));
}

static void to_payment(void *user, oriel_context *context, const oriel_value *row,
                       oriel_value *payment)
{
    payment[PAYMENT_ITEM] = row[ITEM];
    payment[PAYMENT_AMOUNT] = row[AMOUNT];
}

static oriel_stream *payments(feed *feed)
{
    return oriel_stream_map(others(feed), COUNTED(payment_fields), to_payment, NULL);
}

/* ---- A union of three streams, two of them from one source ---- */

static bool is_above_fifty(void *user, oriel_context *context, const oriel_value *row)
{
    return row[AMOUNT].integer > 50;
}

void build_union(feed *feed)
{
    oriel_stream *left = orders(feed);
    oriel_stream *right = others(feed);
    oriel_stream *streams[] = {left, right, oriel_stream_filter(left, is_above_fifty, NULL)};
    oriel_stream *all = oriel_stream_union(COUNTED(streams));

    record("union.rows", all);
    record("union.totals", totals(sliding(all, "user", 300, 100)));
}

/* ---- A function over two schemas with no key, and side outputs from one input and both ---- */

static void change_balance(oriel_context *context, const oriel_value *change)
{
    oriel_context_emit(context, change);
    if (llabs(change[PAYMENT_AMOUNT].integer) > 70) {
        oriel_context_emit_to(context, "large", change);
    }
}

static void debit(void *user, oriel_context *context, const oriel_element *order)
{
    const oriel_value *row = order->row;
    oriel_context_emit_to(context, "buyers", &row[USER]);
    change_balance(context, (oriel_value[]){row[ITEM], oriel_int64_value(-row[AMOUNT].integer)});
}

static void credit(void *user, oriel_context *context, const oriel_element *payment)
{
    change_balance(context, payment->row);
}

void build_connect(feed *feed)
{
    static const oriel_field buyer_fields[] = {{"user", ORIEL_TEXT}};
    static const oriel_side_output sides[] = {{"buyers", COUNTED(buyer_fields)},
                                              {"large", COUNTED(payment_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(payment_fields),
        .side_outputs = COUNTED(sides),
        .on_row = debit,
        .on_second_row = credit,
    };
    oriel_stream *first = orders(feed);
    oriel_stream *changes = oriel_stream_connect(first, payments(feed), &function, NULL);
    oriel_stream *large = oriel_stream_side_output(changes, "large");

    record("connect.changes", changes);
    record("connect.buyers", oriel_stream_side_output(changes, "buyers"));
    record("connect.balances", totals(tumbling(changes, "item", 200)));
    record("connect.large_totals", totals(tumbling(large, NULL, 300)));
}

/* ---- Matches orders with the payments of the next 80 ms, once the watermark is past those ---- */

enum {
    TERM_MS = 80
};

/* The states, both maps from a time to an amount. */
enum {
    ORDERED,
    PAID
};

static void hold(oriel_context *context, size_t state, int64_t time_ms, int64_t amount)
{
    oriel_value time = oriel_int64_value(time_ms);
    const oriel_value *old = oriel_map_state_get(context, state, time);
    oriel_value sum = oriel_int64_value(amount + (old == NULL ? 0 : old[1].integer));
    oriel_map_state_put(context, state, (oriel_value[]){time, sum});
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, time_ms + TERM_MS);
}

static void hold_order(void *user, oriel_context *context, const oriel_element *order)
{
    hold(context, ORDERED, order->time_ms, order->row[AMOUNT].integer);
}

static void hold_payment(void *user, oriel_context *context, const oriel_element *payment)
{
    int64_t amount = payment->row[PAYMENT_AMOUNT].integer;
    hold(context, PAID, payment->time_ms, amount);
    if (amount > 70) {
        oriel_context_emit_to(context, "large", payment->row);
    }
}

static void match(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    int64_t sum = 0;
    for (const oriel_value *paid = oriel_map_state_next(context, PAID, NULL);
         paid != NULL && paid[0].integer <= time_ms;
         paid = oriel_map_state_next(context, PAID, paid)) {
        sum += paid[1].integer;
    }
    oriel_value item = oriel_context_key(context)[0];
    oriel_value start = oriel_int64_value(time_ms - TERM_MS);
    const oriel_value *owed = oriel_map_state_get(context, ORDERED, start);
    if (owed != NULL && sum > 0) {
        oriel_context_emit(context, (oriel_value[]){item, owed[1], oriel_int64_value(sum)});
    } else if (owed != NULL) {
        oriel_context_emit_to(context, "unpaid", (oriel_value[]){item, owed[1]});
    }
    oriel_map_state_remove(context, ORDERED, start);
    oriel_map_state_remove(context, PAID, start);
}

void build_keyed_connect(feed *feed)
{
    static const oriel_field fields[] = {
        {"item", ORIEL_INT64}, {"owed", ORIEL_INT64}, {"paid", ORIEL_INT64}};
    static const oriel_field held_fields[] = {{"time", ORIEL_TIMESTAMP}, {"amount", ORIEL_INT64}};
    static const oriel_side_output sides[] = {{"unpaid", COUNTED(payment_fields)},
                                              {"large", COUNTED(payment_fields)}};
    static const oriel_state states[] = {{"ordered", ORIEL_MAP_STATE, COUNTED(held_fields)},
                                         {"paid", ORIEL_MAP_STATE, COUNTED(held_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(fields),
        .side_outputs = COUNTED(sides),
        .states = COUNTED(states),
        .on_row = hold_order,
        .on_second_row = hold_payment,
        .on_timer = match,
    };
    oriel_stream *first = oriel_stream_key_by(orders(feed), "item");
    oriel_stream *second = oriel_stream_key_by(payments(feed), "item");
    oriel_stream *paid = oriel_stream_connect(first, second, &function, NULL);
    oriel_stream *unpaid = oriel_stream_side_output(paid, "unpaid");

    record("keyed_connect.paid", paid);
    record("keyed_connect.unpaid", unpaid);
    record("keyed_connect.large", oriel_stream_side_output(paid, "large"));
    record("keyed_connect.unpaid_totals", totals(tumbling(unpaid, NULL, 300)));
}
