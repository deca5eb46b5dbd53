#include "options/options.h"

#include <assert.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "io/kafka/address.h"
#include "io/text.h"
#include "sql/speller.h"

enum {
    MOST_OPTIONS = 64,
    OPERAND = 1, /* what getopt_long returns for one, when its short options start with "-" */
    FIRST_OPTION = 256,
    HELP_COLUMN = 29,
    HELP_WIDTH = 80,
};

/* The groups as one list. `targets[i]` takes the option that getopt_long returns as FIRST_OPTION +
 * i. */
typedef struct option_index {
    struct option longs[MOST_OPTIONS + 1];
    argument *targets[MOST_OPTIONS];
    bool takes_path[MOST_OPTIONS];
    size_t count;
} option_index;

static void index_options(const option_group *groups, void *arguments, option_index *index)
{
    for (const option_group *group = groups; group->title != NULL; group++) {
        for (const option_entry *entry = group->entries; entry->name != NULL; entry++) {
            size_t i = index->count++;
            assert(i < MOST_OPTIONS);
            index->targets[i] = (argument *)((char *)arguments + group->base + entry->offset);
            index->targets[i]->name = entry->name;
            index->takes_path[i] = entry->value != NULL && (strcmp(entry->value, "FILE") == 0 ||
                                                            strcmp(entry->value, "FOLDER") == 0);
            index->longs[i] = (struct option){
                entry->name + strlen("--"), entry->value != NULL ? required_argument : no_argument,
                NULL, FIRST_OPTION + (int)i};
        }
    }
}

/* What other tools call things. The advice holds where the command has the option `needed`. */
static const struct {
    const char *name;
    const char *needed;
    const char *advice;
} foreign_names[] = {
    {"--sliding", "--hop", "use --hop SIZE --every STEP"},
    {"--slide", "--every", "use --hop SIZE --every STEP"},
    {"--step", "--every", "use --every"},
    {"--size", "--tumble", "the size follows --tumble, --hop or --cumulate"},
    {"--window", "--tumble", "use --tumble, --hop, --cumulate, --session, --count or --global"},
    {"--gap", "--session", "use --session GAP"},
    {"--watermark", "--delay", "use --delay"},
    {"--group-by", "--key", "use --key"},
    {"--key-by", "--key", "use --key"},
    {"--filter", "--where", "use --where"},
    {"--top", "--agg", "for the top rows of each window, use ROW_NUMBER in oriel sql"},
    {"-f", "--execute", "give the script's file with no option"},
    {"--file", "--execute", "give the script's file with no option"},
};

static const char *advice_for(const option_index *index, const char *name)
{
    for (size_t k = 0; k < ORI_COUNT(foreign_names); k++) {
        for (size_t i = 0; strcmp(name, foreign_names[k].name) == 0 && i < index->count; i++) {
            if (strcmp(index->targets[i]->name, foreign_names[k].needed) == 0) {
                return foreign_names[k].advice;
            }
        }
    }
    return NULL;
}

static oriel_status refuse_name(const option_index *index, const char *name, oriel_error *err)
{
    const char *advice = advice_for(index, name);
    if (advice != NULL) {
        return wrong_call(err, "there is no option %s; %s", ori_quote_string(name).text, advice);
    }
    speller guess = {.word = name};
    ori_speller_offer(&guess, "--help");
    for (size_t i = 0; i < index->count; i++) {
        ori_speller_offer(&guess, index->targets[i]->name);
    }
    return wrong_call(err, "there is no option %s%s", ori_quote_string(name).text,
                      guess.nearest != NULL ? ori_speller_hint(&guess).text : "; see --help");
}

/* As a file's name it would be shown in messages, with any password in it. */
static oriel_status refuse_other_address(const char *path, oriel_error *err)
{
    const char *colon = path + strcspn(path, ":/");
    const bool is_address = strncmp(colon, "://", 3) == 0 || strncasecmp(path, "kafka:", 6) == 0 ||
                            strncasecmp(path, "kafka//", 7) == 0;
    return is_address && !ori_is_kafka_address(path)
               ? wrong_call(
                     err,
                     "what starts with %s is not a Kafka address, which has the form " KAFKA_SCHEME
                     "HOST/TOPIC; if it is a file, put ./ before it",
                     ori_quote(ori_text_between(path, colon + strspn(colon, ":/"))).text)
               : ORIEL_OK;
}

static oriel_status set_value(argument *target, const char *value, oriel_error *err)
{
    if (is_given(target)) {
        return wrong_call(err, "%s is given twice", target->name);
    }
    target->text = ori_text_of(value);
    return ORIEL_OK;
}

/* `word` is the option as it was typed, and `found` what getopt_long made of it. */
static oriel_status take_option(const option_index *index, const char *word, int found,
                                oriel_error *err)
{
    char name[sizeof(quoted)];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    int code = found == ':' || found == '?' ? optopt : found;
    argument *target = code >= FIRST_OPTION ? index->targets[code - FIRST_OPTION] : NULL;
    /* getopt_long takes abbreviations, which the next new option could make ambiguous. */
    if (target == NULL || strcmp(name, target->name) != 0) {
        return refuse_name(index, name, err);
    }
    if (found == '?') {
        return wrong_call(err, "%s takes no value", name);
    }
    const char *value = optarg != NULL ? optarg : "";
    if (found == ':' || (strchr(word, '=') == NULL && strncmp(value, "--", 2) == 0)) {
        return wrong_call(err, "%s needs a value", name);
    }
    ORI_TRY(index->takes_path[code - FIRST_OPTION] ? refuse_other_address(value, err) : ORIEL_OK);
    return set_value(target, value, err);
}

/* The only short form is -e, for --execute. NULL for any other word. */
static argument *find_short(const option_index *index, const char *word)
{
    for (size_t i = 0; strcmp(word, "-e") == 0 && i < index->count; i++) {
        if (strcmp(index->targets[i]->name, "--execute") == 0) {
            return index->targets[i];
        }
    }
    return NULL;
}

oriel_status options_parse(const option_group *groups, int argc, char **argv, pool *store,
                           void *arguments, command_line *line, oriel_error *err)
{
    option_index index = {0};
    index_options(groups, arguments, &index);
    *line = (command_line){.operands.words = ori_pool_alloc(store, (size_t)argc * sizeof *argv)};
    word_list *operands = &line->operands;
    if (operands->words == NULL) {
        return ori_fail_nomem(err);
    }
    while (optind < argc) {
        const char *word = argv[optind];
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            line->wants_help = true;
            return ORIEL_OK;
        }
        /* Its value may start with two dashes, as a script does with a comment. */
        argument *target = find_short(&index, word);
        if (target != NULL) {
            ORI_TRY(optind + 1 < argc ? set_value(target, argv[optind + 1], err)
                                      : wrong_call(err, "%s needs a value", word));
            optind += 2;
            continue;
        }
        int found = getopt_long(argc, argv, "-:", index.longs, NULL);
        if (found == -1) {
            break; /* at "--" */
        }
        if (found == OPERAND) {
            operands->words[operands->count++] = word;
        } else {
            ORI_TRY(take_option(&index, word, found, err));
        }
    }
    while (optind < argc) {
        operands->words[operands->count++] = argv[optind++];
    }
    for (size_t i = 0; i < operands->count; i++) {
        ORI_TRY(refuse_other_address(operands->words[i], err));
    }
    return ORIEL_OK;
}

static void print_entry(const option_entry *entry)
{
    int column = printf("  %s %s", entry->name, entry->value != NULL ? entry->value : "");
    for (const char *word = entry->help; *word != '\0'; word += *word == ' ') {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > HELP_WIDTH) {
            (void)putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    (void)putchar('\n');
}

void options_print_help(const option_group *groups)
{
    for (const option_group *group = groups; group->title != NULL; group++) {
        (void)printf("\n%s:\n", group->title);
        for (const option_entry *entry = group->entries; entry->name != NULL; entry++) {
            print_entry(entry);
        }
    }
}
