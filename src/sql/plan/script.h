/* Turns the statements of a script into the plans of its jobs. It touches no file. */
#ifndef ORIEL_SQL_PLAN_SCRIPT_H
#define ORIEL_SQL_PLAN_SCRIPT_H

#include "sql/plan/plan.h"

/* Everything lives in `store`, and points into the script's text. */
typedef struct script_plan {
    const statement_syntax *statements;
    plan *jobs; /* the first, in the order in which they run */
    ORI_ARRAY(const char *) warnings;
} script_plan;

/* A mistake anywhere in the script is ORIEL_ERR_INVALID. */
oriel_status ori_plan_script(pool *store, const sql_text *script, script_plan *out,
                             oriel_error *err);

#endif
