#include "stream/listener.h"

#include <stdarg.h>
#include <stdio.h>

void ori_tell_that(listener to, const char *format, ...)
{
    char message[sizeof(oriel_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ori_tell(to, message);
}
