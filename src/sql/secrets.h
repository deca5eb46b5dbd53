/*
 * The parts of SQL text that no message may show: the values of 'properties.*', and of any option
 * whose name suggests a secret. They are found without the lexer, because the text that is shown is
 * often wrong, as when a password has a bare quote, and an option in a comment is as secret.
 */
#ifndef ORIEL_SQL_SECRETS_H
#define ORIEL_SQL_SECRETS_H

#include <oriel/batch.h>

/* The first that ends after `from`. If there is none, it is empty and at the end of the text. */
oriel_text ori_next_secret(oriel_text sql, const char *from);

#endif
