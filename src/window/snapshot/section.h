/*
 * One key group's section: a frame that is labelled with the group, around a heading and records,
 * each a key and what the strategy saved. docs/snapshots.md has the whole format.
 */
#ifndef ORIEL_WINDOW_SNAPSHOT_SECTION_H
#define ORIEL_WINDOW_SNAPSHOT_SECTION_H

#include "base/frame.h"

typedef struct section_heading {
    oriel_text definition;
    oriel_text strategy;
    int64_t watermark_ms;
    int64_t progress_ms;
    int64_t clock_ms;
    int64_t next_sequence;
    /* An operator's counts are in its first section alone, so that they add up after rescaling. */
    int64_t rows;
    int64_t late_rows;
    int64_t outside_rows;
    int64_t results;
} section_heading;

/* Empties the writer first. Write the records next, and end with ori_frame_end. */
void ori_section_begin(wire_writer *out, uint32_t group, const section_heading *heading);

typedef struct section {
    uint32_t group;
    section_heading heading;
    wire_reader records;
} section;

/* Checks the section at the start of `rest`, and moves `rest` past it. */
oriel_status ori_section_read(oriel_text *rest, section *out, oriel_error *err);

#endif
