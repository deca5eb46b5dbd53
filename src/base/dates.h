/* The proleptic Gregorian calendar. The sums are Howard Hinnant's, in years that start in March. */
#ifndef ORIEL_BASE_DATES_H
#define ORIEL_BASE_DATES_H

#include "base/time_math.h"

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

enum {
    MONTHS_IN_400_YEARS = 4800,
    DAYS_IN_400_YEARS = 146097,
    DAYS_FROM_MARCH_0000_TO_1970 = 719468,
};

typedef struct date {
    int32_t year;
    uint32_t month; /* from 1 */
    uint32_t day;   /* from 1 */
} date;

/* Days since 1970, for a year from 0 to 9999. */
static inline int64_t ori_days_of_date(date when)
{
    uint32_t year = (uint32_t)when.year + 400 - (when.month <= 2);
    uint32_t month = when.month > 2 ? when.month - 3 : when.month + 9;
    uint32_t day_of_year = (153 * month + 2) / 5 + when.day - 1;
    uint32_t days = year * 365 + year / 4 - year / 100 + year / 400 + day_of_year;
    return (int64_t)days - DAYS_IN_400_YEARS - DAYS_FROM_MARCH_0000_TO_1970;
}

/* For the day of any int64_t of milliseconds. */
static inline date ori_date_of_days(int64_t days)
{
    days += DAYS_FROM_MARCH_0000_TO_1970;
    int64_t era = ori_floor_div(days, DAYS_IN_400_YEARS);
    uint32_t day = (uint32_t)(days - era * DAYS_IN_400_YEARS);
    uint32_t year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    uint32_t day_of_year = day - (365 * year + year / 4 - year / 100);
    uint32_t month = (5 * day_of_year + 2) / 153;
    return (date){.year = (int32_t)(era * 400 + year + (month >= 10)),
                  .month = month < 10 ? month + 3 : month - 9,
                  .day = day_of_year - (153 * month + 2) / 5 + 1};
}

/* Months are counted from January 1970. */
static inline int64_t ori_month_of_time(int64_t time_ms)
{
    const date when = ori_date_of_days(ori_floor_div(time_ms, DAY_MS));
    return ((int64_t)when.year - 1970) * 12 + when.month - 1;
}

static inline int64_t ori_start_of_month(int64_t month)
{
    const uint32_t rest = (uint32_t)ori_floor_mod(month, MONTHS_IN_400_YEARS);
    const date first = {1970 + (int32_t)(rest / 12), rest % 12 + 1, 1};
    const int64_t cycles = ori_floor_div(month, MONTHS_IN_400_YEARS);
    return (cycles * DAYS_IN_400_YEARS + ori_days_of_date(first)) * DAY_MS;
}

#endif
