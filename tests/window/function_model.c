/* Flink's KeyedProcessFunction in plain arrays, which it searches from end to end. */
#include <stdlib.h>

#include "window/function_script.h"

enum {
    MOST_KEPT = 2048
};

typedef struct kept_row {
    int choice;
    int word;
} kept_row;

/* A map's rows are in the order of `choice`. */
typedef struct kept_rows {
    size_t count;
    kept_row rows[MOST_KEPT];
} kept_rows;

typedef struct kept_timer {
    int key;
    oriel_domain domain;
    int64_t time_ms;
} kept_timer;

typedef struct model {
    const script *script;
    outcome *outcome;
    int64_t watermark_ms;
    int64_t clock_ms;
    int64_t calls[CHOICES];
    kept_rows states[CHOICES][STATE_COUNT];
    size_t timer_count;
    kept_timer timers[MOST_KEPT];
} model;

static size_t count_before(const kept_rows *map, int choice)
{
    size_t at = 0;
    while (at < map->count && map->rows[at].choice < choice) {
        at++;
    }
    return at;
}

/* The count if it is not there. */
static size_t place_in(const kept_rows *map, int choice)
{
    size_t at = count_before(map, choice);
    return at < map->count && map->rows[at].choice == choice ? at : map->count;
}

static void remove_from(kept_rows *map, int choice)
{
    size_t at = place_in(map, choice);
    if (at < map->count) {
        memmove(&map->rows[at], &map->rows[at + 1], (--map->count - at) * sizeof(kept_row));
    }
}

static void store(kept_rows *state, const action *a)
{
    if (a->state == VALUE) {
        state->count = 0;
    } else if (a->state == MAP) {
        remove_from(state, a->choice);
    }
    assert_true(state->count < MOST_KEPT);
    size_t at = a->state == MAP ? count_before(state, a->choice) : state->count;
    memmove(&state->rows[at + 1], &state->rows[at], (state->count++ - at) * sizeof(kept_row));
    state->rows[at] = (kept_row){a->choice, a->word};
}

static uint64_t read_at(const model *m, uint64_t digest, const kept_rows *state, size_t at)
{
    if (at >= state->count) {
        return digest_row(digest, NULL);
    }
    return digest_row(digest,
                      (oriel_value[]){value_of(m->script->map_key_type, state->rows[at].choice),
                                      value_of(ORIEL_TEXT, state->rows[at].word)});
}

static void delete_timer(model *m, kept_timer name)
{
    for (kept_timer *t = m->timers; t < m->timers + m->timer_count; t++) {
        if (t->key == name.key && t->domain == name.domain && t->time_ms == name.time_ms) {
            *t = m->timers[--m->timer_count];
            return;
        }
    }
}

static void act(model *m, const action *a, emitted *result)
{
    kept_rows *states = m->states[result->key];
    kept_timer name = {(int)result->key, a->domain, a->time_ms};
    uint64_t *digest = &result->digest;
    switch (a->kind) {
    case STORE:
        store(&states[a->state], a);
        break;
    case CLEAR:
        states[a->state].count = 0;
        break;
    case READ_ALL:
        *digest = digest_number(*digest, states[a->state].count);
        for (size_t at = 0; at <= states[a->state].count; at++) {
            *digest = read_at(m, *digest, &states[a->state], at);
        }
        break;
    case READ_AT:
        *digest = read_at(m, *digest, &states[LIST], (size_t)a->choice);
        break;
    case MAP_GET:
        *digest = read_at(m, *digest, &states[MAP], place_in(&states[MAP], a->choice));
        break;
    case MAP_NEXT:
        *digest = read_at(m, *digest, &states[MAP], count_before(&states[MAP], a->choice + 1));
        break;
    case MAP_REMOVE:
        remove_from(&states[MAP], a->choice);
        break;
    case SET_TIMER:
        delete_timer(m, name);
        assert_true(m->timer_count < MOST_KEPT);
        m->timers[m->timer_count++] = name;
        break;
    case DELETE_TIMER:
        delete_timer(m, name);
        break;
    case EMIT_ASIDE:
        outcome_add(m->outcome, 1, *result);
        break;
    case FAIL:
        m->outcome->status = ORIEL_ERR_CALLBACK;
        break;
    }
}

static void call(model *m, emitted result, int64_t time_ms, int64_t detail)
{
    occasion now = {(int)result.key, m->calls[result.key]++, time_ms, m->watermark_ms, m->clock_ms,
                    detail};
    result.digest = digest_occasion(&now);
    action actions[MOST_ACTIONS];
    size_t count = plan_actions(m->script, &now, actions);
    for (size_t i = 0; i < count && m->outcome->status == ORIEL_OK; i++) {
        act(m, &actions[i], &result);
    }
    if (m->outcome->status == ORIEL_OK) {
        outcome_add(m->outcome, 0, result);
    }
}

static const kept_timer *first_timer(const model *m, oriel_domain domain)
{
    const kept_timer *first = NULL;
    for (const kept_timer *t = m->timers; t < m->timers + m->timer_count; t++) {
        if (t->domain == domain && (first == NULL || t->time_ms < first->time_ms ||
                                    (t->time_ms == first->time_ms && t->key < first->key))) {
            first = t;
        }
    }
    return first;
}

static void run_timers(model *m, oriel_domain domain, int64_t until_ms, int64_t cause)
{
    while (m->outcome->status == ORIEL_OK) {
        const kept_timer *first = first_timer(m, domain);
        if (first == NULL || first->time_ms > until_ms) {
            return;
        }
        kept_timer due = *first;
        delete_timer(m, due);
        int64_t timestamp_ms = domain == ORIEL_EVENT_TIME ? due.time_ms : ORIEL_TIME_MIN;
        call(m, (emitted){cause, timestamp_ms, due.key}, due.time_ms, -(int64_t)domain);
    }
}

static void take_step(model *m, const step *next)
{
    if (next->kind == ROW) {
        call(m, (emitted){next->cause, next->time_ms, next->key}, next->time_ms,
             2 * next->number + next->side);
    } else if (next->kind == CLOCK) {
        m->clock_ms = next->time_ms > m->clock_ms ? next->time_ms : m->clock_ms;
        run_timers(m, ORIEL_PROCESSING_TIME, m->clock_ms - !m->script->has_manual_clock,
                   next->cause);
    } else if (next->time_ms > m->watermark_ms) {
        m->watermark_ms = next->time_ms;
        run_timers(m, ORIEL_EVENT_TIME, m->watermark_ms, next->cause);
    }
}

outcome *run_model(const script *s)
{
    model *m = calloc(1, sizeof *m);
    outcome *o = calloc(1, sizeof *o);
    if (m == NULL || o == NULL) {
        abort();
    }
    m->script = s;
    m->outcome = o;
    m->watermark_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; i < s->step_count && o->status == ORIEL_OK; i++) {
        take_step(m, &s->steps[i]);
    }
    free(m);
    return o;
}
