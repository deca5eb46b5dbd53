/* `oriel inspect`: surveys the inputs, proposes a job, and prints both. */
#include <inttypes.h>
#include <stdio.h>

#include "command.h"
#include "inspect/findings.h"
#include "inspect/naming.h"
#include "inspect/page.h"
#include "io/kafka/address.h"
#include "options/values.h"
#include "sql/speller.h"
#include "words/spelling.h"

#define AT(member) offsetof(inspect_arguments, member)

static const option_entry time_options[] = {
    {"--time", "COLUMN", AT(time), "Examine this column as the event time, not the likeliest."},
    {"--time-format", "FORMAT", AT(time_format),
     "s, ms, us, ns, excel or a strptime pattern, for that column. The default takes the usual "
     "dates, and numbers in the unit that suits them."},
    {"--time-zone", "ZONE", AT(time_zone),
     "Such as Europe/Paris or +08:00: for times that have no offset, and for the bounds of "
     "windows. The default is UTC."},
    {"--tumble", "SIZE", AT(tumble),
     "Count the lost rows, and suggest a delay, for windows of this size."},
    {0},
};

static const option_group option_groups[] = {
    {"Input", format_options, AT(input), false},
    {"Time", time_options, 0, false},
    {0},
};

static void print_help(void)
{
    (void)fputs("Says what is in a file: its columns, its time, how far out of order it is, and\n"
                "how many rows each delay would lose. It ends with a job to start from.\n"
                "\n"
                "Examples:\n"
                "  oriel inspect flights.csv.gz\n"
                "  oriel inspect access.jsonl --time ts --tumble 10s\n"
                "\n"
                "Usage: oriel inspect [OPTIONS] [FILE...]\n"
                "\n"
                "It reads the files or standard input to the end, as oriel window does.\n",
                stdout);
    options_print_help(option_groups);
    (void)fputs("\nExit status: 0 done, 1 bad data or a failure, 2 a wrong call.\n", stdout);
}

/* ---- Settings ---- */

static oriel_status read_time(const inspect_arguments *given, trial_setting *setting,
                              oriel_error *err)
{
    ORI_TRY(allow_only(&given->time_format, is_given(&given->time), "--time", err));
    ORI_TRY(
        read_optional_duration(&given->tumble, LONGER_THAN_ZERO, &setting->window_size_ms, err));
    setting->spelling = given->time_format.text.bytes;
    return read_time_format(&given->time_format, &given->time_zone, &setting->format, err);
}

static oriel_status open_inputs(survey *found, const inspect_arguments *given, word_list paths,
                                pool *store, oriel_error *err)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (ori_is_kafka_address(paths.words[i])) {
            return wrong_call(err, "inspect reads files and pipes, not Kafka; pipe some of the "
                                   "topic's messages to it, with --format jsonl or csv");
        }
    }
    ORI_TRY(inputs_open(&found->sources, &given->input, paths,
                        (reader_options){.keeps_raw_rows = true}, store, err));
    found->columns.time_name = given->time.text.bytes;
    found->columns.trials.format.orders = found->sources.files[0].options.date_order;
    return ORIEL_OK;
}

/* ---- What stands in the way of a job ---- */

static oriel_status check_rows(const survey *found, oriel_error *err)
{
    if (found->rows > 0) {
        return ORIEL_OK;
    }
    if (found->malformed_rows > 0) {
        return ori_fail(err, ORIEL_ERR_IO, "%s:%" PRId64 ": %s; no row can be read",
                        found->sources.files[found->first_malformed.input].name,
                        found->first_malformed.line, found->malformed_cause.message);
    }
    return found->sources.count > 1
               ? ori_fail(err, ORIEL_ERR_IO, "the inputs have no rows to inspect")
               : ori_fail(err, ORIEL_ERR_IO, "%s has no rows to inspect",
                          found->sources.files[0].name);
}

static oriel_status find_named_time(const survey *found, const argument *given, const column **out,
                                    oriel_error *err)
{
    const column_set *columns = &found->columns;
    if ((*out = columns_find(columns, ori_text_of(columns->time_name))) != NULL) {
        return can_be_read(*out)
                   ? ORIEL_OK
                   : wrong_call(err, "--time: %s is not a column with one value in every input",
                                ori_quote(given->text).text);
    }
    speller guess = {.word = given->text.bytes};
    for (size_t i = 0; i < columns->all.count; i++) {
        ori_speller_offer(&guess, columns->all.items[i]->name.bytes);
    }
    return wrong_call(err, "--time: there is no single column %s%s", ori_quote(given->text).text,
                      ori_speller_hint(&guess).text);
}

static oriel_status ask_for_order(const column *time, oriel_error *err)
{
    paragraph choices = {0};
    for (date_orders order = ORDER_DMY; order <= ORDER_YMD; order <<= 1) {
        if ((time->time.rivals & order) != 0) {
            append(&choices, "%s%s", choices.length > 0 ? " or " : "", spell_order(order));
        }
    }
    const time_reading *reading = time->time.best;
    const time_sample *sample = &reading->samples[0];
    const quoted text = reading->doubted != 0
                            ? reading->unread.text
                            : ori_quote((oriel_text){sample->text, sample->length});
    return ori_fail(err, ORIEL_ERR_IO,
                    "column %s has %s, and the input does not show which part is the day; add "
                    "--date-order %.20s",
                    ori_quote(time->name).text, text.text, choices.text);
}

static oriel_status check_time(const proposal *job, const column *named, oriel_error *err)
{
    if (named != NULL && named != job->time) {
        const time_reading *reading = named->time.best;
        return ori_fail(err, ORIEL_ERR_IO, "column %s has %s; expected %s",
                        ori_quote(named->name).text,
                        reading->unread.count > 0 ? reading->unread.text.text : "no value",
                        ori_time_format_expectation(&reading->format).text);
    }
    return job->time != NULL && job->time->time.rivals != 0 ? ask_for_order(job->time, err)
                                                            : ORIEL_OK;
}

/* ---- Running ---- */

static oriel_status print_findings(const survey *found, const inspect_arguments *given, pool *store,
                                   oriel_error *err)
{
    const column *named = NULL;
    ORI_TRY(is_given(&given->time) ? find_named_time(found, &given->time, &named, err) : ORIEL_OK);
    const proposal job = propose(found);
    ORI_TRY(print_columns(found, &job, err));
    ORI_TRY(check_time(&job, named, err));
    ORI_TRY(print_time(found, &job, err));
    ORI_TRY(print_command(found, &job, given, store, err));
    return print_sql(found, &job, given, store, err);
}

static oriel_status examine(survey *found, const inspect_arguments *given, word_list paths,
                            pool *store, oriel_error *err)
{
    ORI_TRY(read_time(given, &found->columns.trials, err));
    ORI_TRY(open_inputs(found, given, paths, store, err));
    ORI_TRY(survey_read(found, err));
    return check_rows(found, err);
}

static bool set_argument(argument *given, const char *text, pool *store)
{
    given->text = (oriel_text){ori_pool_string(store, ori_text_of(text)), strlen(text)};
    return is_given(given);
}

/* Gives the options for CSV with no header, with which a job keeps its first row. */
static oriel_status make_up_names(const survey *found, input_arguments *given, pool *store,
                                  oriel_error *err)
{
    const input_header *header = &found->first->header;
    const char delimiter[] = {header->delimiter, '\0'};
    const char *option = header->delimiter == '\t' ? "tab" : delimiter;
    const bool needs_delimiter = header->delimiter != ',' && !is_given(&given->delimiter);
    if (!survey_can_repeat(found)) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s starts with a row, not a header; name its %zu column%s with "
                        "--columns%s%s",
                        found->first->name, header->name_count, plural((int64_t)header->name_count),
                        needs_delimiter ? ", and add --delimiter " : "",
                        needs_delimiter ? ori_quote_string(option).text : "");
    }
    paragraph names = {0};
    for (size_t i = 0; i < header->name_count; i++) {
        append(&names, "%scolumn_%zu", i > 0 ? "," : "", i + 1);
    }
    return set_argument(&given->columns, names.text, store) &&
                   (!needs_delimiter || set_argument(&given->delimiter, option, store))
               ? ORIEL_OK
               : ori_fail_nomem(err);
}

static oriel_status run(survey *found, pool *store, int argc, char **argv, oriel_error *err)
{
    inspect_arguments given = {0};
    command_line line;
    ORI_TRY(options_parse(option_groups, argc, argv, store, &given, &line, err));
    if (line.wants_help) {
        print_help();
        return ORIEL_OK;
    }
    inputs_warn_of_terminal(line.operands);
    ORI_TRY(examine(found, &given, line.operands, store, err));
    if (starts_with_a_row(found) && found->first->header.name_count <= USUAL_COLUMNS) {
        ORI_TRY(make_up_names(found, &given.input, store, err));
        survey_free(found);
        *found = (survey){.columns.trials.store = store, .has_made_up_names = true};
        ORI_TRY(examine(found, &given, line.operands, store, err));
    }
    return print_findings(found, &given, store, err);
}

oriel_status inspect_command(int argc, char **argv, oriel_error *err)
{
    pool store = {0};
    survey found = {.columns.trials.store = &store};
    const oriel_status status = run(&found, &store, argc, argv, err);
    survey_free(&found);
    ori_pool_free(&store);
    return status;
}
