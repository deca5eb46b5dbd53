#include "window/function/stored_row.h"

#include "base/bytes.h"
#include "base/row.h"
#include "base/value.h"

stored_row *ori_stored_row_new(memory *mem, const oriel_value *row, size_t count)
{
    const size_t size = sizeof(stored_row) + ori_row_size(row, count);
    stored_row *copy = ori_alloc(mem, size);
    if (copy != NULL) {
        *copy = (stored_row){.size = size};
        ori_row_copy_into(copy->values, row, count);
    }
    return copy;
}

void ori_pile_add(stored_row **pile, stored_row *tree)
{
    /* Rotations in place of recursion, because a splay tree can be as deep as it is large. */
    for (tree_node *node = (tree_node *)tree, *next; node != NULL; node = next) {
        next = node->left;
        if (next != NULL) {
            node->left = next->right;
            next->right = node;
        } else {
            next = node->right;
            node->right = (tree_node *)*pile;
            *pile = (stored_row *)node;
        }
    }
}

void ori_pile_free(stored_row **pile, memory *mem)
{
    while (*pile != NULL) {
        stored_row *row = *pile;
        *pile = (stored_row *)row->links.right;
        ori_free(mem, row, row->size);
    }
}

int ori_map_key_compare(const oriel_value *a, const oriel_value *b)
{
    if (a->type != b->type) {
        return a->type < b->type ? -1 : 1;
    }
    if (a->type != ORIEL_DOUBLE) {
        return ori_value_compare(a, b);
    }
    uint64_t one = ori_real_order(a->real);
    uint64_t other = ori_real_order(b->real);
    return (one > other) - (one < other);
}

/* No key comes before all. */
static int order_of(const void *k, const tree_node *node)
{
    return k == NULL ? -1 : ori_map_key_compare(k, ((const stored_row *)node)->values);
}

/* Accepts an empty tree. */
static tree_node *splay(tree_node *tree, const oriel_value *k)
{
    return tree == NULL ? NULL : ori_splay(tree, k, order_of);
}

static tree_node *splay_root(stored_row **root, const oriel_value *k)
{
    tree_node *top = splay((tree_node *)*root, k);
    *root = (stored_row *)top;
    return top;
}

stored_row *ori_row_tree_find(stored_row **root, const oriel_value *k)
{
    const tree_node *top = splay_root(root, k);
    return top != NULL && order_of(k, top) == 0 ? *root : NULL;
}

stored_row *ori_row_tree_after(stored_row **root, const oriel_value *k)
{
    tree_node *top = splay_root(root, k);
    if (top == NULL || order_of(k, top) < 0) {
        return *root;
    }
    top->right = splay(top->right, k);
    return (stored_row *)top->right;
}

stored_row *ori_row_tree_put(stored_row **root, stored_row *row)
{
    tree_node *top = splay_root(root, row->values);
    const int side = top == NULL ? 0 : order_of(row->values, top);
    ori_splay_crown(&row->links, top, side);
    *root = row;
    return side == 0 ? (stored_row *)top : NULL;
}

stored_row *ori_row_tree_remove(stored_row **root, const oriel_value *k)
{
    stored_row *row = ori_row_tree_find(root, k);
    if (row == NULL) {
        return NULL;
    }
    tree_node *top = splay(row->links.left, k);
    if (top != NULL) {
        top->right = row->links.right;
    }
    *root = (stored_row *)(top != NULL ? top : row->links.right);
    row->links = (tree_node){0};
    return row;
}
