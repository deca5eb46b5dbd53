/* Which of Flink's types mix, and into what. */
#include "sql/expression/binder.h"
#include "sql/expression/typing.h"

static data_type common_number(data_type a, data_type b)
{
    if (ori_integer_bits(a) != 0 && ori_integer_bits(b) != 0) {
        return ori_integer_bits(a) > ori_integer_bits(b) ? a : b;
    }
    if (ori_is_real(a) || ori_is_real(b)) {
        /* To Flink's planner FLOAT and DOUBLE are equally precise, so the first of them wins. */
        bool has_decimal = a.kind == TYPE_DECIMAL || b.kind == TYPE_DECIMAL;
        return has_decimal ? ori_plain_type(ORIEL_DOUBLE) : ori_is_real(a) ? a : b;
    }
    a = ori_as_decimal(a);
    b = ori_as_decimal(b);
    const int32_t whole = ori_more_digits(a.precision - a.scale, b.precision - b.scale);
    const int32_t digits = whole + ori_more_digits(a.scale, b.scale);
    const int32_t precision = ori_fewer_digits(digits, MOST_DECIMAL_DIGITS);
    return ori_decimal_type(precision, precision - whole);
}

static oriel_status common_parts(pool *store, data_type *common, data_type type, place where,
                                 oriel_error *err)
{
    data_field *parts = ori_pool_alloc(store, type.part_count * sizeof *parts);
    if (parts == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < type.part_count; i++) {
        parts[i] = common->parts[i];
        ORI_TRY(ori_common_type(store, &parts[i].type, type.parts[i].type, where, err));
    }
    common->parts = parts;
    return ORIEL_OK;
}

static bool are_alike(data_type a, data_type b)
{
    return (a.kind == b.kind && a.part_count == b.part_count) ||
           (ori_is_timestamp(a) && ori_is_timestamp(b));
}

oriel_status ori_common_type(pool *store, data_type *common, data_type type, place where,
                             oriel_error *err)
{
    if (type.kind == ORIEL_NULL || ori_data_type_equal(*common, type)) {
        return ORIEL_OK;
    }
    if (common->kind == ORIEL_NULL) {
        *common = type;
    } else if (ori_is_numeric(*common) && ori_is_numeric(type)) {
        *common = common_number(*common, type);
    } else if (ori_is_string(*common) && ori_is_string(type)) {
        *common = (data_type){ORIEL_TEXT,
                              .precision = ori_more_digits(common->precision, type.precision)};
    } else if (!are_alike(*common, type)) {
        return ori_fail_at(err, where,
                           "this is %s, which does not mix with %s; CAST one to the other's type",
                           ori_data_type_name(type).text, ori_data_type_name(*common).text);
    } else if (ori_is_composite(type)) {
        return common_parts(store, common, type, where, err);
    } else {
        common->precision = ori_more_digits(common->precision, type.precision);
    }
    return ORIEL_OK;
}

oriel_status ori_merged_type(const typing *context, data_type *common, data_type type, place where)
{
    const data_type first = *common;
    if ((first.kind == TYPE_DATE && type.kind == ORIEL_TIMESTAMP) ||
        (first.kind == ORIEL_TIMESTAMP && type.kind == TYPE_DATE)) {
        *common = ori_plain_type(TYPE_DATE);
        return ORIEL_OK;
    }
    ORI_TRY(ori_common_type(context->store, common, type, where, context->err));
    if ((first.kind == TYPE_DECIMAL && type.kind == TYPE_FLOAT) || type.kind == ORIEL_DOUBLE ||
        type.kind == TYPE_TIMESTAMP_LTZ) {
        common->kind = type.kind;
    }
    return ORIEL_OK;
}

bool ori_is_assignable(data_type from, data_type to)
{
    if (from.kind == ORIEL_NULL) {
        return true;
    }
    if (ori_integer_bits(to) != 0) {
        return ori_integer_bits(from) != 0 && ori_integer_bits(from) <= ori_integer_bits(to);
    }
    switch (to.kind) {
    case TYPE_FLOAT:
        return ori_is_numeric(from) && from.kind != ORIEL_DOUBLE;
    case ORIEL_DOUBLE:
    case TYPE_DECIMAL:
        return ori_is_numeric(from);
    case ORIEL_TEXT:
        return ori_is_string(from);
    case TYPE_DATE:
    case TYPE_TIME:
        return from.kind == to.kind || from.kind == ORIEL_TIMESTAMP;
    case ORIEL_TIMESTAMP:
    case TYPE_TIMESTAMP_LTZ:
        return ori_is_timestamp(from);
    default:
        break;
    }
    bool fits = from.kind == to.kind && from.part_count == to.part_count;
    for (size_t i = 0; fits && i < to.part_count; i++) {
        fits = ori_is_assignable(from.parts[i].type, to.parts[i].type);
    }
    return fits;
}
