#include "io/read/conventions.h"

#include <pthread.h>

#include "base/error.h"
#include "io/read/csv_fields.h"
#include "io/read/evidence.h"
#include "io/read/fillers.h"
#include "io/read/parser.h"

enum {
    WATCHED_LINES = 300,
    SAVED_BYTES_OF_COLUMN = 4,
    /* How far a pipe is searched, and how long it is waited for in all. */
    MOST_HELD_BYTES = 16 * 1024 * 1024,
    MOST_WAITING_MS = 2000,
};

struct conventions {
    memory mem;
    arena store;
    const rereading *again;
    const reader_options *options;
    const column_request *requests;
    column_request *as_text;
    size_t count;
    block_parser *watcher;
    bool *are_in_doubt; /* by a row of the block that is watched */

    pthread_mutex_t lock; /* for the rest */
    convention *columns;
    unsigned row_marks; /* of the fractions in all columns of the watched rows */
    bool has_seen_a_row;
    bool has_dates;
    bool has_trailing_delimiter;
};

static convention given_convention(const reader_options *options)
{
    /* The numbers of JSON have a point, whatever its strings have. */
    const bool is_overruled = options->format == INPUT_JSONL && options->decimal == MARK_COMMA;
    return (convention){.numbers =
                            is_overruled ? NUMBERS_OPEN : ori_style_of_mark(options->decimal),
                        .orders = options->date_order != 0 ? options->date_order : ANY_ORDER};
}

static void close_column(convention *column, const reader_options *options, unsigned row_marks)
{
    column->kind = column->kind != KIND_OPEN ? column->kind : KIND_VALUES;
    if (column->numbers == NUMBERS_OPEN) {
        column->numbers = ori_style_by_rows(options, row_marks);
    }
}

convention ori_usual_convention(const reader_options *options)
{
    convention usual = given_convention(options);
    close_column(&usual, options, 0);
    return usual;
}

conventions *ori_conventions_new(const rereading *again, const reader_options *options,
                                 const column_request *requests, size_t count)
{
    memory mem = {0};
    conventions *self = ori_alloc(&mem, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (conventions){mem,
                          .again = again,
                          .options = options,
                          .requests = requests,
                          .count = count,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    self->columns = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->columns);
    self->as_text = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->as_text);
    self->are_in_doubt = ori_arena_zeroed(&self->store, &self->mem, count * sizeof(bool));
    if (self->are_in_doubt == NULL || self->columns == NULL || self->as_text == NULL) {
        ori_conventions_free(self);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const column_request *request = &requests[i];
        convention *column = &self->columns[i];
        self->as_text[i].name = request->name;
        *column = given_convention(options);
        column->may_search = again->path != NULL;
        if (request->as == CONVERT_TEXT || request->as == CONVERT_TIME) {
            const bool takes_dates =
                request->as == CONVERT_TIME && request->time.spelling == SPELLING_AUTOMATIC;
            column->numbers = NUMBERS_ONLY_PLAIN;
            column->kind = takes_dates ? KIND_OPEN : KIND_VALUES;
        }
    }
    return self;
}

void ori_conventions_free(conventions *self)
{
    if (self != NULL) {
        ori_block_parser_free(self->watcher);
        ori_arena_free(&self->store, &self->mem);
        (void)pthread_mutex_destroy(&self->lock);
        ori_free(&self->mem, self, sizeof *self);
    }
}

/* ---- Watching the first rows ---- */

/* These two return whether the value cannot be read without more evidence. */
static bool watch_time(convention *column, oriel_text text)
{
    ori_narrow_orders(&column->orders, text);
    int64_t instant_ms;
    const date_orders own = ori_date_orders_of(text);
    const bool is_read =
        ori_parse_time(&(time_format){.orders = column->orders}, text, &instant_ms);
    const bool is_in_doubt = !is_read && (own & column->orders) != 0;
    if (is_in_doubt || ori_is_one_order(column->orders) || (is_read && own == 0)) {
        column->kind = KIND_VALUES;
    }
    return is_in_doubt;
}

static bool watch_value(const conventions *self, convention *column, oriel_text text)
{
    const written_number number = ori_read_written_number(text);
    if (column->kind == KIND_OPEN) {
        const bool is_number = number.with_point.type != ORIEL_NULL ||
                               (number.with_comma.type != ORIEL_NULL && !number.may_be_address);
        column->kind = is_number || ori_is_missing(text) ? KIND_VALUES : KIND_TEXT;
    }
    if (column->numbers != NUMBERS_OPEN) {
        return false;
    }
    if (column->kind == KIND_TEXT && !ori_has_semicolons(self->options)) {
        column->numbers = NUMBERS_ONLY_PLAIN;
    } else if (number.may_be_address && column->kind == KIND_TEXT) {
        return false;
    } else if (ori_depends_on_mark(&number) || number.may_be_address) {
        close_column(column, self->options, self->row_marks);
    } else {
        column->numbers = ori_style_of_mark(ori_evident_mark(&number));
    }
    /* In JSON, later rows may have numbers that are not in strings. */
    if (column->numbers == NUMBERS_WITH_COMMA && self->options->format == INPUT_JSONL) {
        column->numbers = NUMBERS_LIKELY_POINT;
    }
    const bool has_comma = memchr(text.bytes, ',', text.length) != NULL;
    return column->numbers == NUMBERS_UNSURE ||
           (column->numbers == NUMBERS_LIKELY_POINT && has_comma);
}

static bool is_open(const convention *column)
{
    return column->kind == KIND_OPEN || column->numbers == NUMBERS_OPEN;
}

static bool has_open_column(const conventions *self)
{
    bool has_one = false;
    for (size_t i = 0; i < self->count; i++) {
        has_one |= is_open(&self->columns[i]);
    }
    return has_one;
}

static void watch_row(conventions *self, const chunk *rows, size_t row)
{
    const bool is_past_watch = rows->lines[row] > WATCHED_LINES;
    if (!is_past_watch) {
        ori_note_marks_in_row(self->options, rows->raw_rows[row], &self->row_marks);
    }
    for (size_t i = 0; i < self->count; i++) {
        convention *column = &self->columns[i];
        if (is_past_watch) {
            close_column(column, self->options, self->row_marks);
        } else if (!is_open(column) || ori_vector_is_null(&rows->columns[i], row)) {
            continue;
        } else if (self->requests[i].as == CONVERT_TIME) {
            const oriel_text text = rows->columns[i].texts[row];
            self->are_in_doubt[i] = watch_time(column, text);
            const written_number number = ori_read_written_number(text);
            self->has_dates =
                number.with_point.type == ORIEL_NULL && number.with_comma.type == ORIEL_NULL;
        } else {
            self->are_in_doubt[i] = watch_value(self, column, rows->columns[i].texts[row]);
        }
    }
}

static oriel_status watch_block(conventions *self, const row_block *block, oriel_error *err)
{
    if (self->watcher == NULL) {
        reader_options options = *self->options;
        options.keeps_raw_rows = true;
        ORI_TRY(ori_block_parser_new(&options, self->as_text, self->count, &self->watcher, err));
    }
    ORI_TRY(ori_block_parser_start(self->watcher, block, err));
    for (source_event event = SOURCE_ROWS; event != SOURCE_END;) {
        chunk rows;
        ORI_TRY(ori_block_parser_next(self->watcher, &event, &rows, err));
        for (size_t row = 0; event == SOURCE_ROWS && row < rows.row_count; row++) {
            watch_row(self, &rows, row);
            if (!has_open_column(self)) {
                return ORIEL_OK;
            }
        }
    }
    return ORIEL_OK;
}

/* Only the first row may introduce a delimiter at the end. In a later one it is likelier to be the
 * sign of a delimiter within a field. */
static void watch_first_row(conventions *self, oriel_text rows)
{
    const reader_options *options = self->options;
    while (options->format == INPUT_CSV && !self->has_seen_a_row && rows.length > 0) {
        field_cursor fields = {rows, .delimiter = options->delimiter};
        while (!fields.has_ended) {
            (void)ori_take_field(&fields);
        }
        const oriel_text row = ori_line_text(rows.bytes, fields.rest.bytes - 1);
        self->has_seen_a_row = !ori_is_filler_row(row, options->delimiter, options->column_names,
                                                  options->column_name_count);
        /* With one column, it would be the comma of a sentence. */
        self->has_trailing_delimiter =
            self->has_seen_a_row && options->column_name_count > 1 &&
            ori_has_trailing_delimiter(row, options->delimiter, options->column_name_count);
        rows = fields.rest;
    }
}

static finding new_finding(const conventions *self, size_t request)
{
    return (finding){self->options, self->columns[request],
                     .is_time = self->requests[request].as == CONVERT_TIME};
}

/* ---- Searching a pipe ---- */

static oriel_status weigh_block(conventions *self, finding *found, size_t request,
                                const row_block *block, oriel_error *err)
{
    ORI_TRY(ori_block_parser_start(self->watcher, block, err));
    for (source_event event = SOURCE_ROWS; event != SOURCE_END && !found->is_over;) {
        chunk rows;
        ORI_TRY(ori_block_parser_next(self->watcher, &event, &rows, err));
        if (event == SOURCE_ROWS) {
            ori_weigh_rows(found, &rows, request);
        }
    }
    return ORIEL_OK;
}

/* A search that is cut short concludes nothing, so timing decides only whether the user is asked.
 */
static oriel_status search_ahead(conventions *self, size_t request, row_block *rows, cutter *from,
                                 oriel_error *err)
{
    finding found = new_finding(self, request);
    found.row_marks = self->row_marks;
    int patience_ms = MOST_WAITING_MS;
    size_t weighed = 0;
    for (source_event event = SOURCE_ROWS; event == SOURCE_ROWS;) {
        row_block fresh = *rows;
        fresh.rows = (oriel_text){rows->rows.bytes + weighed, rows->rows.length - weighed};
        ORI_TRY(weigh_block(self, &found, request, &fresh, err));
        weighed = rows->rows.length;
        if (found.is_over || weighed >= MOST_HELD_BYTES) {
            break;
        }
        ORI_TRY(ori_cutter_extend(from, rows, &patience_ms, &event, err));
        if (event == SOURCE_END) {
            ori_conclude_finding(&found);
        }
    }
    self->columns[request] = found.column;
    return ORIEL_OK;
}

static oriel_status learn_from(conventions *self, row_block *rows, cutter *from, oriel_error *err)
{
    /* The rows that a search adds must be watched too. Those before them teach nothing twice. */
    for (size_t watched = 0; watched < rows->rows.length && has_open_column(self);) {
        watched = rows->rows.length;
        ORI_TRY(watch_block(self, rows, err));
        for (size_t i = 0; i < self->count; i++) {
            if (self->are_in_doubt[i] && self->again->path == NULL) {
                ORI_TRY(search_ahead(self, i, rows, from, err));
            }
            self->are_in_doubt[i] = false;
        }
    }
    if (!has_open_column(self)) {
        ori_block_parser_free(self->watcher);
        self->watcher = NULL;
    }
    return ORIEL_OK;
}

oriel_status ori_conventions_watch(conventions *self, row_block *rows, cutter *from,
                                   oriel_error *err)
{
    (void)pthread_mutex_lock(&self->lock);
    watch_first_row(self, rows->rows);
    rows->has_trailing_delimiter = self->has_trailing_delimiter;
    const oriel_status status = rows->rows.length > 0 && has_open_column(self)
                                    ? learn_from(self, rows, from, err)
                                    : ORIEL_OK;
    (void)pthread_mutex_unlock(&self->lock);
    return status;
}

convention ori_convention_of(conventions *self, size_t request)
{
    (void)pthread_mutex_lock(&self->lock);
    const convention known = self->columns[request];
    (void)pthread_mutex_unlock(&self->lock);
    return known;
}

bool ori_conventions_have_dates(conventions *self)
{
    (void)pthread_mutex_lock(&self->lock);
    const bool has_dates = self->has_dates;
    (void)pthread_mutex_unlock(&self->lock);
    return has_dates;
}

/* ---- Searching a file ---- */

/* A followed file is searched as far as it has whole lines. */
static void search_file(const conventions *self, size_t request, finding *found)
{
    reader_options options = self->again->options;
    options.keeps_raw_rows = options.defers_header = true;
    options.keeps_bookmarks = options.resumes = false;
    options.warnings = (listener){0};
    reader *again;
    oriel_error err;
    oriel_status status = ori_reader_open(self->again->path, &options, &again, &err);
    status =
        status == ORIEL_OK ? ori_reader_select(again, self->as_text, self->count, &err) : status;
    while (status == ORIEL_OK && !found->is_over) {
        const source from = ori_reader_source(again);
        source_event event;
        chunk rows;
        status = from.next(from.self, &event, &rows, &err);
        if (status == ORIEL_OK && event == SOURCE_ROWS) {
            ori_weigh_rows(found, &rows, request);
        } else if (status == ORIEL_OK && event != SOURCE_BAD_ROW) {
            ori_conclude_finding(found);
        }
    }
    ori_reader_free(again);
}

convention ori_conventions_search(conventions *self, size_t request)
{
    (void)pthread_mutex_lock(&self->lock);
    finding found = new_finding(self, request);
    const bool is_settled = found.is_time ? ori_is_one_order(found.column.orders)
                                          : found.column.numbers != NUMBERS_LIKELY_POINT &&
                                                found.column.numbers != NUMBERS_UNSURE;
    if (found.column.may_search && !is_settled) {
        search_file(self, request, &found);
    }
    found.column.may_search = false;
    self->columns[request] = found.column;
    (void)pthread_mutex_unlock(&self->lock);
    return found.column;
}

/* ---- Checkpoints ---- */

bool ori_conventions_save(conventions *self, memory *mem, byte_array *out)
{
    (void)pthread_mutex_lock(&self->lock);
    const char own[] = {(char)self->row_marks, self->has_seen_a_row, self->has_trailing_delimiter};
    bool is_saved = ori_append_bytes(mem, out, (oriel_text){own, sizeof own});
    for (size_t i = 0; is_saved && i < self->count; i++) {
        const convention column = self->columns[i];
        const char bytes[SAVED_BYTES_OF_COLUMN] = {(char)column.kind, (char)column.numbers,
                                                   (char)column.orders, column.may_search};
        is_saved = ori_append_bytes(mem, out, (oriel_text){bytes, sizeof bytes});
    }
    (void)pthread_mutex_unlock(&self->lock);
    return is_saved;
}

bool ori_conventions_restore(conventions *self, oriel_text *saved)
{
    const size_t length = 3 + self->count * SAVED_BYTES_OF_COLUMN;
    if (saved->length < length) {
        return false;
    }
    const unsigned char *at = (const unsigned char *)saved->bytes;
    self->row_marks = *at++;
    self->has_seen_a_row = *at++ != 0;
    self->has_trailing_delimiter = *at++ != 0;
    for (size_t i = 0; i < self->count; i++, at += SAVED_BYTES_OF_COLUMN) {
        if (at[0] > KIND_TEXT || at[1] > NUMBERS_ONLY_PLAIN || at[2] > ANY_ORDER) {
            return false;
        }
        self->columns[i] =
            (convention){at[0], at[1], at[2], at[3] != 0 && self->again->path != NULL};
    }
    *saved = (oriel_text){saved->bytes + length, saved->length - length};
    return true;
}
