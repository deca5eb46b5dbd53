/* Merges what the lanes have given to each output, in the order in which one operator gives it. */
#include "stream/keyed/keyed.h"

/* The next row of a lane's backlog. */
typedef struct head {
    const result_place *place;
    const result_place *end; /* of its chunk's places */
    const chunk *rows;
    backlog *from;
    lane *lane;
} head;

static bool comes_first(const head *a, const head *b)
{
    return ori_place_compare(a->place, b->place) < 0;
}

static void sift_down(head *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &heap[at])) {
            return;
        }
        head lower = heap[at];
        heap[at] = heap[child];
        heap[child] = lower;
    }
}

/* Points at the backlog's next row, and as far on as its chunk is within the bound. False if that
 * leaves none. */
static bool open_head(head *h, const result_place *bound)
{
    const backlog *from = h->from;
    if (from->next_item == from->items.count) {
        return false;
    }
    const parcel_item *item = from->items.items[from->next_item];
    const result_place *places = item->note;
    h->rows = &item->rows;
    h->place = places + from->next_row;
    h->end = places + item->rows.row_count;
    while (bound != NULL && h->end > h->place && ori_place_compare(h->end - 1, bound) > 0) {
        h->end--;
    }
    return h->place < h->end;
}

static bool move_on(head *h, const result_place *bound)
{
    h->lane->unmerged_rows--;
    h->from->next_row++;
    if (++h->place < h->end) {
        return true;
    }
    if (h->from->next_row == h->rows->row_count) {
        h->from->next_item++;
        h->from->next_row = 0;
    }
    return open_head(h, bound);
}

static oriel_status send_merged(keyed_stage *k, size_t index, oriel_error *err)
{
    chunk rows = ori_weave_take(&k->weavers[index]);
    return ori_outlet_send(&k->outlets[index], &k->line, &rows, err);
}

static void drop_merged(backlog *from)
{
    for (size_t i = 0; i < from->items.count; i++) {
        if (i < from->next_item) {
            ori_parcel_release(from->items.items[i]->home);
        } else {
            from->items.items[i - from->next_item] = from->items.items[i];
        }
    }
    from->items.count -= from->next_item;
    from->next_item = 0;
}

static oriel_status merge_output(keyed_stage *k, size_t index, const result_place *bound,
                                 oriel_error *err)
{
    head heap[MAX_THREADS];
    size_t count = 0;
    for (size_t i = 0; i < k->lane_count; i++) {
        heap[count] = (head){.from = &k->lanes[i]->backlogs[index], .lane = k->lanes[i]};
        count += open_head(&heap[count], bound);
    }
    for (size_t i = count / 2; i-- > 0;) {
        sift_down(heap, count, i);
    }
    weaver *merged = &k->weavers[index];
    while (count > 0) {
        ori_weave_row(merged, heap->rows, heap->from->next_row);
        if (!move_on(heap, bound)) {
            heap[0] = heap[--count];
        }
        sift_down(heap, count, 0);
        if (merged->row_count == CHUNK_ROWS || count == 0) {
            ORI_TRY(send_merged(k, index, err));
        }
    }
    for (size_t i = 0; i < k->lane_count; i++) {
        drop_merged(&k->lanes[i]->backlogs[index]);
    }
    return ORIEL_OK;
}

oriel_status ori_merge_lanes(keyed_stage *k, const result_place *bound, oriel_error *err)
{
    for (size_t index = 0; index < k->stage.output_count; index++) {
        ORI_TRY(merge_output(k, index, bound, err));
    }
    return ORIEL_OK;
}
