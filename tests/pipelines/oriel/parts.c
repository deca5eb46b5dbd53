#include "parts.h"

oriel_timing bounded(const char *column, int64_t delay_ms)
{
    return (oriel_timing){.size = sizeof(oriel_timing), .column = column, .delay_ms = delay_ms};
}

oriel_stream *events(feed *feed)
{
    oriel_timing timing = bounded("time", DELAY_MS);
    return feed_source(feed, ALL_ROWS, &timing);
}

windowed window_by(oriel_stream *stream, const char *key)
{
    oriel_stream *keyed = key != NULL ? oriel_stream_key_by(stream, key) : stream;
    return (windowed){keyed, oriel_stream_spec(keyed)};
}

windowed tumbling(oriel_stream *stream, const char *key, int64_t size_ms)
{
    windowed windows = window_by(stream, key);
    oriel_spec_tumbling(windows.spec, size_ms, 0);
    return windows;
}

windowed sliding(oriel_stream *stream, const char *key, int64_t size_ms, int64_t slide_ms)
{
    windowed windows = window_by(stream, key);
    oriel_spec_sliding(windows.spec, size_ms, slide_ms, 0);
    return windows;
}

windowed with_lateness(windowed windows, int64_t lateness_ms)
{
    oriel_spec_allowed_lateness(windows.spec, lateness_ms);
    return windows;
}

oriel_stream *totals(windowed windows)
{
    oriel_spec_aggregate(windows.spec, ORIEL_COUNT, NULL, "count");
    oriel_spec_aggregate(windows.spec, ORIEL_SUM, "amount", "amount");
    return oriel_stream_window(windows.stream, windows.spec);
}

static void emit_watermark(void *user, oriel_context *context, const oriel_element *element)
{
    oriel_context_emit(context, (oriel_value[]){oriel_int64_value(context->watermark_ms)});
}

oriel_stream *watermarks(oriel_stream *rows)
{
    static const oriel_field fields[] = {{"watermark", ORIEL_INT64}};
    oriel_process_ops function = {
        .size = sizeof function, .fields = COUNTED(fields), .on_row = emit_watermark};
    return oriel_stream_process(rows, &function, NULL);
}

static void keep_punctual(void *user, oriel_context *context, const oriel_element *element)
{
    if (element->time_ms > context->watermark_ms) {
        oriel_context_emit(context, element->row);
    }
}

oriel_stream *punctual(oriel_stream *events)
{
    oriel_process_ops function = {
        .size = sizeof function, .fields = COUNTED(event_fields), .on_row = keep_punctual};
    return oriel_stream_process(events, &function, NULL);
}
