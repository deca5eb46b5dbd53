/* What the options for outputs say, and which of them are refused before any file is touched. */
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "files/file_identity.h"
#include "files/outputs.h"
#include "io/kafka/address.h"
#include "io/text.h"
#include "options/values.h"

static bool names_topic(const argument *given)
{
    return is_given(given) && ori_is_kafka_address(given->text.bytes);
}

const char *results_path(const output_arguments *given)
{
    return is_given(&given->output) && !names_topic(&given->output) ? given->output.text.bytes
                                                                    : "-";
}

oriel_status read_output_format(const argument *given, output_format *format, oriel_error *err)
{
    static const char *const formats[] = {
        [OUTPUT_CSV] = "csv", [OUTPUT_JSONL] = "jsonl", [OUTPUT_TABLE] = "table", NULL};
    size_t index = *format;
    ORI_TRY(is_given(given) ? read_choice(whole_of(given), formats, &index, err) : ORIEL_OK);
    *format = (output_format)index;
    return ORIEL_OK;
}

typedef struct target {
    const char *role;
    const char *path; /* NULL if this output is not wanted */
    file_identity identity;
} target;

static quoted name_of(const char *path, const char *standard_name)
{
    quoted name = ori_quote_string(path);
    if (strcmp(path, "-") == 0) {
        memcpy(name.text, standard_name, strlen(standard_name) + 1);
    }
    return name;
}

static oriel_status check_target(target *file, word_list input_paths, oriel_error *err)
{
    quoted name = name_of(file->path, "standard output");
    const char *extension = strrchr(file->path, '.');
    if (extension != NULL &&
        (strcasecmp(extension, ".gz") == 0 || strcasecmp(extension, ".zst") == 0)) {
        return wrong_call(err, "%s would not be compressed; write to a pipe into gzip or zstd",
                          name.text);
    }
    if (!identify_file(file->path, STDOUT_FILENO, &file->identity)) {
        return ori_fail(err, ORIEL_ERR_IO, "cannot write %s to %s: %s", file->role, name.text,
                        ori_errno_cause().text);
    }
    for (size_t i = 0; i < input_paths.count; i++) {
        const char *path = input_paths.words[i];
        if (lies_in_folder(file->path, path)) {
            return wrong_call(err, "cannot write %s to %s: all of the folder %s is a table",
                              file->role, name.text, ori_quote_string(path).text);
        }
        file_identity input;
        if (identify_file(path, STDIN_FILENO, &input) && is_same_file(&input, &file->identity)) {
            return wrong_call(err, "cannot write %s to %s: it is an input, read as %s", file->role,
                              name.text, name_of(path, "standard input").text);
        }
    }
    return ORIEL_OK;
}

static oriel_status check_apart(const target *a, const target *b, oriel_error *err)
{
    bool both_standard = strcmp(a->path, "-") == 0 && strcmp(b->path, "-") == 0;
    if (both_standard || is_same_file(&a->identity, &b->identity)) {
        return wrong_call(err, "%s and %s would go to the same file, %s", a->role, b->role,
                          name_of(b->path, "standard output").text);
    }
    return ORIEL_OK;
}

static oriel_status check_topic(outputs *all, output_format format, oriel_error *err)
{
    const output_arguments *given = all->given;
    const argument *files[] = {&given->late, &given->rejects, &given->report};
    for (size_t i = 0; i < ORI_COUNT(files); i++) {
        if (names_topic(files[i])) {
            return wrong_call(err, "%s takes a file; only --output takes a Kafka topic",
                              files[i]->name);
        }
    }
    if (!names_topic(&given->output)) {
        return ORIEL_OK;
    }
    if (is_given(&given->safe_csv) && is_given(&given->output_format) && format == OUTPUT_CSV) {
        return wrong_call(err, "%s is for files, not for the messages of a Kafka topic",
                          given->safe_csv.name);
    }
    return format == OUTPUT_TABLE
               ? wrong_call(err, "the messages of a Kafka topic can be jsonl or csv, but no table")
               : kafka_output_new(given->output.text.bytes, &all->topic, err);
}

static oriel_text without_query(const char *address)
{
    return (oriel_text){address, strcspn(address, "?")};
}

/* The job would read its own results, without end. */
static oriel_status check_topic_is_no_input(const char *address, word_list input_paths,
                                            oriel_error *err)
{
    const oriel_text name = without_query(address);
    for (size_t i = 0; i < input_paths.count; i++) {
        if (ori_text_equals(name, without_query(input_paths.words[i]))) {
            return wrong_call(err, "cannot write results to %s: it is an input",
                              ori_quote(name).text);
        }
    }
    return ORIEL_OK;
}

oriel_status outputs_check(outputs *all, const output_arguments *given, word_list input_paths,
                           oriel_error *err)
{
    all->given = given;
    output_format format = OUTPUT_CSV;
    ORI_TRY(read_output_format(&given->output_format, &format, err));
    ORI_TRY(check_topic(all, format, err));
    if (all->topic != NULL) {
        ORI_TRY(check_topic_is_no_input(given->output.text.bytes, input_paths, err));
    }
    target targets[] = {
        {.role = "results", .path = all->topic == NULL ? results_path(given) : NULL},
        {.role = "late rows", .path = given->late.text.bytes},
        {.role = "rejected rows", .path = given->rejects.text.bytes},
        {.role = "the report", .path = given->report.text.bytes},
    };
    for (size_t i = 0; i < ORI_COUNT(targets); i++) {
        if (targets[i].path == NULL) {
            continue;
        }
        ORI_TRY(check_target(&targets[i], input_paths, err));
        for (size_t j = 0; j < i; j++) {
            ORI_TRY(targets[j].path != NULL ? check_apart(&targets[j], &targets[i], err)
                                            : ORIEL_OK);
        }
    }
    return ORIEL_OK;
}
