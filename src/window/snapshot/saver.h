/*
 * What the two ways of writing an operator's sections share: ordered.c for snapshots, and
 * capture.c for checkpoints. One loader reads both.
 */
#ifndef ORIEL_WINDOW_SNAPSHOT_SAVER_H
#define ORIEL_WINDOW_SNAPSHOT_SAVER_H

#include <inttypes.h>

#include "window/fill.h"
#include "window/snapshot/section.h"

typedef struct saver {
    window_operator *op;
    state_tables tables;
    wire_writer description;
    ORI_ARRAY(void *) scratch; /* for a capture */
} saver;

/* Close it either way. */
oriel_status ori_saver_open(saver *s, window_operator *op, oriel_error *err);
void ori_saver_close(saver *s);

/* `index` counts the groups that the operator owns. */
void ori_saver_begin_section(const saver *s, uint32_t index, wire_writer *out);

/* Finds the key's group among those that the operator owns. */
static inline oriel_status ori_section_of_key(const window_operator *op, const key *k,
                                              uint32_t *index, oriel_error *err)
{
    const uint32_t group = ori_key_group(op, k);
    *index = group - op->def.first_owned_group;
    return ORI_LIKELY(*index < op->def.owned_group_count)
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_INVALID,
                          "the operator was given a key of group %" PRIu32
                          ", which it does not own",
                          group);
}

static inline void ori_save_entry(window_operator *op, void *holder, void *state, wire_writer *out)
{
    ori_wire_put_key(out, state);
    if (ORI_UNLIKELY(op->filler != NULL)) {
        ori_wire_put_count(out, holder == op->filler);
        if (holder == op->filler) {
            ori_fill_save(state, out);
            return;
        }
    }
    op->strategy->save(op, holder, state, out);
}

#endif
