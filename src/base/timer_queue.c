#include "base/timer_queue.h"

#include "base/error.h"

enum {
    CHILDREN = 4
};

static inline bool is_before(const timer_queue *queue, const timer_slot *a, const timer_slot *b)
{
    if (ORI_UNLIKELY(a->time_ms == b->time_ms)) {
        return queue->comes_first != NULL && queue->comes_first(a->timer, b->timer);
    }
    return a->time_ms < b->time_ms;
}

static inline void put(timer_slot *heap, size_t at, timer_slot slot)
{
    heap[at] = slot;
    slot.timer->position = at;
}

static inline size_t first_child(const timer_queue *queue, size_t first)
{
    const timer_slot *heap = queue->heap.items;
    size_t end = ori_min_size(first + CHILDREN, queue->heap.count);
    size_t best = first;
    for (size_t child = first + 1; child < end; child++) {
        best = is_before(queue, &heap[child], &heap[best]) ? child : best;
    }
    return best;
}

/* Fills the hole at `at` with `slot`, which may belong above or below it. */
static void place(timer_queue *queue, size_t at, timer_slot slot)
{
    const timer_queue q = *queue;
    timer_slot *heap = q.heap.items;
    while (at > 0 && is_before(&q, &slot, &heap[(at - 1) / CHILDREN])) {
        put(heap, at, heap[(at - 1) / CHILDREN]);
        at = (at - 1) / CHILDREN;
    }
    while (CHILDREN * at + 1 < q.heap.count) {
        size_t child = first_child(&q, CHILDREN * at + 1);
        if (!is_before(&q, &heap[child], &slot)) {
            break;
        }
        put(heap, at, heap[child]);
        at = child;
    }
    put(heap, at, slot);
}

bool ori_timer_add(timer_queue *queue, memory *mem, timer *t, int64_t time_ms)
{
    if (!ori_array_reserve(mem, &queue->heap, queue->heap.count + 1)) {
        return false;
    }
    place(queue, queue->heap.count++, (timer_slot){time_ms, t});
    return true;
}

void ori_timer_move(timer_queue *queue, timer *t, int64_t time_ms)
{
    place(queue, t->position, (timer_slot){time_ms, t});
}

void ori_timer_remove(timer_queue *queue, memory *mem, timer *t)
{
    timer_slot last = queue->heap.items[--queue->heap.count];
    if (last.timer != t) {
        place(queue, t->position, last);
    }
    ori_array_trim(mem, &queue->heap);
}

void ori_timer_queue_free(timer_queue *queue, memory *mem)
{
    ori_array_free(mem, &queue->heap);
}
