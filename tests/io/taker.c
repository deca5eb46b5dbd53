#include "taker.h"

#include <assert.h>
#include <ftw.h>
#include <inttypes.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

static void note_warning(void *user, const char *message)
{
    add(user, "%s\n", message);
}

static void open_reader(taker *job, bool resumes)
{
    static const column_request column_a = {.name = "a"};
    reader_options options = job->options;
    options.keeps_bookmarks = options.defers_header = true;
    options.resumes = resumes;
    options.warnings = (listener){note_warning, &job->warnings, .meter = options.warnings.meter};
    add_run(&job->rows, 0, 0);
    add_run(&job->warnings, 0, 0);
    assert_int_equal(ori_reader_open(job->path, &options, &job->input, NULL), ORIEL_OK);
    const column_request *request = job->requests != NULL ? job->requests : &column_a;
    assert_int_equal(ori_reader_select(job->input, request, 1, &job->failure), ORIEL_OK);
    job->from = ori_reader_source(job->input);
    job->hands[0] = job->hands[1] = NULL;
    job->is_in_block = false;
    job->turn = 0;
}

void start_taking(taker *job)
{
    open_reader(job, false);
    job->place = (source_place){.mark = job->from.again.start};
    job->rows_to_pass = 0;
}

void stop_taking(taker *job)
{
    if (job->input != NULL) {
        job->preface.length = 0;
        add_bytes(&job->preface, job->from.again.preface(job->from.again.self));
    }
    ori_reader_free(job->input);
    job->input = NULL;
}

bool resume_taking(taker *job, resumption how)
{
    stop_taking(job);
    open_reader(job, true);
    job->place.preface = contents(&job->preface);
    job->rows_to_pass = job->place.rows_on_line;
    const replay *again = &job->from.again;
    if (again->resume(again->self, how, &job->place, &job->failure) != ORIEL_OK) {
        ori_reader_free(job->input);
        job->input = NULL;
    }
    return job->input != NULL;
}

static oriel_status next_chunk(taker *job, source_event *event, chunk *rows)
{
    const source *from = &job->from;
    if (!job->uses_blocks) {
        return from->next(from->self, event, rows, &job->failure);
    }
    do {
        if (!job->is_in_block) {
            job->turn = job->hands[0] == NULL ? 0 : 1 - job->turn;
            ORI_TRY(from->blocks->cut(from->self, &job->hands[job->turn], event, &(size_t){0},
                                      &job->failure));
            if (*event != SOURCE_ROWS) {
                assert(*event != SOURCE_BAD_ROW); /* only parsing finds those */
                return ORIEL_OK;
            }
        }
        ORI_TRY(from->blocks->parse(from->self, job->hands[job->turn], event, rows, &job->failure));
        job->is_in_block = *event != SOURCE_END;
    } while (!job->is_in_block);
    return ORIEL_OK;
}

static bool take_row(taker *job, const chunk *rows, size_t row)
{
    source_place *place = &job->place;
    const int64_t line = rows->lines[row];
    if (job->rows_to_pass > 0) {
        assert_true(line <= place->line);
        job->rows_to_pass -= line == place->line;
        return false;
    }
    const bool is_same_line =
        line == place->line && memcmp(rows->bookmark, &place->mark, sizeof place->mark) == 0;
    assert_true(job->from.is_endless || line >= place->line);
    *place = (source_place){place->rows + 1, *rows->bookmark, line,
                            .rows_on_line = is_same_line ? place->rows_on_line + 1 : 1};
    add(&job->rows, "%" PRId64 ":", line);
    add_bytes(&job->rows,
              rows->column_count > 0 ? ori_vector_value(rows->columns, row).text : BYTES("bad"));
    add_bytes(&job->rows, BYTES(" "));
    return true;
}

source_event take_rows(taker *job, int64_t most)
{
    while (most > 0) {
        source_event event;
        chunk rows;
        if (next_chunk(job, &event, &rows) != ORIEL_OK) {
            return SOURCE_BAD_ROW;
        }
        if (event != SOURCE_ROWS && event != SOURCE_BAD_ROW) {
            return event;
        }
        if (rows.row_count == 0) {
            assert_true(job->from.is_endless);
            job->place = (source_place){job->place.rows, .mark = *rows.bookmark};
        }
        for (size_t row = 0; row < rows.row_count && most > 0; row++) {
            most -= take_row(job, &rows, row);
        }
    }
    return SOURCE_ROWS;
}

void free_taker(taker *job)
{
    ori_reader_free(job->input);
    free(job->preface.bytes);
    free(job->rows.bytes);
    free(job->warnings.bytes);
}

int enter_new_folder(void **state)
{
    const char *parent = getenv("TMPDIR");
    buffer path = {0};
    add(&path, "%s/oriel-XXXXXX", parent != NULL ? parent : "/tmp");
    *state = path.bytes;
    return mkdtemp(path.bytes) != NULL ? chdir(path.bytes) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *where)
{
    return remove(path);
}

int leave_folder(void **state)
{
    const int outcome = chdir("/") | nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return outcome;
}

static void put(const char *path, const char *mode, oriel_text bytes)
{
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    assert_int_equal(fwrite(bytes.bytes, 1, bytes.length, file), bytes.length);
    assert_int_equal(fclose(file), 0);
}

void write_packed(const char *path, packing how, oriel_text text)
{
    if (how == GZIP) {
        gzFile file = gzopen(path, "wb1");
        assert_int_equal(gzwrite(file, text.bytes, (unsigned)text.length), text.length);
        assert_int_equal(gzclose(file), Z_OK);
        return;
    }
    buffer packed = {0};
    if (how == ZSTD) {
        add_run(&packed, 0, ZSTD_compressBound(text.length));
        packed.length = ZSTD_compress(packed.bytes, packed.length, text.bytes, text.length, 1);
    } else if (how == UTF_16) {
        add_bytes(&packed, BYTES("\xff\xfe"));
        add_run(&packed, 0, 2 * text.length);
        for (size_t i = 0; i < text.length; i++) {
            packed.bytes[2 + 2 * i] = text.bytes[i];
        }
    }
    put(path, "w", how == PLAIN ? text : contents(&packed));
    free(packed.bytes);
}

void append(const char *path, const char *text)
{
    put(path, "a", ori_text_of(text));
}
