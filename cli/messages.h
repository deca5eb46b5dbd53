/* Lines for standard error that may hold the user's text, such as a file's name. */
#ifndef ORIEL_CLI_MESSAGES_H
#define ORIEL_CLI_MESSAGES_H

#include "base/error.h"

/* Like fprintf, but no byte other than a line feed can act on a terminal. */
void print_message(const char *format, ...) ORI_PRINTF(1);

#endif
