/* oriel-bench: times the window operator alone, as flink/FlinkBaseline.java times Flink's. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

enum {
    SECOND = 1000,
    MINUTE = 60 * SECOND,
    HOUR = 60 * MINUTE,
};

/* The numbers that start a line of bids.csv. */
enum {
    FIELD_TS,
    FIELD_AUCTION,
    FIELD_BIDDER,
    FIELD_PRICE,
    NUMBER_FIELDS
};

/* ---- The custom workload: what tumble does, through a user's trigger and aggregate ---- */

static oriel_action on_element(void *user, oriel_context *context, void *state,
                               const oriel_element *element)
{
    (void)user, (void)state, (void)element;
    if (context->last_ms <= context->watermark_ms) {
        return ORIEL_FIRE;
    }
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, context->last_ms);
    return ORIEL_CONTINUE;
}

static oriel_action on_timer(void *user, oriel_context *context, void *state, oriel_domain domain,
                             int64_t time_ms)
{
    (void)user, (void)state;
    return domain == ORIEL_EVENT_TIME && time_ms == context->last_ms ? ORIEL_FIRE : ORIEL_CONTINUE;
}

static void clear_timer(void *user, oriel_context *context, void *state)
{
    (void)user, (void)state;
    oriel_context_delete_timer(context, ORIEL_EVENT_TIME, context->last_ms);
}

typedef struct count_sum_max {
    int64_t count;
    int64_t sum;
    int64_t max;
} count_sum_max;

static oriel_status add_bid(void *user, void *state, const oriel_value *row)
{
    (void)user;
    count_sum_max *total = state;
    int64_t price = row[PRICE].integer;
    total->max = total->count == 0 || price > total->max ? price : total->max;
    total->sum += price;
    total->count++;
    return ORIEL_OK;
}

static oriel_status report_bids(void *user, const void *state, oriel_value *row)
{
    (void)user;
    const count_sum_max *total = state;
    row[0] = oriel_int64_value(total->count);
    row[1] = oriel_int64_value(total->sum);
    row[2] = oriel_int64_value(total->max);
    return ORIEL_OK;
}

static void add_custom_trigger_and_aggregate(oriel_spec *spec)
{
    static const oriel_field fields[] = {
        {"bids", ORIEL_INT64}, {"total", ORIEL_INT64}, {"highest", ORIEL_INT64}};
    oriel_trigger_ops trigger = {
        .size = sizeof trigger,
        .on_element = on_element,
        .on_timer = on_timer,
        .clear = clear_timer,
    };
    oriel_aggregate_ops aggregate = {
        .size = sizeof aggregate,
        .state_size = sizeof(count_sum_max),
        .fields = fields,
        .field_count = sizeof fields / sizeof *fields,
        .add = add_bid,
        .result = report_bids,
    };
    oriel_spec_custom_trigger(spec, &trigger, NULL);
    oriel_spec_custom_aggregate(spec, &aggregate, NULL);
}

/* ---- Running ---- */

/* Returns the field that is the workload's key. */
static int define_workload(oriel_spec *spec, const char *name)
{
    if (strcmp(name, "custom") == 0) {
        oriel_spec_tumbling(spec, MINUTE, 0);
        add_custom_trigger_and_aggregate(spec);
        return FIELD_AUCTION;
    }
    add_count_sum_max(spec);
    if (strcmp(name, "tumble") == 0 || strcmp(name, "by-row") == 0) {
        oriel_spec_tumbling(spec, MINUTE, 0);
        return FIELD_AUCTION;
    }
    if (strcmp(name, "wide") == 0) {
        oriel_spec_tumbling(spec, HOUR, 0);
        return FIELD_BIDDER;
    }
    if (strcmp(name, "hop") == 0) {
        oriel_spec_sliding(spec, 10 * MINUTE, 10 * SECOND, 0);
        return FIELD_AUCTION;
    }
    if (strcmp(name, "session") == 0) {
        oriel_spec_sessions(spec, 5 * SECOND);
        return FIELD_BIDDER;
    }
    if (strcmp(name, "count") == 0) {
        oriel_spec_count_windows(spec, 100, 10);
        return FIELD_AUCTION;
    }
    die("unknown workload %s", name);
}

static events load_bids(const char *path, int key_field)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        die("%s: %s", path, strerror(errno));
    }
    events bids = {0};
    char line[256];
    while (fgets(line, sizeof line, file) != NULL) {
        int64_t numbers[NUMBER_FIELDS];
        char *rest = line;
        for (int i = 0; i < NUMBER_FIELDS; i++) {
            numbers[i] = strtoll(rest, &rest, 10);
            if (*rest++ != ',') {
                die("%s: line %zu is not a bid", path, bids.count + 1);
            }
        }
        events_add(&bids, numbers[FIELD_TS], numbers[key_field], numbers[FIELD_PRICE]);
    }
    if (ferror(file)) {
        die("%s: %s", path, strerror(errno));
    }
    fclose(file);
    return bids;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: oriel-bench tumble|wide|count|session|hop|custom|by-row bids.csv\n", stderr);
        return 2;
    }
    oriel_spec *spec = new_event_spec();
    events bids = load_bids(argv[2], define_workload(spec, argv[1]));
    bids.come_singly = strcmp(argv[1], "by-row") == 0;

    /* The second run counts, as it does for Flink, whose compiler needs the first. */
    run_operator(spec, &bids, ORIEL_TIME_MAX);
    run_report run = run_operator(spec, &bids, ORIEL_TIME_MAX);
    printf("%s: %zu events, %" PRId64 " results, sum %" PRId64 ", %.4f M events/s\n", argv[1],
           bids.count, run.results, run.price_sum, (double)bids.count / run.seconds / 1e6);

    events_free(&bids);
    oriel_spec_free(spec);
    return EXIT_SUCCESS;
}
