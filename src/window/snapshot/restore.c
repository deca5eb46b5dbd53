/* Reads snapshots: first every section's frame and heading, then the records of the owned groups.
 */
#include <inttypes.h>

#include "base/text.h"
#include "window/fill.h"
#include "window/snapshot/section.h"

typedef struct restorer {
    window_operator *op;
    wire_writer description;
    section *owned; /* by group; `records.at` is NULL until it is found */
} restorer;

/* The line of `text` that holds the byte at `at`. */
static oriel_text line_around(oriel_text text, size_t at)
{
    size_t start = at;
    while (start > 0 && text.bytes[start - 1] != '\n') {
        start--;
    }
    const char *end = memchr(text.bytes + at, '\n', text.length - at);
    return (oriel_text){text.bytes + start,
                        (end == NULL ? text.length : (size_t)(end - text.bytes)) - start};
}

/* Whether an operator could have written these numbers, and can count on from them. */
static bool are_numbers_sound(const window_operator *op, const section_heading *heading)
{
    const int64_t counts[] = {heading->rows, heading->late_rows, heading->outside_rows,
                              heading->results};
    for (size_t i = 0; i < ORI_COUNT(counts); i++) {
        if (counts[i] < 0 || counts[i] > MOST_COUNTED_ROWS) {
            return false;
        }
    }
    if (heading->clock_ms < op->clock_ms) {
        return false;
    }
    if (op->follows_clock) {
        return heading->progress_ms < heading->clock_ms;
    }
    /* The zone's rules may have changed since, so it could have had any offset. */
    const int64_t lead_ms = ori_has_local_time(op, ORIEL_EVENT_TIME) ? LONGEST_OFFSET_MS : 0;
    return heading->progress_ms <= ori_add_saturating(heading->watermark_ms, lead_ms);
}

static oriel_status check_heading(const restorer *r, const section_heading *heading)
{
    window_operator *op = r->op;
    oriel_text ours = {(const char *)r->description.bytes.items, r->description.bytes.count};
    oriel_text theirs = heading->definition;
    if (ori_text_compare(ours, theirs) != 0) {
        size_t at = 0;
        while (at < ours.length && at < theirs.length && ours.bytes[at] == theirs.bytes[at]) {
            at++;
        }
        return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT,
                        "it is of another definition: it has %s where the spec has %s",
                        ori_quote(line_around(theirs, at)).text,
                        ori_quote(line_around(ours, at)).text);
    }
    const char *name = op->strategy->name;
    if (!ori_text_equals(heading->strategy, ori_text_of(name))) {
        return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT,
                        "it was made by the strategy %s, and the spec chooses '%s'",
                        ori_quote(heading->strategy).text, name);
    }
    if (!are_numbers_sound(op, heading)) {
        return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT,
                        "the section is damaged: its heading is wrong");
    }
    return ORIEL_OK;
}

static oriel_status take_section(restorer *r, oriel_text *rest)
{
    window_operator *op = r->op;
    section found;
    ORI_TRY(ori_section_read(rest, &found, &op->error));
    ORI_TRY(check_heading(r, &found.heading));
    uint32_t index = found.group - op->def.first_owned_group;
    if (index >= op->def.owned_group_count) {
        return ORIEL_OK;
    }
    if (r->owned[index].records.at != NULL) {
        return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT, "key group %" PRIu32 " comes twice",
                        found.group);
    }
    r->owned[index] = found;
    return ORIEL_OK;
}

static oriel_status find_sections(restorer *r, const oriel_text *pieces, size_t piece_count)
{
    window_operator *op = r->op;
    for (size_t i = 0; i < piece_count; i++) {
        if (pieces == NULL || (pieces[i].bytes == NULL && pieces[i].length > 0)) {
            return ori_fail(&op->error, ORIEL_ERR_INVALID, "snapshot piece %zu is NULL", i);
        }
        for (oriel_text rest = pieces[i]; rest.length > 0;) {
            size_t offset = pieces[i].length - rest.length;
            if (take_section(r, &rest) != ORIEL_OK) {
                ori_error_prefix(&op->error, "snapshot piece %zu, byte %zu: ", i, offset);
                return ORIEL_ERR_SNAPSHOT;
            }
        }
    }
    for (uint32_t i = 0; i < op->def.owned_group_count; i++) {
        if (r->owned[i].records.at == NULL) {
            return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT,
                            "the snapshot is incomplete: key group %" PRIu32 " is missing",
                            op->def.first_owned_group + i);
        }
    }
    return ORIEL_OK;
}

static oriel_status combine_headings(restorer *r)
{
    window_operator *op = r->op;
    op->watermark_ms = op->progress_ms = ORIEL_TIME_MAX;
    op->highest_floor_ms = op->next_sequence = INT64_MIN;
    for (uint32_t i = 0; i < op->def.owned_group_count; i++) {
        const section_heading *heading = &r->owned[i].heading;
        op->watermark_ms = ori_min(op->watermark_ms, heading->watermark_ms);
        op->progress_ms = ori_min(op->progress_ms, heading->progress_ms);
        op->highest_floor_ms = ori_max(op->highest_floor_ms, heading->progress_ms);
        op->clock_ms = ori_max(op->clock_ms, heading->clock_ms);
        op->next_sequence = ori_max(op->next_sequence, heading->next_sequence);
        op->rows = ori_min(op->rows + heading->rows, MOST_COUNTED_ROWS);
        op->late_rows = ori_min(op->late_rows + heading->late_rows, MOST_COUNTED_ROWS);
        op->outside_rows = ori_min(op->outside_rows + heading->outside_rows, MOST_COUNTED_ROWS);
        op->results = ori_min(op->results + heading->results, MOST_COUNTED_ROWS);
    }
    if (op->progress_ms == op->highest_floor_ms) {
        return ORIEL_OK;
    }
    op->floors = ori_alloc(&op->mem, op->def.group_count * sizeof *op->floors);
    if (op->floors == NULL) {
        return ORIEL_ERR_NOMEM;
    }
    for (uint32_t group = 0; group < op->def.group_count; group++) {
        uint32_t index = group - op->def.first_owned_group;
        op->floors[group] = index < op->def.owned_group_count ? r->owned[index].heading.progress_ms
                                                              : ORIEL_TIME_MIN;
    }
    return ORIEL_OK;
}

static bool is_key_of_group(const window_operator *op, const key *k, uint32_t group)
{
    const definition *def = &op->def;
    oriel_type types[MAX_KEY_COLUMNS];
    size_t count = ori_encoded_key_count(def);
    if (!ori_key_is_well_formed(k, count, types)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        oriel_type storage = ori_type_storage(def->input.fields[def->key_columns[i]].type);
        const bool is_group = i == def->key_count;
        if ((types[i] == KEY_GROUP) != is_group ||
            (!is_group && types[i] != storage && storage != TYPE_ANY && types[i] != ORIEL_NULL)) {
            return false;
        }
    }
    return ori_key_group(op, k) == group;
}

static oriel_status load_record(window_operator *op, const key *k, wire_reader *in)
{
    const uint64_t hash = ori_hash_key(&op->secret, k);
    return op->filler != NULL && ori_wire_count(in) != 0 ? ori_fill_load(op, k, hash, in)
                                                         : op->strategy->load(op, k, hash, in);
}

static oriel_status load_records(window_operator *op, section *from)
{
    wire_reader *in = &from->records;
    if (op->filler != NULL) {
        op->filler->newest_ms = ori_max(op->filler->newest_ms, ori_wire_integer(in));
    }
    while (in->at < in->end && !in->failed) {
        key k = ori_wire_key(in);
        if (ori_wire_expect(in, is_key_of_group(op, &k, from->group))) {
            ORI_TRY(load_record(op, &k, in));
        }
    }
    if (in->failed) {
        return ori_fail(&op->error, ORIEL_ERR_SNAPSHOT,
                        "the snapshot is damaged: key group %" PRIu32
                        " has a record that is not valid",
                        from->group);
    }
    return ORIEL_OK;
}

static oriel_status restore(restorer *r, const oriel_text *pieces, size_t piece_count)
{
    ori_definition_describe(&r->op->def, &r->description);
    if (r->owned == NULL || r->description.failed) {
        return ORIEL_ERR_NOMEM;
    }
    ORI_TRY(find_sections(r, pieces, piece_count));
    ORI_TRY(combine_headings(r));
    for (uint32_t i = 0; i < r->op->def.owned_group_count; i++) {
        ORI_TRY(load_records(r->op, &r->owned[i]));
    }
    return ORIEL_OK;
}

oriel_status ori_operator_restore(window_operator *op, const oriel_text *pieces, size_t piece_count,
                                  oriel_error *err)
{
    size_t size = op->def.owned_group_count * sizeof(section);
    restorer r = {op, {.mem = &op->mem}, ori_alloc_zeroed(&op->mem, size)};
    oriel_status status = ori_operator_finish(op, restore(&r, pieces, piece_count), err);
    ori_free(&op->mem, r.owned, size);
    ori_array_free(&op->mem, &r.description.bytes);
    return status;
}
