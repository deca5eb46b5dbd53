#include "inspect/time_trial.h"

#include <stdlib.h>

#include "base/time_math.h"
#include "base/vector.h"
#include "io/calendar.h"
#include "io/numbers/written_number.h"
#include "io/text.h"
#include "io/words.h"
#include "number_times.h"

enum {
    LONGEST_HELD_CELL = 256,
    REACH_AFTER_UNREAD = 16,
    HOPELESS_UNREAD = 1000, /* more than another order of the date has */
};

/* ---- Samples ---- */

static bool are_of_one_class(char a, char b)
{
    static const char classes[][2] = {{'0', '9'}, {'a', 'z'}, {'A', 'Z'}};
    for (size_t i = 0; a != b && i < ORI_COUNT(classes); i++) {
        if (a >= classes[i][0] && a <= classes[i][1]) {
            return b >= classes[i][0] && b <= classes[i][1];
        }
    }
    return a == b;
}

/* Whether the two differ only in their digits. Both can be read to the end of their last word. */
static inline bool has_same_marks(const time_sample *sample, oriel_text text)
{
    uint64_t difference = sample->length ^ text.length;
    for (size_t at = 0; difference == 0 && at < text.length; at += 8) {
        const uint64_t digits = ori_load_digits(sample->text + at);
        const uint64_t others = ori_load_digits(text.bytes + at);
        const uint64_t marks = ori_mark_above_nine(digits) | ori_mark_above_nine(others);
        difference = ((digits ^ others) & (marks >> 7) * 0xff)
                     << (64 - 8 * ori_min_size(text.length - at, 8));
    }
    return difference == 0;
}

/* Jan is like Feb, and AM like PM, but GMT is not like EST. */
static bool has_shape_of(const time_sample *sample, oriel_text text)
{
    bool is_same = sample->length == text.length;
    for (size_t i = 0; is_same && i < text.length; i++) {
        const bool is_in_capitals = i > 0 && are_of_one_class('A', text.bytes[i - 1]) &&
                                    are_of_one_class('A', text.bytes[i]);
        is_same = is_in_capitals ? sample->text[i] == text.bytes[i]
                                 : are_of_one_class(sample->text[i], text.bytes[i]);
    }
    return is_same;
}

/* It is read as the second before it. */
static inline bool is_leap_second(oriel_text text, int64_t time_ms)
{
    bool is_one = false;
    if (time_ms % MINUTE_MS >= MINUTE_MS - SECOND_MS) {
        for (size_t i = 0; i + strlen(":60") <= text.length; i++) {
            is_one |= memcmp(text.bytes + i, ":60", strlen(":60")) == 0;
        }
    }
    return is_one;
}

static void take_sample(time_reading *reading, oriel_text text, int64_t time_ms)
{
    for (size_t i = 0; i < reading->sample_count; i++) {
        if (has_shape_of(&reading->samples[i], text)) {
            return;
        }
    }
    if (reading->sample_count == MOST_TIME_SAMPLES || text.length > LONGEST_TIME_SAMPLE) {
        reading->lacks_samples = true;
        return;
    }
    time_sample *added = &reading->samples[reading->sample_count++];
    *added = (time_sample){.length = text.length, .time_ms = time_ms};
    memcpy(added->text, text.bytes, text.length);
}

/* ---- Reading ---- */

/* A job refuses a time whose window would overflow. */
static size_t count_usable(const int64_t *times_ms, size_t count)
{
    size_t usable = 0;
    while (usable < count && times_ms[usable] > INT64_MIN + DAY_MS &&
           times_ms[usable] < INT64_MAX - DAY_MS) {
        usable++;
    }
    return usable;
}

static void add_unread(time_reading *reading, row_place at, oriel_text text)
{
    if (ori_is_missing(text)) {
        reading->missing++;
        return;
    }
    example_add(&reading->unread, at, text);
    if (reading->format.spelling == SPELLING_AUTOMATIC && reading->format.orders == 0) {
        const date_orders possible = ori_date_orders_of(text);
        reading->doubted |= ori_is_one_order(possible) ? 0 : possible;
    }
}

static void read_cells(time_reading *reading, const cell_run *cells)
{
    int64_t times_ms[CHUNK_ROWS];
    size_t reach = CHUNK_ROWS;
    for (size_t at = 0; at < cells->count;) {
        const oriel_text *texts = cells->texts + at;
        const size_t tried = ori_min_size(cells->count - at, reach);
        const size_t read = count_usable(
            times_ms, ori_parse_padded_times(&reading->format, texts, tried, times_ms));
        timeline_add(&reading->times, cells->input, times_ms, cells->lines + at, read);
        for (size_t i = 0; i < read && !reading->lacks_samples; i++) {
            if (!has_same_marks(&reading->samples[0], texts[i])) {
                take_sample(reading, texts[i], times_ms[i]);
            }
            reading->lacks_samples |= is_leap_second(texts[i], times_ms[i]);
        }
        at += read;
        reach = read < tried ? REACH_AFTER_UNREAD : 2 * reach;
        if (read < tried) {
            add_unread(reading, place_of_cell(cells, at++), texts[read]);
        }
    }
}

static const time_reading *best_of(const time_trial *trial)
{
    const time_reading *best = NULL;
    for (size_t i = 0; i < trial->reading_count; i++) {
        const time_reading *one = trial->readings[i];
        best = best == NULL || one->unread.count < best->unread.count ? one : best;
    }
    return best;
}

static void read_in_each_way(time_trial *trial, const cell_run *cells)
{
    for (size_t i = 0; i < trial->reading_count; i++) {
        read_cells(trial->readings[i], cells);
    }
    const time_reading *best = best_of(trial);
    size_t kept = 0;
    for (size_t i = 0; i < trial->reading_count; i++) {
        if (trial->readings[i]->unread.count < best->unread.count + HOPELESS_UNREAD) {
            trial->readings[kept++] = trial->readings[i];
        }
    }
    trial->reading_count = kept;
}

/* ---- Judging the first values ---- */

bool is_number(oriel_text text)
{
    const written_number number = ori_read_written_number(text);
    return number.with_point.type != ORIEL_NULL || number.with_comma.type != ORIEL_NULL;
}

static int64_t typical_time(const time_trial *trial, time_format format)
{
    int64_t times_ms[HELD_CELLS];
    size_t count = 0;
    for (size_t i = 0; i < trial->held_count; i++) {
        count += ori_parse_time(&format, trial->held_texts[i], &times_ms[count]);
    }
    qsort(times_ms, count, sizeof *times_ms, ori_int64_order);
    return count > 0 ? times_ms[(count - 1) / 2] : 0;
}

static bool add_reading(time_trial *trial, const char *spelling, time_format format,
                        bool is_of_numbers)
{
    trial_setting *setting = trial->setting;
    time_reading *added = ori_pool_alloc(setting->store, sizeof *added);
    if (added == NULL) {
        return false;
    }
    added->spelling = spelling;
    added->format = format;
    added->is_of_numbers = is_of_numbers;
    added->missing = trial->held_missing;
    timeline_start(&added->times, format.zone, setting->window_size_ms,
                   typical_time(trial, format));
    trial->readings[trial->reading_count++] = added;
    return true;
}

static bool begin_with_numbers(time_trial *trial)
{
    const time_format *given = &trial->setting->format;
    for (const number_time *way = number_times; way < number_times + NUMBER_TIME_COUNT; way++) {
        size_t plausible = 0;
        for (size_t cell = 0; cell < trial->held_count; cell++) {
            plausible += read_plausible_time(way, trial->held_texts[cell], &(int64_t){0});
        }
        if (2 * plausible > trial->held_count) {
            const time_format format = number_time_format(way, &given->zone);
            /* Milliseconds need no option. */
            return format.spelling == SPELLING_MILLISECONDS
                       ? add_reading(trial, NULL,
                                     (time_format){.zone = given->zone, .orders = given->orders},
                                     true)
                       : add_reading(trial, way->spelling, format, true);
        }
    }
    return !trial->is_named || add_reading(trial, NULL, trial->setting->format, true);
}

static bool begin_with_dates(time_trial *trial)
{
    const time_format *given = &trial->setting->format;
    time_format format = {.zone = given->zone, .orders = given->orders};
    date_orders orders = 0;
    size_t dates = 0;
    for (size_t i = 0; i < trial->held_count; i++) {
        const oriel_text text = trial->held_texts[i];
        const date_orders possible = ori_date_orders_of(text);
        orders |= possible;
        dates +=
            possible != 0 || (!is_number(text) && ori_parse_time(&format, text, &(int64_t){0}));
    }
    if (2 * dates <= trial->held_count && !trial->is_named) {
        return true;
    }
    if (orders == 0 || given->orders != 0) {
        return add_reading(trial, NULL, format, false);
    }
    for (format.orders = ORDER_DMY; format.orders <= ORDER_YMD; format.orders <<= 1) {
        if ((orders & format.orders) != 0 && !add_reading(trial, NULL, format, false)) {
            return false;
        }
    }
    return true;
}

static bool begin(time_trial *trial)
{
    const trial_setting *setting = trial->setting;
    trial->has_begun = true;
    size_t numbers = 0;
    for (size_t i = 0; i < trial->held_count; i++) {
        numbers += is_number(trial->held_texts[i]);
    }
    const bool has_numbers = 2 * numbers > trial->held_count;
    if (!(trial->is_named && setting->spelling != NULL
              ? add_reading(trial, setting->spelling, setting->format, has_numbers)
              : (has_numbers ? begin_with_numbers : begin_with_dates)(trial))) {
        return false;
    }
    for (size_t i = 0; i < trial->held_count; i++) {
        const row_place *at = &trial->held_places[i];
        read_in_each_way(trial, &(cell_run){&trial->held_texts[i], &at->line, 1, at->input});
    }
    return true;
}

static bool hold(time_trial *trial, oriel_text text, row_place at)
{
    if (ori_is_missing(text)) {
        trial->held_missing++;
        return true;
    }
    text.length = ori_min_size(text.length, LONGEST_HELD_CELL);
    char *copy = ori_pool_alloc(trial->setting->store, text.length + TEXT_PADDING);
    if (copy == NULL) {
        return false;
    }
    trial->held_texts[trial->held_count] = ori_text_between(copy, ori_put_text(copy, text));
    trial->held_places[trial->held_count++] = at;
    return trial->held_count < HELD_CELLS || begin(trial);
}

bool time_trial_add(time_trial *trial, const cell_run *cells)
{
    size_t held = 0;
    for (; !trial->has_begun && held < cells->count; held++) {
        if (!hold(trial, cells->texts[held], place_of_cell(cells, held))) {
            return false;
        }
    }
    read_in_each_way(trial, &(cell_run){cells->texts + held, cells->lines + held,
                                        cells->count - held, cells->input});
    return true;
}

bool time_trial_end(time_trial *trial)
{
    return trial->has_begun || begin(trial);
}

trial_result time_trial_result(const time_trial *trial)
{
    const time_reading *best = best_of(trial);
    if (best == NULL) {
        return (trial_result){0};
    }
    date_orders equals = 0;
    bool differ = false;
    for (size_t i = 0; i < trial->reading_count; i++) {
        const time_reading *one = trial->readings[i];
        if (one->unread.count == best->unread.count) {
            equals |= one->format.orders;
            differ |= one->times.checksum != best->times.checksum;
        }
    }
    return (trial_result){best, differ ? equals : best->doubted};
}
