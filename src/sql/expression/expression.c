#include "sql/expression/expression.h"

#include <math.h>

expression *ori_expression_new(pool *store, expression_kind kind, place where, size_t operand_count)
{
    expression *node = ori_pool_alloc(store, sizeof *node + operand_count * sizeof(expression *));
    if (node != NULL) {
        node->kind = kind;
        node->where = where;
        node->operand_count = operand_count;
    }
    return node;
}

/* Unlike a comparison, this tells 1 from 1.0, and 0.0 from -0.0. */
static bool same_value(const oriel_value *a, const oriel_value *b)
{
    return a->type == b->type && ori_value_compare(a, b) == 0 &&
           (a->type != ORIEL_DOUBLE || signbit(a->real) == signbit(b->real));
}

bool ori_expression_equal(const expression *a, const expression *b)
{
    bool equal = a->kind == b->kind && ori_data_type_equal(a->type, b->type) &&
                 a->callee == b->callee && a->column == b->column &&
                 a->value_count == b->value_count && a->operand_count == b->operand_count;
    for (size_t i = 0; equal && i < a->value_count; i++) {
        equal = same_value(&a->values[i], &b->values[i]);
    }
    for (size_t i = 0; equal && i < a->operand_count; i++) {
        equal = ori_expression_equal(a->operands[i], b->operands[i]);
    }
    return equal;
}

oriel_type ori_expression_field_type(const expression *node)
{
    const oriel_type kind = node->type.kind;
    if (kind == TYPE_ANY || kind == TYPE_NUMBER || kind == TYPE_VERBATIM || kind == ORIEL_NULL) {
        return TYPE_ANY;
    }
    return kind == ORIEL_BOOLEAN || kind == ORIEL_TIMESTAMP ? kind : ori_data_storage(node->type);
}

expression *ori_expression_copy(pool *store, const expression *node)
{
    expression *copy = ori_arena_copy(&store->blocks, &store->mem, node,
                                      sizeof *node + node->operand_count * sizeof(expression *));
    if (copy != NULL && node->operand_count > 0 && node->members == node->operands) {
        copy->members = copy->operands;
    }
    return copy;
}

bool ori_expression_list_add(expression_list *list, pool *store, const expression *node)
{
    return ori_array_push(&store->mem, list, node); /* NOLINT(bugprone-sizeof-expression) */
}

bool ori_expression_list_intern(expression_list *list, pool *store, const expression *node,
                                size_t *index)
{
    for (*index = 0; *index < list->count; ++*index) {
        if (ori_expression_equal(list->items[*index], node)) {
            return true;
        }
    }
    return ori_expression_list_add(list, store, node);
}

void ori_expression_list_free(expression_list *list, pool *store)
{
    ori_array_free(&store->mem, list); /* NOLINT(bugprone-sizeof-expression) */
}
