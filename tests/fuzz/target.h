/* What the targets share. Each fails as a cmocka test does. */
#ifndef ORIEL_TESTS_FUZZ_TARGET_H
#define ORIEL_TESTS_FUZZ_TARGET_H

#include "io/plain.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Takes the byte that picks what to do with the rest. */
static inline unsigned take_choice(oriel_text *input)
{
    if (input->length == 0) {
        return 0;
    }
    input->length--;
    return (unsigned char)*input->bytes++;
}

/* As the plain readers take it. */
static inline void add_lines(buffer *to, oriel_text text)
{
    add_bytes(to, (oriel_text){text.bytes, strnlen(text.bytes, text.length)});
    add(to, "\n");
}

/* Columns of every way of reading. Whether the input is a file or comes in pieces changes nothing.
 */
static inline void read_as_flink(flink_format format, oriel_text input)
{
    static const data_field element[] = {{"", {TYPE_INT}}};
    static const data_field inner[] = {{"a", {ORIEL_DOUBLE}}, {"c", {TYPE_DATE}}};
    static const data_field fields[] = {
        {"a", {ORIEL_TEXT, .precision = LONGEST_STRING}},
        {"n", {ORIEL_INT64}},
        {"d", {TYPE_DECIMAL, .precision = 30, .scale = 4}},
        {"t", {ORIEL_TIMESTAMP, .precision = 3}},
        {"l", {TYPE_ARRAY, .part_count = 1, .parts = element}},
        {"b", {TYPE_ROW, .part_count = 2, .parts = inner}},
    };
    static const size_t steps[] = {0, 1, 2, 3, 4, 5};
    format.row = (data_type){TYPE_ROW, .part_count = ORI_COUNT(fields), .parts = fields};
    reading how = {.options = {.format = format.is_json, .flink = &format}};
    for (size_t i = 0; i < ORI_COUNT(fields); i++) {
        how.requests[i] = (column_request){"", CONVERT_DECLARED, .path = {&steps[i], 1}};
    }
    const buffer whole = read_as_file(&how, input);
    const buffer in_pieces = read_in_pieces(&how, input, 1 + input.length / 3 % 4096);
    assert_same_rows(&whole, &in_pieces, 0);
    free(whole.bytes);
    free(in_pieces.bytes);
}

#endif
