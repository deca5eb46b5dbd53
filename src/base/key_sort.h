/* Puts entries, which start with their `key`, in the order of their keys. */
#ifndef ORIEL_BASE_KEY_SORT_H
#define ORIEL_BASE_KEY_SORT_H

#include "base/dense_table.h"
#include "base/key_table.h"

typedef struct sort_item {
    void *entry;
    uint64_t word; /* the sort's own */
} sort_item;

typedef ORI_ARRAY(sort_item) sort_list;

/* Stable. All return false without memory. */
bool ori_key_sort(sort_list *list, memory *mem);

/* Both replace the contents of `list` with the table's entries. */
bool ori_key_sort_table(const key_table *table, sort_list *list, memory *mem);
bool ori_key_sort_dense(const dense_table *table, sort_list *list, memory *mem);

/* Moves the entries of `joining` to their places in a list that is in order. */
bool ori_key_sort_into(sort_list *sorted, sort_list *joining, memory *mem);

#endif
