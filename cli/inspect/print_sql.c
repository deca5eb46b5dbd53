#include <inttypes.h>
#include <strings.h>

#include "base/time_math.h"
#include "inspect/findings.h"
#include "inspect/naming.h"
#include "inspect/page.h"
#include "inspect/sql_columns.h"
#include "inspect/sql_time.h"
#include "io/calendar.h"
#include "words/spelling.h"
#include "words/terminal_text.h"

enum {
    MOST_SQL_COLUMNS = 3900,        /* a query may have 4,000, with the time and the bounds */
    LONGEST_SQL_HEADER = 1 << 19,   /* half of what a script may be */
    LONGEST_INTERVAL_DAYS = 999999, /* that Flink takes */
};

typedef struct script {
    const survey *found;
    const proposal *job;
    const opened_input *file;
    bool is_json;
    const char *zone;
    sql_columns declared;
    sql_time way;

    /* Those that the query uses. Each may be NULL. */
    const sql_column *time;
    const sql_column *key;
    const sql_column *measure;
} script;

/* ---- What Flink's formats cannot read ---- */

static bool is_utf8_name(const char *encoding)
{
    return encoding == NULL || strcasecmp(encoding, "utf-8") == 0 ||
           strcasecmp(encoding, "utf8") == 0;
}

/* NULL if there is none. */
static const char *find_obstacle(const survey *found)
{
    const opened_input *file = found->first;
    const input_header *header = &file->header;
    const char *marked = header->text.marked_encoding;
    if (!is_utf8_name(marked != NULL ? marked : file->options.encoding)) {
        return "Flink's formats read only UTF-8";
    }
    if (!ori_is_utf8(ori_text_of(file->path))) {
        return "a script cannot hold the file's name, which is not UTF-8";
    }
    if (file->options.is_newest_first) {
        return "Flink reads a file from its first row";
    }
    if (file->options.format == INPUT_JSONL) {
        return header->text.spans_lines || header->text.has_cr_ends
                   ? "Flink's json format needs each row on a line of its own"
                   : NULL;
    }
    if (header->title_lines > 0) {
        return "Flink's csv format cannot pass over the lines above the header";
    }
    if (header->is_padded) {
        return "Flink's csv format keeps the spaces after the delimiters";
    }
    if ((unsigned char)header->delimiter >= 0x80) {
        return "Flink's csv format needs a delimiter that is a character";
    }
    return header->name_count > MOST_SQL_COLUMNS || header->line.length > LONGEST_SQL_HEADER
               ? "the input has more columns than a script may"
               : NULL;
}

static void find_time_obstacle(paragraph *words, const script *sql)
{
    const proposal *job = sql->job;
    const time_sample *sample = &job->reading->samples[0];
    if (sql->time == NULL) {
        append(words, "SQL cannot name the column %s", ori_quote(job->time->name).text);
    } else if (sql->way.type == NULL) {
        append(words, "neither Flink's formats nor a usual pattern can read all the times of %s",
               ori_quote(job->time->name).text);
        if (job->reading->sample_count == 1 && !job->reading->lacks_samples) {
            append(words, ", such as %s",
                   ori_quote((oriel_text){sample->text, sample->length}).text);
        }
    } else if (ori_max(job->delay_ms, job->windows->size_ms) / DAY_MS > LONGEST_INTERVAL_DAYS) {
        append(words, "the job needs a longer interval than Flink takes");
    }
}

/* ---- Names and literals ---- */

static void print_quoted(const char *text, char quote)
{
    (void)putchar(quote);
    for (const char *at = text; *at != '\0'; at++) {
        (void)printf("%.*s%c", *at == quote, at, *at);
    }
    (void)putchar(quote);
}

/* Always in backticks, because even some names that are not reserved, such as pi, are functions. */
static void print_name(const char *name)
{
    print_quoted(name, '`');
}

static void print_path_to(const sql_column *one)
{
    if (one->parent != NULL) {
        print_path_to(one->parent);
        (void)putchar('.');
    }
    print_name(one->name);
}

/* Both are UTF-8, and the start is plain. */
static void print_string(const char *start, const char *text)
{
    const bool has_escapes = !is_showable(ori_text_of(text));
    (void)printf("%s'%s", has_escapes ? "U&" : "", start);
    for (oriel_text rest = ori_text_of(text); rest.length > 0;) {
        uint32_t code = (unsigned char)rest.bytes[0];
        const size_t length = code < 0x80 ? 1 : ori_decode_utf8(rest.bytes, rest.length, &code);
        if (showable_length(rest) == 0 || (has_escapes && code == '\\')) {
            (void)printf("\\%04" PRIx32, code);
        } else {
            (void)printf("%s%.*s", code == '\'' ? "'" : "", (int)length, rest.bytes);
        }
        rest = (oriel_text){rest.bytes + length, rest.length - length};
    }
    (void)putchar('\'');
}

/* Flink takes an offset only after GMT. */
static void print_zone(const script *sql)
{
    print_string(sql->zone[0] == '+' || sql->zone[0] == '-' ? "GMT" : "", sql->zone);
}

/* ---- CREATE TABLE ---- */

static const char *type_of(const script *sql, const sql_column *one)
{
    if (one == sql->time) {
        return sql->way.type;
    }
    /* The command's keys are text, so +1 and 1 differ. */
    return one == sql->key ? "STRING" : sql_type_of(one->surveyed);
}

static void print_declarations(const script *sql, const sql_column *parent, int indent)
{
    const char *joint = "\n";
    for (size_t i = 0; i < sql->declared.count; i++) {
        const sql_column *one = &sql->declared.items[i];
        if (one->parent != parent) {
            continue;
        }
        (void)printf("%s%*s", joint, indent, "");
        joint = ",\n";
        print_name(one->name);
        (void)printf(" %s", one->is_row ? "ROW<" : type_of(sql, one));
        if (one->is_row) {
            print_declarations(sql, one, indent + 2);
            (void)printf("\n%*s>", indent, "");
        }
    }
}

static bool needs_spare_name(const script *sql)
{
    return is_computed(&sql->way) || sql->time->parent != NULL || is_name_of_bound(sql->time->name);
}

static void print_time_name(const script *sql)
{
    print_name(needs_spare_name(sql) ? sql->declared.spare_name : sql->time->name);
}

static void print_time_expression(const script *sql)
{
    const sql_time *way = &sql->way;
    if (way->pattern[0] == '\0') {
        (void)fputs(way->before != NULL ? way->before : "", stdout);
        print_path_to(sql->time);
        (void)fputs(way->after != NULL ? way->after : "", stdout);
        return;
    }
    (void)printf("TO_TIMESTAMP%s(", way->is_instant ? "_LTZ" : "");
    print_path_to(sql->time);
    (void)fputs(", ", stdout);
    print_string("", way->pattern);
    if (way->offset_length > 0) {
        (void)fputs(", RIGHT(", stdout);
        print_path_to(sql->time);
        (void)printf(", %zu)", way->offset_length);
    } else if (way->is_instant && !way->is_utc) {
        (void)fputs(", ", stdout);
        print_zone(sql);
    }
    (void)putchar(')');
}

static void print_watermark(const script *sql)
{
    const proposal *job = sql->job;
    if (needs_spare_name(sql)) {
        (void)fputs(",\n    ", stdout);
        print_time_name(sql);
        (void)fputs(" AS ", stdout);
        print_time_expression(sql);
    }
    (void)fputs(",\n    WATERMARK FOR ", stdout);
    print_time_name(sql);
    (void)fputs(" AS ", stdout);
    print_time_name(sql);
    (void)fputs(" - ", stdout);
    (void)fputs(spell_interval(job->delay_ms).text, stdout);
    if (job->delay_ms % SECOND_MS != 0 ||
        job->windows->is_tight[round_delay_index(job->delay_ms)]) {
        (void)fputs("\n      - INTERVAL '0.001' SECOND -- as --delay waits", stdout);
    }
}

static bool has_empty_cells(const script *sql)
{
    bool has_some = false;
    for (size_t i = 0; i < sql->declared.count; i++) {
        const column *surveyed = sql->declared.items[i].surveyed;
        has_some |= surveyed != NULL && surveyed->profile.present < sql->found->rows;
    }
    return has_some;
}

static void print_format_options(const script *sql)
{
    const input_header *header = &sql->file->header;
    if (sql->is_json) {
        (void)printf("%s\n",
                     sql->way.is_iso ? ",\n    'json.timestamp-format.standard' = 'ISO-8601'" : "");
        return;
    }
    const char delimiter[] = {header->delimiter, '\0'};
    if (header->delimiter != ',') {
        (void)fputs(",\n    'csv.field-delimiter' = ", stdout);
        print_string("", header->delimiter == '\t' ? "\\t" : delimiter);
    }
    (void)printf("%s%s\n", has_empty_cells(sql) ? ",\n    'csv.null-literal' = ''" : "",
                 header->line.length > 0
                     ? ",\n    'oriel.skip-header' = 'true' -- Flink itself cannot skip a header"
                     : "");
}

static void print_table(const script *sql)
{
    const char *path = sql->file->path;
    if (sql->way.is_instant) {
        (void)fputs("  SET 'table.local-time-zone' = ", stdout);
        print_zone(sql);
        (void)fputs(";\n", stdout);
    }
    (void)fputs("  CREATE TABLE events (", stdout);
    print_declarations(sql, NULL, 4);
    if (sql->time != NULL) {
        print_watermark(sql);
    }
    (void)fputs("\n  ) WITH (\n    'connector' = 'filesystem',\n    'path' = ", stdout);
    /* A colon before any slash would start a URI. */
    print_string(path[strcspn(path, ":/")] == ':' ? "./" : "", path);
    (void)printf(",\n    'format' = '%s'", sql->is_json ? "json" : "csv");
    print_format_options(sql);
    (void)fputs("  );\n", stdout);
}

/* ---- SELECT ---- */

static bool declares_a_bound(const script *sql)
{
    bool does = false;
    for (size_t i = 0; i < sql->declared.count; i++) {
        does |=
            sql->declared.items[i].parent == NULL && is_name_of_bound(sql->declared.items[i].name);
    }
    return does;
}

/* A table function refuses a table that has the name of a bound. */
static void print_window_source(const script *sql)
{
    if (!declares_a_bound(sql)) {
        (void)fputs("TABLE events", stdout);
        return;
    }
    (void)fputs("(SELECT ", stdout);
    const char *joint = "";
    for (size_t i = 0; i < sql->declared.count; i++) {
        const sql_column *one = &sql->declared.items[i];
        if (one->parent == NULL && !is_name_of_bound(one->name)) {
            (void)fputs(joint, stdout);
            print_name(one->name);
            joint = ", ";
        }
    }
    if (needs_spare_name(sql)) {
        (void)fputs(joint, stdout);
        print_time_name(sql);
    }
    (void)fputs(" FROM events)", stdout);
}

static void print_groups(const script *sql)
{
    if (sql->key != NULL) {
        print_path_to(sql->key);
        (void)fputs(", ", stdout);
    }
    (void)fputs("window_start, window_end", stdout);
}

static void print_query(const script *sql)
{
    if (sql->time == NULL) {
        (void)fputs("  SELECT * FROM events LIMIT 10;\n", stdout);
        return;
    }
    (void)fputs("  SELECT ", stdout);
    print_groups(sql);
    (void)fputs(", COUNT(*) AS row_count", stdout);
    if (sql->measure != NULL) {
        /* The average of integers is an integer. */
        const bool is_whole = sql->measure->surveyed->holds == HOLDS_INTEGERS;
        (void)printf(",\n    AVG(%s", is_whole ? "CAST(" : "");
        print_path_to(sql->measure);
        (void)printf("%s) AS average", is_whole ? " AS DOUBLE)" : "");
    }
    (void)fputs("\n  FROM TUMBLE(", stdout);
    print_window_source(sql);
    (void)fputs(", DESCRIPTOR(", stdout);
    print_time_name(sql);
    (void)fputs("), ", stdout);
    (void)fputs(spell_interval(sql->job->windows->size_ms).text, stdout);
    (void)fputs(")\n  GROUP BY ", stdout);
    print_groups(sql);
    (void)fputs(";\n", stdout);
}

/* ---- What it does ---- */

static void describe_omissions(paragraph *words, const script *sql)
{
    const proposal *job = sql->job;
    if (sql->declared.left_out > 0) {
        append(words, " It leaves out %s member%s that SQL cannot name.",
               spell_count(sql->declared.left_out).text, plural(sql->declared.left_out));
    }
    if (job->time != NULL && proposed_key(job) != NULL && sql->key == NULL) {
        append(words, " So it has no key.");
    }
    if (job->time != NULL && job->measure != NULL && sql->measure == NULL) {
        const example *foreign = &job->measure->profile.foreign_numbers;
        append(words, " It has no average");
        if (sql_columns_find(&sql->declared, job->measure) != NULL) {
            append(words, ", because Flink's formats do not read %s",
                   foreign->count > 0 ? foreign->text.text : "all the cells");
            append(words, " in %s as %s", ori_quote(job->measure->name).text,
                   foreign->count > 0 ? "the command does" : "numbers");
        }
        append(words, ".");
    }
}

static void describe_script(const script *sql)
{
    const survey *found = sql->found;
    const proposal *job = sql->job;
    const bool has_skipped_lines = found->first_skipped_lines > 0;
    paragraph words = {0};
    append(&words, "%s in Flink SQL.", job->time != NULL ? "The same job" : "The input as a table");
    if (found->sources.count > 1) {
        append(&words, " A table has one path, so this reads only the first input; the path may "
                       "also be a folder.");
    }
    if (job->time != NULL && job->order != ROUGHLY_IN_ORDER) {
        append(&words, " SQL needs a delay, so it has one that loses no row.");
    }
    describe_omissions(&words, sql);
    if (has_skipped_lines) {
        append(&words, " Some lines hold no row, and Flink's format may take those for bad rows.");
    }
    append(&words, " Save it as job.sql, and run:");
    print_paragraph(&words);
    const bool has_rejects = job->bad_rows > 0 || has_skipped_lines;
    (void)printf("\n  oriel sql job.sql%s%s\n\n", has_rejects ? " --rejects " : "",
                 has_rejects ? job->rejects : "");
}

static const sql_column *find_usable(const script *sql, const column *surveyed)
{
    const sql_column *found = sql_columns_find(&sql->declared, surveyed);
    const sql_column *top = found;
    while (top != NULL && top->parent != NULL) {
        top = top->parent;
    }
    return top != NULL && !is_name_of_bound(top->name) ? found : NULL;
}

oriel_status print_sql(const survey *found, const proposal *job, const inspect_arguments *given,
                       pool *store, oriel_error *err)
{
    script sql = {found, job, found->first, found->first->options.format == INPUT_JSONL,
                  .zone = is_given(&given->time_zone) ? given->time_zone.text.bytes : "UTC"};
    paragraph obstacle = {0};
    if (find_obstacle(found) != NULL) {
        append(&obstacle, "%s", find_obstacle(found));
    } else if (!sql_columns_declare(&sql.declared, found, store)) {
        return ori_fail_nomem(err);
    } else if (job->time != NULL) {
        sql.time = sql_columns_find(&sql.declared, job->time);
        sql.way = find_sql_time(job, sql.is_json);
        find_time_obstacle(&obstacle, &sql);
    } else if (sql.declared.count == 0) {
        append(&obstacle, "the input has no column that SQL can name");
    }
    if (obstacle.length > 0) {
        say("There is no CREATE TABLE statement for this input: %s.", obstacle.text);
        return ORIEL_OK;
    }
    sql.key = find_usable(&sql, proposed_key(job));
    sql.measure =
        strcmp(sql_type_of(job->measure), "STRING") != 0 ? find_usable(&sql, job->measure) : NULL;
    describe_script(&sql);
    print_table(&sql);
    print_query(&sql);
    return ORIEL_OK;
}
