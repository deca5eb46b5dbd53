/*
 * Going through JSON as Flink's parser does, which lets a string hold control characters and half a
 * surrogate pair. The text is as io/read/json_tokens.h demands.
 */
#ifndef ORIEL_IO_READ_FLINK_JSON_ITEMS_H
#define ORIEL_IO_READ_FLINK_JSON_ITEMS_H

#include "base/arena.h"
#include "io/text.h"

/* The members of an object, or the elements of an array. */
typedef struct json_items {
    const char *at; /* NULL once something is malformed */
    char closer;
    bool has_begun;
    oriel_text key; /* of the current member, with its quotes */
} json_items;

static inline bool ori_json_is_container(const char *at)
{
    return *at == '{' || *at == '[';
}

static inline json_items ori_json_enter(const char *opener)
{
    return (json_items){opener + 1, .closer = *opener == '{' ? '}' : ']'};
}

/* Moves `at` to the next value, which the caller must move it past; or else past the closer. */
bool ori_json_next_item(json_items *items);

const char *ori_json_skip_spaces(const char *at);

/* Takes the value at which `items` stands, as it is written. It has no bytes if it is malformed. */
oriel_text ori_json_take_value(json_items *items);

/*
 * A valid value as a cell: a string's contents, or else its source. A cell is padded, and follows a
 * quote just if it was a string. It has no bytes without memory.
 */
oriel_text ori_json_cell(oriel_text source, arena *store, memory *mem);

static inline bool ori_json_cell_is_bare(oriel_text cell)
{
    return cell.bytes[-1] != '"';
}

#endif
