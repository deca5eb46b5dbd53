#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    SLACK = 128 /* of zeros, so that a buffer's bytes can go to the scanners */
};

static char *extend(buffer *to, size_t length)
{
    if (to->length + length + SLACK > to->capacity) {
        to->capacity = 2 * (to->length + SLACK) + length;
        to->bytes = realloc(to->bytes, to->capacity);
    }
    if (to->bytes == NULL) {
        abort();
    }
    to->length += length;
    memset(to->bytes + to->length, 0, SLACK);
    return to->bytes + to->length - length;
}

void add_bytes(buffer *to, oriel_text bytes)
{
    memcpy(extend(to, bytes.length), bytes.bytes, bytes.length);
}

void add(buffer *to, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof text - 1);
    add_bytes(to, (oriel_text){text, (size_t)length});
}

void add_run(buffer *to, char byte, size_t count)
{
    memset(extend(to, count), byte, count);
}

file_name make_file(oriel_text bytes)
{
    file_name file;
    const char *folder = getenv("TMPDIR");
    (void)snprintf(file.path, sizeof file.path, "%s/oriel-XXXXXX",
                   folder != NULL ? folder : "/tmp");
    int descriptor = mkstemp(file.path);
    assert_int_equal(write(descriptor, bytes.bytes, bytes.length), bytes.length);
    assert_int_equal(close(descriptor), 0);
    return file;
}

buffer take_file(const char *path)
{
    buffer all = {0};
    add_run(&all, 0, 0);
    int descriptor = open(path, O_RDONLY);
    char piece[4096];
    for (ssize_t length; (length = read(descriptor, piece, sizeof piece)) > 0;) {
        add_bytes(&all, (oriel_text){piece, (size_t)length});
    }
    assert_int_equal(close(descriptor), 0);
    assert_int_equal(unlink(path), 0);
    return all;
}

void transcribe_value(buffer *to, oriel_value value)
{
    if (value.type == ORIEL_TEXT) {
        add(to, " '");
        add_bytes(to, value.text);
        add(to, "'");
    } else if (value.type == ORIEL_INT64) {
        add(to, " %" PRId64, value.integer);
    } else if (value.type == ORIEL_DOUBLE) {
        add(to, " %.17gd", value.real);
    } else {
        add(to, " null");
    }
}

/* Under a sanitizer, this fails if the padding is not there. */
static void touch_padding(const vector *column, size_t row)
{
    if (column->storage == ORIEL_TEXT && column->padded) {
        assert_true(!ori_vector_is_null(column, row) || column->texts[row].length == 0);
        (void)*(const volatile char *)&column->texts[row].bytes[TEXT_PADDING - 1];
    }
}

static void transcribe_row(buffer *to, const chunk *rows, size_t row, const char *refusal)
{
    add(to, "%" PRId64 ":%s", rows->lines[row], refusal != NULL ? " bad" : "");
    for (size_t i = 0; i < rows->column_count; i++) {
        touch_padding(&rows->columns[i], row);
        transcribe_value(to, ori_vector_value(&rows->columns[i], row));
    }
    if (rows->raw_rows != NULL) {
        add(to, " <");
        add_bytes(to, rows->raw_rows[row]);
        add(to, ">");
    }
    add(to, "%s%s\n", refusal != NULL ? " " : "", refusal != NULL ? refusal : "");
}

void wait_for(source from)
{
    struct pollfd watched = {.fd = from.descriptor(from.self), .events = POLLIN};
    assert_true(poll(&watched, 1, -1) == 1 || errno == EINTR);
}

source_event transcribe(source from, buffer *to)
{
    add_run(to, 0, 0);
    for (;;) {
        source_event event;
        chunk rows;
        oriel_error err;
        if (from.next(from.self, &event, &rows, &err) != ORIEL_OK) {
            add(to, "failed: %s\n", err.message);
            return SOURCE_END;
        }
        if (event == SOURCE_PENDING || event == SOURCE_END) {
            return event;
        }
        assert_in_range(rows.row_count, 1, CHUNK_ROWS);
        for (size_t row = 0; row < rows.row_count; row++) {
            transcribe_row(to, &rows, row, event == SOURCE_BAD_ROW ? err.message : NULL);
        }
    }
}

/* Makes the descriptor standard input for as long as the reader takes to open it, and closes it. */
static buffer read_descriptor(const reading *how, int descriptor)
{
    int usual = dup(STDIN_FILENO);
    assert_int_equal(dup2(descriptor, STDIN_FILENO), STDIN_FILENO);
    reader *input;
    oriel_error err;
    oriel_status status = ori_reader_open("-", &how->options, &input, &err);
    assert_int_equal(dup2(usual, STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(close(usual) | close(descriptor), 0);

    size_t count = 0;
    while (count < ORI_COUNT(how->requests) && how->requests[count].name != NULL) {
        count++;
    }
    buffer transcript = {0};
    if (status == ORIEL_OK && ori_reader_select(input, how->requests, count, &err) == ORIEL_OK) {
        source from = ori_reader_source(input);
        while (transcribe(from, &transcript) == SOURCE_PENDING) {
            wait_for(from);
        }
    } else {
        add(&transcript, "failed: %s\n", err.message);
    }
    ori_reader_free(input);
    return transcript;
}

buffer read_as_file(const reading *how, oriel_text input)
{
    file_name file = make_file(input);
    int descriptor = open(file.path, O_RDONLY);
    assert_int_equal(unlink(file.path), 0);
    return read_descriptor(how, descriptor);
}

typedef struct feeder {
    int descriptor;
    oriel_text rest;
    size_t piece;
} feeder;

static void *feed(void *self)
{
    feeder *job = self;
    while (job->rest.length > 0) {
        size_t length = ori_min_size(job->piece, job->rest.length);
        if (send(job->descriptor, job->rest.bytes, length, MSG_NOSIGNAL) >= 0) {
            job->rest = (oriel_text){job->rest.bytes + length, job->rest.length - length};
        } else if (errno != EINTR) {
            break;
        }
    }
    (void)close(job->descriptor);
    return NULL;
}

/* Unlike a pipe, this kind of socket gives each write to a read of its own. */
buffer read_in_pieces(const reading *how, oriel_text input, size_t piece)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    feeder job = {ends[1], input, piece};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, feed, &job), 0);
    buffer transcript = read_descriptor(how, ends[0]);
    assert_int_equal(pthread_join(thread, NULL), 0);
    return transcript;
}

void check_reading(const reading *how, oriel_text input, const char *expected)
{
    static const size_t pieces[] = {0, 1, 2, 7};
    for (size_t i = 0; i < ORI_COUNT(pieces); i++) {
        buffer actual = i == 0 ? read_as_file(how, input) : read_in_pieces(how, input, pieces[i]);
        assert_string_equal(actual.bytes, expected);
        free(actual.bytes);
    }
}

void assert_same_rows(const buffer *expected, const buffer *actual, uint64_t seed)
{
    oriel_text want = contents(expected);
    oriel_text got = contents(actual);
    size_t i = 0;
    size_t j = 0;
    for (; i < want.length && j < got.length; i++, j++) {
        if (i > 0 && want.bytes[i - 1] == '>' && want.bytes[i] == '\n' && got.bytes[j] == ' ') {
            j += strcspn(got.bytes + j, "\n");
        }
        if (want.bytes[i] != got.bytes[j]) {
            break;
        }
    }
    if (i < want.length || j < got.length) {
        size_t back = ori_min_size(i, 150);
        fail_msg("seed %" PRIu64 ": expected\n%.300s\nbut got\n%.300s", seed, want.bytes + i - back,
                 got.bytes + j - back);
    }
}
