/*
 * JSON Lines: one object a line, with blank lines skipped.
 *
 * A member's name is the keys that lead to it, joined by dots; arrays are not entered. Of members
 * with the same name the last counts. A string gives its contents, and any other value its source.
 */
#ifndef ORIEL_IO_READ_JSON_H
#define ORIEL_IO_READ_JSON_H

#include "io/read/splitter.h"

/* Drops the blank lines at the start of the block, and appends the names of the leaves in its first
 * lines to `names`, with their text in `store`. Malformed lines are left for the splitter. */
oriel_status ori_json_sample_names(row_block *rows, memory *mem, arena *store, name_array *names,
                                   oriel_error *err);

oriel_status ori_json_splitter_new(cell_table *table, splitter **out, oriel_error *err);

#endif
