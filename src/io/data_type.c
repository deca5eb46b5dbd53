#include "io/data_type.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

bool ori_data_type_equal(data_type a, data_type b)
{
    bool equal = a.kind == b.kind && a.precision == b.precision && a.scale == b.scale &&
                 a.part_count == b.part_count;
    for (size_t i = 0; equal && a.parts != b.parts && i < a.part_count; i++) {
        equal = (a.kind != TYPE_ROW || strcmp(a.parts[i].name, b.parts[i].name) == 0) &&
                ori_data_type_equal(a.parts[i].type, b.parts[i].type);
    }
    return equal;
}

ORI_PRINTF(2) static void say(type_name *name, const char *format, ...)
{
    size_t used = strlen(name->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name->text + used, sizeof name->text - used, format, arguments);
    va_end(arguments);
}

static const char *kind_name(oriel_type kind)
{
    static const oriel_field names[] = {
        {"BIGINT", ORIEL_INT64},
        {"DOUBLE", ORIEL_DOUBLE},
        {"VARCHAR", ORIEL_TEXT},
        {"BOOLEAN", ORIEL_BOOLEAN},
        {"TIMESTAMP", ORIEL_TIMESTAMP},
        {"TINYINT", TYPE_TINYINT},
        {"SMALLINT", TYPE_SMALLINT},
        {"INT", TYPE_INT},
        {"FLOAT", TYPE_FLOAT},
        {"DECIMAL", TYPE_DECIMAL},
        {"CHAR", TYPE_CHAR},
        {"DATE", TYPE_DATE},
        {"TIME", TYPE_TIME},
        {"TIMESTAMP_LTZ", TYPE_TIMESTAMP_LTZ},
        {"INTERVAL SECOND(3)", TYPE_DAY_INTERVAL},
        {"INTERVAL MONTH", TYPE_MONTH_INTERVAL},
        {"ROW", TYPE_ROW},
        {"ARRAY", TYPE_ARRAY},
        {"MAP", TYPE_MAP},
    };
    for (size_t i = 0; i < ORI_COUNT(names); i++) {
        if (names[i].type == kind) {
            return names[i].name;
        }
    }
    return "NULL";
}

static void say_type(type_name *name, data_type type)
{
    if (type.kind == ORIEL_TEXT && type.precision == LONGEST_STRING) {
        say(name, "STRING");
        return;
    }
    say(name, "%s", kind_name(type.kind));
    if (type.kind == TYPE_DECIMAL) {
        say(name, "(%d, %d)", type.precision, type.scale);
    } else if (ori_is_string(type) || ori_is_timestamp(type) || type.kind == TYPE_TIME) {
        say(name, "(%d)", type.precision);
    }
    for (size_t i = 0; i < type.part_count; i++) {
        say(name, i == 0 ? "<" : ", ");
        if (type.kind == TYPE_ROW) {
            quoted field = ori_quote_string(type.parts[i].name);
            say(name, "`%.*s` ", (int)strlen(field.text) - 2, field.text + 1);
        }
        say_type(name, type.parts[i].type);
        say(name, "%s", i + 1 == type.part_count ? ">" : "");
    }
}

type_name ori_data_type_name(data_type type)
{
    type_name name = {""};
    say_type(&name, type);
    return name;
}
