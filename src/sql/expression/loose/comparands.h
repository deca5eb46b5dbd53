/*
 * How undeclared columns are read when they are compared. The type of the other side alone would
 * make times compare by their spelling, and long identifiers as rounded doubles.
 */
#ifndef ORIEL_SQL_EXPRESSION_LOOSE_COMPARANDS_H
#define ORIEL_SQL_EXPRESSION_LOOSE_COMPARANDS_H

#include "sql/expression/expression.h"
#include "sql/expression/loose/scope.h"

/* For a call whose operands are bound, before their types are settled. It leaves alone any call
 * that compares nothing. */
oriel_status ori_match_comparands(const scope *columns, pool *store, expression *call,
                                  oriel_error *err);

/* If `subject` is the column of times and every member is NULL or spells a time, makes them all
 * times and returns true. Otherwise it changes nothing. */
bool ori_match_times(const scope *columns, expression *subject, oriel_value *members, size_t count);

/* If the argument of min or max is the column of times, and a pattern spells those in an order of
 * its own, makes it a time on the wall clock, as the bounds of windows are. The scope must outlive
 * the expression. */
oriel_status ori_match_extreme(const scope *columns, pool *store, expression **argument,
                               oriel_error *err);

#endif
