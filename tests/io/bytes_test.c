/* Files, pipes, compression and encodings. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "support.h"

static const char *const COLUMN = "a";
static const reading LINES = {.options = {.column_names = &COLUMN, .column_name_count = 1},
                              .requests = {{.name = "a"}}};

/* Each appends a whole member or frame. With `is_whole` false it only flushes the text. */
typedef void (*compress_fn)(buffer *to, oriel_text text, bool is_whole);

static void add_gzip(buffer *to, oriel_text text, bool is_whole)
{
    z_stream stream = {0};
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    gz_header header = {.extra = (Bytef *)"extra",
                        .extra_len = 5,
                        .name = (Bytef *)"name.csv",
                        .comment = (Bytef *)"comment",
                        .hcrc = 1};
    assert_int_equal(deflateSetHeader(&stream, &header), Z_OK);
    size_t room = text.length + 1000;
    add_run(to, 0, room);
    stream.next_in = (Bytef *)text.bytes;
    stream.avail_in = (uInt)text.length;
    stream.next_out = (Bytef *)to->bytes + to->length - room;
    stream.avail_out = (uInt)room;
    assert_int_equal(deflate(&stream, is_whole ? Z_FINISH : Z_SYNC_FLUSH),
                     is_whole ? Z_STREAM_END : Z_OK);
    to->length -= stream.avail_out;
    (void)deflateEnd(&stream);
}

static void add_zstd(buffer *to, oriel_text text, bool is_whole)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    assert_false(ZSTD_isError(ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1)));
    size_t room = ZSTD_compressBound(text.length) + 100;
    add_run(to, 0, room);
    ZSTD_inBuffer in = {text.bytes, text.length, 0};
    ZSTD_outBuffer out = {to->bytes + to->length - room, room, 0};
    assert_int_equal(ZSTD_compressStream2(context, &out, &in, is_whole ? ZSTD_e_end : ZSTD_e_flush),
                     0);
    to->length -= room - out.pos;
    (void)ZSTD_freeCCtx(context);
}

static const compress_fn COMPRESSORS[] = {add_gzip, add_zstd};

static void reads_concatenated_members(void **state)
{
    for (size_t i = 0; i < ORI_COUNT(COMPRESSORS); i++) {
        buffer input = {0};
        COMPRESSORS[i](&input, BYTES("\xef\xbb\xbfone\ntw"), true);
        COMPRESSORS[i](&input, BYTES(""), true);
        COMPRESSORS[i](&input, BYTES("o\nthree"), true);
        add_run(&input, 0, COMPRESSORS[i] == add_gzip ? 10 : 0);
        check_reading(&LINES, contents(&input), "1: 'one'\n2: 'two'\n3: 'three'\n");
        free(input.bytes);
    }
}

static buffer numbered_lines(int count)
{
    buffer text = {0};
    for (int i = 0; i < count; i++) {
        add(&text, "line %d\n", i * 7919 % 100003);
    }
    return text;
}

static void reads_more_than_its_buffers_hold(void **state)
{
    buffer text = numbered_lines(60000);
    buffer expected = read_as_file(&LINES, contents(&text));
    for (size_t i = 0; i < ORI_COUNT(COMPRESSORS); i++) {
        buffer input = {0};
        COMPRESSORS[i](&input, contents(&text), true);
        buffer actual[] = {read_as_file(&LINES, contents(&input)),
                           read_in_pieces(&LINES, contents(&input), 333)};
        for (size_t j = 0; j < ORI_COUNT(actual); j++) {
            assert_same_rows(&expected, &actual[j], 0);
            free(actual[j].bytes);
        }
        free(input.bytes);
    }
    free(expected.bytes);
    free(text.bytes);
}

static void truncation_anywhere_fails_after_whole_rows(void **state)
{
    buffer text = numbered_lines(100);
    buffer whole = read_as_file(&LINES, contents(&text));
    for (size_t i = 0; i < ORI_COUNT(COMPRESSORS); i++) {
        buffer input = {0};
        COMPRESSORS[i](&input, contents(&text), true);
        size_t rows_length = 0;
        for (size_t length = 4; length < input.length; length++) {
            buffer cut = read_as_file(&LINES, (oriel_text){input.bytes, length});
            assert_contains(cut.bytes,
                            i == 0 ? "gzip data is truncated" : "zstd data is truncated");
            rows_length = (size_t)(strstr(cut.bytes, "failed: standard input:") - cut.bytes);
            assert_true(strncmp(cut.bytes, whole.bytes, rows_length) == 0);
            free(cut.bytes);
        }
        assert_int_equal(rows_length, whole.length);
        free(input.bytes);
    }
    free(whole.bytes);
    free(text.bytes);
}

static void damage_and_trailing_junk_fail(void **state)
{
    buffer text = numbered_lines(100);
    for (size_t i = 0; i < 3 * ORI_COUNT(COMPRESSORS); i++) {
        buffer input = {0};
        COMPRESSORS[i / 3](&input, contents(&text), true);
        if (i % 3 == 0) {
            add(&input, "this is not compressed data");
        } else {
            input.bytes[i % 3 == 1 ? input.length / 2 : input.length - 2] ^= 0x55;
        }
        buffer transcript = read_as_file(&LINES, contents(&input));
        assert_contains(transcript.bytes, i < 3 ? "gzip data is corrupt" : "zstd data is corrupt");
        free(transcript.bytes);
        free(input.bytes);
    }
    free(text.bytes);
}

static void the_rows_before_a_damaged_block_are_read(void **state)
{
    static const int counts[] = {1, 100, 5000, 40000};
    for (size_t i = 0; i < ORI_COUNT(counts) * ORI_COUNT(COMPRESSORS); i++) {
        buffer text = numbered_lines(counts[i / ORI_COUNT(COMPRESSORS)]);
        buffer input = {0};
        COMPRESSORS[i % ORI_COUNT(COMPRESSORS)](&input, contents(&text), false);
        add_run(&input, '\xff', 50); /* in both, a type of block that does not exist */
        buffer whole = read_as_file(&LINES, contents(&text));
        buffer damaged = read_as_file(&LINES, contents(&input));
        assert_true(damaged.length > whole.length);
        assert_memory_equal(damaged.bytes, whole.bytes, whole.length);
        assert_contains(damaged.bytes + whole.length, "data is corrupt");
        free(damaged.bytes);
        free(whole.bytes);
        free(input.bytes);
        free(text.bytes);
    }
}

/* Opens a named pipe before it has a writer, and reads `bytes` while the writer stays. */
static void check_live_pipe(oriel_text bytes, const char *expected)
{
    file_name file = make_file(BYTES(""));
    assert_int_equal(unlink(file.path) | mkfifo(file.path, 0600), 0);
    reader *input;
    assert_int_equal(ori_reader_open(file.path, &LINES.options, &input, NULL), ORIEL_OK);
    assert_int_equal(ori_reader_select(input, LINES.requests, 1, NULL), ORIEL_OK);
    source from = ori_reader_source(input);
    buffer transcript = {0};
    assert_int_equal(transcribe(from, &transcript), SOURCE_PENDING);

    int writer = open(file.path, O_WRONLY);
    assert_int_equal(write(writer, bytes.bytes, bytes.length), bytes.length);
    wait_for(from);
    for (int idle = 0; idle < 50; idle++) {
        assert_int_equal(transcribe(from, &transcript), SOURCE_PENDING);
        assert_string_equal(transcript.bytes, expected);
    }
    assert_int_equal(close(writer) | unlink(file.path), 0);
    assert_int_equal(transcribe(from, &transcript), SOURCE_END);
    ori_reader_free(input);
    free(transcript.bytes);
}

static void withholds_no_row_that_has_arrived(void **state)
{
    check_live_pipe(BYTES("x\nhalf"), "1: 'x'\n");
    check_live_pipe(BYTES("\xff\xfex\0\n\0h"), "1: 'x'\n");
    for (size_t i = 0; i < ORI_COUNT(COMPRESSORS); i++) {
        buffer input = {0};
        COMPRESSORS[i](&input, BYTES("x\ny\nhalf"), false);
        check_live_pipe(contents(&input), "1: 'x'\n2: 'y'\n");
        free(input.bytes);
    }
}

static void converts_encodings(void **state)
{
    reading how = LINES;
    const char *smile = "1: '\xc3\xa9\xf0\x9f\x98\x80'\n";
    check_reading(&how, BYTES("\xff\xfe\xe9\0\x3d\xd8\0\xde\n\0"), smile);
    check_reading(&how, BYTES("\xfe\xff\0\xe9\xd8\x3d\xde\0"), smile);
    check_reading(&how, BYTES("\xff\xfe\0\0\xe9\0\0\0\0\xf6\1\0"), smile);
    check_reading(&how, BYTES("\xef\xbb"), "1: '\xef\xbb'\n");
    check_reading(&how, BYTES("\xff\xfex\0\n\0y"),
                  "1: 'x'\nfailed: standard input:2: the text ends within a character of the "
                  "encoding 'UTF-16LE'\n");
    how.options.encoding = "latin1";
    check_reading(&how, BYTES("caf\xe9"), "1: 'caf\xc3\xa9'\n");
    check_reading(&how, BYTES("\xef\xbb\xbf\xc3\xa9"), "1: '\xc3\xa9'\n");
    how.options.encoding = "CP1258";
    check_reading(&how, BYTES("la"), "1: 'la'\n");
    how.options.encoding = "ascii";
    check_reading(
        &how, BYTES("x\ny\xe9\n"),
        "1: 'x'\nfailed: standard input:2: the text is not valid in the encoding 'ascii'\n");
    how.options.encoding = "klingon";
    check_reading(&how, BYTES(""),
                  "failed: unknown encoding 'klingon'; `iconv --list` shows the names\n");
}

static void names_a_file_that_cannot_be_read(void **state)
{
    reader *input;
    oriel_error err;
    assert_int_equal(ori_reader_open("no/such.csv", &LINES.options, &input, &err), ORIEL_ERR_IO);
    assert_string_equal(err.message, "cannot read 'no/such.csv': No such file or directory");
    assert_int_equal(ori_reader_open(".", &LINES.options, &input, &err), ORIEL_ERR_IO);
    assert_string_equal(err.message, "cannot read '.': Is a directory");
    assert_null(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_concatenated_members),
        cmocka_unit_test(reads_more_than_its_buffers_hold),
        cmocka_unit_test(truncation_anywhere_fails_after_whole_rows),
        cmocka_unit_test(damage_and_trailing_junk_fail),
        cmocka_unit_test(the_rows_before_a_damaged_block_are_read),
        cmocka_unit_test(withholds_no_row_that_has_arrived),
        cmocka_unit_test(converts_encodings),
        cmocka_unit_test(names_a_file_that_cannot_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
