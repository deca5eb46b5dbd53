#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "inspect/findings.h"
#include "inspect/page.h"
#include "words/spelling.h"
#include "words/terminal_text.h"

enum {
    WIDEST_NAME = 40,
    WIDEST_VALUE = 20,
    WIDEST_VALUES = 42,
    MOST_REMARKS = 10,
};

static bool holds_numbers(const column *one)
{
    return !holds_times(one) && (one->holds == HOLDS_INTEGERS || one->holds == HOLDS_NUMBERS);
}

/* ---- The input ---- */

static bool is_csv(const survey *found)
{
    return found->first->options.format == INPUT_CSV;
}

static void print_title(const survey *found)
{
    const input_header *header = &found->first->header;
    if (found->sources.count > 1) {
        (void)printf("%s inputs", spell_count((int64_t)found->sources.count).text);
    } else {
        (void)fputs(shorten(ori_text_of(found->first->name), 60).text, stdout);
    }
    (void)printf(": %s row%s of %s", spell_count(found->rows).text, plural(found->rows),
                 is_csv(found)              ? "CSV"
                 : header->text.spans_lines ? "JSON"
                                            : "JSON Lines");
    if (is_csv(found) && header->delimiter != ',') {
        (void)printf(", separated by %s",
                     header->delimiter == '\t'
                         ? "tabs"
                         : ori_quote((oriel_text){&header->delimiter, 1}).text);
    }
    if (header->text.marked_encoding != NULL) {
        (void)printf(", in %s", header->text.marked_encoding);
    }
    (void)putchar('\n');
}

static bool is_named_by_a_value(const column *one)
{
    bool is = false;
    for (size_t i = 0; i < COMMONEST_COUNT; i++) {
        const counted_value *value = &one->values.commonest[i];
        is |= ori_text_equals(one->name, (oriel_text){value->start, value->length});
    }
    return is || (holds_numbers(one) && is_number(one->name));
}

/* Years, or the numbers of channels, are names too. So it is only a remark. */
static bool may_start_with_a_row(const survey *found)
{
    bool may = starts_with_a_row(found);
    for (size_t i = 0; i < found->columns.all.count; i++) {
        may |= is_named_by_a_value(found->columns.all.items[i]);
    }
    return may && found->first->header.line.length > 0;
}

static size_t count_unreadable_names(const survey *found)
{
    const input_header *header = &found->first->header;
    size_t count = 0;
    for (size_t i = 0; is_csv(found) && i < ori_min_size(header->name_count, USUAL_COLUMNS); i++) {
        count += columns_find(&found->columns, ori_text_of(header->names[i])) == NULL;
    }
    return count;
}

static void remark_on_input(const survey *found)
{
    const input_header *header = &found->first->header;
    if (header->title_lines > 0) {
        say("The header is on %s. What is above it is passed over.",
            spell_place(found, (row_place){(size_t)(found->first - found->sources.files),
                                           header->title_lines + 1})
                .text);
    }
    if (found->has_made_up_names) {
        say("The first line is a row, not a header, so the columns are named by their places. "
            "You can give other names with --columns.");
    }
    if (may_start_with_a_row(found)) {
        say("The header looks like a row. If it is one, name the columns with --columns.");
    }
    if (found->malformed_rows > 0) {
        say("%s more row%s cannot be read. On %s, %s.", spell_count(found->malformed_rows).text,
            plural(found->malformed_rows), spell_place(found, found->first_malformed).text,
            found->malformed_cause.message);
    }
    if (found->columns.is_incomplete) {
        say("Some columns are left out: only the first %d are examined, and a few more that are "
            "named like a time, with names of up to %s "
            "bytes. One that --time names always is.",
            USUAL_COLUMNS, spell_count(LONGEST_COLUMN_NAME).text);
        return;
    }
    const int64_t unreadable = (int64_t)count_unreadable_names(found);
    if (unreadable > 0) {
        say("The table leaves out %s column%s whose name is empty or comes twice.",
            spell_count(unreadable).text, plural(unreadable));
    }
}

/* ---- The table ---- */

static void describe_times(paragraph *words, const column *one)
{
    if (one->time.rivals != 0) {
        append(words, "the order of day and month is in doubt");
        return;
    }
    const time_range usual = timeline_spread(&one->time.best->times).usual;
    time_zone zone = one->time.best->times.zone;
    append(words, "%.19s", spell_time(ori_time_zone_to_wall(&zone, usual.earliest_ms)).text);
    append(words, " to %.19s", spell_time(ori_time_zone_to_wall(&zone, usual.latest_ms)).text);
}

static void describe_numbers(paragraph *words, const column *one)
{
    const column_profile *profile = &one->profile;
    const marked_numbers *others = profile_numbers(profile, one->mark);
    if (one->mark == MARK_UNKNOWN) {
        append(words, "the decimal mark is in doubt");
    } else if (others->count == 0 && profile->least_integer == profile->greatest_integer) {
        append(words, "%" PRId64, profile->least_integer);
    } else if (others->count == 0) {
        append(words, "%" PRId64 " to %" PRId64, profile->least_integer, profile->greatest_integer);
    } else {
        const bool has_integers = profile->integers > 0;
        append(words, "%.10g to %.10g",
               has_integers ? fmin(others->least, (double)profile->least_integer) : others->least,
               has_integers ? fmax(others->greatest, (double)profile->greatest_integer)
                            : others->greatest);
    }
}

static void describe_values(paragraph *words, const column *one, int64_t rows)
{
    const value_summary *values = &one->values;
    const bool has_shares =
        values->is_exact && (values->commonest[0].count > 1 || values->distinct == 1);
    for (size_t i = 0; i < COMMONEST_COUNT && values->commonest[i].count > 0; i++) {
        const counted_value *value = &values->commonest[i];
        const oriel_text start = {value->start, value->length};
        paragraph next = {0};
        append(&next, "%s%s",
               i > 0        ? ", "
               : has_shares ? ""
                            : "such as ",
               start.length == 0 ? "''" : shorten(start, WIDEST_VALUE).text);
        if (has_shares) {
            append(&next, " (%s)", spell_share(value->count, rows).text);
        }
        if (i > 0 && words->length + next.length > WIDEST_VALUES) {
            break;
        }
        append(words, "%s", next.text);
    }
}

/* In text, NA is a word like any other. */
static int64_t count_empty(const column *one, int64_t rows)
{
    return rows - one->profile.present +
           (holds_times(one)           ? one->time.best->missing
            : one->holds == HOLDS_TEXT ? 0
                                       : one->profile.missing);
}

static spelled spell_distinct(const column *one)
{
    spelled out;
    (void)snprintf(out.text, sizeof out.text, "%s%.40s", one->values.is_exact ? "" : "~",
                   spell_count(one->values.distinct).text);
    return out;
}

static void add_row(text_table *table, const column *one, int64_t rows)
{
    static const char *const types[] = {
        [HOLDS_NOTHING] = "empty",  [HOLDS_BOOLEANS] = "boolean", [HOLDS_INTEGERS] = "integer",
        [HOLDS_NUMBERS] = "number", [HOLDS_LISTS] = "list",       [HOLDS_TEXT] = "text"};
    paragraph values = {0};
    if (holds_times(one)) {
        describe_times(&values, one);
    } else if (holds_numbers(one)) {
        describe_numbers(&values, one);
    } else {
        describe_values(&values, one, rows);
    }
    const int64_t empty = count_empty(one, rows);
    const phrase name = shorten(one->name, WIDEST_NAME);
    const spelled share = empty > 0 ? spell_share(empty, rows) : (spelled){""};
    const spelled distinct = spell_distinct(one);
    table_add(table, (const char *[]){name.text, holds_times(one) ? "time" : types[one->holds],
                                      share.text, distinct.text, values.text});
}

/* ---- Remarks ---- */

static void describe_flaws(paragraph *words, const survey *found, const column *one)
{
    const quoted name = ori_quote(one->name);
    const example *doubt = &one->profile.depends_on_mark;
    const example *odd = &profile_numbers(&one->profile, one->mark)->others;
    if (found->rows == 1 && one->holds == HOLDS_LISTS && found->has_json &&
        memchr(one->values.commonest[0].start, '{', one->values.commonest[0].length) != NULL) {
        append(words,
               "The input is one object. If the rows are those in its list %s, take them out "
               "first, with a tool such as jq.",
               name.text);
    } else if (one->is_lacking && is_listed(one)) {
        append(words,
               "%s is not in every header, or is there twice, so a job on all the inputs "
               "cannot use it.",
               name.text);
    } else if (holds_numbers(one) && one->mark == MARK_UNKNOWN) {
        append(
            words,
            "%s has %s on %s, and nothing shows whether that is a fraction or a number of "
            "thousands. Say which mark starts a fraction with --decimal point or --decimal comma.",
            name.text, doubt->text.text, spell_place(found, doubt->first).text);
    } else if (holds_numbers(one) && odd->count > 0) {
        append(words,
               "%s has %s cell%s with no number, such as %s on %s. A job that computes with it "
               "stops there, unless it has --rejects.",
               name.text, spell_count(odd->count).text, plural(odd->count), odd->text.text,
               spell_place(found, odd->first).text);
    }
}

static bool shows_only_utf8(const column *one)
{
    bool does = ori_is_utf8(one->name);
    for (size_t i = 0; i < COMMONEST_COUNT; i++) {
        const counted_value *value = &one->values.commonest[i];
        does &= ori_is_utf8((oriel_text){value->start, value->length});
    }
    return does;
}

static void remark_on_table(const column_set *columns)
{
    bool is_exact = true;
    bool is_all_utf8 = true;
    for (size_t i = 0; i < columns->all.count; i++) {
        is_exact &= columns->all.items[i]->values.is_exact;
        is_all_utf8 &= shows_only_utf8(columns->all.items[i]);
    }
    if (!is_exact) {
        say("A count with ~ is an estimate.");
    }
    if (!is_all_utf8) {
        say("Some of the text is not UTF-8. Name its --encoding, such as windows-1252.");
    }
}

static void remark_on_columns(const survey *found)
{
    int64_t count = 0;
    for (size_t i = 0; i < found->columns.all.count; i++) {
        paragraph words = {0};
        describe_flaws(&words, found, found->columns.all.items[i]);
        if (words.length > 0 && count++ < MOST_REMARKS) {
            print_paragraph(&words);
        }
    }
    if (count > MOST_REMARKS) {
        say("There are such flaws in %s more column%s.", spell_count(count - MOST_REMARKS).text,
            plural(count - MOST_REMARKS));
    }
}

static void print_keys(const proposal *job)
{
    paragraph words = {0};
    for (size_t i = 0; i < job->key_count; i++) {
        append(&words, "%s%s (%s%s)", i == 0 ? "Likely keys, to group rows by: " : ", ",
               ori_quote(job->keys[i]->name).text, spell_distinct(job->keys[i]).text,
               i == 0 ? " values" : "");
    }
    append(&words, job->key_count > 0 ? "." : "No column looks like a key to group rows by.");
    print_paragraph(&words);
}

oriel_status print_columns(const survey *found, const proposal *job, oriel_error *err)
{
    static const oriel_field fields[] = {{"column", ORIEL_TEXT},
                                         {"type", ORIEL_TEXT},
                                         {"empty", (oriel_type)TYPE_BARE_TEXT},
                                         {"distinct", (oriel_type)TYPE_BARE_TEXT},
                                         {"range, or commonest values", ORIEL_TEXT}};
    print_title(found);
    remark_on_input(found);
    print_heading("Columns");
    text_table table;
    table_start(&table, fields, ORI_COUNT(fields));
    for (size_t i = 0; i < found->columns.all.count; i++) {
        if (is_listed(found->columns.all.items[i])) {
            add_row(&table, found->columns.all.items[i], found->rows);
        }
    }
    ORI_TRY(table_print(&table, err));
    remark_on_table(&found->columns);
    remark_on_columns(found);
    print_keys(job);
    return ORIEL_OK;
}
