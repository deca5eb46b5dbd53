/* How the bytes of an input become lines of UTF-8. */
#ifndef ORIEL_IO_BYTES_TEXT_FORM_H
#define ORIEL_IO_BYTES_TEXT_FORM_H

#include <stdbool.h>

typedef enum line_rule {
    LINES_AS_THEY_ARE,
    LINES_OF_CSV,  /* if the first ends with a bare CR, every CR is a line feed */
    LINES_OF_JSON, /* the same, and each object of an array or of indented JSON gets one line */
} line_rule;

/* What the first bytes showed. */
typedef struct text_findings {
    const char *marked_encoding; /* NULL if there is no byte order mark */
    bool has_cr_ends;
    bool spans_lines; /* it is JSON, but not one object a line */
} text_findings;

typedef struct text_form {
    const char *encoding; /* a name that iconv knows, or NULL; a byte order mark overrules it */
    line_rule lines;
    text_findings *found; /* optional */
} text_form;

#endif
