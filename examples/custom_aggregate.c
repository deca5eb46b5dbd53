/* The volume-weighted average price of each stock over the last two minutes, once a minute. */
#include <inttypes.h>
#include <oriel/window.h>
#include <stdio.h>

enum {
    TIME,
    SYMBOL,
    PRICE,
    SHARES
};

static const struct trade {
    int64_t time_ms;
    char symbol[8];
    double price;
    uint32_t shares;
} trades[] = {
    {70000, "ACME", 10.0, 100},
    {95000, "ACME", 11.0, 300},
    {110000, "ZED", 50.0, 10},
    {130000, "ACME", 12.0, 600},
};

/* The accumulator. oriel keeps it, as zeros at first. */
typedef struct turnover {
    double money;
    int64_t shares;
} turnover;

static oriel_status add_trade(void *user, void *state, const oriel_value *row)
{
    (void)user;
    turnover *total = state;
    total->money += row[PRICE].real * (double)row[SHARES].integer;
    total->shares += row[SHARES].integer;
    return ORIEL_OK;
}

static oriel_status merge_turnovers(void *user, void *into, const void *from)
{
    (void)user;
    turnover *total = into;
    const turnover *part = from;
    total->money += part->money;
    total->shares += part->shares;
    return ORIEL_OK;
}

static oriel_status average_price(void *user, const void *state, oriel_value *row)
{
    (void)user;
    const turnover *total = state;
    if (total->shares != 0) {
        row[0] = oriel_double_value(total->money / (double)total->shares);
    }
    return ORIEL_OK;
}

static const oriel_field vwap_field = {"vwap", ORIEL_DOUBLE};
static const oriel_aggregate_ops vwap = {
    .size = sizeof vwap,
    .state_size = sizeof(turnover),
    .fields = &vwap_field,
    .field_count = 1,
    .flags = ORIEL_ANY_ORDER, /* so a trade is added once, however many windows overlap */
    .add = add_trade,
    .merge = merge_turnovers,
    .result = average_price,
};

static oriel_status print_prices(void *user, const oriel_batch *prices)
{
    for (size_t row = 0; row < prices->row_count; row++) {
        oriel_text symbol = oriel_batch_value(prices, 0, row).text;
        fprintf(user, "minute %" PRId64 ": %.*s %.2f\n",
                oriel_batch_value(prices, 2, row).integer / 60000, (int)symbol.length, symbol.bytes,
                oriel_batch_value(prices, 3, row).real);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_field fields[] = {
        [TIME] = {"time", ORIEL_TIMESTAMP},
        [SYMBOL] = {"symbol", ORIEL_TEXT},
        [PRICE] = {"price", ORIEL_DOUBLE},
        [SHARES] = {"shares", ORIEL_INT64},
    };
    oriel_column columns[] = {
        [TIME] = ORIEL_MEMBER(trades, time_ms, INT64),
        [SYMBOL] = ORIEL_MEMBER(trades, symbol, CHARS),
        [PRICE] = ORIEL_MEMBER(trades, price, DOUBLE),
        [SHARES] = ORIEL_MEMBER(trades, shares, UINT32),
    };
    oriel_batch rows = {.size = sizeof rows, .row_count = 4, .columns = columns, .column_count = 4};

    oriel_spec *spec = oriel_spec_new(fields, 4, NULL);
    oriel_spec_time(spec, "time");
    oriel_spec_key(spec, "symbol");
    oriel_spec_sliding(spec, 120000, 60000, 0);
    oriel_spec_custom_aggregate(spec, &vwap, NULL);

    oriel_window_sink sink = {.size = sizeof sink, .user = stdout, .on_results = print_prices};
    oriel_window *window;
    oriel_error err;
    bool failed = oriel_window_new(spec, &sink, &window, &err) ||
                  oriel_window_push(window, &rows, &err) ||
                  oriel_window_advance_watermark(window, ORIEL_TIME_MAX, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    }
    oriel_window_free(window);
    oriel_spec_free(spec);
    return failed;
}
