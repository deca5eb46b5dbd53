/* Flink's CSV, however the input is cut. The scripts in tests/sql hold its rules to recordings. */
#include "support.h"

#define STRING_TYPE                             \
    {                                           \
        ORIEL_TEXT, .precision = LONGEST_STRING \
    }

static const data_field FIELDS[] = {
    {"a", STRING_TYPE}, {"b", STRING_TYPE}, {"n", {.kind = TYPE_INT}}};
static const size_t STEPS[] = {0, 1, 2};

static flink_format format_of(uint32_t width)
{
    return (flink_format){.row = {TYPE_ROW, .part_count = width, .parts = FIELDS},
                          .dialect = {",", 1, '"', .escape = NO_MARK}};
}

static reading all_of(const flink_format *format)
{
    reading how = {.options = {.flink = format}};
    for (size_t i = 0; i < format->row.part_count; i++) {
        how.requests[i] = (column_request){"", CONVERT_DECLARED, .path = {&STEPS[i], 1}};
    }
    return how;
}

static void check(const flink_format *format, const char *input, const char *expected)
{
    const reading how = all_of(format);
    check_reading(&how, ori_text_of(input), expected);
}

static void lines_end_in_three_ways(void **state)
{
    (void)state;
    const flink_format format = format_of(2);
    check(&format, "a,b\r\nc,\"d\"\re,\"f\rg\nh\"\ni,\r",
          "1: 'a' 'b'\n2: 'c' 'd'\n3: 'e' 'f\rg\nh'\n5: 'i' ''\n");
}

static void a_header_is_the_first_row_after_any_comments(void **state)
{
    (void)state;
    flink_format format = format_of(2);
    format.skips_header = format.dialect.allows_comments = true;
    check(&format, "\xef\xbb\xbf#x,\"\n\n\"a\nb\",c\n  1,2\n#end", "5: '1' '2'\n");
    check(&format, "a,b", "");
    check(&format, "", "");
}

static void a_delimiter_may_take_several_bytes(void **state)
{
    (void)state;
    flink_format format = format_of(2);
    format.dialect = (csv_dialect){"§", 2, '\'', .escape = '\\'};
    check(&format, "°a§'b§'\n'c'§d\\§\\\n\n", "1: '°a' 'b§'\n2: 'c' 'd§\n'\n");
}

static void bad_rows_say_what_to_change(void **state)
{
    (void)state;
    const flink_format format = format_of(3);
    check(&format, "a,b,n\nx,y,\nx;y;1\n\nx,y,3000000000\nx,y,1\nx,\"y",
          "1: bad <a,b,n> column 'n' has 'n'; expected INT (to skip a header, set "
          "'oriel.skip-header' = 'true')\n"
          "2: bad <x,y,> column 'n' has ''; expected INT (to read an empty field as NULL, set "
          "'csv.null-literal' = '')\n"
          "3: bad <x;y;1> the row has 1 field; expected 3 (for semicolons, set "
          "'csv.field-delimiter' = ';')\n"
          "4: bad <> the row has 1 field; expected 3 (to skip blank lines, set "
          "'csv.allow-comments' = 'true')\n"
          "5: bad <x,y,3000000000> column 'n' has '3000000000'; expected INT (it is out of range)\n"
          "6: 'x' 'y' 1\n"
          "7: bad <x,\"y> the input ends within quotes or after an escape: 'x,\"y'\n");
}

static void add_random_rows(buffer *to, dice *d)
{
    static const char *const usual[] = {"a",    "bc",         "",      "N",    "\"x,y\"",
                                        "\"\"", "\"p\"\"q\"", "5\" d", "\"N\""};
    static const char *const odd[] = {"\"", ",", "\n", "\r", " ", "#", "\\", "'", "\"\n\""};
    const int odd_percent = dice_chance(d, 50) ? 0 : 10;
    for (int64_t count = 2 * dice_between(d, 1, 12); count > 0; count--) {
        add(to, "%s", dice_chance(d, odd_percent) ? PICK(d, odd) : "");
        add(to, "%s", PICK(d, usual));
        add(to, "%s", dice_chance(d, odd_percent) ? PICK(d, odd) : "");
        add(to, "%s", count % 2 == 0 ? "," : dice_chance(d, 20) ? "\r\n" : "\n");
    }
}

/* A first row that ends with a delimiter sends the whole block to the plain splitter. */
static void quick_blocks_agree_with_plain_ones(void **state)
{
    (void)state;
    static const oriel_text literals[] = {{NULL, 0}, {"", 0}, {"N", 1}};
    for (uint64_t seed = 0; seed < 400; seed++) {
        dice d = {seed};
        flink_format format = format_of(2);
        format.null_literal = PICK(&d, literals);
        format.ignores_errors = dice_chance(&d, 50);
        format.dialect.allows_comments = dice_chance(&d, 30);
        format.dialect.quote = dice_chance(&d, 80) ? '"' : dice_chance(&d, 50) ? '\'' : NO_MARK;
        format.dialect.escape = dice_chance(&d, 30) ? '\\' : NO_MARK;
        const reading how = all_of(&format);
        buffer plain = {0};
        buffer quick = {0};
        add(&plain, "z,z,\n");
        add(&quick, "z,z\n");
        const size_t start = quick.length;
        add_random_rows(&quick, &d);
        add(&plain, "%s", quick.bytes + start);
        const buffer results[] = {read_as_file(&how, contents(&plain)),
                                  read_as_file(&how, contents(&quick)),
                                  read_in_pieces(&how, contents(&quick), 1 + seed % 9)};
        for (size_t i = ORI_COUNT(results); i-- > 0;) {
            assert_same_rows(&results[0], &results[i], seed);
            free(results[i].bytes);
        }
        free(plain.bytes);
        free(quick.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_end_in_three_ways),
        cmocka_unit_test(a_header_is_the_first_row_after_any_comments),
        cmocka_unit_test(a_delimiter_may_take_several_bytes),
        cmocka_unit_test(bad_rows_say_what_to_change),
        cmocka_unit_test(quick_blocks_agree_with_plain_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
