#include "number_times.h"

const number_time number_times[NUMBER_TIME_COUNT] = {
    {"%Y%m%d", "dates", "TO_TIMESTAMP(CAST(number AS STRING), 'yyyyMMdd')", .length = 8},
    {"%Y%m%d%H%M", "dates", "TO_TIMESTAMP(CAST(number AS STRING), 'yyyyMMddHHmm')", .length = 12},
    {"%Y%m%d%H%M%S", "dates", "TO_TIMESTAMP(CAST(number AS STRING), 'yyyyMMddHHmmss')",
     .length = 14},
    {"s", "seconds", "TO_TIMESTAMP_LTZ(number, 0)", .is_unit = true},
    {"ms", "milliseconds", "TO_TIMESTAMP_LTZ(number, 3)", .is_unit = true},
    {"us", "microseconds", "TO_TIMESTAMP_LTZ(number / 1000, 3)", .is_unit = true},
    {"ns", "nanoseconds", "TO_TIMESTAMP_LTZ(number / 1000000, 3)", .is_unit = true},
    {"excel", "a spreadsheet's days", .in_sql = NULL},
};

time_format number_time_format(const number_time *way, const time_zone *zone)
{
    time_format format;
    (void)ori_time_format_init(&format, way->spelling, zone, NULL);
    return format;
}

bool read_plausible_time(const number_time *way, oriel_text text, int64_t *time_ms)
{
    time_format format = number_time_format(way, NULL);
    return (way->length == 0 || way->length == text.length) &&
           ori_parse_time(&format, text, time_ms) && is_plausible_time(*time_ms);
}
