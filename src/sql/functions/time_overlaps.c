/* OVERLAPS, which is spelt out in comparisons. */
#include "sql/functions/composite.h"

/* A period is a start and either an end or a length, and may run backwards. */
static oriel_status find_bounds(const typing *context, expression *period, expression *bounds[2])
{
    const place where = period->where;
    if (period->type.kind != TYPE_ROW || period->type.part_count != 2 ||
        !ori_is_temporal(period->type.parts[0].type) ||
        !ori_is_temporal(period->type.parts[1].type)) {
        return ori_refuse_type(context, period, "a period",
                               "write (start, end) or (start, interval)");
    }
    expression *ends[] = {period, period};
    ORI_TRY(ori_typed_field(context, &ends[0], 0, where));
    ORI_TRY(ori_typed_field(context, &ends[1], 1, where));
    if (ori_is_interval(ends[1]->type)) {
        ORI_TRY(ori_typed_call(context, "+", ends, 2, where, &ends[1]));
    }
    expression *runs_forwards;
    ORI_TRY(ori_typed_call(context, "<=", ends, 2, where, &runs_forwards));
    for (size_t i = 0; i < 2; i++) {
        expression *const choice[] = {runs_forwards, ends[i], ends[1 - i]};
        ORI_TRY(ori_typed_call(context, "if", choice, 3, where, &bounds[i]));
    }
    return ORIEL_OK;
}

/* As in Flink, periods that only touch overlap too. */
static oriel_status settle_overlaps(const typing *context, expression **call)
{
    const place where = (*call)->where;
    expression *bounds[2][2];
    expression *tests[2];
    for (size_t i = 0; i < 2; i++) {
        ORI_TRY(find_bounds(context, (*call)->operands[i], bounds[i]));
    }
    for (size_t i = 0; i < 2; i++) {
        expression *const end_and_start[] = {bounds[i][1], bounds[1 - i][0]};
        ORI_TRY(ori_typed_call(context, ">=", end_and_start, 2, where, &tests[i]));
    }
    return ori_typed_call(context, "and", tests, 2, where, call);
}

/* clang-format off */
const function ori_time_overlap_functions[] = {
    {"overlaps with", 2, 2, {TYPE_ANY}, ORIEL_BOOLEAN, .dialects = FLINK_ONLY,
     .settle = settle_overlaps},
    {0},
};
/* clang-format on */
