#include "report/arrivals.h"

#include "base/hash.h"
#include "base/time_math.h"
#include "stream/onlookers.h"

#define LOT_COUNT (UINT64_C(1) << 62)

/* Lots go by lines, since the gaps between sequence numbers depend on the threads. */
static arrival_note note_of(const definition *def, const chunk *rows, size_t row)
{
    const int64_t time_ms = ori_event_time(def, rows, row);
    const bool was_read = rows->lines != NULL && rows->lines[row] > 0;
    const int64_t identity[] = {time_ms, was_read ? rows->lines[row] : rows->sequences[row]};
    return (arrival_note){rows->sequences[row], time_ms,
                          .lot = ori_fixed_hash(identity, sizeof identity) % LOT_COUNT};
}

static bool is_drawn(const row_sample *sample, const arrival_note *row)
{
    return row->lot < LOT_COUNT >> sample->halvings;
}

void row_sample_halve(row_sample *sample)
{
    const size_t count = sample->count;
    sample->count = 0;
    sample->halvings++;
    for (size_t i = 0; i < count; i++) {
        if (is_drawn(sample, &sample->rows[i])) {
            sample->rows[sample->count++] = sample->rows[i];
        }
    }
}

static void add_to_sample(row_sample *sample, const arrival_note *row)
{
    if (is_drawn(sample, row)) {
        sample->rows[sample->count++] = *row;
    }
    while (sample->count > SAMPLED_ROWS) {
        row_sample_halve(sample);
    }
}

/* Each millisecond more of delay lowers the watermark by one. */
static void add_loss(losses *lost, int64_t watermark_ms, int64_t delay_ms, int64_t kept_until_ms)
{
    const int64_t excess_ms = ori_subtract_saturating(watermark_ms, kept_until_ms);
    delay_tally_add(&lost->by_delay,
                    ori_add_saturating(ori_add_saturating(excess_ms, delay_ms), 1));
    lost->with_own_delay += excess_ms >= 0;
}

/* The watermarks at which the windows of a time stop taking rows. */
typedef struct closings {
    int64_t first_ms;
    int64_t last_ms;
} closings;

static closings closings_of(arrivals *seen, int64_t time_ms)
{
    closings at;
    (void)ori_time_kept_until(seen->def, &seen->local, time_ms, &at.first_ms, &at.last_ms);
    return at;
}

/* Returns whether the row may be late. In a session that is still open, it is not. */
static bool tally_losses(arrivals *seen, int64_t time_ms)
{
    /* A job with no delay is measured against the watermark that a delay of 0 would give. */
    const int64_t watermark_ms = arrivals_have_watermarks(seen)
                                     ? seen->watermark_ms
                                     : ori_subtract_saturating(seen->newest.time_ms, 1);
    const int64_t delay_ms = arrivals_delay_ms(seen);
    if (watermark_ms == ORIEL_TIME_MIN || time_ms > ori_add_saturating(watermark_ms, delay_ms)) {
        return false;
    }
    const closings at = closings_of(seen, time_ms);
    add_loss(&seen->of_any_window, watermark_ms, delay_ms, at.first_ms);
    add_loss(&seen->of_all_windows, watermark_ms, delay_ms, at.last_ms);
    return at.last_ms <= seen->watermark_ms;
}

static void add_row(arrivals *seen, arrival_note row)
{
    const int64_t time_ms = row.time_ms;
    row.number = ++seen->count;
    row.watermark_ms = seen->watermark_ms;
    if (row.number == 1 || time_ms < seen->earliest.time_ms) {
        seen->earliest = row;
    }
    if (row.number == 1 || time_ms > seen->newest.time_ms) {
        seen->newest = row;
    }
    add_to_sample(&seen->all, &row);
    if (tally_losses(seen, time_ms) && seen->first_suspect == 0) {
        seen->first_suspect = row.number;
    }
    if (row.number == arrivals_close_up_end(seen)) {
        seen->close_up[row.number % CLOSE_UP_ROWS] = row;
    }
}

static oriel_status take_rows(void *self, const chunk *rows, oriel_error *err)
{
    (void)err;
    arrivals *seen = self;
    const oriel_watermark *marks = rows->watermarks;
    for (size_t row = 0, mark = 0; row <= rows->row_count; row++) {
        for (; mark < rows->watermark_count && marks[mark].before_row == row; mark++) {
            seen->watermark_ms = ori_max(seen->watermark_ms, marks[mark].time_ms);
        }
        if (row < rows->row_count) {
            add_row(seen, note_of(seen->def, rows, row));
        }
    }
    return ORIEL_OK;
}

static oriel_status take_late_rows(void *self, const chunk *rows, oriel_error *err)
{
    (void)err;
    arrivals *seen = self;
    for (size_t i = 0; i < rows->row_count; i++, seen->late_count++) {
        const arrival_note row = note_of(seen->def, rows, i);
        add_to_sample(&seen->late, &row);
        if (seen->late_count < CLOSE_UP_ROWS) {
            seen->first_late[seen->late_count] = row;
        }
    }
    return ORIEL_OK;
}

bool arrivals_matter(const stream *results)
{
    const definition *def = ori_stream_definition(results);
    const time_rule *rule = ori_stream_time_rule(ori_operator_rows(results));
    return !ori_is_process_function(def) && def->domain == ORIEL_EVENT_TIME &&
           (rule == NULL || rule->source == TIME_COLUMN);
}

void arrivals_watch(arrivals *seen, stream *results)
{
    stream *rows = ori_operator_rows(results);
    seen->results = results;
    seen->def = ori_stream_definition(results);
    seen->local = ori_local_clock(seen->def->zone);
    seen->rule = ori_stream_time_rule(rows);
    ori_stream_sink(rows, &(stream_sink){seen, .write = take_rows, .reads_watermarks = true});
    ori_stream_sink(ori_stream_late_rows(results), &(stream_sink){seen, .write = take_late_rows});
}

void arrivals_begin(arrivals *seen)
{
    seen->watermark_ms = ori_stream_stats(seen->results).watermark_ms;
}

/* A later time never closes earlier, so it can be found by halving. */
static int64_t find_open_time(arrivals *seen, int64_t watermark_ms)
{
    int64_t low_ms = ORIEL_TIME_MIN;
    int64_t high_ms = ori_add_saturating(watermark_ms, 1);
    while (low_ms < high_ms) {
        const int64_t middle_ms = low_ms + (int64_t)(((uint64_t)high_ms - (uint64_t)low_ms) / 2);
        if (closings_of(seen, middle_ms).last_ms <= watermark_ms) {
            low_ms = middle_ms + 1;
        } else {
            high_ms = middle_ms;
        }
    }
    return high_ms;
}

static void conclude_notes(arrivals *seen, arrival_note *rows, size_t count, time_zone *zone)
{
    for (arrival_note *row = rows; row < rows + count; row++) {
        row->time_ms = ori_time_zone_to_wall(zone, row->time_ms);
        row->open_from_ms = ORIEL_TIME_MIN;
        if (row->number != 0 && row->watermark_ms != ORIEL_TIME_MIN) {
            const int64_t open_from_ms = find_open_time(seen, row->watermark_ms);
            row->open_from_ms = ori_time_zone_to_wall(zone, open_from_ms);
            row->watermark_ms = ori_time_zone_to_wall(zone, row->watermark_ms);
        }
    }
}

void arrivals_conclude(arrivals *seen, time_zone zone)
{
    conclude_notes(seen, seen->all.rows, seen->all.count, &zone);
    conclude_notes(seen, seen->late.rows, seen->late.count, &zone);
    conclude_notes(seen, seen->close_up, CLOSE_UP_ROWS, &zone);
    conclude_notes(seen, seen->first_late, CLOSE_UP_ROWS, &zone);
    conclude_notes(seen, &seen->newest, 1, &zone);
    conclude_notes(seen, &seen->earliest, 1, &zone);
}
