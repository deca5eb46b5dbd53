#include "base/sized.h"

#include <string.h>

enum {
    LARGEST_STRUCT = 4096 /* a larger size was never set, and must not be read up to */
};

oriel_status ori_check_size(const void *given, const char *name, oriel_error *err)
{
    if (given == NULL) {
        return ori_fail(err, ORIEL_ERR_INVALID, "the %s is NULL", name);
    }
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size <= sizeof given_size || given_size > LARGEST_STRUCT ||
        given_size % sizeof given_size != 0) {
        return ori_fail(err, ORIEL_ERR_INVALID, "%s.size is %zu; set it to sizeof(%s)", name,
                        given_size, name);
    }
    return ORIEL_OK;
}

oriel_status ori_copy_sized(void *known, size_t known_size, const void *given, const char *name,
                            oriel_error *err)
{
    memset(known, 0, known_size);
    ORI_TRY(ori_check_size(given, name, err));
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    for (size_t i = known_size; i < given_size; i++) {
        if (((const char *)given)[i] != 0) {
            return ori_fail(err, ORIEL_ERR_INVALID, "%s sets members that oriel %s does not know",
                            name, ORIEL_VERSION);
        }
    }
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    return ORIEL_OK;
}

void ori_fill_sized(void *given, const void *known, size_t known_size)
{
    size_t size;
    memcpy(&size, given, sizeof size);
    memcpy(given, known, size < known_size ? size : known_size);
    memcpy(given, &size, sizeof size);
}

oriel_status ori_copy_allocator(oriel_allocator *known, const oriel_allocator *given,
                                oriel_error *err)
{
    ORI_TRY(ori_copy_sized(known, sizeof *known, given, "oriel_allocator", err));
    return known->resize == NULL
               ? ori_fail(err, ORIEL_ERR_INVALID, "oriel_allocator has no resize function")
               : ORIEL_OK;
}
