/* What the functions that give text share. */
#ifndef ORIEL_SQL_FUNCTIONS_TEXT_VALUES_H
#define ORIEL_SQL_FUNCTIONS_TEXT_VALUES_H

#include "io/text.h"
#include "sql/expression/function.h"

/* Returns the end. */
static inline char *ori_put_text(char *out, oriel_text text)
{
    if (text.length > 0) {
        memcpy(out, text.bytes, text.length);
    }
    return out + text.length;
}

/* The text lasts as long as the chunk. */
static inline oriel_status ori_give_text(oriel_value *result, oriel_text text)
{
    *result = oriel_text_value(text.bytes, text.length);
    return ORIEL_OK;
}

static inline oriel_status ori_give_copy(const row_call *call, oriel_text text, oriel_value *result)
{
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    (void)ori_put_text(out, text);
    return ORIEL_OK;
}

#endif
