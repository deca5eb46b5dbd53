#include "target.h"

static void compare_with_plain_reader(unsigned choice, oriel_text input)
{
    const char delimiter = ",\t;\xa7"[choice % 4];
    const size_t width = 1 + choice / 4 % 3;
    buffer text = {0};
    /* The first row settles how lines end, and whether a delimiter may end them. */
    for (size_t i = 0; i < width; i++) {
        add(&text, "x%c", i + 1 < width ? delimiter : '\n');
    }
    add_lines(&text, input);
    close_last_row(&text, 0, delimiter);
    const reading how = csv_reading(delimiter, width);
    const buffer expected = read_csv_plainly(text.bytes, delimiter, width);
    const buffer actual = choice / 12 % 2 == 0
                              ? read_as_file(&how, contents(&text))
                              : read_in_pieces(&how, contents(&text), 1 + text.length / 3 % 4096);
    assert_same_rows(&expected, &actual, 0);
    free(actual.bytes);
    free(expected.bytes);
    free(text.bytes);
}

static void read_as_saved(unsigned choice, oriel_text input)
{
    const reading how = {
        .options = {.is_newest_first = choice % 8 == 0},
        .requests = {{"t", CONVERT_TIME},
                     {"n", CONVERT_ANY},
                     {"a", choice % 2 ? CONVERT_ANY_KEEPING_CODES : CONVERT_TEXT}}};
    free(read_as_file(&how, input).bytes);
}

static flink_format flink_csv(unsigned choice)
{
    const csv_dialect usual = {",", 1, '"', .escape = NO_MARK};
    const csv_dialect odd = {"§", 2, '\'', '\\', .allows_comments = true};
    return (flink_format){.dialect = choice & 1 ? odd : usual,
                          .ignores_errors = choice & 2,
                          .skips_header = choice & 4,
                          .element_delimiter = BYTES(";"),
                          .null_literal = choice & 8 ? BYTES("") : (oriel_text){0}};
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    oriel_text input = {(const char *)bytes, length};
    const unsigned choice = take_choice(&input);
    if (choice < 128) {
        compare_with_plain_reader(choice, input);
    } else if (choice < 192) {
        read_as_saved(choice, input);
    } else {
        read_as_flink(flink_csv(choice), input);
    }
    return 0;
}
