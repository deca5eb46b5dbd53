/* The row of totals that ends many a spreadsheet, and that would double a sum. */
#ifndef ORIEL_IO_READ_TOTALS_H
#define ORIEL_IO_READ_TOTALS_H

#include "io/read/block.h"

/* Sets `has_totals` to whether the block's last row that is not empty starts with a word such as
 * Total. A block with no such row leaves it. */
void ori_note_totals(const row_block *block, char delimiter, bool *has_totals);

#endif
