/*
 * Seeded random streams for a process function, and what the function does at each call. The
 * operator and a plain model each carry the actions out, and emit digests of all that they saw.
 */
#ifndef ORIEL_TESTS_WINDOW_FUNCTION_SCRIPT_H
#define ORIEL_TESTS_WINDOW_FUNCTION_SCRIPT_H

#include <oriel/functions.h>

#include "support/test.h"

enum {
    CHOICES = 9, /* of keys, map keys and words, which go by their places in the order of keys */
    MOST_STEPS = 300,
    MOST_ACTIONS = 8,
    MOST_RESULTS = 4096,
    OUTPUT_COUNT = 2,
};

enum {
    VALUE,
    LIST,
    MAP,
    STATE_COUNT
};

typedef enum step_kind {
    ROW,
    WATERMARK,
    CLOCK,
} step_kind;

typedef struct step {
    step_kind kind;
    int64_t cause; /* a watermark shares that of the row before it */
    int64_t time_ms;
    int key;
    int side;
    int64_t number;
} step;

typedef struct script {
    uint64_t seed;
    bool is_keyed; /* if not, every row has key 0 */
    bool is_connected;
    bool has_time_column;
    bool has_manual_clock;
    bool may_fail;
    oriel_type map_key_type;
    size_t step_count;
    step steps[MOST_STEPS];
} script;

typedef enum action_kind {
    STORE,
    CLEAR,
    READ_ALL,
    READ_AT, /* the list at `choice` */
    MAP_GET,
    MAP_NEXT,
    MAP_REMOVE,
    SET_TIMER,
    DELETE_TIMER,
    EMIT_ASIDE,
    FAIL,
} action_kind;

typedef struct action {
    action_kind kind;
    size_t state;
    int choice; /* with `word`, a row of any state */
    int word;
    oriel_domain domain;
    int64_t time_ms;
} action;

/* What a function is told when it runs. */
typedef struct occasion {
    int key;
    int64_t call; /* counts the key's calls */
    int64_t time_ms;
    int64_t watermark_ms;
    int64_t clock_ms;
    int64_t detail; /* a row's number and side, or a timer's domain */
} occasion;

typedef struct emitted {
    int64_t cause;
    int64_t timestamp_ms;
    int64_t key;
    uint64_t digest;
} emitted;

typedef struct outcome {
    oriel_status status;
    size_t counts[OUTPUT_COUNT];
    emitted rows[OUTPUT_COUNT][MOST_RESULTS];
} outcome;

script script_of(uint64_t seed, size_t most_steps);

/* Fills in at most MOST_ACTIONS. After them, the function emits its digest. */
size_t plan_actions(const script *s, const occasion *now, action *actions);

/* The values of a type in the order of keys, from NULL on. */
oriel_value value_of(oriel_type type, int choice);

uint64_t digest_occasion(const occasion *now);
uint64_t digest_number(uint64_t digest, uint64_t number);
uint64_t digest_value(uint64_t digest, oriel_value value);

/* Of a state's row, or NULL. */
uint64_t digest_row(uint64_t digest, const oriel_value *row);

void outcome_add(outcome *o, size_t output, emitted row);

/* What the script should give. Free it with free. */
outcome *run_model(const script *s);

#endif
