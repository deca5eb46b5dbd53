#include "io/read/json_spans.h"
#include "io/read/json_walker.h"
#include "plain.h"

static const reading A_AND_NESTED = {.options.format = INPUT_JSONL,
                                     .requests = {{.name = "a"}, {.name = "b.c"}}};

static void reads_members_by_dotted_name(void **state)
{
    check_reading(&A_AND_NESTED,
                  BYTES("{\"a\":1.50,\"b\":{\"c\":\"x\"}}\n"
                        "{\"a\":null,\"b\":{\"c\":\"\"}}\r\n"
                        " \n"
                        "{\"a\":true,\"b\":null}\n"
                        "{\"b.c\":\"\\u00e9\\n\", \"\\u0061\" : [1, {\"a\":2}] }\n"
                        "{\"a\":1,\"a\":123456789012345678901234567890e999}\n"
                        "{\"b\":[{\"c\":1}],\"a\":{\"z\": 1}}\n"
                        "{}"),
                  "1: '1.50' 'x'\n"
                  "2: null ''\n"
                  "4: 'true' null\n"
                  "5: '[1, {\"a\":2}]' '\xc3\xa9\n'\n"
                  "6: '123456789012345678901234567890e999' null\n"
                  "7: '{\"z\": 1}' null\n"
                  "8: null null\n");
}

static void says_what_is_wrong_with_a_line(void **state)
{
    static const char *const cases[][2] = {
        {"[1]", "does not start with a brace"},
        {"{\"a\":1", "does not end with its closing brace"},
        {"{\"a\":1}{\"a\":2}", "more after its closing brace"},
        {"{\"a\":\"x}", "string is not closed"},
        {"{\"a\":1,\"z\":tru}", "value is missing or misspelt"},
        {"{\"a\":01}", "value is missing or misspelt"},
        {"{\"a\":\"\\x\"}", "invalid escape"},
        {"{\"a\":\"\t\"}", "control character"},
        {"{\"a\":\"\xe9\"}", "not valid UTF-8"},
        {"{\"a\" 1}", "missing or out of place"},
    };
    for (size_t i = 0; i < ORI_COUNT(cases); i++) {
        buffer input = {0};
        add(&input, "{\"a\":0}\n%s\n{\"a\":9}\n", cases[i][0]);
        buffer transcript = read_as_file(&A_AND_NESTED, contents(&input));
        assert_contains(transcript.bytes, "1: '0' null\n2: bad <");
        assert_contains(transcript.bytes, cases[i][1]);
        assert_contains(transcript.bytes, "\n3: '9' null\n");
        free(transcript.bytes);
        free(input.bytes);
    }
}

static void limits_nesting(void **state)
{
    buffer input = {0};
    for (size_t arrays = JSON_DEEPEST - 1; arrays <= JSON_DEEPEST; arrays++) {
        add(&input, "{\"z\":");
        add_run(&input, '[', arrays);
        add_run(&input, ']', arrays);
        add(&input, "}\n");
    }
    for (int has_array = 0; has_array <= 1; has_array++) {
        for (size_t i = 0; i < JSON_DEEPEST; i++) {
            add(&input, "{\"z\":");
        }
        add(&input, has_array ? "[]" : "1");
        add_run(&input, '}', JSON_DEEPEST);
        add(&input, "\n");
    }
    buffer transcript = read_as_file(&A_AND_NESTED, contents(&input));
    assert_contains(transcript.bytes, "1: null null\n2: bad");
    assert_contains(transcript.bytes, "3: null null\n4: bad");
    assert_contains(transcript.bytes, "nested more than 256 deep");
    free(transcript.bytes);
    free(input.bytes);
}

static void lists_names_and_knows_which_were_seen(void **state)
{
    file_name file = make_file(BYTES("\nbad\n{\"a\":null,\"b\":{\"c\":[]}}\n{\"a\":1,\"d\":2}\n"));
    reader *input;
    input_header header;
    assert_int_equal(ori_reader_open(file.path, &A_AND_NESTED.options, &input, NULL), ORIEL_OK);
    assert_int_equal(ori_reader_header(input, &header, NULL), ORIEL_OK);
    assert_int_equal(header.name_count, 3);
    assert_string_equal(header.names[0], "a");
    assert_string_equal(header.names[1], "b.c");
    assert_string_equal(header.names[2], "d");

    const column_request requests[] = {{.name = "d"}, {.name = "e"}};
    assert_int_equal(ori_reader_select(input, requests, 2, NULL), ORIEL_OK);
    buffer transcript = {0};
    assert_int_equal(transcribe(ori_reader_source(input), &transcript), SOURCE_END);
    assert_true(ori_reader_has_seen(input, 0));
    assert_false(ori_reader_has_seen(input, 1));
    free(transcript.bytes);
    ori_reader_free(input);
    assert_int_equal(remove(file.path), 0);
}

/* ---- Random lines ---- */

static const char *const KEYS[] = {
    "a",   "b",        "c",
    "b.c", "\\u0061",  "",
    "z",   "\xc3\xa9", "a key that is longer than one span of bytes"};
static const char *const VALUES[] = {
    "0",
    "7",
    "-0",
    "12.50",
    "1e5",
    "-1.5E-300",
    "1767225600000",
    "null",
    "true",
    "false",
    "\"\"",
    "\"x\"",
    "\"null\"",
    "\"a,b}\"",
    "\"\\\"\\\\\\/\\n\"",
    "\"\\u00e9\"",
    "\"\\ud83d\\ude00\"",
    "\"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\"",
    "[]",
    "[ {\"a\": {}, \"\\n\":[true] } ]",
    "\"\\u0041\\u20AC\\b\\f\\r\\u007f\\u07ff\\uffff\\udbff\\udfff\"",
    "[1,2]",
    "[\"a\", null]",
    "[[1],{\"a\":2}]",
    "{}",
    "1234567890123456789012345678901234567890",
    "\"a string that is longer than one span, and than two as well, by \\t a little\""};
static const char *const BAD_VALUES[] = {"",
                                         "01",
                                         "1.",
                                         ".5",
                                         "-",
                                         "+1",
                                         "1e",
                                         "1x",
                                         "NaN",
                                         "nul",
                                         "nullx",
                                         "truee",
                                         "1 2",
                                         "[1,]",
                                         "[,]",
                                         "[1}",
                                         "[{1:2}]",
                                         "[{\"a\"}]",
                                         "[{\"a\":1,}]",
                                         "[[1]",
                                         "\"",
                                         "\"\\ud83d\"",
                                         "\"\\ud83d\\u0041\"",
                                         "\"\\ude00\"",
                                         "\"\\u12g4\"",
                                         "\"\\a\"",
                                         "\"\xc0\xaf\"",
                                         "\"\xed\xa0\x80\"",
                                         "\"\xf4\x90\x80\x80\"",
                                         "\"\xe2\x82\"",
                                         "\"x\"y",
                                         "\"x\":1"};

/* An object in place of a leaf makes another layout. */
static const char *pick_leaf(dice *d, bool may_be_object)
{
    const char *value = PICK(d, VALUES);
    return value[0] != '{' || may_be_object ? value : "42";
}

/* `layout` chooses the keys and spaces, so the same state gives lines that differ in values only.
 */
static void add_object(dice *layout, dice *d, buffer *to, int depth, bool may_be_bad)
{
    const char *space = dice_chance(layout, 20) ? " " : "";
    add(to, "{");
    for (int64_t left = dice_between(layout, 1, 4); left > 0; left--) {
        add(to, "\"%s\":%s", PICK(layout, KEYS), space);
        if (depth < 2 && dice_chance(layout, 25)) {
            add_object(layout, d, to, depth + 1, may_be_bad);
        } else {
            add(to, "%s",
                may_be_bad && dice_chance(d, 3) ? PICK(d, BAD_VALUES) : pick_leaf(d, may_be_bad));
        }
        add(to, "%s%s", left > 1 ? "," : "", space);
    }
    add(to, "}");
}

static buffer random_lines(uint64_t seed, int count)
{
    static const char damage[] = "\"\\{}[],: \t\r0-e.\x01\x80";
    dice d = {seed};
    int64_t layout_count = seed % 10 == 0 ? 100000 : dice_between(&d, 1, 6);
    /* Only in long runs of good lines are many matched at once. */
    const int64_t run_length = seed % 3 == 0 ? 150 : 1;
    buffer lines = {0};
    for (int i = 0; i < count; i++) {
        const bool may_be_bad = dice_between(&d, 1, run_length) == 1;
        size_t start = lines.length;
        dice layout = {seed << 32 | (uint64_t)dice_between(&d, 1, layout_count)};
        add_object(&layout, &d, &lines, 0, may_be_bad);
        /* The first line settles whether lines are objects, and how they end. */
        while (i > 0 && may_be_bad && dice_chance(&d, run_length > 1 ? 50 : 10)) {
            lines.bytes[dice_between(&d, (int64_t)start, (int64_t)lines.length - 1)] =
                damage[dice_between(&d, 0, sizeof damage - 2)];
        }
        add(&lines, dice_chance(&d, 5) ? "\r\n" : "\n");
    }
    return lines;
}

static void agrees_with_the_walker_and_the_grammar(void **state)
{
    for (uint64_t seed = 1; seed <= (is_brief() ? 50 : 200); seed++) {
        buffer input = random_lines(seed, seed % 50 == 0 ? 12000 : seed % 6 == 0 ? 2000 : 400);
        buffer expected = read_json_plainly(input.bytes, seed);
        buffer actual = seed % 2 == 0 ? read_as_file(&JSON_READING, contents(&input))
                                      : read_in_pieces(&JSON_READING, contents(&input), 20 * seed);
        assert_same_rows(&expected, &actual, seed);
        free(actual.bytes);
        free(expected.bytes);
        free(input.bytes);
    }
}

/* ---- The layouts alone ---- */

/* Whether {"long key":VALUE,"z":1} matches after a line with that layout, and what it gives. */
static bool matches(instruction_set use, const char *value, bool is_wanted, buffer *text)
{
    static field_cells field;
    static cell_table table = {.fields = &field, .field_count = 1};
    const char *key = KEYS[ORI_COUNT(KEYS) - 1];
    buffer lines = {0};
    add(&lines, "{\"%s\":8,\"z\":9}\n", key);
    oriel_text taught = contents(&lines);
    const json_leaf leaves[] = {{{strchr(taught.bytes, '8'), 1}, is_wanted ? &field : NULL},
                                {{strchr(taught.bytes, '9'), 1}, NULL}};
    memory mem = {0};
    json_layouts layouts = {0};
    ori_json_layouts_learn(&layouts, &mem, taught, leaves, 2);

    lines.length = 0;
    add(&lines, "{\"%s\":%s,\"z\":1}\n", key, value);
    row_block rows = {.rows = contents(&lines)};
    table.mem = &mem;
    table.row_count = 0;
    ori_json_layouts_match(use, &layouts, &rows, &table);
    add_bytes(text, is_wanted && table.row_count == 1 ? field.texts[0] : BYTES(""));
    ori_arena_free(&table.unescaped, &mem);
    table.mem = NULL;
    ori_json_layouts_free(&layouts, &mem);
    free(lines.bytes);
    return table.row_count == 1;
}

static void layouts_take_usual_values_with_any_instructions(void **state)
{
    const instruction_set sets[] = {INSTRUCTIONS_PORTABLE, ori_instruction_set()};
    for (size_t set = 0; set < ORI_COUNT(sets); set++) {
        const instruction_set use = sets[set];
        buffer text = {0};
        for (size_t i = 0; i < ORI_COUNT(VALUES); i++) {
            const char *value = VALUES[i];
            bool is_leaf = value[0] != '{';
            assert_int_equal(matches(use, value, false, &text), is_leaf);
            text.length = 0;
            bool is_plain = is_leaf && strchr(value, '\\') == NULL;
            assert_int_equal(matches(use, value, true, &text), is_leaf);
            size_t quotes = value[0] == '"';
            oriel_text inside = {value + quotes, strlen(value) - 2 * quotes};
            assert_true(!is_plain || ori_text_equals(contents(&text), inside));
        }
        for (size_t i = 0; i < ORI_COUNT(BAD_VALUES); i++) {
            assert_false(matches(use, BAD_VALUES[i], false, &text));
        }
        free(text.bytes);
    }
}

static span_counters fastest_counters(void)
{
#ifdef ORI_HAS_AVX2_CODE
    if (ori_instruction_set() == INSTRUCTIONS_AVX2) {
        return (span_counters){count_fitting_with_avx2, count_plain_with_avx2};
    }
#endif
#ifdef ORI_HAS_NEON_CODE
    return (span_counters){count_fitting_with_neon, count_plain_with_neon};
#else
    return (span_counters){count_fitting_portably, count_plain_portably};
#endif
}

static void spans_are_counted_alike(void **state)
{
    const span_counters fastest = fastest_counters();
    for (uint64_t seed = 1; seed <= 20000; seed++) {
        dice d = {seed};
        span_pattern pattern;
        char fitting[SPAN];
        char plain[SPAN];
        for (size_t i = 0; i < SPAN; i++) {
            const bool is_digit = dice_chance(&d, 50);
            pattern.least[i] = is_digit ? '0' : (uint8_t)dice_next(&d);
            pattern.leeway[i] = is_digit ? 9 : 0;
            const int64_t byte = pattern.least[i] + dice_between(&d, 0, pattern.leeway[i]);
            fitting[i] = (char)(dice_chance(&d, 4) ? dice_between(&d, 0, UINT8_MAX) : byte);
            plain[i] = (char)dice_between(&d, dice_chance(&d, 4) ? -128 : ' ', 127);
        }
        if (fastest.count_fitting(fitting, &pattern) != count_fitting_portably(fitting, &pattern) ||
            fastest.count_plain(plain) != count_plain_portably(plain)) {
            fail_msg("seed %d", (int)seed);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_members_by_dotted_name),
        cmocka_unit_test(says_what_is_wrong_with_a_line),
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(lists_names_and_knows_which_were_seen),
        cmocka_unit_test(agrees_with_the_walker_and_the_grammar),
        cmocka_unit_test(layouts_take_usual_values_with_any_instructions),
        cmocka_unit_test(spans_are_counted_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
