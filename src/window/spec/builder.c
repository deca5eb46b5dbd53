#include "window/spec/builder.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/sized.h"

enum {
    DEFAULT_KEY_GROUPS = 128,
    MAX_STATE_BYTES = 1 << 24,
};

oriel_spec *oriel_spec_new(const oriel_field *fields, size_t field_count,
                           const oriel_allocator *allocator)
{
    memory mem = {0};
    oriel_error mistake = {0};
    if (allocator != NULL) {
        (void)ori_copy_allocator(&mem.allocator, allocator, &mistake);
    }
    oriel_spec *spec = ori_alloc_zeroed(&mem, sizeof *spec);
    if (spec == NULL) {
        return NULL;
    }
    spec->mem = mem;
    spec->error = mistake;
    atomic_init(&spec->holders, 1);
    spec->def = (definition){
        .time_column = NO_COLUMN,
        .domain = ORIEL_EVENT_TIME,
        .group_count = DEFAULT_KEY_GROUPS,
        .group_column = NO_COLUMN,
        .allocator = mem.allocator,
    };
    ori_spec_copy_schema(spec, fields, field_count, &spec->def.input);
    return spec;
}

void oriel_spec_free(oriel_spec *spec)
{
    if (spec != NULL && atomic_fetch_sub(&spec->holders, 1) == 1) {
        memory mem = spec->mem;
        ori_arena_free(&spec->store, &mem);
        ori_free(&mem, spec, sizeof *spec);
    }
}

oriel_status ori_spec_hold(const oriel_spec *spec, definition *def, oriel_spec **held,
                           oriel_error *err)
{
    if (spec == NULL) {
        return ori_fail_nomem(err);
    }
    if (spec->error.status != ORIEL_OK) {
        return ori_fail(err, spec->error.status, "%s", spec->error.message);
    }
    *def = spec->def;
    ORI_TRY(ori_definition_complete(def, err));
    *held = (oriel_spec *)spec;
    atomic_fetch_add(&(*held)->holders, 1);
    return ORIEL_OK;
}

void ori_spec_refuse(oriel_spec *spec, const char *format, ...)
{
    spec->error.status = ORIEL_ERR_INVALID;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(spec->error.message, sizeof spec->error.message, format, arguments);
    va_end(arguments);
}

void *ori_spec_alloc(oriel_spec *spec, size_t size)
{
    if (!ori_spec_is_good(spec)) {
        return NULL;
    }
    void *block = ori_arena_zeroed(&spec->store, &spec->mem, size);
    if (block == NULL) {
        (void)ori_fail_nomem(&spec->error);
    }
    return block;
}

const char *ori_spec_copy_name(oriel_spec *spec, const char *name, const char *what)
{
    if (!ori_spec_require(spec, name != NULL, "%s has no name", what)) {
        return NULL;
    }
    size_t size = strlen(name) + 1;
    char *copy = ori_spec_alloc(spec, size);
    return copy == NULL ? NULL : memcpy(copy, name, size);
}

bool ori_spec_copy_schema(oriel_spec *spec, const oriel_field *fields, size_t count, schema *out)
{
    if (!ori_spec_require(spec, count <= MAX_FIELDS, "a schema has %zu fields; the limit is %d",
                          count, MAX_FIELDS) ||
        !ori_spec_require(spec, fields != NULL || count == 0, "a schema's fields are NULL")) {
        return false;
    }
    oriel_field *copy = ori_spec_alloc(spec, count * sizeof *copy);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        copy[i] =
            (oriel_field){ori_spec_copy_name(spec, fields[i].name, "a field"), fields[i].type};
        if (!ori_spec_require(spec, ori_type_storage(fields[i].type) != ORIEL_NULL,
                              "field %s has no known type",
                              ori_quote_string(fields[i].name).text)) {
            return false;
        }
    }
    *out = (schema){copy, count};
    return copy != NULL;
}

bool ori_spec_copy_ops(oriel_spec *spec, void *known, size_t size, const void *given,
                       const char *name)
{
    return ori_spec_is_good(spec) &&
           ori_copy_sized(known, size, given, name, &spec->error) == ORIEL_OK;
}

bool ori_spec_copy_state(oriel_spec *spec, size_t size, const oriel_state_ops *ops, void *user,
                         state_def *out)
{
    *out = (state_def){.size = size, .user = user};
    if (!ori_spec_require(spec, size <= MAX_STATE_BYTES, "a state has %zu bytes; the limit is %d",
                          size, MAX_STATE_BYTES)) {
        return false;
    }
    return ops == NULL ||
           (ori_spec_copy_ops(spec, &out->ops, sizeof out->ops, ops, "oriel_state_ops") &&
            ori_spec_require(spec, out->ops.save != NULL && out->ops.load != NULL && size > 0,
                             "oriel_state_ops needs save, load and a state size"));
}

static bool copy_side_output(oriel_spec *spec, const oriel_side_output *given, side_output_def *all,
                             size_t index)
{
    side_output_def *copy = &all[index];
    copy->tag = ori_spec_copy_name(spec, given->tag, "a side output");
    for (size_t i = 0; copy->tag != NULL && i < index; i++) {
        if (!ori_spec_require(spec, strcmp(all[i].tag, copy->tag) != 0,
                              "the side output %s is declared twice",
                              ori_quote_string(copy->tag).text)) {
            return false;
        }
    }
    return ori_spec_copy_schema(spec, given->fields, given->field_count, &copy->rows);
}

bool ori_spec_copy_side_outputs(oriel_spec *spec, const oriel_side_output *given, size_t count)
{
    if (!ori_spec_require(spec, count <= MAX_FIELDS,
                          "a function has %zu side outputs; the limit is %d", count, MAX_FIELDS) ||
        !ori_spec_require(spec, given != NULL || count == 0,
                          "a function's side outputs are NULL")) {
        return false;
    }
    side_output_def *all = ori_spec_alloc(spec, count * sizeof *all);
    for (size_t i = 0; all != NULL && i < count; i++) {
        if (!copy_side_output(spec, &given[i], all, i)) {
            return false;
        }
    }
    spec->def.side_outputs = all;
    spec->def.side_output_count = count;
    return all != NULL;
}

size_t ori_spec_find_column(oriel_spec *spec, const char *name, const char *role)
{
    if (!ori_spec_require(spec, name != NULL, "%s needs a column", role)) {
        return NO_COLUMN;
    }
    size_t found = NO_COLUMN;
    size_t matches = 0;
    for (size_t i = 0; i < spec->def.input.count; i++) {
        if (strcmp(spec->def.input.fields[i].name, name) == 0) {
            found = i;
            matches++;
        }
    }
    return ori_spec_require(spec, matches == 1, "%s: the input has %s column %s", role,
                            matches == 0 ? "no" : "more than one", ori_quote_string(name).text)
               ? found
               : NO_COLUMN;
}

size_t ori_spec_find_integer_column(oriel_spec *spec, const char *name, const char *role)
{
    size_t column = ori_spec_find_column(spec, name, role);
    if (column == NO_COLUMN) {
        return NO_COLUMN;
    }
    oriel_type type = spec->def.input.fields[column].type;
    return ori_spec_require(spec, type == ORIEL_INT64 || type == ORIEL_TIMESTAMP,
                            "%s: column %s is %s, and must be int64 or timestamp", role,
                            ori_quote_string(name).text, ori_type_name(type))
               ? column
               : NO_COLUMN;
}
