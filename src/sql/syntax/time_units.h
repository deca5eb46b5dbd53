/* The units of EXTRACT and its relatives. The parser passes one as a last operand of type INT. */
#ifndef ORIEL_SQL_SYNTAX_TIME_UNITS_H
#define ORIEL_SQL_SYNTAX_TIME_UNITS_H

#include "io/calendar.h"

typedef enum time_unit {
    UNIT_MILLENNIUM,
    UNIT_CENTURY,
    UNIT_DECADE,
    UNIT_YEAR,
    UNIT_QUARTER,
    UNIT_MONTH,
    UNIT_WEEK,
    UNIT_DAY,
    UNIT_HOUR,
    UNIT_MINUTE,
    UNIT_SECOND,
    UNIT_MILLISECOND,
    UNIT_MICROSECOND,
    UNIT_NANOSECOND,

    /* Only for EXTRACT. */
    UNIT_EPOCH,
    UNIT_DOW,
    UNIT_DOY,
    UNIT_ISODOW,
    UNIT_ISOYEAR,
} time_unit;

static inline bool ori_unit_counts_months(time_unit unit)
{
    return unit <= UNIT_MONTH;
}

/* In months or in milliseconds; 0 for the units after UNIT_MILLISECOND. */
static inline int64_t ori_unit_length(time_unit unit)
{
    static const int64_t lengths[UNIT_ISOYEAR + 1] = {
        12000, 1200, 120, 12, 3, 1, 7 * DAY_MS, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, 1};
    return lengths[unit];
}

#endif
