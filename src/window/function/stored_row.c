#include "window/function/stored_row.h"

#include "base/bytes.h"
#include "base/value.h"

stored_row *ori_stored_row_new(memory *mem, const oriel_value *row, size_t count)
{
    size_t size = sizeof(stored_row) + count * sizeof *row;
    for (size_t i = 0; i < count; i++) {
        size += row[i].type == ORIEL_TEXT ? row[i].text.length : 0;
    }
    stored_row *copy = ori_alloc(mem, size);
    if (copy == NULL) {
        return NULL;
    }
    *copy = (stored_row){.size = size};
    char *text = (char *)(copy->values + count);
    for (size_t i = 0; i < count; i++) {
        copy->values[i] = row[i];
        if (row[i].type == ORIEL_TEXT) {
            if (row[i].text.length > 0) {
                memcpy(text, row[i].text.bytes, row[i].text.length);
            }
            copy->values[i].text.bytes = text;
            text += row[i].text.length;
        }
    }
    return copy;
}

void ori_pile_add(stored_row **pile, stored_row *tree)
{
    /* Rotations in place of recursion, because a splay tree can be as deep as it is large. */
    while (tree != NULL) {
        stored_row *next = tree->left;
        if (next != NULL) {
            tree->left = next->right;
            next->right = tree;
        } else {
            next = tree->right;
            tree->right = *pile;
            *pile = tree;
        }
        tree = next;
    }
}

void ori_pile_free(stored_row **pile, memory *mem)
{
    while (*pile != NULL) {
        stored_row *row = *pile;
        *pile = row->right;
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
static int compare(const oriel_value *k, const stored_row *row)
{
    return k == NULL ? -1 : ori_map_key_compare(k, row->values);
}

/* Sleator and Tarjan's top-down splay. The new root has the key, or is one of its neighbours. */
static stored_row *splay(stored_row *node, const oriel_value *k)
{
    stored_row *lesser = NULL;
    stored_row *greater = NULL;
    stored_row **lesser_end = &lesser;
    stored_row **greater_end = &greater;
    for (;;) {
        int order = compare(k, node);
        if (order < 0 && node->left != NULL) {
            stored_row *child = node->left;
            if (child->left != NULL && compare(k, child) < 0) {
                node->left = child->right;
                child->right = node;
                node = child;
            }
            *greater_end = node;
            greater_end = &node->left;
            node = node->left;
        } else if (order > 0 && node->right != NULL) {
            stored_row *child = node->right;
            if (child->right != NULL && compare(k, child) > 0) {
                node->right = child->left;
                child->left = node;
                node = child;
            }
            *lesser_end = node;
            lesser_end = &node->right;
            node = node->right;
        } else {
            break;
        }
    }
    *lesser_end = node->left;
    *greater_end = node->right;
    node->left = lesser;
    node->right = greater;
    return node;
}

stored_row *ori_row_tree_find(stored_row **root, const oriel_value *k)
{
    if (*root == NULL) {
        return NULL;
    }
    *root = splay(*root, k);
    return compare(k, *root) == 0 ? *root : NULL;
}

stored_row *ori_row_tree_after(stored_row **root, const oriel_value *k)
{
    if (*root == NULL) {
        return NULL;
    }
    stored_row *top = *root = splay(*root, k);
    if (compare(k, top) < 0) {
        return top;
    }
    return top->right == NULL ? NULL : (top->right = splay(top->right, k));
}

stored_row *ori_row_tree_put(stored_row **root, stored_row *row)
{
    stored_row *top = *root == NULL ? NULL : splay(*root, row->values);
    *root = row;
    if (top == NULL) {
        return NULL;
    }
    int order = compare(row->values, top);
    row->left = order <= 0 ? top->left : top;
    row->right = order >= 0 ? top->right : top;
    if (order <= 0) {
        top->left = NULL;
    }
    if (order >= 0) {
        top->right = NULL;
    }
    return order == 0 ? top : NULL;
}

stored_row *ori_row_tree_remove(stored_row **root, const oriel_value *k)
{
    stored_row *row = ori_row_tree_find(root, k);
    if (row == NULL) {
        return NULL;
    }
    if (row->left == NULL) {
        *root = row->right;
    } else {
        *root = splay(row->left, k);
        (*root)->right = row->right;
    }
    row->left = row->right = NULL;
    return row;
}
