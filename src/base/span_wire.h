/* Spans in stored state, alone and as the set that a tree holds. */
#ifndef ORIEL_BASE_SPAN_WIRE_H
#define ORIEL_BASE_SPAN_WIRE_H

#include "base/span_tree.h"
#include "base/wire.h"

static inline void ori_wire_put_span(wire_writer *out, oriel_span span)
{
    ori_wire_put_integer(out, span.start_ms);
    ori_wire_put_integer(out, span.end_ms);
}

static inline oriel_span ori_wire_span(wire_reader *in)
{
    const int64_t start_ms = ori_wire_integer(in);
    return (oriel_span){start_ms, ori_wire_integer(in)};
}

/* Their count, and then each in order. */
static inline void ori_wire_put_spans(wire_writer *out, span_node **root)
{
    ori_wire_put_count(out, ori_span_count(root));
    for (span_node *node = ori_span_first(root); node != NULL;
         node = ori_span_after(root, node->span)) {
        ori_wire_put_span(out, node->span);
    }
}

#endif
