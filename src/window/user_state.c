#include "window/user_state.h"

bool ori_state_is_zero(const void *state, size_t size)
{
    const char *bytes = state;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void ori_state_release(const state_def *def, void *state)
{
    if (def->ops.release != NULL) {
        def->ops.release(def->user, state);
    }
    memset(state, 0, def->size);
}

void ori_state_save(const state_def *def, const void *state, wire_writer *out)
{
    bool is_set = !ori_state_is_zero(state, def->size);
    ori_wire_put_count(out, is_set);
    if (!is_set) {
        return;
    }
    if (def->ops.save == NULL) {
        ori_wire_put_bytes(out, state, def->size);
        return;
    }
    char nowhere;
    size_t length = def->ops.save(def->user, state, &nowhere, 0);
    ori_wire_put_count(out, length);
    uint8_t *room = ori_wire_extend(out, length);
    if (room != NULL) {
        def->ops.save(def->user, state, memset(room, 0, length), length);
    }
}

oriel_status ori_state_load(const state_def *def, void *state, wire_reader *in, oriel_error *err)
{
    if (ori_wire_count(in) == 0) {
        return ORIEL_OK;
    }
    oriel_text saved = ori_wire_bytes(in);
    if (!ori_wire_expect(in, def->ops.load != NULL || saved.length == def->size)) {
        return ORIEL_OK;
    }
    if (def->ops.load == NULL) {
        memcpy(state, saved.bytes, saved.length);
        return ORIEL_OK;
    }
    return ori_callback_status(def->ops.load(def->user, state, saved.bytes, saved.length),
                               "a state's load", err);
}

oriel_status ori_callback_failed(oriel_status status, const char *name, oriel_error *err)
{
    if (status == ORIEL_ERR_NOMEM) {
        return ori_fail(err, ORIEL_ERR_NOMEM, "%s is out of memory", name);
    }
    return ori_fail(err, ORIEL_ERR_CALLBACK, "%s failed with status %d", name, (int)status);
}
