#include "target.h"

/* Lines are repeated, since only a layout that has been seen is matched, and only many at once. */
static void compare_with_plain_reader(unsigned choice, oriel_text input)
{
    buffer lines = {0};
    add_lines(&lines, input);
    buffer text = {0};
    add(&text, "{\"a\":1,\"b\":{\"c\":\"x\"}}\n");
    for (size_t left = 1 + choice % 32 * 64 / (64 + input.length / 4); left > 0; left--) {
        for (const char *at = lines.bytes; *at != '\0'; at = strchr(at, '\n') + 1) {
            /* Blank lines and byte order marks have tests of their own. */
            if (at[strspn(at, " \t\r")] != '\n' && strncmp(at, "\xef\xbb\xbf", 3) != 0) {
                add_bytes(&text, ori_text_between(at, strchr(at, '\n') + 1));
            }
        }
    }
    const buffer expected = read_json_plainly(text.bytes, 0);
    const buffer actual = read_as_file(&JSON_READING, contents(&text));
    assert_same_rows(&expected, &actual, 0);
    free(actual.bytes);
    free(expected.bytes);
    free(text.bytes);
    free(lines.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const reading as_saved = {.options = {.format = INPUT_JSONL},
                                     .requests = {{"t", CONVERT_TIME}, {"b.a", CONVERT_ANY}}};
    oriel_text input = {(const char *)bytes, length};
    const unsigned choice = take_choice(&input);
    if (choice < 128) {
        compare_with_plain_reader(choice, input);
    } else if (choice < 192) {
        free(read_as_file(&as_saved, input).bytes);
    } else {
        read_as_flink((flink_format){.is_json = true,
                                     .ignores_errors = choice & 1,
                                     .has_iso_timestamps = choice & 2,
                                     .needs_every_member = (choice & 5) == 4},
                      input);
    }
    return 0;
}
