/* Takes rows from partitions, with the watermarks that follow them, and sends them on. */
#include "stream/input/places.h"
#include "stream/timing.h"

static void add_news(feed *f, combiner_news news, size_t before_row, int64_t sequence)
{
    f->lacks_memory |= !ori_add_news(&f->marks, &f->stage.job->mem, news, before_row, sequence);
}

void ori_feed_tell(feed *f, combiner_news news)
{
    if (news.count > 0) {
        add_news(f, news, f->taken.row_count, ori_number_event(f->stage.job));
    }
}

static combiner_news raise_partition(partition *p, int64_t time_ms)
{
    combiner_news news = ori_combine_watermark(&p->feed->watermarks, p->index, time_ms);
    if (p->is_queued) {
        ori_timer_move(&p->feed->stage.job->reading->order, &p->place,
                       ori_partition_state(p)->watermark_ms);
    }
    return news;
}

/* The first row from `row` on that may raise the partition's watermark, or `end`. */
static size_t find_rise(const partition *p, size_t row, size_t end)
{
    const time_rule *time = &p->feed->options.time;
    if (time->on_row != NULL) {
        return row;
    }
    const int64_t *times_ms = p->rows.columns[time->column].integers;
    const int64_t latest_ms = ori_latest_time_under(time, ori_partition_state(p)->watermark_ms);
    while (row < end && times_ms[row] <= latest_ms) {
        row++;
    }
    return row;
}

/* Takes the times up to `end` for as long as the partition stays next, and says where it stopped.
 */
static size_t follow_times(partition *p, size_t end)
{
    feed *f = p->feed;
    const graph *job = f->stage.job;
    for (size_t row = p->next_row; (row = find_rise(p, row, end)) < end; row++) {
        if (p->will_be_rejected != NULL && p->will_be_rejected[row]) {
            continue;
        }
        size_t taken = row - p->next_row;
        int64_t sequence = job->next_sequence + 2 * (int64_t)taken;
        int64_t time_ms = ori_watermark_after(&f->options.time, p->timing_state, &p->rows, row,
                                              sequence, f->values);
        if (time_ms > ori_partition_state(p)->watermark_ms) {
            const leap rise = {ori_partition_state(p)->watermark_ms, time_ms,
                               p->rows.lines == NULL ? 0 : p->rows.lines[row]};
            if (ori_leap_length(rise) > ori_course_bar(&p->course)) {
                ori_course_add_leap(&p->course, rise);
            }
            add_news(f, raise_partition(p, time_ms), f->taken.row_count + taken + 1, sequence + 1);
            if (p->is_queued && ori_next_partition(job->reading) != p) {
                return row + 1;
            }
        }
    }
    return end;
}

/* Whether the feed's watermark is this partition's, and no other can come between its rows. */
static bool runs_alone(const partition *p)
{
    const feed *f = p->feed;
    return f->watermarks.open_count == 1 && !f->watermarks.is_idle &&
           f->watermarks.watermark_ms == ori_partition_state(p)->watermark_ms &&
           (!p->is_queued || f->stage.job->reading->order.heap.count == 1);
}

/* The same for bounded disorder in a partition that runs alone. */
static void follow_times_alone(partition *p, size_t end)
{
    feed *f = p->feed;
    graph *job = f->stage.job;
    const size_t count = end - p->next_row;
    if (!ori_array_reserve(&job->mem, &f->marks, f->marks.count + count + 1)) {
        f->lacks_memory = true;
        return;
    }
    const int64_t *times = p->rows.columns[f->options.time.column].integers + p->next_row;
    oriel_watermark *marks = f->marks.items + f->marks.count;
    size_t found =
        ori_follow_times(&f->options.time, f->watermarks.watermark_ms, times, count, marks);
    ori_course_add_marks(&p->course, f->watermarks.watermark_ms, marks, found,
                         p->rows.lines == NULL ? NULL : p->rows.lines + p->next_row,
                         f->options.time.delay_ms);
    for (size_t i = 0; i < found; i++) {
        marks[i].sequence = job->next_sequence + 2 * (int64_t)marks[i].before_row - 1;
        marks[i].before_row += f->taken.row_count;
    }
    f->marks.count += found;
    if (found > 0) {
        (void)raise_partition(p, marks[found - 1].time_ms);
    }
}

static void note_times(partition *p, size_t count)
{
    const int64_t *times_ms = p->rows.columns[p->feed->options.time.column].integers + p->next_row;
    ori_course_add_times(&p->course, times_ms, count);
    for (size_t i = 0; p->guard.limit_ms != 0 && i < count; i++) {
        p->newest_taken_ms = ori_max(p->newest_taken_ms, times_ms[i]);
    }
}

static void take_run(partition *p, size_t count)
{
    feed *f = p->feed;
    graph *job = f->stage.job;
    const size_t at = f->taken.row_count;
    const int64_t first_sequence = job->next_sequence;
    const int64_t number = (int64_t)p->number;
    for (size_t i = 0; i < count; i++) {
        f->sequences[at + i] = first_sequence + 2 * (int64_t)i;
        f->numbers[at + i] = number;
    }
    f->numbers_lines = p->rows.lines == NULL;
    for (size_t i = 0; f->numbers_lines && i < count; i++) {
        f->lines[at + i] = p->taken.rows + (int64_t)i + 1;
    }
    if (f->options.time.source == TIME_COLUMN) {
        note_times(p, count);
    }
    ori_weave_run(&f->taken, &p->rows, p->next_row, count);
    f->keeper = p->keeper;
    job->next_sequence += 2 * (int64_t)count;
    ori_partition_note(p, ori_last_of(&p->rows, p->next_row, count));
    p->next_row += count;
}

oriel_status ori_partition_take(partition *p, oriel_error *err)
{
    feed *f = p->feed;
    size_t end = ori_min_size(p->rows.row_count, p->next_row + (CHUNK_ROWS - f->taken.row_count));
    if (p->next_watermark < p->rows.watermark_count) {
        const oriel_watermark *own = &p->rows.watermarks[p->next_watermark];
        if (own->before_row == p->next_row) {
            p->next_watermark++;
            ori_feed_tell(f, raise_partition(p, own->time_ms));
            return f->marks.count >= CHUNK_ROWS ? ori_feed_send(f, err) : ORIEL_OK;
        }
        end = ori_min_size(end, own->before_row);
    }
    ori_feed_tell(f, ori_combine_idleness(&f->watermarks, p->index, false));
    if (ori_makes_watermarks(&f->options.time)) {
        if (f->options.time.on_row == NULL && p->will_be_rejected == NULL && runs_alone(p)) {
            follow_times_alone(p, end);
        } else {
            end = follow_times(p, end);
        }
    }
    take_run(p, end - p->next_row);
    return f->taken.row_count == CHUNK_ROWS ? ori_feed_send(f, err) : ORIEL_OK;
}

static void add_times(feed *f, chunk *rows)
{
    const input_options *options = &f->options;
    if (options->time.source == TIME_COLUMN && options->sets_timestamps) {
        rows->timestamps_ms = rows->columns[options->time.column].integers;
    }
    if (options->time.source != TIME_INGESTION) {
        return;
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        f->stamps[row] = f->stage.job->now_ms;
    }
    if (options->sets_timestamps) {
        rows->timestamps_ms = f->stamps;
        return;
    }
    rows->columns = memcpy(f->columns, rows->columns, rows->column_count * sizeof(vector));
    f->columns[rows->column_count++] = (vector){.storage = ORIEL_INT64, .integers = f->stamps};
}

oriel_status ori_feed_send(feed *f, oriel_error *err)
{
    if (f->lacks_memory) {
        return ori_fail_nomem(err);
    }
    /* The stamps are in no parcel. */
    bool is_kept = f->taken.is_one_run && f->options.time.source != TIME_INGESTION;
    chunk rows = ori_weave_take(&f->taken);
    if (rows.row_count > 0) {
        rows.sequences = f->sequences;
        rows.partitions = f->numbers;
        rows.lines = f->numbers_lines ? f->lines : rows.lines;
        add_times(f, &rows);
    }
    return ori_stream_send_marked(f->stage.outputs, rows, &f->marks, is_kept ? f->keeper : NULL,
                                  err);
}

oriel_status ori_feed_rehearse(feed *f, size_t thread, chunk rows, int64_t *sequences,
                               bool *will_be_rejected, oriel_error *err)
{
    for (size_t row = 0; row < rows.row_count; row++) {
        sequences[row] = (int64_t)row;
        will_be_rejected[row] = false;
    }
    rows.sequences = sequences;
    rows.watermark_count = 0;
    if (f->options.sets_timestamps && rows.row_count > 0) {
        rows.timestamps_ms = rows.columns[f->options.time.column].integers;
    }
    return ori_stream_push(f->stage.outputs, &(trip){thread, .refused = will_be_rejected}, &rows,
                           err);
}
