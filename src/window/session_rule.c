/*
 * A session's rows are summed up, so it can never be split again. Under a limit, the rows that come
 * first therefore decide where the cuts are. Live sessions may then touch, but never overlap.
 */
#include "window/session_rule.h"

session_claim ori_claim_limited_session(span_node **live, oriel_span own, int64_t longest_ms)
{
    const int64_t time_ms = own.start_ms;
    const oriel_span up_to_row = {time_ms, ORIEL_TIME_MAX};
    const span_node *before = ori_span_at_or_before(live, up_to_row);
    const bool joins = before != NULL && time_ms <= before->span.end_ms &&
                       time_ms < ori_add_saturating(before->span.start_ms, longest_ms);
    oriel_span span = joins ? ori_span_cover(before->span, own) : own;
    const int64_t limit_ms = ori_add_saturating(span.start_ms, longest_ms);
    span.end_ms = ori_min(span.end_ms, limit_ms);
    for (const span_node *next = ori_span_after(live, up_to_row);
         next != NULL && next->span.start_ms <= own.end_ms;
         next = ori_span_after(live, next->span)) {
        if (next->span.end_ms > limit_ms) {
            span.end_ms = ori_min(span.end_ms, next->span.start_ms);
            break;
        }
        span = ori_span_cover(span, next->span);
    }
    return (session_claim){span, {span.start_ms + 1, span.end_ms - 1}};
}

bool ori_can_be_session(const window_operator *op, oriel_span span)
{
    const int64_t length_ms = ori_subtract_saturating(span.end_ms, span.start_ms);
    const int64_t longest_ms = op->def.longest_session_ms;
    return length_ms > 0 &&
           (longest_ms == 0 ? length_ms >= op->def.windows.gap_ms : length_ms <= longest_ms);
}

bool ori_can_follow_session(const window_operator *op, oriel_span earlier, oriel_span span)
{
    return earlier.end_ms < span.start_ms ||
           (earlier.end_ms == span.start_ms && op->def.longest_session_ms != 0);
}
