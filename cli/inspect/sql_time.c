#include "inspect/sql_time.h"

#include <stdio.h>

#include "io/read/flink/scalars.h"
#include "sql/functions/date_pattern.h"

static oriel_text text_of(const time_sample *sample)
{
    return (oriel_text){sample->text, sample->length};
}

static int64_t earliest_of(const time_spread *spread)
{
    return (spread->early_strays.rows > 0 ? spread->early_strays : spread->usual).earliest_ms;
}

static bool lies_in_years(const time_spread *spread, int64_t first, int64_t last)
{
    const time_range *latest = spread->late_strays.rows > 0 ? &spread->late_strays : &spread->usual;
    return earliest_of(spread) >= ori_days_of(first, 1, 1) * DAY_MS &&
           latest->latest_ms < ori_days_of(last + 1, 1, 1) * DAY_MS;
}

/* ---- Types that the formats read ---- */

static bool does_format_read(const time_reading *reading, const flink_format *format,
                             data_type type)
{
    bool does = true;
    for (size_t i = 0; does && i < reading->sample_count; i++) {
        const time_sample *sample = &reading->samples[i];
        char room[WIDE_DECIMAL_SIZE];
        oriel_value value;
        does = ori_read_scalar(format, type, text_of(sample), false, room, &value) == SCALAR_READ &&
               value.type != ORIEL_NULL &&
               (!ori_is_timestamp(type) || value.integer == sample->time_ms);
    }
    return does;
}

static sql_time find_timestamp(const time_reading *reading, bool is_json)
{
    const bool is_utc = ori_time_zone_is_utc(&reading->format.zone);
    for (int is_iso = 0; is_iso <= is_json; is_iso++) {
        const flink_format format = {.is_json = is_json, .has_iso_timestamps = is_iso};
        if (is_utc &&
            does_format_read(reading, &format, (data_type){ORIEL_TIMESTAMP, .precision = 3})) {
            return (sql_time){"TIMESTAMP(3)", .is_iso = is_iso};
        }
        if (does_format_read(reading, &format, (data_type){TYPE_TIMESTAMP_LTZ, .precision = 3})) {
            return (sql_time){"TIMESTAMP_LTZ(3)", is_iso, .is_instant = true};
        }
    }
    return (sql_time){0};
}

static sql_time find_number(const proposal *job, bool is_json)
{
    static const struct {
        const char *after_integer;
        const char *after_decimal;
    } units[] = {
        [SPELLING_AUTOMATIC] = {", 3)", ") AS BIGINT), 3)"},
        [SPELLING_SECONDS] = {", 0)", " * 1000) AS BIGINT), 3)"},
        [SPELLING_MILLISECONDS] = {", 3)", ") AS BIGINT), 3)"},
        [SPELLING_MICROSECONDS] = {" / 1000, 3)", " * 0.001) AS BIGINT), 3)"},
        [SPELLING_NANOSECONDS] = {" / 1000000, 3)", " * 0.000001) AS BIGINT), 3)"},
    };
    const time_reading *reading = job->reading;
    const time_spelling unit = reading->format.spelling;
    const flink_format format = {.is_json = is_json};
    if (unit > SPELLING_NANOSECONDS) {
        return (sql_time){0};
    }
    /* Division rounds towards zero. */
    const bool divides = unit == SPELLING_MICROSECONDS || unit == SPELLING_NANOSECONDS;
    if ((!divides || earliest_of(&job->spread) >= 0) &&
        does_format_read(reading, &format, ori_plain_type(ORIEL_INT64))) {
        return (sql_time){"BIGINT", .is_instant = true, .before = "TO_TIMESTAMP_LTZ(",
                          .after = units[unit].after_integer};
    }
    if (does_format_read(reading, &format,
                         (data_type){TYPE_DECIMAL, .precision = 28, .scale = 9})) {
        return (sql_time){"DECIMAL(28, 9)", .is_instant = true,
                          .before = "TO_TIMESTAMP_LTZ(CAST(FLOOR(",
                          .after = units[unit].after_decimal};
    }
    return (sql_time){0};
}

/* ---- Patterns, made of one of each of these ---- */

static const struct date_form {
    const char *pattern;
    date_orders order; /* that it needs, since the samples may suit another too */
} dates[] = {
    {"yyyy-MM-dd", 0},       {"yyyy-M-d", 0},         {"yyyy/M/d", 0},
    {"yyyy.M.d", 0},         {"yyyyMMdd", 0},         {"d/MMM/yyyy", 0},
    {"d-MMM-yyyy", 0},       {"d MMM yyyy", 0},       {"EEE, d MMM yyyy", 0},
    {"d MMMM yyyy", 0},      {"MMM d, yyyy", 0},      {"MMMM d, yyyy", 0},
    {"d/M/yyyy", ORDER_DMY}, {"d.M.yyyy", ORDER_DMY}, {"d-M-yyyy", ORDER_DMY},
    {"d/M/yy", ORDER_DMY},   {"d.M.yy", ORDER_DMY},   {"M/d/yyyy", ORDER_MDY},
    {"M-d-yyyy", ORDER_MDY}, {"M/d/yy", ORDER_MDY},
};

static const char *const joints[] = {" ", "'T'", ":", ", ", ""};

static const char *const clocks[] = {"HH:mm:ss",
                                     "HH:mm:ss.SSS",
                                     "HH:mm:ss,SSS",
                                     "HH:mm:ss.SSSSSS",
                                     "HH:mm:ss.SSSSSSS",
                                     "HH:mm:ss.SSSSSSSSS",
                                     "HH:mm:ss[.SSSSSSSSS][.SSSSSS][.SSS]",
                                     "HH:mm",
                                     "H:mm:ss",
                                     "H:mm",
                                     "h:mm:ss a",
                                     "h:mm a",
                                     "HHmmss",
                                     "HHmm",
                                     ""};

static const struct ending {
    const char *pattern;
    bool is_utc;
    size_t offset_length;
} endings[] = {
    {"", false, 0},      {"'Z'", true, 0},  {" 'UTC'", true, 0},
    {" 'GMT'", true, 0}, {"xxx", false, 6}, {" xxx", false, 6},
    {"xx", false, 5},    {" xx", false, 5}, {"x", false, 3},
};

/* As TO_TIMESTAMP_LTZ does, which drops an offset unless it is given as the zone too. */
static bool reads_sample(const date_pattern *pattern, const struct ending *end, time_zone zone,
                         const time_sample *sample)
{
    int64_t wall_ms;
    if (ori_parse_strictly(pattern, text_of(sample), &wall_ms) != DATE_READ) {
        return false;
    }
    const char *offset = sample->text + sample->length - end->offset_length;
    zone = end->is_utc ? (time_zone){0} : zone;
    return (end->offset_length == 0 || ori_time_zone_find(offset, &zone, NULL) == ORIEL_OK) &&
           ori_time_zone_to_instant(&zone, wall_ms) == sample->time_ms;
}

static bool reads_samples(const time_reading *reading, const char *text, const struct ending *end)
{
    date_pattern pattern;
    bool does =
        ori_date_pattern_compile(ori_text_of(text), STRICT_PARSING, &pattern, NULL) == ORIEL_OK;
    for (size_t i = 0; does && i < reading->sample_count; i++) {
        does = reads_sample(&pattern, end, reading->format.zone, &reading->samples[i]);
    }
    return does;
}

static sql_time complete_pattern(const time_reading *reading, const char *date_part)
{
    sql_time way = {.type = "STRING"};
    for (size_t i = 0; i < ORI_COUNT(joints) * ORI_COUNT(clocks); i++) {
        for (const struct ending *end = endings; end < endings + ORI_COUNT(endings); end++) {
            (void)snprintf(way.pattern, sizeof way.pattern, "%s%s%s%s", date_part,
                           joints[i / ORI_COUNT(clocks)], clocks[i % ORI_COUNT(clocks)],
                           end->pattern);
            if (reads_samples(reading, way.pattern, end)) {
                way.is_utc = end->is_utc;
                way.offset_length = end->offset_length;
                way.is_instant =
                    end->offset_length > 0 || !ori_time_zone_is_utc(&reading->format.zone);
                return way;
            }
        }
    }
    return (sql_time){0};
}

static date_orders order_of(const time_format *format)
{
    if (format->spelling != SPELLING_PATTERN) {
        return format->orders;
    }
    const char *day = strpbrk(format->pattern, "de");
    const char *month = strpbrk(format->pattern, "mDx");
    return day != NULL && month != NULL && day < month ? ORDER_DMY : ORDER_MDY;
}

static sql_time find_pattern(const proposal *job)
{
    sql_time way = {0};
    for (const struct date_form *form = dates; form < dates + ORI_COUNT(dates) && way.type == NULL;
         form++) {
        /* Java's years of two digits start with 2000, and ours with 1969. */
        const bool has_years =
            strstr(form->pattern, "yyyy") != NULL || lies_in_years(&job->spread, 2000, 2099);
        if (has_years && (form->order == 0 || form->order == order_of(&job->reading->format))) {
            way = complete_pattern(job->reading, form->pattern);
        }
    }
    return way;
}

sql_time find_sql_time(const proposal *job, bool is_json)
{
    if (job->reading->lacks_samples || !lies_in_years(&job->spread, 1, 9999)) {
        return (sql_time){0};
    }
    sql_time way = find_timestamp(job->reading, is_json);
    way = way.type != NULL ? way : find_number(job, is_json);
    return way.type != NULL ? way : find_pattern(job);
}
