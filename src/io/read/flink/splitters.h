/* Splitters by Flink's rules. The table's fields are known by their paths in the format's row. */
#ifndef ORIEL_IO_READ_FLINK_SPLITTERS_H
#define ORIEL_IO_READ_FLINK_SPLITTERS_H

#include "io/read/splitter.h"

/* The blocks must have been surveyed by ori_csv_survey. Each path has one step. */
oriel_status ori_flink_csv_splitter_new(cell_table *table, const flink_format *format,
                                        splitter **out, oriel_error *err);

/* Takes the first row off the block, with any comments before it. It has no bytes if there is none.
 */
oriel_text ori_flink_csv_take_row(const csv_dialect *dialect, row_block *rows);

/* No path may lead through another. */
oriel_status ori_flink_json_splitter_new(cell_table *table, const flink_format *format,
                                         splitter **out, oriel_error *err);

#endif
