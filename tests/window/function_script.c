#include "window/function_script.h"

#include <math.h>

static step random_step(const script *s, dice *d, int64_t cause, int64_t now_ms)
{
    int64_t roll = dice_between(d, 0, 9);
    step made = {.kind = roll < 7 ? ROW : WATERMARK, .cause = cause};
    made.kind = roll == 9 ? CLOCK : made.kind;
    made.time_ms = now_ms + dice_between(d, -6, 3);
    if (made.kind == ROW) {
        made.time_ms = dice_chance(d, 5) ? ORIEL_TIME_MIN : made.time_ms + 3;
        made.key = s->is_keyed ? (int)dice_between(d, 0, CHOICES - 1) : 0;
        made.side = s->is_connected && dice_chance(d, 50);
        made.number = dice_between(d, 0, 1000);
    }
    return made;
}

script script_of(uint64_t seed, size_t most_steps)
{
    dice d = {seed};
    script s = {.seed = seed};
    s.is_keyed = dice_chance(&d, 85);
    s.is_connected = dice_chance(&d, 50);
    s.has_time_column = dice_chance(&d, 30);
    s.has_manual_clock = dice_chance(&d, 30);
    s.map_key_type = (oriel_type)dice_between(&d, ORIEL_INT64, ORIEL_TEXT);
    s.step_count = (size_t)dice_between(&d, (int64_t)most_steps / 2, (int64_t)most_steps);
    for (size_t i = 0; i < s.step_count; i++) {
        step *at = &s.steps[i];
        *at = random_step(&s, &d, (int64_t)i, (int64_t)i / 4);
        if (i + 1 == s.step_count) {
            *at = (step){WATERMARK, (int64_t)i, ORIEL_TIME_MAX};
        }
        at->cause -= at->kind == WATERMARK && i > 0 && at[-1].kind == ROW;
    }
    return s;
}

/* Near enough to the present for many ties, with some in the past and some at the ends of time. */
static int64_t timer_time(const occasion *now, dice *d)
{
    if (dice_chance(d, 6)) {
        return dice_chance(d, 50) ? ORIEL_TIME_MIN : ORIEL_TIME_MAX;
    }
    bool has_time = now->time_ms != ORIEL_TIME_MIN && now->time_ms != ORIEL_TIME_MAX;
    return (has_time ? now->time_ms : now->clock_ms) + dice_between(d, -3, 5);
}

size_t plan_actions(const script *s, const occasion *now, action *actions)
{
    /* A call sets less than one timer on average, so every chain of timers ends. */
    static const action_kind kinds[] = {STORE,        STORE,     STORE,     STORE,     STORE,
                                        CLEAR,        READ_ALL,  READ_AT,   MAP_GET,   MAP_NEXT,
                                        MAP_REMOVE,   SET_TIMER, SET_TIMER, SET_TIMER, DELETE_TIMER,
                                        DELETE_TIMER, READ_ALL,  EMIT_ASIDE};
    dice d = {digest_number(digest_occasion(now), s->seed)};
    size_t count = (size_t)dice_between(&d, 0, MOST_ACTIONS);
    for (action *a = actions; a < actions + count; a++) {
        a->kind = kinds[dice_next(&d) % (sizeof kinds / sizeof *kinds)];
        a->kind = s->may_fail && dice_next(&d) % 200 == 0 ? FAIL : a->kind;
        a->state = dice_next(&d) % STATE_COUNT;
        a->choice = (int)dice_between(&d, 0, CHOICES - 1);
        a->word = (int)dice_between(&d, 0, CHOICES - 1);
        a->domain = dice_chance(&d, 65) ? ORIEL_EVENT_TIME : ORIEL_PROCESSING_TIME;
        a->time_ms = timer_time(now, &d);
    }
    return count;
}

oriel_value value_of(oriel_type type, int choice)
{
    static const int64_t integers[] = {INT64_MIN, -256, -1, 0, 1, 255, INT64_MAX - 1, INT64_MAX};
    static const double reals[] = {-INFINITY, -1.5, -0.0, 0.0, 1e-300, 2, INFINITY, NAN};
    static const oriel_text texts[] = {
        {"", 0},
        {"a", 1},
        {"a\0", 2},
        {"a text too long to lie in a key", 31},
        {"a text too long to lie in a key, too", 36},
        {"b", 1},
        {"ba", 2},
        {"\xff", 1},
    };
    if (choice == 0) {
        return (oriel_value){ORIEL_NULL};
    }
    return type == ORIEL_INT64    ? oriel_int64_value(integers[choice - 1])
           : type == ORIEL_DOUBLE ? oriel_double_value(reals[choice - 1])
                                  : (oriel_value){ORIEL_TEXT, .text = texts[choice - 1]};
}

uint64_t digest_number(uint64_t digest, uint64_t number)
{
    return dice_next(&(dice){digest * 31 + number});
}

uint64_t digest_value(uint64_t digest, oriel_value value)
{
    digest = digest_number(digest, value.type);
    if (value.type != ORIEL_TEXT) {
        return value.type == ORIEL_NULL ? digest : digest_number(digest, (uint64_t)value.integer);
    }
    for (size_t i = 0; i < value.text.length; i++) {
        digest = digest_number(digest, (uint8_t)value.text.bytes[i]);
    }
    return digest;
}

uint64_t digest_row(uint64_t digest, const oriel_value *row)
{
    return row == NULL ? digest_number(digest, UINT64_MAX)
                       : digest_value(digest_value(digest, row[0]), row[1]);
}

uint64_t digest_occasion(const occasion *now)
{
    const int64_t numbers[] = {now->key,          now->call,     now->time_ms,
                               now->watermark_ms, now->clock_ms, now->detail};
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        digest = digest_number(digest, (uint64_t)numbers[i]);
    }
    return digest;
}

void outcome_add(outcome *o, size_t output, emitted row)
{
    assert_true(o->counts[output] < MOST_RESULTS);
    o->rows[output][o->counts[output]++] = row;
}
