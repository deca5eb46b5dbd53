/* Following a log, a step at a time. */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "taker.h"

static taker *follow(const char *first_text)
{
    static taker job;
    job = (taker){"log", .options.follows = true};
    append("log", first_text);
    start_taking(&job);
    return &job;
}

/* The rows that have come since the last call. */
static void expect(taker *job, const char *rows)
{
    const source_event event = take_rows(job, INT64_MAX);
    if (event == SOURCE_BAD_ROW) {
        fail_msg("%s", job->failure.message);
    }
    assert_int_equal(event, job->options.follows ? SOURCE_PENDING : SOURCE_END);
    add_run(&job->rows, 0, 0);
    assert_string_equal(job->rows.bytes, rows);
    job->rows.length = 0;
}

static void finish(taker *job)
{
    assert_string_equal(job->warnings.bytes, "");
    free_taker(job);
}

static void move(const char *from, const char *to)
{
    assert_int_equal(rename(from, to), 0);
}

static void copy(const char *from, const char *to, packing how)
{
    assert_int_equal(link(from, "spare"), 0);
    buffer text = take_file("spare");
    write_packed(to, how, contents(&text));
    free(text.bytes);
}

static void compress(const char *from, const char *to, packing how)
{
    copy(from, to, how);
    assert_int_equal(unlink(from), 0);
}

static void copy_and_truncate(const char *to)
{
    copy("log", to, PLAIN);
    assert_int_equal(truncate("log", 0), 0);
}

static void set_time(const char *path, time_t seconds)
{
    const struct timespec times[] = {{seconds, 0}, {seconds, 0}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static bool is_woken(const taker *job)
{
    struct pollfd watched = {.fd = job->from.descriptor(job->from.self), .events = POLLIN};
    return poll(&watched, 1, 0) == 1;
}

/* The kernel is slow to close an instance. */
static void keep_inotify_open(taker *other)
{
    *other = (taker){"other", .options.follows = true};
    append("other", "");
    start_taking(other);
}

static void waits_for_the_rest_of_a_line(void **state)
{
    taker *job = follow("a\n1\n2");
    assert_true(job->from.is_endless);
    expect(job, "2:1 ");
    append("log", "3\n\"4\n");
    assert_true(is_woken(job));
    expect(job, "3:23 ");
    assert_true(resume_taking(job, RESUME_OPEN));
    append("log", "5\"\n6");
    expect(job, "4:4\n5 ");
    move("log", "log.1");
    expect(job, "");
    append("log", "a\n7\n");
    expect(job, "6:6 2:7 ");
    finish(job);
}

static void stays_with_a_rotated_file_until_the_next_has_bytes(void **state)
{
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    move("log", "elsewhere");
    append("elsewhere", "2\n");
    expect(job, "3:2 ");
    append("log", "");
    expect(job, "");
    append("elsewhere", "3\n");
    expect(job, "4:3 ");
    append("elsewhere", "4\n");
    append("log", "5\n");
    expect(job, "5:4 1:5 ");
    finish(job);
}

static void reads_on_in_the_copy_after_a_truncation(void **state)
{
    taker *job = follow("a\n1\n2");
    expect(job, "2:1 ");
    append("log", "3\n4\n");
    copy_and_truncate("log.1");
    append("log", "5\n6\n7\n8\n9\n10\n");
    expect(job, "3:23 4:4 1:5 2:6 3:7 4:8 5:9 6:10 ");
    finish(job);
}

static void finds_a_copy_of_which_it_had_read_nothing(void **state)
{
    append("log.1", "a\nold\n");
    taker *job = follow("a\n");
    expect(job, "");
    append("log", "1\n");
    move("log.1", "log.2");
    copy_and_truncate("log.1");
    append("log", "a\n2\n");
    expect(job, "2:1 2:2 ");
    finish(job);
}

static void warns_of_a_truncation_with_no_copy(void **state)
{
    append("log.1", "a\nold\n");
    taker *job = follow("a\n1\n2");
    expect(job, "2:1 ");
    assert_int_equal(truncate("log", 0), 0);
    expect(job, "");
    append("log", "3\n");
    expect(job, "1:3 ");
    assert_string_equal(job->warnings.bytes,
                        "'log' was truncated, and no rotated file beside it "
                        "has all that had been read; rows may have been lost\n");
    free_taker(job);
}

static void does_not_repeat_a_copy_that_it_is_ahead_of(void **state)
{
    taker *job = follow("a\n1\n2\n");
    copy("log", "log.1", PLAIN);
    append("log", "3\n");
    expect(job, "2:1 3:2 4:3 ");
    write_packed("log", PLAIN, BYTES("4\n"));
    expect(job, "1:4 ");
    assert_contains(job->warnings.bytes, "rows may have been lost");
    free_taker(job);
}

static void passes_over_a_copy_whose_truncation_is_yet_to_come(void **state)
{
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    stop_taking(job);
    copy_and_truncate("log.2");
    append("log", "2\n3\n");
    copy("log", "log.1", PLAIN);
    set_time("log.2", 1);
    assert_true(resume_taking(job, RESUME_OPEN));
    expect(job, "1:2 2:3 ");
    write_packed("log", PLAIN, BYTES("4\n"));
    expect(job, "1:4 ");
    finish(job);
}

static void skips_the_hole_of_a_writer_that_does_not_append(void **state)
{
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    copy_and_truncate("log.1");
    assert_int_equal(truncate("log", 100000), 0);
    append("log", "2\n");
    expect(job, "1:2 ");
    append("log", "3\n");
    assert_true(resume_taking(job, RESUME_OPEN));
    expect(job, "2:3 ");
    finish(job);
}

static void follows_a_link_that_is_pointed_elsewhere(void **state)
{
    assert_int_equal(mkdir("days", 0700), 0);
    assert_int_equal(symlink("days/monday", "log"), 0);
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    append("days/monday", "2\n");
    append("days/tuesday", "a\n3\n");
    assert_int_equal(symlink("days/tuesday", "new"), 0);
    move("new", "log");
    expect(job, "3:2 2:3 ");

    stop_taking(job);
    append("days/tuesday", "4\n");
    move("days/tuesday", "days/tuesday.1");
    append("days/tuesday", "5\n");
    assert_true(resume_taking(job, RESUME_OPEN));
    expect(job, "3:4 1:5 ");
    finish(job);
}

static void goes_on_in_a_longer_file_that_replaces_it(void **state)
{
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    append("new", "a\n1\n2\n");
    move("new", "log");
    expect(job, "3:2 ");
    finish(job);
}

static void refuses_a_changed_header(void **state)
{
    static const char *const headers[] = {"b,a\n", "a,b,c\n", "a,c\n", "a\n"};
    for (size_t i = 0; i < ORI_COUNT(headers); i++) {
        taker *job = follow("a,b\n1,2\n");
        expect(job, "2:1 ");
        assert_int_equal(unlink("log"), 0);
        append("log", "\n\"a\",\"b\"\r\n3,4\n");
        expect(job, "3:3 ");
        assert_int_equal(unlink("log"), 0);
        append("log", headers[i]);
        assert_int_equal(take_rows(job, 1), SOURCE_BAD_ROW);
        assert_contains(job->failure.message, "log:1: the header has changed from 'a,b' to");
        assert_int_equal(unlink("log"), 0);
        finish(job);
    }
}

static void binds_the_columns_when_the_header_comes(void **state)
{
    taker *job = follow("");
    input_header header;
    assert_int_equal(ori_reader_header(job->input, &header, NULL), ORIEL_OK);
    assert_int_equal(header.name_count, 0);
    append("log", "b,");
    expect(job, "");
    append("log", "a\n1,2\n");
    expect(job, "2:2 ");
    assert_int_equal(ori_reader_header(job->input, &header, NULL), ORIEL_OK);
    assert_int_equal(header.name_count, 2);
    assert_true(ori_text_equals(header.line, BYTES("b,a")));
    finish(job);

    assert_int_equal(unlink("log"), 0);
    job = follow("");
    append("log", "b,c\n1,2\n");
    assert_int_equal(take_rows(job, 1), SOURCE_BAD_ROW);
    assert_string_equal(job->failure.message, "log: there is no column 'a'");
    finish(job);
}

static void catches_up_in_the_order_of_each_way_of_naming(void **state)
{
    static const char *const namings[][4] = {
        {"log.11.zst", "log.10.gz", "log.9.gz", "log.8"},
        {"log.8", "log.9", "log.10", "log.11"},
        {"log-20251231.gz", "log-20260101", "log-20260102.zst", "log-20260103"},
        {"log.2026-01-01_9", "log.2026-01-01_10", "log.2026-01-02", "log.2026-01-02_1"},
    };
    for (size_t i = 0; i < 2 * ORI_COUNT(namings); i++) {
        const char *const *names = namings[i / 2];
        append(names[0], "a\nold\n");
        taker *job = follow("a\n1\n");
        expect(job, "2:1 ");
        append("log", "2\n");
        move("log", "ours");
        copy("ours", names[1], strstr(names[1], ".gz") != NULL ? GZIP : PLAIN);
        write_packed(names[2], strstr(names[2], ".zst") != NULL ? ZSTD : PLAIN, BYTES("a\n3\n"));
        append(names[3], "4");
        append("log", "a\n5\n");
        append("log.bak", "a\nno\n");
        append("log2", "a\nno\n");
        for (time_t file = 0; file < 4; file++) {
            set_time(names[file], 1 + file);
        }
        assert_true(i % 2 == 0 || resume_taking(job, RESUME_OPEN));
        expect(job, "3:2 2:3 1:4 2:5 ");
        finish(job);
        assert_int_equal(unlink(names[0]) | unlink(names[1]) | unlink(names[2]) | unlink(names[3]) |
                             unlink("log") | unlink("ours"),
                         0);
    }
}

static void needs_no_old_file_after_a_switch(void **state)
{
    taker *job = follow("b,a\n0,1\n");
    expect(job, "2:1 ");
    move("log", "log.1");
    append("log", "0,");
    expect(job, "");
    stop_taking(job);
    assert_int_equal(unlink("log.1"), 0);
    append("log", "2\n");
    assert_true(resume_taking(job, RESUME_OPEN));
    expect(job, "1:2 ");
    finish(job);
}

static void refuses_to_resume_if_its_file_is_gone(void **state)
{
    taker *job = follow("a\n1\n");
    expect(job, "2:1 ");
    write_packed("log", PLAIN, BYTES("a\n3\n"));
    append("log.1", "a\n2\n");
    assert_false(resume_taking(job, RESUME_OPEN));
    assert_contains(job->failure.message, "the file that was being read is gone");
    finish(job);
}

static void resumes_with_or_without_following(void **state)
{
    append("log", "a\n1\n");
    taker job = {.path = "log"};
    start_taking(&job);
    expect(&job, "2:1 ");
    append("log", "2\n");
    move("log", "log.1");
    job.options.follows = true;
    assert_true(resume_taking(&job, RESUME_OPEN));
    expect(&job, "3:2 ");
    append("log.1", "3\n");
    append("log", "a\n4");
    job.options.follows = false;
    assert_true(resume_taking(&job, RESUME_OPEN));
    expect(&job, "4:3 6:4 ");
    assert_true(resume_taking(&job, RESUME_ENDED));
    finish(&job);
}

/* The timer may fire once at any moment, so a thing must wake it twice to count. */
static bool is_woken_by(taker *job, const char *written)
{
    int wakings = 0;
    for (int attempt = 0; attempt < 3; attempt++) {
        expect(job, "");
        append(written, "\n");
        wakings += is_woken(job);
    }
    return wakings == 3;
}

static void shares_one_inotify_and_wakes_only_for_news(void **state)
{
    enum {
        MANY = 200 /* a user may usually have 128 instances */
    };
    static taker others[MANY];
    append("other", "a\n");
    append("results", "");
    for (size_t i = 0; i < MANY; i++) {
        others[i] = (taker){"other", .options.follows = true};
        start_taking(&others[i]);
        expect(&others[i], "");
    }
    taker *job = follow("a\n");
    assert_true(is_woken_by(job, "log"));
    assert_false(is_woken_by(job, "results"));
    append("other", "1\n");
    expect(job, "");
    for (size_t i = 0; i < MANY; i++) {
        assert_true(is_woken(&others[i]));
        expect(&others[i], "2:1 ");
        finish(&others[i]);
    }
    assert_true(is_woken_by(job, "log"));
    finish(job);
}

/* ---- In the middle of a read ---- */

typedef enum interruption {
    TRUNCATION_AFTER_COPY,
    COPY_AND_TRUNCATION,
    RENAMING,
    INTERRUPTION_COUNT,
} interruption;

static interruption awaited;
static int reads_until_it; /* 0 once it has happened */

static void interrupt(void)
{
    reads_until_it = 0;
    if (awaited == COPY_AND_TRUNCATION) {
        copy("log", "log.1", PLAIN);
    } else if (awaited == RENAMING) {
        move("log", "log.1");
    }
    write_packed("log", PLAIN, BYTES("a\n3\n"));
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
ssize_t __real_pread(int descriptor, void *out, size_t length, off_t offset);
ssize_t __wrap_pread(int descriptor, void *out, size_t length, off_t offset);

ssize_t __wrap_pread(int descriptor, void *out, size_t length, off_t offset)
{
    if (reads_until_it > 0 && --reads_until_it == 0) {
        interrupt();
    }
    return __real_pread(descriptor, out, length, offset);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Returns whether it came to that many reads. */
static bool interrupt_at(int reads, size_t length_read, bool resumes)
{
    static const char text[] = "a\n1\n2\n";
    write_packed("log", PLAIN, (oriel_text){text, length_read});
    taker *job = follow("");
    assert_int_equal(take_rows(job, INT64_MAX), SOURCE_PENDING);
    append("log", text + length_read);
    if (awaited == TRUNCATION_AFTER_COPY) {
        copy("log", "log.1", PLAIN);
    }
    reads_until_it = reads;
    assert_true(!resumes || resume_taking(job, RESUME_OPEN));
    assert_int_equal(take_rows(job, INT64_MAX), SOURCE_PENDING);
    const bool has_happened = reads_until_it == 0;
    if (!has_happened) {
        interrupt();
    }
    expect(job, "2:1 3:2 2:3 ");
    finish(job);
    assert_int_equal(unlink("log.1"), 0);
    return has_happened;
}

static void may_be_rotated_before_any_read(void **state)
{
    taker other;
    keep_inotify_open(&other);
    for (awaited = 0; awaited < INTERRUPTION_COUNT; awaited++) {
        for (size_t kind = 0; kind < 6; kind++) {
            int reads = 1;
            while (interrupt_at(reads, kind / 2 * 2, kind % 2 == 1)) {
                reads++;
            }
            assert_true(reads > 2);
        }
    }
    finish(&other);
}

/* ---- Anything, in any order ---- */

typedef struct rotator {
    dice d;
    bool copies;
    bool has_headers;
    int rotation_count;
    int row_count;
    int line;
    buffer expected;
} rotator;

static buffer rotated_name(int number, bool is_compressed)
{
    buffer name = {0};
    add(&name, "log.%d%s", number, is_compressed ? ".gz" : "");
    return name;
}

/* As logrotate, with delaycompress or by chance without. */
static void rotate(rotator *log)
{
    for (int number = log->rotation_count++; number > 0; number--) {
        buffer plain = rotated_name(number, false);
        buffer packed = rotated_name(number, true);
        buffer next = rotated_name(number + 1, true);
        if (access(plain.bytes, F_OK) == 0) {
            compress(plain.bytes, packed.bytes, GZIP);
        }
        move(packed.bytes, next.bytes);
        free(plain.bytes);
        free(packed.bytes);
        free(next.bytes);
    }
    if (log->copies) {
        copy_and_truncate("log.1");
    } else {
        move("log", "log.1");
        append("log", "");
    }
    if (dice_chance(&log->d, 30)) {
        compress("log.1", "log.1.gz", GZIP);
    }
    log->line = 0;
}

static void write_line(rotator *log)
{
    char text[32] = "a\n";
    if (log->line++ > 0 || !log->has_headers) {
        (void)snprintf(text, sizeof text, "%d\n", ++log->row_count);
        add(&log->expected, "%d:%d ", log->line, log->row_count);
    }
    append("log", text);
}

static void loses_and_repeats_nothing(void **state)
{
    taker other;
    keep_inotify_open(&other);
    for (uint64_t seed = 0; seed < 48; seed++) {
        buffer folder = {0};
        add(&folder, "%s/%" PRIu64, (const char *)*state, seed);
        assert_int_equal(mkdir(folder.bytes, 0700) | chdir(folder.bytes), 0);
        rotator log = {{seed}, seed % 2 == 0, seed % 4 < 2, .line = 1};
        taker *job = follow("a\n");
        job->uses_blocks = seed % 8 < 4;
        for (int step = 0; step < 50; step++) {
            const int64_t choice = dice_between(&log.d, 0, 9);
            if (choice < 4) {
                write_line(&log);
            } else if (choice < 6) {
                rotate(&log);
            } else if (choice < 8) {
                assert_int_equal(take_rows(job, INT64_MAX), SOURCE_PENDING);
            } else {
                assert_int_not_equal(take_rows(job, 9 - choice), SOURCE_BAD_ROW);
                assert_true(resume_taking(job, RESUME_OPEN));
            }
        }
        assert_int_equal(take_rows(job, INT64_MAX), SOURCE_PENDING);
        assert_same_rows(&log.expected, &job->rows, seed);
        finish(job);
        free(log.expected.bytes);
        free(folder.bytes);
    }
    finish(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(waits_for_the_rest_of_a_line),
        IN_FOLDER(stays_with_a_rotated_file_until_the_next_has_bytes),
        IN_FOLDER(reads_on_in_the_copy_after_a_truncation),
        IN_FOLDER(finds_a_copy_of_which_it_had_read_nothing),
        IN_FOLDER(warns_of_a_truncation_with_no_copy),
        IN_FOLDER(does_not_repeat_a_copy_that_it_is_ahead_of),
        IN_FOLDER(passes_over_a_copy_whose_truncation_is_yet_to_come),
        IN_FOLDER(skips_the_hole_of_a_writer_that_does_not_append),
        IN_FOLDER(follows_a_link_that_is_pointed_elsewhere),
        IN_FOLDER(goes_on_in_a_longer_file_that_replaces_it),
        IN_FOLDER(refuses_a_changed_header),
        IN_FOLDER(binds_the_columns_when_the_header_comes),
        IN_FOLDER(catches_up_in_the_order_of_each_way_of_naming),
        IN_FOLDER(needs_no_old_file_after_a_switch),
        IN_FOLDER(refuses_to_resume_if_its_file_is_gone),
        IN_FOLDER(resumes_with_or_without_following),
        IN_FOLDER(shares_one_inotify_and_wakes_only_for_news),
        IN_FOLDER(may_be_rotated_before_any_read),
        IN_FOLDER(loses_and_repeats_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
