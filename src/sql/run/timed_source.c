#include "sql/run/timed_source.h"

#include <stdlib.h>
#include <string.h>

#include "sql/expression/evaluator.h"
#include "sql/expression/function.h"

typedef struct timed_hand {
    struct timed_hand *next;
    void *inner;
    evaluator *machine;
    chunk rest; /* from the source, and given out up to `next_row` */
    size_t next_row;
    size_t reach; /* small after a bad row, which wastes the work on those behind it */
    int64_t watermarks_ms[CHUNK_ROWS];
    vector columns[];
} timed_hand;

void ori_timed_source_free(void *self)
{
    timed_source *timed = self;
    while (timed->hands != NULL) {
        timed_hand *hand = timed->hands;
        timed->hands = hand->next;
        ori_evaluator_free(hand->machine);
        free(hand);
    }
}

static oriel_status add_hand(timed_source *timed, oriel_error *err)
{
    const timing *rule = timed->rule;
    timed_hand *hand =
        calloc(1, sizeof *hand + (rule->column_count + rule->added_count) * sizeof(vector));
    if (hand == NULL) {
        return ori_fail_nomem(err);
    }
    hand->next = timed->hands;
    hand->reach = CHUNK_ROWS;
    timed->hands = hand;
    return ori_evaluator_new(rule->added, rule->added_count, &hand->machine, err);
}

static const char *hint_for_null(const expression *time, bool is_first_line)
{
    const bool is_from_number = time->callee != NULL &&
                                strcmp(time->callee->name, "to_timestamp_ltz") == 0 &&
                                ori_is_numeric(time->operands[0]->type);
    return is_from_number  ? " (TO_TIMESTAMP_LTZ gives NULL past the year 9999, so check the "
                             "number's unit: 0 is for seconds, and 3 for milliseconds)"
           : is_first_line ? " (to skip a header, set 'oriel.skip-header' = 'true')"
                           : "";
}

static oriel_status add_times(const timing *rule, timed_hand *hand, const chunk *rows,
                              oriel_error *err)
{
    vector *added = hand->columns + rule->column_count;
    ORI_TRY(ori_evaluator_map(hand->machine, rows, added, err));
    const uint8_t *null = added->nulls == NULL ? NULL : memchr(added->nulls, 1, rows->row_count);
    if (null != NULL) {
        const size_t row = (size_t)(null - added->nulls);
        const bool is_first = rows->lines != NULL && rows->lines[row] == 1;
        return ori_fail_row(
            err, row,
            "the time attribute %s is NULL, which no WHERE can prevent; give it a "
            "value with COALESCE in the table, or collect such rows with --rejects%s",
            ori_quote_string(rule->time_name).text, hint_for_null(rule->added[0], is_first));
    }
    added->nulls = NULL;
    if (rule->added_count > 1 && added[1].nulls != NULL) {
        for (size_t i = 0; i < rows->row_count; i++) {
            hand->watermarks_ms[i] = added[1].nulls[i] ? ORIEL_TIME_MIN : added[1].integers[i];
        }
        added[1] = (vector){.storage = ORIEL_INT64, .integers = hand->watermarks_ms};
    }
    return ORIEL_OK;
}

/* Gives the next run of good rows, or the bad one that comes first. */
static oriel_status give_rows(const timing *rule, timed_hand *hand, source_event *event,
                              chunk *rows, oriel_error *err)
{
    size_t count = ori_min_size(hand->rest.row_count - hand->next_row, hand->reach);
    oriel_status status;
    do {
        *rows = ori_chunk_rows(&hand->rest, hand->next_row, count, hand->columns);
        status = add_times(rule, hand, rows, err);
        count = status == ORIEL_ERR_BAD_ROW ? err->row : 0;
    } while (count > 0);
    const bool is_bad = status == ORIEL_ERR_BAD_ROW;
    *event = is_bad ? SOURCE_BAD_ROW : SOURCE_ROWS;
    if (is_bad) {
        *rows = (chunk){.row_count = 1,
                        .lines = rows->lines,
                        .raw_rows = rows->raw_rows,
                        .bookmark = rows->bookmark};
    } else {
        rows->column_count += rule->added_count;
    }
    hand->next_row += rows->row_count;
    hand->reach = is_bad ? 1 : ori_min_size(2 * hand->reach, CHUNK_ROWS);
    return is_bad ? ORIEL_OK : status;
}

/* `from_block` says which half of the source refills the hand. */
static oriel_status take(timed_source *timed, timed_hand *hand, bool from_block,
                         source_event *event, chunk *rows, oriel_error *err)
{
    const source *inner = &timed->inner;
    if (hand->next_row == hand->rest.row_count) {
        ORI_TRY(from_block ? inner->blocks->parse(inner->self, hand->inner, event, rows, err)
                           : inner->next(inner->self, event, rows, err));
        if (*event != SOURCE_ROWS || rows->row_count == 0) {
            return ORIEL_OK;
        }
        hand->rest = *rows;
        hand->next_row = 0;
    }
    return give_rows(timed->rule, hand, event, rows, err);
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    timed_source *timed = self;
    ORI_TRY(timed->hands == NULL ? add_hand(timed, err) : ORIEL_OK);
    ORI_TRY(take(timed, timed->hands, false, event, rows, err));
    if (*event == SOURCE_END) {
        ori_timed_source_free(timed);
    }
    return ORIEL_OK;
}

static oriel_status cut_block(void *self, void **hand, source_event *event, size_t *most_rows,
                              oriel_error *err)
{
    timed_source *timed = self;
    if (*hand == NULL) {
        ORI_TRY(add_hand(timed, err));
        *hand = timed->hands;
    }
    return timed->inner.blocks->cut(timed->inner.self, &((timed_hand *)*hand)->inner, event,
                                    most_rows, err);
}

static oriel_status parse_block(void *self, void *hand, source_event *event, chunk *rows,
                                oriel_error *err)
{
    return take(self, hand, true, event, rows, err);
}

static void drop_hands(void *self)
{
    timed_source *timed = self;
    timed->inner.blocks->drop_hands(timed->inner.self);
    ori_timed_source_free(timed);
}

static int descriptor_of(void *self)
{
    const source *inner = &((timed_source *)self)->inner;
    return inner->descriptor(inner->self);
}

source ori_timed_source(timed_source *self)
{
    static const block_source in_blocks = {cut_block, parse_block, drop_hands};
    source timed = self->inner;
    timed.self = self;
    timed.next = next_rows;
    timed.descriptor = timed.descriptor == NULL ? NULL : descriptor_of;
    timed.blocks = timed.blocks == NULL ? NULL : &in_blocks;
    return timed;
}
