#include "io/read/fillers.h"

#include <inttypes.h>

#include "base/error.h"
#include "support/test.h"

enum {
    ROWS = 70,
    ROW_SIZE = 64,
};

static oriel_text random_row(dice *d, const char *name, char *room)
{
    const char *const cells[] = {name, name, "v", "", "", "user17", "7"};
    static const char *const before[] = {"", "", "", "\"", " ", "\u00a0", "\ufeff"};
    static const char *const after[] = {"", "", "", "\"", "\t", "\u202f"};
    char *at = room;
    for (size_t field = 0; field < 2; field++) {
        at = stpcpy(at, field > 0 ? "," : "");
        at = stpcpy(at, before[dice_next(d) % ORI_COUNT(before)]);
        at = stpcpy(at, cells[dice_next(d) % ORI_COUNT(cells)]);
        at = stpcpy(at, after[dice_next(d) % ORI_COUNT(after)]);
    }
    return ori_text_between(room, at);
}

static void the_sieve_passes_no_filler(void **state)
{
    static const char *const first_names[] = {"user", " user ", "", "\u00a3", "7"};
    size_t filler_count = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        dice d = {seed};
        const char *const names[] = {first_names[seed % ORI_COUNT(first_names)], "v"};
        char room[ROWS][ROW_SIZE];
        oriel_text rows[ROWS];
        const size_t plain_count = dice_next(&d) % ROWS;
        for (size_t i = 0; i < ROWS; i++) {
            rows[i] = i < plain_count ? ori_text_of("x,1") : random_row(&d, names[0], room[i]);
        }
        filler_sieve sieve;
        ori_filler_sieve_init(&sieve, ',', names[0]);
        for (size_t i = 0, next = ori_sift_rows(&sieve, rows, ROWS); i < ROWS; i++) {
            const bool is_filler = ori_is_filler_row(rows[i], ',', names, 2);
            if (i == next ? i < plain_count : is_filler) {
                fail_msg("seed %" PRIu64 ": row %zu is <%s>", seed, i, rows[i].bytes);
            }
            filler_count += is_filler;
            next += i == next ? 1 + ori_sift_rows(&sieve, rows + i + 1, ROWS - i - 1) : 0;
        }
    }
    assert_true(filler_count > 1000);
}

static void the_sieve_passes_rows_that_only_start_like_fillers(void **state)
{
    const oriel_text rows[] = {ori_text_of("user17,1"), ori_text_of("\"user17\",1"),
                               ori_text_of("us,1"), ori_text_of(",1")};
    filler_sieve sieve;
    ori_filler_sieve_init(&sieve, ',', "user");
    assert_int_equal(ori_sift_rows(&sieve, rows, ORI_COUNT(rows)), ORI_COUNT(rows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sieve_passes_no_filler),
        cmocka_unit_test(the_sieve_passes_rows_that_only_start_like_fillers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
