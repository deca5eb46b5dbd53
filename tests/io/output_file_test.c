#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "io/output_file.h"
#include "support.h"

/* Makes the descriptor standard output for as long as it takes to open that, and closes it. */
static output_file *open_descriptor(int descriptor)
{
    int usual = dup(STDOUT_FILENO);
    int moved = dup2(descriptor, STDOUT_FILENO);
    output_file *file;
    oriel_status status = ori_output_file_open("-", &file, NULL);
    assert_int_equal(dup2(usual, STDOUT_FILENO), moved);
    assert_int_equal(close(usual) | close(descriptor), 0);
    assert_int_equal(status, ORIEL_OK);
    return file;
}

static void names_a_file_that_cannot_be_made(void **state)
{
    output_file *file;
    oriel_error err;
    assert_int_equal(ori_output_file_open("no/such.csv", &file, &err), ORIEL_ERR_IO);
    assert_string_equal(err.message, "cannot write to 'no/such.csv': No such file or directory");
    assert_null(file);
}

static void keeps_reporting_a_full_disk(void **state)
{
    output_file *file;
    oriel_error err;
    assert_int_equal(ori_output_file_open("/dev/full", &file, NULL), ORIEL_OK);
    assert_int_equal(ori_output_file_write_line(file, BYTES("x"), NULL), ORIEL_OK);
    assert_int_equal(ori_output_file_flush(file, NULL), ORIEL_ERR_IO);
    assert_int_equal(ori_output_file_write(file, BYTES("y"), NULL), ORIEL_ERR_IO);
    assert_int_equal(ori_output_file_close(file, &err), ORIEL_ERR_IO);
    assert_string_equal(err.message, "cannot write to '/dev/full': No space left on device");
    ori_output_file_free(file);
}

static void names_a_closed_pipe(void **state)
{
    assert_true(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    output_file *file = open_descriptor(ends[1]);
    assert_false(ori_output_file_is_terminal(file));
    assert_int_equal(close(ends[0]), 0);
    oriel_error err;
    assert_int_equal(ori_output_file_write(file, BYTES("x"), NULL), ORIEL_OK);
    assert_int_equal(ori_output_file_close(file, &err), ORIEL_ERR_IO);
    assert_string_equal(err.message, "cannot write to standard output: Broken pipe");
    ori_output_file_free(file);
}

typedef struct drain {
    int descriptor;
    pthread_t writer;
    buffer received;
} drain;

static void ignore_signal(int number)
{
    (void)number;
}

static void *drain_and_interrupt(void *self)
{
    drain *job = self;
    char piece[1000];
    for (ssize_t length; (length = read(job->descriptor, piece, sizeof piece)) > 0;) {
        add_bytes(&job->received, (oriel_text){piece, (size_t)length});
        (void)pthread_kill(job->writer, SIGUSR1);
    }
    return NULL;
}

static void check_slow_pipe(int flags)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[1], F_SETFL, flags), 0);
    output_file *file = open_descriptor(ends[1]);
    drain job = {.descriptor = ends[0], .writer = pthread_self()};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, drain_and_interrupt, &job), 0);
    dice d = {1};
    buffer sent = {0};
    for (int i = 0; i < 200; i++) {
        size_t length = (size_t)dice_between(&d, 0, dice_chance(&d, 10) ? 200000 : 5000);
        add_run(&sent, (char)i, length);
        oriel_text piece = {sent.bytes + sent.length - length, length};
        assert_int_equal(ori_output_file_write(file, piece, NULL), ORIEL_OK);
    }
    assert_int_equal(ori_output_file_close(file, NULL), ORIEL_OK);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(ori_text_equals(contents(&job.received), contents(&sent)));
    assert_int_equal(close(ends[0]), 0);
    ori_output_file_free(file);
    free(job.received.bytes);
    free(sent.bytes);
}

static void loses_nothing_to_signals_or_a_full_pipe(void **state)
{
    assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL), 0);
    check_slow_pipe(0);
    check_slow_pipe(O_NONBLOCK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_a_file_that_cannot_be_made),
        cmocka_unit_test(keeps_reporting_a_full_disk),
        cmocka_unit_test(names_a_closed_pipe),
        cmocka_unit_test(loses_nothing_to_signals_or_a_full_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
