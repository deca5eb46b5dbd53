#include "base/hash.h"
#include "stored/kinds.h"
#include "target.h"

enum {
    LENGTH_AT = 16,
    LEAST_SECTION = 32,
};

/* Otherwise nearly every change would be refused unread. */
static void mend_checksums(buffer *sections)
{
    for (size_t at = 0; sections->length - at >= LEAST_SECTION;) {
        char *section = sections->bytes + at;
        const uint64_t length = ori_load64(section + LENGTH_AT);
        if (length < LEAST_SECTION || length > sections->length - at) {
            return;
        }
        ori_store64(section + length - 8, ori_fixed_hash(section, length - 8));
        at += length;
    }
}

static oriel_status keep_bytes(void *to, const void *bytes, size_t length)
{
    add_bytes(to, (oriel_text){bytes, length});
    return ORIEL_OK;
}

static oriel_status keep_section(void *to, uint32_t group, const void *bytes, size_t length)
{
    return keep_bytes(to, bytes, length);
}

/* Timers may be due for ever, which only a sink can stop. */
static oriel_status take_some_results(void *count, const oriel_batch *results)
{
    return (*(size_t *)count += results->row_count) < 10000 ? ORIEL_OK : ORIEL_ERR_CALLBACK;
}

static int64_t read_clock(void *user)
{
    return 3000;
}

/* Each of these restores, saves in `again` and goes on. False if the restore is refused. */
static bool try_operator(const kind *of, oriel_text saved, buffer *again)
{
    size_t count = 0;
    oriel_spec *spec = spec_of(of);
    oriel_window *window;
    const oriel_status status = oriel_window_restore(
        spec, &(oriel_window_sink){sizeof(oriel_window_sink), &count, take_some_results}, &saved, 1,
        &window, NULL);
    oriel_spec_free(spec);
    if (status != ORIEL_OK) {
        assert_true(status == ORIEL_ERR_SNAPSHOT || status == ORIEL_ERR_CALLBACK);
        return false;
    }
    assert_int_equal(oriel_window_snapshot(window, keep_section, again, NULL), ORIEL_OK);
    for (int64_t i = 290; i < 400; i += 3) {
        oriel_value row[COLUMN_COUNT];
        const int64_t now_ms = make_row(i, row);
        (void)oriel_window_advance_clock(window, now_ms, NULL);
        (void)oriel_window_push_row(window, row, NULL);
        (void)oriel_window_advance_watermark(window, now_ms - 100, NULL);
    }
    (void)oriel_window_advance_watermark(window, ORIEL_TIME_MAX, NULL);
    oriel_window_free(window);
    return true;
}

static bool try_job(oriel_text saved, buffer *again)
{
    size_t count = 0;
    oriel_job *job =
        oriel_job_new(&(oriel_job_options){sizeof(oriel_job_options), .clock = read_clock});
    oriel_stream *sources[2];
    oriel_stream_sink(build_job(job, sources),
                      &(oriel_sink_ops){sizeof(oriel_sink_ops), take_some_results}, &count);
    const bool is_restored = oriel_job_restore(job, saved.bytes, saved.length, NULL) == ORIEL_OK;
    if (is_restored) {
        assert_int_equal(oriel_job_snapshot(job, keep_bytes, again, NULL), ORIEL_OK);
        for (int64_t i = 290; i < 400; i += 4) {
            oriel_value row[COLUMN_COUNT];
            (void)make_row(i, row);
            (void)oriel_source_push_row(sources[i % 3 == 2], i % 3 == 1, row, NULL);
        }
        (void)oriel_job_run(job, NULL);
    }
    oriel_job_free(job);
    return is_restored;
}

static bool try(const kind *of, const buffer *saved, buffer *again)
{
    return of->name != NULL ? try_operator(of, contents(saved), again)
                            : try_job(contents(saved), again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    oriel_text input = {(const char *)bytes, length};
    const kind *of = kinds;
    for (unsigned left = take_choice(&input); left > 0 && of->name != NULL; left--) {
        of++;
    }
    buffer saved[3] = {0};
    add_bytes(&saved[0], input);
    mend_checksums(&saved[0]);
    if (try(of, &saved[0], &saved[1])) {
        assert_true(try(of, &saved[1], &saved[2]));
        assert_true(ori_text_equals(contents(&saved[1]), contents(&saved[2])));
    }
    for (size_t i = 0; i < ORI_COUNT(saved); i++) {
        free(saved[i].bytes);
    }
    return 0;
}
