/* Rewrites patterns from one syntax to another. */
#ifndef ORIEL_SQL_FUNCTIONS_REGEX_SYNTAX_H
#define ORIEL_SQL_FUNCTIONS_REGEX_SYNTAX_H

#include "sql/functions/text_values.h"

typedef struct rewriting {
    bool is_invalid;         /* Java refuses the pattern */
    const char *unsupported; /* else what it has that PCRE2 would read differently, or NULL */
} rewriting;

/* From Java's syntax to PCRE2's. */
rewriting ori_rewrite_java_regex(oriel_text pattern, text_builder *out);

/* From that of SIMILAR TO to Java's. `escape` is one character or none. False if it is invalid. */
bool ori_rewrite_similar(oriel_text pattern, oriel_text escape, text_builder *out);

#endif
