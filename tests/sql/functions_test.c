/* What each operator and function gives. */
#include <stdio.h>

#include "query.h"

static void calculates(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a + b", "9007199254740993,2", "9007199254740995"},
        {"a + b", "1,0.5", "1.5"},
        {"a - b", "1,", "NULL"},
        {"a * b", "-3,4", "-12"},
        {"a / b", "7,2", "3.5"},
        {"a / b", ",0", "NULL"},
        {"a % b", "-7,2", "-1"},
        {"mod(a, b)", "7.5,2", "1.5"},
        {"a % -1", "-9223372036854775808", "0"},
        {"-a", "1.5", "-1.5"},
        {"+a", "-2", "-2"},
        {"abs(a)", "-2", "2"},
        {"a + 1", "NaN", "NaN"},
        {"left(a, 2) + 1", "41st", "42"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void refuses_rows_without_a_result(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a + 1", "9223372036854775807", "bad row: 'a + 1': the result overflows"},
        {"a - 1", "-9223372036854775808", "overflows"},
        {"a * a", "4294967296", "with 4294967296 and 4294967296"},
        {"-a", "-9223372036854775808", "overflows"},
        {"abs(a)", "-9223372036854775808", "overflows"},
        {"round(a, -1)", "9223372036854775807", "overflows"},
        {"1 / a", "0", "bad row: '1 / a': division by zero"},
        {"1.5 / a", "-0.0", "division by zero"},
        {"1 % a", "0", "division by zero"},
        {"a + 1", "free", "bad row: column 'a': expected a number, found 'free'"},
        {"a > 1", "free", "bad row: column 'a': expected a number"},
        {"a in (1, 2)", "free", "expected a number"},
        {"a < b", "1,x", "text and a number have no order"},
        {"greatest(a, b)", "1,x", "text and a number have no order"},
        {"not a", "2", "expected true or false, found 2"},
        {"left('abc', a)", "1.5", "expected an integer, found 1.5"},
        {"cast(a as bigint)", "1e19", "fits 64 bits"},
        {"cast(a as bigint)", "-9223372036854775809", "fits 64 bits"},
        {"cast(a as bigint)", "NaN", "fits 64 bits"},
        {"cast(a as double)", "x", "expected a number"},
        {"'a' like 'a' escape ''", "", "ESCAPE takes one character"},
        {"split_index('a', '', 0)", "", "the separator is empty"},
    };
    check_failures(examples, ORI_COUNT(examples));
}

static void compares(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a = b", "1,1.0", "true"},
        {"a = b", "1,x", "false"},
        {"a <> b", "x,y", "true"},
        {"a != b", "x,", "NULL"},
        {"a < b", "9,10", "true"},
        {"a < '10'", "9", "false"},
        {"a = '007'", "007", "true"},
        {"a = '7'", "007", "false"},
        {"a = 7", "007", "true"},
        {"a > 9007199254740992.0", "9007199254740993", "true"},
        {"a >= b", "NaN,Infinity", "true"},
        {"a <= b", "NaN,NaN", "true"},
        {"a = true", "TRUE", "true"},
        {"a between 1 and 3", "3", "true"},
        {"a not between 1 and 3", "3.5", "true"},
        {"a between null and 3", "4", "false"},
        {"a in (3, 1.0, -2)", "1", "true"},
        {"a in ('x', '01')", "01", "true"},
        {"a in (1, null)", "1", "true"},
        {"a not in (1, null)", "2", "NULL"},
        {"a in (1, null)", "", "NULL"},
        {"a in (b, c + 1)", "3,1,2", "true"},
        {"greatest(a, b, 2)", "1,2.5", "2.5"},
        {"least(a, b)", "y,x", "'x'"},
        {"least(a, b)", "1,", "NULL"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void has_three_truths(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a and b", "true,true", "true"},   {"a and b", "true,", "NULL"},
        {"a and b", ",false", "false"},     {"a and b", "0,", "false"},
        {"a or b", "false,false", "false"}, {"a or b", ",false", "NULL"},
        {"a or b", ",1", "true"},           {"not a", "", "NULL"},
        {"a is true", "", "false"},         {"a is not false", "", "true"},
        {"a is false", "0", "true"},        {"a is not null", "x", "true"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void chooses_and_spares_other_branches(void **state)
{
    (void)state;
    static const example examples[] = {
        {"case when a = 0 then 0 else 1 / a end", "0", "0"},
        {"case when a <> 0 then 1 / a end", "0", "NULL"},
        {"case when a = 0 then 1 when 1 / a > 0 then 2 end", "0", "1"},
        {"case a when 'x' then 1 when 'y' then 2 else 3 end", "y", "2"},
        {"case a when null then 1 else 2 end", "", "2"},
        {"if(a = 'n/a', 0, a + 1)", "n/a", "0"},
        {"a <> 0 and 1 / a > 1", "0", "false"},
        {"a = 0 or 1 / a > 1", "0", "true"},
        {"coalesce(a, 1 / b)", "5,0", "5"},
        {"coalesce(a, b, 'none')", ",007", "'007'"},
        {"upper(coalesce(a, b))", "1.50", "'1.50'"},
        {"ifnull(a, 0)", "", "0"},
        {"coalesce(null, null) + 1", "", "NULL"},
        {"nullif(a, 0)", "0.0", "NULL"},
        {"nullif(a, b)", "1,", "1"},
        {"nullif(a, 'NA') + 1", "2", "3"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void casts(void **state)
{
    (void)state;
    static const example examples[] = {
        {"cast(a as bigint)", "-1.9", "-1"},       {"cast(' 12 ' as int)", "", "12"},
        {"cast(a > 1 as integer)", "2", "1"},      {"cast(a as double)", "2", "2.0"},
        {"cast(a as string)", "1.50", "'1.50'"},   {"cast(a + 0 as varchar)", "1.50", "'1.5'"},
        {"cast(true as string)", "", "'TRUE'"},    {"cast(a as boolean)", "2", "true"},
        {"cast(null as double)", "", "NULL"},      {"try_cast(a as double)", "n/a", "NULL"},
        {"try_cast(a as bigint)", "1e30", "NULL"}, {"try_cast(a as boolean)", "maybe", "NULL"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void does_mathematics(void **state)
{
    (void)state;
    static const example examples[] = {
        {"floor(a)", "-1.5", "-2.0"},
        {"ceil(a)", "9007199254740993", "9007199254740993"},
        {"ceiling(1.25)", "", "2.0"},
        {"round(a)", "-2.5", "-3.0"},
        {"round(a)", "0.49999999999999994", "0.0"},
        {"round(a, 2)", "1.005", "1.01"},
        {"round(a, 2)", "-0.001", "0.0"},
        {"round(a, -2)", "1250.0", "1300.0"},
        {"round(a, -2)", "-1250", "-1300"},
        {"round(a, 2)", "7", "7"},
        {"round(a, -30)", "7", "0"},
        {"round(a, 400)", "0.1", "0.1"},
        {"round(a, -400)", "0.1", "0.0"},
        {"sign(a)", "-7", "-1"},
        {"sign(a)", "0.2", "1.0"},
        {"power(2, 10)", "", "1024.0"},
        {"sqrt(a)", "9", "3.0"},
        {"sqrt(-1)", "", "NaN"},
        {"exp(0) + ln(1) + log2(8) + log10(100)", "", "6.0"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static void works_on_text(void **state)
{
    (void)state;
    static const example examples[] = {
        {"a || '-' || 1", "007", "'007-1'"},
        {"concat(a, b)", "x,", "NULL"},
        {"upper(a) || lower(a)", "aZ{é", "'AZ{éaz{é'"},
        {"trim(a) || ltrim(a) || rtrim(a)", " x ", "'xx  x'"},
        {"char_length(a) + length('')", "größe", "5"},
        {"substring(a, 3, 2)", "größe", "'öß'"},
        {"substr(a, -2)", "größe", "'ße'"},
        {"substr(a, 0, 1)", "abc", "'a'"},
        {"substr(a, 9) || substr(a, -9)", "abc", "''"},
        {"substr(a, 1, -1)", "abc", "NULL"},
        {"left(a, 3) || right(a, 2)", "größe", "'größe'"},
        {"left(a, -1) || right(a, 9)", "ab", "'ab'"},
        {"instr(a, 'e')", "größe", "5"},
        {"instr(a, 'x')", "größe", "0"},
        {"replace(a, 'aa', 'b')", "aaaxaa", "'baxb'"},
        {"replace(a, '', 'b')", "a", "'a'"},
        {"split_index(a, '/', 1)", "/blog/x", "'blog'"},
        {"split_index(a, '::', 1)", "a::", "''"},
        {"split_index(a, '/', 2)", "a/b", "NULL"},
        {"split_index(a, '/', -1)", "a/b", "NULL"},
        {"a like 'gr__e'", "größe", "true"},
        {"a not like '5%'", "503", "false"},
        {"a like '%!%' escape '!'", "10%", "true"},
        {"a like '!_!!' escape '!'", "x!", "false"},
    };
    check_values(examples, ORI_COUNT(examples));
}

static bool plainly_like(const char *text, const char *pattern)
{
    if (*pattern == '%') {
        return plainly_like(text, pattern + 1) ||
               (*text != '\0' && plainly_like(text + 1, pattern));
    }
    if (*text == '\0' || *pattern == '\0') {
        return *text == *pattern;
    }
    return (*pattern == '_' || *pattern == *text) && plainly_like(text + 1, pattern + 1);
}

static void like_agrees_with_its_definition(void **state)
{
    (void)state;
    dice d = {1};
    for (int round = 0; round < 3000; round++) {
        char text[8] = "";
        char pattern[8] = "";
        for (int64_t i = dice_between(&d, 0, 6); i-- > 0;) {
            text[i] = "xy"[dice_between(&d, 0, 1)];
        }
        for (int64_t i = dice_between(&d, 0, 5); i-- > 0;) {
            pattern[i] = "xy%%_"[dice_between(&d, 0, 4)];
        }
        char sql[32];
        (void)snprintf(sql, sizeof sql, "'%s' like '%s'", text, pattern);
        check_values(&(example){sql, "", plainly_like(text, pattern) ? "true" : "false"}, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calculates),
        cmocka_unit_test(refuses_rows_without_a_result),
        cmocka_unit_test(compares),
        cmocka_unit_test(has_three_truths),
        cmocka_unit_test(chooses_and_spares_other_branches),
        cmocka_unit_test(casts),
        cmocka_unit_test(does_mathematics),
        cmocka_unit_test(works_on_text),
        cmocka_unit_test(like_agrees_with_its_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
