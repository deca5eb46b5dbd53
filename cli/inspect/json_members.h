/*
 * Takes all the members out of rows of JSON, where a reader gives only those that it was asked for.
 * As in the reader, a line is walked only if its layout is new, and only then can it have a new
 * name.
 */
#ifndef ORIEL_CLI_INSPECT_JSON_MEMBERS_H
#define ORIEL_CLI_INSPECT_JSON_MEMBERS_H

#include "base/chunk.h"
#include "inspect/columns.h"

typedef struct json_members json_members;

/* NULL without memory. */
json_members *json_members_new(column_set *columns);

/* Accepts NULL. */
void json_members_free(json_members *members);

/* The chunk has its raw rows, straight from a reader. False without memory. */
bool json_members_add(json_members *members, const chunk *rows, size_t input);

#endif
