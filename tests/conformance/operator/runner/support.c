#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("scenario-runner: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *resize_or_die(void *block, size_t count, size_t item_size)
{
    void *resized = reallocarray(block, count == 0 ? 1 : count, item_size);
    if (resized == NULL) {
        die("out of memory");
    }
    return resized;
}

/* Lengthens the buffer, and returns where the new bytes go. */
static char *extend(buffer *b, size_t length)
{
    if (b->length + length >= b->capacity) {
        b->capacity = 2 * (b->length + length) + 1;
        b->bytes = resize_or_die(b->bytes, b->capacity, 1);
    }
    b->length += length;
    b->bytes[b->length] = '\0';
    return b->bytes + b->length - length;
}

void buffer_append(buffer *b, const void *bytes, size_t length)
{
    memcpy(extend(b, length), bytes, length);
}

void buffer_print(buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    va_start(arguments, format);
    vsnprintf(extend(b, length), length + 1, format, arguments);
    va_end(arguments);
}

void buffer_free(buffer *b)
{
    free(b->bytes);
    *b = (buffer){0};
}
