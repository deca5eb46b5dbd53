#include "words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

words words_of(const char *line)
{
    return (words){.line = line, .rest = line};
}

bool words_remain(const words *w)
{
    return *w->rest != '\0';
}

static bool end_word_at(words *w, const char *end)
{
    if (*end != ' ' && *end != '\0') {
        return false;
    }
    w->rest = end + strspn(end, " ");
    return true;
}

bool words_take(words *w, const char *word)
{
    size_t length = strlen(word);
    return strncmp(w->rest, word, length) == 0 && end_word_at(w, w->rest + length);
}

bool words_either(words *w, const char *first, const char *second)
{
    if (words_take(w, first)) {
        return true;
    }
    if (!words_take(w, second)) {
        words_malformed(w);
    }
    return false;
}

int64_t words_number(words *w)
{
    char *end;
    errno = 0;
    int64_t number = strtoll(w->rest, &end, 10);
    if (errno != 0 || end == w->rest || !end_word_at(w, end)) {
        words_malformed(w);
    }
    return number;
}

void words_malformed(const words *w)
{
    die("malformed line: %s", w->line);
}
