/* Which session a row is in. The general and the session strategy share this. */
#ifndef ORIEL_WINDOW_SESSION_RULE_H
#define ORIEL_WINDOW_SESSION_RULE_H

#include "base/span_tree.h"
#include "window/strategy.h"

/* The window of a row of `op->input` before it merges with any session. */
static inline oriel_span ori_session_of_row(const window_operator *op, size_t row)
{
    const windows_def *windows = &op->def.windows;
    int64_t gap = windows->gap_column == NO_COLUMN
                      ? windows->gap_ms
                      : op->input->columns[windows->gap_column].integers[row];
    return (oriel_span){op->times[row], op->times[row] + gap};
}

/* A row's session covers `span` and the live sessions that touch `reach`. */
typedef struct session_claim {
    oriel_span span;
    oriel_span reach;
} session_claim;

session_claim ori_claim_limited_session(span_node **live, oriel_span own, int64_t longest_ms);

/* `live` is the tree of the key's sessions, and `own` the row's window. */
static inline session_claim ori_claim_session(const window_operator *op, span_node **live,
                                              oriel_span own)
{
    const int64_t longest_ms = op->def.longest_session_ms;
    return longest_ms == 0 ? (session_claim){own, own}
                           : ori_claim_limited_session(live, own, longest_ms);
}

/* For restoring: whether rows can make this session, and leave it next to an earlier one. */
bool ori_can_be_session(const window_operator *op, oriel_span span);
bool ori_can_follow_session(const window_operator *op, oriel_span earlier, oriel_span span);

#endif
