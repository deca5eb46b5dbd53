#include "run.h"

#include <inttypes.h>
#include <stdio.h>

#define AT(member) offsetof(run_arguments, member)

const option_entry run_options[] = {
    {"--output", "FILE", AT(files.output), "Write the results here, and not to standard output."},
    {"--output-format", "FORMAT", AT(files.output_format),
     "csv, jsonl or table. The default is a table on a terminal, and else goes by the extension."},
    {"--late", "FILE", AT(files.late),
     "Write the late rows here, as they were read, under the input's header."},
    {"--rejects", "FILE", AT(files.rejects),
     "Go on past bad rows, and write each here with its file, line and reason."},
    {"--quiet", NULL, AT(quiet), "Print nothing on standard error but failures."},
    {0},
};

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

void print_summary(const graph *job)
{
    graph_counts counts = ori_graph_counts(job);
    (void)fprintf(stderr, "oriel: %" PRId64 " row%s read, %" PRId64 " result%s", counts.read,
                  counts.read == 1 ? "" : "s", counts.results, counts.results == 1 ? "" : "s");
    print_unless_zero(counts.late, "late");
    print_unless_zero(counts.rejected, "rejected");
    print_unless_zero(counts.filtered, "filtered");
    print_unless_zero(counts.outside, "outside every window");
    (void)fputc('\n', stderr);
}
