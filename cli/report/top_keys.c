#include "report/top_keys.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/time_math.h"

enum {
    MOST_BUCKETS_IN_ALL = 49152,
    SHIELDED_KEYS = 16, /* the heaviest, which are not forgotten for having gone quiet */
};

static int heavier_first(double a, double b, const followed_key *x, const followed_key *y)
{
    return a != b ? (a < b) - (a > b) : (x->number > y->number) - (x->number < y->number);
}

static int by_weight(const void *a, const void *b)
{
    const followed_key *x = *(followed_key *const *)a, *y = *(followed_key *const *)b;
    return heavier_first(x->weight, y->weight, x, y);
}

static int by_credit(const void *a, const void *b)
{
    const followed_key *x = *(followed_key *const *)a, *y = *(followed_key *const *)b;
    return heavier_first(x->credit, y->credit, x, y);
}

void top_keys_rank(top_keys *top)
{
    qsort(top->keys, top->key_count, sizeof(followed_key *), by_weight);
}

static followed_key **find_entry(top_keys *top, uint64_t hash)
{
    size_t at = hash % ORI_COUNT(top->table);
    while (top->table[at] != NULL && top->table[at]->hash != hash) {
        at = (at + 1) % ORI_COUNT(top->table);
    }
    return &top->table[at];
}

static void keep_first(top_keys *top, size_t count)
{
    while (top->key_count > count) {
        followed_key *one = top->keys[--top->key_count];
        series_free(&one->results, &top->mem);
        ori_free(&top->mem, one, sizeof *one);
    }
}

/* Frees half of the room. */
static void forget_light_keys(top_keys *top)
{
    top_keys_rank(top);
    qsort(top->keys + SHIELDED_KEYS, top->key_count - SHIELDED_KEYS, sizeof(followed_key *),
          by_credit);
    size_t kept = 0;
    for (top->bucket_count = 0;
         kept < MOST_FOLLOWED_KEYS / 2 && top->bucket_count < MOST_BUCKETS_IN_ALL / 2; kept++) {
        top->bucket_count += top->keys[kept]->results.buckets.count;
    }
    const double toll = top->keys[kept]->credit;
    keep_first(top, kept);
    memset(top->table, 0, sizeof top->table);
    for (size_t i = 0; i < kept; i++) {
        top->keys[i]->credit = fmax(top->keys[i]->credit - toll, 0);
        *find_entry(top, top->keys[i]->hash) = top->keys[i];
    }
    top->has_forgotten = true;
}

static oriel_value cell_of(const top_keys *top, const result_column *column, const chunk *rows,
                           size_t row)
{
    return ori_vector_value(&rows->columns[column - top->columns.items], row);
}

static uint64_t hash_key(const top_keys *top, const chunk *rows, size_t row)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < top->columns.count; i++) {
        if (top->columns.items[i].role == ROLE_KEY) {
            const oriel_value cell = ori_vector_value(&rows->columns[i], row);
            const uint64_t parts[] = {hash, cell.type,
                                      cell.type == ORIEL_TEXT
                                          ? ori_fixed_hash(cell.text.bytes, cell.text.length)
                                          : (uint64_t)cell.integer};
            hash = ori_fixed_hash(parts, sizeof parts);
        }
    }
    return hash;
}

static bool spell_key(top_keys *top, const chunk *rows, size_t row)
{
    byte_array *label = &top->label;
    label->count = 0;
    bool is_spelt = ori_append_bytes(&top->mem, label, ori_text_of(""));
    for (size_t i = 0; is_spelt && i < top->columns.count && label->count < LABEL_SIZE; i++) {
        if (top->columns.items[i].role == ROLE_KEY) {
            const oriel_value cell = ori_vector_value(&rows->columns[i], row);
            is_spelt =
                ori_append_bytes(&top->mem, label, ori_text_of(label->count > 0 ? ", " : "")) &&
                cell_show(&top->columns.items[i], &cell, label, &top->mem);
        }
    }
    return is_spelt;
}

/* NULL without memory. */
static followed_key *follow_key(top_keys *top, const chunk *rows, size_t row)
{
    const uint64_t hash = hash_key(top, rows, row);
    followed_key **entry = find_entry(top, hash);
    if (*entry != NULL || !spell_key(top, rows, row) ||
        (*entry = ori_alloc(&top->mem, sizeof **entry)) == NULL) {
        return *entry;
    }
    followed_key *one = top->keys[top->key_count++] = *entry;
    *one = (followed_key){hash, top->entry_count++, .may_lack_start = top->has_forgotten,
                          .label_length = ori_min_size(top->label.count, LABEL_SIZE)};
    memcpy(one->label, top->label.items, one->label_length);
    return one;
}

/* False for a result that lacks its times, as one side of an outer join may. */
static bool read_window(const top_keys *top, const chunk *rows, size_t row, oriel_span *window)
{
    const oriel_value start = cell_of(top, top->start, rows, row);
    const oriel_value end = cell_of(top, top->end, rows, row);
    *window = (oriel_span){cell_time_ms(top->start, &start), cell_time_ms(top->end, &end)};
    return start.type != ORIEL_NULL && end.type != ORIEL_NULL;
}

static bool add_result(top_keys *top, const chunk *rows, size_t row)
{
    result one = {.values = {NAN, NAN, NAN}};
    if (top->end != NULL && !read_window(top, rows, row, &one.window)) {
        return true;
    }
    for (size_t i = 0; i < top->value_count; i++) {
        const oriel_value cell = cell_of(top, top->values[i], rows, row);
        const double number = cell_number(top->values[i], &cell);
        one.values[i] = fabs(number) <= LARGEST_DRAWN ? number : NAN;
        top->undrawn[i] += isnan(one.values[i]) != 0;
        top->has_fractions[i] |= one.values[i] > floor(one.values[i]);
    }
    if (top->key_count == MOST_FOLLOWED_KEYS || top->bucket_count >= MOST_BUCKETS_IN_ALL) {
        forget_light_keys(top);
    }
    followed_key *owner = follow_key(top, rows, row);
    if (owner == NULL) {
        return false;
    }
    owner->result_count++;
    if (top->end == NULL) {
        one.window = (oriel_span){owner->result_count - 1, owner->result_count};
    }
    const double weight = top->value_count == 0 ? 1 : fmax(fabs(one.values[0]), 0);
    owner->weight = fmin(owner->weight + weight, LARGEST_DRAWN);
    owner->credit = fmin(owner->credit + weight, LARGEST_DRAWN);
    top->bucket_count -= owner->results.buckets.count;
    const bool is_added = series_add(&owner->results, &top->mem, &one);
    top->bucket_count += owner->results.buckets.count;
    return is_added;
}

static oriel_status take_results(void *self, const chunk *rows, oriel_error *err)
{
    top_keys *top = self;
    for (size_t row = 0; row < rows->row_count && top->result_count != top->most_results; row++) {
        top->result_count++;
        if (!add_result(top, rows, row)) {
            return ori_fail_nomem(err);
        }
    }
    return ORIEL_OK;
}

static const result_column *first_with_role(result_columns columns, column_role role)
{
    for (size_t i = 0; i < columns.count; i++) {
        if (columns.items[i].role == role) {
            return &columns.items[i];
        }
    }
    return NULL;
}

void top_keys_watch(top_keys *top, stream *results, result_columns columns, int64_t most_results)
{
    top->columns = columns;
    top->most_results = most_results;
    top->has_keys = first_with_role(columns, ROLE_KEY) != NULL;
    top->start = first_with_role(columns, ROLE_START);
    top->end = first_with_role(columns, ROLE_END);
    if (top->start == NULL || top->end == NULL) {
        const result_column *bound = top->start != NULL ? top->start : top->end;
        top->start = top->end = bound != NULL ? bound : first_with_role(columns, ROLE_TIME);
    }
    for (size_t i = 0; i < columns.count && top->value_count < MOST_VALUES; i++) {
        if (columns.items[i].role == ROLE_VALUE) {
            top->values[top->value_count++] = &columns.items[i];
        }
    }
    ori_stream_sink(results, &(stream_sink){top, .write = take_results});
}

void top_keys_free(void *self)
{
    top_keys *top = self;
    keep_first(top, 0);
    ori_array_free(&top->mem, &top->label);
}
