/*
 * Rows are appended to one block. Where some are to be dropped, the block is sorted and cut each
 * time that it has doubled. The last row that such a cut has kept turns worse ones away unpacked.
 */
#include "sql/folds/collection.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "io/packed.h"
#include "io/text.h"

enum {
    LEAST_UNCUT_ROWS = 4
};

/* Its sort key follows, then its packed values, then padding to 8. */
typedef struct kept_row {
    int64_t sequence;
    int64_t arrival; /* tells apart the results that one watermark has caused */
    uint32_t key_length;
    uint32_t values_length;
} kept_row;

typedef struct collection {
    byte_array rows;
    size_t count;
    size_t count_when_cut;
    size_t last_when_cut; /* an offset */
    int64_t arrivals;
} collection;

static oriel_text key_of(const kept_row *row)
{
    return (oriel_text){(const char *)(row + 1), row->key_length};
}

static oriel_text values_of(const kept_row *row)
{
    return (oriel_text){(const char *)(row + 1) + row->key_length, row->values_length};
}

static size_t size_of(const kept_row *row)
{
    return sizeof *row + ori_align8((size_t)row->key_length + row->values_length);
}

static const kept_row *row_at(const collection *all, size_t offset)
{
    return (const kept_row *)(all->rows.items + offset);
}

/* ---- Order ---- */

static char *put_sortable_text(char *out, oriel_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        *out++ = text.bytes[i];
        if (text.bytes[i] == '\0') {
            *out++ = 1;
        }
    }
    *out++ = '\0';
    *out++ = '\0';
    return out;
}

/* Bytes in the order of the values. A text takes at most twice its packed size. */
static char *put_sortable(char *out, const sorted_column *by, oriel_value value)
{
    *out++ = (char)(value.type != ORIEL_NULL ? 1 : by->has_nulls_last ? 2 : 0);
    char *start = out;
    if (value.type == ORIEL_TEXT) {
        out = put_sortable_text(out, value.text);
    } else if (value.type != ORIEL_NULL) {
        const uint64_t ordered =
            htobe64(value.type == ORIEL_DOUBLE ? ori_real_order(value.real + 0.0)
                                               : ori_integer_order(value.integer));
        out = (char *)memcpy(out, &ordered, sizeof ordered) + sizeof ordered;
    }
    for (; by->is_descending && start < out; start++) {
        *start = (char)~*start;
    }
    return out;
}

static int compare_integers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_arrivals(const kept_row *a, const kept_row *b)
{
    const int order = compare_integers(a->sequence, b->sequence);
    return order != 0 ? order : compare_integers(a->arrival, b->arrival);
}

static int by_key_then_earliest(const void *a, const void *b)
{
    const kept_row *first = *(const kept_row *const *)a;
    const kept_row *second = *(const kept_row *const *)b;
    const int order = ori_text_compare(key_of(first), key_of(second));
    return order != 0 ? order : compare_arrivals(first, second);
}

static int by_key_then_latest(const void *a, const void *b)
{
    const kept_row *first = *(const kept_row *const *)a;
    const kept_row *second = *(const kept_row *const *)b;
    const int order = ori_text_compare(key_of(first), key_of(second));
    return order != 0 ? order : compare_arrivals(second, first);
}

static int by_values(const void *a, const void *b)
{
    const kept_row *first = *(const kept_row *const *)a;
    const kept_row *second = *(const kept_row *const *)b;
    const int order = ori_text_compare(values_of(first), values_of(second));
    return order != 0 ? order : compare_arrivals(first, second);
}

static size_t drop_repeats(const kept_row **rows, size_t count)
{
    qsort(rows, count, sizeof(kept_row *), by_values);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || !ori_text_equals(values_of(rows[kept - 1]), values_of(rows[i]))) {
            rows[kept++] = rows[i];
        }
    }
    return kept;
}

/* The rows that count, in order, in the scratch arena. NULL without memory. */
static const kept_row **list_rows(const aggregator *self, const collection *all, size_t *count)
{
    const collection_rule *rule = self->def->user;
    aggregate_tools *tools = self->tools;
    ori_arena_reset(&tools->scratch, tools->mem);
    const kept_row **rows =
        ori_arena_alloc(&tools->scratch, tools->mem, all->count * sizeof(kept_row *));
    if (rows == NULL) {
        return NULL;
    }
    for (size_t i = 0, offset = 0; i < all->count; offset += size_of(rows[i++])) {
        rows[i] = row_at(all, offset);
    }
    *count = rule->is_distinct ? drop_repeats(rows, all->count) : all->count;
    int (*compare)(const void *, const void *) =
        rule->latest_wins ? by_key_then_latest : by_key_then_earliest;
    size_t in_order = 1;
    while (in_order < *count && compare(&rows[in_order - 1], &rows[in_order]) <= 0) {
        in_order++;
    }
    if (in_order < *count) {
        qsort(rows, *count, sizeof(kept_row *), compare);
    }
    *count = rule->most_rows == 0 ? *count : ori_min_size(*count, rule->most_rows);
    return rows;
}

static oriel_status cut_if_due(const aggregator *self, collection *all)
{
    const collection_rule *rule = self->def->user;
    const size_t kept = rule->is_distinct ? all->count_when_cut : rule->most_rows;
    if ((!rule->is_distinct && rule->most_rows == 0) ||
        all->count / 2 < ori_max_size(kept, LEAST_UNCUT_ROWS)) {
        return ORIEL_OK;
    }
    aggregate_tools *tools = self->tools;
    size_t count;
    const kept_row **rows = list_rows(self, all, &count);
    char *sorted = ori_arena_alloc(&tools->scratch, tools->mem, all->rows.count);
    if (rows == NULL || sorted == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    size_t length = 0;
    for (size_t i = 0; i < count; length += size_of(rows[i++])) {
        all->last_when_cut = length;
        memcpy(sorted + length, rows[i], size_of(rows[i]));
    }
    memcpy(all->rows.items, sorted, length);
    all->rows.count = length;
    all->count = all->count_when_cut = count;
    return ORIEL_OK;
}

/* ---- Adding ---- */

/* Room for a row after the last, or NULL. */
static kept_row *reserve_row(const aggregator *self, collection *all, size_t length)
{
    const size_t needed = all->rows.count + sizeof(kept_row) + ori_align8(length);
    return length <= MAX_TEXT_BYTES && ori_array_reserve(self->tools->mem, &all->rows, needed)
               ? (kept_row *)(all->rows.items + all->rows.count)
               : NULL;
}

static oriel_status keep_row(const aggregator *self, collection *all, const kept_row *row)
{
    all->rows.count += size_of(row);
    all->count++;
    return cut_if_due(self, all);
}

static oriel_status add_row(const aggregator *self, collection *all, const chunk *input,
                            size_t index)
{
    const collection_rule *rule = self->def->user;
    oriel_value *values = self->tools->row;
    size_t length = 0;
    for (size_t i = 0; i < rule->order_count; i++) {
        const sorted_column *by = &rule->order[i];
        ori_vector_read(&input->columns[by->column], index, &values[by->column]);
        length += 2 * ori_packed_size(&values[by->column]);
    }
    kept_row *row = reserve_row(self, all, length);
    if (row == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    char *end = (char *)(row + 1);
    for (size_t i = 0; i < rule->order_count; i++) {
        const sorted_column *by = &rule->order[i];
        end = put_sortable(end, by, values[by->column]);
    }
    const oriel_text sort_key = ori_text_between((char *)(row + 1), end);
    if (rule->most_rows != 0 && all->count_when_cut == rule->most_rows &&
        ori_text_compare(sort_key, key_of(row_at(all, all->last_when_cut))) >= rule->latest_wins) {
        return ORIEL_OK;
    }
    length = 0;
    for (size_t i = 0; i < rule->width; i++) {
        ori_vector_read(&input->columns[rule->columns[i]], index, &values[rule->columns[i]]);
        length += ori_packed_size(&values[rule->columns[i]]);
    }
    if ((row = reserve_row(self, all, sort_key.length + length)) == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    *row = (kept_row){input->sequences[index], all->arrivals++, (uint32_t)sort_key.length,
                      (uint32_t)length};
    end = (char *)(row + 1) + sort_key.length;
    for (size_t i = 0; i < rule->width; i++) {
        end = ori_pack(end, &values[rule->columns[i]]);
    }
    if (rule->most_rows == 1 && all->count == all->count_when_cut) {
        /* It has beaten the only other row, if there is one. */
        all->rows.count = size_of(row);
        memmove(all->rows.items, row, all->rows.count);
        all->count = all->count_when_cut = 1;
        return ORIEL_OK;
    }
    return keep_row(self, all, row);
}

static oriel_status collection_add(const aggregator *self, const updates *batch)
{
    const size_t presence = ((const collection_rule *)self->def->user)->presence;
    for (size_t i = 0; i < batch->count; i++) {
        if (presence == NO_COLUMN ||
            !ori_vector_is_null(&batch->input->columns[presence], batch->rows[i])) {
            collection *all = (collection *)(batch->accumulators[i] + self->offset);
            ORI_TRY(add_row(self, all, batch->input, batch->rows[i]));
        }
    }
    return ORIEL_OK;
}

static oriel_status collection_merge(const aggregator *self, void *into, const void *from)
{
    collection *all = into;
    const collection *other = from;
    if (other->count == 0) {
        return ORIEL_OK;
    }
    if (!ori_append_bytes(self->tools->mem, &all->rows,
                          (oriel_text){other->rows.items, other->rows.count})) {
        return ORIEL_ERR_NOMEM;
    }
    all->count += other->count;
    all->arrivals = all->arrivals > other->arrivals ? all->arrivals : other->arrivals;
    return cut_if_due(self, all);
}

/* The smaller is the one copied, so no row is copied more than a logarithm of times. */
static oriel_status collection_absorb(const aggregator *self, void *into, void *from)
{
    collection *all = into;
    collection *other = from;
    if (all->count < other->count) {
        const collection smaller = *all;
        *all = *other;
        *other = smaller;
    }
    return collection_merge(self, all, other);
}

/* ---- Results and snapshots ---- */

static oriel_status give_total(const aggregator *self, const kept_row **rows, size_t count,
                               oriel_value *out)
{
    total_rule *rule = ((const collection_rule *)self->def->user)->total;
    sql_total sum = {0};
    for (size_t i = 0; i < count; i++) {
        oriel_text values = values_of(rows[i]);
        ori_total_add(rule, &sum, ori_unpack(&values));
    }
    return ori_total_result(rule, &sum, self->tools, out);
}

static oriel_status collection_result(const aggregator *self, const void *state, oriel_value *out)
{
    const collection *all = state;
    aggregate_tools *tools = self->tools;
    *out = (oriel_value){0};
    if (all->count == 0) {
        return ORIEL_OK;
    }
    size_t count;
    const kept_row **rows = list_rows(self, all, &count);
    if (rows != NULL && ((const collection_rule *)self->def->user)->total != NULL) {
        return give_total(self, rows, count, out);
    }
    char *packed = ori_arena_alloc(&tools->scratch, tools->mem, all->rows.count);
    if (rows == NULL || packed == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    size_t length = 0;
    for (size_t i = 0; i < count; length += rows[i++]->values_length) {
        memcpy(packed + length, values_of(rows[i]).bytes, rows[i]->values_length);
    }
    *out = oriel_text_value(packed, length);
    return length <= MAX_TEXT_BYTES
               ? ORIEL_OK
               : ori_fail(tools->err, ORIEL_ERR_OVERFLOW,
                          "the rows of one key in one window take more than 1 GiB, the limit");
}

static void collection_release(const aggregator *self, void *state)
{
    ori_array_free(self->tools->mem, &((collection *)state)->rows);
}

static void collection_save(const aggregator *self, const void *state, wire_writer *out)
{
    const collection *all = state;
    size_t count = 0;
    const kept_row **rows = list_rows(self, all, &count);
    out->failed |= rows == NULL;
    ori_wire_put_count(out, (uint64_t)all->arrivals);
    ori_wire_put_count(out, count);
    for (size_t i = 0; rows != NULL && i < count; i++) {
        ori_wire_put_integer(out, rows[i]->sequence);
        ori_wire_put_count(out, (uint64_t)rows[i]->arrival);
        ori_wire_put_bytes(out, key_of(rows[i]).bytes, rows[i]->key_length);
        ori_wire_put_bytes(out, values_of(rows[i]).bytes, rows[i]->values_length);
    }
}

static bool are_values_of_rule(const aggregator *self, oriel_text rest)
{
    const collection_rule *rule = self->def->user;
    for (size_t i = 0; i < rule->width; i++) {
        const oriel_type type = rest.length == 0 ? TYPE_ANY : (uint8_t)rest.bytes[0];
        const size_t least = type == ORIEL_NULL   ? 1
                             : type == ORIEL_TEXT ? PACKED_TEXT_HEAD
                                                  : PACKED_NUMBER;
        if ((type != ORIEL_NULL && type != self->tools->input.fields[rule->columns[i]].type) ||
            rest.length < least) {
            return false;
        }
        uint32_t length = 0;
        memcpy(&length, rest.bytes + 1, type == ORIEL_TEXT ? sizeof length : 0);
        if (le32toh(length) > rest.length - least) {
            return false;
        }
        (void)ori_unpack(&rest);
    }
    return rest.length == 0;
}

static oriel_status collection_load(const aggregator *self, void *state, wire_reader *in)
{
    collection *all = state;
    all->arrivals = (int64_t)ori_wire_tally(in);
    for (size_t left = ori_wire_length(in); left > 0; left--) {
        const int64_t sequence = ori_wire_integer(in);
        const int64_t arrival = (int64_t)ori_wire_tally(in);
        const oriel_text sort_key = ori_wire_bytes(in);
        const oriel_text values = ori_wire_bytes(in);
        if (in->failed || !ori_wire_expect(in, are_values_of_rule(self, values))) {
            break;
        }
        kept_row *row = reserve_row(self, all, sort_key.length + values.length);
        if (row == NULL) {
            return ORIEL_ERR_NOMEM;
        }
        *row = (kept_row){sequence, arrival, (uint32_t)sort_key.length, (uint32_t)values.length};
        memcpy((char *)memcpy(row + 1, sort_key.bytes, sort_key.length) + sort_key.length,
               values.bytes, values.length);
        ORI_TRY(keep_row(self, all, row));
    }
    return ORIEL_OK;
}

#define COLLECTION_KIND(kind_name, grows)                                                    \
    {                                                                                        \
        .name = (kind_name), .grows_with_input = (grows), .add = collection_add,             \
        .merge = collection_merge, .absorb = collection_absorb, .result = collection_result, \
        .release = collection_release, .save = collection_save, .load = collection_load,     \
    }

void ori_spec_collection(oriel_spec *spec, collection_rule *rule)
{
    static const aggregate_kind all_rows = COLLECTION_KIND("sql_rows", true);
    static const aggregate_kind first_rows = COLLECTION_KIND("sql_first_rows", false);
    const aggregate_kind *kind = rule->most_rows == 0 ? &all_rows : &first_rows;
    const oriel_field result = {
        kind->name, rule->total != NULL ? ori_data_storage(rule->total->type) : ORIEL_TEXT};
    ori_spec_add_aggregate(spec, &(aggregate_def){kind,
                                                  {&result, 1},
                                                  sizeof(collection),
                                                  .owns_memory = true,
                                                  .can_merge = true,
                                                  .any_order = true,
                                                  .column = NO_COLUMN,
                                                  .reads_other_columns = true,
                                                  .user = rule});
}
