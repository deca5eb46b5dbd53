/*
 * The fast path for JSON lines that are laid out like earlier ones.
 *
 * A line is a run of literals (keys, punctuation and spaces) with a leaf value after each but the
 * last. Lines that the walker has passed are merged into a tree of such steps. A line that follows
 * a path through the tree, with valid values between the literals, is valid and has the same
 * members, so matching gives what the walker would. Any doubt is a miss, never a verdict.
 */
#ifndef ORIEL_IO_READ_JSON_LAYOUTS_H
#define ORIEL_IO_READ_JSON_LAYOUTS_H

#include "io/cpu.h"
#include "io/read/splitter.h"

enum {
    SPAN = 32, /* the bytes that matching looks at in one go */
    MOST_LEARNT_LEAVES = 2000,
};

/* What each byte of a span may be: its `least`, or up to its `leeway` more. */
typedef struct span_pattern {
    uint8_t least[SPAN];
    uint8_t leeway[SPAN];
} span_pattern;

typedef struct layout_step {
    span_pattern pattern; /* the literal, and then the digits of a positive integer */
    oriel_text literal;
    field_cells *field;              /* that the value goes to, or NULL */
    struct layout_step *next;        /* after the value */
    struct layout_step *alternative; /* to try in place of this one */
    bool ends_line;
    bool ends_object; /* in the line that it was learnt from */
    bool takes_object;
} layout_step;

/* Zeroed, it knows none. Its size is bounded. */
typedef struct json_layouts {
    bool takes_objects; /* as leaves, so that nothing within one has a cell */
    layout_step *first;
    arena store;
    size_t size;
    size_t refusals; /* of lines that it had no room for */
    size_t streak;   /* of lines that have matched */
} json_layouts;

typedef struct json_leaf {
    oriel_text source;
    field_cells *field; /* NULL if it is not wanted */
} json_leaf;

/* `line` is valid and includes its line feed. Only with `takes_objects` may a leaf be an object.
 * Learning is optional, so it does not fail. */
void ori_json_layouts_learn(json_layouts *layouts, memory *mem, oriel_text line,
                            const json_leaf *leaves, size_t leaf_count);

/*
 * Adds lines to the table from the start of `rows`, and takes them off the block. It stops at the
 * first miss, at the end of the block, or when the table is full.
 *
 * The cells after the table's rows must be NULL. It sets those of members that are there, perhaps
 * of the line that misses too.
 */
void ori_json_layouts_match(instruction_set use, json_layouts *layouts, row_block *rows,
                            cell_table *table);

void ori_json_layouts_free(json_layouts *layouts, memory *mem);

#endif
