#include <inttypes.h>

#include "io/read/cutter.h"
#include "io/read/fillers.h"
#include "plain.h"

static const reading A_AND_B = {.requests = {{.name = "a"}, {.name = "b"}}};

static void reads_rfc_4180(void **state)
{
    check_reading(&A_AND_B,
                  BYTES("\r\n\"a\",x,\"b\"\r\n"
                        "1,2,3\r\n"
                        "\n"
                        "\"two\r\nlines\",\",\",\"say \"\"hi\"\"\"\r\n"
                        "5\" disk,,a\"\"b\n"
                        ",x,\"\"\n"
                        " 007 ,,last"),
                  "3: '1' '3'\n"
                  "5: 'two\r\nlines' 'say \"hi\"'\n"
                  "7: '5\" disk' 'a\"\"b'\n"
                  "8: null null\n"
                  "9: ' 007 ' 'last'\n");
}

static void refuses_malformed_rows_and_goes_on(void **state)
{
    check_reading(&A_AND_B, BYTES("a,b\n1\n1,2,3\n\"x\"y,2\n8,9\n"),
                  "2: bad <1> the row has 1 field; expected 2\n"
                  "3: bad <1,2,3> the row has 3 fields; expected 2\n"
                  "4: bad <\"x\"y,2> a closing quote is followed by 'y,2'; expected a delimiter or "
                  "the end of the line (is a quote unclosed, or not doubled?)\n"
                  "5: '8' '9'\n");
}

static void blames_the_line_where_a_quote_opened(void **state)
{
    check_reading(&A_AND_B, BYTES("a,b\n1,2\n\"x\ny\",\"\"\"z\n\"\"\n5,6\n"),
                  "2: '1' '2'\n"
                  "failed: standard input:4: unclosed quote: it opens on this line and the input "
                  "ends inside it\n");
}

static void check_long_row(const char *start, size_t row_length, const char *expected)
{
    static const reading only_a = {.requests = {{.name = "a"}}};
    buffer input = {0};
    add(&input, "a,b\n%s", start);
    add_run(&input, 'x', row_length - strlen(start) - 1);
    add(&input, "\n3,4\n");
    buffer transcript = read_as_file(&only_a, contents(&input));
    assert_contains(transcript.bytes, expected);
    free(transcript.bytes);
    free(input.bytes);
}

static void limits_the_length_of_a_row(void **state)
{
    const size_t limit = (size_t)LONGEST_ROW_MIB << 20;
    check_long_row("1,", limit, "2: '1'\n3: '3'\n");
    check_long_row("1,", limit + 1, "standard input:2: the row is longer than the limit of 64 MiB");
    check_long_row("1,\"\n", limit + 1, "standard input:2: unclosed quote");
}

static void checks_the_header(void **state)
{
    check_reading(&A_AND_B, BYTES(""), "");
    check_reading(&A_AND_B, BYTES("\n\r\n"), "");
    check_reading(&A_AND_B, BYTES("b,a"), "");
    check_reading(&A_AND_B, BYTES("a,c\n"), "failed: standard input: there is no column 'b'\n");
    check_reading(&A_AND_B, BYTES("a,b,a\n"),
                  "failed: standard input: there is more than one column 'a'\n");
    check_reading(&A_AND_B, BYTES("\n\"a\"x,b\n"),
                  "failed: standard input:2: the header has text after a closing quote: "
                  "'\"a\"x,b'\n");
    check_reading(&A_AND_B, BYTES("a,b,c\r1,2,3\r"), "2: '1' '2'\n");
    check_reading(&(reading){.options.delimiter = '"'}, BYTES("a"),
                  "failed: the delimiter cannot be a quote or a line break\n");
}

static void gives_the_names_and_line_of_the_header(void **state)
{
    file_name file = make_file(BYTES("\xef\xbb\xbfid;\"a;\"\"b\"\"\";\r\n1;2;3\r\n"));
    reader *input;
    input_header header;
    assert_int_equal(ori_reader_open(file.path, &(reader_options){.delimiter = ';'}, &input, NULL),
                     ORIEL_OK);
    assert_int_equal(ori_reader_header(input, &header, NULL), ORIEL_OK);
    assert_int_equal(header.name_count, 3);
    assert_string_equal(header.names[0], "id");
    assert_string_equal(header.names[1], "a;\"b\"");
    assert_string_equal(header.names[2], "");
    assert_true(ori_text_equals(header.line, BYTES("id;\"a;\"\"b\"\"\";")));
    ori_reader_free(input);
    assert_int_equal(remove(file.path), 0);
}

static void knows_formats_by_extension(void **state)
{
    assert_int_equal(ori_input_format_of("a.jsonl.gz"), INPUT_JSONL);
    assert_int_equal(ori_input_format_of("A.NDJSON.ZST"), INPUT_JSONL);
    assert_int_equal(ori_input_format_of("a.json/b"), INPUT_CSV);
    assert_int_equal(ori_input_format_of("-"), INPUT_CSV);
}

/* ---- Against a plain model ---- */

static void add_field(dice *d, buffer *to, char delimiter, int wildness)
{
    const char noise[] = {'"', '"', delimiter, '\n', '\r', ' ', 'x', '\xe9'};
    bool is_quoted = dice_chance(d, wildness);
    add_run(to, '"', is_quoted);
    for (int64_t left = dice_between(d, 0, dice_chance(d, 5) ? 90 : 6); left > 0; left--) {
        char byte = is_quoted && dice_chance(d, wildness - 5) ? PICK(d, noise) : 'a';
        add_run(to, byte, byte == '"' ? 2 : 1);
    }
    add_run(to, '"', is_quoted);
}

/* Each row is closed, but with enough wildness it may be blank, malformed or several rows. */
static void add_row(dice *d, buffer *to, char delimiter, size_t width, int wildness)
{
    size_t start = to->length;
    for (size_t i = 0; i < width; i++) {
        add_run(to, delimiter, i > 0);
        add_field(d, to, delimiter, wildness);
    }
    const char damage[] = {'"', '"', delimiter, '\n', '\r', 'x'};
    while (to->length > start && dice_chance(d, wildness - 20)) {
        to->bytes[dice_between(d, (int64_t)start, (int64_t)to->length - 1)] = PICK(d, damage);
    }
    add(to, dice_chance(d, 30) ? "\r\n" : "\n");
    close_last_row(to, start, delimiter);
}

static buffer random_csv(dice *d, char delimiter, size_t width, int64_t most_rows)
{
    static const int wildnesses[] = {0, 5, 20, 21, 60};
    int wildness = PICK(d, wildnesses);
    buffer input = {0};
    /* The first row settles how lines end, and whether a delimiter may end them. */
    for (size_t i = 0; i < width; i++) {
        add(&input, "x%c", i + 1 < width ? delimiter : '\n');
    }
    for (int64_t left = dice_between(d, 1, most_rows); left > 0; left--) {
        add_row(d, &input, delimiter, width, wildness);
    }
    return input;
}

static void agrees_with_the_model(void **state)
{
    static const char delimiters[] = {',', '\t', ';', '\xa7'};
    for (uint64_t seed = 1; seed <= (is_brief() ? 100 : 400); seed++) {
        dice d = {seed};
        size_t width = (size_t)dice_between(&d, 1, 3);
        const reading how = csv_reading(PICK(&d, delimiters), width);
        bool is_long = seed % 20 == 0;
        buffer input = random_csv(&d, how.options.delimiter, width, is_long ? 12000 : 30);
        buffer expected = read_csv_plainly(input.bytes, how.options.delimiter, width);
        size_t piece = (size_t)(is_long ? 4096 : seed % 2 == 0 ? 1 : dice_between(&d, 2, 200));
        buffer actual[] = {read_as_file(&how, contents(&input)),
                           read_in_pieces(&how, contents(&input), piece)};
        for (size_t i = 0; i < ORI_COUNT(actual); i++) {
            assert_same_rows(&expected, &actual[i], seed);
            free(actual[i].bytes);
        }
        free(expected.bytes);
        free(input.bytes);
    }
}

static void describe_scan(instruction_set use, oriel_text text, size_t cut, buffer *to)
{
    const scanner *scan = ori_scanner(use);
    scan_state state = {.delimiter = ',', .has_quoting = true};
    oriel_text halves[] = {{text.bytes, cut}, {text.bytes + cut, text.length - cut}};
    for (size_t i = 0; i < 2 && halves[i].length > 0; i++) {
        row_survey survey = scan->survey(&state, halves[i]);
        add(to, "%zu %zu %d\n", survey.whole_length, survey.line_feeds, state.is_in_quotes);
    }
    memory mem = {0};
    csv_index index = {0};
    assert_true(scan->index(',', text, &mem, &index));
    add(to, "%zu %d %d %d\n", index.row_count, index.has_quotes, index.has_doubled_quotes,
        index.has_quoted_line_feeds);
    for (size_t i = 0; i < index.field_ends.count; i++) {
        add(to, "end %u\n", index.field_ends.items[i]);
    }
    for (size_t i = 0; i < index.junk.count; i++) {
        add(to, "junk %u\n", index.junk.items[i]);
    }
    ori_csv_index_free(&index, &mem);

    uint32_t line_feeds[100 + SCAN_PADDING];
    const size_t count = scan->list_line_feeds(text, cut % 100, line_feeds);
    assert_int_equal(count, ori_min_size(cut % 100, ori_count_line_feeds(text)));
    for (size_t i = 0; i < count; i++) {
        add(to, "line feed %u\n", line_feeds[i]);
    }
}

/* A long text is surveyed from its tail, and short pieces are not. */
static void check_survey(instruction_set use, oriel_text text, size_t piece, uint64_t seed)
{
    scan_state at_once = {.delimiter = ',', .has_quoting = true};
    scan_state in_pieces = at_once;
    const row_survey actual = ori_scanner(use)->survey(&at_once, text);
    size_t whole_length = 0;
    for (size_t at = 0; at < text.length; at += piece) {
        const oriel_text next = {text.bytes + at, ori_min_size(piece, text.length - at)};
        const row_survey part = ori_scanner(INSTRUCTIONS_PORTABLE)->survey(&in_pieces, next);
        whole_length = part.whole_length > 0 ? at + part.whole_length : whole_length;
    }
    if (actual.whole_length != whole_length || actual.line_feeds != ori_count_line_feeds(text) ||
        memcmp(&at_once, &in_pieces, sizeof at_once) != 0) {
        fail_msg("seed %d", (int)seed);
    }
}

static void surveys_do_not_depend_on_pieces(void **state)
{
    static const char marks[] = "\"\"\",\n";
    static const int percents[] = {0, 1, 10, 60, 100};
    for (uint64_t seed = 1; seed <= 600; seed++) {
        dice d = {seed};
        buffer input = {0};
        const int percent = PICK(&d, percents);
        const size_t kinds = (size_t)dice_between(&d, 1, sizeof marks - 1);
        for (int64_t left = dice_between(&d, 1, 4000); left > 0; left--) {
            add_run(&input, dice_chance(&d, percent) ? marks[dice_next(&d) % kinds] : 'x', 1);
        }
        add_run(&input, '\n', seed % 100 == 0 ? 40000 : 0);
        const size_t piece = (size_t)dice_between(&d, 1, 200);
        check_survey(INSTRUCTIONS_PORTABLE, contents(&input), piece, seed);
        check_survey(ori_instruction_set(), contents(&input), piece, seed);
        free(input.bytes);
    }
}

static void check_undoubling(instruction_set use, oriel_text text, const buffer *expected,
                             uint64_t seed)
{
    char *room = malloc(text.length + SCAN_PADDING);
    ori_scanner(use)->undouble(&text, 1, room);
    if (!ori_text_equals(text, contents(expected))) {
        fail_msg("seed %d", (int)seed);
    }
    free(room);
}

/* A padded field may have single quotes too. */
static void quotes_are_undoubled_in_any_place(void **state)
{
    for (uint64_t seed = 1; seed <= 2000; seed++) {
        dice d = {seed};
        buffer input = {0};
        buffer expected = {0};
        const int percent = (int)dice_between(&d, 0, 100);
        const size_t length = (size_t)dice_between(&d, 0, 200);
        for (size_t i = 0; i < length; i++) {
            add_run(&input, dice_chance(&d, percent) ? '"' : (char)('a' + i % 26), 1);
        }
        add_run(&input, '"', 1);
        for (size_t i = 0; i < length;
             i += input.bytes[i] == '"' && input.bytes[i + 1] == '"' ? 2 : 1) {
            add_run(&expected, input.bytes[i], 1);
        }
        check_undoubling(INSTRUCTIONS_PORTABLE, (oriel_text){input.bytes, length}, &expected, seed);
        check_undoubling(ori_instruction_set(), (oriel_text){input.bytes, length}, &expected, seed);
        free(input.bytes);
        free(expected.bytes);
    }
}

static void scanners_agree(void **state)
{
    for (uint64_t seed = 1; seed <= 500; seed++) {
        dice d = {seed};
        buffer input = random_csv(&d, ',', 3, 300);
        size_t cut = (size_t)dice_between(&d, 1, (int64_t)input.length);
        buffer portable = {0};
        buffer fastest = {0};
        describe_scan(INSTRUCTIONS_PORTABLE, contents(&input), cut, &portable);
        describe_scan(ori_instruction_set(), contents(&input), cut, &fastest);
        assert_same_rows(&portable, &fastest, seed);
        free(portable.bytes);
        free(fastest.bytes);
        free(input.bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_rfc_4180),
        cmocka_unit_test(refuses_malformed_rows_and_goes_on),
        cmocka_unit_test(blames_the_line_where_a_quote_opened),
        cmocka_unit_test(limits_the_length_of_a_row),
        cmocka_unit_test(checks_the_header),
        cmocka_unit_test(gives_the_names_and_line_of_the_header),
        cmocka_unit_test(knows_formats_by_extension),
        cmocka_unit_test(agrees_with_the_model),
        cmocka_unit_test(surveys_do_not_depend_on_pieces),
        cmocka_unit_test(quotes_are_undoubled_in_any_place),
        cmocka_unit_test(scanners_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
