#include <math.h>

#include "io/number.h"
#include "target.h"

enum {
    MOST_CELLS = 64
};

static const char *const SPELLINGS[] = {
    NULL,
    NULL,
    NULL,
    NULL,
    "s",
    "ms",
    "us",
    "ns",
    "excel",
    "%Y-%m-%d %H:%M:%S",
    "%d/%b/%Y:%T %z",
    "%s",
    "%y%j %I%p",
    "%m/%d/%y %r",
    "%a %e %B %Y %H.%M.%S.%f",
    "%Y%m%d",
};
static const char *const ZONES[] = {"UTC", "America/Sao_Paulo", "Australia/Lord_Howe", "-09:30"};
static const date_orders ORDERS[] = {0, ORDER_DMY, ORDER_MDY, ORDER_YMD};

static void check_round_trip(int64_t time_ms)
{
    char text[TIMESTAMP_TEXT_SIZE];
    const oriel_text printed = ori_text_between(text, ori_print_timestamp(text, time_ms));
    int64_t again_ms;
    if (text[0] != '+' && text[0] != '-') {
        assert_true(ori_parse_time(&(time_format){0}, printed, &again_ms));
        assert_int_equal(again_ms, time_ms);
    }
}

static void check_times(time_format format, const oriel_text *cells, size_t count)
{
    time_format plain = format;
    while (count > 0) {
        int64_t times_ms[MOST_CELLS];
        const size_t good = ori_parse_padded_times(&format, cells, count, times_ms);
        for (size_t i = 0; i < count && i <= good; i++) {
            int64_t time_ms;
            assert_int_equal(ori_parse_time(&plain, cells[i], &time_ms), i < good);
            if (i < good) {
                assert_int_equal(times_ms[i], time_ms);
                check_round_trip(time_ms);
            }
        }
        const size_t taken = ori_min_size(good + 1, count);
        cells += taken;
        count -= taken;
    }
}

static void check_number(oriel_text cell)
{
    const oriel_value number = ori_parse_number(cell);
    if (number.type == ORIEL_NULL) {
        return;
    }
    buffer text = {0};
    add_bytes(&text, cell);
    if (number.type == ORIEL_INT64) {
        assert_int_equal(number.integer, strtoll(text.bytes, NULL, 10));
    } else if (!isnan(number.real)) {
        assert_memory_equal(&number.real, &(double){strtod(text.bytes, NULL)}, sizeof(double));
        char printed[NUMBER_TEXT_SIZE + 1];
        *ori_print_double(printed, number.real) = '\0';
        assert_memory_equal(&number.real, &(double){strtod(printed, NULL)}, sizeof(double));
    }
    free(text.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    oriel_text input = {(const char *)bytes, length};
    const unsigned choice = take_choice(&input);
    time_zone zone;
    time_format format;
    assert_int_equal(ori_time_zone_find(ZONES[choice / 16 % 4], &zone, NULL), ORIEL_OK);
    if (ori_time_format_init(&format, SPELLINGS[choice % 16], &zone, NULL) != ORIEL_OK) {
        fail_msg("%s is refused", SPELLINGS[choice % 16]);
    }
    format.orders = ORDERS[choice / 64];

    buffer padded = {0};
    add_bytes(&padded, input);
    add(&padded, "\n");
    oriel_text cells[MOST_CELLS];
    size_t count = 0;
    for (size_t at = 0; at < padded.length && count < MOST_CELLS; count++) {
        const char *start = padded.bytes + at;
        cells[count] = ori_text_between(start, memchr(start, '\n', padded.length - at));
        check_number(cells[count]);
        at += cells[count].length + 1;
    }
    check_times(format, cells, count);
    free(padded.bytes);
    return 0;
}
