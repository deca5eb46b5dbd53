/* The values of DECIMAL: integers of up to 38 digits, whose type says where the point is. */
#ifndef ORIEL_IO_SCALED_H
#define ORIEL_IO_SCALED_H

#include <endian.h>
#include <string.h>

#include "io/data_type.h"

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

enum {
    WIDE_DECIMAL_SIZE = 16,
    SCALED_TEXT_SIZE = 48,
};

/* Big-endian with the sign bit flipped, so that the order of bytes is that of numbers. */
static inline oriel_value ori_store_wide(char room[WIDE_DECIMAL_SIZE], int128 unscaled)
{
    const uint64_t halves[] = {htobe64((uint64_t)(unscaled >> 64) ^ UINT64_C(1) << 63),
                               htobe64((uint64_t)unscaled)};
    return oriel_text_value(memcpy(room, halves, sizeof halves), sizeof halves);
}

/* Of a DECIMAL of either width, or of an integer. The value is not NULL. */
static inline int128 ori_unscaled(const oriel_value *value)
{
    if (value->type != ORIEL_TEXT) {
        return value->integer;
    }
    uint64_t halves[2];
    memcpy(halves, value->text.bytes, sizeof halves);
    return (int128)((uint128)(be64toh(halves[0]) ^ UINT64_C(1) << 63) << 64 | be64toh(halves[1]));
}

/* The number fits the type. Only a wide one uses `room`. */
static inline oriel_value ori_decimal_value(data_type type, int128 unscaled, char *room)
{
    return ori_is_wide_decimal(type) ? ori_store_wide(room, unscaled)
                                     : oriel_int64_value((int64_t)unscaled);
}

/* For an exponent from 0 to 38. */
int128 ori_wide_power_of_ten(int32_t exponent);

static inline bool ori_fits_digits(int128 unscaled, int32_t digits)
{
    const int128 limit = ori_wide_power_of_ten(digits);
    return unscaled < limit && unscaled > -limit;
}

typedef enum scaled_reading {
    SCALED_READ,
    SCALED_TOO_LARGE,
    SCALED_NO_NUMBER,
} scaled_reading;

/* Takes a sign, a point and an exponent, but no spaces. Halves are rounded away from zero. */
scaled_reading ori_parse_scaled(oriel_text text, data_type type, int128 *unscaled);

/* Writes all the places and no terminator, in at most SCALED_TEXT_SIZE bytes. Returns the end. */
char *ori_print_scaled(char *out, int128 unscaled, int32_t scale);

#endif
