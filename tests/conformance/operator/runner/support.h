/* What the runner needs for itself. It ends the program when it cannot go on. */
#ifndef RUNNER_SUPPORT_H
#define RUNNER_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);

/* realloc for `count` items, which may be 0. */
void *resize_or_die(void *block, size_t count, size_t item_size);

/* Growing bytes, followed by a zero byte once there are any. All zeros is the empty buffer. */
typedef struct buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} buffer;

void buffer_append(buffer *b, const void *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void buffer_print(buffer *b, const char *format, ...);
void buffer_free(buffer *b);

/* Java's addition. */
static inline int64_t wrapping_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

#endif
