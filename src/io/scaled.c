#include "io/scaled.h"

#include "io/numbers/decimal.h"

int128 ori_wide_power_of_ten(int32_t exponent)
{
    int128 power = 1;
    for (; exponent > MOST_NARROW_DIGITS; exponent -= MOST_NARROW_DIGITS) {
        power *= ori_power_of_ten(MOST_NARROW_DIGITS);
    }
    return power * ori_power_of_ten((size_t)exponent);
}

scaled_reading ori_parse_scaled(oriel_text text, data_type type, int128 *unscaled)
{
    decimal parts;
    if (text.length == 0 || !ori_split_decimal(text, &parts)) {
        return SCALED_NO_NUMBER;
    }
    const int64_t written = (int64_t)(parts.whole.length + parts.fraction.length);
    const int64_t kept = (int64_t)parts.whole.length + parts.exponent + type.scale;
    const int128 limit = ori_wide_power_of_ten(type.precision);
    const int128 last_to_extend = ori_wide_power_of_ten(type.precision - 1);
    int128 size = 0;
    for (int64_t i = 0; i < kept && (i < written || size != 0); i++) {
        if (size >= last_to_extend) {
            return SCALED_TOO_LARGE;
        }
        size = size * 10 + ori_decimal_digit(&parts, i);
    }
    size += ori_decimal_digit(&parts, kept) >= 5;
    *unscaled = parts.is_negative ? -size : size;
    return size < limit ? SCALED_READ : SCALED_TOO_LARGE;
}

char *ori_print_scaled(char *out, int128 unscaled, int32_t scale)
{
    char digits[SCALED_TEXT_SIZE];
    int32_t count = 0;
    uint128 size = unscaled < 0 ? -(uint128)unscaled : (uint128)unscaled;
    for (; size > UINT64_MAX; size /= 10) {
        digits[count++] = (char)('0' + (int)(size % 10));
    }
    for (uint64_t rest = (uint64_t)size; rest > 0 || count <= scale; rest /= 10) {
        digits[count++] = (char)('0' + rest % 10);
    }
    *out = '-';
    out += unscaled < 0;
    while (count > 0) {
        if (count-- == scale) {
            *out++ = '.';
        }
        *out++ = digits[count];
    }
    return out;
}
