/* The job's memory, and the stages that evaluate expressions. */
#include "sql/run/builder.h"

enum {
    /* Each part has room for a chunk on each thread. */
    MOST_PARTS = 40000
};

bool ori_job_lacks_memory(sql_job *job)
{
    if (!is_broken(job)) {
        (void)ori_fail_nomem(&job->error);
    }
    return false;
}

void *ori_job_alloc(sql_job *job, size_t size)
{
    void *block = is_broken(job) ? NULL : ori_pool_alloc(&job->store, size);
    if (block == NULL) {
        (void)ori_job_lacks_memory(job);
    }
    return block;
}

void ori_job_on_free(sql_job *job, void (*release)(void *data), void *data)
{
    if (!ori_pool_on_free(&job->store, release, data)) {
        (void)ori_job_lacks_memory(job);
    }
}

static const expression *made(sql_job *job, const expression *value)
{
    return value != NULL || ori_job_lacks_memory(job) ? value : NULL;
}

const expression *ori_slot_expression(sql_job *job, size_t slot)
{
    return made(
        job, ori_column_expression(&job->store, slot, type_of_slot(job, slot), job->plan->where));
}

const expression *ori_constant_expression(sql_job *job, data_type type, oriel_value value)
{
    return made(job, ori_value_expression(&job->store, type, value, job->plan->where));
}

typedef struct renumbering {
    sql_job *job;
    const flow *in;
} renumbering;

static const expression *replace_slot(void *user, const expression *part)
{
    const renumbering *task = user;
    sql_job *job = task->job;
    if (part->kind != EXPRESSION_COLUMN) {
        if (++job->part_count > MOST_PARTS && !is_broken(job)) {
            (void)ori_fail_at(&job->error, job->plan->where,
                              "with its views written out, the job's expressions have more than %d "
                              "parts, the limit",
                              MOST_PARTS);
        }
        return is_broken(job) ? part : NULL;
    }
    expression *copy = ori_expression_copy(&job->store, part);
    for (size_t i = 0; copy != NULL && i < task->in->slots.count; i++) {
        if (task->in->slots.items[i] == part->column) {
            copy->column = i;
            return copy;
        }
    }
    if (copy != NULL && !is_broken(job)) {
        (void)ori_fail_at(&job->error, part->where, "oriel does not support this column here");
    }
    (void)ori_job_lacks_memory(job);
    return part;
}

const expression *ori_for_columns(sql_job *job, const flow *in, const expression *value)
{
    return is_broken(job)
               ? NULL
               : made(job, ori_rewrite(&job->store, value, replace_slot, &(renumbering){job, in}));
}

static void free_evaluators(void *all)
{
    ori_evaluators_free(all);
}

evaluators *ori_evaluators_for(sql_job *job, const flow *in, const expression_list *values)
{
    const expression **trees = ori_job_alloc(job, values->count * sizeof(expression *));
    for (size_t i = 0; trees != NULL && i < values->count; i++) {
        trees[i] = ori_for_columns(job, in, values->items[i]);
    }
    evaluators *all = ori_job_alloc(job, sizeof *all);
    if (all != NULL) {
        ori_job_on_free(job, free_evaluators, all);
    }
    if (!is_broken(job)) {
        (void)ori_evaluators_init(all, trees, values->count, job->options.threads, &job->store,
                                  &job->error);
    }
    return is_broken(job) ? NULL : all;
}

stream *ori_project(sql_job *job, const flow *in, const expression_list *values)
{
    evaluators *all = ori_evaluators_for(job, in, values);
    return all == NULL ? NULL : ori_stream_map(in->rows, values->count, ori_evaluators_map, all);
}

flow ori_filter(sql_job *job, const flow *in, const expression *condition)
{
    evaluators *test = ori_evaluators_for(job, in, &(expression_list){&condition, 1, 1});
    flow out = ori_continue(job, in);
    out.rows = test == NULL ? NULL : ori_stream_filter(in->rows, ori_evaluators_filter, test);
    return out;
}

flow ori_narrow(sql_job *job, const flow *in, const plan_node *node, slot_value added)
{
    flow out = {.has_copies = in->has_copies};
    expression_list values = {0};
    for (size_t i = 0; i < in->slots.count; i++) {
        const size_t slot = in->slots.items[i];
        if (ori_node_needs(node, slot)) {
            push(job, &values, ori_slot_expression(job, slot));
            push(job, &out.slots, slot);
        }
    }
    if (added.value != NULL) {
        push(job, &values, added.value);
        push(job, &out.slots, added.slot);
    }
    const bool is_same = added.value == NULL && values.count == in->slots.count;
    out.rows = is_same ? in->rows : ori_project(job, in, &values);
    return out;
}

flow ori_continue(sql_job *job, const flow *in)
{
    flow out = {in->rows, .has_copies = in->has_copies};
    for (size_t i = 0; i < in->slots.count; i++) {
        push(job, &out.slots, in->slots.items[i]);
    }
    return out;
}

origins ori_origins(const sql_job *job)
{
    return job->options.late.write != NULL || job->options.rejects.write != NULL
               ? LINES_AND_RAW_ROWS
               : LINES;
}
