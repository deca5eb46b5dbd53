/* Each of these goes from here when the file that defines it is added. */
#include "sql/expression/typing.h"

const function ori_time_functions[] = {{0}};
const function ori_regex_functions[] = {{0}};
const function ori_json_functions[] = {{0}};

oriel_status ori_settle_time_cast(const typing *context, expression **cast, cast_mode mode)
{
    (void)context, (void)cast, (void)mode;
    return ORIEL_OK;
}

oriel_status ori_settle_time_arithmetic(const typing *context, expression **call)
{
    return ori_fail_at(context->err, (*call)->where, "oriel does not support arithmetic on times");
}
