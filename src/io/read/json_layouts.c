#include "io/read/json_layouts.h"

#include "base/error.h"

enum {
    MOST_BYTES = 384 * 1024,
    MOST_ALTERNATIVES = 24,
    REFUSALS_BEFORE_FORGETTING = 4096, /* the input may have changed its layouts for good */
};

static span_pattern pattern_of(oriel_text literal)
{
    span_pattern pattern = {0};
    for (size_t i = 0; i < SPAN; i++) {
        if (i < literal.length) {
            pattern.least[i] = (uint8_t)literal.bytes[i];
        } else {
            pattern.least[i] = i == literal.length ? '1' : '0';
            pattern.leeway[i] = '9' - pattern.least[i];
        }
    }
    return pattern;
}

static layout_step *new_step(json_layouts *layouts, memory *mem, oriel_text literal,
                             const json_leaf *leaf)
{
    size_t size = sizeof(layout_step) + literal.length;
    layout_step *step =
        layouts->size + size > MOST_BYTES ? NULL : ori_arena_zeroed(&layouts->store, mem, size);
    if (step == NULL) {
        return NULL;
    }
    layouts->size += size;
    step->literal = (oriel_text){memcpy(step + 1, literal.bytes, literal.length), literal.length};
    step->pattern = pattern_of(literal);
    step->field = leaf->field;
    step->takes_object = layouts->takes_objects;
    step->ends_line = literal.bytes[literal.length - 1] == '\n';
    step->ends_object = !step->ends_line && leaf->source.bytes[leaf->source.length] == '}';
    return step;
}

/* Finds the literal among the alternatives at `link`, or adds it. NULL if there is no room. */
static layout_step *step_for(json_layouts *layouts, memory *mem, layout_step **link,
                             oriel_text literal, const json_leaf *leaf)
{
    for (size_t tried = 0; tried < MOST_ALTERNATIVES; tried++, link = &(*link)->alternative) {
        if (*link == NULL) {
            *link = new_step(layouts, mem, literal, leaf);
            return *link;
        }
        if (ori_text_equals((*link)->literal, literal)) {
            return *link;
        }
    }
    return NULL;
}

void ori_json_layouts_learn(json_layouts *layouts, memory *mem, oriel_text line,
                            const json_leaf *leaves, size_t leaf_count)
{
    const json_leaf end = {.source = {line.bytes + line.length, 0}};
    layout_step **link = &layouts->first;
    const char *at = line.bytes;
    for (size_t i = 0; i <= leaf_count; i++) {
        const json_leaf *leaf = i < leaf_count ? &leaves[i] : &end;
        oriel_text literal = ori_text_between(at, leaf->source.bytes);
        layout_step *step = step_for(layouts, mem, link, literal, leaf);
        if (step == NULL) {
            if (++layouts->refusals == REFUSALS_BEFORE_FORGETTING) {
                ori_json_layouts_free(layouts, mem);
            }
            return;
        }
        link = &step->next;
        at = leaf->source.bytes + leaf->source.length;
    }
}

void ori_json_layouts_free(json_layouts *layouts, memory *mem)
{
    ori_arena_free(&layouts->store, mem);
    *layouts = (json_layouts){.takes_objects = layouts->takes_objects};
}
