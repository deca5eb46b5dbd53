#include "io/column_names.h"

#include <locale.h>
#include <pthread.h>
#include <wctype.h>

#include "io/spaces.h"

static locale_t unicode;

static void load_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static uint32_t lower_case(uint32_t code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (code < 0x80) {
        return code >= 'A' && code <= 'Z' ? code | ' ' : code;
    }
    (void)pthread_once(&once, load_unicode);
    return unicode != (locale_t)0 ? (uint32_t)towlower_l((wint_t)code, unicode) : code;
}

static void skip(oriel_text *text, size_t length)
{
    *text = (oriel_text){text->bytes + length, text->length - length};
}

/* Takes a character, and the joints after it unless they end the name. */
static uint32_t take_letter(oriel_text *name)
{
    uint32_t code = (unsigned char)name->bytes[0];
    const size_t length = code < 0x80 ? 1 : ori_decode_utf8(name->bytes, name->length, &code);
    const uint32_t letter =
        length > 0 ? lower_case(code) : UINT32_MAX - (unsigned char)name->bytes[0];
    skip(name, ori_max_size(length, 1));
    for (oriel_text rest = *name; rest.length > 0;) {
        const size_t joint = rest.bytes[0] == '_' || rest.bytes[0] == '-' || rest.bytes[0] == '\n'
                                 ? 1
                                 : ori_length_of_first(rest, ori_spaces());
        if (joint == 0) {
            *name = rest;
            break;
        }
        skip(&rest, joint);
    }
    return letter;
}

bool ori_names_are_alike(oriel_text a, oriel_text b)
{
    a = ori_trim_spaces(a);
    b = ori_trim_spaces(b);
    while (a.length > 0 && b.length > 0) {
        if (take_letter(&a) != take_letter(&b)) {
            return false;
        }
    }
    return a.length == b.length;
}

static size_t count_matches(oriel_text name, const char *const *columns, size_t column_count,
                            bool (*matches)(oriel_text a, oriel_text b), size_t found[2])
{
    size_t count = 0;
    for (size_t i = 0; i < column_count; i++) {
        if (matches(name, ori_text_of(columns[i])) && count++ < 2) {
            found[count - 1] = i;
        }
    }
    return count;
}

size_t ori_match_column(const char *name, const char *const *columns, size_t column_count,
                        size_t found[2])
{
    const oriel_text text = ori_text_of(name);
    const size_t count = count_matches(text, columns, column_count, ori_text_equals, found);
    return count > 0 ? count
                     : count_matches(text, columns, column_count, ori_names_are_alike, found);
}
