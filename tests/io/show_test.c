/* Values as Java's toString and Flink's json format write them. */
#include "io/show.h"
#include "support.h"

static void check(data_type type, oriel_value value, const char *java, const char *json)
{
    memory mem = {0};
    byte_array out = {0};
    assert_true(ori_show_value(&out, &mem, type, &value));
    assert_true(ori_array_push(&mem, &out, '\0'));
    assert_true(ori_show_json(&out, &mem, type, &value));
    assert_true(ori_array_push(&mem, &out, '\0'));
    assert_string_equal(out.items, java);
    assert_string_equal(out.items + strlen(java) + 1, json);
    ori_array_free(&mem, &out);
    assert_int_equal(mem.used, 0);
}

static void decimals_are_as_big_decimal(void **state)
{
    (void)state;
    check(ori_decimal_type(12, 2), oriel_int64_value(10000), "100.00", "1E+2");
    check(ori_decimal_type(12, 2), oriel_int64_value(-1250), "-12.50", "-12.5");
    check(ori_decimal_type(12, 9), oriel_int64_value(-10), "-1.0E-8", "-1E-8");
    check(ori_decimal_type(12, 9), oriel_int64_value(0), "0E-9", "0");
}

static void times_are_as_java_time(void **state)
{
    (void)state;
    const data_type micros = {ORIEL_TIMESTAMP, .precision = 6};
    check(micros, oriel_int64_value(60000000), "1970-01-01T00:01", "\"1970-01-01 00:01:00\"");
    check(micros, oriel_int64_value(-100), "1969-12-31T23:59:59.999900",
          "\"1969-12-31 23:59:59.9999\"");
    check(ori_plain_type(TYPE_TIMESTAMP_LTZ), oriel_int64_value(0), "1970-01-01T00:00:00Z",
          "\"1970-01-01 00:00:00Z\"");
    check(ori_plain_type(TYPE_DATE), oriel_int64_value(-1), "1969-12-31", "\"1969-12-31\"");
    check(ori_plain_type(TYPE_TIME), oriel_int64_value(1500), "00:00:01.500", "\"00:00:01.5\"");
    check(ori_plain_type(TYPE_DAY_INTERVAL), oriel_int64_value(-90000500), "PT-25H-0.5S",
          "-90000500");
    check(ori_plain_type(TYPE_DAY_INTERVAL), oriel_int64_value(70000), "PT1M10S", "70000");
}

static void a_map_shows_in_the_order_of_its_hashes(void **state)
{
    (void)state;
    static const char *const keys[] = {"zebra", "apple", "k", "Mango"};
    const data_field parts[] = {{"", ori_plain_type(ORIEL_TEXT)}, {"", ori_plain_type(TYPE_INT)}};
    char packed[128];
    char *end = packed;
    for (size_t i = 0; i < ORI_COUNT(keys); i++) {
        const oriel_value pair[] = {oriel_text_value(keys[i], strlen(keys[i])),
                                    {i == 2 ? ORIEL_NULL : ORIEL_INT64, {(int64_t)i}}};
        end = ori_pack(ori_pack(end, &pair[0]), &pair[1]);
    }
    check((data_type){TYPE_MAP, .part_count = 2, .parts = parts},
          oriel_text_value(packed, (size_t)(end - packed)), "{zebra=0, apple=1, Mango=3, k=null}",
          "{\"zebra\":0,\"apple\":1,\"k\":null,\"Mango\":3}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_as_big_decimal),
        cmocka_unit_test(times_are_as_java_time),
        cmocka_unit_test(a_map_shows_in_the_order_of_its_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
