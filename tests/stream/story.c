#include "stream/story.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct mailbox {
    oriel_stream *source;
    size_t partition;
    oriel_batch batch; /* for the next pull */
    oriel_supply supply;
    char key[16];
    oriel_value row[COLUMN_COUNT];
    oriel_column columns[COLUMN_COUNT];
    oriel_watermark mark;
} mailbox;

static rig r;
static mailbox boxes[4];
static size_t box_count;
static bool is_pulled;

static oriel_status empty_box(void *user, size_t partition, oriel_batch *batch,
                              oriel_supply *supply)
{
    mailbox *box = (mailbox *)user + partition;
    *batch = box->batch;
    *supply = box->supply;
    box->batch = (oriel_batch){.size = sizeof(oriel_batch)};
    box->supply = ORIEL_SUPPLY_WAIT;
    return ORIEL_OK;
}

/* A job that is stepped never waits on it. With one, it plans no polling. */
static int some_descriptor(void *user, size_t partition)
{
    return 0;
}

oriel_stream *story_source(oriel_source described)
{
    if (is_pulled) {
        described.pull = empty_box;
        described.descriptor = some_descriptor;
        described.user = &boxes[box_count];
    }
    oriel_stream *made = oriel_job_source(r.job, &described);
    for (size_t i = 0; i < described.partition_count; i++) {
        boxes[box_count++] = (mailbox){made, i, {sizeof(oriel_batch)}, ORIEL_SUPPLY_WAIT};
    }
    return made;
}

static void fill_box(mailbox *box, const char *step)
{
    int length = 0;
    assert_int_equal(sscanf(step, " %15[a-z]%n", box->key, &length), 1);
    char *rest;
    const int64_t time_ms = strtoll(step + length, &rest, 10);
    if (strcmp(box->key, "idle") == 0) {
        box->supply = ORIEL_SUPPLY_IDLE;
    } else if (strcmp(box->key, "end") == 0) {
        box->supply = ORIEL_SUPPLY_END;
    } else if (strcmp(box->key, "watermark") == 0) {
        box->mark.time_ms = time_ms;
        box->batch = (oriel_batch){sizeof(oriel_batch), 0, NULL, 0, &box->mark, 1};
    } else {
        box->row[KEY] = oriel_text_value(box->key, strlen(box->key));
        box->row[TIME] = oriel_int64_value(time_ms);
        box->row[VALUE] = oriel_int64_value(strtoll(rest, NULL, 10));
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            box->columns[i] = (oriel_column){&box->row[i], ORIEL_LAYOUT_VALUE};
        }
        box->batch = (oriel_batch){sizeof(oriel_batch), 1, box->columns, COLUMN_COUNT};
    }
}

static oriel_status push_box(mailbox *box)
{
    oriel_batch batch;
    oriel_supply supply;
    (void)empty_box(box, 0, &batch, &supply);
    if (supply == ORIEL_SUPPLY_IDLE) {
        return oriel_source_mark_idle(box->source, box->partition, &r.err);
    }
    if (supply == ORIEL_SUPPLY_END) {
        return oriel_source_end(box->source, box->partition, &r.err);
    }
    return batch.row_count > 0 ? oriel_source_push(box->source, box->partition, &batch, &r.err)
                               : oriel_source_advance_watermark(box->source, box->partition,
                                                                box->mark.time_ms, &r.err);
}

/* Returns the time at which the job wants to be stepped again. */
static int64_t play_step(const char *step)
{
    char *rest;
    const long number = strtol(step, &rest, 10);
    if (rest == step) {
        r.now_ms = strtoll(strstr(step, "clock") + strlen("clock"), NULL, 10);
    } else {
        fill_box(&boxes[number], rest);
        assert_succeeds(&r, is_pulled ? ORIEL_OK : push_box(&boxes[number]));
    }
    int64_t wake_ms = ORIEL_TIME_MIN;
    while (wake_ms == ORIEL_TIME_MIN) {
        assert_succeeds(&r, oriel_job_step(r.job, &wake_ms, &r.err));
    }
    return wake_ms;
}

static void restart(oriel_stream *(*build)(void), size_t threads)
{
    buffer saved = {0};
    assert_succeeds(&r, oriel_job_snapshot(r.job, buffer_add, &saved, &r.err));
    rig_renew(&r, threads);
    box_count = 0;
    rig_print(&r, build());
    assert_succeeds(&r, oriel_job_restore(r.job, saved.bytes, saved.length, &r.err));
    buffer_free(&saved);
}

static void play(oriel_stream *(*build)(void), const scene *scenes, size_t threads, bool restarts)
{
    rig_open(&r, threads);
    box_count = 0;
    rig_print(&r, build());
    (void)play_step("clock 0");
    for (const scene *now = scenes; now->script != NULL; now++) {
        int64_t wake_ms = 0;
        for (const char *step = now->script; step != NULL; step = strchr(step, ';')) {
            if (restarts) {
                restart(build, threads = threads % 3 + 1);
            }
            wake_ms = play_step(step += *step == ';');
        }
        if (strcmp(r.output.bytes, now->output) != 0 ||
            (now->wake_ms != 0 && now->wake_ms != wake_ms)) {
            fail_msg("\"%s\", %s on %zu threads%s, gave \"%s\" and wakes at %" PRId64, now->script,
                     is_pulled ? "pulled" : "pushed", threads, restarts ? " with restarts" : "",
                     r.output.bytes, wake_ms);
        }
        assert_output(&r, now->output);
    }
    rig_close(&r);
}

static void play_every_way(oriel_stream *(*build)(void), const scene *scenes, bool restarts)
{
    for (int way = 0; way < 4; way++) {
        is_pulled = way % 2 == 1;
        play(build, scenes, way < 2 ? 1 : 3, restarts);
    }
}

void check_story(oriel_stream *(*build)(void), const scene *scenes)
{
    play_every_way(build, scenes, false);
}

void check_story_with_restarts(oriel_stream *(*build)(void), const scene *scenes)
{
    play_every_way(build, scenes, false);
    play_every_way(build, scenes, true);
}
