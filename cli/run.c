#include "run.h"

#include <inttypes.h>
#include <stdio.h>

#include "cores.h"
#include "io/number.h"

#define AT(member) offsetof(run_arguments, member)

const option_entry run_options[] = {
    {"--output", "FILE", AT(files.output), "Write the results here, and not to standard output."},
    {"--output-format", "FORMAT", AT(files.output_format),
     "csv, jsonl or table. The default is a table on a terminal, and else goes by the extension."},
    {"--late", "FILE", AT(files.late),
     "Write the late rows here, as they were read, under the input's header."},
    {"--rejects", "FILE", AT(files.rejects),
     "Go on past bad rows, and write each here with its file, line and reason."},
    {"--threads", "N", AT(threads),
     "Work on this many threads; the output is the same. The default is one for each usable core."},
    {"--quiet", NULL, AT(quiet), "Print nothing on standard error but failures."},
    {0},
};

oriel_status read_thread_count(const run_arguments *given, size_t *count, oriel_error *err)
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

oriel_status run_graph(graph *job, outputs *files, oriel_error *err)
{
    oriel_status status = ori_graph_run(job, err);
    if (status == ORIEL_OK) {
        status = outputs_close(files, err);
    }
    return status == ORIEL_ERR_INVALID ? ORIEL_ERR_IO : status;
}

static void print_unless_zero(int64_t count, const char *fate)
{
    if (count != 0) {
        (void)fprintf(stderr, ", %" PRId64 " %s", count, fate);
    }
}

void print_summary(graph_counts counts)
{
    (void)fprintf(stderr, "oriel: %" PRId64 " row%s read, %" PRId64 " result%s", counts.read,
                  counts.read == 1 ? "" : "s", counts.results, counts.results == 1 ? "" : "s");
    print_unless_zero(counts.late, "late");
    print_unless_zero(counts.rejected, "rejected");
    print_unless_zero(counts.filtered, "filtered");
    print_unless_zero(counts.outside, "outside every window");
    (void)fputc('\n', stderr);
}
