/* The life of state that the user's callbacks keep. */
#ifndef ORIEL_WINDOW_USER_STATE_H
#define ORIEL_WINDOW_USER_STATE_H

#include "window/definition.h"

bool ori_state_is_zero(const void *state, size_t size);

/* Leaves zeros. */
void ori_state_release(const state_def *def, void *state);

void ori_state_save(const state_def *def, const void *state, wire_writer *out);

/* Into zeros. Release the state even if this fails. */
oriel_status ori_state_load(const state_def *def, void *state, wire_reader *in, oriel_error *err);

/* Passes on what a callback returned: ORIEL_ERR_NOMEM as it is, and the rest as its failure. */
oriel_status ori_callback_failed(oriel_status status, const char *name, oriel_error *err);

static inline oriel_status ori_callback_status(oriel_status status, const char *name,
                                               oriel_error *err)
{
    return ORI_LIKELY(status == ORIEL_OK) ? ORIEL_OK : ori_callback_failed(status, name, err);
}

#endif
