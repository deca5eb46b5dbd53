#include "player.h"

#include <inttypes.h>
#include <stdlib.h>

#include "definition.h"
#include "functions.h"

/* The steps that wait to be pushed together. A step's sequence number is its line. */
typedef struct pending_batch {
    element *elements;
    int64_t *sequences;
    size_t element_count;
    oriel_watermark *watermarks;
    size_t watermark_count;
    size_t last_line;
} pending_batch;

typedef struct player {
    const scenario *scenario;
    const play_options *options;
    outcome *outcome;
    definition definition;
    oriel_window_sink sink;
    oriel_window *window;
    pending_batch pending;
    bool pushing_batch;
    size_t line;     /* being played, or to blame for a failure */
    buffer *outputs; /* for each line */
} player;

/* ---- The sink ---- */

static buffer *output_of(player *p, int64_t sequence)
{
    if (!p->pushing_batch) {
        return &p->outputs[p->line];
    }
    if (sequence < 0 || (size_t)sequence > p->pending.last_line) {
        die("scenario %s: no step has the sequence number %" PRId64, p->scenario->header.name.rest,
            sequence);
    }
    return &p->outputs[sequence];
}

static oriel_status on_results(void *user, const oriel_batch *results)
{
    player *p = user;
    for (size_t row = 0; row < results->row_count; row++) {
        buffer *out = output_of(p, results->sequences[row]);
        buffer_print(out, "> out ");
        print_result(out, &p->definition, results, row);
        buffer_print(out, "\n");
    }
    return ORIEL_OK;
}

static oriel_status on_side_output(void *user, const char *tag, const oriel_batch *rows)
{
    for (size_t row = 0; row < rows->row_count; row++) {
        buffer *out = output_of(user, rows->sequences[row]);
        buffer_print(out, "> side %s ", tag);
        print_side_output(out, rows, row);
        buffer_print(out, "\n");
    }
    return ORIEL_OK;
}

static oriel_status on_late(void *user, const oriel_value *row)
{
    buffer_print(output_of(user, row[LINE].integer), "> late %" PRId64 " %" PRId64 " %" PRId64 "\n",
                 row[KEY].integer, row[TIME].integer, row[VALUE].integer);
    return ORIEL_OK;
}

/* ---- Steps ---- */

static oriel_window_stats stats_of(const player *p)
{
    oriel_window_stats stats = {.size = sizeof stats};
    oriel_window_get_stats(p->window, &stats);
    return stats;
}

static oriel_status start(player *p, oriel_error *err)
{
    definition *d = &p->definition;
    define(d, &p->scenario->header, p->options->allocator);
    unsigned strategy = p->options->general ? ORIEL_GENERAL_STRATEGY : 0;
    oriel_spec_flags(d->spec, ORIEL_MANUAL_CLOCK | strategy);
    if (p->options->restart_every != 0) {
        /* Snapshots are then small, and keys share their groups. */
        oriel_spec_key_groups(d->spec, 3, NULL);
    }
    p->sink = (oriel_window_sink){
        .size = sizeof p->sink,
        .user = p,
        .on_results = on_results,
        .on_late = d->late_output ? on_late : NULL,
        .on_side_output = on_side_output,
    };
    oriel_status status = oriel_window_new(d->spec, &p->sink, &p->window, err);
    if (status == ORIEL_OK) {
        p->outcome->strategy = stats_of(p).strategy;
    }
    return status;
}

static oriel_status push_element(player *p, const element *e, oriel_error *err)
{
    if (p->options->batches) {
        pending_batch *b = &p->pending;
        b->elements[b->element_count] = *e;
        b->sequences[b->element_count++] = e->line;
        b->last_line = p->line;
        return ORIEL_OK;
    }
    oriel_value row[INPUT_COLUMNS] = {
        [KEY] = oriel_int64_value(e->key),     [TIME] = oriel_int64_value(e->time_ms),
        [VALUE] = oriel_int64_value(e->value), [GAP] = oriel_int64_value(e->gap_ms),
        [LINE] = oriel_int64_value(e->line),
    };
    return oriel_window_push_row(p->window, row, err);
}

static oriel_status push_watermark(player *p, int64_t time_ms, oriel_error *err)
{
    if (p->options->batches) {
        pending_batch *b = &p->pending;
        b->watermarks[b->watermark_count++] = (oriel_watermark){
            .before_row = b->element_count, .time_ms = time_ms, .sequence = (int64_t)p->line};
        b->last_line = p->line;
        return ORIEL_OK;
    }
    return oriel_window_advance_watermark(p->window, time_ms, err);
}

/* A failure that names no row is put down to the last step of the batch. */
static oriel_status push_pending(player *p, oriel_error *err)
{
    pending_batch *b = &p->pending;
    if (b->element_count + b->watermark_count == 0) {
        return ORIEL_OK;
    }
    const oriel_column columns[INPUT_COLUMNS] = {
        [KEY] = ORIEL_MEMBER(b->elements, key, INT64),
        [TIME] = ORIEL_MEMBER(b->elements, time_ms, INT64),
        [VALUE] = ORIEL_MEMBER(b->elements, value, INT64),
        [GAP] = ORIEL_MEMBER(b->elements, gap_ms, INT64),
        [LINE] = ORIEL_MEMBER(b->elements, line, INT64),
    };
    oriel_batch batch = {
        .size = sizeof batch,
        .row_count = b->element_count,
        .columns = columns,
        .column_count = INPUT_COLUMNS,
        .watermarks = b->watermarks,
        .watermark_count = b->watermark_count,
        .sequences = b->sequences,
    };
    p->pushing_batch = true;
    oriel_status status = oriel_window_push(p->window, &batch, err);
    p->pushing_batch = false;
    if (status != ORIEL_OK) {
        p->line = status == ORIEL_ERR_BAD_ROW ? (size_t)b->sequences[err->row] : b->last_line;
    }
    b->element_count = b->watermark_count = 0;
    return status;
}

static oriel_status keep_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    (void)group;
    buffer_append(user, bytes, length);
    return ORIEL_OK;
}

static oriel_status restart(player *p, oriel_error *err)
{
    buffer snapshot = {0};
    oriel_status status = push_pending(p, err);
    if (status == ORIEL_OK) {
        status = oriel_window_snapshot(p->window, keep_section, &snapshot, err);
    }
    if (status == ORIEL_OK) {
        oriel_window_free(p->window);
        oriel_text piece = {snapshot.bytes, snapshot.length};
        status = oriel_window_restore(p->definition.spec, &p->sink, &piece, 1, &p->window, err);
        p->outcome->restarts++;
    }
    buffer_free(&snapshot);
    return status;
}

static oriel_status advance_clock(player *p, int64_t now_ms, oriel_error *err)
{
    oriel_status status = push_pending(p, err);
    return status != ORIEL_OK ? status : oriel_window_advance_clock(p->window, now_ms, err);
}

static oriel_status finish(player *p, oriel_error *err)
{
    oriel_status status = push_pending(p, err);
    if (status == ORIEL_OK) {
        int64_t dropped = p->definition.late_output ? 0 : stats_of(p).late_rows;
        buffer_print(&p->outputs[p->line], "> dropped %" PRId64 "\n", dropped);
    }
    return status;
}

static oriel_status play_line(player *p, const scenario_line *line, oriel_error *err)
{
    switch (line->kind) {
    case LINE_LAST_HEADER:
        return start(p, err);
    case LINE_ELEMENT:
        return push_element(p, &line->element, err);
    case LINE_WATERMARK:
        return push_watermark(p, line->time_ms, err);
    case LINE_CLOCK:
        return advance_clock(p, line->time_ms, err);
    case LINE_RESTART:
        return restart(p, err);
    case LINE_END:
        return finish(p, err);
    case LINE_COMMENT:
    case LINE_HEADER:
        break;
    }
    return ORIEL_OK;
}

/* Stops at a failure, with p->line on its step. */
static oriel_status play_lines(player *p, oriel_error *err)
{
    size_t every = p->options->restart_every;
    size_t steps = 0;
    for (p->line = 0; p->line < p->scenario->line_count; p->line++) {
        const scenario_line *line = &p->scenario->lines[p->line];
        oriel_status status = play_line(p, line, err);
        bool is_step =
            line->kind == LINE_ELEMENT || line->kind == LINE_WATERMARK || line->kind == LINE_CLOCK;
        if (status == ORIEL_OK && is_step && every != 0 && ++steps % every == 0) {
            status = restart(p, err);
        }
        if (status != ORIEL_OK) {
            return status;
        }
    }
    return ORIEL_OK;
}

static void write_transcript(player *p)
{
    buffer *transcript = &p->outcome->transcript;
    for (size_t i = 0; i < p->scenario->line_count; i++) {
        buffer_print(transcript, "%s\n", p->scenario->lines[i].text);
        if (i == p->line) {
            buffer_print(transcript, "> error\n");
        } else if (i < p->line && p->outputs[i].length > 0) {
            buffer_append(transcript, p->outputs[i].bytes, p->outputs[i].length);
        }
        buffer_free(&p->outputs[i]);
    }
}

void play(const scenario *s, const play_options *options, outcome *out)
{
    *out = (outcome){0};
    size_t lines = s->line_count;
    player p = {
        .scenario = s,
        .options = options,
        .outcome = out,
        .pending.elements = resize_or_die(NULL, lines, sizeof(element)),
        .pending.sequences = resize_or_die(NULL, lines, sizeof(int64_t)),
        .pending.watermarks = resize_or_die(NULL, lines, sizeof(oriel_watermark)),
        .outputs = resize_or_die(NULL, lines, sizeof(buffer)),
    };
    for (size_t i = 0; i < lines; i++) {
        p.outputs[i] = (buffer){0};
    }

    oriel_status status = play_lines(&p, &out->error);
    if (status != out->error.status) {
        die("scenario %s: a call returned status %d and reported %d", s->header.name.rest, status,
            out->error.status);
    }
    write_transcript(&p);

    oriel_window_free(p.window);
    oriel_spec_free(p.definition.spec);
    free(p.pending.elements);
    free(p.pending.sequences);
    free(p.pending.watermarks);
    free(p.outputs);
}
