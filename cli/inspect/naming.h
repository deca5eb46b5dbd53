/* Which names a job can be given, and how. */
#ifndef ORIEL_CLI_INSPECT_NAMING_H
#define ORIEL_CLI_INSPECT_NAMING_H

#include "inspect/columns.h"
#include "io/text.h"

/* Whether a job that names the column gets the cells that were surveyed. */
static inline bool can_be_read(const column *one)
{
    return !one->is_lacking && !one->is_object && one->name.length > 0 &&
           strlen(one->name.bytes) == one->name.length;
}

static inline bool is_name_of_bound(const char *name)
{
    return strcmp(name, "window_start") == 0 || strcmp(name, "window_end") == 0 ||
           strcmp(name, "window_time") == 0;
}

/* The quote that a name needs in --key: none, or one that it does not hold. NULL if it holds both.
 */
static inline const char *quote_in_list(const char *name)
{
    const bool is_bare = strchr(name, ',') == NULL && strchr("`\" \t", name[0]) == NULL &&
                         !ori_is_blank(name[strlen(name) - 1]);
    return is_bare ? "" : strchr(name, '`') == NULL ? "`" : strchr(name, '"') == NULL ? "\"" : NULL;
}

#endif
