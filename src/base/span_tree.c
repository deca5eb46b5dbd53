#include "base/span_tree.h"

static inline int order_of(const void *wanted, const tree_node *node)
{
    const oriel_span span = *(const oriel_span *)wanted;
    const oriel_span own = ((const span_node *)node)->span;
    return ori_span_less(span, own) ? -1 : ori_span_less(own, span);
}

static span_node *splay(tree_node *tree, oriel_span span)
{
    return (span_node *)ori_splay(tree, &span, order_of);
}

/* Splays a subtree, which may be empty, in its place. */
static span_node *splay_below(tree_node **link, oriel_span span)
{
    span_node *top = *link == NULL ? NULL : splay(*link, span);
    *link = (tree_node *)top;
    return top;
}

span_node *ori_span_at_or_before(span_node **root, oriel_span span)
{
    if (*root == NULL) {
        return NULL;
    }
    span_node *top = *root = splay(&(*root)->links, span);
    return ori_span_less(span, top->span) ? splay_below(&top->links.left, span) : top;
}

span_node *ori_span_after(span_node **root, oriel_span span)
{
    if (*root == NULL) {
        return NULL;
    }
    span_node *top = *root = splay(&(*root)->links, span);
    return ori_span_less(span, top->span) ? top : splay_below(&top->links.right, span);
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
    const oriel_span least = {INT64_MIN, INT64_MIN};
    return *root == NULL ? NULL : (*root = splay(&(*root)->links, least));
}

size_t ori_span_count(span_node **root)
{
    size_t count = 0;
    for (span_node *node = ori_span_first(root); node != NULL;
         node = ori_span_after(root, node->span)) {
        count++;
    }
    return count;
}

void ori_span_insert(span_node **root, span_node *node)
{
    tree_node *top = *root == NULL ? NULL : &splay(&(*root)->links, node->span)->links;
    ori_splay_crown(&node->links, top, top != NULL && order_of(&node->span, top) < 0 ? -1 : 1);
    *root = node;
}

void ori_span_remove(span_node **root, span_node *node)
{
    tree_node *top = &splay(&(*root)->links, node->span)->links;
    *root = splay_below(&top->left, node->span);
    if (*root == NULL) {
        *root = (span_node *)top->right;
    } else {
        (*root)->links.right = top->right;
    }
}
