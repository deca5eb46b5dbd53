#include "sql/syntax/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sql/utf8.h"

/* Longer ones come before their own beginnings. */
static const char *const symbols[] = {"<=", ">=", "<>", "!=", "==", "=>", "||", "&&",
                                      "<",  ">",  "=",  ";",  "[",  "]",  "+",  "-",
                                      "*",  "/",  "%",  "(",  ")",  ",",  ".",  ":"};

/* A byte of the text, or 0 beyond its end. */
static unsigned char peek(const lexer *input, size_t ahead)
{
    oriel_text text = input->source->text;
    size_t at = input->offset + ahead;
    return at < text.length ? (unsigned char)text.bytes[at] : 0;
}

static bool at_end(const lexer *input)
{
    return input->offset >= input->source->text.length;
}

static bool accept(lexer *input, const char *spelling)
{
    size_t length = strlen(spelling);
    oriel_text text = input->source->text;
    if (length > text.length - input->offset ||
        memcmp(text.bytes + input->offset, spelling, length) != 0) {
        return false;
    }
    input->offset += length;
    return true;
}

static place place_from(const lexer *input, size_t start)
{
    return (place){input->source, {input->source->text.bytes + start, input->offset - start}};
}

/* False if the text ends first. */
static bool skip_past(lexer *input, const char *closing)
{
    for (; !at_end(input); input->offset++) {
        if (accept(input, closing)) {
            return true;
        }
    }
    return false;
}

static oriel_status skip_blanks(lexer *input, oriel_error *err)
{
    for (;;) {
        size_t start = input->offset;
        if (isspace(peek(input, 0))) {
            input->offset++;
        } else if (accept(input, "--")) {
            (void)skip_past(input, "\n");
        } else if (!accept(input, "/*")) {
            return ORIEL_OK;
        } else if (!skip_past(input, "*/")) {
            return ori_fail_at(err, place_from(input, start), "this comment is never closed");
        }
    }
}

static bool is_word_byte(unsigned char byte)
{
    return isalnum(byte) || byte == '_' || byte == '$' || byte >= 0x80;
}

static void skip_word(lexer *input)
{
    while (is_word_byte(peek(input, 0))) {
        input->offset++;
    }
}

static void skip_digits(lexer *input)
{
    while (isdigit(peek(input, 0))) {
        input->offset++;
    }
}

static oriel_status scan_number(lexer *input, oriel_error *err)
{
    size_t start = input->offset;
    skip_digits(input);
    if (accept(input, ".")) {
        skip_digits(input);
    }
    size_t sign_length = peek(input, 1) == '+' || peek(input, 1) == '-';
    if (tolower(peek(input, 0)) == 'e' && isdigit(peek(input, 1 + sign_length))) {
        input->offset += 1 + sign_length;
        skip_digits(input);
    }
    if (is_word_byte(peek(input, 0))) {
        skip_word(input);
        place where = place_from(input, start);
        return ori_fail_at(err, where, "%s is not a number; a name like this needs backticks",
                           ori_quote(where.text).text);
    }
    return ORIEL_OK;
}

/* Inside the quotes, a doubled quote stands for one. */
static oriel_status scan_quoted(lexer *input, oriel_error *err)
{
    size_t start = input->offset;
    const char quote[] = {(char)peek(input, 0), '\0'};
    while (accept(input, quote)) {
        if (!skip_past(input, quote)) {
            return ori_fail_at(err, place_from(input, start), "this quote is never closed");
        }
    }
    return ORIEL_OK;
}

/* After a backslash: four hexadecimal digits, or another backslash. Returns the length, or 0. */
static size_t read_escape(const char *at, const char *end, uint32_t *unit)
{
    char digits[5] = "";
    memcpy(digits, at + 1, end - at > 4 ? 4 : 1);
    *unit = digits[0] == '\\' ? '\\' : (uint32_t)strtoul(digits, NULL, 16);
    return digits[0] == '\\' ? 2 : strspn(digits, "0123456789abcdefABCDEF") == 4 ? 5 : 0;
}

/* The same for a whole character, which may be a pair of surrogates. */
static size_t read_character(const char *at, const char *end, uint32_t *code_point)
{
    const size_t length = read_escape(at, end, code_point);
    if (length == 0 || (*code_point & 0xf800) != 0xd800) {
        return length;
    }
    uint32_t low;
    if (*code_point >= 0xdc00 || at[length] != '\\' || read_escape(at + length, end, &low) == 0 ||
        (low & 0xfc00) != 0xdc00) {
        return 0;
    }
    *code_point = 0x10000 + ((*code_point & 0x3ff) << 10 | (low & 0x3ff));
    return 2 * length;
}

static oriel_status scan_unicode_string(lexer *input, oriel_error *err)
{
    const char *text = input->source->text.bytes;
    input->offset += strlen("U&");
    const char *at = text + input->offset;
    ORI_TRY(scan_quoted(input, err));
    const char *end = text + input->offset;
    for (size_t length; (at = memchr(at, '\\', (size_t)(end - at))) != NULL; at += length) {
        uint32_t code_point;
        if ((length = read_character(at, end, &code_point)) == 0) {
            return ori_fail_at(err, ((place){input->source, {at, 1}}),
                               "expected a character in four hexadecimal digits, such as \\00e9");
        }
    }
    return ORIEL_OK;
}

static oriel_status scan_symbol(lexer *input, oriel_error *err)
{
    for (size_t i = 0; i < ORI_COUNT(symbols); i++) {
        if (accept(input, symbols[i])) {
            return ORIEL_OK;
        }
    }
    size_t start = input->offset++;
    place where = place_from(input, start);
    return ori_fail_at(err, where, "%s has no meaning here; a name that has it needs backticks",
                       ori_quote(where.text).text);
}

static oriel_status scan(lexer *input, token_kind *kind, oriel_error *err)
{
    unsigned char first = peek(input, 0);
    if (at_end(input)) {
        *kind = TOKEN_END;
        return ORIEL_OK;
    }
    if (isdigit(first) || (first == '.' && isdigit(peek(input, 1)))) {
        *kind = TOKEN_NUMBER;
        return scan_number(input, err);
    }
    if (tolower(first) == 'u' && peek(input, 1) == '&' && peek(input, 2) == '\'') {
        *kind = TOKEN_STRING;
        return scan_unicode_string(input, err);
    }
    if (tolower(first) == 'x' && peek(input, 1) == '\'') {
        return ori_fail_at(err, place_from(input, input->offset),
                           "oriel does not support literals of bytes");
    }
    if (is_word_byte(first)) {
        *kind = TOKEN_WORD;
        skip_word(input);
        return ORIEL_OK;
    }
    if (first == '\'' || first == '`' || first == '"') {
        *kind = first == '\'' ? TOKEN_STRING : TOKEN_QUOTED_NAME;
        return scan_quoted(input, err);
    }
    *kind = TOKEN_SYMBOL;
    return scan_symbol(input, err);
}

oriel_status ori_lexer_next(lexer *input, token *out, oriel_error *err)
{
    ORI_TRY(skip_blanks(input, err));
    size_t start = input->offset;
    ORI_TRY(scan(input, &out->kind, err));
    out->where = place_from(input, start);
    return ORIEL_OK;
}

bool ori_token_is(const token *candidate, const char *spelling)
{
    return ori_text_spells(candidate->where.text, spelling);
}

size_t ori_token_unquote(const token *quoted_token, char *out)
{
    oriel_text text = quoted_token->where.text;
    if (quoted_token->kind == TOKEN_WORD) {
        memcpy(out, text.bytes, text.length);
        return text.length;
    }
    const char *end = text.bytes + text.length;
    const bool has_escapes = tolower((unsigned char)text.bytes[0]) == 'u';
    char *next = out;
    for (const char *at = text.bytes + (has_escapes ? strlen("U&'") : 1); at + 1 < end;) {
        uint32_t code_point;
        if (has_escapes && *at == '\\') {
            at += read_character(at, end, &code_point);
            next = ori_utf8_put(next, code_point);
        } else {
            *next++ = *at;
            at += *at == end[-1] ? 2 : 1;
        }
    }
    return (size_t)(next - out);
}
