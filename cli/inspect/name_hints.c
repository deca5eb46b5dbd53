#include "inspect/name_hints.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const words_of[] = {
    [HINTS_AT_EVENT_TIME] = "time timestamp ts datetime event",
    [HINTS_AT_TIME] = "time timestamp ts datetime event date at day epoch when t start created "
                      "updated end",
    [HINTS_AT_ONLY_TIME] = "timestamp ts datetime date",
    [HINTS_AT_CODE] = "id code key status no number zip",
    [HINTS_AT_MEASURE] = "amount price value total cost sales revenue bytes size latency delay "
                         "duration count score mag quantity qty distance temperature",
};

static bool is_among(const char *word, size_t length, const char *words)
{
    while (*words != '\0') {
        const size_t own = strcspn(words, " ");
        if (own == length && strncasecmp(word, words, length) == 0) {
            return true;
        }
        words += own + (words[own] == ' ');
    }
    return false;
}

static bool parts_words(unsigned char before, unsigned char after)
{
    return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool name_has_hint(oriel_text name, name_hint hint)
{
    if (hint == HINTS_AT_ONLY_TIME && is_among(name.bytes, name.length, "time t")) {
        return true;
    }
    for (size_t start = 0, end = 1; end <= name.length; end++) {
        if (end == name.length ||
            parts_words((unsigned char)name.bytes[end - 1], (unsigned char)name.bytes[end])) {
            if (is_among(name.bytes + start, end - start, words_of[hint])) {
                return true;
            }
            start = end;
        }
    }
    return false;
}
