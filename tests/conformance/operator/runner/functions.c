#include "functions.h"

#include <inttypes.h>
#include <stdlib.h>

/* A process function emits its RESULT as text. */
static const oriel_field result_field = {"result", ORIEL_TEXT};

enum {
    SIDE_KEY,
    SIDE_START,
    SIDE_END,
    SIDE_VALUE,
    SIDE_COLUMNS
};
static const oriel_field side_fields[SIDE_COLUMNS] = {
    [SIDE_KEY] = {"side_key", ORIEL_INT64},
    [SIDE_START] = {"side_start", ORIEL_TIMESTAMP},
    [SIDE_END] = {"side_end", ORIEL_TIMESTAMP},
    [SIDE_VALUE] = {"side_value", ORIEL_INT64},
};

/* ---- Printing ---- */

static void print_value(buffer *out, oriel_value value, const char *if_null)
{
    if (value.type == ORIEL_INT64) {
        buffer_print(out, "%" PRId64, value.integer);
    } else if (value.type == ORIEL_TEXT) {
        buffer_append(out, value.text.bytes, value.text.length);
    } else {
        buffer_print(out, "%s", if_null);
    }
}

/* Prints the cell at `*column` and moves on, or prints a dash for a column that is not there. */
static void print_cell(buffer *out, bool present, const oriel_batch *batch, size_t *column,
                       size_t row)
{
    print_value(out, present ? oriel_batch_value(batch, (*column)++, row) : (oriel_value){0}, "-");
    buffer_print(out, " ");
}

void print_result(buffer *out, const definition *d, const oriel_batch *results, size_t row)
{
    size_t column = 0;
    print_cell(out, d->keyed, results, &column, row);
    print_cell(out, d->has_bounds, results, &column, row);
    print_cell(out, d->has_bounds, results, &column, row);
    buffer_print(out, "%" PRId64 " ", results->timestamps_ms[row]);
    column += d->result_column;
    print_value(out, oriel_batch_value(results, column, row), d->empty_result);
}

void print_side_output(buffer *out, const oriel_batch *rows, size_t row)
{
    size_t column = rows->column_count - SIDE_COLUMNS;
    print_cell(out, true, rows, &column, row);
    print_cell(out, true, rows, &column, row);
    print_cell(out, true, rows, &column, row);
    buffer_print(out, "%" PRId64 " ", rows->timestamps_ms[row]);
    print_value(out, oriel_batch_value(rows, column, row), "-");
}

/* ---- What the process functions share ---- */

static int compare_values(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a;
    int64_t right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

/* Sorted in sessions, whose contents Flink joins in no fixed order. The caller frees them. */
static int64_t *values_of(const definition *d, const oriel_element *elements, size_t count)
{
    int64_t *values = resize_or_die(NULL, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = elements[i].row[VALUE].integer;
    }
    if (d->sessions) {
        qsort(values, count, sizeof *values, compare_values);
    }
    return values;
}

static void print_list(buffer *out, const definition *d, const oriel_element *elements,
                       size_t count)
{
    int64_t *values = values_of(d, elements, count);
    for (size_t i = 0; i < count; i++) {
        buffer_print(out, "%s%" PRId64, i == 0 ? "" : ",", values[i]);
    }
    if (count == 0) {
        buffer_print(out, "-");
    }
    free(values);
}

static void print_times(buffer *out, const definition *d, const oriel_context *context)
{
    if (d->keyed) {
        buffer_print(out, " %" PRId64 " %" PRId64, context->watermark_ms, context->clock_ms);
    }
}

static void print_sum(buffer *out, const oriel_element *elements, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = wrapping_add(sum, elements[i].row[VALUE].integer);
    }
    buffer_print(out, "%" PRId64, sum);
}

/* Without state the operator has failed, and will say so. */
static void count_firing(buffer *out, int64_t *firings)
{
    if (firings != NULL) {
        buffer_print(out, " %" PRId64, ++*firings);
    }
}

static void emit_and_free(oriel_context *context, buffer *result)
{
    oriel_value row = oriel_text_value(result->bytes, result->length);
    oriel_context_emit(context, &row);
    buffer_free(result);
}

static void emit_aside(const definition *d, oriel_context *context, const char *tag,
                       oriel_value value)
{
    oriel_value row[SIDE_COLUMNS] = {[SIDE_VALUE] = value};
    const oriel_value *key = d->keyed ? oriel_context_key(context) : NULL;
    if (key != NULL) {
        row[SIDE_KEY] = key[0];
    }
    if (d->has_bounds) {
        row[SIDE_START] = oriel_int64_value(context->window.start_ms);
        row[SIDE_END] = oriel_int64_value(context->window.end_ms);
    }
    oriel_context_emit_to(context, tag, row);
}

/* ---- The process functions. Their `user` is the definition. ---- */

static void apply(void *user, oriel_context *context, const oriel_element *elements, size_t count)
{
    buffer result = {0};
    print_list(&result, user, elements, count);
    emit_and_free(context, &result);
}

static void process(void *user, oriel_context *context, const oriel_element *elements, size_t count)
{
    buffer result = {0};
    print_list(&result, user, elements, count);
    print_times(&result, user, context);
    emit_and_free(context, &result);
}

static void process_aggregate(void *user, oriel_context *context, const oriel_element *elements,
                              size_t count)
{
    const definition *d = user;
    if (count != 1) {
        die("a process function got %zu rows of aggregates", count);
    }
    buffer result = {0};
    print_value(&result, elements[0].row[0], d->empty_result);
    print_times(&result, d, context);
    emit_and_free(context, &result);
}

static void process_key_state(void *user, oriel_context *context, const oriel_element *elements,
                              size_t count)
{
    (void)user;
    buffer result = {0};
    print_sum(&result, elements, count);
    count_firing(&result, oriel_context_key_state(context));
    emit_and_free(context, &result);
}

static void process_state(void *user, oriel_context *context, const oriel_element *elements,
                          size_t count)
{
    (void)user;
    buffer result = {0};
    print_sum(&result, elements, count);
    count_firing(&result, oriel_context_key_state(context));
    count_firing(&result, oriel_context_window_state(context));
    emit_and_free(context, &result);
}

static void clear_state(void *user, oriel_context *context)
{
    (void)user;
    int64_t *firings = oriel_context_window_state(context);
    if (firings != NULL) {
        *firings = 0;
    }
}

static void process_side(void *user, oriel_context *context, const oriel_element *elements,
                         size_t count)
{
    int64_t *values = values_of(user, elements, count);
    int64_t sum = 0;
    size_t summed = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 0) {
            emit_aside(user, context, "negative", oriel_int64_value(values[i]));
        } else {
            sum = wrapping_add(sum, values[i]);
            summed++;
        }
    }
    free(values);
    if (summed > 0) {
        buffer result = {0};
        buffer_print(&result, "%" PRId64, sum);
        emit_and_free(context, &result);
    }
}

static void clear_side(void *user, oriel_context *context)
{
    emit_aside(user, context, "cleared", (oriel_value){0});
}

/* ---- Reducing ---- */

static oriel_status reduce_sum(void *user, oriel_value *total, const oriel_value *row)
{
    (void)user;
    total[VALUE].integer = wrapping_add(total[VALUE].integer, row[VALUE].integer);
    return ORIEL_OK;
}

static oriel_status reduce_horner(void *user, oriel_value *total, const oriel_value *row)
{
    total[VALUE].integer = (int64_t)(31 * (uint64_t)total[VALUE].integer);
    return reduce_sum(user, total, row);
}

/* ---- Defining ---- */

static void define_aggregate(definition *d, words w)
{
    oriel_aggregate aggregate;
    if (words_take(&w, "min")) {
        aggregate = ORIEL_MIN;
        d->empty_result = "9223372036854775807";
    } else if (words_take(&w, "max")) {
        aggregate = ORIEL_MAX;
        d->empty_result = "-9223372036854775808";
    } else if (words_either(&w, "sum", "count")) {
        aggregate = ORIEL_WRAPPING_SUM;
        d->empty_result = "0";
    } else {
        aggregate = ORIEL_COUNT;
    }
    oriel_spec_aggregate(d->spec, aggregate, aggregate == ORIEL_COUNT ? NULL : "value", "total");
}

static void define_reduce(definition *d, words w)
{
    d->result_column = VALUE;
    if (words_either(&w, "sum", "horner")) {
        oriel_spec_reduce(d->spec, reduce_sum, NULL, ORIEL_ANY_ORDER);
    } else {
        oriel_spec_reduce(d->spec, reduce_horner, NULL, 0);
    }
}

static void define_process(definition *d, words w)
{
    oriel_window_function_ops ops = {.size = sizeof ops, .fields = &result_field, .field_count = 1};
    if (words_take(&w, "apply")) {
        ops.process = apply;
    } else if (words_take(&w, "process")) {
        ops.process = process;
    } else if (words_take(&w, "aggregate-process")) {
        define_aggregate(d, w);
        ops.process = process_aggregate;
    } else if (words_take(&w, "process-key-state")) {
        ops.key_state_size = sizeof(int64_t);
        ops.process = process_key_state;
    } else if (words_take(&w, "process-state")) {
        ops.key_state_size = ops.window_state_size = sizeof(int64_t);
        ops.process = process_state;
        ops.clear = clear_state;
    } else if (words_take(&w, "process-side")) {
        static const oriel_side_output sides[] = {{"negative", side_fields, SIDE_COLUMNS},
                                                  {"cleared", side_fields, SIDE_COLUMNS}};
        ops.side_outputs = sides;
        ops.side_output_count = 2;
        ops.process = process_side;
        ops.clear = clear_side;
    } else {
        words_malformed(&w);
    }
    oriel_spec_window_function(d->spec, &ops, d);
}

void define_function(definition *d, words w)
{
    d->empty_result = "-";
    if (words_take(&w, "aggregate")) {
        define_aggregate(d, w);
    } else if (words_take(&w, "reduce")) {
        define_reduce(d, w);
    } else {
        define_process(d, w);
    }
}
