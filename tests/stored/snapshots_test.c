/* What releases have saved half way goes on as a run that never stopped. See README.md. */
#include <glob.h>
#include <stdio.h>

#include "kinds.h"
#include "support/test.h"

typedef struct run {
    const kind *of; /* NULL for the job */
    int64_t row_count;
    oriel_window *window;
    oriel_job *job;
    oriel_stream *sources[2];
    int64_t now_ms;
    uint64_t digest;
} run;

static oriel_error err;

#define succeed(call)                    \
    do {                                 \
        if ((call) != ORIEL_OK) {        \
            fail_msg("%s", err.message); \
        }                                \
    } while (0)

static void digest_bytes(run *r, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        r->digest = (r->digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    }
}

static oriel_status digest_results(void *user, const oriel_batch *results)
{
    for (size_t row = 0; row < results->row_count; row++) {
        for (size_t column = 0; column < results->column_count; column++) {
            const oriel_value value = oriel_batch_value(results, column, row);
            digest_bytes(user, &value.type, sizeof value.type);
            if (value.type == ORIEL_TEXT) {
                digest_bytes(user, value.text.bytes, value.text.length);
            } else if (value.type != ORIEL_NULL) {
                digest_bytes(user, &value.integer, sizeof value.integer);
            }
        }
    }
    return ORIEL_OK;
}

static int64_t read_clock(void *user)
{
    return ((const run *)user)->now_ms;
}

/* `saved` may be NULL. */
static void start(run *r, const kind *of, const oriel_text *saved)
{
    *r = (run){of, of != NULL && strcmp(of->name, "large-sketch") == 0 ? 20000 : 600};
    if (of == NULL) {
        r->job = oriel_job_new(
            &(oriel_job_options){sizeof(oriel_job_options), .clock = read_clock, .user = r});
        oriel_stream_sink(build_job(r->job, r->sources),
                          &(oriel_sink_ops){sizeof(oriel_sink_ops), digest_results}, r);
        succeed(saved == NULL ? oriel_job_start(r->job, &err)
                              : oriel_job_restore(r->job, saved->bytes, saved->length, &err));
        return;
    }
    oriel_spec *spec = spec_of(of);
    const oriel_window_sink sink = {sizeof sink, r, digest_results};
    succeed(saved == NULL ? oriel_window_new(spec, &sink, &r->window, &err)
                          : oriel_window_restore(spec, &sink, saved, 1, &r->window, &err));
    oriel_spec_free(spec);
}

static void push_rows(run *r, int64_t first, int64_t end)
{
    for (int64_t i = first; i < end; i++) {
        oriel_value row[COLUMN_COUNT];
        r->now_ms = make_row(i, row);
        if (r->job != NULL) {
            succeed(oriel_source_push_row(r->sources[i % 3 == 2], i % 3 == 1, row, &err));
            continue;
        }
        succeed(oriel_window_advance_clock(r->window, r->now_ms, &err));
        succeed(oriel_window_push_row(r->window, row, &err));
        succeed(oriel_window_advance_watermark(r->window, r->now_ms - 100, &err));
    }
}

/* Returns the digest of what the second half gives. */
static uint64_t finish(run *r)
{
    r->digest = 0;
    push_rows(r, r->row_count / 2, r->row_count);
    succeed(r->job != NULL ? oriel_job_run(r->job, &err)
                           : oriel_window_advance_watermark(r->window, ORIEL_TIME_MAX, &err));
    oriel_job_free(r->job);
    oriel_window_free(r->window);
    return r->digest;
}

/* ---- Recording ---- */

static oriel_status write_bytes(void *file, const void *bytes, size_t length)
{
    return fwrite(bytes, 1, length, file) == length ? ORIEL_OK : ORIEL_ERR_IO;
}

static oriel_status write_section(void *file, uint32_t group, const void *bytes, size_t length)
{
    return write_bytes(file, bytes, length);
}

static void record(const char *folder, const kind *of)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, of != NULL ? of->name : "job");
    FILE *file = fopen(path, "wbx");
    assert_non_null(file);
    run r;
    start(&r, of, NULL);
    push_rows(&r, 0, r.row_count / 2);
    succeed(of == NULL ? oriel_job_snapshot(r.job, write_bytes, file, &err)
                       : oriel_window_snapshot(r.window, write_section, file, &err));
    assert_int_equal(fclose(file), 0);
    (void)finish(&r);
}

/* ---- Checking ---- */

static void check_file(const char *path, const kind *of)
{
    static char bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const oriel_text saved = {bytes, fread(bytes, 1, sizeof bytes, file)};
    assert_int_equal(fclose(file), 0);

    run r;
    start(&r, of, NULL);
    push_rows(&r, 0, r.row_count / 2);
    const uint64_t unbroken = finish(&r);
    start(&r, of, NULL);
    if (finish(&r) == unbroken) {
        fail_msg("the results do not depend on %s", path);
    }
    start(&r, of, &saved);
    if (finish(&r) != unbroken) {
        fail_msg("%s goes on with other results", path);
    }
}

static void check(const kind *of)
{
    char pattern[4096];
    (void)snprintf(pattern, sizeof pattern, RELEASES "/*/%s", of != NULL ? of->name : "job");
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check_file(found.gl_pathv[i], of);
    }
    globfree(&found);
}

static void operators_go_on(void **state)
{
    for (const kind *one = kinds; one->name != NULL; one++) {
        check(one);
    }
}

static void a_job_goes_on(void **state)
{
    check(NULL);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "record") == 0) {
        for (const kind *one = kinds; one->name != NULL; one++) {
            record(argv[2], one);
        }
        record(argv[2], NULL);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_go_on),
        cmocka_unit_test(a_job_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
