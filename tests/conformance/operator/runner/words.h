/* A cursor over the words of one line. A line that does not fit the format ends the program, so
 * that a typing mistake is never taken for a refusal by oriel. */
#ifndef RUNNER_WORDS_H
#define RUNNER_WORDS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct words {
    const char *line;
    const char *rest;
} words;

words words_of(const char *line);
bool words_remain(const words *w);

/* Moves past the next word if it is this one. */
bool words_take(words *w, const char *word);

/* Reads one of two words, and tells whether it was the first. */
bool words_either(words *w, const char *first, const char *second);

int64_t words_number(words *w);

__attribute__((noreturn)) void words_malformed(const words *w);

#endif
