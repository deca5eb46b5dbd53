/* The encoding of keys, and sorting and finding by them. */
#include <math.h>

#include "base/key_batch.h"
#include "base/key_sort.h"
#include "base/seeds.h"

enum {
    COLUMNS = 3,
    LONGEST_TEXT = 24
};

static memory mem;
static arena store;

typedef struct sample {
    key key;
    oriel_value values[COLUMNS];
    char text[COLUMNS][LONGEST_TEXT + TEXT_PADDING];
} sample;

/* Texts share long prefixes, and are full of the bytes that the encoding escapes. */
static oriel_value random_value(dice *d, oriel_type type, char *text)
{
    const int64_t integers[] = {INT64_MIN, -256, -1, 0, 1, 255, 256, INT64_MAX};
    const double reals[] = {-INFINITY, -1.5, -0.0, 0.0, 5e-324, 2, INFINITY, NAN, -NAN};
    if (dice_chance(d, 10)) {
        return (oriel_value){ORIEL_NULL};
    }
    if (type != ORIEL_TEXT) {
        return type == ORIEL_INT64 ? oriel_int64_value(integers[dice_between(d, 0, 7)])
                                   : oriel_double_value(reals[dice_between(d, 0, 8)]);
    }
    for (size_t i = 0; i < LONGEST_TEXT + TEXT_PADDING; i++) {
        text[i] = "a\0\1\xff"[dice_chance(d, 85) ? 0 : dice_between(d, 1, 3)];
    }
    return oriel_text_value(text, (size_t)dice_between(d, 0, LONGEST_TEXT));
}

/* The seed chooses the columns' number and types. */
static size_t make_sample(dice *d, sample *s)
{
    dice shape = {current_seed};
    size_t count = (size_t)dice_between(&shape, 1, COLUMNS);
    for (size_t i = 0; i < count; i++) {
        oriel_type type = dice_chance(&shape, 50) ? ORIEL_TEXT : dice_between(&shape, 1, 2);
        s->values[i] = random_value(d, type, s->text[i]);
    }
    expect(ori_key_encode(s->values, count, &store, &mem, &s->key));
    return count;
}

#define SIGN(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_values(oriel_value a, oriel_value b)
{
    if (a.type != b.type || a.type == ORIEL_NULL) {
        return SIGN(a.type, b.type);
    }
    if (a.type == ORIEL_INT64) {
        return SIGN(a.integer, b.integer);
    }
    if (a.type == ORIEL_DOUBLE) {
        return isnan(a.real) || isnan(b.real) ? SIGN(!isnan(b.real), !isnan(a.real))
               : a.real == b.real             ? SIGN(!signbit(a.real), !signbit(b.real))
                                              : SIGN(a.real, b.real);
    }
    size_t shared = ori_min_size(a.text.length, b.text.length);
    int order = shared == 0 ? 0 : memcmp(a.text.bytes, b.text.bytes, shared);
    return order != 0 ? SIGN(order, 0) : SIGN(a.text.length, b.text.length);
}

static int compare_rows(const oriel_value *a, const oriel_value *b, size_t count)
{
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++) {
        order = compare_values(a[i], b[i]);
    }
    return order;
}

static void check_all_freed(void)
{
    ori_arena_free(&store, &mem);
    expect(mem.used == 0);
}

static void keys_compare_as_their_columns_and_decode_to_them(dice *d)
{
    for (int i = 0; i < 1000; i++) {
        sample a, b;
        make_sample(d, &a);
        size_t count = make_sample(d, &b);
        int order = compare_rows(a.values, b.values, count);
        expect(SIGN(ori_key_compare(&a.key, &b.key), 0) == order);
        expect(ori_key_equal(&a.key, &b.key) == (order == 0));
        oriel_type types[COLUMNS];
        expect(ori_key_is_well_formed(&a.key, count, types));
        expect(ori_key_decode(&a.key, b.values, count, &store, &mem));
        expect(compare_rows(a.values, b.values, count) == 0);
    }
    check_all_freed();
}

enum {
    BATCH_ROWS = 12
};

typedef struct sample_column {
    int64_t numbers[BATCH_ROWS];
    oriel_text texts[BATCH_ROWS];
    oriel_value values[BATCH_ROWS];
    uint8_t nulls[BATCH_ROWS];
} sample_column;

static vector column_of(dice *d, const sample *samples, size_t row_count, size_t index,
                        sample_column *room)
{
    vector column = {ORIEL_TEXT, dice_chance(d, 70)};
    for (size_t row = 0; row < row_count; row++) {
        const oriel_value value = room->values[row] = samples[row].values[index];
        room->nulls[row] = value.type == ORIEL_NULL;
        room->numbers[row] = value.integer;
        room->texts[row] =
            value.type == ORIEL_TEXT ? value.text : (oriel_text){samples[row].text[index], 0};
        column.storage = room->nulls[row] ? column.storage : value.type;
        column.nulls = room->nulls[row] ? room->nulls : column.nulls;
    }
    column.storage = dice_chance(d, 5) ? TYPE_ANY : column.storage;
    column.cells = column.storage == TYPE_ANY     ? (void *)room->values
                   : column.storage == ORIEL_TEXT ? (void *)room->texts
                                                  : room->numbers;
    return column;
}

static void a_batch_has_the_keys_of_its_rows(dice *d)
{
    static key_batch batch;
    static sample samples[BATCH_ROWS];
    static sample_column rooms[COLUMNS + 1];
    hash_secret secret;
    expect(ori_hash_secret_draw(&secret, NULL) == ORIEL_OK);
    for (int i = 0; i < 300; i++) {
        const size_t row_count = (size_t)dice_between(d, 1, dice_chance(d, 70) ? 3 : BATCH_ROWS);
        const bool has_group = dice_chance(d, 25);
        size_t count = 0;
        for (size_t row = 0; row < row_count; row++) {
            count = make_sample(d, &samples[row]);
            rooms[COLUMNS].numbers[row] = dice_between(d, 0, 32767);
        }
        vector columns[COLUMNS + 1];
        for (size_t column = 0; column < count; column++) {
            columns[column] = column_of(d, samples, row_count, column, &rooms[column]);
        }
        columns[count] = (vector){ORIEL_INT64, .integers = rooms[COLUMNS].numbers};
        expect(ori_key_batch_fill(
            &batch, &(chunk){row_count, columns, count + 1},
            (key_columns){(size_t[]){0, 1, 2, 3}, count + has_group, has_group}, &secret, &mem));
        for (size_t row = 0; row < row_count; row++) {
            oriel_value values[COLUMNS + 1];
            memcpy(values, samples[row].values, sizeof samples[row].values);
            values[count] = (oriel_value){KEY_GROUP, .integer = rooms[COLUMNS].numbers[row]};
            key plain;
            expect(ori_key_encode(values, count + has_group, &store, &mem, &plain));
            expect(ori_key_equal(&batch.keys[row], &plain));
            expect(batch.hashes[row] == ori_hash_key(&secret, &plain));
        }
    }
    ori_key_batch_free(&batch, &mem);
    check_all_freed();
}

static void an_integer_with_its_group_is_short(dice *d)
{
    const int64_t group = dice_between(d, 0, 32767);
    const int64_t integer = (int64_t)dice_next(d);
    const oriel_value values[] = {oriel_int64_value(integer), {KEY_GROUP, .integer = group}};
    const key fast = ori_key_from_integer_in_group(integer, group);
    key plain;
    oriel_type types[2];
    expect(ori_key_encode(values, 2, &store, &mem, &plain));
    expect(ori_key_equal(&fast, &plain) && !ori_key_is_long(&fast));
    expect(ori_key_is_well_formed(&fast, 2, types) && types[1] == KEY_GROUP);
    expect(ori_key_given_group(&fast) == group);
    check_all_freed();
}

static void sorting_is_stable(dice *d)
{
    static sample samples[3000];
    size_t count = (size_t)dice_between(d, 0, dice_chance(d, 60) ? 3000 : 40);
    size_t columns = 0;
    sort_list list = {0};
    for (size_t i = 0; i < count; i++) {
        columns = make_sample(d, &samples[i]);
        expect(ori_array_push(&mem, &list, (sort_item){&samples[i]}));
    }
    expect(ori_key_sort(&list, &mem) && list.count == count);
    for (size_t i = 1; i < list.count; i++) {
        const sample *a = list.items[i - 1].entry;
        const sample *b = list.items[i].entry;
        int order = compare_rows(a->values, b->values, columns);
        expect(order < 0 || (order == 0 && a < b));
    }
    ori_array_free(&mem, &list);
    check_all_freed();
}

/* Numbers of every width, some in clusters, meet each size of digit and each depth of the sort. */
static void integers_of_any_spread_are_sorted(dice *d)
{
    static key keys[20000];
    const size_t count = (size_t)dice_between(d, 0, dice_chance(d, 50) ? 20000 : 300);
    const int64_t spread = dice_between(d, 0, 63), low_bits = dice_between(d, 0, 63);
    sort_list list = {0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t outlier = dice_chance(d, 2) ? dice_next(d) : 0;
        keys[i] = ori_key_from_integer((int64_t)(dice_next(d) >> spread << low_bits ^ outlier));
        expect(ori_array_push(&mem, &list, (sort_item){&keys[i]}));
    }
    expect(ori_key_sort(&list, &mem) && list.count == count);
    for (size_t i = 1; i < count; i++) {
        const key *a = list.items[i - 1].entry, *b = list.items[i].entry;
        expect(ori_key_compare(a, b) < 0 || (ori_key_equal(a, b) && a < b));
    }
    ori_array_free(&mem, &list);
    check_all_freed();
}

/* The hashes are few and near the table's end, so that runs are long and wrap around. */
static void a_table_finds_what_it_holds_as_it_grows_and_shrinks(dice *d)
{
    key entries[200];
    bool is_held[200] = {false};
    size_t held = 0;
    key_table table = {0};
    for (int step = 0; step < 4000; step++) {
        int64_t i = dice_between(d, 0, 199);
        uint64_t hash = (uint64_t)(i % (1 + 3 * (int64_t)current_seed) - 5);
        entries[i] = ori_key_from_integer(i);
        key_slot *slot = ori_key_table_slot(&table, &entries[i], hash);
        expect(is_held[i] ? slot != NULL && slot->entry == &entries[i] : slot == NULL);
        is_held[i] = dice_chance(d, step / 1000 % 2 == 0 ? 90 : 2);
        if (is_held[i] && slot == NULL) {
            expect(ori_key_table_add(&table, &mem, hash, &entries[i]));
            held++;
        } else if (!is_held[i] && slot != NULL) {
            ori_key_table_remove(&table, &mem, slot);
            held--;
        }
        expect(table.count == held);
    }
    ori_key_table_free(&table, &mem);
    check_all_freed();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        seeded_test(keys_compare_as_their_columns_and_decode_to_them),
        seeded_test(a_batch_has_the_keys_of_its_rows),
        seeded_test(an_integer_with_its_group_is_short),
        seeded_test(sorting_is_stable),
        seeded_test(integers_of_any_spread_are_sorted),
        seeded_test(a_table_finds_what_it_holds_as_it_grows_and_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
