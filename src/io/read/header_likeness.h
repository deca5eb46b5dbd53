/* Whether the first line of a log's later file is a header. */
#ifndef ORIEL_IO_READ_HEADER_LIKENESS_H
#define ORIEL_IO_READ_HEADER_LIKENESS_H

#include "io/text.h"

typedef enum header_likeness {
    SAME_HEADER,    /* but for quotes */
    CHANGED_HEADER, /* it has at least half of the names, or the names are half of its fields */
    NO_HEADER,
} header_likeness;

header_likeness ori_compare_with_header(oriel_text line, oriel_text header, char delimiter);

#endif
