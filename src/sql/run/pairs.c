/*
 * Pairs the rows that the two sides of a window join have for one key and window.
 *
 * Candidates are tested a chunk at a time. Each group's pairs are followed by a candidate for each
 * row alone, which is judged when all of that row's pairs have been.
 */
#include "io/packed.h"
#include "sql/run/builder.h"

typedef struct side_row {
    const char *packed;
    bool has_match;
} side_row;

#define NO_ROW SIZE_MAX

typedef struct candidate {
    size_t rows[2]; /* of each side, or NO_ROW */
    uint16_t cause;
} candidate;

typedef struct pairing_room {
    memory mem;
    ORI_ARRAY(side_row) rows; /* of the whole chunk */
    size_t count;
    candidate candidates[CHUNK_ROWS];
    bool passes[CHUNK_ROWS];
    uint16_t kept[CHUNK_ROWS];
} pairing_room;

typedef struct pairing {
    join_kind kind;
    size_t key_count;
    size_t widths[2];
    evaluators *residue; /* optional */
    copies **copies;
    pairing_room *rooms;
    size_t room_count;
} pairing;

typedef struct pairing_call {
    const pairing *rule;
    size_t thread;
    pairing_room *room;
    copies *copies;
    expansion *out;
    oriel_error *err;
} pairing_call;

static bool is_pair(const candidate *one)
{
    return one->rows[0] != NO_ROW && one->rows[1] != NO_ROW;
}

static void write_columns(const pairing_call *call, const candidate *one)
{
    vector_buffer *buffer = call->copies->buffers;
    for (size_t side = 0; side < 2; side++) {
        const bool has_row = one->rows[side] != NO_ROW;
        oriel_text rest = {has_row ? call->room->rows.items[one->rows[side]].packed : "",
                           has_row ? SIZE_MAX : 0};
        for (size_t i = 0; i < call->rule->widths[side]; i++) {
            ori_vector_buffer_set(buffer++, call->copies->count, ori_unpack(&rest));
        }
    }
}

/* Fills `passes`, which has an entry for each candidate that is a pair. */
static oriel_status test_pairs(const pairing_call *call)
{
    pairing_room *room = call->room;
    evaluators *residue = call->rule->residue;
    memset(room->passes, residue == NULL, sizeof room->passes);
    for (size_t i = 0; residue != NULL && i < room->count; i++) {
        if (is_pair(&room->candidates[i])) {
            write_columns(call, &room->candidates[i]);
            call->copies->count++;
        }
    }
    const chunk pairs = {.row_count = ori_copies_take(call->copies),
                         .columns = call->copies->columns,
                         .column_count = call->copies->width};
    size_t kept_count = 0;
    const oriel_status status = pairs.row_count == 0
                                    ? ORIEL_OK
                                    : ori_evaluators_filter(residue, call->thread, &pairs,
                                                            room->kept, &kept_count, call->err);
    for (size_t i = 0; i < kept_count; i++) {
        room->passes[room->kept[i]] = true;
    }
    /* A pair is no row of the input, so it cannot be set aside. */
    return status == ORIEL_ERR_BAD_ROW ? (call->err->status = ORIEL_ERR_CALLBACK) : status;
}

static oriel_status judge_candidates(const pairing_call *call)
{
    pairing_room *room = call->room;
    const join_kind kind = call->rule->kind;
    ORI_TRY(test_pairs(call));
    const bool *passes = room->passes;
    for (const candidate *one = room->candidates; one < room->candidates + room->count; one++) {
        bool is_result;
        if (!is_pair(one)) {
            is_result = room->rows.items[one->rows[one->rows[0] == NO_ROW]].has_match ==
                        (kind == JOIN_SEMI);
        } else if ((is_result = *passes++)) {
            room->rows.items[one->rows[0]].has_match = room->rows.items[one->rows[1]].has_match =
                true;
            is_result = kind != JOIN_SEMI && kind != JOIN_ANTI;
        }
        if (is_result) {
            write_columns(call, one);
            call->copies->causes[call->copies->count++] = one->cause;
        }
    }
    room->count = 0;
    return ori_copies_send(call->copies, call->out, call->err);
}

static oriel_status propose(const pairing_call *call, size_t left, size_t right, size_t cause)
{
    pairing_room *room = call->room;
    room->candidates[room->count++] = (candidate){{left, right}, (uint16_t)cause};
    return room->count == CHUNK_ROWS ? judge_candidates(call) : ORIEL_OK;
}

static bool list_rows(const pairing_call *call, size_t side, oriel_text rest)
{
    pairing_room *room = call->room;
    while (rest.length > 0) {
        if (!ori_array_push(&room->mem, &room->rows, ((side_row){rest.bytes, false}))) {
            return false;
        }
        for (size_t i = 0; i < call->rule->widths[side]; i++) {
            (void)ori_unpack(&rest);
        }
    }
    return true;
}

static oriel_status pair_group(const pairing_call *call, const chunk *groups, size_t group)
{
    const pairing *rule = call->rule;
    size_t bounds[3] = {call->room->rows.count};
    for (size_t side = 0; side < 2; side++) {
        if (!list_rows(call, side, groups->columns[groups->column_count - 2 + side].texts[group])) {
            return ori_fail_nomem(call->err);
        }
        bounds[side + 1] = call->room->rows.count;
    }
    bool can_match = true;
    for (size_t i = 0; i < rule->key_count; i++) {
        can_match &= !ori_vector_is_null(&groups->columns[i], group);
    }
    const bool needs_one =
        rule->residue == NULL && (rule->kind == JOIN_SEMI || rule->kind == JOIN_ANTI);
    const size_t end = needs_one ? ori_min_size(bounds[1] + 1, bounds[2]) : bounds[2];
    for (size_t left = bounds[0]; can_match && left < bounds[1]; left++) {
        for (size_t right = bounds[1]; right < end; right++) {
            ORI_TRY(propose(call, left, right, group));
        }
    }
    for (size_t left = bounds[0];
         rule->kind != JOIN_INNER && rule->kind != JOIN_RIGHT && left < bounds[1]; left++) {
        ORI_TRY(propose(call, left, NO_ROW, group));
    }
    for (size_t right = bounds[1];
         (rule->kind == JOIN_RIGHT || rule->kind == JOIN_FULL) && right < bounds[2]; right++) {
        ORI_TRY(propose(call, NO_ROW, right, group));
    }
    return ORIEL_OK;
}

static oriel_status pair_groups(void *user, size_t thread, const chunk *groups, expansion *out,
                                oriel_error *err)
{
    const pairing *rule = user;
    const pairing_call call = {rule, thread, &rule->rooms[thread], rule->copies[thread], out, err};
    call.room->rows.count = call.room->count = 0;
    for (size_t group = 0; group < groups->row_count; group++) {
        ORI_TRY(pair_group(&call, groups, group));
    }
    return judge_candidates(&call);
}

static void free_rooms(void *data)
{
    pairing *rule = data;
    for (size_t i = 0; i < rule->room_count; i++) {
        ori_array_free(&rule->rooms[i].mem, &rule->rooms[i].rows);
    }
}

flow ori_pair_rows(sql_job *job, const plan_node *node, const flow *in, size_t key_count,
                   const join_columns *columns)
{
    const flow added = columns->pair;
    pairing *rule = ori_job_alloc(job, sizeof *rule);
    pairing_room *rooms = ori_job_alloc(job, job->options.threads * sizeof *rooms);
    if (rule == NULL || rooms == NULL) {
        return (flow){0};
    }
    const expression *residue = node->join.residue;
    *rule = (pairing){node->join.kind,
                      key_count,
                      {columns->widths[0], columns->widths[1]},
                      residue == NULL
                          ? NULL
                          : ori_evaluators_for(job, &added, &(expression_list){&residue, 1, 1}),
                      ori_copies_for(job, added.slots.items, added.slots.count),
                      rooms,
                      job->options.threads};
    for (size_t i = 0; job->options.allocator != NULL && i < job->options.threads; i++) {
        rooms[i].mem.allocator = *job->options.allocator;
    }
    ori_job_on_free(job, free_rooms, rule);
    return ori_expand(job, in, added.slots.items, added.slots.count, pair_groups, rule);
}
