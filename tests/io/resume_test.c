/* Reading a file again from a bookmark. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "io/bytes/digest.h"
#include "taker.h"

static const data_field FIELDS[] = {{"a", {.kind = ORIEL_TEXT}}, {"b", {.kind = ORIEL_TEXT}}};
static const size_t FIRST = 0;
static const column_request DECLARED = {.as = CONVERT_DECLARED, .path = {&FIRST, 1}};
static const flink_format FLINK_CSV = {.row = {TYPE_ROW, .part_count = 2, .parts = FIELDS},
                                       .dialect = {",", 1, '"', NO_MARK, true},
                                       .skips_header = true};
static const flink_format FLINK_JSON = {.is_json = true,
                                        .row = {TYPE_ROW, .part_count = 2, .parts = FIELDS}};

typedef struct layout {
    reader_options options;
    const char *start;
    const char *rows[5]; /* each may have a number */
} layout;

static const layout LAYOUTS[] = {
    {{0}, "\n\r\na,b\n", {"%d,x\n", "%d,x\r\n", "\"%d\n\n\",\"\"\"\"\n", "\n", "bad\n"}},
    {{.format = INPUT_JSONL}, "\n", {"{\"a\":%d}\n", "{\"b\":1,\"a\":%d}\r\n", "\n", " \n", "{\n"}},
    {{.flink = &FLINK_CSV},
     "# note\na,b\r",
     {"%d,x\n", "%d,x\r", "\"%d\r\n\",x\r\n", "#\n", "1,2,3\n"}},
    {{.flink = &FLINK_JSON},
     "",
     {"{\"a\":\"%d\"}\n", "[{\"a\":\"%d\"},{\"a\":\"y\"},{\"a\":\"z\"}]\n", "\n", "[]\n", "{\n"}},
};

static taker taker_for(const layout *kind)
{
    return (taker){"in", kind->options, .requests = kind->options.flink != NULL ? &DECLARED : NULL};
}

static buffer make_text(const layout *kind, dice *d)
{
    buffer text = {0};
    add(&text, "%s", kind->start);
    for (int row = 0; text.length < 200000; row++) {
        add(&text, kind->rows[dice_chance(d, 1) ? 4 : dice_next(d) % 4], row);
    }
    add(&text, kind->rows[0], -1);
    text.length -= dice_chance(d, 50);
    return text;
}

/* The file is packed in another way before each run, which also cuts its blocks elsewhere. */
static void resumes_anywhere(void **state)
{
    for (uint64_t seed = 0; seed < 2 * ORI_COUNT(LAYOUTS); seed++) {
        dice d = {seed};
        const layout *kind = &LAYOUTS[seed / 2];
        buffer text = make_text(kind, &d);
        write_packed("in", PLAIN, contents(&text));
        taker whole = taker_for(kind);
        start_taking(&whole);
        assert_int_equal(take_rows(&whole, INT64_MAX), SOURCE_END);
        assert_true(whole.place.rows > 5000);

        taker job = taker_for(kind);
        job.uses_blocks = seed % 2 == 1;
        start_taking(&job);
        for (int run = 0;
             run == 0 || take_rows(&job, dice_between(&d, 1, whole.place.rows / 8)) == SOURCE_ROWS;
             run++) {
            stop_taking(&job);
            write_packed("in", (packing)(run % PACKING_COUNT), contents(&text));
            job.options.spares_descriptor = dice_chance(&d, 50);
            assert_true(resume_taking(&job, RESUME_OPEN));
        }
        assert_same_rows(&whole.rows, &job.rows, seed);
        assert_true(resume_taking(&job, RESUME_OPEN));
        assert_int_equal(take_rows(&job, 1), SOURCE_END);
        assert_true(resume_taking(&job, RESUME_ENDED));
        free_taker(&whole);
        free_taker(&job);
        free(text.bytes);
    }
}

typedef struct change {
    const char *before;
    int64_t rows_taken;
    const char *after;
    const char *outcome; /* all the rows, or a part of the refusal */
} change;

static void check_change(change given, resumption how)
{
    write_packed("in", PLAIN, ori_text_of(given.before));
    taker job = {.path = "in"};
    start_taking(&job);
    (void)take_rows(&job, given.rows_taken);
    stop_taking(&job);
    write_packed("in", PLAIN, ori_text_of(given.after));
    if (resume_taking(&job, how)) {
        assert_int_equal(take_rows(&job, INT64_MAX), SOURCE_END);
        assert_string_equal(job.rows.bytes, given.outcome);
    } else {
        assert_true(given.outcome[0] >= 'a');
        assert_contains(job.failure.message, given.outcome);
        assert_contains(job.failure.message, "cannot resume reading 'in': ");
        assert_contains(job.failure.message, "; to start over, remove the checkpoint folder");
    }
    free_taker(&job);
}

static void resumes_only_a_file_that_has_grown(void **state)
{
    static const change changes[] = {
        {"a\n1\n2\n", 1, "a\n1\n2\n3\n", "2:1 3:2 4:3 "},
        {"a\n1\n2", 1, "a\n1\n23\n", "2:1 3:23 "},
        {"a\n1\n2", 2, "a\n1\n2\n3\n", "2:1 3:2 4:3 "},
        {"a\n1\n2", 2, "a\n1\n2\r\n3", "2:1 3:2 4:3 "},
        {"a\n1\n2", 2, "a\n1\n23\n", "before it had been written in full"},
        {"a\n1\n2\n", 1, "a\n1\n", "shortened or replaced: it has 4 bytes of text, and 6 had"},
        {"a\n1\n2\n", 1, "", "shortened"},
        {"a\n1\n2\n", 1, "a\n7\n2\n3\n", "edited or replaced"},
        {"a\n1\n2\n", 1, "a\n1\n7\n", "edited or replaced"},
        {"a\n1\n", 0, "b,a\n1,2\n", "2:2 "},
        {"a\n", 1, "a\n1\n", "2:1 "},
        {"", 1, "a\n1\n", "2:1 "},
    };
    for (size_t i = 0; i < ORI_COUNT(changes); i++) {
        check_change(changes[i], RESUME_OPEN);
    }
}

static void checks_a_file_that_had_ended(void **state)
{
    static const change changes[] = {
        {"", 9, "", ""},
        {"a", 9, "a", ""},
        {"a\n", 9, "a\n", ""},
        {"a\n1", 9, "a\n1", "2:1 "},
        {"a\n1\n\n", 9, "a\n1\n\n", "2:1 "},
        {"", 9, "a\n1\n", "has grown"},
        {"a\n", 9, "a\n1", "has grown"},
        {"a\n1\n", 9, "a\n1\n2", "has grown"},
        {"a\n1\n", 9, "a\n1\nbad,row\n", "has grown"},
        {"a\n1", 9, "a\n1\n2\n", "has grown"},
        {"a\n1\n", 9, "a\n2\n", "edited"},
    };
    for (size_t i = 0; i < ORI_COUNT(changes); i++) {
        check_change(changes[i], RESUME_ENDED);
    }
    check_change((change){"a\n", 0, "a\n", "it was not among the job's inputs"}, RESUME_NEW);
}

static void sees_an_edit_many_blocks_back(void **state)
{
    buffer text = make_text(LAYOUTS, &(dice){1});
    write_packed("in", ZSTD, contents(&text));
    taker job = {.path = "in"};
    start_taking(&job);
    assert_int_equal(take_rows(&job, INT64_MAX), SOURCE_END);
    text.bytes[100] ^= 1;
    write_packed("in", ZSTD, contents(&text));
    assert_false(resume_taking(&job, RESUME_OPEN));
    assert_contains(job.failure.message, "edited or replaced");
    free_taker(&job);
    free(text.bytes);
}

static void a_digest_is_the_fixed_hash_of_all_its_pieces(void **state)
{
    dice d = {1};
    buffer text = make_text(LAYOUTS, &d);
    const instruction_set sets[] = {INSTRUCTIONS_PORTABLE, ori_instruction_set()};
    for (size_t i = 0; i < ORI_COUNT(sets); i++) {
        memory mem = {0};
        digest *sum = ori_digest_new(&mem, sets[i]);
        for (size_t length = 0; length < 50000;) {
            const size_t piece = (size_t)dice_between(&d, 0, 9 + (int64_t)length / 8);
            ori_digest_add(sum, text.bytes + length, piece);
            length += piece;
            assert_int_equal(ori_digest_so_far(sum), ori_fixed_hash(text.bytes, length));
        }
        ori_digest_free(sum, &mem);
    }
    free(text.bytes);
}

static void a_pipe_is_neither_read_again_nor_followed(void **state)
{
    assert_int_equal(mkfifo("pipe", 0600), 0);
    reader *input;
    const reader_options options = {.keeps_bookmarks = true, .follows = true};
    assert_int_equal(ori_reader_open("pipe", &options, &input, NULL), ORIEL_OK);
    assert_null(ori_reader_source(input).again.resume);
    assert_false(ori_reader_source(input).is_endless);
    ori_reader_free(input);
}

static void a_resumed_file_counts_once_in_the_progress(void **state)
{
    const oriel_text text = BYTES("a\n1\n2\n");
    write_packed("in", PLAIN, text);
    taker job = {.path = "in"};
    start_taking(&job);
    assert_int_equal(take_rows(&job, 1), SOURCE_ROWS);
    reading_meter meter = {0};
    job.options.warnings.meter = &meter;
    assert_true(resume_taking(&job, RESUME_OPEN));
    assert_int_equal(take_rows(&job, INT64_MAX), SOURCE_END);
    assert_int_equal(meter.size, text.length);
    assert_int_equal(meter.read, text.length);
    free_taker(&job);
}

static void a_file_that_is_opened_for_each_read_must_stay_the_same(void **state)
{
    buffer text = make_text(&LAYOUTS[0], &(dice){1});
    write_packed("in", PLAIN, contents(&text));
    taker job = {.path = "in", .options.spares_descriptor = true};
    start_taking(&job);
    assert_int_equal(take_rows(&job, 1), SOURCE_ROWS);
    write_packed("other", PLAIN, contents(&text));
    assert_int_equal(rename("other", "in"), 0);
    assert_int_equal(take_rows(&job, INT64_MAX), SOURCE_BAD_ROW);
    assert_non_null(strstr(job.failure.message, "it was replaced while it was being read"));
    free_taker(&job);
    free(text.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(resumes_anywhere),
        IN_FOLDER(resumes_only_a_file_that_has_grown),
        IN_FOLDER(checks_a_file_that_had_ended),
        IN_FOLDER(sees_an_edit_many_blocks_back),
        IN_FOLDER(a_resumed_file_counts_once_in_the_progress),
        IN_FOLDER(a_file_that_is_opened_for_each_read_must_stay_the_same),
        cmocka_unit_test(a_digest_is_the_fixed_hash_of_all_its_pieces),
        IN_FOLDER(a_pipe_is_neither_read_again_nor_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
