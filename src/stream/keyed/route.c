/* The half of a keyed stage that any thread runs: it checks rows, and sorts them by lane. */
#include "stream/keyed/keyed.h"

static void find_lanes(const keyed_stage *k, const key *keys, const chunk *rows,
                       uint8_t *restrict lanes)
{
    const uint8_t *lane_of_group = k->lane_of_group;
    const size_t count = rows->row_count;
    if (k->def.group_column != NO_COLUMN) {
        for (size_t row = 0; row < count; row++) {
            lanes[row] = lane_of_group[rows->columns[k->def.group_column].integers[row]];
        }
        return;
    }
    const uint32_t group_count = k->def.group_count;
#pragma GCC unroll 2
    for (size_t row = 0; row < count; row++) {
        lanes[row] = lane_of_group[ori_group_of_key(&keys[row], group_count)];
    }
}

/* Lists the places of each lane's rows, and how many of them come before each watermark. The lanes
 * are found first, or each count would wait for the hash of the row before. */
static void deal_rows(const keyed_stage *k, routing_room *own, const chunk *rows, uint32_t *counts,
                      uint16_t *rows_before)
{
    uint8_t lanes[CHUNK_ROWS];
    find_lanes(k, own->keys.keys, rows, lanes);
    uint16_t(*places)[CHUNK_ROWS] = own->places;
    size_t row = 0;
    for (size_t mark = 0;; mark++) {
        bool is_end = mark == rows->watermark_count;
        const size_t end = is_end ? rows->row_count : rows->watermarks[mark].before_row;
        for (; row < end; row++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript) */
            places[lanes[row]][counts[lanes[row]]++] = (uint16_t)row;
        }
        if (is_end) {
            return;
        }
        for (size_t i = 0; i < k->lane_count; i++) {
            *rows_before++ = (uint16_t)counts[i];
        }
    }
}

static const key *keep_keys(parcel *into, const key_batch *batch, const uint16_t *order,
                            size_t count)
{
    key *kept = ori_parcel_alloc(into, count * sizeof *kept);
    if (kept == NULL) {
        return NULL;
    }
    const key *keys = batch->keys;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        kept[i] = keys[order[i]];
    }
    for (size_t i = 0; batch->long_keys.newest != NULL && i < count; i++) {
        if (!ori_key_keep(&keys[order[i]], &into->store, &into->mem, &kept[i])) {
            return NULL;
        }
    }
    return kept;
}

/* The cells of columns that the operator does not read are left behind. */
static parcel_item *keep_rows(const keyed_stage *k, parcel *into, chunk rows, const uint16_t *order)
{
    vector *columns = ori_parcel_alloc(into, rows.column_count * sizeof *columns);
    if (columns == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < rows.column_count; i++) {
        bool is_needed = k->reads_column[i] || k->face.gives_late_rows;
        columns[i] = is_needed ? rows.columns[i] : (vector){.storage = ORIEL_INT64};
    }
    rows.columns = columns;
    return ori_parcel_add(into, &rows, order);
}

/* A stage with several lanes is parallel work, so its chain has a parcel. */
static bool pack_by_lane(keyed_stage *k, const trip *way, const chunk *rows)
{
    routing_room *own = (routing_room *)k->stage.rooms[way->thread];
    const size_t count = rows->row_count;
    routing *route =
        ori_parcel_alloc(way->parcel, sizeof *route + (k->lane_count + 1) * sizeof(uint16_t));
    uint16_t *order = ori_parcel_alloc(way->parcel, count * sizeof *order);
    uint16_t *rows_before =
        ori_parcel_alloc(way->parcel, rows->watermark_count * k->lane_count * sizeof *rows_before);
    if (route == NULL || order == NULL || rows_before == NULL ||
        !ori_key_batch_encode(&own->keys, rows, ori_key_columns(&k->def), &own->room.mem)) {
        return false;
    }
    uint32_t counts[MAX_THREADS] = {0};
    deal_rows(k, own, rows, counts, rows_before);
    route->starts[0] = 0;
    for (size_t i = 0; i < k->lane_count; i++) {
        memcpy(order + route->starts[i], own->places[i], counts[i] * sizeof *order);
        route->starts[i + 1] = (uint16_t)(route->starts[i] + counts[i]);
    }
    route->newest_ms = k->def.fills ? ori_newest_time(&k->def, rows) : ORIEL_TIME_MIN;
    route->order = order;
    route->rows_before = rows_before;
    route->keys = keep_keys(way->parcel, &own->keys, order, count);
    parcel_item *item = route->keys == NULL ? NULL : keep_rows(k, way->parcel, *rows, order);
    if (item != NULL) {
        item->to = &k->stage;
        item->note = route;
    }
    return item != NULL;
}

oriel_status ori_route(stage *self, const trip *way, const chunk *rows, oriel_error *err)
{
    keyed_stage *k = (keyed_stage *)self;
    size_t good_rows;
    oriel_status checked = ori_check_rows(&k->def, rows, k->clock_ms, &good_rows, err);
    chunk good = checked == ORIEL_OK ? *rows : ori_chunk_head(rows, good_rows);
    if (!k->face.gives_late_rows) {
        good.partitions = good.lines = NULL;
        good.raw_rows = NULL;
        good.firings = NULL;
    }
    if (k->lane_count == 1 || way->refused != NULL) {
        ORI_TRY(ori_stage_hand_over(self, way, &good, err));
    } else if (!pack_by_lane(k, way, &good)) {
        return ori_fail_nomem(err);
    }
    return checked;
}
