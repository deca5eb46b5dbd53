#include "io/read/flink/json_items.h"

#include "base/vector.h"
#include "io/read/json_tokens.h"
#include "io/read/json_walker.h"

const char *ori_json_skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r') {
        at++;
    }
    return at;
}

/* string : */
static const char *take_key(const char *at, oriel_text *key)
{
    const char *end = *at == '"' ? ori_json_skip_lax_string(at) : NULL;
    if (end == NULL) {
        return NULL;
    }
    *key = ori_text_between(at, end);
    end = ori_json_skip_spaces(end);
    return *end == ':' ? ori_json_skip_spaces(end + 1) : NULL;
}

bool ori_json_next_item(json_items *items)
{
    if (items->at == NULL) {
        return false;
    }
    const char *at = ori_json_skip_spaces(items->at);
    if (*at == items->closer) {
        items->at = at + 1;
        return false;
    }
    if (items->has_begun) {
        at = *at == ',' ? ori_json_skip_spaces(at + 1) : NULL;
    }
    items->has_begun = true;
    items->at = at != NULL && items->closer == '}' ? take_key(at, &items->key) : at;
    return items->at != NULL;
}

static const char *skip_value(const char *at, int depth_left)
{
    if (!ori_json_is_container(at)) {
        return *at == '"' ? ori_json_skip_lax_string(at) : ori_json_skip_bare_value(at);
    }
    json_items items = ori_json_enter(at);
    while (ori_json_next_item(&items)) {
        items.at = depth_left > 0 ? skip_value(items.at, depth_left - 1) : NULL;
    }
    return items.at;
}

oriel_text ori_json_take_value(json_items *items)
{
    const char *start = items->at;
    items->at = skip_value(start, JSON_DEEPEST);
    return items->at != NULL ? ori_text_between(start, items->at) : (oriel_text){NULL, 0};
}

oriel_text ori_json_cell(oriel_text source, arena *store, memory *mem)
{
    if (source.bytes[0] != '"') {
        return source;
    }
    const oriel_text inside = {source.bytes + 1, source.length - 2};
    if (memchr(inside.bytes, '\\', inside.length) == NULL) {
        return inside;
    }
    char *room = ori_arena_zeroed(store, mem, source.length + TEXT_PADDING);
    if (room == NULL) {
        return (oriel_text){NULL, 0};
    }
    return ori_text_between(room + 1,
                            ori_json_unescape(source.bytes, inside.bytes + inside.length, room));
}
