#include "sql/expression/loose/scope.h"

#include <string.h>

oriel_status ori_scope_use(scope *columns, pool *store, column_use use, size_t *index,
                           oriel_error *err)
{
    for (*index = 0; *index < columns->uses.count; ++*index) {
        const column_use *known = &columns->uses.items[*index];
        if (known->as == use.as && strcmp(known->name, use.name) == 0) {
            return ORIEL_OK;
        }
    }
    return ori_array_push(&store->mem, &columns->uses, use) ? ORIEL_OK : ori_fail_nomem(err);
}

void ori_scope_free(scope *columns, pool *store)
{
    ori_array_free(&store->mem, &columns->uses);
}
