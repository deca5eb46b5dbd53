/* The setters for aggregates and window functions. */
#include "base/row.h"
#include "window/aggregates/aggregate.h"
#include "window/spec/builder.h"

static const aggregate_kind *const built_ins[] = {
    [ORIEL_COUNT] = &ori_count,
    [ORIEL_SUM] = &ori_sum,
    [ORIEL_WRAPPING_SUM] = &ori_wrapping_sum,
    [ORIEL_MIN] = &ori_minimum,
    [ORIEL_MAX] = &ori_maximum,
    [ORIEL_AVG] = &ori_average,
    [ORIEL_STDDEV_SAMP] = &ori_stddev_samp,
    [ORIEL_STDDEV_POP] = &ori_stddev_pop,
    [ORIEL_VAR_SAMP] = &ori_var_samp,
    [ORIEL_VAR_POP] = &ori_var_pop,
    [ORIEL_FIRST_VALUE] = &ori_first_value,
    [ORIEL_LAST_VALUE] = &ori_last_value,
    [ORIEL_COUNT_DISTINCT] = &ori_count_distinct,
    [ORIEL_APPROX_COUNT_DISTINCT] = &ori_approx_count_distinct,
};

static void add_aggregate(oriel_spec *spec, aggregate_def aggregate)
{
    if (!ori_spec_require(spec, spec->def.aggregate_count < MAX_FIELDS, "at most %d aggregates fit",
                          MAX_FIELDS)) {
        return;
    }
    definition *def = &spec->def;
    const size_t count = def->aggregate_count;
    /* The room doubles at each power of two. Operators may still point to the old one. */
    if ((count & (count - 1)) == 0) {
        aggregate_def *grown = ori_spec_alloc(spec, ori_max_size(1, 2 * count) * sizeof *grown);
        if (grown == NULL) {
            return;
        }
        def->aggregates =
            count == 0 ? grown : memcpy(grown, def->aggregates, count * sizeof *grown);
    }
    def->aggregates[def->aggregate_count++] = aggregate;
}

void ori_spec_add_aggregate(oriel_spec *spec, const aggregate_def *aggregate)
{
    aggregate_def copy = *aggregate;
    if (ori_spec_copy_schema(spec, copy.results.fields, copy.results.count, &copy.results)) {
        add_aggregate(spec, copy);
    }
}

static void add_built_in(oriel_spec *spec, const aggregate_kind *kind, const char *column,
                         double fraction, const char *name)
{
    bool counts_rows = kind == &ori_count && column == NULL;
    size_t found = counts_rows ? NO_COLUMN : ori_spec_find_column(spec, column, kind->name);
    if (!ori_spec_is_good(spec)) {
        return;
    }
    oriel_type type = counts_rows ? ORIEL_INT64 : spec->def.input.fields[found].type;
    bool is_number = type == ORIEL_INT64 || type == ORIEL_DOUBLE || type == TYPE_ANY;
    bool may_be_text = type == ORIEL_TEXT || type == TYPE_ANY;
    oriel_field result = {name == NULL ? kind->name : name,
                          kind->result_type == ORIEL_NULL ? type : kind->result_type};
    aggregate_def aggregate = {
        .kind = kind,
        .state_size = kind->state_size,
        /* Those that keep one of their inputs own memory only if it can be text. */
        .owns_memory = kind->release != NULL && (kind->result_type != ORIEL_NULL || may_be_text),
        .can_merge = true,
        .any_order = true,
        .column = found,
        .fraction = fraction,
    };
    if (ori_spec_require(spec, is_number || !kind->needs_numbers,
                         "%s needs numbers, and column %s is %s", kind->name,
                         ori_quote_string(spec->def.input.fields[found].name).text,
                         ori_type_name(type)) &&
        ori_spec_copy_schema(spec, &result, 1, &aggregate.results)) {
        add_aggregate(spec, aggregate);
    }
}

void oriel_spec_aggregate(oriel_spec *spec, oriel_aggregate aggregate, const char *column,
                          const char *name)
{
    if (ori_spec_require(spec, aggregate >= ORIEL_COUNT && (size_t)aggregate < ORI_COUNT(built_ins),
                         "the aggregate %d is unknown", (int)aggregate)) {
        add_built_in(spec, built_ins[aggregate], column, 0, name);
    }
}

void oriel_spec_approx_percentile(oriel_spec *spec, const char *column, double fraction,
                                  const char *name)
{
    if (ori_spec_require(spec, fraction >= 0 && fraction <= 1,
                         "the percentile is %g, and must be from 0 to 1", fraction)) {
        add_built_in(spec, &ori_approx_percentile, column, fraction, name);
    }
}

static bool are_function_flags(oriel_spec *spec, uint64_t flags)
{
    return ori_spec_require(spec, flags == 0 || flags == ORIEL_ANY_ORDER,
                            "a function's flags are 0 or ORIEL_ANY_ORDER");
}

void oriel_spec_custom_aggregate(oriel_spec *spec, const oriel_aggregate_ops *ops, void *user)
{
    aggregate_def aggregate = {.kind = &ori_custom_aggregate, .column = NO_COLUMN, .user = user};
    const oriel_aggregate_ops *known = &aggregate.ops;
    if (!ori_spec_copy_ops(spec, &aggregate.ops, sizeof *ops, ops, "oriel_aggregate_ops") ||
        !ori_spec_require(spec, known->add != NULL && known->result != NULL,
                          "oriel_aggregate_ops needs add and result") ||
        !are_function_flags(spec, known->flags) ||
        !ori_spec_require(spec, known->merge != NULL || known->flags == 0,
                          "an aggregate with ORIEL_ANY_ORDER needs merge") ||
        !ori_spec_copy_state(spec, known->state_size, known->state_ops, user, &aggregate.state) ||
        !ori_spec_copy_schema(spec, known->fields, known->field_count, &aggregate.results)) {
        return;
    }
    aggregate.state_size = known->state_size;
    aggregate.owns_memory = aggregate.state.ops.release != NULL;
    aggregate.can_merge = known->merge != NULL;
    aggregate.any_order = known->flags == ORIEL_ANY_ORDER;
    add_aggregate(spec, aggregate);
}

static aggregate_def combining(const aggregate_kind *kind, oriel_combine_fn combine, void *user)
{
    return (aggregate_def){.kind = kind,
                           .state_size = kind->state_size,
                           .owns_memory = true,
                           .column = NO_COLUMN,
                           .combine = combine,
                           .user = user};
}

void oriel_spec_reduce(oriel_spec *spec, oriel_combine_fn reduce, void *user, uint64_t flags)
{
    if (ori_spec_require(spec, reduce != NULL, "reduce needs a function") &&
        are_function_flags(spec, flags)) {
        aggregate_def aggregate = combining(&ori_reduce, reduce, user);
        aggregate.results = spec->def.input;
        aggregate.can_merge = true;
        aggregate.any_order = flags == ORIEL_ANY_ORDER;
        add_aggregate(spec, aggregate);
    }
}

void oriel_spec_fold(oriel_spec *spec, const oriel_field *fields, size_t field_count,
                     const oriel_value *initial, oriel_combine_fn fold, void *user)
{
    aggregate_def aggregate = combining(&ori_fold, fold, user);
    if (!ori_spec_require(spec, fold != NULL, "fold needs a function") ||
        !ori_spec_copy_schema(spec, fields, field_count, &aggregate.results)) {
        return;
    }
    if (ori_row_check(fields, field_count, initial, ORIEL_ERR_INVALID, &spec->error) != ORIEL_OK) {
        ori_error_prefix(&spec->error, "the fold's initial row: ");
        return;
    }
    oriel_value *copy = ori_spec_alloc(spec, field_count * sizeof *copy);
    for (size_t i = 0; copy != NULL && i < field_count; i++) {
        copy[i] = initial[i];
        if (!ori_value_keep(&copy[i], &spec->store, &spec->mem)) {
            (void)ori_fail_nomem(&spec->error);
        }
    }
    aggregate.initial = copy;
    add_aggregate(spec, aggregate);
}

void oriel_spec_window_function(oriel_spec *spec, const oriel_window_function_ops *ops, void *user)
{
    window_function_def function = {.user = user};
    const oriel_window_function_ops *known = &function.ops;
    if (ori_spec_copy_ops(spec, &function.ops, sizeof *ops, ops, "oriel_window_function_ops") &&
        ori_spec_require(spec, known->process != NULL, "oriel_window_function_ops needs process") &&
        ori_spec_require(spec, spec->def.window_function.ops.process == NULL,
                         "there can be one window function") &&
        ori_spec_copy_schema(spec, known->fields, known->field_count, &function.results) &&
        ori_spec_copy_side_outputs(spec, known->side_outputs, known->side_output_count) &&
        ori_spec_copy_state(spec, known->key_state_size, known->key_state_ops, user,
                            &function.key_state) &&
        ori_spec_copy_state(spec, known->window_state_size, known->window_state_ops, user,
                            &function.window_state)) {
        spec->def.window_function = function;
    }
}
