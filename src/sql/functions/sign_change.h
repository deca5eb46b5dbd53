/* The variants of unary plus, unary minus and ABS, in both dialects. */
#ifndef ORIEL_SQL_FUNCTIONS_SIGN_CHANGE_H
#define ORIEL_SQL_FUNCTIONS_SIGN_CHANGE_H

#include <math.h>
#include <stdbool.h>

enum {
    KEEP_SIGN,
    FLIP_SIGN,
    DROP_SIGN,
};

static inline bool ori_flips_sign(int change, bool is_negative)
{
    return change == FLIP_SIGN || (change == DROP_SIGN && is_negative);
}

static inline double ori_real_with_sign(int change, double a)
{
    return change == FLIP_SIGN ? -a : change == DROP_SIGN ? fabs(a) : a;
}

#endif
