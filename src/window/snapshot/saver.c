#include "window/snapshot/saver.h"

#include "base/text.h"

oriel_status ori_saver_open(saver *s, window_operator *op, oriel_error *err)
{
    *s = (saver){.op = op, .description = {.mem = &op->mem}};
    ORI_TRY(ori_operator_finish(op, op->error.status, err));
    /* An operator near its limit must still be able to save itself. */
    op->mem.limit = 0;
    ori_definition_describe(&op->def, &s->description);
    const bool is_listed =
        op->strategy->list(op, &s->tables) &&
        (op->filler == NULL || ori_array_push(&op->mem, &s->tables, ori_fill_table(op)));
    return is_listed && !s->description.failed ? ORIEL_OK : ori_fail_nomem(err);
}

void ori_saver_close(saver *s)
{
    memory *mem = &s->op->mem;
    ori_array_free(mem, &s->tables);
    ori_array_free(mem, &s->scratch);
    ori_array_free(mem, &s->description.bytes);
    mem->limit = s->op->def.memory_limit;
}

void ori_saver_begin_section(const saver *s, uint32_t index, wire_writer *out)
{
    const window_operator *op = s->op;
    const uint32_t group = op->def.first_owned_group + index;
    section_heading heading = {
        .definition = {(const char *)s->description.bytes.items, s->description.bytes.count},
        .strategy = ori_text_of(op->strategy->name),
        .watermark_ms = op->watermark_ms,
        .progress_ms =
            op->floors == NULL ? op->progress_ms : ori_max(op->progress_ms, op->floors[group]),
        .clock_ms = op->clock_ms,
        .next_sequence = op->next_sequence,
    };
    if (!op->follows_clock) {
        local_clock local =
            ori_local_clock(op->def.domain == ORIEL_EVENT_TIME ? op->def.zone : NULL);
        const int64_t reached_ms = ori_instant_watermark(&local, heading.progress_ms);
        heading.watermark_ms = ori_max(heading.watermark_ms, reached_ms);
    }
    if (index == 0) {
        heading.rows = op->rows;
        heading.late_rows = op->late_rows;
        heading.outside_rows = op->outside_rows;
        heading.results = op->results;
    }
    ori_section_begin(out, group, &heading);
    if (op->filler != NULL) {
        ori_wire_put_integer(out, op->filler->newest_ms);
    }
}
