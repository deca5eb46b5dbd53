/* Conversions in the loose dialect: those that CAST asks for, and those that a use implies. */
#include <math.h>
#include <string.h>

#include "io/number.h"
#include "io/numbers/written_number.h"
#include "io/text.h"
#include "io/time_format.h"
#include "sql/expression/function.h"

static cast_mode mode_of(const row_call *call)
{
    return (cast_mode)call->node->callee->variant;
}

/* For a cell that a reader may have left as text for want of an option. */
static const char *advice_on(oriel_text text)
{
    const written_number number = ori_read_written_number(text);
    if (ori_evident_mark(&number) != MARK_UNKNOWN || ori_depends_on_mark(&number)) {
        return ", which does not fit the column's decimal mark; --decimal sets that";
    }
    return ori_is_utf8(text) ? "" : ", which is not UTF-8; it may need --encoding windows-1252";
}

/* Text that stands for no value, such as NA, is NULL. */
static oriel_status refuse(const row_call *call, const char *expected)
{
    const oriel_value *value = &call->arguments[0];
    const bool is_text = value->type == ORIEL_TEXT;
    if (mode_of(call) == CAST_OR_NULL || (is_text && ori_is_missing(value->text))) {
        return ORIEL_OK;
    }
    const expression *operand = call->node->operands[0];
    bool is_column = operand->column_name != NULL;
    quoted name =
        is_column ? ori_quote_string(operand->column_name) : ori_quote(operand->where.text);
    return ori_fail_row(call->err, call->row, "%s%s: expected %s, found %s%s",
                        is_column ? "column " : "", name.text, expected,
                        ori_quote_value(value).text,
                        is_column && is_text ? advice_on(value->text) : "");
}

/* NULL for text that spells no number. */
static oriel_value number_in(const row_call *call)
{
    const oriel_value *value = &call->arguments[0];
    return value->type == ORIEL_TEXT ? ori_parse_number(value->text) : *value;
}

static oriel_status to_number_row(const row_call *call, oriel_value *result)
{
    *result = number_in(call);
    return result->type == ORIEL_NULL ? refuse(call, "a number") : ORIEL_OK;
}

static bool to_number_column(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    return ori_vector_has_only_numbers(result, call->row_count);
}

static oriel_status to_integer_row(const row_call *call, oriel_value *result)
{
    oriel_value number = number_in(call);
    if (number.type == ORIEL_INT64) {
        *result = number;
        return ORIEL_OK;
    }
    if (number.type == ORIEL_NULL ||
        (mode_of(call) == CAST_IMPLICIT && number.real != trunc(number.real))) {
        return refuse(call, "an integer");
    }
    /* -2^63 is left out, because integers just below the range are read as that double. */
    if (!(fabs(number.real) < 0x1p63)) {
        return refuse(call, "an integer that fits 64 bits");
    }
    *result = oriel_int64_value((int64_t)number.real);
    return ORIEL_OK;
}

static bool to_integer_column(const batch_call *call, vector *result)
{
    *result = call->arguments[0];
    return result->storage == ORIEL_INT64;
}

static oriel_status to_double_row(const row_call *call, oriel_value *result)
{
    oriel_value number = number_in(call);
    if (number.type == ORIEL_NULL) {
        return refuse(call, "a number");
    }
    *result = oriel_double_value(ori_value_real(&number));
    return ORIEL_OK;
}

static bool to_double_column(const batch_call *call, vector *result)
{
    if (!ori_vector_has_only_numbers(&call->arguments[0], call->row_count)) {
        return false;
    }
    result->storage = ORIEL_DOUBLE;
    result->reals = ori_vector_reals(&call->arguments[0], call->row_count, call->room->reals);
    return true;
}

static bool spells(const oriel_value *value, const char *word)
{
    return value->type == ORIEL_TEXT && ori_text_spells(value->text, word);
}

/* Implicitly only 0 and 1 count, so that a column of other numbers is not taken for a condition. */
static oriel_status to_boolean_row(const row_call *call, oriel_value *result)
{
    bool is_true = spells(&call->arguments[0], "true");
    if (is_true || spells(&call->arguments[0], "false")) {
        *result = oriel_int64_value(is_true);
        return ORIEL_OK;
    }
    oriel_value number = number_in(call);
    double real = number.type == ORIEL_NULL ? NAN : ori_value_real(&number);
    if (isnan(real) || (mode_of(call) == CAST_IMPLICIT && real != 0 && real != 1)) {
        return refuse(call, "true or false");
    }
    *result = oriel_int64_value(real != 0);
    return ORIEL_OK;
}

static oriel_status to_text_row(const row_call *call, oriel_value *result)
{
    const oriel_value *value = &call->arguments[0];
    oriel_type type = call->node->operands[0]->type.kind;
    if (value->type == ORIEL_TEXT) {
        *result = *value;
        return ORIEL_OK;
    }
    if (type == ORIEL_BOOLEAN) {
        const char *word = value->integer != 0 ? "TRUE" : "FALSE"; /* as Flink has them */
        *result = oriel_text_value(word, strlen(word));
        return ORIEL_OK;
    }
    char *start =
        ori_call_new_text(call, ori_max_size(NUMBER_TEXT_SIZE, TIMESTAMP_TEXT_SIZE), result);
    if (start == NULL) {
        return ori_fail_nomem(call->err);
    }
    const char *end = type == ORIEL_TIMESTAMP      ? ori_print_timestamp(start, value->integer)
                      : value->type == ORIEL_INT64 ? ori_print_integer(start, value->integer)
                                                   : ori_print_double(start, value->real);
    result->text.length = (size_t)(end - start);
    return ORIEL_OK;
}

static const function casts[] = {
    {.result = TYPE_NUMBER, to_number_row, to_number_column, .variant = CAST_IMPLICIT},
    {.result = ORIEL_INT64, to_integer_row, to_integer_column, .variant = CAST_IMPLICIT},
    {.result = ORIEL_INT64, to_integer_row, to_integer_column, .variant = CAST_EXPLICIT},
    {.result = ORIEL_INT64, to_integer_row, to_integer_column, .variant = CAST_OR_NULL},
    {.result = ORIEL_DOUBLE, to_double_row, to_double_column, .variant = CAST_IMPLICIT},
    {.result = ORIEL_DOUBLE, to_double_row, to_double_column, .variant = CAST_EXPLICIT},
    {.result = ORIEL_DOUBLE, to_double_row, to_double_column, .variant = CAST_OR_NULL},
    {.result = ORIEL_BOOLEAN, to_boolean_row, .variant = CAST_IMPLICIT},
    {.result = ORIEL_BOOLEAN, to_boolean_row, .variant = CAST_EXPLICIT},
    {.result = ORIEL_BOOLEAN, to_boolean_row, .variant = CAST_OR_NULL},
    {.result = ORIEL_TEXT, to_text_row, .variant = CAST_IMPLICIT},
};

const function *ori_function_cast(oriel_type type, cast_mode mode)
{
    for (size_t i = 0; i < ORI_COUNT(casts); i++) {
        if (casts[i].result == type && casts[i].variant == (int)mode) {
            return &casts[i];
        }
    }
    return NULL;
}
