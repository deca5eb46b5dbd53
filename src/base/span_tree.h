/*
 * Spans in the order of their start and then their end: a splay tree, so every call may change the
 * root. An empty tree is NULL.
 */
#ifndef ORIEL_BASE_SPAN_TREE_H
#define ORIEL_BASE_SPAN_TREE_H

#include <oriel/base.h>

#include "base/splay.h"

/* A member of whatever has the span. The span may change if its place in the order does not. */
typedef struct span_node {
    tree_node links; /* first, so that a link is its node */
    oriel_span span;
} span_node;

static inline bool ori_span_equal(oriel_span a, oriel_span b)
{
    return a.start_ms == b.start_ms && a.end_ms == b.end_ms;
}

static inline bool ori_span_less(oriel_span a, oriel_span b)
{
    return a.start_ms != b.start_ms ? a.start_ms < b.start_ms : a.end_ms < b.end_ms;
}

static inline bool ori_span_holds(oriel_span span, int64_t time_ms)
{
    return time_ms >= span.start_ms && time_ms < span.end_ms;
}

/* Sessions that only touch merge too. */
static inline bool ori_span_touches(oriel_span a, oriel_span b)
{
    return a.start_ms <= b.end_ms && b.start_ms <= a.end_ms;
}

static inline oriel_span ori_span_cover(oriel_span a, oriel_span b)
{
    return (oriel_span){a.start_ms < b.start_ms ? a.start_ms : b.start_ms,
                        a.end_ms > b.end_ms ? a.end_ms : b.end_ms};
}

/* The last node that is not after `span`, or NULL. */
span_node *ori_span_at_or_before(span_node **root, oriel_span span);

static inline span_node *ori_span_find(span_node **root, oriel_span span)
{
    if (*root != NULL && ori_span_equal((*root)->span, span)) {
        return *root;
    }
    span_node *node = ori_span_at_or_before(root, span);
    return node != NULL && ori_span_equal(node->span, span) ? node : NULL;
}

/* In a tree of spans that do not touch each other, the first that touches `span`, or NULL. */
span_node *ori_span_first_touching(span_node **root, oriel_span span);

/* For walking in order. Both return NULL at the end. */
span_node *ori_span_first(span_node **root);
span_node *ori_span_after(span_node **root, oriel_span span);

/* It walks the whole tree. */
size_t ori_span_count(span_node **root);

/* The tree has no node with this span. */
void ori_span_insert(span_node **root, span_node *node);
void ori_span_remove(span_node **root, span_node *node);

#endif
