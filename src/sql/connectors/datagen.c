/* The datagen connector. A random value depends on its column and row alone, so runs repeat. */
#include <errno.h>
#include <string.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/time_math.h"
#include "io/scaled.h"
#include "sql/connectors/generators.h"
#include "sql/connectors/kinds.h"

enum {
    USUAL_ROWS_PER_SECOND = 10000,
    SECOND_NS = 1000000000,
    TICK_NS = 10000000,
};

typedef struct datagen_settings {
    const stored_table *table;
    generator *generators;
    int64_t row_count;       /* INT64_MAX for no end */
    int64_t rows_per_second; /* 0 for no limit */
} datagen_settings;

/* Two fields of one ROW each generate all of it, alike. */
typedef struct generated_column {
    const generator *rule;
    field_path inner;
    size_t position;
    vector_buffer room;
} generated_column;

typedef struct datagen {
    const datagen_settings *settings;
    memory *mem;
    pool texts; /* of the last chunk */
    time_zone zone;
    int timer;
    int64_t started_ns;
    int64_t first_row; /* of this run */
    int64_t next_row;
    generated_column *columns;
    vector *vectors;
    size_t column_count;
    source own;
    oriel_text raw_rows[CHUNK_ROWS];
} datagen;

static bool shows_clock(data_type type)
{
    bool shows = ori_is_timestamp(type) || type.kind == TYPE_DATE || type.kind == TYPE_TIME;
    for (size_t i = 0; i < type.part_count; i++) {
        shows |= shows_clock(type.parts[i].type);
    }
    return shows;
}

static oriel_status configure(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err)
{
    const stored_table *table = options->table;
    ORI_TRY(ori_refuse_metadata(table, is_written, err));
    datagen_settings *made = ori_pool_alloc(options->store, sizeof *made);
    generator *rules = ori_pool_alloc(options->store, table->column_count * sizeof *rules);
    if (made == NULL || rules == NULL) {
        return ori_fail_nomem(err);
    }
    *made = (datagen_settings){table, rules, .row_count = INT64_MAX};
    *settings = made;
    (void)ori_ask_option(options, "scan.parallelism");
    ORI_TRY(ori_option_integer(ori_ask_option(options, "number-of-rows"), 0, INT64_MAX,
                               &made->row_count, err));
    bool has_times = false;
    for (size_t i = 0; i < table->column_count; i++) {
        ORI_TRY(ori_configure_generator(options, &table->columns[i], &rules[i], err));
        const int128 length = (int128)rules[i].greatest - rules[i].least + 1;
        made->row_count =
            rules[i].is_sequence && length < made->row_count ? (int64_t)length : made->row_count;
        has_times |= shows_clock(rules[i].type);
    }
    /* Where Flink's usual pace would only delay the same rows, it is left out. */
    made->rows_per_second = has_times || made->row_count == INT64_MAX ? USUAL_ROWS_PER_SECOND : 0;
    return ori_option_integer(ori_ask_option(options, "rows-per-second"), 1, INT64_MAX,
                              &made->rows_per_second, err);
}

/* The first row is due at once. */
static int64_t rows_due(datagen *self)
{
    const datagen_settings *settings = self->settings;
    if (settings->rows_per_second == 0) {
        return settings->row_count;
    }
    uint64_t ticks;
    (void)!read(self->timer, &ticks, sizeof ticks);
    const int64_t now_ns = ori_clock_ns(CLOCK_MONOTONIC);
    self->started_ns = self->next_row == self->first_row ? now_ns : self->started_ns;
    const int128 due = self->first_row + 1 +
                       (int128)(now_ns - self->started_ns) * settings->rows_per_second / SECOND_NS;
    return due < settings->row_count ? (int64_t)due : settings->row_count;
}

static bool fill_column(generated_column *column, draw from, size_t count)
{
    column->room.has_nulls = false;
    for (size_t row = 0; row < count; row++, from.row++) {
        oriel_value value;
        ori_start_draw(&from, column->position);
        if (!ori_generate(column->rule, &from, &value)) {
            return false;
        }
        ori_vector_buffer_set(&column->room, row, ori_value_at(value, column->inner));
    }
    return true;
}

static oriel_status next_rows(void *user, source_event *event, chunk *rows, oriel_error *err)
{
    datagen *self = user;
    const size_t count = (size_t)ori_min(rows_due(self) - self->next_row, CHUNK_ROWS);
    if (count == 0) {
        *event = self->next_row == self->settings->row_count ? SOURCE_END : SOURCE_PENDING;
        return ORIEL_OK;
    }
    ori_arena_reset(&self->texts.blocks, &self->texts.mem);
    const int64_t now_ms = ori_system_ms();
    const draw from = {0, self->next_row, now_ms, ori_time_zone_to_wall(&self->zone, now_ms),
                       &self->texts};
    for (size_t i = 0; i < self->column_count; i++) {
        if (!fill_column(&self->columns[i], from, count)) {
            return ori_fail_nomem(err);
        }
        self->vectors[i] = ori_vector_buffer_view(&self->columns[i].room);
    }
    self->next_row += (int64_t)count;
    *event = SOURCE_ROWS;
    *rows = (chunk){count, self->vectors, self->column_count,
                    .raw_rows = self->raw_rows[0].bytes != NULL ? self->raw_rows : NULL};
    return ORIEL_OK;
}

static int descriptor_of(void *user)
{
    return ((const datagen *)user)->timer;
}

static oriel_status resume(void *user, resumption how, source_place *taken, oriel_error *err)
{
    datagen *self = user;
    if (how == RESUME_NEW || taken->rows > self->settings->row_count) {
        return ori_fail(err, ORIEL_ERR_IO, "table %s is not the one of the checkpoint",
                        ori_quote_string(self->own.name).text);
    }
    self->first_row = self->next_row = taken->rows;
    return ORIEL_OK;
}

static void close_datagen(void *user)
{
    datagen *self = user;
    for (size_t i = 0; i < self->column_count; i++) {
        ori_vector_buffer_free(&self->columns[i].room, self->mem);
    }
    ori_pool_free(&self->texts);
    if (self->timer >= 0) {
        (void)close(self->timer);
    }
}

static bool add_columns(datagen *self, wanted_columns wanted, pool *store)
{
    self->columns = ori_pool_alloc(store, wanted.count * sizeof *self->columns);
    self->vectors = ori_pool_alloc(store, wanted.count * sizeof *self->vectors);
    bool is_made = self->columns != NULL && self->vectors != NULL;
    for (size_t i = 0; is_made && i < wanted.count; i++) {
        const column_path path = wanted.paths[i];
        const size_t *steps = ori_arena_copy(&store->blocks, &store->mem, path.steps,
                                             path.step_count * sizeof *steps);
        if (steps == NULL) {
            return false;
        }
        generated_column *column = &self->columns[self->column_count++];
        *column = (generated_column){&self->settings->generators[steps[0]],
                                     {steps + 1, path.step_count - 1},
                                     .position = steps[0]};
        is_made = ori_vector_buffer_init(
            &column->room, self->mem,
            ori_data_storage(ori_type_at(column->rule->type, column->inner)));
    }
    return is_made;
}

static oriel_status start_timer(datagen *self, oriel_error *err)
{
    const long tick_ns = (long)ori_max(SECOND_NS / self->settings->rows_per_second / 10, TICK_NS);
    const struct itimerspec ticks = {{0, tick_ns}, {0, tick_ns}};
    self->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    return self->timer >= 0 && timerfd_settime(self->timer, 0, &ticks, NULL) == 0
               ? ORIEL_OK
               : ori_fail(err, ORIEL_ERR_IO, "cannot make a timer for datagen: %s",
                          ori_errno_cause().text);
}

static oriel_status open_reader(const void *settings, wanted_columns wanted, table_reader *input,
                                oriel_error *err)
{
    datagen *self = ori_pool_alloc(&input->store, sizeof *self);
    if (self == NULL) {
        return ori_fail_nomem(err);
    }
    self->settings = settings;
    self->mem = &input->store.mem;
    self->zone = self->settings->table->zone;
    self->timer = -1;
    self->own = (source){self->settings->table->name,
                         self,
                         next_rows,
                         descriptor_of,
                         .again = {self, .resume = resume},
                         .is_endless = self->settings->row_count == INT64_MAX};
    for (size_t row = 0; input->context.keeps_raw_rows && row < CHUNK_ROWS; row++) {
        self->raw_rows[row] = (oriel_text){"", 0};
    }
    *input = (table_reader){
        input->store, input->context, {&self->own, .count = 1}, self, .close = close_datagen};
    if (!add_columns(self, wanted, &input->store)) {
        return ori_fail_nomem(err);
    }
    return self->settings->rows_per_second > 0 ? start_timer(self, err) : ORIEL_OK;
}

const connector ORI_DATAGEN = {"datagen", configure, .open_reader = open_reader};
