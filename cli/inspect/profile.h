/* What kinds of value a column's cells are, and the range of its numbers. */
#ifndef ORIEL_CLI_INSPECT_PROFILE_H
#define ORIEL_CLI_INSPECT_PROFILE_H

#include "inspect/example.h"
#include "io/numbers/written_number.h"

/* The cells that are no plain integers, as they read under one decimal mark. */
typedef struct marked_numbers {
    int64_t count;
    double least;
    double greatest;
    bool has_fraction;
    example others; /* that are no numbers */
} marked_numbers;

typedef struct column_profile {
    int64_t present; /* cells that are not NULL */
    bool is_text;    /* by much text, or one code such as 007; the counts below have stopped */
    int64_t missing; /* words such as NA */
    int64_t booleans;
    int64_t lists;
    int64_t integers;
    int64_t least_integer;
    int64_t greatest_integer;
    marked_numbers with_point;
    marked_numbers with_comma;
    example depends_on_mark;
    example foreign_numbers; /* that Flink's formats do not read */
} column_profile;

void profile_start(column_profile *profile);
void profile_add(column_profile *profile, const cell_run *cells);

/* The mark under which more of its cells are numbers, if there is one. */
decimal_mark profile_evident_mark(const column_profile *profile);

static inline const marked_numbers *profile_numbers(const column_profile *profile,
                                                    decimal_mark mark)
{
    return mark == MARK_COMMA ? &profile->with_comma : &profile->with_point;
}

typedef enum content {
    HOLDS_NOTHING,
    HOLDS_BOOLEANS,
    HOLDS_INTEGERS,
    HOLDS_NUMBERS,
    HOLDS_LISTS,
    HOLDS_TEXT,
} content;

/* A few cells of text do not keep a column from being one of numbers. */
content profile_content(const column_profile *profile, decimal_mark mark);

#endif
