#include "io/bytes/text_file.h"

#include <errno.h>

#include "base/error.h"

enum {
    STRIDE = 64 * 1024
};

oriel_status ori_text_file_open(memory *mem, const char *path, const text_form *form,
                                text_file **out, oriel_error *err)
{
    text_file *file = *out = ori_alloc_zeroed(mem, sizeof *file);
    if (file == NULL) {
        return ori_memory_fail(mem, err);
    }
    file->mem = mem;
    const oriel_status status = ori_text_input_open(mem, path, form, &file->input, err);
    if (status != ORIEL_OK) {
        ori_text_file_free(file);
        *out = NULL;
    }
    return status;
}

void ori_text_file_free(text_file *file)
{
    if (file != NULL) {
        ori_text_input_free(file->input);
        ori_digest_free(file->sum, file->mem);
        ori_array_free(file->mem, &file->head);
        ori_free(file->mem, file, sizeof *file);
    }
}

oriel_status ori_text_file_keep_digest(text_file *file, oriel_error *err)
{
    file->sum = ori_digest_new(file->mem, ori_instruction_set());
    return file->sum != NULL ? ORIEL_OK : ori_memory_fail(file->mem, err);
}

oriel_status ori_text_file_let_grow(text_file *file, oriel_error *err)
{
    input_file *bytes = ori_text_input_file(file->input);
    struct stat given;
    if (fstat(bytes->descriptor, &given) != 0) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot read: %s", ori_errno_cause().text);
    }
    file->facts = ori_file_facts(&given);
    bytes->growing = &file->growing;
    return ori_array_reserve(file->mem, &file->head, HEAD_LENGTH) ? ORIEL_OK
                                                                  : ori_memory_fail(file->mem, err);
}

static oriel_status read_exactly(text_file *file, char *out, size_t capacity, arrival *got,
                                 oriel_error *err)
{
    if (file->left.length == 0) {
        if (capacity >= LEAST_READ) {
            return ori_text_input_read(file->input, out, capacity, got, err);
        }
        ORI_TRY(ori_text_input_read(file->input, file->spare, LEAST_READ, got, err));
        file->left = (oriel_text){file->spare, got->length};
    }
    got->length = ori_min_size(capacity, file->left.length);
    memcpy(out, file->left.bytes, got->length);
    file->left = (oriel_text){file->left.bytes + got->length, file->left.length - got->length};
    return ORIEL_OK;
}

oriel_status ori_text_file_read(text_file *file, char *out, size_t capacity, arrival *got,
                                oriel_error *err)
{
    *got = (arrival){0};
    ORI_TRY(read_exactly(file, out, capacity, got, err));
    file->length += (int64_t)got->length;
    if (file->sum != NULL) {
        ori_digest_add(file->sum, out, got->length);
    }
    if (file->head.items != NULL) {
        const size_t length = ori_min_size(got->length, HEAD_LENGTH - file->head.count);
        memcpy(file->head.items + file->head.count, out, length);
        file->head.count += length;
    }
    return ORIEL_OK;
}

oriel_status ori_text_file_advance(text_file *file, int64_t length, byte_array *kept,
                                   oriel_error *err)
{
    byte_array passed = {0};
    byte_array *to = kept != NULL ? kept : &passed;
    oriel_status status = ORIEL_OK;
    arrival got = {.length = 1};
    while (status == ORIEL_OK && got.length > 0 && file->length < length) {
        const size_t wanted = ori_min_size((size_t)(length - file->length), STRIDE);
        passed.count = 0;
        status = ori_array_reserve(file->mem, to, to->count + STRIDE)
                     ? ori_text_file_read(file, to->items + to->count, wanted, &got, err)
                     : ori_memory_fail(file->mem, err);
        to->count += status == ORIEL_OK ? got.length : 0;
    }
    ori_array_free(file->mem, &passed);
    return status;
}
