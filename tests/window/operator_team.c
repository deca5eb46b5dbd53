#include "window/operator_team.h"

#include <stdlib.h>

#include "window/scripted_function.h"
#include "window/strategy.h"

typedef struct ranked {
    result_place place;
    emitted row;
} ranked;

typedef struct member {
    window_operator *op;
    memory mem;
    arena keys; /* of the places */
    ORI_ARRAY(ranked) rows[OUTPUT_COUNT];
} member;

typedef struct team {
    const script *script;
    oriel_spec *spec;
    outcome *outcome;
    size_t size;
    member members[MOST_MEMBERS];
} team;

static oriel_status collect(void *self, size_t index, const chunk *rows, oriel_error *err)
{
    member *m = self;
    const result_rank *ranks = ori_operator_ranks(m->op, index);
    for (size_t i = 0; i < rows->row_count; i++) {
        ranked r = {{rows->sequences[i], ranks[i]},
                    {rows->sequences[i], rows->timestamps_ms[i], rows->columns[0].integers[i],
                     (uint64_t)rows->columns[1].integers[i]}};
        assert_int_equal(digest_value(0, ori_vector_value(&rows->columns[2], i)),
                         digest_value(0, value_of(ORIEL_TEXT, (int)r.row.key)));
        assert_true(ori_key_keep(&ranks[i].key, &m->keys, &m->mem, &r.place.rank.key));
        assert_true(ori_array_push(&m->mem, &m->rows[index], r));
    }
    return ORIEL_OK;
}

static bool is_before(const result_place *a, const result_place *b)
{
    return a->cause != b->cause                   ? a->cause < b->cause
           : a->rank.timer_ms != b->rank.timer_ms ? a->rank.timer_ms < b->rank.timer_ms
                                                  : ori_key_compare(&a->rank.key, &b->rank.key) < 0;
}

/* Drops the results that come after `culprit`, if there is one. */
static void merge(team *t, size_t index, const result_place *culprit)
{
    size_t taken[MOST_MEMBERS] = {0};
    for (;;) {
        const ranked *first = NULL;
        size_t owner = 0;
        for (size_t i = 0; i < t->size; i++) {
            const ranked *rows = t->members[i].rows[index].items;
            if (taken[i] < t->members[i].rows[index].count &&
                (first == NULL || is_before(&rows[taken[i]].place, &first->place))) {
                first = &rows[taken[i]];
                owner = i;
            }
        }
        if (first == NULL || (culprit != NULL && is_before(culprit, &first->place))) {
            return;
        }
        outcome_add(t->outcome, index, first->row);
        taken[owner]++;
    }
}

static void disband(team *t)
{
    const result_place *culprit = NULL;
    for (member *m = t->members; m < t->members + t->size; m++) {
        const result_place *place = m->op == NULL ? NULL : ori_operator_culprit(m->op);
        culprit = place != NULL && (culprit == NULL || is_before(place, culprit)) ? place : culprit;
    }
    assert_true(culprit != NULL || t->outcome->status != ORIEL_ERR_CALLBACK);
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        merge(t, i, culprit);
    }
    for (member *m = t->members; m < t->members + t->size; m++) {
        ori_operator_free(m->op);
        ori_arena_free(&m->keys, &m->mem);
        for (size_t i = 0; i < OUTPUT_COUNT; i++) {
            ori_array_free(&m->mem, &m->rows[i]);
        }
        *m = (member){0};
    }
    t->size = 0;
}

static oriel_status assemble(team *t, size_t size)
{
    t->size = size;
    for (uint32_t i = 0; i < size; i++) {
        operator_sink sink = {.self = &t->members[i], .write = collect, .needs_ranks = true};
        ORI_TRY(ori_operator_new(t->spec, (group_share){i, size}, &sink, &t->members[i].op, NULL));
    }
    return ORIEL_OK;
}

static oriel_status append(void *user, uint32_t group, const void *bytes, size_t length)
{
    ori_wire_put_raw(user, bytes, length);
    return ORIEL_OK;
}

/* The digest is optional. */
static oriel_status restart(team *t, size_t size, uint64_t *digest)
{
    wire_writer saved = {.mem = &(memory){0}};
    oriel_status status = ORIEL_OK;
    for (size_t i = 0; i < t->size && status == ORIEL_OK; i++) {
        status = ori_operator_snapshot(t->members[i].op, append, &saved, NULL);
    }
    oriel_text piece = {(const char *)saved.bytes.items, saved.bytes.count};
    if (digest != NULL) {
        *digest = digest_value(0, oriel_text_value(piece.bytes, piece.length));
    }
    disband(t);
    status = status == ORIEL_OK ? assemble(t, size) : status;
    for (size_t i = 0; i < t->size && status == ORIEL_OK; i++) {
        status = ori_operator_restore(t->members[i].op, &piece, 1, NULL);
    }
    ori_array_free(saved.mem, &saved.bytes);
    return status;
}

static bool owns(member *m, oriel_value name)
{
    const definition *def = ori_operator_definition(m->op);
    key k;
    assert_true(ori_key_encode(&name, def->key_count, &m->keys, &m->mem, &k));
    return ori_key_group(m->op, &k) - def->first_owned_group < def->owned_group_count;
}

/* The member's own rows, and all watermarks. */
static oriel_status push(const script *s, member *m, const step *steps, size_t count)
{
    oriel_text names[MOST_STEPS];
    int64_t cells[COLUMN_COUNT][MOST_STEPS];
    uint8_t nulls[COLUMN_COUNT][MOST_STEPS];
    int64_t sequences[MOST_STEPS];
    oriel_watermark marks[MOST_STEPS];
    vector columns[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        columns[i] = (vector){.storage = ORIEL_INT64, .integers = cells[i]};
    }
    columns[KEY_COLUMN] =
        (vector){.storage = ORIEL_TEXT, .texts = names, .nulls = nulls[KEY_COLUMN]};
    columns[TIME_COLUMN].nulls = nulls[TIME_COLUMN];
    chunk rows = {.columns = columns,
                  .column_count = COLUMN_COUNT,
                  .watermarks = marks,
                  .sequences = sequences,
                  .timestamps_ms = s->has_time_column ? NULL : cells[TIME_COLUMN]};
    for (const step *next = steps; next < steps + count; next++) {
        oriel_value name = value_of(ORIEL_TEXT, next->key);
        if (next->kind == WATERMARK) {
            marks[rows.watermark_count++] =
                (oriel_watermark){rows.row_count, next->time_ms, next->cause};
        } else if (next->kind == ROW && owns(m, name)) {
            size_t at = rows.row_count++;
            names[at] = name.type == ORIEL_NULL ? (oriel_text){"", 0} : name.text;
            nulls[KEY_COLUMN][at] = name.type == ORIEL_NULL;
            nulls[TIME_COLUMN][at] = next->time_ms == ORIEL_TIME_MIN;
            cells[TIME_COLUMN][at] = next->time_ms;
            cells[SIDE_COLUMN][at] = next->side;
            cells[NUMBER_COLUMNS + next->side][at] = next->number;
            cells[NUMBER_COLUMNS + !next->side][at] = -1;
            sequences[at] = next->cause;
        }
    }
    return ori_operator_push(m->op, &rows, NULL);
}

/* Only the last step may be a clock reading. Every member takes the batch, as threads would. */
static oriel_status feed(team *t, const step *steps, size_t count)
{
    const step *last = &steps[count - 1];
    oriel_status worst = ORIEL_OK;
    for (member *m = t->members; m < t->members + t->size; m++) {
        oriel_status status = push(t->script, m, steps, count);
        if (status == ORIEL_OK && last->kind == CLOCK) {
            status = ori_operator_advance_clock(m->op, last->time_ms, last->cause, NULL);
        }
        worst = status == ORIEL_OK ? worst : status;
    }
    return worst;
}

static oriel_status run_steps(team *t, team_plan plan)
{
    const script *s = t->script;
    dice d = {~s->seed};
    ORI_TRY(assemble(t, 1 + dice_next(&d) % plan.most_members));
    for (size_t from = 0, to = 1; to <= s->step_count; to++) {
        bool takes_digest = plan.snapshot_digest != NULL && to + 1 == s->step_count;
        if (to < s->step_count && !takes_digest && s->steps[to - 1].kind != CLOCK &&
            !dice_chance(&d, plan.cut_percent)) {
            continue;
        }
        ORI_TRY(feed(t, s->steps + from, to - from));
        from = to;
        if (takes_digest || dice_chance(&d, plan.restart_percent)) {
            ORI_TRY(restart(t, 1 + dice_next(&d) % plan.most_members,
                            takes_digest ? plan.snapshot_digest : NULL));
        }
    }
    return ORIEL_OK;
}

outcome *run_team(const script *s, team_plan plan)
{
    scripted_function function = {s};
    team t = {s, scripted_spec(&function, plan.allocator), calloc(1, sizeof(outcome))};
    if (t.outcome == NULL) {
        abort();
    }
    t.outcome->status = run_steps(&t, plan);
    disband(&t);
    oriel_spec_free(t.spec);
    return t.outcome;
}
