/* RAND, RAND_INTEGER and UUID. With a seed, the numbers are those of java.util.Random. */
#include <stdio.h>
#include <sys/random.h>

#include "sql/expression/typing.h"

typedef struct generator {
    uint64_t state;
    bool is_seeded;
} generator;

enum {
    UUID_LENGTH = 36
};

static const uint64_t multiplier = 0x5DEECE66D;

static uint64_t next_bits(generator *source, int count)
{
    source->state = (source->state * multiplier + 11) & ((UINT64_C(1) << 48) - 1);
    return source->state >> (48 - count);
}

static oriel_status draw_entropy(const row_call *call, void *bytes, size_t size)
{
    return getentropy(bytes, size) == 0
               ? ORIEL_OK
               : ori_fail(call->err, ORIEL_ERR_IO, "the system gives no random bytes");
}

/* A constant seed starts one sequence. Any other starts a new one for each row. */
static oriel_status seed(const row_call *call)
{
    generator *source = call->state;
    const bool has_seed = call->node->operand_count == call->node->callee->most_arguments;
    if (source->is_seeded && (!has_seed || call->node->operands[0]->kind == EXPRESSION_CONSTANT)) {
        return ORIEL_OK;
    }
    source->is_seeded = true;
    if (!has_seed) {
        return draw_entropy(call, &source->state, sizeof source->state);
    }
    source->state = (uint64_t)call->arguments[0].integer ^ multiplier;
    return ORIEL_OK;
}

static oriel_status real_row(const row_call *call, oriel_value *result)
{
    ORI_TRY(seed(call));
    const uint64_t high = next_bits(call->state, 26);
    *result = oriel_double_value((double)(high << 27 | next_bits(call->state, 27)) * 0x1p-53);
    return ORIEL_OK;
}

static oriel_status integer_row(const row_call *call, oriel_value *result)
{
    const int64_t bound = call->arguments[call->node->operand_count - 1].integer;
    if (bound <= 0) {
        return ori_call_fail(call, "the bound must be positive");
    }
    ORI_TRY(seed(call));
    int64_t drawn;
    do {
        drawn = (int64_t)next_bits(call->state, 31);
    } while (drawn - drawn % bound + bound - 1 > INT32_MAX);
    const bool is_power_of_two = (bound & (bound - 1)) == 0;
    *result = oriel_int64_value(is_power_of_two ? drawn * bound >> 31 : drawn % bound);
    return ORIEL_OK;
}

/* Version 4. */
static oriel_status uuid_row(const row_call *call, oriel_value *result)
{
    uint16_t parts[8];
    ORI_TRY(draw_entropy(call, parts, sizeof parts));
    char *out = ori_call_new_text(call, UUID_LENGTH + 1, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    (void)snprintf(out, UUID_LENGTH + 1, "%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", parts[0],
                   parts[1], parts[2], parts[3] & 0xFFFU, (parts[4] & 0x3FFFU) | 0x8000U, parts[5],
                   parts[6], parts[7]);
    result->text.length = UUID_LENGTH;
    return ORIEL_OK;
}

static oriel_status settle_uuid(const typing *context, expression **call)
{
    (void)context;
    (*call)->type.precision = UUID_LENGTH;
    return ORIEL_OK;
}

/* clang-format off */
const function ori_random_functions[] = {
    {"rand", 0, 1, {TYPE_INT}, ORIEL_DOUBLE, real_row, .dialects = FLINK_ONLY,
     .is_volatile = true, .state_size = sizeof(generator)},
    {"rand_integer", 1, 2, {TYPE_INT}, TYPE_INT, integer_row, .dialects = FLINK_ONLY,
     .is_volatile = true, .state_size = sizeof(generator)},
    {"uuid", 0, 0, {TYPE_ANY}, TYPE_CHAR, uuid_row, .dialects = FLINK_ONLY,
     .settle = settle_uuid, .is_volatile = true},
    {0},
};
/* clang-format on */
