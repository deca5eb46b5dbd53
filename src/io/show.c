#include "io/show.h"

#include "io/write/spelling.h"

bool ori_show_value(byte_array *out, memory *mem, data_type type, const oriel_value *value)
{
    spelling text = {out, .mem = mem};
    ori_spell_java(&text, type, value);
    return !text.lacks_memory;
}

bool ori_show_json(byte_array *out, memory *mem, data_type type, const oriel_value *value)
{
    static const flink_format usual = {
        .is_json = true, .null_keys = NULL_KEY_IS_LITERAL, .null_key_literal = {"null", 4}};
    spelling text = {out, mem, .format = &usual};
    ori_spell_json(&text, type, value);
    return !text.lacks_memory;
}

bool ori_show_json_string(byte_array *out, memory *mem, oriel_text text)
{
    spelling json = {out, .mem = mem};
    ori_spell_json_string(&json, text, false);
    return !json.lacks_memory;
}
