#include "messages.h"

#include <stdarg.h>
#include <string.h>

#include "terminal_text.h"

enum {
    LONGEST_MESSAGE = 8192 /* two paths of the longest kind */
};

void print_message(const char *format, ...)
{
    char text[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_showable(stderr, (oriel_text){text, strlen(text)});
}
