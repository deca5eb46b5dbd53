#include "stream/supplier.h"

oriel_value key_of(uint64_t number)
{
    static const char letters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+/"
                                  " and a tail for long keys";
    number %= KEY_COUNT;
    return oriel_text_value(letters + number, number % 4 == 0 ? 24 : 1);
}

void supplier_init(supplier *s, uint64_t seed, int64_t row_count, int64_t disorder_ms,
                   int64_t most_batch_rows)
{
    s->seed = s->cuts.state = seed;
    s->row_count = row_count;
    s->disorder_ms = disorder_ms;
    s->most_batch_rows = most_batch_rows;
    for (size_t i = 0; i < MOST_PARTITIONS; i++) {
        const event *rows = s->partitions[i].rows;
        const oriel_column columns[] = {ORIEL_MEMBER(rows, key, CHARS),
                                        ORIEL_MEMBER(rows, time_ms, INT64),
                                        ORIEL_MEMBER(rows, value, INT64)};
        memcpy(s->partitions[i].columns, columns, sizeof columns);
        s->partitions[i].next_row = 0;
    }
}

oriel_status supplier_pull(void *user, size_t partition, oriel_batch *batch, oriel_supply *supply)
{
    supplier *s = user;
    int64_t *next = &s->partitions[partition].next_row;
    int64_t end = *next + dice_between(&s->cuts, 0, s->most_batch_rows);
    for (; *next < end && *next < s->row_count; ++*next) {
        dice d = {(s->seed << 32) + (uint64_t)*next * MOST_PARTITIONS + partition};
        const oriel_text key = key_of(dice_next(&d)).text;
        event *row = &s->partitions[partition].rows[batch->row_count++];
        int64_t most_lag_ms = dice_chance(&d, 5) ? s->disorder_ms : s->disorder_ms / 10;
        *row = (event){.time_ms = *next - dice_between(&d, 0, most_lag_ms), .value = *next};
        memcpy(row->key, key.bytes, key.length);
    }
    batch->columns = s->partitions[partition].columns;
    batch->column_count = COLUMN_COUNT;
    *supply = end > s->row_count ? ORIEL_SUPPLY_END : ORIEL_SUPPLY_MORE;
    return ORIEL_OK;
}

static oriel_status seek(void *user, size_t partition, int64_t rows)
{
    ((supplier *)user)->partitions[partition].next_row = rows;
    return ORIEL_OK;
}

oriel_source supplier_source(supplier *s)
{
    oriel_source described = rig_source();
    described.pull = supplier_pull;
    described.seek = seek;
    described.user = s;
    return described;
}
