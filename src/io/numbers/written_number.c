#include "io/numbers/written_number.h"

#include <strings.h>

#include "base/error.h"
#include "io/number.h"
#include "io/spaces.h"
#include "io/words.h"

enum {
    LONGEST_WRITTEN = 100
};

static const char *const MINUS_SIGNS[] = {"-", "\u2212", "\u2013", NULL};
static const char *const CURRENCIES[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9", NULL};
static const char *const APOSTROPHES[] = {"'", "\u2019", NULL};

bool ori_is_missing(oriel_text text)
{
    static const oriel_text words[] = {{"na", 2},   {"n/a", 3},  {"#n/a", 4}, {"<na>", 4},
                                       {"null", 4}, {"none", 4}, {"\\n", 2},  {"-", 1}};
    text = ori_trim_spaces(text);
    bool is_missing = text.length == 0;
    for (size_t i = 0; !is_missing && text.length <= 4 && i < ORI_COUNT(words); i++) {
        is_missing = text.length == words[i].length &&
                     strncasecmp(text.bytes, words[i].bytes, text.length) == 0;
    }
    return is_missing;
}

/* These two take one of the symbols, and the spaces beside it. */
static bool drop_first(oriel_text *text, const char *const *symbols)
{
    const size_t length = ori_length_of_first(*text, symbols);
    *text = ori_trim_spaces((oriel_text){text->bytes + length, text->length - length});
    return length > 0;
}

static bool drop_last(oriel_text *text, const char *const *symbols)
{
    const size_t length = ori_length_of_last(*text, symbols);
    *text = ori_trim_spaces((oriel_text){text->bytes, text->length - length});
    return length > 0;
}

/* Takes off at most one sign and one currency symbol, and returns whether the sign was a minus. */
static bool drop_signs(oriel_text *text)
{
    static const char *const plus[] = {"+", NULL};
    bool has_currency = drop_first(text, CURRENCIES) || drop_last(text, CURRENCIES);
    const bool has_brackets =
        text->length > 2 && text->bytes[0] == '(' && text->bytes[text->length - 1] == ')';
    if (has_brackets) {
        *text = ori_trim_spaces((oriel_text){text->bytes + 1, text->length - 2});
    }
    const bool is_negative =
        has_brackets || (!drop_first(text, plus) &&
                         (drop_first(text, MINUS_SIGNS) || drop_last(text, MINUS_SIGNS)));
    (void)(has_currency || drop_first(text, CURRENCIES) || drop_last(text, CURRENCIES));
    return is_negative;
}

/* A number on its way to the spelling that ori_parse_number takes. */
typedef struct respelling {
    oriel_text rest;
    char *out;
} respelling;

static void skip(respelling *number, size_t length)
{
    number->rest = (oriel_text){number->rest.bytes + length, number->rest.length - length};
}

static size_t copy_digits(respelling *number)
{
    size_t count = 0;
    for (; count < number->rest.length && ori_is_digit(number->rest.bytes[count]); count++) {
        *number->out++ = number->rest.bytes[count];
    }
    skip(number, count);
    return count;
}

/* The kinds are the other mark itself, a space and an apostrophe. It is 0 if none comes next. */
static char take_separator(respelling *number, char other_mark)
{
    const size_t space = ori_length_of_first(number->rest, ori_spaces());
    const size_t apostrophe = ori_length_of_first(number->rest, APOSTROPHES);
    const bool is_mark = number->rest.length > 0 && number->rest.bytes[0] == other_mark;
    skip(number, space + apostrophe + is_mark);
    return is_mark ? other_mark : space > 0 ? ' ' : apostrophe > 0 ? '\'' : '\0';
}

/* Groups of three with one kind of separator, or India's 12,34,567. */
static bool copy_whole(respelling *number, char other_mark, bool *is_grouped)
{
    const bool starts_with_zero = number->rest.bytes[0] == '0';
    const size_t first = copy_digits(number);
    const char separator = take_separator(number, other_mark);
    *is_grouped = separator != '\0';
    if (!*is_grouped) {
        return true;
    }
    size_t inner = 0;
    size_t last = copy_digits(number);
    for (char next; (next = take_separator(number, other_mark)) != '\0';) {
        if (next != separator || (inner != 0 && last != inner) || last == 0) {
            return false;
        }
        inner = last;
        last = copy_digits(number);
    }
    const bool is_indian = inner == 2 && separator == ',' && first <= 2;
    return !starts_with_zero && first >= 1 && first <= 3 && last == 3 &&
           (inner == 0 || inner == 3 || is_indian);
}

static oriel_value read_with(oriel_text unsigned_text, bool is_negative, char mark,
                             bool *has_fraction)
{
    static const oriel_value none = {.type = ORIEL_NULL};
    char plain[LONGEST_WRITTEN + 1] = "-";
    respelling number = {unsigned_text, plain + is_negative};
    bool is_grouped;
    if (!copy_whole(&number, mark == '.' ? ',' : '.', &is_grouped)) {
        return none;
    }
    const bool has_mark = number.rest.length > 0 && number.rest.bytes[0] == mark;
    if (has_mark) {
        *number.out++ = '.';
        skip(&number, 1);
    }
    if ((has_mark && copy_digits(&number) == 0) ||
        (number.rest.length > 0 && (is_grouped || (number.rest.bytes[0] | ' ') != 'e'))) {
        return none;
    }
    const oriel_value value =
        ori_parse_number(ori_text_between(plain, ori_put_text(number.out, number.rest)));
    *has_fraction |= has_mark && value.type != ORIEL_NULL;
    return value;
}

static bool looks_like_address(oriel_text text)
{
    size_t points = 0;
    unsigned part = 0;
    for (size_t i = 0; i < text.length && part <= 255; i++) {
        points += text.bytes[i] == '.';
        part = text.bytes[i] == '.' ? 0 : part * 10 + (unsigned char)(text.bytes[i] - '0');
    }
    return points == 3 && part <= 255;
}

written_number ori_read_written_number(oriel_text text)
{
    text = ori_trim_spaces(text);
    written_number number = {.with_point = ori_parse_number(text)};
    const bool is_plain = number.with_point.type != ORIEL_NULL;
    if (is_plain && memchr(text.bytes, '.', text.length) == NULL) {
        number.with_comma = number.with_point;
        return number;
    }
    number.has_fraction = is_plain;
    const bool is_negative = drop_signs(&text);
    if (text.length == 0 || text.length > LONGEST_WRITTEN) {
        return number;
    }
    if (!is_plain) {
        number.with_point = read_with(text, is_negative, '.', &number.has_fraction);
    }
    number.with_comma = read_with(text, is_negative, ',', &number.has_fraction);
    number.may_be_address = number.with_comma.type == ORIEL_INT64 && looks_like_address(text);
    return number;
}
