/* Places in SQL text, and errors that point at them. */
#ifndef ORIEL_SQL_DIAGNOSTIC_H
#define ORIEL_SQL_DIAGNOSTIC_H

#include "base/error.h"

/* It must outlive everything that is made from it. */
typedef struct sql_text {
    const char *name; /* for messages: an option or a file */
    oriel_text text;
} sql_text;

typedef struct place {
    const sql_text *source;
    oriel_text text; /* lies within the source's */
} place;

/* Puts the source's name in front of the message, and the line with a caret below it. Neither
 * then shows a secret (sql/secrets.h). */
void ori_error_locate(oriel_error *err, place where);

#define ori_fail_at(err, where, ...)                                                      \
    (ori_error_set(err, ORIEL_ERR_INVALID, 0, __VA_ARGS__), ori_error_locate(err, where), \
     ORIEL_ERR_INVALID)

#endif
