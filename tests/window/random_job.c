#include "window/random_job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/value.h"
#include "window/spec_internal.h"

const oriel_field job_fields[FIELD_COUNT] = {
    {"time", ORIEL_TIMESTAMP}, {"name", ORIEL_TEXT},    {"number", ORIEL_INT64},
    {"gap", ORIEL_INT64},      {"amount", ORIEL_INT64}, {"real", ORIEL_DOUBLE},
    {"word", ORIEL_TEXT},      {"mixed", TYPE_ANY},
};

/* Texts are prefixes of this, on both sides of the length at which keys leave their two words. */
static const char letters[] = "ab\0cdefgh\0ijklmnopqrstuvwxyz0123456789";

static oriel_value or_null(dice *d, oriel_value value)
{
    return dice_chance(d, 6) ? (oriel_value){ORIEL_NULL} : value;
}

static oriel_value some_text(int64_t which)
{
    return oriel_text_value(letters + which % 3, (size_t)(which * 7 % 31));
}

static void choose_windows(job *j, dice *d)
{
    j->shape = (shape)dice_between(d, TUMBLING, NUMBERED);
    j->slide = dice_between(d, 1, 9);
    j->size = dice_chance(d, 50) ? j->slide * dice_between(d, 1, 12) : dice_between(d, 1, 60);
    if (j->shape == TUMBLING) {
        j->slide = j->size;
    } else if (j->shape == CUMULATING) {
        j->size = j->slide * dice_between(d, 1, 8);
    }
    int64_t period = j->shape == CUMULATING ? j->size : j->slide;
    j->offset = dice_between(d, 1 - period, period - 1);
    j->lateness = dice_chance(d, 50) ? dice_between(d, 1, 3 * j->size) : 0;
    j->on_clock = j->shape < COUNTED && dice_chance(d, 12);
    j->key_count = (size_t)dice_between(d, 0, 2);
    j->first_key = j->key_count == 1 && dice_chance(d, 50) ? NUMBER : NAME;
    j->aggregate_set = (int)dice_between(d, 0, 2);
}

static void choose_extensions(job *j, dice *d)
{
    j->most_filled = dice_chance(d, 25) && j->row_count < MOST_ROWS ? INT64_MAX : 0;
    j->longest_session = dice_chance(d, 30) ? dice_between(d, 1, 4 * j->size) : 0;
    if (dice_chance(d, 20)) {
        j->period_count = 2;
        j->periods[0] = (period){ORIEL_TIME_MIN, dice_between(d, -40, 40)};
        j->periods[1] = (period){dice_between(d, -100, 300), dice_between(d, -40, 40)};
    }
}

job *job_new(uint64_t seed)
{
    dice d = {seed};
    job *j = calloc(1, sizeof *j);
    assert_non_null(j);
    j->seed = seed;
    choose_windows(j, &d);
    j->row_count = (size_t)(dice_chance(&d, 4) ? MOST_ROWS : dice_between(&d, 1, 250));
    choose_extensions(j, &(dice){seed * 31});
    int64_t keys = dice_chance(&d, 25) ? 60 : dice_between(&d, 1, 5);
    int64_t disorder = dice_between(&d, 0, 4 * j->size);
    int64_t delay = dice_between(&d, 0, disorder + 1);
    int64_t pace = dice_between(&d, 1, j->shape == SESSIONS ? j->size : 6);
    int watermark_percent = dice_chance(&d, 60) ? 100 : (int)dice_between(&d, 0, 20);
    int64_t now = j->on_clock ? 0 : dice_between(&d, -500, 100);
    int64_t newest = ORIEL_TIME_MIN;
    for (size_t i = 0; i < j->row_count; i++) {
        now += dice_chance(&d, 1) ? 40 * j->size : dice_between(&d, 0, pace);
        int64_t time = now - dice_between(&d, 0, disorder);
        oriel_value *row = j->rows[i];
        row[TIME] = oriel_int64_value(time);
        row[NAME] = or_null(&d, some_text(dice_between(&d, 1, keys)));
        row[NUMBER] = or_null(
            &d, oriel_int64_value(dice_between(&d, 1, j->key_count == 2 ? 2 : keys) * 200 - 300));
        row[GAP] = oriel_int64_value(dice_between(&d, 1, j->size));
        row[AMOUNT] = or_null(&d, oriel_int64_value(dice_between(&d, -1000, 1000)));
        row[REAL] = or_null(&d, oriel_double_value((double)dice_between(&d, -99999, 99999) / 997));
        row[WORD] = or_null(&d, some_text(dice_between(&d, 0, 40)));
        row[MIXED] = row[dice_chance(&d, 90) ? AMOUNT : REAL];
        newest = time > newest ? time : newest;
        j->watermark_after[i] = !dice_chance(&d, watermark_percent) ? ORIEL_TIME_MIN
                                : j->on_clock                       ? now
                                                                    : newest - delay - 1;
    }
    return j;
}

static int64_t offset_at(void *user, int64_t time_ms, oriel_span *span)
{
    const job *j = user;
    size_t i = j->period_count - 1;
    while (j->periods[i].from_ms > time_ms) {
        span->end_ms = j->periods[i--].from_ms;
    }
    span->start_ms = j->periods[i].from_ms;
    return j->periods[i].offset_ms;
}

int64_t job_local_time(const job *j, int64_t time_ms)
{
    return j->period_count == 0 ? time_ms
                                : time_ms + offset_at((void *)j, time_ms, &(oriel_span){0});
}

static void add_extensions(const job *j, oriel_spec *spec)
{
    if (j->most_filled != 0 && j->shape < SESSIONS && !j->on_clock) {
        oriel_spec_fill(spec, j->most_filled);
    }
    if (j->longest_session != 0 && (j->shape == SESSIONS || j->shape == DYNAMIC_SESSIONS)) {
        oriel_spec_max_session(spec, j->longest_session);
    }
    if (j->period_count != 0) {
        oriel_spec_time_zone(spec,
                             &(oriel_zone){sizeof(oriel_zone), "made up", offset_at, (void *)j});
    }
    if (!j->shows_instants) {
        ori_spec_keep_local_bounds(spec);
    }
}

static void add_months(const job *j, oriel_spec *spec)
{
    const oriel_interval size = {j->size, 0};
    const oriel_interval slide = {j->slides_in_ms ? 0 : j->slide, j->slides_in_ms ? j->slide : 0};
    const oriel_interval offset = {j->offset, j->shift_ms};
    if (j->shape == CUMULATING) {
        oriel_spec_calendar_cumulating(spec, size, slide, offset);
    } else {
        oriel_spec_calendar_sliding(spec, size, slide, offset);
    }
}

static void add_windows(const job *j, oriel_spec *spec)
{
    if (j->in_months) {
        add_months(j, spec);
        return;
    }
    switch (j->shape) {
    case TUMBLING:
    case SLIDING:
        oriel_spec_sliding(spec, j->size, j->slide, j->offset);
        break;
    case CUMULATING:
        oriel_spec_cumulating(spec, j->size, j->slide, j->offset);
        break;
    case SESSIONS:
        oriel_spec_sessions(spec, j->size);
        break;
    case DYNAMIC_SESSIONS:
        oriel_spec_dynamic_sessions(spec, "gap");
        break;
    case COUNTED:
        oriel_spec_count_windows(spec, j->size, j->lateness == 0 ? j->slide : 0);
        break;
    case NUMBERED:
        oriel_spec_numbered_windows(spec, j->size, j->slide);
    }
}

/* Plain states, then also those that own memory, then also the one that grows. */
static void add_aggregates(const job *j, oriel_spec *spec)
{
    static const struct {
        int set;
        oriel_aggregate aggregate;
        const char *column;
    } all[] = {
        {0, ORIEL_COUNT, NULL},
        {0, ORIEL_COUNT, "amount"},
        {0, ORIEL_SUM, "amount"},
        {0, ORIEL_SUM, "real"},
        {0, ORIEL_SUM, "mixed"},
        {0, ORIEL_MIN, "amount"},
        {0, ORIEL_MAX, "real"},
        {0, ORIEL_AVG, "mixed"},
        {0, ORIEL_VAR_POP, "real"},
        {0, ORIEL_STDDEV_SAMP, "amount"},
        {0, ORIEL_FIRST_VALUE, "real"},
        {0, ORIEL_LAST_VALUE, "amount"},
        {1, ORIEL_MAX, "word"},
        {1, ORIEL_MIN, "mixed"},
        {1, ORIEL_LAST_VALUE, "word"},
        {1, ORIEL_APPROX_COUNT_DISTINCT, "amount"},
        {2, ORIEL_COUNT_DISTINCT, "word"},
    };
    for (size_t i = 0; i < sizeof all / sizeof all[0] && all[i].set <= j->aggregate_set; i++) {
        oriel_spec_aggregate(spec, all[i].aggregate, all[i].column, NULL);
    }
    if (j->aggregate_set >= 1) {
        oriel_spec_approx_percentile(spec, "real", 0.75, NULL);
    }
}

oriel_spec *job_spec(const job *j, unsigned flags)
{
    oriel_spec *spec = oriel_spec_new(job_fields, FIELD_COUNT, NULL);
    for (size_t i = 0; i < j->key_count; i++) {
        oriel_spec_key(spec, job_fields[j->first_key + i].name);
    }
    oriel_spec_time(spec, "time");
    if (j->on_clock) {
        oriel_spec_processing_time(spec);
    }
    add_windows(j, spec);
    add_extensions(j, spec);
    add_aggregates(j, spec);
    oriel_spec_allowed_lateness(spec, j->lateness);
    oriel_spec_key_groups(spec, 6, NULL);
    oriel_spec_flags(spec, flags);
    return spec;
}

/* Every text is a prefix of a suffix of `letters`, so it can be kept as a view of that. */
static oriel_value lasting(oriel_value value)
{
    for (size_t from = 0; value.type == ORIEL_TEXT && from < 3; from++) {
        if (memcmp(value.text.bytes, letters + from, value.text.length) == 0) {
            return oriel_text_value(letters + from, value.text.length);
        }
    }
    assert_int_not_equal(value.type, ORIEL_TEXT);
    return value;
}

static oriel_status record_results(void *user, const oriel_batch *batch)
{
    record *r = user;
    r->column_count = batch->column_count;
    if (r->count + batch->row_count > r->capacity) {
        r->capacity = 2 * (r->count + batch->row_count);
        result *grown = realloc(r->results, r->capacity * sizeof *r->results);
        assert_non_null(grown);
        r->results = grown;
    }
    for (size_t row = 0; row < batch->row_count; row++) {
        result *one = &r->results[r->count++];
        *one = (result){batch->sequences[row], batch->timestamps_ms[row], batch->firings[row]};
        for (size_t column = 0; column < batch->column_count; column++) {
            one->values[column] = lasting(oriel_batch_value(batch, column, row));
        }
    }
    return ORIEL_OK;
}

static oriel_status record_late(void *user, const oriel_value *row)
{
    record *r = user;
    r->late_digest =
        r->late_digest * 1000003 + (uint64_t)row[TIME].integer * 61 + (uint64_t)row[GAP].integer;
    return ORIEL_OK;
}

oriel_window_sink record_sink(record *r)
{
    return (oriel_window_sink){sizeof(oriel_window_sink), r, record_results, record_late};
}

void record_free(record *r)
{
    free(r->results);
}

static bool are_close(const oriel_value *a, const oriel_value *b, double tolerance)
{
    if (a->type == ORIEL_DOUBLE && b->type == ORIEL_DOUBLE) {
        return fabs(a->real - b->real) <= tolerance * fmax(1, fabs(a->real));
    }
    return a->type == b->type && ori_value_compare(a, b) == 0;
}

void assert_same_results(const job *j, const record *a, const record *b, double tolerance)
{
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const result *x = &a->results[i];
        const result *y = &b->results[i];
        if (x->cause != y->cause || x->timestamp != y->timestamp || x->firing != y->firing) {
            fail_msg("seed %" PRIu64 ": result %zu is of another firing", j->seed, i);
        }
        for (size_t column = 0; column < a->column_count; column++) {
            if (!are_close(&x->values[column], &y->values[column], tolerance)) {
                fail_msg("seed %" PRIu64 ": result %zu differs in column %zu", j->seed, i, column);
            }
        }
    }
    if (a->count != b->count || a->late_digest != b->late_digest ||
        a->stats.rows != b->stats.rows || a->stats.late_rows != b->stats.late_rows ||
        a->stats.outside_rows != b->stats.outside_rows) {
        fail_msg("seed %" PRIu64 ": %zu results against %zu, or other rows were skipped", j->seed,
                 a->count, b->count);
    }
}

static void push_batch(const job *j, oriel_window *window, size_t from, size_t to)
{
    oriel_column columns[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        columns[i] = (oriel_column){.cells = &j->rows[0][i],
                                    .layout = ORIEL_LAYOUT_VALUE,
                                    .stride = sizeof j->rows[0],
                                    .start = from};
    }
    static oriel_watermark marks[MOST_ROWS];
    size_t mark_count = 0;
    for (size_t row = from; row < to && !j->on_clock; row++) {
        if (j->watermark_after[row] != ORIEL_TIME_MIN) {
            marks[mark_count++] = (oriel_watermark){row - from + 1, j->watermark_after[row]};
        }
    }
    oriel_batch batch = {sizeof batch, to - from, columns, FIELD_COUNT, marks, mark_count};
    assert_ok(oriel_window_push(window, &batch, &err));
}

void push_rows(const job *j, oriel_window *window, size_t from, size_t to)
{
    for (size_t row = from; j->on_clock && row < to; row++) {
        if (j->watermark_after[row] != ORIEL_TIME_MIN) {
            push_batch(j, window, from, row + 1);
            assert_ok(oriel_window_advance_clock(window, j->watermark_after[row], &err));
            from = row + 1;
        }
    }
    push_batch(j, window, from, to);
}

void end_input(const job *j, oriel_window *window)
{
    assert_ok(j->on_clock ? oriel_window_advance_clock(window, 1 << 30, &err)
                          : oriel_window_advance_watermark(window, ORIEL_TIME_MAX, &err));
}

static oriel_status append_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    oriel_text *all = user;
    char *grown = realloc((char *)all->bytes, all->length + length);
    assert_non_null(grown);
    memcpy(grown + all->length, bytes, length);
    *all = (oriel_text){grown, all->length + length};
    return ORIEL_OK;
}

void append_snapshot(oriel_window *window, oriel_text *bytes)
{
    assert_ok(oriel_window_snapshot(window, append_section, bytes, &err));
}
