#include "io/numbers/charconv_shim.h"

#include <charconv>

bool ori_double_from_chars(const char *start, const char *end, double *real)
{
    return std::from_chars(start, end, *real).ec == std::errc();
}

char *ori_double_to_chars(char *start, char *end, double real, bool scientific)
{
    auto format = scientific ? std::chars_format::scientific : std::chars_format::fixed;
    return std::to_chars(start, end, real, format).ptr;
}

double ori_float_as_written(float real)
{
    char digits[32];
    char *end =
        std::to_chars(digits, digits + sizeof digits, real, std::chars_format::scientific).ptr;
    double written = real;
    std::from_chars(digits, end, written);
    return written;
}

bool ori_float_from_chars(const char *start, const char *end, float *real)
{
    return std::from_chars(start, end, *real).ec == std::errc();
}
