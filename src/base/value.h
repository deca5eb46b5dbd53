/* Types, and the one order of values. */
#ifndef ORIEL_BASE_VALUE_H
#define ORIEL_BASE_VALUE_H

#include <oriel/batch.h>

enum {
    /* The type of a column that nobody declared: an integer, a double or text, value by value. */
    TYPE_ANY = 255
};

/* How a type is held: ORIEL_INT64, ORIEL_DOUBLE, ORIEL_TEXT or TYPE_ANY; ORIEL_NULL if unknown. */
oriel_type ori_type_storage(oriel_type type);
const char *ori_type_name(oriel_type type);

/* Each comparison returns -1, 0 or 1. */
int ori_text_compare(oriel_text a, oriel_text b);

/* NaN equals itself and is the greatest. The two zeros are equal. */
static inline int ori_real_compare(double a, double b)
{
    return a < b ? -1 : a > b ? 1 : (a != a) - (b != b);
}

/* NULL, then numbers by their exact values, then text by bytes. */
int ori_value_compare(const oriel_value *a, const oriel_value *b);
/* The same for qsort and bsearch. */
int ori_value_order(const void *a, const void *b);

static inline double ori_value_real(const oriel_value *number)
{
    return number->type == ORIEL_INT64 ? (double)number->integer : number->real;
}

#endif
