/*
 * Splay trees of nodes that are members of the caller's structs. Whatever was used last is the
 * root, which suits streams, and any order of use still costs only a logarithm. An empty tree is
 * NULL.
 *
 * All is inlined with the caller's order, so each kind of tree has one function that splays.
 */
#ifndef ORIEL_BASE_SPLAY_H
#define ORIEL_BASE_SPLAY_H

#include <stddef.h>

typedef struct tree_node {
    struct tree_node *left;
    struct tree_node *right;
} tree_node;

/* Below 0 if what is wanted comes before the node, and above 0 if after. */
typedef int (*tree_order)(const void *wanted, const tree_node *node);

/* Sleator and Tarjan's top-down splay, of a tree that is not empty. The new root is what is wanted,
 * or one of its neighbours. */
__attribute__((always_inline)) static inline tree_node *
ori_splay(tree_node *node, const void *wanted, tree_order order)
{
    tree_node *lesser = NULL;
    tree_node *greater = NULL;
    tree_node **lesser_end = &lesser;
    tree_node **greater_end = &greater;
    for (;;) {
        const int side = order(wanted, node);
        if (side < 0 && node->left != NULL) {
            tree_node *child = node->left;
            if (child->left != NULL && order(wanted, child) < 0) {
                node->left = child->right;
                child->right = node;
                node = child;
            }
            *greater_end = node;
            greater_end = &node->left;
            node = node->left;
        } else if (side > 0 && node->right != NULL) {
            tree_node *child = node->right;
            if (child->right != NULL && order(wanted, child) > 0) {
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

/* Makes `node` the root over `top`, which was splayed for it and may be NULL. `side` is their
 * order; at 0 the node takes the place of `top`, which is left a tree of one. */
static inline void ori_splay_crown(tree_node *node, tree_node *top, int side)
{
    *node = (tree_node){0};
    if (top == NULL) {
        return;
    }
    node->left = side <= 0 ? top->left : top;
    node->right = side >= 0 ? top->right : top;
    if (side <= 0) {
        top->left = NULL;
    }
    if (side >= 0) {
        top->right = NULL;
    }
}

#endif
