/* Finding a column by a name that is not spelt quite as its header has it. */
#ifndef ORIEL_IO_COLUMN_NAMES_H
#define ORIEL_IO_COLUMN_NAMES_H

#include <oriel/batch.h>

/* Whether they differ only in case, in the spaces around them, and in spaces, hyphens and
 * underscores within them. */
bool ori_names_are_alike(oriel_text a, oriel_text b);

/* Counts the columns that have exactly this name or, if none has, a name like it. `found` gets the
 * first two. */
size_t ori_match_column(const char *name, const char *const *columns, size_t column_count,
                        size_t found[2]);

#endif
