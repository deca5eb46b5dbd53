#include "sql/functions/decimals.h"

oriel_status ori_call_decimal(const row_call *call, int128 unscaled, oriel_value *result)
{
    const data_type type = call->node->type;
    if (!ori_fits_digits(unscaled, type.precision)) {
        return ORIEL_OK;
    }
    char *room = NULL;
    if (ori_is_wide_decimal(type)) {
        room = ori_call_new_text(call, WIDE_DECIMAL_SIZE, result);
        if (room == NULL) {
            return ori_fail_nomem(call->err);
        }
    }
    *result = ori_decimal_value(type, unscaled, room);
    return ORIEL_OK;
}

bool ori_batch_decimals(const batch_call *call, const int128 *unscaled, vector *result)
{
    const size_t count = call->row_count;
    result->storage = ori_data_storage(call->node->type);
    if (result->storage == ORIEL_INT64) {
        for (size_t i = 0; i < count; i++) {
            call->room->integers[i] = (int64_t)unscaled[i];
        }
        return true;
    }
    char *room =
        ori_arena_alloc(&call->texts->blocks, &call->texts->mem, count * WIDE_DECIMAL_SIZE);
    for (size_t i = 0; room != NULL && i < count; i++) {
        char *cell = room + i * WIDE_DECIMAL_SIZE;
        (void)ori_store_wide(cell, unscaled[i]);
        call->room->texts[i] =
            (oriel_text){cell, ori_vector_is_null(result, i) ? 0 : WIDE_DECIMAL_SIZE};
    }
    return room != NULL;
}

oriel_status ori_decimal_operator_row(const row_call *call, oriel_value *result)
{
    const expression *node = call->node;
    const operation action = (operation)node->callee->variant;
    const exact a = ori_exact(&call->arguments[0], node->operands[0]->type);
    const exact b = ori_exact(&call->arguments[1], node->operands[1]->type);
    if (action >= DIVIDE && b.unscaled == 0) {
        return ori_call_fail(call, "division by zero");
    }
    int128 unscaled;
    return ori_decimal_apply(action, a, b, node->type, &unscaled)
               ? ori_call_decimal(call, unscaled, result)
               : ORIEL_OK;
}

/* For operands held as integers, and a type with room for every result. The arithmetic is unsigned
 * because the cell of a NULL may be any number. */
static bool operate_unchecked(const batch_call *call, vector *result)
{
    const expression *node = call->node;
    const operation action = (operation)call->callee->variant;
    const int64_t *a = call->arguments[0].integers;
    const int64_t *b = call->arguments[1].integers;
    const size_t count = call->row_count;
    const uint128 a_unit =
        (uint128)ori_wide_power_of_ten(node->type.scale - node->operands[0]->type.scale);
    const uint128 b_size =
        (uint128)ori_wide_power_of_ten(node->type.scale - node->operands[1]->type.scale);
    const uint128 b_unit = action == SUBTRACT ? -b_size : b_size;
    if (ori_is_wide_decimal(node->type)) {
        int128 wide[CHUNK_ROWS];
        for (size_t i = 0; i < count; i++) {
            wide[i] = action == MULTIPLY
                          ? (int128)a[i] * b[i]
                          : (int128)((uint128)a[i] * a_unit + (uint128)b[i] * b_unit);
        }
        return ori_batch_decimals(call, wide, result);
    }
    int64_t *out = call->room->integers;
    for (size_t i = 0; i < count; i++) {
        const uint64_t x = (uint64_t)a[i];
        const uint64_t y = (uint64_t)b[i];
        out[i] =
            (int64_t)(action == MULTIPLY ? x * y : x * (uint64_t)a_unit + y * (uint64_t)b_unit);
    }
    result->storage = ORIEL_INT64;
    return true;
}

bool ori_decimal_operator_batch(const batch_call *call, vector *result)
{
    const expression *node = call->node;
    const operation action = (operation)call->callee->variant;
    const vector *columns = call->arguments;
    if (action < DIVIDE && node->type.precision < MOST_DECIMAL_DIGITS &&
        columns[0].storage == ORIEL_INT64 && columns[1].storage == ORIEL_INT64) {
        return operate_unchecked(call, result);
    }
    int128 unscaled[CHUNK_ROWS];
    for (size_t i = 0; i < call->row_count; i++) {
        const exact a = {ori_unscaled_at(&columns[0], i), node->operands[0]->type.scale};
        const exact b = {ori_unscaled_at(&columns[1], i), node->operands[1]->type.scale};
        if (ori_vector_is_null(result, i)) {
            unscaled[i] = 0;
        } else if ((action >= DIVIDE && b.unscaled == 0) ||
                   !ori_decimal_apply(action, a, b, node->type, &unscaled[i])) {
            return false;
        }
    }
    return ori_batch_decimals(call, unscaled, result);
}
