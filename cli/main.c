/* The oriel command: picks the subcommand, and turns its failure into a message and a status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "signals.h"
#include "sql/speller.h"
#include "words/terminal_text.h"

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_WRONG_CALL = 2,
};

static const char help[] =
    "oriel cuts CSV and JSON Lines into windows, by the rules of Apache Flink.\n"
    "\n"
    "Examples:\n"
    "  oriel window flights.csv.gz --time sched_dep --key origin --tumble 1d \\\n"
    "      --delay 1h --agg 'count(*), sum(distance) as miles'\n"
    "  oriel window access.jsonl --time ts --key client --session 30m\n"
    "\n"
    "Usage:\n"
    "  oriel inspect [FILE...]           what is in a file, and a job to start from\n"
    "  oriel window [OPTIONS] [FILE...]  one windowed aggregation\n"
    "  oriel sql [SCRIPT | -e TEXT]      a Flink SQL script\n"
    "  oriel COMMAND --help              its options, and more examples\n"
    "  oriel --version\n";

static oriel_status print_help(int argc, char **argv, oriel_error *err)
{
    (void)argc, (void)argv, (void)err;
    (void)fputs(help, stdout);
    return ORIEL_OK;
}

static oriel_status print_version(int argc, char **argv, oriel_error *err)
{
    (void)argc, (void)argv, (void)err;
    (void)printf("oriel %s\n", oriel_version());
    return ORIEL_OK;
}

static const struct command {
    const char *name;
    oriel_status (*run)(int argc, char **argv, oriel_error *err);
} commands[] = {
    {"window", window_command}, {"sql", sql_command}, {"inspect", inspect_command},
    {"--help", print_help},     {"-h", print_help},   {"--version", print_version},
};

static oriel_status dispatch(int argc, char **argv, oriel_error *err)
{
    speller guess = {.word = argv[0]};
    for (size_t i = 0; i < ORI_COUNT(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            return commands[i].run(argc, argv, err);
        }
        ori_speller_offer(&guess, commands[i].name);
    }
    return ori_fail(err, ORIEL_ERR_INVALID, "there is no command %s%s",
                    ori_quote_string(argv[0]).text,
                    guess.nearest != NULL ? ori_speller_hint(&guess).text : "; see oriel --help");
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs(help, stderr);
        return EXIT_WRONG_CALL;
    }
    /* A closed pipe or a file size limit is then a failed write, which gets its message. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    oriel_error err = {0};
    oriel_status status = dispatch(argc - 1, argv + 1, &err);
    if (status == ORIEL_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = ori_fail(&err, ORIEL_ERR_IO, "standard output: %s", ori_errno_cause().text);
    }
    if (status == ORIEL_OK) {
        signals_pass_on();
        return EXIT_DONE;
    }
    /* What was printed comes first, where both streams go to one place. */
    (void)fflush(stdout);
    print_message("oriel: %s\n", err.message);
    return status == ORIEL_ERR_INVALID ? EXIT_WRONG_CALL : EXIT_FAILED;
}
