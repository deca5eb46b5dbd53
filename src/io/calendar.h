/* Which dates exist. */
#ifndef ORIEL_IO_CALENDAR_H
#define ORIEL_IO_CALENDAR_H

#include "base/dates.h"

static inline bool ori_is_leap_year(int32_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline bool ori_date_exists(date when)
{
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return when.month - 1 < 12 &&
           (when.day - 1 < lengths[when.month - 1] ||
            (when.month == 2 && when.day == 29 && ori_is_leap_year(when.year)));
}

#endif
