#include "io/read/header_search.h"

#include <strings.h>

#include "io/column_names.h"
#include "io/numbers/written_number.h"
#include "io/read/csv_fields.h"
#include "io/words.h"

enum {
    MOST_ROWS = 100, /* that are not empty */
    MOST_BYTES = 1024 * 1024,
};

/* A row under one delimiter. */
typedef struct row_facts {
    const char *start; /* NULL for no row */
    const char *next;
    char delimiter;
    bool is_whole;
    size_t width;
    size_t filled;
    size_t empty_at_end;
    size_t values;  /* numbers and times */
    size_t matched; /* of the wanted names */
    bool has_exact_name;
    bool has_two_names;
} row_facts;

typedef struct hunt {
    header_search search;
    const char *end;
    bool is_all;

    size_t row_count;
    size_t most_filled;
    bool is_after_gap;
    const char *first;
    row_facts named;     /* has all the names, but may be a title */
    row_facts candidate; /* the last with a header's shape */
    bool is_just_after_candidate;
    row_facts chosen; /* the last candidate whose next row was as wide */
} hunt;

static bool is_value(oriel_text text)
{
    int64_t instant_ms;
    if (!ori_is_digit(text.bytes[text.length - 1]) && !ori_is_digit(text.bytes[0])) {
        return false;
    }
    const written_number number = ori_read_written_number(text);
    return number.with_point.type != ORIEL_NULL || number.with_comma.type != ORIEL_NULL ||
           ori_parse_time(&(time_format){0}, text, &instant_ms) || ori_date_orders_of(text) != 0;
}

static void match_names(const hunt *self, row_facts *row)
{
    const char *first_match = NULL;
    for (size_t i = 0; i < self->search.wanted_count; i++) {
        const oriel_text name = ori_text_of(self->search.wanted[i].name);
        field_cursor fields = {ori_text_between(row->start, row->next),
                               .delimiter = row->delimiter};
        while (!fields.has_ended) {
            const oriel_text text = ori_field_contents(ori_take_field(&fields));
            if (ori_names_are_alike(text, name)) {
                row->matched++;
                row->has_exact_name |= ori_text_equals(text, name);
                first_match = first_match != NULL ? first_match : text.bytes;
                row->has_two_names |= text.bytes != first_match;
                break;
            }
        }
    }
}

static row_facts measure(const hunt *self, const char *start, char delimiter)
{
    row_facts row = {start, .delimiter = delimiter};
    field_cursor fields = {ori_text_between(start, self->end), .delimiter = delimiter};
    for (; !fields.has_ended; row.width++) {
        const oriel_text text = ori_field_contents(ori_take_field(&fields));
        row.filled += text.length > 0;
        row.empty_at_end = text.length > 0 ? 0 : row.empty_at_end + 1;
        row.values += text.length > 0 && is_value(text);
    }
    row.next = fields.rest.bytes;
    row.is_whole = fields.has_line_feed || self->is_all;
    match_names(self, &row);
    return row;
}

static bool has_all_names(const hunt *self, const row_facts *row)
{
    return row->matched > 0 && row->matched == self->search.wanted_count;
}

/* A comma is likelier than a semicolon or a tab to be part of a name, and so loses a tie. */
static row_facts measure_best(const hunt *self, const char *start)
{
    const char given = self->search.delimiter;
    row_facts best = measure(self, start, given != '\0' ? given : ',');
    for (const char *other = given != '\0' ? "" : ";\t|";
         *other != '\0' && best.is_whole && !has_all_names(self, &best); other++) {
        const row_facts row = measure(self, start, *other);
        const bool is_wider =
            row.width > best.width || (row.width == best.width && row.width > 1 && *other != '|');
        if (!row.is_whole || row.matched > best.matched ||
            (row.matched == best.matched && is_wider)) {
            best = row;
        }
    }
    return best;
}

/* Both return whether the search is over. */
static bool weigh_by_names(hunt *self, const row_facts *row)
{
    /* One cell of data may well be the name of a column that the file lacks. */
    const bool may_be_header = row->filled > self->most_filled || self->is_after_gap ||
                               (row->has_two_names && self->named.start == NULL);
    if (!has_all_names(self, row) || !may_be_header || row->filled <= self->named.filled) {
        return self->named.start != NULL;
    }
    self->named = *row;
    return row->has_two_names || (row->values == 0 && row->empty_at_end < 2 &&
                                  (row->filled > 1 || (row->width == 1 && row->has_exact_name)));
}

static bool weigh_by_shape(hunt *self, const row_facts *row)
{
    const row_facts *above = &self->candidate;
    const row_facts alike = above->start == NULL || above->delimiter == row->delimiter
                                ? *row
                                : measure(self, row->start, above->delimiter);
    const bool fits = alike.width == above->width;
    if (fits && self->is_just_after_candidate) {
        self->chosen = *above;
    }
    self->is_just_after_candidate =
        above->start == NULL || (row->filled > self->most_filled && row->values == 0);
    if (self->is_just_after_candidate) {
        self->candidate = *row;
        return false;
    }
    const bool wants_names = self->search.wanted_count > 0;
    if (!fits || self->chosen.start != above->start || (self->search.is_patient && wants_names)) {
        return false;
    }
    /* Lines such as "Exported,2026-01-31" are no table. */
    const bool is_table =
        alike.values > 1 || (alike.values > 0 && above->filled + above->matched > 2);
    return is_table || (!self->search.is_patient && !wants_names);
}

/* Excel's first line, which may have been saved again with empty cells after it. */
static char stated_delimiter(oriel_text line)
{
    const size_t quote = line.length > 0 && line.bytes[0] == '"';
    if (line.length < quote + 5 || strncasecmp(line.bytes + quote, "sep=", 4) != 0) {
        return '\0';
    }
    const char delimiter = line.bytes[quote + 4];
    for (size_t i = quote + 5; i < line.length; i++) {
        if (line.bytes[i] != delimiter && line.bytes[i] != '"') {
            return '\0';
        }
    }
    return delimiter == '"' || delimiter == '\r' ? '\0' : delimiter;
}

static oriel_text line_of(const row_facts *row)
{
    const bool has_line_feed = row->next > row->start && row->next[-1] == '\n';
    return ori_line_text(row->start, row->next - has_line_feed);
}

static bool weigh(hunt *self, const row_facts *row)
{
    const char stated = self->first == NULL ? stated_delimiter(line_of(row)) : '\0';
    if (row->filled == 0 || stated != '\0') {
        self->search.delimiter = self->search.delimiter != '\0' ? self->search.delimiter : stated;
        self->is_after_gap = true;
        return false;
    }
    self->first = self->first != NULL ? self->first : row->start;
    const bool is_over =
        (row->start == self->first && ori_other_kind_of_file(line_of(row)) != NULL) ||
        weigh_by_names(self, row) || weigh_by_shape(self, row);
    self->most_filled = ori_max_size(self->most_filled, row->filled);
    self->is_after_gap = false;
    return ++self->row_count == MOST_ROWS || is_over;
}

/* With nothing else to go by it is the first row, and without a sign of another delimiter, commas.
 */
static row_facts conclude(const hunt *self)
{
    if (self->named.start != NULL || self->chosen.start != NULL) {
        return self->named.start != NULL ? self->named : self->chosen;
    }
    const row_facts first = measure_best(self, self->first);
    const bool has_sign = first.matched > 0 || first.width > 2 || self->row_count == 1;
    return has_sign || self->search.delimiter != '\0' ? first : measure(self, self->first, ',');
}

static header_place find_header(const header_search *search, oriel_text text, bool is_all)
{
    hunt self = {*search, text.bytes + ori_min_size(text.length, MOST_BYTES),
                 .is_all = is_all || text.length >= MOST_BYTES};
    const char *at = text.bytes;
    const char *last = at;
    bool is_over = false;
    while (!is_over && at < self.end) {
        const row_facts row = measure_best(&self, at);
        if (!row.is_whole) {
            return (header_place){0};
        }
        is_over = weigh(&self, &row);
        last = at;
        at = row.next;
    }
    if (!is_over && !self.is_all) {
        return (header_place){0};
    }
    if (self.first == NULL) {
        return (header_place){true,
                              (size_t)((is_all ? at : last) - text.bytes),
                              {"", 0},
                              .delimiter = search->delimiter != '\0' ? search->delimiter : ','};
    }
    const row_facts header = conclude(&self);
    return (header_place){true, (size_t)(header.start - text.bytes), line_of(&header),
                          header.delimiter, .has_titles = header.start != self.first};
}

header_place ori_search_header(header_search *search, cutter *blocks)
{
    for (bool is_all = false;;) {
        const oriel_text text = {blocks->pending.count > 0 ? blocks->pending.items : "",
                                 blocks->pending.count};
        const size_t fresh = ori_min_size(search->looked_at, text.length);
        search->looked_at = text.length;
        if (is_all || text.length >= MOST_BYTES ||
            memchr(text.bytes + fresh, '\n', text.length - fresh) != NULL) {
            const header_place found = find_header(search, text, is_all);
            if (found.is_known) {
                return found;
            }
        }
        is_all = !ori_cutter_read_ahead(blocks);
        if (!is_all && blocks->pending.count == text.length) {
            return (header_place){0};
        }
    }
}
