#include <inttypes.h>
#include <time.h>

#include "support.h"

/* The instant as it prints, or "refused". */
static void check_time(const char *spelling, const char *text, const char *expected)
{
    time_zone paris;
    time_format format;
    assert_int_equal(ori_time_zone_find("Europe/Paris", &paris, NULL), ORIEL_OK);
    assert_int_equal(ori_time_format_init(&format, spelling, &paris, NULL), ORIEL_OK);
    char actual[TIMESTAMP_TEXT_SIZE] = "refused";
    int64_t instant_ms;
    if (ori_parse_time(&format, ori_text_of(text), &instant_ms)) {
        *ori_print_timestamp(actual, instant_ms) = '\0';
    }
    if (strcmp(actual, expected) != 0) {
        fail_msg("%s gave %s; expected %s", text, actual, expected);
    }
}

static void reads_iso_8601_and_its_relatives(void **state)
{
    check_time(NULL, "2026-03-04T05:06:07Z", "2026-03-04 05:06:07.000");
    check_time(NULL, " 2026-03-04 05:06:07.8999999999999 ", "2026-03-04 04:06:07.899");
    check_time(NULL, "2026-07-04", "2026-07-03 22:00:00.000");
    check_time(NULL, "2026/3/4 5:06 UTC", "2026-03-04 05:06:00.000");
    check_time(NULL, "2026-03-04t05:06:07,5-01:30", "2026-03-04 06:36:07.500");
    check_time(NULL, "2026-03-04 05:06:07 +0530", "2026-03-03 23:36:07.000");
    check_time(NULL, "20260304T050607.25+02", "2026-03-04 03:06:07.250");
    check_time(NULL, "2016-12-31T23:59:60Z", "2016-12-31 23:59:59.000");
    check_time(NULL, "2000-02-29T00:00Z", "2000-02-29 00:00:00.000");
    check_time(NULL, "2026-03-29 02:30:00", "2026-03-29 01:30:00.000"); /* skipped */
    check_time(NULL, "2026-10-25 02:30:00", "2026-10-25 00:30:00.000"); /* repeated */
}

static void refuses_times_that_do_not_exist(void **state)
{
    static const char *const cases[] = {"",
                                        "now",
                                        "NaN",
                                        "1900-02-29",
                                        "2026-04-31",
                                        "2026-13-01",
                                        "2026-00-01",
                                        "2026-01-00",
                                        "26-01-01",
                                        "2026-01/01",
                                        "2026-01-01T",
                                        "2026-01-01 24:00:00",
                                        "2026-01-01 00:60:00",
                                        "2026-01-01 00:00:60",
                                        "2026-01-01 00:00:00.",
                                        "2026-01-01 00:00:00+19",
                                        "2026-01-01 00:00+01:60",
                                        "2026-01-01 00:00+530",
                                        "2026-01-01 00:00:00 EST",
                                        "2026-01-01 13:00:00 PM",
                                        "9223372036854775808"};
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        check_time(NULL, cases[i], "refused");
    }
}

static void reads_epoch_numbers_exactly_and_rounds_down(void **state)
{
    check_time(NULL, "1767225601598", "2026-01-01 00:00:01.598");
    check_time(NULL, "1.767225601598E12", "2026-01-01 00:00:01.598");
    check_time("s", "1767225601.598", "2026-01-01 00:00:01.598");
    check_time("s", "1.005", "1970-01-01 00:00:01.005");
    check_time("s", "-0.0001", "1969-12-31 23:59:59.999");
    check_time("s", "9223372036854776", "refused");
    check_time("ms", "2026-01-01", "refused");
    check_time("us", "-1001", "1969-12-31 23:59:59.998");
    check_time("ns", "17672256015989999990", "2530-01-05 00:00:15.989");
    check_time(NULL, "-9223372036854775808", "-292275055-05-16 16:47:04.192");
    check_time(NULL, "9223372036854775807", "+292278994-08-17 07:12:55.807");
    check_time(NULL, "-62167219200001", "-0001-12-31 23:59:59.999");
}

static void reads_patterns(void **state)
{
    check_time("%d/%b/%Y:%T %z", "17/May/2015:10:05:03 +0200", "2015-05-17 08:05:03.000");
    check_time("%a, %e %B %y %R %Z", "Sunday,  5 JULY 98 10:05 GMT", "1998-07-05 10:05:00.000");
    check_time("%D %I:%M:%S.%f %p", "01/02/26 12:04:05.6789 am", "2026-01-01 23:04:05.678");
    check_time("%D %I:%M:%S.%f %p", "1/2/26 3:04:05 PM", "2026-01-02 14:04:05.000");
    check_time("%Y%m%d%H%M%S", "20260102030405", "2026-01-02 02:04:05.000");
    check_time("%Y-%j%%", "2024-366%", "2024-12-30 23:00:00.000");
    check_time("[%s.%f]", "[-1.25]", "1969-12-31 23:59:58.750");
    check_time("%Y-%j", "2026-366", "refused");
    check_time("%d.%m.%Y", "31.02.2026", "refused");
    check_time("%d.%m.%Y", "01.02.26", "refused");
    check_time("%F", "2026-01-01 10:00", "refused");

    static const char *const wrong[][2] = {{"yyyy-MM-dd", "unknown time format 'yyyy-MM-dd'"},
                                           {"%Y %-Q", "has '%-Q'"},
                                           {"%Y%", "has '%'"}};
    for (size_t i = 0; i < ORI_COUNT(wrong); i++) {
        time_format format;
        oriel_error err;
        assert_int_equal(ori_time_format_init(&format, wrong[i][0], NULL, &err), ORIEL_ERR_INVALID);
        assert_contains(err.message, wrong[i][1]);
    }
}

static void prints_and_reads_as_gmtime_does(void **state)
{
    for (uint64_t seed = 1; seed <= 50000; seed++) {
        dice d = {seed};
        time_t seconds = dice_between(&d, -62167219200, 253402300799);
        int64_t time_ms = seconds * 1000 + (int64_t)(seed % 1000);
        struct tm civil;
        assert_non_null(gmtime_r(&seconds, &civil));
        char expected[96];
        (void)snprintf(expected, sizeof expected, "%04d-%02d-%02d %02d:%02d:%02d.%03d",
                       civil.tm_year + 1900, civil.tm_mon + 1, civil.tm_mday, civil.tm_hour,
                       civil.tm_min, civil.tm_sec, (int)(seed % 1000));
        char actual[TIMESTAMP_TEXT_SIZE];
        *ori_print_timestamp(actual, time_ms) = '\0';
        assert_string_equal(actual, expected);
        int64_t read_ms;
        assert_true(ori_parse_time(&(time_format){0}, ori_text_of(expected), &read_ms));
        assert_int_equal(read_ms, time_ms);
    }
}

enum {
    CELLS = 9,
    CELL_SIZE = 96,
};

static oriel_text random_time(dice *d, int kind, char *cell)
{
    static const char *const dates[] = {"1970-01-01T", "2026-10-25 ", "2026-10-25T", "2024/02/29 ",
                                        "2026-03-29T"};
    static const char *const fractions[] = {
        "", "", ".5", ",25", ".123", ".123456789", ".12345678901234567890"};
    static const char *const offsets[] = {"",       "",    "Z",    "+01:00",   "-01:00",
                                          " +0100", "+01", " UTC", "+01:00:30"};
    static const char noise[] = "0369:-.TZ+ x\xff";
    uint64_t number = dice_next(d) >> dice_between(d, kind == 0 ? 11 : 0, 63);
    memset(cell, '7', CELL_SIZE);
    int length = kind < 2
                     ? sprintf(cell, "%" PRIu64 "%s", number, kind == 0 ? "" : PICK(d, fractions))
                     : sprintf(cell, "%s%02d:%02d:%02d%s%s", PICK(d, dates), (int)(number % 24),
                               (int)dice_between(d, 0, 59), (int)dice_between(d, 0, 59),
                               PICK(d, fractions), PICK(d, offsets));
    cell[length] = '7';
    if (dice_chance(d, 10)) {
        cell[dice_between(d, 0, length - 1)] = PICK(d, noise);
    }
    return (oriel_text){cell, (size_t)(dice_chance(d, 3) ? dice_between(d, 0, length) : length)};
}

static void columns_agree_with_single_times(void **state)
{
    static const char *const spellings[] = {NULL, NULL, NULL, NULL, "s", "ms", "us", "ns"};
    static const char *const zones[] = {"UTC", "+05:30", "Europe/Paris"};
    for (uint64_t seed = 1; seed <= 50000; seed++) {
        dice d = {seed};
        time_zone zone;
        time_format format;
        assert_int_equal(ori_time_zone_find(PICK(&d, zones), &zone, NULL), ORIEL_OK);
        assert_int_equal(ori_time_format_init(&format, PICK(&d, spellings), &zone, NULL), ORIEL_OK);
        char cells[CELLS][CELL_SIZE];
        oriel_text texts[CELLS];
        for (size_t i = 0; i < CELLS; i++) {
            texts[i] = random_time(&d, (int)(seed % 4), cells[i]);
        }
        int64_t expected[CELLS];
        int64_t actual[CELLS];
        size_t good = 0;
        while (good < CELLS && ori_parse_time(&format, texts[good], &expected[good])) {
            good++;
        }
        if (ori_parse_padded_times(&format, texts, CELLS, actual) != good ||
            memcmp(expected, actual, good * sizeof *actual) != 0) {
            fail_msg("seed %" PRIu64, seed);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_iso_8601_and_its_relatives),
        cmocka_unit_test(refuses_times_that_do_not_exist),
        cmocka_unit_test(reads_epoch_numbers_exactly_and_rounds_down),
        cmocka_unit_test(reads_patterns),
        cmocka_unit_test(prints_and_reads_as_gmtime_does),
        cmocka_unit_test(columns_agree_with_single_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
