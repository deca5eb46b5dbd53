#include "run.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "cores.h"
#include "explain/state.h"
#include "files/file_identity.h"
#include "io/kafka/address.h"
#include "io/number.h"
#include "options/values.h"
#include "progress.h"
#include "signals.h"
#include "words/terminal_text.h"

#define AT(member) offsetof(run_arguments, member)

const option_entry output_options[] = {
    {"--output", "FILE", AT(files.output),
     "Write the results here, and not to standard output. It may be kafka://HOST/TOPIC."},
    {"--output-format", "FORMAT", AT(files.output_format),
     "csv, jsonl or table. The default is a table on a terminal, and else goes by the extension."},
    {"--safe-csv", NULL, AT(files.safe_csv),
     "Make CSV safe to open in a spreadsheet: text that would be a formula gets a ' before it."},
    {"--late", "FILE", AT(files.late),
     "Write the late rows here, as they were read, under the input's header."},
    {0},
};

const option_entry live_options[] = {
    {"--follow", NULL, AT(follow),
     "Do not stop at the end of a file: read on as it grows, and when it is rotated."},
    {"--idle", "D", AT(idle),
     "Stop waiting for a file, pipe or partition that has had no row for this long."},
    {"--advance-after", "D", AT(advance_after),
     "Once all input has been quiet for this long, move event time on with the clock, so that the "
     "last windows close."},
    {0},
};

const option_entry run_options[] = {
    {"--rejects", "FILE", AT(files.rejects),
     "Go on past bad rows, and write each here with its file, line and reason."},
    {"--report", "FILE", AT(files.report),
     "When the job ends, write a web page here that shows its results, its disorder and its late "
     "rows."},
    {"--checkpoint", "FOLDER", AT(checkpoint),
     "Keep checkpoints here. The same command then resumes, and loses or repeats nothing."},
    {"--checkpoint-every", "D", AT(checkpoint_every), "How often. The default is 10s."},
    {"--metrics", "ADDRESS", AT(metrics),
     "Serve Prometheus metrics at /metrics: on a PORT of loopback, or on HOST:PORT."},
    {"--memory-limit", "SIZE", AT(memory_limit),
     "Stop, and say what holds the memory, if the job needs more than this, such as 500M or 2G."},
    {"--threads", "N", AT(threads),
     "Work on this many threads; the output is the same. The default is one for each usable core."},
    {"--quiet", NULL, AT(quiet), "Print nothing on standard error but failures."},
    {0},
};

static oriel_status read_thread_count(const run_arguments *given, size_t *count, oriel_error *err)
{
    if (!is_given(&given->threads)) {
        *count = ori_min_size(usable_cores(), MAX_THREADS);
        return ORIEL_OK;
    }
    oriel_value asked = ori_parse_number(given->threads.text);
    if (asked.type != ORIEL_INT64 || asked.integer < 1 || asked.integer > MAX_THREADS) {
        return ori_fail_at(err, whole_of(&given->threads),
                           "expected a number from 1 to %d, found %s", MAX_THREADS,
                           ori_quote(given->threads.text).text);
    }
    *count = (size_t)asked.integer;
    return ORIEL_OK;
}

static void print_warning(void *user, const char *message)
{
    (void)user;
    progress_make_way();
    print_message("oriel: warning: %s\n", message);
}

oriel_status run_settings_read(const run_arguments *given, run_settings *settings, oriel_error *err)
{
    settings->speaks = !is_given(&given->quiet);
    settings->warnings.warn = settings->speaks ? print_warning : NULL;
    if (settings->speaks) {
        progress_offer(&settings->warnings);
    }
    progress_begin();
    signals_answer_state_requests();
    ORI_TRY(
        read_optional_duration(&given->max_jump, LONGER_THAN_ZERO, &settings->max_jump_ms, err));
    settings->report =
        (report){is_given(&given->files.report), .explanations = &settings->explanations};
    settings->follows = is_given(&given->follow);
    ORI_TRY(read_optional_duration(&given->idle, LONGER_THAN_ZERO, &settings->idle_ms, err));
    ORI_TRY(read_optional_duration(&given->advance_after, LONGER_THAN_ZERO,
                                   &settings->advance_after_ms, err));
    ORI_TRY(
        allow_only(&given->checkpoint_every, is_given(&given->checkpoint), "--checkpoint", err));
    ORI_TRY(read_optional_duration(&given->checkpoint_every, LONGER_THAN_ZERO,
                                   &settings->checkpoint_period_ms, err));
    const argument *format = &given->files.output_format;
    if (is_given(&given->checkpoint) && is_given(format) &&
        strcasecmp(format->text.bytes, "table") == 0) {
        return wrong_call(
            err, "a table's columns would not line up across checkpoints; choose csv or jsonl");
    }
    if (is_given(&given->checkpoint) && (given->checkpoint.text.length == 0 ||
                                         ori_is_kafka_address(given->checkpoint.text.bytes))) {
        return wrong_call(err, "--checkpoint needs a folder");
    }
    ORI_TRY(read_thread_count(given, &settings->thread_count, err));
    ORI_TRY(memory_limit_read(&given->memory_limit, &settings->memory_limit, err));
    if (settings->memory_limit.limit != 0) {
        settings->allocator = ori_budget_allocator(&settings->memory_limit);
    }
    return metrics_start(&settings->metrics, &given->metrics, &settings->memory_limit, err);
}

void run_settings_free(run_settings *settings)
{
    report_free(&settings->report);
    explainer_free(&settings->explanations);
    metrics_stop(&settings->metrics);
    ori_folder_close(settings->checkpoints);
}

oriel_status open_checkpoints(const run_arguments *given, oriel_text description,
                              word_list input_paths, run_settings *settings, oriel_error *err)
{
    const char *path = given->checkpoint.text.bytes;
    for (size_t i = 0; path != NULL && i < input_paths.count; i++) {
        if (is_or_lies_in_folder(path, input_paths.words[i])) {
            return wrong_call(err, "cannot keep checkpoints in %s: all of the folder %s is a table",
                              ori_quote_string(path).text,
                              ori_quote_string(input_paths.words[i]).text);
        }
    }
    if (path == NULL) {
        return ORIEL_OK;
    }
    const folder_options options = {path, description, settings->warnings, settings->allocator};
    settings->is_resuming = true;
    ORI_TRY(ori_folder_open(&options, &settings->checkpoints, err));
    settings->is_resuming = ori_folder_found(settings->checkpoints) != NULL;
    return ORIEL_OK;
}

oriel_status watch_job(const run_arguments *given, run_settings *settings, watched_job watched,
                       oriel_error *err)
{
    watched.thread_count = settings->thread_count;
    watched.to = settings->warnings;
    job_terms *terms = &watched.terms;
    terms->idle_ms = settings->idle_ms != 0 ? settings->idle_ms : terms->idle_ms;
    terms->advance_after_ms = settings->advance_after_ms;
    terms->max_jump_ms = settings->max_jump_ms;
    terms->writes_late_rows = is_given(&given->files.late);
    terms->writes_rejects = is_given(&given->files.rejects);
    return explainer_watch(&settings->explanations, &watched, err);
}

void begin_running(run_settings *settings, graph *job, graph_counts counts)
{
    settings->is_resuming = false;
    const int64_t number = ori_checkpoint_stats(job).resumed_from;
    if (settings->speaks && number != 0 && ori_graph_has_ended(job)) {
        (void)fputs("oriel: the job had finished; to run it again, remove its checkpoint folder\n",
                    stderr);
    } else if (settings->speaks && number != 0) {
        (void)fprintf(stderr,
                      "oriel: resuming from checkpoint %" PRId64 ", after %" PRId64 " row%s\n",
                      number, counts.read, counts.read == 1 ? "" : "s");
    }
    explainer_begin(&settings->explanations);
    report_begin(&settings->report);
    signals_stop_job(job);
}

void end_running(const graph *job)
{
    progress_make_way();
    signals_leave_job(!ori_graph_has_ended(job) && !ori_graph_is_endless(job));
}

void explain_failure(const run_settings *settings, const graph *job, job_language language,
                     oriel_status status, oriel_error *err)
{
    const budget *limit = &settings->memory_limit;
    if (status != ORIEL_ERR_NOMEM || limit->wanted == 0) {
        return;
    }
    if (settings->is_resuming) {
        memory_limit_explain_resuming(limit, err);
    } else {
        memory_limit_explain(limit, job, language, err);
    }
}

static void print_stop(const run_settings *settings, int64_t open_windows)
{
    const bool is_one = open_windows == 1;
    (void)fprintf(stderr, "oriel: stopped by %s; %" PRId64 " open window%s %s\n", signals_caught(),
                  open_windows, is_one ? "" : "s",
                  settings->checkpoints == NULL ? is_one ? "was not written" : "were not written"
                  : is_one ? "is in the checkpoint, and the same command resumes"
                           : "are in the checkpoint, and the same command resumes");
}

void conclude(run_settings *settings, const graph *job, graph_counts counts)
{
    explainer_conclude(&settings->explanations);
    report_conclude(&settings->report);
    if (!settings->speaks) {
        return;
    }
    if (!ori_graph_has_ended(job)) {
        print_stop(settings, counts.open_windows);
    }
    (void)fputs("oriel: ", stderr);
    print_counts(counts);
    (void)fputc('\n', stderr);
}
