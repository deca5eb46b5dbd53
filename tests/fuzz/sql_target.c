#include "sql/plan/script.h"
#include "sql/run/job.h"
#include "sql/syntax/description.h"
#include "target.h"

static oriel_status transcribe_rows(void *self, const chunk *rows, oriel_error *err)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        for (size_t i = 0; i < rows->column_count; i++) {
            ((buffer *)self)->length = 0;
            transcribe_value(self, ori_vector_value(&rows->columns[i], row));
        }
    }
    return ORIEL_OK;
}

static bool uses_tables(const plan *steps)
{
    bool does = false;
    for (size_t i = 0; i < steps->nodes.count; i++) {
        does |= steps->nodes.items[i]->kind == NODE_SCAN;
    }
    for (size_t i = 0; i < steps->sinks.count; i++) {
        does |= steps->sinks.items[i].table != NULL;
    }
    return does;
}

/* A job that is only explained opens nothing. */
static void try_job(plan *steps, result_style style)
{
    steps->is_explained |= uses_tables(steps);
    sql_job *job = NULL;
    oriel_error err;
    buffer cell = {0};
    const stream_sink results = {&cell, .write = transcribe_rows};
    if (ori_sql_job_new(steps, &(sql_job_options){1, style}, &job, &err) == ORIEL_OK) {
        if (steps->is_explained) {
            (void)ori_sql_job_explain(job, &(oriel_text){0}, &err);
        } else if (ori_sql_job_start(job, &results, &err) == ORIEL_OK) {
            (void)ori_sql_job_run(job, &err);
        }
    }
    ori_sql_job_free(job);
    free(cell.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const sql_text script = {"script", {(const char *)bytes, length}};
    pool store = {0};
    script_plan planned;
    oriel_error err = {0};
    if (ori_plan_script(&store, &script, &planned, &err) == ORIEL_OK) {
        assert_int_equal(ori_describe_script(&store, planned.statements, &(oriel_text){0}, &err),
                         ORIEL_OK);
        for (plan *steps = planned.jobs; steps != NULL; steps = steps->next) {
            try_job(steps, length % 3);
        }
    } else {
        assert_true(err.message[0] != '\0');
    }
    ori_pool_free(&store);
    return 0;
}
