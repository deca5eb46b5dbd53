/* Runs a target on files, where there is no libFuzzer. */
#include "target.h"

static void run_file(void **state)
{
    FILE *file = fopen(*state, "rb");
    assert_non_null(file);
    buffer all = {0};
    char piece[4096];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;) {
        add_bytes(&all, (oriel_text){piece, length});
    }
    assert_int_equal(fclose(file), 0);
    /* With no room after it, as libFuzzer gives it. */
    uint8_t *bytes = realloc(all.bytes, all.length + (all.length == 0));
    (void)LLVMFuzzerTestOneInput(bytes, all.length);
    free(bytes);
}

int main(int argc, char **argv)
{
    int failures = argc < 2;
    for (int i = 1; i < argc; i++) {
        const struct CMUnitTest tests[] = {{argv[i], run_file, .initial_state = argv[i]}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures > 0;
}
