/* What tells one script from another, for a checkpoint. It is part of the stored format. */
#ifndef ORIEL_SQL_SYNTAX_DESCRIPTION_H
#define ORIEL_SQL_SYNTAX_DESCRIPTION_H

#include "sql/pool.h"
#include "sql/syntax/script.h"

/* A line for each statement, with a digest of its tokens. Spaces, comments, and the options and
 * settings that change no result are left out, and with them every secret. */
oriel_status ori_describe_script(pool *store, const statement_syntax *statements, oriel_text *lines,
                                 oriel_error *err);

#endif
