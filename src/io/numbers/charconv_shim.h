/* std::from_chars and std::to_chars for doubles. */
#ifndef ORIEL_IO_NUMBERS_CHARCONV_SHIM_H
#define ORIEL_IO_NUMBERS_CHARCONV_SHIM_H

#include <oriel/base.h>

/* The text is a decimal with no sign. False if it is too large or too small for a double. */
ORIEL_LINKAGE bool ori_double_from_chars(const char *start, const char *end, double *real);

/* Writes the shortest exact digits as 1.5e+10, or else as 0.015, and returns their end. */
ORIEL_LINKAGE char *ori_double_to_chars(char *start, char *end, double real, bool scientific);

/* The double that is written with the shortest digits of this float. */
ORIEL_LINKAGE double ori_float_as_written(float real);

/* As ori_double_from_chars. Going through a double would round twice. */
ORIEL_LINKAGE bool ori_float_from_chars(const char *start, const char *end, float *real);

#endif
