/* The messages of bad rows, with the option that is likely to be missing. */
#ifndef ORIEL_IO_READ_FLINK_ADVICE_H
#define ORIEL_IO_READ_FLINK_ADVICE_H

#include "io/read/flink/values.h"

/* Names the column, the value and the cause. Returns ORIEL_ERR_BAD_ROW. */
oriel_status ori_explain_flaw(const flink_format *format, field_path cell, const value_flaw *flaw,
                              oriel_error *err);

/* Adds to the message of a bad row its likely fix, if there is one. `flaw` may be NULL. */
void ori_advise_on_row(const flink_format *format, oriel_text raw, bool may_be_header,
                       const value_flaw *flaw, oriel_error *err);

#endif
