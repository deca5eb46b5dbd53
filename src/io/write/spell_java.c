#include <stdio.h>

#include "io/calendar.h"
#include "io/java_map.h"
#include "io/packed.h"
#include "io/write/spelling.h"

static void spell_list(spelling *text, data_type type, oriel_text packed)
{
    const bool is_row = type.kind == TYPE_ROW;
    ori_spell(text, is_row ? "+I[" : "[");
    for (size_t i = 0; packed.length > 0; i++) {
        const oriel_value part = ori_unpack(&packed);
        ori_spell(text, i > 0 ? ", " : "");
        ori_spell_java(text, type.parts[is_row ? i : 0].type, &part);
    }
    ori_spell(text, "]");
}

static void spell_map(spelling *text, data_type type, oriel_text packed)
{
    ORI_ARRAY(oriel_value) pairs = {0};
    while (packed.length > 0 && !text->lacks_memory) {
        text->lacks_memory = !ori_array_push(text->mem, &pairs, ori_unpack(&packed));
    }
    text->lacks_memory |=
        !ori_order_as_java_map(text->mem, type.parts[0].type, pairs.items, pairs.count / 2);
    ori_spell(text, "{");
    for (size_t i = 0; i < pairs.count; i++) {
        ori_spell(text, i % 2 != 0 ? "=" : i > 0 ? ", " : "");
        ori_spell_java(text, type.parts[i % 2].type, &pairs.items[i]);
    }
    ori_spell(text, "}");
    ori_array_free(text->mem, &pairs);
}

static void spell_count(spelling *text, int64_t count, const char *unit)
{
    if (count != 0) {
        ori_spell_scalar(text, ori_plain_type(ORIEL_INT64), &(oriel_value){ORIEL_INT64, {count}});
        ori_spell(text, unit);
    }
}

/* As Duration.toString: PT1H30M0.5S. */
static void spell_duration(spelling *text, int64_t length_ms)
{
    ori_spell(text, "PT");
    spell_count(text, length_ms / HOUR_MS, "H");
    spell_count(text, length_ms % HOUR_MS / MINUTE_MS, "M");
    if (length_ms % MINUTE_MS != 0 || length_ms == 0) {
        char seconds[SPELT_SCALAR_SIZE];
        const int rest_ms = (int)(length_ms % MINUTE_MS);
        const int size_ms = rest_ms < 0 ? -rest_ms : rest_ms;
        size_t length = (size_t)snprintf(seconds, sizeof seconds, "%s%d.%03d",
                                         rest_ms < 0 ? "-" : "", size_ms / 1000, size_ms % 1000);
        while (seconds[length - 1] == '0') {
            length--;
        }
        ori_spell_bytes(text, (oriel_text){seconds, length - (seconds[length - 1] == '.')});
        ori_spell(text, "S");
    }
}

void ori_spell_java(spelling *text, data_type type, const oriel_value *value)
{
    if (value->type == ORIEL_NULL) {
        ori_spell(text, "null");
    } else if (ori_is_string(type)) {
        ori_spell_bytes(text, value->text);
    } else if (ori_is_composite(type)) {
        (type.kind == TYPE_MAP ? spell_map : spell_list)(text, type, value->text);
    } else if (type.kind == TYPE_DAY_INTERVAL) {
        spell_duration(text, value->integer);
    } else if (type.kind == TYPE_MONTH_INTERVAL) {
        ori_spell(text, value->integer == 0 ? "P0D" : "P");
        spell_count(text, value->integer, "M");
    } else {
        ori_spell_scalar(text, type, value);
    }
}

void ori_spell_java_row(spelling *text, data_type row, const oriel_value *values)
{
    ori_spell(text, "+I[");
    for (size_t i = 0; i < row.part_count; i++) {
        ori_spell(text, i > 0 ? ", " : "");
        ori_spell_java(text, row.parts[i].type, &values[i]);
    }
    ori_spell(text, "]");
}
