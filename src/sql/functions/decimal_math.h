/* Exact arithmetic on decimals, as Java's BigDecimal does it for Flink. */
#ifndef ORIEL_SQL_FUNCTIONS_DECIMAL_MATH_H
#define ORIEL_SQL_FUNCTIONS_DECIMAL_MATH_H

#include "io/scaled.h"

/* The DECIMAL that holds every value of an integer type. A DECIMAL stays as it is. */
static inline data_type ori_as_decimal(data_type type)
{
    const int bits = ori_integer_bits(type);
    return bits == 0 ? type
                     : ori_decimal_type(bits == 64   ? 19
                                        : bits == 32 ? 10
                                        : bits == 16 ? 5
                                                     : 3,
                                        0);
}

#endif
