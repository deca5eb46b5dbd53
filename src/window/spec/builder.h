/* The spec itself, and the steps that its setters share. Each step is harmless after a mistake. */
#ifndef ORIEL_WINDOW_SPEC_BUILDER_H
#define ORIEL_WINDOW_SPEC_BUILDER_H

#include <stdatomic.h>

#include "window/definition.h"

struct oriel_spec {
    definition def;
    oriel_error error; /* the first */
    memory mem;
    arena store; /* only grows, because operators point into it */
    atomic_size_t holders;
};

static inline bool ori_spec_is_good(const oriel_spec *spec)
{
    return spec != NULL && spec->error.status == ORIEL_OK;
}

void ori_spec_refuse(oriel_spec *spec, const char *format, ...) ORI_PRINTF(2);

/* Records a mistake unless the condition holds. True if the spec is still good. */
#define ori_spec_require(spec, condition, ...) \
    (ori_spec_is_good(spec) && ((condition) || (ori_spec_refuse(spec, __VA_ARGS__), false)))

/* These return NULL, false or NO_COLUMN if the spec is no longer good. */
void *ori_spec_alloc(oriel_spec *spec, size_t size);
const char *ori_spec_copy_name(oriel_spec *spec, const char *name, const char *what);
bool ori_spec_copy_schema(oriel_spec *spec, const oriel_field *fields, size_t count, schema *out);
bool ori_spec_copy_ops(oriel_spec *spec, void *known, size_t size, const void *given,
                       const char *name);
bool ori_spec_copy_state(oriel_spec *spec, size_t size, const oriel_state_ops *ops, void *user,
                         state_def *out);
bool ori_spec_copy_side_outputs(oriel_spec *spec, const oriel_side_output *given, size_t count);
size_t ori_spec_find_column(oriel_spec *spec, const char *name, const char *role);
size_t ori_spec_find_integer_column(oriel_spec *spec, const char *name, const char *role);

#endif
