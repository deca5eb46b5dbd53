/* Exact arithmetic on decimals, with the types and the rounding that Flink gives it. */
#ifndef ORIEL_SQL_FUNCTIONS_DECIMAL_MATH_H
#define ORIEL_SQL_FUNCTIONS_DECIMAL_MATH_H

#include "base/vector.h"
#include "io/scaled.h"

typedef enum operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
} operation;

typedef enum rounding {
    HALF_AWAY, /* from zero */
    TOWARD_ZERO,
    UPWARD,
    DOWNWARD,
} rounding;

typedef struct exact {
    int128 unscaled;
    int32_t scale;
} exact;

/* Of a DECIMAL or an integer that is not NULL. */
static inline exact ori_exact(const oriel_value *value, data_type type)
{
    return (exact){ori_unscaled(value), type.scale};
}

/* The cell of a NULL gives some number. */
static inline int128 ori_unscaled_at(const vector *column, size_t row)
{
    if (column->storage == ORIEL_INT64) {
        return column->integers[row];
    }
    const oriel_value wide = {ORIEL_TEXT, .text = column->texts[row]};
    return wide.text.length == WIDE_DECIMAL_SIZE ? ori_unscaled(&wide) : 0;
}

/* The operands are DECIMAL or integers. */
data_type ori_decimal_result_type(operation action, data_type a, data_type b);

/* False if the result does not fit `type`, which is the one above, or for a remainder any
 * with the same scale. No divisor is zero. */
bool ori_decimal_apply(operation action, exact a, exact b, data_type type, int128 *result);

/* False if it does not fit the type. Halves go away from zero. */
bool ori_decimal_fit(exact number, data_type type, int128 *result);

/* Divides by a power of ten, which may be beyond any decimal. */
int128 ori_drop_digits(int128 unscaled, int64_t count, rounding way);

int ori_decimal_compare(exact a, exact b);

/* `type` is a DECIMAL. A narrow one is rounded twice, as in Flink. */
double ori_decimal_to_real(int128 unscaled, data_type type);

/* From the shortest digits of a finite double. False if they do not fit the type. */
bool ori_decimal_from_real(double real, data_type type, int128 *result);

#endif
