#include "stream/input/places.h"

#include "base/text.h"
#include "stream/input/input.h"
#include "stream/timing.h"

void ori_partition_note(partition *p, taken_rows rows)
{
    source_place *place = &p->taken;
    place->rows += rows.count;
    p->feed->stage.job->has_unsaved_work |= rows.count > 0 || rows.mark != NULL;
    if (rows.mark == NULL || p->rows_to_pass > 0) {
        return;
    }
    const bool is_same_line =
        rows.last_line == place->line && memcmp(rows.mark, &place->mark, sizeof place->mark) == 0;
    place->rows_on_line = rows.on_last_line + (is_same_line ? place->rows_on_line : 0);
    place->line = rows.last_line;
    place->mark = *rows.mark;
}

size_t ori_partition_pass(partition *p, const chunk *rows)
{
    size_t row = 0;
    for (; p->rows_to_pass > 0 && row < rows->row_count; row++) {
        if (rows->lines[row] > p->taken.line) {
            p->rows_to_pass =
                0; /* the source has dropped that line since, as a compacted log may */
            break;
        }
        if (rows->lines[row] == p->taken.line && --p->rows_to_pass == 0) {
            p->taken.mark = *rows->bookmark; /* which the line's other rows will come with */
        }
    }
    return row;
}

/* ---- Snapshots ---- */

static void save_place(const partition *p, wire_writer *out)
{
    ori_wire_put_count(out, (uint64_t)p->taken.rows);
    ori_wire_put_count(out, p->source.again.resume != NULL);
    if (p->source.again.resume != NULL) {
        for (size_t i = 0; i < BOOKMARK_NUMBERS; i++) {
            ori_wire_put_integer(out, p->taken.mark.numbers[i]);
        }
        ori_wire_put_count(out, (uint64_t)p->taken.line);
        ori_wire_put_count(out, (uint64_t)p->taken.rows_on_line);
        const replay *again = &p->source.again;
        const oriel_text preface =
            again->preface == NULL ? (oriel_text){0} : again->preface(again->self);
        ori_wire_put_bytes(out, preface.bytes, preface.length);
    }
}

static void load_place(partition *p, wire_reader *in)
{
    p->taken.rows = p->restored_row_count = ori_load_counter(in);
    const bool had_place = ori_wire_count(in) != 0;
    if (had_place) {
        for (size_t i = 0; i < BOOKMARK_NUMBERS; i++) {
            p->taken.mark.numbers[i] = ori_wire_integer(in);
        }
        p->taken.line = (int64_t)ori_wire_tally(in);
        p->taken.rows_on_line = ori_load_counter(in);
        p->taken.preface = ori_wire_bytes(in);
    }
    if (!p->feed->options.has_named_partitions) {
        p->taken = (source_place){.rows = p->taken.rows};
    } else if (had_place != (p->source.again.resume != NULL)) {
        (void)ori_fail(&p->feed->stage.job->error, ORIEL_ERR_SNAPSHOT,
                       "%s was a %s, and is now a %s", ori_quote_string(p->source.name).text,
                       had_place ? "file" : "pipe", had_place ? "pipe" : "file");
    }
}

void ori_feed_save(const stage *self, wire_writer *out)
{
    const feed *f = (const feed *)self;
    ori_wire_put_count(out, f->partitions.count);
    for (size_t i = 0; i < f->partitions.count; i++) {
        const char *name =
            f->options.has_named_partitions ? f->partitions.items[i]->source.name : "";
        ori_wire_put_bytes(out, name, strlen(name));
    }
    ori_combiner_save(&f->watermarks, out);
    for (size_t i = 0; i < f->partitions.count; i++) {
        save_place(f->partitions.items[i], out);
        ori_timing_save(&f->options.time, f->partitions.items[i]->timing_state, out);
        ori_wire_put_integer(out, f->partitions.items[i]->newest_taken_ms);
        ori_wire_put_count(out, (uint64_t)f->partitions.items[i]->lone_rows);
    }
}

/* The first from `usual` on, and round again, that has the name and is not yet restored. */
static partition *claim_partition(feed *f, oriel_text name, size_t usual)
{
    for (size_t i = 0; i < f->partitions.count; i++) {
        partition *p = f->partitions.items[(usual + i) % f->partitions.count];
        const oriel_text own = ori_text_of(p->source.name);
        if (!p->is_restored &&
            (!f->options.has_named_partitions || ori_text_compare(own, name) == 0)) {
            p->is_restored = true;
            return p;
        }
    }
    return NULL;
}

bool ori_feed_load(stage *self, wire_reader *in)
{
    feed *f = (feed *)self;
    const size_t count = ori_wire_length(in);
    if (!f->options.has_named_partitions && count != f->partitions.count) {
        return false;
    }
    size_t *indexes = f->restored_indexes;
    for (size_t i = 0; i < count; i++) {
        const oriel_text name = ori_wire_bytes(in);
        const partition *p = claim_partition(f, name, i == 0 ? 0 : indexes[i - 1] + 1);
        if (p == NULL) {
            (void)ori_fail(&self->job->error, ORIEL_ERR_SNAPSHOT,
                           "%s was an input of the job, and is gone", ori_quote(name).text);
            return false;
        }
        indexes[i] = p->index;
    }
    bool is_same = ori_combiner_load(&f->watermarks, in, indexes, count);
    for (size_t i = 0; is_same && i < count; i++) {
        partition *p = f->partitions.items[indexes[i]];
        load_place(p, in);
        is_same = ori_timing_load(&f->options.time, p->timing_state, in);
        p->guard.newest_ms = p->newest_taken_ms = ori_wire_integer(in);
        p->lone_rows = ori_load_counter(in);
    }
    return is_same && self->job->error.status == ORIEL_OK;
}

oriel_status ori_reading_resume(graph *job, oriel_error *err)
{
    for (size_t i = 0; i < job->reading->partitions.count; i++) {
        partition *p = job->reading->partitions.items[i];
        const replay *again = &p->source.again;
        const resumption how = !p->is_restored                     ? RESUME_NEW
                               : ori_partition_state(p)->has_ended ? RESUME_ENDED
                                                                   : RESUME_OPEN;
        if (how == RESUME_NEW && again->resume == NULL) {
            return ori_fail(err, ORIEL_ERR_SNAPSHOT, "%s was no input of the job",
                            ori_quote_string(p->source.name).text);
        }
        ORI_TRY(again->resume == NULL ? ORIEL_OK : again->resume(again->self, how, &p->taken, err));
        p->taken.preface = (oriel_text){0};
        p->rows_to_pass = p->taken.rows_on_line;
        /* The last watermark is out, so nothing that it has could be in a result. */
        if (how == RESUME_NEW && p->feed->watermarks.watermark_ms == ORIEL_TIME_MAX) {
            (void)ori_combine_end(&p->feed->watermarks, p->index);
        }
    }
    return ORIEL_OK;
}

/* ---- Checkpoints ---- */

void ori_reading_note_places(graph *job)
{
    for (size_t i = 0; i < job->reading->partitions.count; i++) {
        partition *p = job->reading->partitions.items[i];
        p->saved = p->taken;
        p->is_saved = true;
    }
}

void ori_reading_acknowledge(graph *job)
{
    for (size_t i = 0; i < job->reading->partitions.count; i++) {
        const partition *p = job->reading->partitions.items[i];
        if (p->is_saved && p->source.again.acknowledge != NULL) {
            p->source.again.acknowledge(p->source.again.self, &p->saved);
        }
    }
}
