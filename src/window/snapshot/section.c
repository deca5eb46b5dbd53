#include "window/snapshot/section.h"

static const frame_format format = {"ORIELWIN", 1, "section of a snapshot"};

void ori_section_begin(wire_writer *out, uint32_t group, const section_heading *heading)
{
    ori_frame_begin(out, &format, group);
    ori_wire_put_bytes(out, heading->definition.bytes, heading->definition.length);
    ori_wire_put_bytes(out, heading->strategy.bytes, heading->strategy.length);
    const int64_t numbers[] = {heading->watermark_ms,  heading->progress_ms, heading->clock_ms,
                               heading->next_sequence, heading->rows,        heading->late_rows,
                               heading->outside_rows,  heading->results};
    for (size_t i = 0; i < ORI_COUNT(numbers); i++) {
        ori_wire_put_integer(out, numbers[i]);
    }
}

static void read_heading(wire_reader *in, section_heading *heading)
{
    heading->definition = ori_wire_bytes(in);
    heading->strategy = ori_wire_bytes(in);
    int64_t *const numbers[] = {&heading->watermark_ms,  &heading->progress_ms, &heading->clock_ms,
                                &heading->next_sequence, &heading->rows,        &heading->late_rows,
                                &heading->outside_rows,  &heading->results};
    for (size_t i = 0; i < ORI_COUNT(numbers); i++) {
        *numbers[i] = ori_wire_integer(in);
    }
}

oriel_status ori_section_read(oriel_text *rest, section *out, oriel_error *err)
{
    ORI_TRY(ori_frame_read(rest, &format, &out->group, &out->records, err));
    read_heading(&out->records, &out->heading);
    if (out->records.failed) {
        return ori_fail(err, ORIEL_ERR_SNAPSHOT, "the section is damaged: its heading is wrong");
    }
    return ORIEL_OK;
}
