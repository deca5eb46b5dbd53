#include "base/span_tree.h"

/* Sleator and Tarjan's top-down splay. The new root has the span, or is one of its neighbours. */
static span_node *splay(span_node *node, oriel_span span)
{
    span_node *lesser = NULL;
    span_node *greater = NULL;
    span_node **lesser_end = &lesser;
    span_node **greater_end = &greater;
    for (;;) {
        if (node->left != NULL && ori_span_less(span, node->span)) {
            span_node *child = node->left;
            if (child->left != NULL && ori_span_less(span, child->span)) {
                node->left = child->right;
                child->right = node;
                node = child;
            }
            *greater_end = node;
            greater_end = &node->left;
            node = node->left;
        } else if (node->right != NULL && ori_span_less(node->span, span)) {
            span_node *child = node->right;
            if (child->right != NULL && ori_span_less(child->span, span)) {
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

span_node *ori_span_at_or_before(span_node **root, oriel_span span)
{
    if (*root == NULL) {
        return NULL;
    }
    span_node *top = *root = splay(*root, span);
    if (!ori_span_less(span, top->span)) {
        return top;
    }
    return top->left == NULL ? NULL : (top->left = splay(top->left, span));
}

span_node *ori_span_after(span_node **root, oriel_span span)
{
    if (*root == NULL) {
        return NULL;
    }
    span_node *top = *root = splay(*root, span);
    if (ori_span_less(span, top->span)) {
        return top;
    }
    return top->right == NULL ? NULL : (top->right = splay(top->right, span));
}

span_node *ori_span_first_touching(span_node **root, oriel_span span)
{
    span_node *node = ori_span_at_or_before(root, span);
    if (node == NULL || !ori_span_touches(node->span, span)) {
        node = ori_span_after(root, span);
    }
    return node != NULL && ori_span_touches(node->span, span) ? node : NULL;
}

span_node *ori_span_first(span_node **root)
{
    return *root == NULL ? NULL : (*root = splay(*root, (oriel_span){INT64_MIN, INT64_MIN}));
}

void ori_span_insert(span_node **root, span_node *node)
{
    node->left = node->right = NULL;
    if (*root != NULL) {
        span_node *top = splay(*root, node->span);
        if (ori_span_less(node->span, top->span)) {
            node->left = top->left;
            node->right = top;
            top->left = NULL;
        } else {
            node->right = top->right;
            node->left = top;
            top->right = NULL;
        }
    }
    *root = node;
}

void ori_span_remove(span_node **root, span_node *node)
{
    span_node *top = splay(*root, node->span);
    if (top->left == NULL) {
        *root = top->right;
        return;
    }
    *root = splay(top->left, node->span);
    (*root)->right = top->right;
}
