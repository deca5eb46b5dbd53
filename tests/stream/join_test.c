/* Joins against a model of nested loops, however the rows are cut and wherever the job restarts. */
#include <inttypes.h>

#include "base/wire.h"
#include "stream/join/join.h"
#include "support/test.h"

enum {
    MOST_ROWS = 20000,
    DELAY_MS = 3,
    NO_ID = -1,
    WATERMARK_ID = -2,
};
enum {
    TIME,
    SIDES, /* a bit for each */
    NUMBER,
    EXPIRY,
    ID,
    NAME,
    COLUMN_COUNT
};

static struct {
    size_t count;
    int64_t cells[NAME][MOST_ROWS];
    oriel_text names[MOST_ROWS];
    uint8_t nulls[COLUMN_COUNT][MOST_ROWS];
} table;

/* The keys are the first `key_count` of these. */
static const size_t key_columns[] = {NUMBER, NAME};
static join_options rule;

/* What an output has had, in order. */
typedef struct digest {
    uint64_t sum;
    int64_t count;
} digest;

typedef struct outcome {
    digest results, late;
} outcome;

static void note(digest *to, int64_t a, int64_t b, int64_t c)
{
    const int64_t parts[] = {a, b, c};
    for (size_t i = 0; i < ORI_COUNT(parts); i++) {
        to->sum = dice_next(&(dice){to->sum + (uint64_t)parts[i]});
    }
    to->count++;
}

static bool passes(int64_t left, int64_t right)
{
    return (left + 2 * right) % 3 != 0;
}

/* ---- The model ---- */

typedef struct model {
    outcome out;
    size_t held[2][MOST_ROWS];
    size_t counts[2];
    int64_t watermark_ms;
} model;

static int compare_keys(size_t a, size_t b)
{
    int order = 0;
    for (size_t i = 0; order == 0 && i < rule.key_count && i < ORI_COUNT(key_columns); i++) {
        const size_t column = key_columns[i];
        order = table.nulls[column][b] - table.nulls[column][a];
        if (order == 0 && !table.nulls[column][a]) {
            order = column == NAME ? ori_text_compare(table.names[a], table.names[b])
                                   : (int)(table.cells[column][a] - table.cells[column][b]);
        }
    }
    return order;
}

static bool has_whole_key(size_t row)
{
    return (rule.key_count < 1 || !table.nulls[NUMBER][row]) &&
           (rule.key_count < 2 || !table.nulls[NAME][row]);
}

static int compare_places(size_t a, size_t b)
{
    const int64_t *expiries = table.cells[EXPIRY];
    return expiries[a] != expiries[b] ? (expiries[a] < expiries[b] ? -1 : 1)
           : rule.has_windows         ? compare_keys(a, b)
                                      : 0;
}

static void model_take(model *m, size_t side, size_t row)
{
    const int64_t sequence = 2 * (int64_t)row;
    if (!rule.has_windows && (!has_whole_key(row) || table.nulls[EXPIRY][row])) {
        return;
    }
    for (size_t i = 0; !rule.has_windows && i < m->counts[1 - side]; i++) {
        const size_t other = m->held[1 - side][i];
        if (compare_keys(row, other) == 0) {
            note(&m->out.results, (int64_t)(side == 0 ? row : other),
                 (int64_t)(side == 0 ? other : row), sequence);
        }
    }
    if (table.cells[EXPIRY][row] <= m->watermark_ms) {
        if (rule.has_windows) {
            note(&m->out.late, table.cells[EXPIRY][row], (int64_t)row + 1, sequence);
        }
        return;
    }
    size_t at = m->counts[side]++;
    for (; at > 0 && compare_places(m->held[side][at - 1], row) > 0; at--) {
        m->held[side][at] = m->held[side][at - 1];
    }
    m->held[side][at] = row;
}

/* The first `counts` rows of the sides have one key and window. */
static void model_match(model *m, const size_t counts[2], int64_t sequence)
{
    static bool has_match[2][MOST_ROWS];
    memset(has_match[0], false, counts[0]);
    memset(has_match[1], false, counts[1]);
    for (size_t l = 0; l < counts[0]; l++) {
        for (size_t r = 0; r < counts[1]; r++) {
            const int64_t ids[] = {(int64_t)m->held[0][l], (int64_t)m->held[1][r]};
            if (has_whole_key(m->held[0][l]) && (rule.test == NULL || passes(ids[0], ids[1]))) {
                has_match[0][l] = has_match[1][r] = true;
                if (!rule.omits_pairs) {
                    note(&m->out.results, ids[0], ids[1], sequence);
                }
            }
        }
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < counts[side]; i++) {
            const int64_t id = (int64_t)m->held[side][i];
            if (rule.sides[side].lone == (has_match[side][i] ? MATCHED_ROWS : UNMATCHED_ROWS)) {
                note(&m->out.results, side == 0 ? id : NO_ID, side == 1 ? id : NO_ID, sequence);
            }
        }
    }
}

static void model_advance(model *m, int64_t watermark_ms, int64_t sequence)
{
    m->watermark_ms = watermark_ms;
    while (m->counts[0] + m->counts[1] > 0) {
        const bool is_right =
            m->counts[0] == 0 || (m->counts[1] > 0 && compare_places(*m->held[1], *m->held[0]) < 0);
        const size_t first = *m->held[is_right];
        if (table.cells[EXPIRY][first] > watermark_ms) {
            break;
        }
        size_t counts[2] = {0};
        for (size_t side = 0; side < 2; side++) {
            while (counts[side] < m->counts[side] &&
                   compare_places(m->held[side][counts[side]], first) == 0) {
                counts[side]++;
            }
        }
        if (rule.has_windows) {
            model_match(m, counts, sequence);
        }
        for (size_t side = 0; side < 2; side++) {
            m->counts[side] -= counts[side];
            memmove(m->held[side], m->held[side] + counts[side], m->counts[side] * sizeof(size_t));
        }
    }
    note(&m->out.results, WATERMARK_ID, watermark_ms, sequence);
}

static outcome run_model(void)
{
    static model m;
    m.out = (outcome){0};
    m.watermark_ms = ORIEL_TIME_MIN;
    for (size_t row = 0; row < table.count; row++) {
        for (size_t side = 0; side < 2; side++) {
            if (table.cells[SIDES][row] >> side & 1) {
                model_take(&m, side, row);
            }
        }
        if (table.cells[TIME][row] - DELAY_MS - 1 > m.watermark_ms) {
            model_advance(&m, table.cells[TIME][row] - DELAY_MS - 1, 2 * (int64_t)row + 1);
        }
    }
    model_advance(&m, ORIEL_TIME_MAX, 2 * (int64_t)table.count + 1);
    return m.out;
}

/* ---- The job ---- */

typedef struct trial {
    dice cuts;
    int64_t longest_cut;
    size_t next_row;
    vector columns[COLUMN_COUNT];
    const oriel_allocator *allocator;
    stream *results;
    outcome out;
} trial;

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    trial *t = self;
    const size_t first = t->next_row;
    *event = first == table.count        ? SOURCE_END
             : dice_chance(&t->cuts, 30) ? SOURCE_PENDING
                                         : SOURCE_ROWS;
    if (*event != SOURCE_ROWS) {
        return ORIEL_OK;
    }
    const size_t count =
        ori_min_size(table.count - first, (size_t)dice_between(&t->cuts, 1, t->longest_cut));
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        t->columns[i] = i == NAME ? (vector){ORIEL_TEXT, .texts = table.names + first}
                                  : (vector){ORIEL_INT64, .integers = table.cells[i] + first};
        t->columns[i].nulls =
            memchr(table.nulls[i] + first, 1, count) ? table.nulls[i] + first : NULL;
    }
    t->next_row += count;
    *rows = (chunk){count, t->columns, COLUMN_COUNT};
    return ORIEL_OK;
}

static oriel_status resume(void *self, resumption how, source_place *taken, oriel_error *err)
{
    ((trial *)self)->next_row = (size_t)taken->rows;
    return ORIEL_OK;
}

static oriel_status keep_side(void *input, size_t thread, const chunk *rows, uint16_t *kept,
                              size_t *count, oriel_error *err)
{
    *count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        kept[*count] = (uint16_t)row;
        *count += rows->columns[SIDES].integers[row] >> ((join_input *)input - rule.sides) & 1;
    }
    return ORIEL_OK;
}

static oriel_status test_pairs(void *user, size_t thread, const chunk *rows, uint16_t *kept,
                               size_t *count, oriel_error *err)
{
    *count = 0;
    for (size_t row = 0; row < rows->row_count; row++) {
        kept[*count] = (uint16_t)row;
        *count += passes(rows->columns[0].integers[row], rows->columns[2].integers[row]);
    }
    return ORIEL_OK;
}

/* Also checks the name that follows it. */
static int64_t id_in(const vector *columns, size_t row)
{
    const int64_t id = ori_vector_is_null(columns, row) ? NO_ID : columns->integers[row];
    const bool has_name = id != NO_ID && !table.nulls[NAME][id];
    assert_true(ori_vector_is_null(&columns[1], row) != has_name);
    assert_true(!has_name || ori_text_compare(columns[1].texts[row], table.names[id]) == 0);
    return id;
}

static oriel_status write_results(void *self, const chunk *rows, oriel_error *err)
{
    const oriel_watermark *marks = rows->watermarks;
    for (size_t row = 0, mark = 0; row <= rows->row_count; row++) {
        for (; mark < rows->watermark_count && marks[mark].before_row == row; mark++) {
            note(self, WATERMARK_ID, marks[mark].time_ms, marks[mark].sequence);
        }
        if (row < rows->row_count) {
            note(self, id_in(rows->columns, row), id_in(rows->columns + 2, row),
                 rows->sequences[row]);
        }
    }
    return ORIEL_OK;
}

static oriel_status write_late(void *self, const chunk *rows, oriel_error *err)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        note(self, rows->columns->integers[row], rows->lines[row], rows->sequences[row]);
    }
    return ORIEL_OK;
}

static graph *build(trial *t, size_t threads)
{
    static const size_t columns[] = {ID, NAME};
    static const oriel_field fields[] = {{"id", ORIEL_INT64}, {"name", ORIEL_TEXT}};
    graph *job = ori_graph_new(&(oriel_job_options){.threads = threads, .allocator = t->allocator});
    const source from = {"table", t, next_rows, .again = {t, .resume = resume}};
    stream *rows = ori_graph_input(
        job, &(input_options){&from, 1, COLUMN_COUNT, {TIME_COLUMN, TIME, true, DELAY_MS}});
    for (join_input *side = rule.sides; side < rule.sides + 2; side++) {
        *side = (join_input){ori_stream_filter(rows, keep_side, side),
                             key_columns,
                             EXPIRY,
                             columns,
                             {fields, ORI_COUNT(fields)},
                             side->lone};
    }
    t->results = ori_stream_join(&rule);
    ori_stream_sink(t->results,
                    &(stream_sink){&t->out.results, write_results, .reads_watermarks = true});
    ori_stream_sink(ori_stream_late_rows(t->results), &(stream_sink){&t->out.late, write_late});
    return job;
}

static oriel_status append(void *user, const void *bytes, size_t length)
{
    ori_wire_put_raw(user, bytes, length);
    return ORIEL_OK;
}

static oriel_status restart(trial *t, graph **job)
{
    memory mem = {0};
    wire_writer saved = {.mem = &mem};
    oriel_status status = ori_graph_snapshot(*job, append, &saved, NULL);
    if (status == ORIEL_OK) {
        ori_graph_free(*job);
        *job = build(t, (size_t)dice_between(&t->cuts, 1, t->allocator == NULL ? 3 : 1));
        status = ori_graph_restore(
            *job, (oriel_text){(const char *)saved.bytes.items, saved.bytes.count}, NULL);
    }
    ori_array_free(&mem, &saved.bytes);
    return status;
}

/* Gives the most bytes that the join has held at a rest. */
static oriel_status run_job(trial *t, size_t threads, int restart_percent, size_t *most_bytes)
{
    graph *job = build(t, threads);
    oriel_status status = ORIEL_OK;
    *most_bytes = 0;
    for (int64_t wake_ms; status == ORIEL_OK && !ori_graph_has_ended(job);) {
        if ((status = ori_graph_step(job, &wake_ms, NULL)) == ORIEL_OK) {
            *most_bytes = ori_max_size(*most_bytes, ori_stream_stats(t->results).memory_bytes);
            status = dice_chance(&t->cuts, restart_percent) ? restart(t, &job) : ORIEL_OK;
        }
    }
    ori_graph_free(job);
    return status;
}

/* ---- The tests ---- */

/* A few rows expire long after the others, and keep their blocks from being dropped. */
static void invent(dice *d, size_t count, bool has_windows)
{
    static const oriel_text names[] = {
        {"", 0}, {"a", 1}, {"a\0b", 3}, {"longer than a key has room for", 30}};
    const bool has_nulls = dice_chance(d, 50);
    const int64_t rows_per_ms = dice_between(d, 1, 8);
    const int64_t window_ms = dice_between(d, 1, 12);
    const int64_t numbers = dice_between(d, 1, 60);
    const int left_percent = dice_chance(d, 30) ? 99 : 50;
    memset(table.nulls, 0, sizeof table.nulls);
    table.count = count;
    for (size_t row = 0; row < count; row++) {
        const int64_t time_ms = (int64_t)row / rows_per_ms + dice_between(d, 0, 9);
        const int64_t last_ms = time_ms / window_ms * window_ms + window_ms - 1;
        table.cells[TIME][row] = time_ms;
        table.cells[SIDES][row] = dice_chance(d, 2) ? 3 : dice_chance(d, left_percent) ? 1 : 2;
        table.cells[NUMBER][row] = dice_between(d, -1, numbers);
        table.cells[EXPIRY][row] = last_ms + (dice_between(d, 0, 999) == 0 ? 4 * MOST_ROWS : 0);
        table.cells[ID][row] = (int64_t)row;
        table.nulls[NUMBER][row] = has_nulls && dice_chance(d, 2);
        table.nulls[EXPIRY][row] = has_nulls && !has_windows && dice_chance(d, 2);
        table.nulls[NAME][row] = has_nulls && dice_chance(d, 2);
        table.names[row] = names[table.nulls[NAME][row] ? 0 : dice_between(d, 0, 3)];
    }
    rule = (join_options){.key_count = (size_t)dice_between(d, 0, 2), has_windows};
    if (has_windows) {
        rule.sides[0].lone = (lone_rows)dice_between(d, NO_LONE_ROWS, MATCHED_ROWS);
        rule.sides[1].lone = (lone_rows)dice_between(d, NO_LONE_ROWS, MATCHED_ROWS);
        rule.omits_pairs = dice_chance(d, 25);
        rule.test = dice_chance(d, 50) ? test_pairs : NULL;
        rule.kept = LINES;
    }
}

static void any_cut_and_any_restart_give_what_the_model_gives(void **state)
{
    for (uint64_t seed = 0; seed < (is_brief() ? 24 : 96); seed++) {
        dice d = {seed};
        const bool is_long = seed % 8 < 2;
        invent(&d, is_long ? MOST_ROWS : (size_t)dice_between(&d, 0, 2500), seed % 2);
        const outcome expected = run_model();
        for (int restart_percent = 0; restart_percent <= 10; restart_percent += 10) {
            trial t = {{dice_next(&d)}, is_long || dice_chance(&d, 50) ? CHUNK_ROWS : 30};
            size_t bytes;
            if (run_job(&t, (size_t)dice_between(&d, 1, 3), restart_percent, &bytes) != ORIEL_OK ||
                memcmp(&t.out, &expected, sizeof expected) != 0) {
                fail_msg("seed %" PRIu64 ", %d%% restarts: %" PRId64 " results for %" PRId64, seed,
                         restart_percent, t.out.results.count, expected.results.count);
            }
        }
    }
}

static void rows_that_stay_long_do_not_keep_those_that_came_with_them(void **state)
{
    for (int has_windows = 0; has_windows < 2; has_windows++) {
        invent(&(dice){1}, MOST_ROWS, has_windows);
        size_t bytes[2];
        for (size_t stays = 0; stays < 2; stays++) {
            for (size_t row = 0; row < table.count; row++) {
                table.cells[SIDES][row] = 1;
                table.cells[EXPIRY][row] =
                    stays == 1 || row % 500 == 0 ? 4 * MOST_ROWS : table.cells[TIME][row];
            }
            assert_int_equal(run_job(&(trial){.longest_cut = 100}, 1, 0, &bytes[stays]), ORIEL_OK);
        }
        assert_true(bytes[0] < bytes[1] * 2 / 3);
    }
}

typedef struct ledger {
    int64_t calls_left;
    size_t bytes;
} ledger;

static void *resize_or_fail(void *user, void *block, size_t old_size, size_t new_size)
{
    ledger *own = user;
    if (new_size > 0 && own->calls_left-- == 0) {
        return NULL;
    }
    own->bytes += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void each_allocation_may_fail(void **state)
{
    for (int has_windows = 0; has_windows < 2; has_windows++) {
        invent(&(dice){5}, 60, has_windows);
        rule.key_count = 2;
        rule.test = has_windows ? test_pairs : NULL;
        const outcome expected = run_model();
        for (int64_t calls = 0, calls_left = -1; calls_left < 0; calls++) {
            ledger own = {calls};
            const oriel_allocator failing = {.resize = resize_or_fail, .user = &own};
            trial t = {.longest_cut = 40, .allocator = &failing};
            size_t bytes;
            const oriel_status status = run_job(&t, 1, 100, &bytes);
            assert_true(status == ORIEL_OK ? memcmp(&t.out, &expected, sizeof expected) == 0
                                           : status == ORIEL_ERR_NOMEM);
            assert_int_equal(own.bytes, 0);
            calls_left = own.calls_left;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cut_and_any_restart_give_what_the_model_gives),
        cmocka_unit_test(rows_that_stay_long_do_not_keep_those_that_came_with_them),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
