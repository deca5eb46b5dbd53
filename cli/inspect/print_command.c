#include <ctype.h>

#include "inspect/findings.h"
#include "inspect/naming.h"
#include "inspect/page.h"
#include "sql/syntax/parser.h"
#include "words/spelling.h"
#include "words/terminal_text.h"

/* ---- Words for a shell ---- */

typedef struct shell_line {
    memory mem;
    byte_array pending; /* words that stay together */
    size_t used;        /* of the line that is being printed */
    bool lacks_memory;
} shell_line;

static void put_text(shell_line *line, oriel_text text)
{
    line->lacks_memory |= !ori_append_bytes(&line->mem, &line->pending, text);
}

static void put(shell_line *line, const char *text)
{
    put_text(line, ori_text_of(text));
}

static bool is_made_of(const char *text, const char *marks)
{
    const char *at = text;
    while (isalnum((unsigned char)*at) || (*at != '\0' && strchr(marks, *at) != NULL)) {
        at++;
    }
    return at > text && *at == '\0';
}

/* Only $'...' can spell a control character without printing it. */
static void put_word(shell_line *line, const char *word)
{
    if (is_made_of(word, "_./:,+@%-")) {
        put(line, word);
        return;
    }
    oriel_text rest = ori_text_of(word);
    const bool has_escapes = !is_showable(rest);
    put(line, has_escapes ? "$'" : "'");
    while (rest.length > 0) {
        const size_t length = ori_max_size(showable_length(rest), 1);
        const char first = rest.bytes[0];
        if (has_escapes && (showable_length(rest) == 0 || strchr("'\\!", first) != NULL)) {
            char escape[sizeof "\\377"];
            (void)snprintf(escape, sizeof escape, "\\%03o", (unsigned char)first);
            put(line, escape);
        } else {
            put_text(line, first == '\'' ? ori_text_of("'\\''") : (oriel_text){rest.bytes, length});
        }
        rest = (oriel_text){rest.bytes + length, rest.length - length};
    }
    put(line, "'");
}

static void print_pending(shell_line *line)
{
    static const char indent[] = "      ";
    const size_t length = line->pending.count;
    const bool fits = line->used + 1 + length + strlen(" \\") <= PAGE_WIDTH;
    (void)printf("%s%s%.*s", fits ? " " : " \\\n", fits ? "" : indent, (int)length,
                 length > 0 ? line->pending.items : "");
    line->used = (fits ? line->used + 1 : strlen(indent)) + length;
    line->pending.count = 0;
}

/* It leaves out one whose value is NULL. */
static void print_option(shell_line *line, const char *name, const char *value)
{
    if (value != NULL) {
        put(line, name);
        put(line, value[0] == '-' ? "=" : " ");
        put_word(line, value);
        print_pending(line);
    }
}

/* ---- The options ---- */

static void print_inputs(shell_line *line, const inputs *all, const input_arguments *given)
{
    for (const opened_input *file = all->files; file < all->files + all->count; file++) {
        const bool is_standard = strcmp(file->path, "-") == 0;
        if (!is_standard || all->count > 1) {
            put(line, file->path[0] == '-' && !is_standard ? "./" : "");
            put_word(line, file->path);
            print_pending(line);
        }
    }
    for (const option_entry *entry = format_options; entry->name != NULL; entry++) {
        const argument *value = (const argument *)((const char *)given + entry->offset);
        if (entry->value != NULL) {
            print_option(line, entry->name, value->text.bytes);
        } else if (is_given(value)) {
            put(line, entry->name);
            print_pending(line);
        }
    }
}

/* What the whole input showed, since a job on a pipe sees only its start. */
static void print_conventions(shell_line *line, const proposal *job, const input_arguments *given)
{
    const column *measure = job->measure;
    if (measure != NULL && !is_given(&given->decimal) &&
        measure->profile.foreign_numbers.count + measure->profile.depends_on_mark.count > 0) {
        print_option(line, "--decimal", measure->mark == MARK_COMMA ? "comma" : "point");
    }
    const date_orders order = job->time != NULL ? job->reading->format.orders : 0;
    if (order != 0 && !is_given(&given->date_order)) {
        print_option(line, "--date-order", spell_order(order));
    }
}

static void print_key(shell_line *line, const column *key_column)
{
    const char *quote = quote_in_list(key_column->name.bytes);
    paragraph list = {0};
    append(&list, "%s%s%s", quote, key_column->name.bytes, quote);
    print_option(line, "--key", list.text);
}

static bool is_bare_name(const char *name, pool *store)
{
    const sql_text *given = &(sql_text){"--agg", ori_text_of(name)};
    const syntax *tree;
    return is_made_of(name, "_.") &&
           ori_parse_expression(store, given, &tree, &(oriel_error){0}) == ORIEL_OK &&
           tree->kind == SYNTAX_NAME && strcmp(tree->name, name) == 0;
}

static void print_aggregates(shell_line *line, const column *measure, pool *store)
{
    const char *name = measure->name.bytes;
    const char *quote = is_bare_name(name, store) ? "" : "`";
    paragraph list = {0};
    append(&list, "count(*), avg(%s", quote);
    for (const char *at = name; *at != '\0'; at++) {
        append(&list, "%c%s", *at, *at == '`' ? "`" : "");
    }
    append(&list, "%s)", quote);
    print_option(line, "--agg", list.text);
}

static void print_windows(shell_line *line, const proposal *job, const inspect_arguments *given)
{
    if (job->time == NULL) {
        put(line, "--global");
        print_pending(line);
        return;
    }
    print_option(line, "--time", job->time->name.bytes);
    print_option(line, "--time-format", job->reading->spelling);
    print_option(line, "--time-zone", given->time_zone.text.bytes);
    print_option(line, "--tumble", spell_duration(job->windows->size_ms).text);
    if (job->order == ROUGHLY_IN_ORDER) {
        print_option(line, "--delay", spell_duration(job->delay_ms).text);
    }
}

/* ---- What it does ---- */

static void describe_delay(paragraph *words, const proposal *job)
{
    static const char *const reasons[] = {[NEWEST_FIRST] = "The newest rows come first",
                                          [IN_NO_ORDER] = "The rows are far from the order of time",
                                          [LED_ASTRAY] =
                                              "A time far ahead would make the rows after it late"};
    if (job->order != ROUGHLY_IN_ORDER) {
        append(words,
               " %s, so it has no --delay: its windows close at the end of the input, and it "
               "loses no row as late.",
               reasons[job->order]);
        if (job->order == LED_ASTRAY) {
            append(words, " To have a delay, reject such a row with --max-jump 1d.");
        } else if (job->order == NEWEST_FIRST) {
            append(words, " --newest-first turns the order of the rows around.");
        }
        return;
    }
    const int64_t lost = delay_tally_lost(&job->windows->late, job->delay_ms);
    const timeline *times = &job->reading->times;
    const bool suits_any = times->window_count > 1 && times->behind.total > 0;
    append(words, " With a delay of %s%s, it loses ", spell_duration(job->delay_ms).text,
           suits_any ? ", which suits other windows too" : "");
    if (lost == 0) {
        append(words, "no row as late.");
    } else {
        append(words, "%s row%s (%s) as late.", spell_count(lost).text, plural(lost),
               spell_share(lost, times->rows).text);
    }
}

static void describe_job(const survey *found, const proposal *job)
{
    paragraph words = {0};
    append(&words, "This counts the rows");
    if (job->measure != NULL) {
        append(&words, " and averages %s", ori_quote(job->measure->name).text);
    }
    if (proposed_key(job) != NULL) {
        append(&words, " for each %s", ori_quote(proposed_key(job)->name).text);
    }
    if (job->time != NULL) {
        append(&words, ", in windows of %s.", spell_duration(job->windows->size_ms).text);
        describe_delay(&words, job);
    } else {
        append(&words, ", over the whole input.");
    }
    if (job->bad_rows > 0) {
        append(&words, " It puts the %s bad row%s in %s.", spell_count(job->bad_rows).text,
               plural(job->bad_rows), job->rejects);
    }
    if (!survey_can_repeat(found)) {
        append(&words, " Pipe the same input to it.");
    }
    print_paragraph(&words);
}

oriel_status print_command(const survey *found, const proposal *job, const inspect_arguments *given,
                           pool *store, oriel_error *err)
{
    static const char start[] = "  oriel window";
    print_heading("A job to start from");
    describe_job(found, job);
    (void)printf("\n%s", start);
    shell_line line = {.used = strlen(start)};
    print_inputs(&line, &found->sources, &given->input);
    print_conventions(&line, job, &given->input);
    print_windows(&line, job, given);
    if (proposed_key(job) != NULL) {
        print_key(&line, proposed_key(job));
    }
    if (job->measure != NULL) {
        print_aggregates(&line, job->measure, store);
    }
    print_option(&line, "--rejects", job->bad_rows > 0 ? job->rejects : NULL);
    (void)putchar('\n');
    ori_array_free(&line.mem, &line.pending);
    return line.lacks_memory ? ori_fail_nomem(err) : ORIEL_OK;
}
