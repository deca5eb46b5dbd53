/*
 * The rows that state holds, and trees of them in the order of their first values, which is that of
 * keys. A tree is a splay tree, so every call may change its root. An empty one is NULL.
 */
#ifndef ORIEL_WINDOW_FUNCTION_STORED_ROW_H
#define ORIEL_WINDOW_FUNCTION_STORED_ROW_H

#include <oriel/batch.h>

#include "base/memory.h"
#include "base/splay.h"

typedef struct stored_row {
    tree_node links; /* first, so that a link is its row */
    size_t size;
    oriel_value values[]; /* and then their text */
} stored_row;

/* A copy of `row`, as a tree of one; NULL without memory. */
stored_row *ori_stored_row_new(memory *mem, const oriel_value *row, size_t count);

/* Adds a tree's rows to a pile: a list through `right`, which needs no memory of its own. */
void ori_pile_add(stored_row **pile, stored_row *tree);
void ori_pile_free(stored_row **pile, memory *mem);

/* Compares two values as their encodings in a key would. */
int ori_map_key_compare(const oriel_value *a, const oriel_value *b);

/* These return NULL if there is no such row. Without `k`, ori_row_tree_after gives the first. */
stored_row *ori_row_tree_find(stored_row **root, const oriel_value *k);
stored_row *ori_row_tree_after(stored_row **root, const oriel_value *k);

/* These return the row that leaves the tree, as a tree of one, or NULL. */
stored_row *ori_row_tree_put(stored_row **root, stored_row *row);
stored_row *ori_row_tree_remove(stored_row **root, const oriel_value *k);

#endif
