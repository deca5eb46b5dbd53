/* Snapshot sections whose checksum is right and whose contents are not. */
#include <stdlib.h>

#include "window/random_job.h"
#include "window/snapshot/section.h"
#include "window/spec_internal.h"

static const oriel_window_sink nowhere = {sizeof nowhere};

/* ---- Records written by hand, for an operator that counts rows and has no key ---- */

typedef struct forgery {
    const char *what;
    shape shape;
    unsigned flags;
    int64_t progress_ms;
    /* A letter for each number: c for a count, i for an integer. The key is the count 0. */
    const char *format;
    int64_t numbers[12];
    bool is_sound;
} forgery;

static oriel_spec *plain_spec(shape windows, unsigned flags, bool on_clock)
{
    oriel_spec *spec = oriel_spec_new(&(oriel_field){"time", ORIEL_TIMESTAMP}, 1, NULL);
    oriel_spec_time(spec, "time");
    if (windows == SLIDING) {
        oriel_spec_sliding(spec, 8, 2, 0);
    } else if (windows == SESSIONS) {
        oriel_spec_sessions(spec, 8);
    } else if (windows == COUNTED) {
        oriel_spec_count_windows(spec, 8, 2);
    } else {
        oriel_spec_numbered_windows(spec, 2, 8);
    }
    if (on_clock) {
        oriel_spec_processing_time(spec);
    }
    oriel_spec_aggregate(spec, ORIEL_COUNT, NULL, NULL);
    oriel_spec_key_groups(spec, 1, NULL);
    oriel_spec_flags(spec, flags);
    return spec;
}

/* Restores the numbers of `heading` and the records of `f`, and frees the spec. */
static void check_forgery(oriel_spec *spec, section_heading heading, const forgery *f)
{
    oriel_window *window;
    oriel_text empty = {0};
    assert_ok(oriel_window_new(spec, &nowhere, &window, &err));
    append_snapshot(window, &empty);
    oriel_window_free(window);
    section model;
    assert_ok(ori_section_read(&(oriel_text){empty.bytes, empty.length}, &model, &err));
    heading.definition = model.heading.definition;
    heading.strategy = model.heading.strategy;

    wire_writer out = {.mem = &(memory){0}};
    ori_section_begin(&out, 0, &heading);
    for (size_t i = 0; f->format[i] != '\0'; i++) {
        if (f->format[i] == 'c') {
            ori_wire_put_count(&out, (uint64_t)f->numbers[i]);
        } else {
            ori_wire_put_integer(&out, f->numbers[i]);
        }
    }
    ori_frame_end(&out);
    oriel_text piece = {(const char *)out.bytes.items, out.bytes.count};
    oriel_error err = {0};
    oriel_status status = oriel_window_restore(spec, &nowhere, &piece, 1, &window, &err);
    oriel_window_free(window);
    oriel_spec_free(spec);
    ori_array_free(out.mem, &out.bytes);
    free((char *)empty.bytes);
    if (status != (f->is_sound ? ORIEL_OK : ORIEL_ERR_SNAPSHOT)) {
        fail_msg("%s: status %d %s", f->what, (int)status, err.message);
    }
    assert_contains(err.message, f->is_sound ? "" : "is damaged");
}

static void records_that_no_operator_writes_are_refused(void **state)
{
    const unsigned general = ORIEL_GENERAL_STRATEGY;
    const int64_t least = ORIEL_TIME_MIN;
    const forgery all[] = {
        {"two slices", SLIDING, 0, 3, "ccicic", {0, 2, 0, 1, 2, 1}, true},
        {"a slice off the grid", SLIDING, 0, 3, "ccic", {0, 1, 1, 1}},
        {"a fired slice twice", SLIDING, 0, 3, "ccicic", {0, 2, 0, 1, 0, 1}},
        {"an open slice twice", SLIDING, 0, 3, "ccicic", {0, 2, 6, 1, 6, 1}},
        {"an expired slice", SLIDING, 0, 7, "ccic", {0, 1, 0, 1}},
        {"the first slice", SLIDING, 0, least, "ccic", {0, 1, least + 6, 1}, true},
        {"a slice before the first", SLIDING, 0, least, "ccic", {0, 1, least + 4, 1}},
        {"a count past 63 bits", SLIDING, 0, 3, "ccic", {0, 1, 0, -1}},

        {"a session", SESSIONS, 0, 3, "ciic", {0, 0, 8, 1}, true},
        {"a session shorter than the gap", SESSIONS, 0, 3, "ciic", {0, 0, 7, 1}},
        {"an expired session", SESSIONS, 0, 7, "ciic", {0, 0, 8, 1}},
        {"sessions that touch", SESSIONS, 0, 3, "ciicciic", {0, 0, 8, 1, 0, 8, 16, 1}},

        {"counted rows", COUNTED, 0, 0, "cccicic", {0, 3, 2, 0, 2, 2, 1}, true},
        {"counted rows off the grid", COUNTED, 0, 0, "cccic", {0, 3, 1, 1, 2}},
        {"rows before the first", COUNTED, 0, 0, "cccic", {0, 3, 1, -2, 2}},
        {"rows between windows", NUMBERED, 0, 0, "cccic", {0, 5, 1, 2, 2}},

        {"a pane", SLIDING, general, 3, "cccciicccccc", {0, 0, 0, 1, 0, 8, 0, 0, 1, 1}, true},
        {"a pane off the grid", SLIDING, general, 3, "cccciicccccc", {0, 0, 0, 1, 1, 9}},
        {"a pane of another size", SLIDING, general, 3, "cccciicccccc", {0, 0, 0, 1, 0, 10}},
        {"a short session's pane", SESSIONS, general, 3, "cccciicccccc", {0, 0, 0, 1, 0, 7}},
        {"a global pane that ends", COUNTED, general, 3, "cccciicccccc", {0, 0, 0, 1, 0, 8}},
        {"a pane of rows to come", NUMBERED, general, 3, "cccciicccccc", {0, 1, 0, 1, 8, 10}},
    };
    for (const forgery *f = all; f < all + ORI_COUNT(all); f++) {
        section_heading heading = {.watermark_ms = f->progress_ms, .progress_ms = f->progress_ms};
        check_forgery(plain_spec(f->shape, f->flags, false), heading, f);
    }
}

static void headings_that_no_operator_writes_are_refused(void **state)
{
    const struct {
        forgery f;
        section_heading heading;
        bool on_clock;
    } all[] = {
        {{"a heading", .is_sound = true}, {.rows = 3, .late_rows = 1}},
        {{"rows that cannot rise"}, {.rows = INT64_MAX}},
        {{"results that cannot rise"}, {.results = INT64_MAX}},
        {{"fewer rows than none"}, {.late_rows = -1}},
        {{"windows past the watermark"}, {.progress_ms = 1}},
        {{"windows behind the clock", .is_sound = true}, {.progress_ms = 4, .clock_ms = 5}, true},
        {{"windows past the clock"}, {.progress_ms = 5, .clock_ms = 5}, true},
    };
    for (size_t i = 0; i < ORI_COUNT(all); i++) {
        forgery f = all[i].f;
        f.format = "";
        check_forgery(plain_spec(SLIDING, 0, all[i].on_clock), all[i].heading, &f);
    }
}

/* ---- Records written by hand, for a process function ---- */

static void keep_row(void *user, oriel_context *context, const oriel_element *element)
{
    const oriel_value *kept = element->row + *(const size_t *)user;
    oriel_value_state_set(context, 0, kept);
    oriel_list_state_add(context, 1, kept);
    oriel_map_state_put(context, 2, kept);
    oriel_context_set_timer(context, ORIEL_EVENT_TIME, element->time_ms);
    oriel_context_set_timer(context, ORIEL_PROCESSING_TIME, element->time_ms);
}

/* Emitting checks that the rows fit their fields. */
static void emit_kept(void *user, oriel_context *context, oriel_domain domain, int64_t time_ms)
{
    size_t count = 0;
    for (const oriel_value *row = NULL; (row = oriel_map_state_next(context, 2, row)) != NULL;
         count++) {
        oriel_context_emit(context, row);
    }
    assert_int_equal(count, oriel_state_count(context, 2));
    for (size_t i = 0; i < oriel_state_count(context, 1); i++) {
        oriel_context_emit(context, oriel_list_state_get(context, 1, i));
    }
    oriel_state_clear(context, 1);
}

/* A value, a list and a map, which each keep one column of the input. */
static oriel_spec *with_function(oriel_spec *spec, const size_t *column, oriel_type type)
{
    const oriel_field kept = {"kept", type};
    const oriel_state states[] = {{"value", ORIEL_VALUE_STATE, &kept, 1},
                                  {"list", ORIEL_LIST_STATE, &kept, 1},
                                  {"map", ORIEL_MAP_STATE, &kept, 1}};
    oriel_process_ops ops = {
        sizeof ops,           &kept, 1, .states = states, .state_count = 3, .on_row = keep_row,
        .on_timer = emit_kept};
    ori_spec_process_function(spec, &ops, (void *)column, NULL);
    oriel_spec_key_groups(spec, 1, NULL);
    return spec;
}

static void function_records_that_no_operator_writes_are_refused(void **state)
{
    const struct {
        const char *what;
        const char *format;
        int64_t numbers[12];
        bool is_sound;
    } all[] = {
        {"a value", "ccciccc", {0, 1, 1, 7}, true},
        {"a key with nothing", "ccccc"},
        {"a key twice", "cccccccccccc", {0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}},
        {"two values", "cccciccc", {0, 2, 0, 1, 7}},
        {"a value of another type", "ccccccc", {0, 1, ORIEL_TEXT, 0}},
        {"a value of no type", "cccccc", {0, 1, 4}},
        {"a list with a row twice", "ccccicicc", {0, 0, 2, 1, 7, 1, 7}, true},
        {"a list that is cut short", "cccci", {0, 0, 2, 1, 7}},
        {"a map", "cccccicic", {0, 0, 0, 2, 1, 7, 1, 8}, true},
        {"a map with a key twice", "cccccicic", {0, 0, 0, 2, 1, 7, 1, 7}},
        {"a map out of order", "cccccicic", {0, 0, 0, 2, 1, 8, 1, 7}},
        {"timers", "ccccciiii", {0, 0, 0, 0, 2, 5, 1, 5, 2}, true},
        {"a timer twice", "ccccciiii", {0, 0, 0, 0, 2, 5, 1, 5, 1}},
        {"timers out of order", "ccccciiiiii", {0, 0, 0, 0, 3, 4, 1, 6, 1, 5, 1}},
        {"a timer of no domain", "cccccii", {0, 0, 0, 0, 1, 5, 3}},
    };
    static const size_t column = 0;
    for (size_t i = 0; i < ORI_COUNT(all); i++) {
        forgery f = {all[i].what, .format = all[i].format, .is_sound = all[i].is_sound};
        memcpy(f.numbers, all[i].numbers, sizeof f.numbers);
        oriel_spec *spec = oriel_spec_new(&(oriel_field){"number", ORIEL_INT64}, 1, NULL);
        check_forgery(with_function(spec, &column, ORIEL_INT64), (section_heading){0}, &f);
    }
}

/* ---- Random damage to the snapshots of random jobs ---- */

static double amount_apart(void *user, const oriel_value *a, const oriel_value *b)
{
    return a[AMOUNT].type == b[AMOUNT].type ? 0 : 2;
}

static oriel_status keep_total(void *user, oriel_value *total, const oriel_value *row)
{
    return ORIEL_OK;
}

/* Between them, these write every part of a pane. */
static oriel_spec *varied_spec(const job *j)
{
    oriel_spec *spec = job_spec(j, j->seed % 2 == 0 ? 0 : ORIEL_GENERAL_STRATEGY);
    oriel_spec_key_groups(spec, 1, NULL);
    if (j->seed % 3 == 0) {
        oriel_spec_reduce(spec, keep_total, NULL, ORIEL_ANY_ORDER);
    }
    if (j->seed % 8 == 1 && j->shape < COUNTED) {
        oriel_spec_trigger_count(spec, 2);
        ori_spec_last_firing_only(spec, true);
    } else if (j->seed % 8 == 3 && j->shape < SESSIONS) {
        oriel_spec_trigger_delta(spec, 1, amount_apart, NULL);
        oriel_spec_trigger_timeout(spec, 5, 0);
    } else if (j->seed % 8 == 5 && j->shape < COUNTED) {
        oriel_spec_evict_time(spec, 5, ORIEL_EVICT_AFTER);
    }
    return spec;
}

/* Changes, inserts or removes a few bytes after the heading's texts. */
static void damage(wire_writer *out, const section *model, dice *d)
{
    ori_section_begin(out, 0, &model->heading);
    size_t first = out->bytes.count - 8;
    ori_wire_put_raw(out, model->records.at, (size_t)(model->records.end - model->records.at));
    for (int64_t left = dice_between(d, 1, 2); left > 0; left--) {
        size_t at = first + dice_next(d) % (out->bytes.count - first);
        size_t rest = out->bytes.count - at;
        int64_t kind = dice_between(d, 0, 5);
        if (kind == 0) {
            assert_non_null(ori_wire_extend(out, 9));
            memmove(out->bytes.items + at + 9, out->bytes.items + at, rest);
            memset(out->bytes.items + at, dice_chance(d, 50) ? 0xff : 0x80, 9);
        } else if (kind == 1) {
            memmove(out->bytes.items + at, out->bytes.items + at + 1, rest - 1);
            out->bytes.count--;
        } else {
            out->bytes.items[at] ^= (uint8_t)dice_between(d, 1, kind == 2 ? 255 : 7);
        }
    }
    ori_frame_end(out);
}

/* Damage to a value cannot be noticed, but the operator must then work. */
static void go_on(const job *j, oriel_window *window)
{
    oriel_status status = ORIEL_OK;
    for (size_t row = j->row_count / 2; row < j->row_count && status == ORIEL_OK; row++) {
        status = oriel_window_push_row(window, j->rows[row], NULL);
    }
    if (status == ORIEL_OK) {
        oriel_text saved = {0};
        append_snapshot(window, &saved);
        free((char *)saved.bytes);
        (void)oriel_window_advance_clock(window, ORIEL_TIME_MAX, NULL);
        status = oriel_window_advance_watermark(window, ORIEL_TIME_MAX, NULL);
    }
    if (status != ORIEL_OK && status != ORIEL_ERR_OVERFLOW && status != ORIEL_ERR_BAD_ROW &&
        status != ORIEL_ERR_LIMIT) {
        fail_msg("seed %d: status %d", (int)j->seed, (int)status);
    }
}

/* Frees the spec. */
static void damage_job(job *j, oriel_spec *spec, size_t *refused)
{
    dice d = {~j->seed};
    j->row_count = ori_min_size(j->row_count, 12);
    oriel_window *window;
    oriel_text saved = {0};
    assert_ok(oriel_window_new(spec, &nowhere, &window, &err));
    push_rows(j, window, 0, j->row_count / 2 + 1);
    append_snapshot(window, &saved);
    oriel_window_free(window);
    section model;
    assert_ok(ori_section_read(&(oriel_text){saved.bytes, saved.length}, &model, &err));
    wire_writer out = {.mem = &(memory){0}};
    for (int round = 0; round < 30; round++) {
        damage(&out, &model, &d);
        /* An exact copy, so that AddressSanitizer sees any read past its end. */
        char *bytes = malloc(out.bytes.count);
        assert_non_null(bytes);
        oriel_text piece = {memcpy(bytes, out.bytes.items, out.bytes.count), out.bytes.count};
        oriel_error err;
        oriel_status status = oriel_window_restore(spec, &nowhere, &piece, 1, &window, &err);
        free(bytes);
        if (status == ORIEL_OK) {
            go_on(j, window);
            oriel_window_free(window);
        } else {
            assert_int_equal(status, ORIEL_ERR_SNAPSHOT);
            assert_contains(err.message, "is damaged");
            ++*refused;
        }
    }
    ori_array_free(out.mem, &out.bytes);
    free((char *)saved.bytes);
    oriel_spec_free(spec);
}

static void random_damage_is_refused_or_survived(void **state)
{
    size_t refused = 0;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        job *j = job_new(seed);
        j->most_filled = j->most_filled == 0 ? 0 : 1000;
        damage_job(j, varied_spec(j), &refused);
        free(j);
    }
    assert_true(refused > 0);
}

static void random_damage_to_a_function_is_refused_or_survived(void **state)
{
    static const size_t columns[] = {AMOUNT, REAL, WORD};
    size_t refused = 0;
    for (uint64_t seed = 1; seed <= 90; seed++) {
        job *j = job_new(seed);
        oriel_spec *spec = oriel_spec_new(job_fields, FIELD_COUNT, NULL);
        oriel_spec_key(spec, job_fields[NAME].name);
        oriel_spec_time(spec, job_fields[TIME].name);
        const size_t *column = &columns[seed % ORI_COUNT(columns)];
        damage_job(j, with_function(spec, column, job_fields[*column].type), &refused);
        free(j);
    }
    assert_true(refused > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_that_no_operator_writes_are_refused),
        cmocka_unit_test(headings_that_no_operator_writes_are_refused),
        cmocka_unit_test(function_records_that_no_operator_writes_are_refused),
        cmocka_unit_test(random_damage_is_refused_or_survived),
        cmocka_unit_test(random_damage_to_a_function_is_refused_or_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
