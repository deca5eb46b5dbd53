/* Numbers as text. Nothing here depends on the locale. */
#ifndef ORIEL_IO_NUMBER_H
#define ORIEL_IO_NUMBER_H

#include <oriel/batch.h>

/*
 * Reads an integer if the text is one that fits int64_t, and otherwise the nearest double. It takes
 * a sign, leading zeros, an exponent, NaN, Infinity, and spaces around. If the text is no number,
 * the result's type is ORIEL_NULL.
 */
oriel_value ori_parse_number(oriel_text text);

/* The same for the nearest float, which is given as a double. */
oriel_value ori_parse_float(oriel_text text);

enum {
    NUMBER_TEXT_SIZE = 32
};

/* These write no terminator, return the end, and may write to all of NUMBER_TEXT_SIZE bytes. */
char *ori_print_integer(char *out, int64_t integer);

/* The shortest digits that read back exactly, laid out as by Java: 2.0, 1.0E10, NaN, -Infinity. */
char *ori_print_double(char *out, double real);

/* The same for a double that is exactly a float. A large one may get a digit more, as in Java. */
char *ori_print_float(char *out, double real);

#endif
