#include "sql/speller.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

enum {
    LONGEST_NAME = 128,
    SHORTEST_PART = 3,
    /* A part of a name is further from it than one slip of the hand, but nearer than two. */
    EDIT_DISTANCE = 2,
    PART_DISTANCE = 3,
};

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the case. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1];
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = ori_min_size(ori_min_size(above[j], row[j - 1]) + 1,
                                  above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = ori_min_size(row[j], rows[(i - 2) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

/* As "tum" is of "tumble", and "method" of "request.method". */
static bool is_part(const char *part, size_t part_length, const char *whole, size_t whole_length)
{
    return part_length >= SHORTEST_PART && part_length < whole_length &&
           (strncasecmp(part, whole, part_length) == 0 ||
            strcasecmp(part, whole + whole_length - part_length) == 0);
}

void ori_speller_offer(speller *guess, const char *name)
{
    size_t word_length = strlen(guess->word);
    size_t name_length = strlen(name);
    if (word_length > LONGEST_NAME || name_length > LONGEST_NAME) {
        return;
    }
    size_t edits = count_edits(guess->word, word_length, name, name_length);
    bool is_near = edits <= (ori_max_size(word_length, name_length) + 1) / 3;
    size_t distance = EDIT_DISTANCE * edits;
    if (is_part(guess->word, word_length, name, name_length) ||
        is_part(name, name_length, guess->word, word_length)) {
        is_near = true;
        distance = ori_min_size(distance, PART_DISTANCE);
    }
    if (is_near && (guess->nearest == NULL || distance < guess->distance)) {
        guess->nearest = name;
        guess->distance = distance;
    }
}

spelling_hint ori_speller_hint(const speller *guess)
{
    spelling_hint hint = {""};
    if (guess->nearest != NULL) {
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean %s?",
                       ori_quote_string(guess->nearest).text);
    }
    return hint;
}
