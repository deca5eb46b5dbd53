/* The binder of the dialect whose columns need no declared types. */
#ifndef ORIEL_SQL_EXPRESSION_LOOSE_BINDER_H
#define ORIEL_SQL_EXPRESSION_LOOSE_BINDER_H

#include "sql/expression/binder.h"

/* As ori_bind. */
oriel_status ori_bind_loose(const binding *context, const syntax *tree, oriel_type type,
                            const expression **out, oriel_error *err);

#endif
