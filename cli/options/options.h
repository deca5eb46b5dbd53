/* Options as tables, from which both the parser and the help are made. */
#ifndef ORIEL_CLI_OPTIONS_OPTIONS_H
#define ORIEL_CLI_OPTIONS_OPTIONS_H

#include "sql/diagnostic.h"
#include "sql/pool.h"

/* What the user gave for one option. It is a source, so that a message can point into it. The
 * name is always set; the text has a terminator, and is empty for a flag. */
typedef sql_text argument;

static inline bool is_given(const argument *given)
{
    return given->text.bytes != NULL;
}

static inline place whole_of(const argument *given)
{
    return (place){given, given->text};
}

#define wrong_call(err, ...) ori_fail(err, ORIEL_ERR_INVALID, __VA_ARGS__)

typedef struct option_entry {
    const char *name;  /* with its dashes */
    const char *value; /* what the help calls the value; NULL for a flag */
    size_t offset;     /* of its `argument`, from the group's `base` */
    const char *help;
} option_entry;

/* Lists of groups, and of entries, end with a zeroed one. */
typedef struct option_group {
    const char *title;
    const option_entry *entries;
    size_t base;      /* within the command's struct of arguments */
    bool defines_job; /* so a checkpoint does not resume if one of them has changed */
} option_group;

typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

typedef struct command_line {
    word_list operands; /* the words that are no options */
    bool wants_help;
} command_line;

/* Fills the zeroed `arguments`. An option may come once, and only under its full name. */
oriel_status options_parse(const option_group *groups, int argc, char **argv, pool *store,
                           void *arguments, command_line *line, oriel_error *err);

void options_print_help(const option_group *groups);

#endif
