#include "stream/checkpoint/capture.h"

#include "base/frame.h"
#include "stream/stage.h"

static size_t section_count(const stage *one)
{
    return one->ops->section_count == NULL ? 0 : one->ops->section_count(one);
}

static bool make_sections(const graph *job, capture *taken)
{
    size_t count = 1;
    for (const stage *one = job->first_stage; one != NULL; one = one->next) {
        count += section_count(one);
    }
    memory *mem = &taken->mem;
    mem->allocator = job->mem.allocator;
    if (!ori_array_reserve(mem, &taken->pieces, count) ||
        !ori_array_reserve(mem, &taken->sections, count) ||
        !ori_array_reserve(mem, &taken->section_memories, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        taken->section_memories.items[i] = (memory){.allocator = mem->allocator};
        taken->sections.items[i] = (wire_writer){.mem = &taken->section_memories.items[i]};
    }
    taken->sections.count = count;
    return true;
}

oriel_status ori_capture_take(graph *job, capture *taken, oriel_error *err)
{
    taken->pieces.count = 0;
    ORI_TRY(ori_graph_start(job, err));
    if (taken->sections.count == 0 && !make_sections(job, taken)) {
        return ori_fail_nomem(err);
    }
    wire_writer *next = taken->sections.items;
    next->failed = false;
    ori_graph_save_unkeyed(job, next);
    if (next++->failed) {
        return ori_fail_nomem(err);
    }
    for (stage *one = job->first_stage; one != NULL; one = one->next) {
        if (one->ops->capture_sections != NULL) {
            ORI_TRY(one->ops->capture_sections(one, next, err));
            next += section_count(one);
        }
    }
    for (size_t i = 0; i < taken->sections.count; i++) {
        const wire_writer *section = &taken->sections.items[i];
        taken->pieces.items[taken->pieces.count++] =
            (oriel_text){(const char *)section->bytes.items, section->bytes.count};
    }
    return ORIEL_OK;
}

void ori_capture_seal(capture *taken)
{
    for (size_t i = 0; i < taken->pieces.count; i++) {
        ori_frame_seal(&taken->sections.items[i]);
    }
}

size_t ori_capture_size(const capture *taken)
{
    size_t size = 0;
    for (size_t i = 0; i < taken->sections.count; i++) {
        size += taken->sections.items[i].bytes.capacity;
    }
    return size;
}

void ori_capture_free(capture *taken)
{
    for (size_t i = 0; i < taken->sections.count; i++) {
        wire_writer *section = &taken->sections.items[i];
        ori_array_free(section->mem, &section->bytes);
    }
    ori_array_free(&taken->mem, &taken->pieces);
    ori_array_free(&taken->mem, &taken->sections);
    ori_array_free(&taken->mem, &taken->section_memories);
}
