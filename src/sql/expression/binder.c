/* Walks the syntax of Flink's dialect. The rules of each function are with its entry. */
#include "sql/expression/binder.h"

#include <string.h>

#include "sql/expression/loose/binder.h"
#include "sql/expression/typing.h"
#include "sql/expression/unknown_function.h"

typedef struct binder {
    typing types;
    const resolver *names;
    size_t size;
} binder;

static oriel_status bind(binder *b, const syntax *tree, expression **out);

static typing typing_of(const binding *context, oriel_error *err)
{
    return (typing){context->store, context->flink->zone, err};
}

static oriel_status refuse_size(const binder *b, const syntax *tree)
{
    return ori_fail_at(b->types.err, tree->where, "the expression has more than %d parts",
                       EXPRESSION_SIZE_LIMIT);
}

/* Functions such as NULLIF use an operand twice, so a tree can be far larger than its text. */
static bool fits(const expression *node, size_t *room)
{
    bool has_room = (*room)-- > 0;
    for (size_t i = 0; has_room && i < node->operand_count; i++) {
        has_room = fits(node->operands[i], room);
    }
    return has_room;
}

static oriel_status bind_call(binder *b, const syntax *tree, const char *name, expression **out)
{
    if (ori_function_find(name, true) == NULL) {
        return ori_refuse_function(name, tree->where, b->types.err);
    }
    ORI_TRY(ori_check_plain_call(name, tree, b->types.err));
    expression **operands =
        ori_pool_alloc(b->types.store, tree->operand_count * sizeof(expression *));
    if (operands == NULL) {
        return ori_fail_nomem(b->types.err);
    }
    size_t count = 0;
    for (const syntax *operand = tree->operands; operand != NULL; operand = operand->next) {
        b->size -= tree->kind == SYNTAX_IN && operand->kind == SYNTAX_LITERAL;
        ORI_TRY(bind(b, operand, &operands[count++]));
    }
    ORI_TRY(ori_typed_call(&b->types, name, operands, count, tree->where, out));
    size_t room = EXPRESSION_SIZE_LIMIT;
    return fits(*out, &room) ? ORIEL_OK : refuse_size(b, tree);
}

static oriel_status bind_cast(binder *b, const syntax *tree, expression **out)
{
    ORI_TRY(bind(b, tree->operands, out));
    const expression *operand = *out;
    ORI_TRY(ori_typed_cast(&b->types, out, tree->type,
                           tree->gives_null_on_failure ? CAST_OR_NULL : CAST_EXPLICIT));
    if (*out != operand) {
        (*out)->where = tree->where;
    }
    return ORIEL_OK;
}

static oriel_status bind(binder *b, const syntax *tree, expression **out)
{
    oriel_error *err = b->types.err;
    if (++b->size > EXPRESSION_SIZE_LIMIT) {
        return refuse_size(b, tree);
    }
    *out = NULL;
    ORI_TRY(b->names->resolve(b->names->user, tree, out, err));
    if (*out != NULL) {
        return ORIEL_OK;
    }
    switch (tree->kind) {
    case SYNTAX_LITERAL:
        return ori_typed_constant(&b->types, tree->type, tree->literal, tree->where, out);
    case SYNTAX_CALL:
        return bind_call(b, tree, tree->name, out);
    case SYNTAX_CASE:
        return bind_call(b, tree, "case when", out);
    case SYNTAX_IN:
        return bind_call(b, tree, "is in", out);
    case SYNTAX_CAST:
        return bind_cast(b, tree, out);
    default:
        return ori_fail_at(err, tree->where, "%s cannot be used here",
                           ori_quote(tree->where.text).text);
    }
}

oriel_status ori_bind(const binding *context, const syntax *tree, oriel_type type,
                      const expression **out, oriel_error *err)
{
    if (context->flink == NULL) {
        return ori_bind_loose(context, tree, type, out, err);
    }
    binder b = {typing_of(context, err), context->flink, 0};
    expression *root;
    ORI_TRY(bind(&b, tree, &root));
    ORI_TRY(ori_typed_match(&b.types, &root, type));
    *out = root;
    return ORIEL_OK;
}

/* The casts below are sound because typing changes no node that it is given. */

oriel_status ori_bind_call(const binding *context, const char *name,
                           const expression *const *operands, size_t count, place where,
                           const expression **out, oriel_error *err)
{
    const typing types = typing_of(context, err);
    name = strcmp(name, "if") == 0 ? "case when" : name;
    expression *call;
    ORI_TRY(ori_typed_call(&types, name, (expression *const *)operands, count, where, &call));
    *out = call;
    return ORIEL_OK;
}

oriel_status ori_bind_cast(const binding *context, const expression **node, data_type type,
                           oriel_error *err)
{
    const typing types = typing_of(context, err);
    expression *cast = (expression *)*node;
    ORI_TRY(ori_typed_cast(&types, &cast, type, CAST_EXPLICIT));
    *node = cast;
    return ORIEL_OK;
}

oriel_status ori_bind_field(const binding *context, const expression **node, size_t field,
                            place where, oriel_error *err)
{
    const typing types = typing_of(context, err);
    expression *value = (expression *)*node;
    ORI_TRY(ori_typed_field(&types, &value, field, where));
    *node = value;
    return ORIEL_OK;
}
