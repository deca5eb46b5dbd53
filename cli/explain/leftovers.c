#include "explain/leftovers.h"

#include <inttypes.h>

#include "window/definition.h"

bool explain_lone_rows(const job_figures *figures, lone_row first, voice *speaker)
{
    if (first.source_name == NULL || speaker->terms.writes_rejects) {
        return false;
    }
    int64_t count = 0;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        count += figures->partitions.items[i].lone_rows;
    }
    explanation why = {"", ""};
    add_cause(
        &why,
        "--max-jump rejected %s row%s more than %s ahead of the rows after %s, %s %s:%" PRId64 ".",
        spell_count(count).text, plural(count), spell_duration(speaker->terms.max_jump_ms).text,
        count == 1 ? "it" : "them", count == 1 ? "at" : "as at", first.source_name, first.line);
    add_remedy(&why, "--rejects FILE collects such rows.");
    voice_say(speaker, &why);
    return true;
}

bool explain_rows_between_windows(const stream *results, const operator_figures *op, voice *speaker)
{
    const windows_def *windows = &ori_stream_definition(results)->windows;
    const int64_t count = op->outside_rows;
    if (count == 0 || windows->kind == WINDOWS_SESSIONS) {
        return false;
    }
    explanation why = {"", ""};
    add_cause(&why,
              "%s of %s row%s (%s) fell between windows, and %s in no result: the step from one "
              "window to the next is longer than a window.",
              spell_count(count).text, spell_count(op->rows).text, plural(op->rows),
              spell_share(count, op->rows).text, is_or_are(count));
    add_remedy(
        &why, "%s",
        either(speaker, "To leave no gaps, make --every no longer than --hop.",
               "HOP takes its slide before its size. To leave no gaps, make the slide no longer."));
    voice_say(speaker, &why);
    return true;
}

/* Of count windows that fire once for so many rows of a key, or 0. */
static int64_t rows_per_firing(const definition *def)
{
    if (def->windows.kind == WINDOWS_NUMBERED) {
        return def->windows.grid.size == def->windows.grid.step ? def->windows.grid.size : 0;
    }
    bool counts = def->triggers[0].kind == TRIGGER_COUNT && !def->last_firing_only;
    for (size_t i = 1; i < def->trigger_count; i++) {
        counts &= def->triggers[i].kind == TRIGGER_PURGING;
    }
    return counts ? def->triggers[0].amount : 0;
}

static bool starts_afresh(const definition *def)
{
    return def->windows.kind == WINDOWS_NUMBERED || def->trigger_count > 1;
}

/* How many of a key's last rows a sliding count window has, or 0 for any other. */
static int64_t rows_per_sliding_window(const definition *def)
{
    return def->windows.is_counted && !starts_afresh(def) ? def->evictor.amount : 0;
}

static void explain_gaps_in_counts(int64_t left, const operator_figures *op, voice *speaker)
{
    explanation why = {"", ""};
    add_cause(&why,
              "%s of %s rows (%s) fell between windows or after the last, and %s in no result: the "
              "step from one window to the next is longer than a window.",
              spell_count(left).text, spell_count(op->rows).text, spell_share(left, op->rows).text,
              is_or_are(left));
    add_remedy(&why, "To leave no gaps, make --every no more than --count.");
    voice_say(speaker, &why);
}

static void explain_open_counts(const definition *def, const operator_figures *op, voice *speaker)
{
    const int64_t size = rows_per_firing(def);
    const int64_t kept = rows_per_sliding_window(def);
    if (kept > 0 && kept < size && op->results > 0) {
        explain_gaps_in_counts(op->rows - op->results * kept, op, speaker);
        return;
    }
    const int64_t left = op->rows - op->results * size;
    if (left <= 0) {
        return;
    }
    explanation why = {"", ""};
    add_cause(&why,
              "%s row%s %s in no result: a count window fires after every %s rows of a key, and "
              "the input ended first.",
              spell_count(left).text, plural(left), is_or_are(left), spell_count(size).text);
    if (speaker->terms.language == IN_SQL) {
        add_remedy(&why, "A window of event time fires when the input ends.");
    } else {
        add_remedy(&why, "--global --trigger 'every %" PRId64 " rows%s' ", size,
                   starts_afresh(def) ? ", purge" : "");
        if (kept > 0) {
            add_remedy(&why, "--evict 'count %" PRId64 "' ", kept);
        }
        add_remedy(&why, "fires as often, and at the end too.");
    }
    voice_say(speaker, &why);
}

/* The command's own triggers fire at the end of the input. */
static bool fires_at_the_end(const definition *def)
{
    const trigger_def *core = &def->triggers[0];
    return core->kind == TRIGGER_CUSTOM || core->kind == TRIGGER_AT_END ||
           (core->kind == TRIGGER_EVERY && core->domain == ORIEL_EVENT_TIME);
}

void explain_open_windows(const stream *results, const operator_figures *op, voice *speaker)
{
    const definition *def = ori_stream_definition(results);
    const int64_t count = op->open_windows;
    if (ori_is_process_function(def) || op->waits_for_watermarks) {
        return;
    }
    if (!op->has_timed_windows && rows_per_firing(def) > 0) {
        explain_open_counts(def, op, speaker);
        return;
    }
    if (count == 0 ||
        (!op->has_timed_windows && (def->windows.is_counted || fires_at_the_end(def)))) {
        return;
    }
    explanation why = {"", ""};
    add_cause(&why, "%s %s window%s %s still open when the input ended, and did not fire then.",
              spell_count(count).text, op->has_timed_windows ? "processing-time" : "global",
              plural(count), was_or_were(count));
    add_remedy(&why, "%s",
               op->has_timed_windows
                   ? "--ingestion-time goes by the clock too, and closes all windows at the end."
                   : "A --trigger that starts with 'every' fires at the end as well.");
    voice_say(speaker, &why);
}
