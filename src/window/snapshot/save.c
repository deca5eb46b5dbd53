/* Writes a snapshot. Records go by key group and key, so the same state gives the same bytes. */
#include <inttypes.h>

#include "base/key_sort.h"
#include "window/snapshot/section.h"
#include "window/strategy.h"
#include "window/user_state.h"

#define END_OF_GROUP SIZE_MAX

typedef struct saver {
    window_operator *op;
    state_items items;
    sort_list sorted;
    /* The sorted items of each owned group, as a chain of their indexes. */
    ORI_ARRAY(size_t) first_of_group;
    ORI_ARRAY(size_t) next_in_group;
    wire_writer description;
    wire_writer section;
} saver;

static oriel_status order_items(saver *s, oriel_error *err)
{
    window_operator *op = s->op;
    const definition *def = &op->def;
    if (!op->strategy->list(op, &s->items) ||
        !ori_array_reserve(&op->mem, &s->sorted, 2 * s->items.count) ||
        !ori_array_reserve(&op->mem, &s->next_in_group, s->items.count) ||
        !ori_array_reserve(&op->mem, &s->first_of_group, def->owned_group_count)) {
        return ori_fail_nomem(err);
    }
    for (; s->sorted.count < s->items.count; s->sorted.count++) {
        s->sorted.items[s->sorted.count].entry = &s->items.items[s->sorted.count];
    }
    if (!ori_key_sort(&s->sorted, &op->mem)) {
        return ori_fail_nomem(err);
    }
    for (uint32_t i = 0; i < def->owned_group_count; i++) {
        s->first_of_group.items[i] = END_OF_GROUP;
    }
    for (size_t i = s->sorted.count; i-- > 0;) {
        uint32_t group = ori_key_group(op, s->sorted.items[i].entry);
        if (group - def->first_owned_group >= def->owned_group_count) {
            return ori_fail(
                err, ORIEL_ERR_INVALID,
                "the operator was given a key of group %" PRIu32 ", which it does not own", group);
        }
        size_t *first = &s->first_of_group.items[group - def->first_owned_group];
        s->next_in_group.items[i] = *first;
        *first = i;
    }
    return ORIEL_OK;
}

static section_heading heading_of(const saver *s, uint32_t group)
{
    const window_operator *op = s->op;
    section_heading heading = {
        .definition = {(const char *)s->description.bytes.items, s->description.bytes.count},
        .strategy = {op->strategy->name, strlen(op->strategy->name)},
        .watermark_ms = op->watermark_ms,
        .progress_ms =
            op->floors == NULL ? op->progress_ms : ori_max(op->progress_ms, op->floors[group]),
        .clock_ms = op->clock_ms,
        .next_sequence = op->next_sequence,
    };
    if (!op->follows_clock) {
        heading.watermark_ms = ori_max(heading.watermark_ms, heading.progress_ms);
    }
    if (group == op->def.first_owned_group) {
        heading.rows = op->rows;
        heading.late_rows = op->late_rows;
        heading.outside_rows = op->outside_rows;
        heading.results = op->results;
    }
    return heading;
}

static oriel_status write_sections(saver *s, oriel_section_fn write, void *user, oriel_error *err)
{
    window_operator *op = s->op;
    ORI_TRY(order_items(s, err));
    ori_definition_describe(&op->def, &s->description);
    for (uint32_t i = 0; i < op->def.owned_group_count; i++) {
        uint32_t group = op->def.first_owned_group + i;
        section_heading heading = heading_of(s, group);
        ori_section_begin(&s->section, group, &heading);
        for (size_t at = s->first_of_group.items[i]; at != END_OF_GROUP;
             at = s->next_in_group.items[at]) {
            const state_item *item = s->sorted.items[at].entry;
            ori_wire_put_key(&s->section, &item->key);
            op->strategy->save(op, item, &s->section);
        }
        ori_frame_end(&s->section);
        if (s->section.failed || s->description.failed) {
            return ori_fail_nomem(err);
        }
        ORI_TRY(
            ori_callback_status(write(user, group, s->section.bytes.items, s->section.bytes.count),
                                "the snapshot's write function", err));
    }
    return ORIEL_OK;
}

oriel_status ori_operator_snapshot(window_operator *op, oriel_section_fn write, void *user,
                                   oriel_error *err)
{
    ORI_TRY(ori_operator_finish(op, op->error.status, err));
    /* An operator near its limit must still be able to save itself. */
    memory *mem = &op->mem;
    mem->limit = 0;
    saver s = {.op = op, .description = {.mem = mem}, .section = {.mem = mem}};
    oriel_status status = write_sections(&s, write, user, err);
    ori_array_free(mem, &s.items);
    ori_array_free(mem, &s.sorted);
    ori_array_free(mem, &s.first_of_group);
    ori_array_free(mem, &s.next_in_group);
    ori_array_free(mem, &s.description.bytes);
    ori_array_free(mem, &s.section.bytes);
    mem->limit = op->def.memory_limit;
    return status;
}
