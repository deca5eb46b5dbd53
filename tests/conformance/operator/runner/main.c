/* Copies scenarios from standard input to standard output, and adds what oriel emits. */
#include <getopt.h>
#include <stdlib.h>

#include "player.h"

static const char usage[] =
    "usage: scenario-runner [OPTIONS] < SCENARIOS\n"
    "  --general          force the general strategy\n"
    "  --batches          push each run of elements and watermarks as one batch\n"
    "  --restart-every N  add a restart after every N steps\n"
    "  --verbose          tell each scenario's strategy and error on standard error\n";

static bool parse_options(int argc, char **argv, play_options *options, bool *verbose)
{
    static const struct option known[] = {
        {"general", no_argument, NULL, 'g'},
        {"batches", no_argument, NULL, 'b'},
        {"restart-every", required_argument, NULL, 'r'},
        {"verbose", no_argument, NULL, 'v'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, "v", known, NULL)) != -1;) {
        if (option == 'g') {
            options->general = true;
        } else if (option == 'b') {
            options->batches = true;
        } else if (option == 'r') {
            words argument = words_of(optarg);
            options->restart_every = (size_t)words_number(&argument);
        } else if (option == 'v') {
            *verbose = true;
        } else {
            return false;
        }
    }
    return optind == argc;
}

static void run(const scenario *s, const play_options *options, bool verbose)
{
    outcome result;
    play(s, options, &result);
    if (verbose) {
        fprintf(stderr, "%s: %s%s%s\n", s->header.name.rest,
                result.strategy != NULL ? result.strategy : "refused",
                result.error.status != ORIEL_OK ? ": " : "", result.error.message);
    }
    /* Flushed each time, so that after a crash the first scenario with no output is the cause. */
    fputs(result.transcript.bytes, stdout);
    fflush(stdout);
    buffer_free(&result.transcript);
}

int main(int argc, char **argv)
{
    play_options options = {0};
    bool verbose = false;
    if (!parse_options(argc, argv, &options, &verbose)) {
        fputs(usage, stderr);
        return 2;
    }
    scenario s;
    for (; scenario_read(stdin, &s); scenario_free(&s)) {
        run(&s, &options, verbose);
    }
    for (size_t i = 0; i < s.line_count; i++) {
        puts(s.lines[i].text);
    }
    scenario_free(&s);
    if (ferror(stdin) || fflush(stdout) != 0 || ferror(stdout)) {
        die("cannot read the scenarios or write the results");
    }
    return EXIT_SUCCESS;
}
