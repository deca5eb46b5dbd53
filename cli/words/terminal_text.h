/* Text from files and names, printed so that no byte of it can act on a terminal. */
#ifndef ORIEL_CLI_WORDS_TERMINAL_TEXT_H
#define ORIEL_CLI_WORDS_TERMINAL_TEXT_H

#include <stdio.h>

#include "base/error.h"

/* The length of the character that starts the text, which is not empty. It is 0 for a control, for
 * one that turns text around, and for what is not UTF-8. */
size_t showable_length(oriel_text text);

bool is_showable(oriel_text text);

/* Any other byte but a line feed is written as \x1b. */
void print_showable(FILE *out, oriel_text text);

/* The same for standard error, formatted as by printf. */
void print_message(const char *format, ...) ORI_PRINTF(1);

#endif
