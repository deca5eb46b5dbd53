/* The half of a keyed stage that any thread runs: it checks rows, and sorts them by lane. */
#include "stream/keyed/keyed.h"

static bool find_lanes(const keyed_stage *k, routing_room *own, const chunk *rows, uint8_t *lanes)
{
    const definition *def = &k->def;
    const uint8_t *lane_of_group = k->lane_of_group;
    const size_t count = rows->row_count;
    if (def->group_column != NO_COLUMN) {
        for (size_t row = 0; row < count; row++) {
            lanes[row] = lane_of_group[rows->columns[def->group_column].integers[row]];
        }
        return true;
    }
    if (!ori_key_batch_encode(&own->keys, rows, def->key_columns, def->key_count, &own->room.mem)) {
        return false;
    }
    const uint64_t *hashes = own->keys.hashes;
    ori_fixed_hash_keys(own->keys.keys, count, own->keys.hashes);
    const uint64_t groups = def->group_count;
    const bool is_power_of_two = (groups & (groups - 1)) == 0;
    for (size_t row = 0; row < count; row++) {
        lanes[row] =
            lane_of_group[is_power_of_two ? hashes[row] & (groups - 1) : hashes[row] % groups];
    }
    return true;
}

static void sort_by_lane(const uint8_t *lanes, size_t count, size_t lane_count, uint16_t *starts,
                         uint16_t *order)
{
    uint16_t ends[MAX_THREADS] = {0};
    for (size_t row = 0; row < count; row++) {
        ends[lanes[row]]++;
    }
    starts[0] = 0;
    for (size_t i = 0; i < lane_count; i++) {
        starts[i + 1] = (uint16_t)(starts[i] + ends[i]);
        ends[i] = starts[i];
    }
    for (size_t row = 0; row < count; row++) {
        order[ends[lanes[row]]++] = (uint16_t)row;
    }
}

/* A stage with several lanes is parallel work, so its chain has a parcel. */
static bool pack_by_lane(keyed_stage *k, const trip *way, const chunk *rows)
{
    const size_t count = rows->row_count;
    routing *route =
        ori_parcel_alloc(way->parcel, sizeof *route + (k->lane_count + 1) * sizeof(uint16_t));
    uint16_t *order = ori_parcel_alloc(way->parcel, count * sizeof *order);
    uint8_t *lanes = ori_parcel_alloc(way->parcel, count);
    if (route == NULL || order == NULL || lanes == NULL ||
        !find_lanes(k, (routing_room *)k->stage.rooms[way->thread], rows, lanes)) {
        return false;
    }
    route->order = order;
    route->lanes = lanes;
    sort_by_lane(lanes, count, k->lane_count, route->starts, order);
    parcel_item *item = ori_parcel_add(way->parcel, rows, order);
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
    if (!k->gives_late_rows) {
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
