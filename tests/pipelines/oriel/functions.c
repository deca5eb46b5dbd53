/* Pipelines of functions that have no key. */
#include <inttypes.h>

#include "parts.h"
#include "pipelines.h"
#include "recorder.h"

static bool is_no_multiple_of_three(void *user, oriel_context *context, const oriel_value *row)
{
    return row[AMOUNT].integer % 3 != 0;
}

static void label(void *user, oriel_context *context, const oriel_value *row, oriel_value *mapped)
{
    static _Thread_local char text[80];
    int length = snprintf(text, sizeof text, "%.*s/%" PRId64, (int)row[USER].text.length,
                          row[USER].text.bytes, row[ITEM].integer);
    mapped[0] = oriel_text_value(text, length);
    mapped[1] = oriel_double_value((double)row[AMOUNT].integer / 8);
    if (row[ITEM].integer != 0) {
        mapped[2] = oriel_int64_value(row[AMOUNT].integer / row[ITEM].integer);
    }
}

static void copy(void *user, oriel_context *context, const oriel_value *row)
{
    for (int64_t i = 0; i < row[ITEM].integer % 4; i++) {
        oriel_context_emit(context, (oriel_value[]){row[TIME], row[USER], oriel_int64_value(i),
                                                    oriel_int64_value(row[AMOUNT].integer + i)});
    }
}

void build_transforms(feed *feed)
{
    static const oriel_field label_fields[] = {
        {"label", ORIEL_TEXT}, {"eighth", ORIEL_DOUBLE}, {"share", ORIEL_INT64}};
    oriel_stream *kept = oriel_stream_filter(events(feed), is_no_multiple_of_three, NULL);
    oriel_stream *copies = oriel_stream_flat_map(kept, COUNTED(event_fields), copy, NULL);

    record("transforms.labels", oriel_stream_map(kept, COUNTED(label_fields), label, NULL));
    record("transforms.copies", copies);
    record("transforms.totals", totals(tumbling(copies, "item", 200)));
}

static void route(void *user, oriel_context *context, const oriel_element *element)
{
    const oriel_value *row = element->row;
    if (element->time_ms <= context->watermark_ms) {
        oriel_value lag = oriel_int64_value(context->watermark_ms - row[TIME].integer);
        oriel_context_emit_to(context, "behind", (oriel_value[]){row[USER], lag});
    }
    if (row[AMOUNT].integer > 60) {
        oriel_context_emit_to(context, "large", row);
    } else {
        oriel_context_emit(context, row);
    }
}

void build_routing(feed *feed)
{
    static const oriel_field behind_fields[] = {{"user", ORIEL_TEXT}, {"lag", ORIEL_INT64}};
    static const oriel_side_output sides[] = {{"large", COUNTED(event_fields)},
                                              {"behind", COUNTED(behind_fields)}};
    oriel_process_ops function = {
        .size = sizeof function,
        .fields = COUNTED(event_fields),
        .side_outputs = COUNTED(sides),
        .on_row = route,
    };
    oriel_stream *small = oriel_stream_process(events(feed), &function, NULL);
    oriel_stream *large = oriel_stream_side_output(small, "large");

    record("routing.small", small);
    record("routing.behind", oriel_stream_side_output(small, "behind"));
    record("routing.large", large);
    record("routing.large_totals", totals(sliding(large, "user", 300, 100)));
}
