/* The stages that repeat a row: for each of its windows, or for each element of a packed text. */
#include "io/packed.h"
#include "sql/run/builder.h"
#include "window/grid.h"

/* ---- Copies ---- */

/* One thread's room for the columns that it adds to copies of rows. */
typedef struct copies {
    memory mem;
    size_t width;
    vector_buffer *buffers;
    vector *columns;
    size_t count;
    uint16_t causes[CHUNK_ROWS];
} copies;

static void free_copies(void *data)
{
    copies *own = data;
    for (size_t i = 0; i < own->width; i++) {
        ori_vector_buffer_free(&own->buffers[i], &own->mem);
    }
}

/* One for each thread. */
static copies **copies_for(sql_job *job, const size_t *slots, size_t width)
{
    copies **all = ori_job_alloc(job, job->options.threads * sizeof(copies *));
    for (size_t thread = 0; !is_broken(job) && thread < job->options.threads; thread++) {
        copies *own = all[thread] = ori_job_alloc(job, sizeof *own);
        vector_buffer *buffers = ori_job_alloc(job, width * sizeof *buffers + CACHE_LINE);
        vector *columns = ori_job_alloc(job, width * sizeof *columns + CACHE_LINE);
        if (own == NULL || buffers == NULL || columns == NULL) {
            break;
        }
        *own = (copies){.width = width, .buffers = buffers, .columns = columns};
        ori_job_on_free(job, free_copies, own);
        for (size_t i = 0; !is_broken(job) && i < width; i++) {
            const oriel_type storage = storage_of_slot(job, slots[i]);
            (void)(ori_vector_buffer_init(&buffers[i], &own->mem, storage) ||
                   ori_job_lacks_memory(job));
        }
    }
    return is_broken(job) ? NULL : all;
}

static oriel_status send_copies(copies *own, expansion *out, oriel_error *err)
{
    for (size_t i = 0; i < own->width; i++) {
        own->columns[i] = ori_vector_buffer_view(&own->buffers[i]);
        own->buffers[i].has_nulls = false;
    }
    const size_t count = own->count;
    own->count = 0;
    return ori_expansion_emit(out, own->causes, count, own->columns, err);
}

/* For a copy whose columns have been set. */
static inline oriel_status add_copy(copies *own, size_t cause, expansion *out, oriel_error *err)
{
    own->causes[own->count++] = (uint16_t)cause;
    return own->count == CHUNK_ROWS ? send_copies(own, out, err) : ORIEL_OK;
}

static flow expand(sql_job *job, const flow *in, const size_t *slots, size_t count,
                   expand_fn callback, void *user)
{
    flow out = ori_continue(job, in);
    for (size_t i = 0; i < count; i++) {
        push(job, &out.slots, slots[i]);
    }
    out.rows = is_broken(job) ? NULL : ori_stream_expand(in->rows, count, callback, user);
    out.has_copies = true;
    return out;
}

/* ---- Packed rows ---- */

static oriel_status unpack(void *user, size_t thread, const chunk *rows, expansion *out,
                           oriel_error *err)
{
    copies *own = ((copies **)user)[thread];
    const vector *packed = &rows->columns[rows->column_count - 1];
    for (size_t row = 0; row < rows->row_count; row++) {
        oriel_text rest = packed->texts[row];
        for (int64_t position = 1; !ori_vector_is_null(packed, row) && rest.length > 0;
             position++) {
            for (size_t i = 0; i + 1 < own->width; i++) {
                ori_vector_buffer_set(&own->buffers[i], own->count, ori_unpack(&rest));
            }
            ori_vector_buffer_set(&own->buffers[own->width - 1], own->count,
                                  oriel_int64_value(position));
            ORI_TRY(add_copy(own, row, out, err));
        }
    }
    return send_copies(own, out, err);
}

flow ori_unpack_rows(sql_job *job, const flow *in, const size_t *slots, size_t width)
{
    return is_broken(job)
               ? (flow){0}
               : expand(job, in, slots, width + 1, unpack, copies_for(job, slots, width + 1));
}

/* ---- Windows with no aggregate ---- */

typedef struct assigner {
    grid grid;
    copies **by_thread;
} assigner;

/* The last column is the time. */
static oriel_status assign(void *user, size_t thread, const chunk *rows, expansion *out,
                           oriel_error *err)
{
    const grid *windows = &((assigner *)user)->grid;
    copies *own = ((assigner *)user)->by_thread[thread];
    const int64_t *times_ms = rows->columns[rows->column_count - 1].integers;
    for (size_t row = 0; row < rows->row_count; row++) {
        const int64_t time_ms = times_ms[row];
        if (ORI_UNLIKELY(time_ms < windows->lowest || time_ms > windows->highest)) {
            ORI_TRY(send_copies(own, out, err));
            return ori_fail_row(err, row, "the time has a window that does not fit in 64 bits");
        }
        oriel_span window;
        bool has_window = ori_grid_latest(windows, time_ms, &window);
        if (!has_window) {
            ori_expansion_count_outside(out);
        }
        for (; has_window; has_window = ori_grid_previous(windows, time_ms, &window)) {
            own->buffers[0].integers[own->count] = window.start_ms;
            own->buffers[1].integers[own->count] = window.end_ms;
            ORI_TRY(add_copy(own, row, out, err));
        }
    }
    return send_copies(own, out, err);
}

flow ori_build_assigned_windows(sql_job *job, const plan_node *node)
{
    const windowing *w = node->at.windows;
    const flow in = input_of(job, node, 0);
    const flow timed = ori_narrow(job, &in, node, (slot_value){NO_SLOT, node->at.time});
    const size_t slots[] = {node->at.start_slot, node->at.end_slot};
    assigner *rule = ori_job_alloc(job, sizeof *rule);
    if (rule == NULL) {
        return (flow){0};
    }
    const int64_t period_ms = w->form == FORM_CUMULATE ? w->size_ms : w->step_ms;
    *rule = (assigner){ori_grid_make(w->size_ms, period_ms, w->step_ms, w->offset_ms),
                       copies_for(job, slots, ORI_COUNT(slots))};
    return expand(job, &timed, slots, ORI_COUNT(slots), assign, rule);
}
