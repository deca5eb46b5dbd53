#include "sql/folds/percentile.h"

#include <math.h>
#include <stdlib.h>

#include "io/packed.h"

static int compare_reals(const void *a, const void *b)
{
    return ori_real_compare(*(const double *)a, *(const double *)b);
}

/* Between two values it lies on the line from one to the other. */
static oriel_status find(const row_call *call, const double *sorted, size_t count,
                         oriel_value fraction, oriel_value *out)
{
    if (fraction.type == ORIEL_NULL || !(fraction.real >= 0 && fraction.real <= 1)) {
        return ori_fail_row(call->err, call->row, "PERCENTILE takes fractions from 0 to 1, not %s",
                            ori_quote_value(&fraction).text);
    }
    const double position = fraction.real * (double)(count - 1);
    const double below = sorted[(size_t)floor(position)];
    const double above = sorted[(size_t)ceil(position)];
    *out = oriel_double_value(below == above ? below
                                             : (ceil(position) - position) * below +
                                                   (position - floor(position)) * above);
    return ORIEL_OK;
}

static oriel_status percentile_row(const row_call *call, oriel_value *result)
{
    oriel_text rest = call->arguments[0].text;
    const size_t count = rest.length / PACKED_NUMBER;
    double *sorted =
        ori_arena_alloc(&call->texts->blocks, &call->texts->mem, count * sizeof *sorted);
    if (sorted == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = ori_unpack(&rest).real;
    }
    qsort(sorted, count, sizeof *sorted, compare_reals);
    if (call->arguments[1].type != ORIEL_TEXT) {
        return find(call, sorted, count, call->arguments[1], result);
    }
    rest = call->arguments[1].text;
    char *out = ori_call_new_text(call, rest.length, result);
    while (out != NULL && rest.length > 0) {
        oriel_value found;
        ORI_TRY(find(call, sorted, count, ori_unpack(&rest), &found));
        out = ori_pack(out, &found);
    }
    return out == NULL ? ori_fail_nomem(call->err) : ORIEL_OK;
}

const function ori_percentile_of_array = {.name = "percentile", .row = percentile_row};
