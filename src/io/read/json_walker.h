/* Checks one line of JSON in full and visits its members, through simdjson. */
#ifndef ORIEL_IO_READ_JSON_WALKER_H
#define ORIEL_IO_READ_JSON_WALKER_H

#include <oriel/batch.h>

enum {
    JSON_PADDING = 64, /* bytes that may be loaded beyond a line */
    JSON_DEEPEST = 256,
};

typedef struct json_walker json_walker;

typedef struct json_member {
    oriel_text name;   /* dotted; valid during the visit */
    oriel_text source; /* the value as it stands in the line */
    oriel_text text;   /* the contents of a string, valid during the visit; else the source */
    int depth;         /* the objects around it */
} json_member;

/* Comes to the members of an object before the object. Returns false without memory. */
typedef bool (*json_visit_fn)(void *user, const json_member *member);

/* NULL without memory. */
ORIEL_LINKAGE json_walker *ori_json_walker_new(void);

/* Accepts NULL. */
ORIEL_LINKAGE void ori_json_walker_free(json_walker *walker);

/* Fails with ORIEL_ERR_NOMEM, or with ORIEL_ERR_BAD_ROW and a static `cause`, perhaps after some
 * visits. */
ORIEL_LINKAGE oriel_status ori_json_walk(json_walker *walker, oriel_text line, json_visit_fn visit,
                                         void *user, const char **cause);

#endif
