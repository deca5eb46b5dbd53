/* Numbers as people and spreadsheets write them: 1.234,5 or $1,234.50 or (12) or NA. */
#ifndef ORIEL_IO_NUMBERS_WRITTEN_NUMBER_H
#define ORIEL_IO_NUMBERS_WRITTEN_NUMBER_H

#include <oriel/batch.h>

typedef enum decimal_mark {
    MARK_UNKNOWN,
    MARK_POINT,
    MARK_COMMA,
} decimal_mark;

/* The value under each decimal mark, or ORIEL_NULL where the text is then no number. */
typedef struct written_number {
    oriel_value with_point;
    oriel_value with_comma;
    bool has_fraction;   /* under one of them */
    bool may_be_address; /* as 192.168.100.200 may */
} written_number;

/* Takes all that ori_parse_number does, and thousands separators, a currency symbol, U+2212, a
 * minus at the end and brackets for a minus. */
written_number ori_read_written_number(oriel_text text);

/* As 1,234 does, which is an integer under one mark and has a fraction under the other. */
static inline bool ori_depends_on_mark(const written_number *number)
{
    return number->with_point.type != ORIEL_NULL && number->with_comma.type != ORIEL_NULL &&
           number->with_point.type != number->with_comma.type;
}

/* The only mark under which it is a number, if there is just one. */
static inline decimal_mark ori_evident_mark(const written_number *number)
{
    const bool takes_point = number->with_point.type != ORIEL_NULL;
    const bool takes_comma = number->with_comma.type != ORIEL_NULL;
    return takes_point == takes_comma ? MARK_UNKNOWN : takes_point ? MARK_POINT : MARK_COMMA;
}

/* Whether it is blank, or one of the words that stand for no value, such as NA. */
bool ori_is_missing(oriel_text text);

#endif
