/* A join's stored state: the rows that have not expired, and no index. */
#include "base/key_wire.h"
#include "stream/join/joiner.h"

static void save_side(const held_rows *held, int64_t watermark_ms, wire_writer *out)
{
    ori_wire_put_count(out, held->fields.count);
    for (size_t i = 0; i < held->fields.count; i++) {
        ori_wire_put_count(out, held->fields.fields[i].type);
    }
    ori_wire_put_count(out, ori_held_count_live(held, watermark_ms));
    for (uint64_t number = held->first; number < held->end; number++) {
        const held_row row = ori_held_row(held, number);
        if (ori_held_entry(row)->expiry_ms <= watermark_ms) {
            continue;
        }
        ori_wire_put_key(out, &ori_held_entry(row)->key);
        ori_wire_put_integer(out, ori_held_entry(row)->expiry_ms);
        for (size_t i = 0; i < held->fields.count; i++) {
            oriel_value value;
            ori_vector_read(&row.block->columns[i], row.index, &value);
            ori_wire_put_row(out, &value, 1);
        }
    }
}

void ori_join_save(const stage *self, wire_writer *out)
{
    const joiner *j = (const joiner *)self;
    ori_wire_put_count(out, j->options.has_windows);
    ori_wire_put_count(out, j->options.key_count);
    ori_combiner_save(&j->watermarks, out);
    ori_wire_put_count(out, (uint64_t)j->row_count);
    ori_wire_put_count(out, (uint64_t)j->late_count);
    ori_wire_put_count(out, (uint64_t)j->result_count);
    for (size_t side = 0; side < 2; side++) {
        save_side(&j->sides[side].held, ori_join_watermark(j), out);
    }
}

static bool has_fields(schema fields, wire_reader *in)
{
    bool is_same = ori_wire_count(in) == fields.count;
    for (size_t i = 0; is_same && i < fields.count; i++) {
        is_same = ori_wire_count(in) == fields.fields[i].type;
    }
    return is_same;
}

/* `values` is room for the row. False without memory. */
static bool load_row(joiner *j, joined_side *own, oriel_value *values, wire_reader *in)
{
    const schema fields = own->held.fields;
    const key k = ori_wire_key(in);
    const int64_t expiry_ms = ori_wire_integer(in);
    ori_wire_row(in, fields.fields, fields.count, values);
    oriel_type types[MAX_KEY_COLUMNS];
    if (!ori_wire_expect(in, ori_key_is_well_formed(&k, j->options.key_count, types) &&
                                 expiry_ms > ori_join_watermark(j))) {
        return true;
    }
    uint32_t hash = ori_held_hash(ori_hash_key(&j->secret, &k));
    for (size_t i = 0; i < j->options.key_count; i++) {
        hash = types[i] == ORIEL_NULL ? MATCHES_NONE : hash;
    }
    ori_row_as_vectors(fields.fields, fields.count, values, own->columns);
    return ori_held_append(&own->held, &(new_rows){own->columns, &k, &hash, &expiry_ms}, 0, 1);
}

/* False without memory. */
static bool load_side(joiner *j, size_t side, wire_reader *in)
{
    joined_side *own = &j->sides[side];
    const size_t size = own->held.fields.count * sizeof(oriel_value);
    oriel_value *values = ori_alloc(&j->mem, size);
    bool is_held = values != NULL;
    for (size_t left = ori_wire_length(in); is_held && !in->failed && left > 0; left--) {
        is_held = load_row(j, own, values, in);
    }
    ori_free(&j->mem, values, size);
    own->arrived = own->held.end;
    return is_held && j->method->index_anew(j, side);
}

bool ori_join_load(stage *self, wire_reader *in)
{
    joiner *j = (joiner *)self;
    if (ori_wire_count(in) != j->options.has_windows ||
        ori_wire_count(in) != j->options.key_count ||
        !ori_combiner_load(&j->watermarks, in, NULL, 2)) {
        return false;
    }
    j->row_count = ori_load_counter(in);
    j->late_count = ori_load_counter(in);
    j->result_count = ori_load_counter(in);
    for (size_t side = 0; side < 2; side++) {
        if (!has_fields(j->sides[side].held.fields, in)) {
            return false;
        }
        if (!load_side(j, side, in)) {
            (void)ori_graph_out_of_memory(self->job);
            return false;
        }
    }
    return true;
}
