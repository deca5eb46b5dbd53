/* The printing half of io/time_format.h. */
#include "io/calendar.h"
#include "io/number.h"
#include "io/time_format.h"
#include "io/words.h"

/* Fills a shape such as "00:00:00" with three numbers below 100. */
static void print_three_pairs(char *out, const char *shape, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t pairs = a | b << 24 | c << 48;
    uint64_t tens = (pairs * 103 >> 10) & 0x000f00000f00000f;
    ori_store_word(out, ori_load_word(shape) | tens | (pairs - 10 * tens) << 8);
}

/* All of the year but its last two digits. */
static char *print_century(char *out, int32_t year)
{
    if (year < 0 || year > 9999) {
        *out++ = year < 0 ? '-' : '+';
    }
    int32_t century = (year < 0 ? -year : year) / 100;
    if (century > 99) {
        return ori_print_integer(out, century);
    }
    out[0] = (char)('0' + century / 10);
    out[1] = (char)('0' + century % 10);
    return out + 2;
}

char *ori_print_time_of_day(char *out, uint32_t since_midnight_ms)
{
    uint32_t seconds = since_midnight_ms / 1000;
    uint32_t millisecond = since_midnight_ms % 1000;
    print_three_pairs(out, "00:00:00", seconds / 3600, seconds / 60 % 60, seconds % 60);
    out[8] = '.';
    out[9] = (char)('0' + millisecond / 100);
    out[10] = (char)('0' + millisecond / 10 % 10);
    out[11] = (char)('0' + millisecond % 10);
    return out + TIME_OF_DAY_LENGTH;
}

char *ori_print_timestamp(char *out, int64_t time_ms)
{
    date day = ori_date_of_days(ori_floor_div(time_ms, DAY_MS));
    out = print_century(out, day.year);
    uint32_t year = (uint32_t)(day.year < 0 ? -day.year : day.year) % 100;
    print_three_pairs(out, "00-00-00", year, day.month, day.day);
    out[8] = ' ';
    return ori_print_time_of_day(out + 9, (uint32_t)ori_floor_mod(time_ms, DAY_MS));
}
