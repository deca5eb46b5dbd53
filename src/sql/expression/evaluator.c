/*
 * Each node of an expression has a step, with room for its results. A step runs over the whole
 * chunk, under a mask of the rows that have reached it. It may compute the other rows too, which
 * keeps its loops tight, but never fails on them, and their cells always fit its type.
 */
#include "sql/expression/evaluator.h"

#include <stdlib.h>
#include <string.h>

#include "sql/expression/loose/coercion.h"
#include "sql/expression/member_set.h"

typedef struct masks {
    uint8_t pending[CHUNK_ROWS]; /* rows that no operand has settled yet */
    uint8_t taken[CHUNK_ROWS];
    uint16_t branch[CHUNK_ROWS]; /* the operand that gives each row's result */
} masks;

typedef struct step {
    const expression *node;
    struct step *operands;
    vector *arguments;      /* the results of `operands` */
    oriel_value *row_cells; /* one row of `arguments` */
    vector_buffer room;
    masks *masks; /* of a step that not every row passes all the way through */
    void *state;  /* of the callee */
} step;

struct evaluator {
    pool steps;
    pool texts; /* made for the present chunk */
    step *roots;
    size_t root_count;
    uint8_t every_row[CHUNK_ROWS];
    uint8_t no_row[CHUNK_ROWS];

    const chunk *rows;
    oriel_error *err;
};

static oriel_status evaluate(evaluator *machine, step *self, const uint8_t *reached, vector *out);

/* ---- Pieces that steps share ---- */

static const uint8_t *nulls_of(const evaluator *machine, const vector *column)
{
    return column->nulls != NULL ? column->nulls : machine->no_row;
}

static const uint8_t *unless_empty(const uint8_t *nulls, size_t count)
{
    return memchr(nulls, 1, count) != NULL ? nulls : NULL;
}

/* What ori_vector_buffer_set has stored; as plain numbers if all are of one type, so that the
 * next step can take its fast loop. */
static vector narrowed_view(vector_buffer *room, size_t count)
{
    vector view = ori_vector_buffer_view(room);
    unsigned types = 0;
    for (size_t i = 0; room->storage == TYPE_ANY && i < count; i++) {
        types |= 1U << room->values[i].type;
    }
    types &= ~(1U << ORIEL_NULL);
    if (types != 1U << ORIEL_INT64 && types != 1U << ORIEL_DOUBLE) {
        return view;
    }
    view.storage = types == 1U << ORIEL_INT64 ? ORIEL_INT64 : ORIEL_DOUBLE;
    for (size_t i = 0; i < count; i++) {
        /* In place: a number is smaller than a value, so it lands on those already read. */
        memcpy(&room->integers[i], &room->values[i].integer, sizeof(int64_t));
    }
    return view;
}

static oriel_status evaluate_operand(evaluator *machine, step *self, size_t index,
                                     const uint8_t *reached)
{
    return evaluate(machine, &self->operands[index], reached, &self->arguments[index]);
}

/* ---- Functions ---- */

static const uint8_t *null_in_any_argument(step *self, size_t count)
{
    const uint8_t *joined = NULL;
    for (size_t k = 0; k < self->node->operand_count; k++) {
        const uint8_t *nulls = self->arguments[k].nulls;
        if (nulls == NULL || joined == NULL) {
            joined = joined != NULL ? joined : nulls;
            continue;
        }
        uint8_t *both = self->room.nulls;
        for (size_t i = 0; i < count; i++) {
            both[i] = joined[i] | nulls[i];
        }
        joined = both;
    }
    return joined;
}

static oriel_status call_row_by_row(evaluator *machine, step *self, const uint8_t *reached,
                                    const uint8_t *nulls, vector *out)
{
    const expression *node = self->node;
    size_t count = machine->rows->row_count;
    row_call call = {node, self->row_cells, 0, &machine->texts, machine->err, self->state};
    self->room.has_nulls = false;
    for (; call.row < count; call.row++) {
        oriel_value result = {0};
        if (reached[call.row] && !nulls[call.row]) {
            for (size_t k = 0; k < node->operand_count; k++) {
                self->row_cells[k] = ori_vector_value(&self->arguments[k], call.row);
            }
            ORI_TRY(node->callee->row(&call, &result));
        }
        ori_vector_buffer_set(&self->room, call.row, result);
    }
    *out = narrowed_view(&self->room, count);
    return ORIEL_OK;
}

static oriel_status evaluate_call(evaluator *machine, step *self, const uint8_t *reached,
                                  vector *out)
{
    for (size_t k = 0; k < self->node->operand_count; k++) {
        ORI_TRY(evaluate_operand(machine, self, k, reached));
    }
    const function *callee = self->node->callee;
    batch_call call = {callee,      self->arguments, machine->rows->row_count,
                       &self->room, self->node,      &machine->texts,
                       self->state};
    *out =
        (vector){.cells = self->room.cells,
                 .nulls = callee->sees_nulls ? NULL : null_in_any_argument(self, call.row_count)};
    const uint8_t *nulls = nulls_of(machine, out);
    if (callee->batch != NULL && callee->batch(&call, out)) {
        return ORIEL_OK;
    }
    return call_row_by_row(machine, self, reached, nulls, out);
}

static oriel_status evaluate_in(evaluator *machine, step *self, const uint8_t *reached, vector *out)
{
    ORI_TRY(evaluate_operand(machine, self, 0, reached));
    const size_t count = machine->rows->row_count;
    const vector *values = &self->arguments[0];
    int64_t *found = self->room.integers;
    ori_find_members(self->node, values, count, found);
    *out = (vector){.storage = ORIEL_INT64, .cells = found, .nulls = values->nulls};
    if (self->node->values[0].type == ORIEL_NULL) {
        for (size_t i = 0; i < count; i++) {
            self->room.nulls[i] = !found[i] || ori_vector_is_null(values, i);
        }
        out->nulls = unless_empty(self->room.nulls, count);
    }
    return ORIEL_OK;
}

/* ---- Steps that settle rows one operand at a time ---- */

/* `settling` is the truth that decides the result: false for AND, true for OR. */
static oriel_status evaluate_connective(evaluator *machine, step *self, const uint8_t *reached,
                                        uint8_t settling, vector *out)
{
    size_t count = machine->rows->row_count;
    uint8_t *pending = memcpy(self->masks->pending, reached, count);
    uint8_t *unknown = memset(self->room.nulls, 0, count);
    for (size_t k = 0; k < self->node->operand_count; k++) {
        ORI_TRY(evaluate_operand(machine, self, k, pending));
        const int64_t *truths = self->arguments[k].integers;
        const uint8_t *nulls = nulls_of(machine, &self->arguments[k]);
        for (size_t i = 0; i < count; i++) {
            pending[i] &= nulls[i] | ((uint8_t)truths[i] ^ settling);
            unknown[i] = (unknown[i] | nulls[i]) & pending[i];
        }
    }
    int64_t *results = self->room.integers;
    for (size_t i = 0; i < count; i++) {
        results[i] = pending[i] ^ settling;
    }
    *out =
        (vector){.storage = ORIEL_INT64, .cells = results, .nulls = unless_empty(unknown, count)};
    return ORIEL_OK;
}

/* The storage that all the branches share, or else TYPE_ANY. A bare NULL goes with any. */
static oriel_type branch_storage(const step *self)
{
    oriel_type shared = ORIEL_NULL;
    for (size_t k = 0; k < self->node->operand_count; k++) {
        const expression *operand = self->node->operands[k];
        if (!ori_is_branch(self->node, k) ||
            (operand->kind == EXPRESSION_CONSTANT && operand->values[0].type == ORIEL_NULL)) {
            continue;
        }
        oriel_type storage = self->arguments[k].storage;
        shared = shared == ORIEL_NULL || shared == storage ? storage : TYPE_ANY;
    }
    return shared;
}

static vector gather_branches(step *self, size_t count)
{
    const uint16_t *branch = self->masks->branch;
    vector_buffer *room = &self->room;
    oriel_type storage = branch_storage(self);
    if (storage != ORIEL_INT64 && storage != ORIEL_DOUBLE) {
        room->has_nulls = false;
        for (size_t i = 0; i < count; i++) {
            ori_vector_buffer_set(room, i, ori_vector_value(&self->arguments[branch[i]], i));
        }
        return narrowed_view(room, count);
    }
    for (size_t i = 0; i < count; i++) {
        const vector *chosen = &self->arguments[branch[i]];
        memcpy(&room->integers[i], &chosen->integers[i], sizeof(int64_t)); /* or a double */
        room->nulls[i] = ori_vector_is_null(chosen, i);
    }
    return (vector){
        .storage = storage, .cells = room->cells, .nulls = unless_empty(room->nulls, count)};
}

/* Gives the rows in `taken` to this operand. */
static void settle(masks *rows, uint16_t operand, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rows->pending[i] ^= rows->taken[i];
        rows->branch[i] = rows->taken[i] ? operand : rows->branch[i];
    }
}

static oriel_status try_when(evaluator *machine, step *self, size_t condition)
{
    size_t count = machine->rows->row_count;
    masks *rows = self->masks;
    ORI_TRY(evaluate_operand(machine, self, condition, rows->pending));
    const int64_t *truths = self->arguments[condition].integers;
    const uint8_t *nulls = nulls_of(machine, &self->arguments[condition]);
    for (size_t i = 0; i < count; i++) {
        rows->taken[i] = rows->pending[i] & (uint8_t)truths[i] & (nulls[i] ^ 1);
    }
    settle(rows, (uint16_t)(condition + 1), count);
    return evaluate_operand(machine, self, condition + 1, rows->taken);
}

static oriel_status try_unless_null(evaluator *machine, step *self, size_t operand)
{
    size_t count = machine->rows->row_count;
    masks *rows = self->masks;
    ORI_TRY(evaluate_operand(machine, self, operand, rows->pending));
    const uint8_t *nulls = nulls_of(machine, &self->arguments[operand]);
    for (size_t i = 0; i < count; i++) {
        rows->taken[i] = rows->pending[i] & (nulls[i] ^ 1);
    }
    settle(rows, (uint16_t)operand, count);
    return ORIEL_OK;
}

/* CASE and COALESCE. The last operand gets the rows that are left. */
static oriel_status evaluate_choice(evaluator *machine, step *self, const uint8_t *reached,
                                    vector *out)
{
    size_t count = machine->rows->row_count;
    size_t last = self->node->operand_count - 1;
    bool is_case = self->node->kind == EXPRESSION_CASE;
    memcpy(self->masks->pending, reached, count);
    for (size_t i = 0; i < count; i++) {
        self->masks->branch[i] = (uint16_t)last;
    }
    for (size_t k = 0; k < last; k += is_case ? 2 : 1) {
        ORI_TRY(is_case ? try_when(machine, self, k) : try_unless_null(machine, self, k));
    }
    ORI_TRY(evaluate_operand(machine, self, last, self->masks->pending));
    *out = gather_branches(self, count);
    return ORIEL_OK;
}

static oriel_status evaluate(evaluator *machine, step *self, const uint8_t *reached, vector *out)
{
    switch (self->node->kind) {
    case EXPRESSION_COLUMN:
        *out = machine->rows->columns[self->node->column];
        return ORIEL_OK;
    case EXPRESSION_CONSTANT:
        *out = ori_vector_buffer_view(&self->room);
        return ORIEL_OK;
    case EXPRESSION_CALL:
        return evaluate_call(machine, self, reached, out);
    case EXPRESSION_IN:
        return evaluate_in(machine, self, reached, out);
    case EXPRESSION_AND:
    case EXPRESSION_OR:
        return evaluate_connective(machine, self, reached, self->node->kind == EXPRESSION_OR, out);
    default:
        return evaluate_choice(machine, self, reached, out);
    }
}

oriel_status ori_evaluator_map(evaluator *machine, const chunk *rows, vector *columns,
                               oriel_error *err)
{
    evaluator *self = machine;
    self->rows = rows;
    self->err = err;
    ori_arena_reset(&self->texts.blocks, &self->texts.mem);
    for (size_t i = 0; i < self->root_count; i++) {
        ORI_TRY(evaluate(self, &self->roots[i], self->every_row, &columns[i]));
    }
    return ORIEL_OK;
}

oriel_status ori_evaluator_filter(evaluator *machine, const chunk *rows, uint16_t *kept,
                                  size_t *kept_count, oriel_error *err)
{
    vector condition = {0};
    ORI_TRY(ori_evaluator_map(machine, rows, &condition, err));
    const uint8_t *nulls = nulls_of(machine, &condition);
    size_t count = 0;
    for (size_t i = 0; i < rows->row_count; i++) {
        kept[count] = (uint16_t)i;
        count += (size_t)(condition.integers[i] & (nulls[i] ^ 1));
    }
    *kept_count = count;
    return ORIEL_OK;
}

/* ---- Setting up ---- */

static bool prepare_room(pool *store, step *self)
{
    const expression *node = self->node;
    oriel_type type = ori_expression_field_type(node);
    bool is_constant = node->kind == EXPRESSION_CONSTANT;
    /* A NULL that could be of any type is held as integers, which every fast loop takes. */
    bool is_bare_null = node->type.kind == ORIEL_NULL || (is_constant && type == TYPE_ANY);
    if (!ori_vector_buffer_init(&self->room, &store->mem, is_bare_null ? ORIEL_INT64 : type)) {
        return false;
    }
    for (size_t i = 0; is_constant && i < CHUNK_ROWS; i++) {
        ori_vector_buffer_set(&self->room, i, node->values[0]);
    }
    return true;
}

/* False without memory. The step can be released either way. */
static bool prepare(pool *store, step *self, const expression *node)
{
    self->node = node;
    if (node->kind == EXPRESSION_COLUMN) {
        return true;
    }
    size_t count = node->operand_count;
    self->operands = ori_pool_alloc(store, count * sizeof *self->operands);
    self->arguments = ori_pool_alloc(store, count * sizeof *self->arguments);
    self->row_cells = ori_pool_alloc(store, count * sizeof *self->row_cells);
    self->masks = ori_pool_alloc(store, node->kind >= EXPRESSION_AND ? sizeof *self->masks : 0);
    self->state = ori_pool_alloc(store, node->callee != NULL ? node->callee->state_size : 0);
    bool is_ready = self->state != NULL && self->operands != NULL && self->arguments != NULL &&
                    self->row_cells != NULL && self->masks != NULL && prepare_room(store, self);
    for (size_t k = 0; is_ready && k < count; k++) {
        is_ready = prepare(store, &self->operands[k], node->operands[k]);
    }
    return is_ready;
}

static void release(pool *store, step *self)
{
    for (size_t k = 0; self->operands != NULL && k < self->node->operand_count; k++) {
        release(store, &self->operands[k]);
    }
    if (self->state != NULL && self->node->callee != NULL && self->node->callee->release != NULL) {
        self->node->callee->release(self->state);
    }
    ori_vector_buffer_free(&self->room, &store->mem);
}

oriel_status ori_evaluator_new(const expression *const *expressions, size_t count, evaluator **out,
                               oriel_error *err)
{
    *out = NULL;
    evaluator *machine = calloc(1, sizeof *machine);
    if (machine == NULL) {
        return ori_fail_nomem(err);
    }
    memset(machine->every_row, 1, sizeof machine->every_row);
    machine->roots = ori_pool_alloc(&machine->steps, count * sizeof *machine->roots);
    bool is_ready = machine->roots != NULL;
    while (is_ready && machine->root_count < count) {
        size_t i = machine->root_count++;
        is_ready = prepare(&machine->steps, &machine->roots[i], expressions[i]);
    }
    if (!is_ready) {
        ori_evaluator_free(machine);
        return ori_fail_nomem(err);
    }
    *out = machine;
    return ORIEL_OK;
}

void ori_evaluator_free(evaluator *machine)
{
    if (machine == NULL) {
        return;
    }
    for (size_t i = 0; machine->roots != NULL && i < machine->root_count; i++) {
        release(&machine->steps, &machine->roots[i]);
    }
    ori_pool_free(&machine->steps);
    ori_pool_free(&machine->texts);
    free(machine);
}
