/* Partitions whose blocks are read on several threads. */
#include "stream/stage.h"
#include "support/test.h"

enum {
    PARTITION_COUNT = 20,
    BLOCK_COUNT = 5
};

static oriel_status cut(void *self, void **hand, source_event *event, size_t *most_rows,
                        oriel_error *err)
{
    int *blocks_cut = self;
    *most_rows = 1;
    *event = ++*blocks_cut > BLOCK_COUNT ? SOURCE_END : SOURCE_ROWS;
    return ORIEL_OK;
}

/* Each block has one row. */
static oriel_status parse(void *self, void *hand, source_event *event, chunk *rows,
                          oriel_error *err)
{
    static _Thread_local bool has_given;
    static const int64_t line = 1;
    has_given = !has_given;
    *event = has_given ? SOURCE_ROWS : SOURCE_END;
    *rows = (chunk){.row_count = 1, .lines = &line};
    return ORIEL_OK;
}

static void drop_hands(void *self)
{
}

static oriel_status never_next(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_INVALID, "the source was not read in blocks");
}

static void a_partition_that_has_ended_holds_no_parcel(void **state)
{
    static const block_source in_blocks = {cut, parse, drop_hands};
    int blocks_cut[PARTITION_COUNT] = {0};
    source sources[PARTITION_COUNT];
    for (size_t i = 0; i < PARTITION_COUNT; i++) {
        sources[i] = (source){"blocks", &blocks_cut[i], never_next, .blocks = &in_blocks};
    }
    graph *job = ori_graph_new(&(oriel_job_options){.threads = 2});
    (void)ori_graph_input(job, &(input_options){sources, PARTITION_COUNT});
    oriel_error err;
    assert_int_equal(ori_graph_run(job, &err), ORIEL_OK);
    assert_int_equal(ori_graph_counts(job).read, PARTITION_COUNT * BLOCK_COUNT);

    size_t held = 0;
    for (const parcel *p = job->parcels.made; p != NULL; p = p->next_made) {
        held += p->holders;
    }
    ori_graph_free(job);
    assert_int_equal(held, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partition_that_has_ended_holds_no_parcel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
