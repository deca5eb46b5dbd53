#include "stream/keyed/timeline.h"

/* There is room for it. */
static int64_t take_position(timeline *line, int64_t sequence)
{
    line->causes.items[line->causes.count] = sequence;
    return line->first_position + (int64_t)line->causes.count++;
}

static int64_t cause_at(const timeline *line, int64_t position)
{
    return line->renumbers ? line->causes.items[position - line->first_position] : position;
}

static bool renumber(timeline *line, chunk *rows, const uint16_t *order, parcel *room)
{
    int64_t *positions = ori_parcel_alloc(room, rows->row_count * sizeof *positions);
    oriel_watermark *marks = ori_parcel_alloc(room, rows->watermark_count * sizeof *marks);
    if (positions == NULL || marks == NULL ||
        !ori_array_reserve(line->mem, &line->causes,
                           line->causes.count + rows->row_count + rows->watermark_count)) {
        return false;
    }
    uint16_t index_of_place[CHUNK_ROWS];
    for (size_t row = 0; row < rows->row_count; row++) {
        index_of_place[order == NULL ? row : order[row]] = (uint16_t)row;
    }
    for (size_t place = 0, mark = 0;; place++) {
        for (; mark < rows->watermark_count && rows->watermarks[mark].before_row == place; mark++) {
            marks[mark] = rows->watermarks[mark];
            marks[mark].sequence = take_position(line, marks[mark].sequence);
        }
        if (place == rows->row_count) {
            break;
        }
        size_t row = index_of_place[place];
        positions[row] = take_position(line, rows->sequences[row]);
    }
    rows->sequences = positions;
    rows->watermarks = marks;
    return true;
}

bool ori_timeline_add(timeline *line, chunk *rows, const uint16_t *order, parcel *room,
                      bool keeps_marks)
{
    size_t count = keeps_marks ? rows->watermark_count : 0;
    if ((line->renumbers && !renumber(line, rows, order, room)) ||
        !ori_array_reserve(line->mem, &line->marks, line->marks.count + count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        line->marks.items[line->marks.count++] = rows->watermarks[i];
    }
    return true;
}

bool ori_timeline_add_event(timeline *line, int64_t sequence, int64_t *position)
{
    if (line->renumbers && !ori_array_reserve(line->mem, &line->causes, line->causes.count + 1)) {
        return false;
    }
    *position = line->renumbers ? take_position(line, sequence) : sequence;
    return true;
}

void ori_timeline_clear(timeline *line)
{
    line->first_position += (int64_t)line->causes.count;
    line->causes.count = line->marks.count = 0;
}

void ori_timeline_free(timeline *line)
{
    ori_array_free(line->mem, &line->causes);
    ori_array_free(line->mem, &line->marks);
}

static bool pass_marks(outlet *out, const timeline *line, int64_t end, size_t before_row)
{
    for (; out->next_mark < line->marks.count; out->next_mark++) {
        oriel_watermark mark = line->marks.items[out->next_mark];
        if (mark.sequence >= end) {
            break;
        }
        mark.before_row = before_row;
        mark.sequence = cause_at(line, mark.sequence);
        if (!ori_array_push(line->mem, &out->marks, mark)) {
            return false;
        }
    }
    return true;
}

oriel_status ori_outlet_send(outlet *out, const timeline *line, const chunk *rows, oriel_error *err)
{
    for (size_t row = 0; out->to->needs_watermarks && row < rows->row_count; row++) {
        if (!pass_marks(out, line, rows->sequences[row], row)) {
            return ori_fail_nomem(err);
        }
    }
    chunk caused = *rows;
    if (line->renumbers) {
        for (size_t row = 0; row < rows->row_count; row++) {
            out->sequences[row] = cause_at(line, rows->sequences[row]);
        }
        caused.sequences = out->sequences;
    }
    return ori_stream_send_marked(out->to, caused, &out->marks, NULL, err);
}

oriel_status ori_outlet_close(outlet *out, const timeline *line, int64_t end, oriel_error *err)
{
    if (out->to->needs_watermarks && !pass_marks(out, line, end, 0)) {
        return ori_fail_nomem(err);
    }
    out->next_mark = 0;
    return ori_stream_send_marked(out->to, (chunk){0}, &out->marks, NULL, err);
}
