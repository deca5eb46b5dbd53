/* JSON values as trees, read through simdjson. */
#ifndef ORIEL_SQL_FUNCTIONS_JSON_TREE_H
#define ORIEL_SQL_FUNCTIONS_JSON_TREE_H

#include <oriel/batch.h>

enum {
    JSON_TREE_DEEPEST = 256
};

typedef enum json_kind {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_VERBATIM, /* text that is JSON already */
    JSON_ARRAY,
    JSON_OBJECT,
} json_kind;

typedef struct json_node {
    json_kind kind;
    oriel_text text; /* the contents of a string; the spelling of any other scalar */
    oriel_text key;  /* within an object, where it may be repeated */
    const struct json_node *first;
    const struct json_node *next;
} json_node;

typedef struct json_reader json_reader;

/*
 * Reads the first value, and like Flink ignores what follows it. *reader starts as NULL, and holds
 * the tree until its next use. *root is NULL if the text is no JSON. Fails with ORIEL_ERR_NOMEM, or
 * with ORIEL_ERR_BAD_ROW beyond JSON_TREE_DEEPEST.
 */
ORIEL_LINKAGE oriel_status ori_json_read(json_reader **reader, oriel_text text,
                                         const json_node **root);

/* Accepts NULL. */
ORIEL_LINKAGE void ori_json_reader_free(json_reader *reader);

#endif
