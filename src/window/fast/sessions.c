/*
 * The session strategy: one update a row.
 *
 * A key's sessions form a span tree whose root is the key's entry in the table, so the usual row
 * finds its session with the lookup of its key, and a key with no session takes no memory. A row
 * that lengthens a session leaves its timer where it is; the timer moves on when the wheel comes to
 * it.
 *
 * A session that closes is only noted, since it may have rows waiting. The notes are emitted, in
 * their order, whenever the accumulators are settled.
 */
#include "base/key_sort.h"
#include "base/span_wire.h"
#include "base/timer_wheel.h"
#include "window/session_rule.h"

enum {
    MOST_SPARES = 256 /* sessions close in batches, which overflow malloc's own quick lists */
};

typedef struct session {
    key key;
    timer timer; /* at or before its end or, once it has fired, its cleanup */
    bool has_fired;
    span_node node;
    uint64_t hash;
    char accumulator[];
} session;

typedef struct closing {
    session *session;
    int64_t cause;
    bool emit;
    bool free;
} closing;

typedef struct sessions {
    key_table keys;
    timer_wheel timers;
    sort_list due;
    size_t spare_count;
    session *spares[MOST_SPARES]; /* with room for a short key */
    size_t closing_count;
    closing closings[CHUNK_ROWS];
} sessions;

static session *session_of(span_node *node)
{
    return ORI_CONTAINER(node, session, node);
}

static bool sessions_fit(const definition *def)
{
    return def->windows.kind == WINDOWS_SESSIONS && ori_suits_fast_time_windows(def);
}

/* Zeros after the key, or NULL without memory. */
static session *new_session(window_operator *op, const key *k)
{
    sessions *s = op->state;
    const size_t size = sizeof(session) + op->accumulators.size;
    if (s->spare_count == 0 || ori_key_is_long(k)) {
        return ori_keyed_block_new(&op->mem, k, size);
    }
    session *one = memset(s->spares[--s->spare_count], 0, size);
    one->key = *k;
    return one;
}

static void free_session(window_operator *op, session *one)
{
    sessions *s = op->state;
    ori_accumulator_release(&op->accumulators, one->accumulator);
    if (s->spare_count < MOST_SPARES && !ori_key_is_long(&one->key)) {
        s->spares[s->spare_count++] = one;
    } else {
        ori_keyed_block_free(&op->mem, one, sizeof *one + op->accumulators.size);
    }
}

/* Emits the noted sessions unless `status` is a failure, and frees them either way. */
static oriel_status finish_closings(window_operator *op, oriel_status status)
{
    sessions *s = op->state;
    for (const closing *note = s->closings; note < s->closings + s->closing_count; note++) {
        session *one = note->session;
        if (note->emit && status == ORIEL_OK) {
            firing how = {one->node.span, one->node.span.end_ms - 1, note->cause, ORIEL_ON_TIME};
            op->timer_ms = how.last_ms;
            status = ori_emit_accumulator(op, &one->key, &how, one->accumulator);
        }
        if (note->free) {
            free_session(op, one);
        }
    }
    s->closing_count = 0;
    return status;
}

static oriel_status settle(window_operator *op)
{
    return finish_closings(op, ori_accumulators_settle(&op->accumulators));
}

/* Every live session has a timer. */
static void sessions_close(window_operator *op)
{
    sessions *s = op->state;
    for (size_t i = 0; i < WHEEL_BUCKETS; i++) {
        const timer_bucket *bucket = &s->timers.buckets[i];
        for (size_t at = 0; at < bucket->count; at++) {
            free_session(op, ORI_CONTAINER(bucket->items[at].timer, session, timer));
        }
    }
    for (size_t i = 0; i < s->spare_count; i++) {
        ori_keyed_block_free(&op->mem, s->spares[i], sizeof(session) + op->accumulators.size);
    }
    ori_wheel_free(&s->timers, &op->mem);
    ori_key_table_free(&s->keys, &op->mem);
    ori_array_free(&op->mem, &s->due);
}

static int64_t due_time(const window_operator *op, const session *one)
{
    int64_t last = one->node.span.end_ms - 1;
    return one->has_fired ? ori_cleanup_time(op, last) : last;
}

static int64_t time_of_timer(const void *op, timer *t)
{
    return due_time(op, ORI_CONTAINER(t, session, timer));
}

static oriel_status move_timer(window_operator *op, session *one)
{
    sessions *s = op->state;
    int64_t time = due_time(op, one);
    op->due_ms = ori_min(op->due_ms, time);
    return ori_wheel_move(&s->timers, &op->mem, &one->timer, time) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

/* `slot` is the key's, or NULL if it has none. Returns NULL without memory. */
static session *add_session(window_operator *op, key_slot *slot, const key *k, uint64_t hash,
                            oriel_span span)
{
    sessions *s = op->state;
    session *one = new_session(op, k);
    if (one == NULL) {
        return NULL;
    }
    one->node.span = span;
    one->hash = hash;
    one->has_fired = span.end_ms - 1 <= ori_progress_of(op, k);
    if (!ori_wheel_add(&s->timers, &op->mem, &one->timer, due_time(op, one))) {
        free_session(op, one);
        return NULL;
    }
    op->due_ms = ori_min(op->due_ms, due_time(op, one));
    op->open_windows++;
    if (slot == NULL) {
        return ori_key_table_add(&s->keys, &op->mem, hash, one) ? one : NULL;
    }
    span_node *root = &((session *)slot->entry)->node;
    ori_span_insert(&root, &one->node);
    slot->entry = one;
    return one;
}

static void unlink_session(window_operator *op, session *one)
{
    sessions *s = op->state;
    key_slot *slot = ori_key_table_slot(&s->keys, &one->key, one->hash);
    span_node *root = &((session *)slot->entry)->node;
    ori_span_remove(&root, &one->node);
    if (root == NULL) {
        ori_key_table_remove(&s->keys, &op->mem, slot);
    } else {
        slot->entry = session_of(root);
    }
    ori_wheel_remove(&s->timers, &op->mem, &one->timer);
    op->open_windows--;
}

/* Widens `first`, the earliest session that is claimed, over the claim and all the others. */
static oriel_status widen(window_operator *op, key_slot *slot, session *first, session_claim claim)
{
    if (first->has_fired) {
        ORI_TRY(settle(op));
    }
    oriel_span merged = ori_span_cover(first->node.span, claim.span);
    for (;;) {
        span_node *root = &((session *)slot->entry)->node;
        span_node *next = ori_span_after(&root, first->node.span);
        slot->entry = session_of(root);
        if (next == NULL || !ori_span_touches(next->span, claim.reach)) {
            break;
        }
        ORI_TRY(settle(op));
        ORI_TRY(ori_accumulator_absorb(&op->accumulators, first->accumulator,
                                       session_of(next)->accumulator));
        merged = ori_span_cover(merged, next->span);
        unlink_session(op, session_of(next));
        free_session(op, session_of(next));
    }
    first->node.span = merged;
    if (first->has_fired) {
        first->has_fired = merged.end_ms - 1 <= ori_progress_of(op, &first->key);
        return move_timer(op, first);
    }
    return ORIEL_OK;
}

static oriel_status place_row(window_operator *op, key_slot *slot, size_t row, oriel_span span)
{
    const key *k = &op->keys.keys[row];
    span_node *root = slot == NULL ? NULL : &((session *)slot->entry)->node;
    const session_claim claim = ori_claim_session(op, &root, span);
    span_node *touched = NULL;
    if (slot != NULL) {
        touched = ori_span_first_touching(&root, claim.reach);
        slot->entry = session_of(root);
    }
    session *one;
    if (touched != NULL) {
        one = session_of(touched);
        ORI_TRY(widen(op, slot, one, claim));
    } else if (ori_cleanup_time(op, claim.span.end_ms - 1) <= ori_progress_of(op, k)) {
        /* The sink of late rows or a noted result may fail, and must stop only what follows. */
        if (op->sink.late != NULL && ((sessions *)op->state)->closing_count > 0) {
            ORI_TRY(settle(op));
        }
        return ori_skip_row(op, row);
    } else if ((one = add_session(op, slot, k, op->keys.hashes[row], claim.span)) == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    ORI_TRY(ori_accumulator_add(&op->accumulators, one->accumulator, row));
    if (!one->has_fired) {
        return ORIEL_OK;
    }
    ORI_TRY(settle(op));
    firing how = {one->node.span, one->node.span.end_ms - 1, op->input->sequences[row], ORIEL_LATE};
    return ori_emit_accumulator(op, k, &how, one->accumulator);
}

__attribute__((always_inline)) static inline oriel_status take(window_operator *op, size_t row,
                                                               bool is_limited)
{
    sessions *s = op->state;
    const uint64_t *hash = &op->keys.hashes[row];
    oriel_span span = ori_session_of_row(op, row);
    ori_key_table_prefetch(&s->keys, hash[KEY_LOOKAHEAD], hash[KEY_LOOKAHEAD / 2], 2 * CACHE_LINE);
    key_slot *slot = ori_key_table_slot(&s->keys, &op->keys.keys[row], *hash);
    if (slot != NULL) {
        /* The usual case: the row joins the key's newest session, and reaches no other. */
        session *one = slot->entry;
        span_node *node = &one->node;
        bool reaches_back = (node->links.left != NULL) & (span.start_ms < node->span.start_ms);
        oriel_span cover = ori_span_cover(node->span, span);
        bool fits = !is_limited ||
                    cover.end_ms <= ori_add_saturating(cover.start_ms, op->def.longest_session_ms);
        if (ORI_LIKELY(ori_span_touches(node->span, span) && node->links.right == NULL &&
                       !reaches_back && !one->has_fired && fits)) {
            node->span = cover;
            return ori_accumulator_add(&op->accumulators, one->accumulator, row);
        }
    }
    return place_row(op, slot, row, span);
}

static inline oriel_status take_row(window_operator *op, size_t row)
{
    return take(op, row, false);
}

static oriel_status take_limited_row(window_operator *op, size_t row)
{
    return take(op, row, true);
}

/* Puts the sessions in the order of their keys. */
static oriel_status collect_due(window_operator *op, const timer_bucket *bucket)
{
    sessions *s = op->state;
    s->due.count = 0;
    for (size_t i = 0; i < bucket->count; i++) {
        session *one = ORI_CONTAINER(bucket->items[i].timer, session, timer);
        ori_key_table_prefetch_slot(&s->keys, one->hash);
        if (!ori_array_push(&op->mem, &s->due, (sort_item){.entry = one})) {
            return ORIEL_ERR_NOMEM;
        }
    }
    return ori_key_sort(&s->due, &op->mem) ? ORIEL_OK : ORIEL_ERR_NOMEM;
}

static oriel_status close_session(window_operator *op, session *one, int64_t cause)
{
    sessions *s = op->state;
    bool is_over = one->has_fired || op->def.lateness_ms == 0;
    ori_prefetch(one->accumulator, CACHE_LINE);
    s->closings[s->closing_count++] = (closing){one, cause, !one->has_fired, is_over};
    one->has_fired = true;
    if (is_over) {
        unlink_session(op, one);
    } else {
        ORI_TRY(move_timer(op, one));
    }
    return s->closing_count == CHUNK_ROWS ? settle(op) : ORIEL_OK;
}

static oriel_status advance(window_operator *op, int64_t cause)
{
    sessions *s = op->state;
    for (;;) {
        const timer_bucket *bucket;
        if (!ori_wheel_due(&s->timers, &op->mem, op->progress_ms, (timer_intent){time_of_timer, op},
                           &bucket)) {
            return ORIEL_ERR_NOMEM;
        }
        if (bucket == NULL) {
            break;
        }
        ORI_TRY(collect_due(op, bucket));
        for (size_t i = 0; i < s->due.count; i++) {
            ORI_TRY(close_session(op, s->due.items[i].entry, cause));
        }
    }
    s->due.count = 0;
    ori_array_trim(&op->mem, &s->due);
    op->due_ms = ori_wheel_next_time(&s->timers);
    return op->accumulators.call_user && s->closing_count > 0 ? settle(op) : ORIEL_OK;
}

static oriel_status sessions_push(window_operator *op)
{
    return finish_closings(op, op->def.longest_session_ms == 0
                                   ? ori_drive(op, take_row, advance)
                                   : ori_drive(op, take_limited_row, advance));
}

/* A key's second session, if it has one, is most often the root's left child. */
static void expect_save(const window_operator *op, const void *entry)
{
    (void)op;
    const tree_node *earlier = ((const session *)entry)->node.links.left;
    if (earlier != NULL) {
        ori_prefetch(earlier, CACHE_LINE);
    }
}

static bool sessions_list(window_operator *op, state_tables *tables)
{
    const state_table keys = {&((sessions *)op->state)->keys,
                              sizeof(session) + op->accumulators.size, .expect = expect_save};
    return ori_array_push(&op->mem, tables, keys);
}

static inline void save_session(window_operator *op, span_node *node, wire_writer *out)
{
    ori_wire_put_span(out, node->span);
    ori_accumulator_save(&op->accumulators, session_of(node)->accumulator, out);
}

/* Each session is a record. */
static void sessions_save(window_operator *op, void *holder, void *state, wire_writer *out)
{
    (void)holder;
    session *one = state;
    span_node *root = &one->node;
    if (root->links.left == NULL && root->links.right == NULL) {
        save_session(op, root, out);
        return;
    }
    span_node *node = ori_span_first(&root);
    save_session(op, node, out);
    while ((node = ori_span_after(&root, node->span)) != NULL) {
        ori_wire_put_key(out, &session_of(node)->key);
        save_session(op, node, out);
    }
    sessions *s = op->state;
    ori_key_table_slot(&s->keys, &one->key, one->hash)->entry = session_of(root);
}

static oriel_status sessions_load(window_operator *op, const key *k, uint64_t hash, wire_reader *in)
{
    const oriel_span span = ori_wire_span(in);
    /* A key's sessions come in order, so the root is the one before this. */
    key_slot *slot = ori_key_table_slot(&((sessions *)op->state)->keys, k, hash);
    bool follows =
        slot == NULL || ori_can_follow_session(op, ((session *)slot->entry)->node.span, span);
    if (!ori_wire_expect(in, follows && ori_can_be_session(op, span) &&
                                 ori_cleanup_time(op, span.end_ms - 1) > ori_progress_of(op, k))) {
        return ORIEL_OK;
    }
    session *one = add_session(op, slot, k, hash, span);
    return one == NULL ? ORIEL_ERR_NOMEM
                       : ori_accumulator_load(&op->accumulators, one->accumulator, in);
}

const strategy ori_session_strategy = {
    .name = "sessions",
    .state_size = sizeof(sessions),
    .fits = sessions_fit,
    .close = sessions_close,
    .push = sessions_push,
    .list = sessions_list,
    .save = sessions_save,
    .load = sessions_load,
};
