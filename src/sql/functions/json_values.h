/* What the JSON functions share. */
#ifndef ORIEL_SQL_FUNCTIONS_JSON_VALUES_H
#define ORIEL_SQL_FUNCTIONS_JSON_VALUES_H

#include "sql/functions/json_tree.h"
#include "sql/functions/text_values.h"

/* For the entry of a function that calls ori_json_argument. */
#define READS_JSON \
    .dialects = FLINK_ONLY, .state_size = sizeof(json_reader *), .release = ori_json_release

void ori_json_release(void *state);

/* The tree of the first argument, which lasts for this row. NULL if that is NULL or no JSON. */
oriel_status ori_json_argument(const row_call *call, const json_node **root);

static inline bool ori_json_is_scalar(const json_node *node)
{
    return node->kind != JSON_ARRAY && node->kind != JSON_OBJECT;
}

/* Writes as Flink does: no spaces, keys in order with their last values, and numbers as Java's
 * BigDecimal spells them. */
void ori_add_json(text_builder *out, const json_node *node);

#endif
