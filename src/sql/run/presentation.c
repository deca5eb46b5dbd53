/* The results of a SELECT in the public types. What those cannot hold exactly becomes text. */
#include "io/calendar.h"
#include "io/number.h"
#include "io/show.h"
#include "io/time_format.h"
#include "io/writer.h"
#include "sql/expression/binder.h"
#include "sql/run/builder.h"

static char *print_scalar(char *out, data_type type, const oriel_value *value)
{
    switch (type.kind) {
    case TYPE_DECIMAL:
        return ori_print_scaled(out, ori_unscaled(value), type.scale);
    case TYPE_FLOAT:
        return ori_print_float(out, value->real);
    case TYPE_DATE:
        return ori_print_timestamp(out, value->integer * DAY_MS) - TIME_OF_DAY_LENGTH - 1;
    default:
        return ori_print_time_of_day(out, (uint32_t)ori_floor_mod(value->integer, DAY_MS)) -
               strlen(".000");
    }
}

static oriel_status scalar_row(const row_call *call, oriel_value *result)
{
    char *start = ori_call_new_text(call, SCALED_TEXT_SIZE, result);
    if (start == NULL) {
        return ori_fail_nomem(call->err);
    }
    result->text = ori_text_between(
        start, print_scalar(start, call->node->operands[0]->type, call->arguments));
    return ORIEL_OK;
}

typedef struct showing {
    memory mem;
    byte_array text;
} showing;

static void release_showing(void *state)
{
    showing *own = state;
    ori_array_free(&own->mem, &own->text);
}

static oriel_status composite_row(const row_call *call, oriel_value *result)
{
    showing *own = call->state;
    const data_type type = call->node->operands[0]->type;
    own->text.count = 0;
    const bool is_shown = call->node->callee->variant == FOR_TEXT
                              ? ori_show_value(&own->text, &own->mem, type, call->arguments)
                              : ori_show_json(&own->text, &own->mem, type, call->arguments);
    char *copy = is_shown ? ori_call_new_text(call, own->text.count, result) : NULL;
    if (copy == NULL) {
        return ori_fail_nomem(call->err);
    }
    memcpy(copy, own->text.items, own->text.count);
    return ORIEL_OK;
}

static const function as_scalar = {.row = scalar_row};
static const function as_java = {.row = composite_row,
                                 .variant = FOR_TEXT,
                                 .state_size = sizeof(showing),
                                 .release = release_showing};
static const function as_json = {.row = composite_row,
                                 .variant = FOR_JSON,
                                 .state_size = sizeof(showing),
                                 .release = release_showing};

static const expression *as_text(sql_job *job, const expression *value, const function *callee)
{
    expression *call = ori_expression_new(&job->store, EXPRESSION_CALL, value->where, 1);
    if (call == NULL) {
        (void)ori_job_lacks_memory(job);
        return NULL;
    }
    call->type = ori_plain_type(ORIEL_TEXT);
    call->callee = callee;
    call->operands[0] = (expression *)value;
    return call;
}

static const expression *in_milliseconds(sql_job *job, const expression *value)
{
    const bool keeps_kind =
        job->options.style == FOR_PROGRAM || ori_time_zone_is_utc(&job->plan->zone);
    const data_type type = ori_plain_type(keeps_kind ? value->type.kind : ORIEL_TIMESTAMP);
    const binding context = {&job->store, .flink = &(resolver){.zone = &job->plan->zone}};
    if (type.kind != value->type.kind || ori_ticks_per_ms(value->type) != 1) {
        (void)ori_bind_cast(&context, &value, type, &job->error);
    }
    return value;
}

const expression *ori_present(sql_job *job, const expression *value, oriel_type *type)
{
    const result_style style = job->options.style;
    const oriel_type kind = value->type.kind;
    const oriel_type bare = style == FOR_PROGRAM ? ORIEL_TEXT : TYPE_BARE_TEXT;
    *type = ORIEL_TEXT;
    if (ori_is_timestamp(value->type)) {
        *type = ORIEL_TIMESTAMP;
        return in_milliseconds(job, value);
    }
    if (kind == TYPE_DECIMAL || (kind == TYPE_FLOAT && style == FOR_TEXT)) {
        *type = bare;
        return as_text(job, value, &as_scalar);
    }
    if (kind == TYPE_FLOAT && style == FOR_JSON) {
        *type = bare;
        return as_text(job, value, &as_json);
    }
    if (kind == TYPE_DATE || kind == TYPE_TIME) {
        return as_text(job, value, &as_scalar);
    }
    if (ori_is_composite(value->type) && style != FOR_TEXT) {
        *type = bare;
        return as_text(job, value, &as_json);
    }
    if (ori_is_composite(value->type) || kind == TYPE_DAY_INTERVAL || kind == TYPE_MONTH_INTERVAL) {
        return as_text(job, value, &as_java);
    }
    *type = kind == ORIEL_BOOLEAN ? kind : ori_data_storage(value->type);
    return value;
}
