#include "io/read/json_tokens.h"

#include "io/text.h"

static const char ESCAPE_LETTERS[] = {'"', '\\', '/', 'b', 'f', 'n', 'r', 't'};
static const char ESCAPED_BYTES[] = {'"', '\\', '/', '\b', '\f', '\n', '\r', '\t'};

/* The code unit of \uXXXX, or -1. */
static int32_t read_code_unit(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    int32_t unit = 0;
    for (size_t i = 2; i < 6; i++) {
        int letter = at[i] | ('a' - 'A');
        if (!ori_is_digit(at[i]) && (letter < 'a' || letter > 'f')) {
            return -1;
        }
        unit = unit * 16 + (ori_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return unit;
}

/* `at` is a backslash. Returns the end of the escape, or NULL. */
static const char *read_escape(const char *at, uint32_t *code_point)
{
    for (size_t i = 0; i < sizeof ESCAPE_LETTERS; i++) {
        if (at[1] == ESCAPE_LETTERS[i]) {
            *code_point = (unsigned char)ESCAPED_BYTES[i];
            return at + 2;
        }
    }
    int32_t unit = read_code_unit(at);
    if (unit < 0xd800 || unit > 0xdfff) {
        *code_point = (uint32_t)unit;
        return unit >= 0 ? at + 6 : NULL;
    }
    int32_t low = read_code_unit(at + 6);
    *code_point = (uint32_t)(0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00));
    return unit < 0xdc00 && low >= 0xdc00 && low <= 0xdfff ? at + 12 : NULL;
}

static const char *read_lax_escape(const char *at, uint32_t *code_point)
{
    const char *end = read_escape(at, code_point);
    if (end != NULL || read_code_unit(at) < 0) {
        return end;
    }
    *code_point = '?';
    return at + 6;
}

char *ori_json_unescape(const char *at, const char *end, char *out)
{
    while (at != NULL && at < end) {
        if (*at == '\\') {
            uint32_t code_point;
            at = read_lax_escape(at, &code_point);
            out = ori_encode_utf8(out, code_point);
        } else {
            *out++ = *at++;
        }
    }
    return out;
}

static ORI_ALWAYS_INLINE const char *skip_string(const char *at, bool is_lax)
{
    for (at++; at != NULL;) {
        uint64_t marks = ori_mark_not_plain_json(ori_load_word(at));
        if (marks == 0) {
            at += 8;
            continue;
        }
        at += ori_first_mark(marks);
        if (*at == '"') {
            return at + 1;
        }
        uint32_t code_point;
        if (*at == '\\') {
            at = is_lax ? read_lax_escape(at, &code_point) : read_escape(at, &code_point);
            continue;
        }
        size_t length =
            (*at & 0x80) != 0 ? ori_decode_utf8(at, 4, &code_point) : is_lax && *at != '\n';
        at = length > 0 ? at + length : NULL;
    }
    return NULL;
}

const char *ori_json_skip_string(const char *at)
{
    return skip_string(at, false);
}

const char *ori_json_skip_lax_string(const char *at)
{
    return skip_string(at, true);
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ') {
        at++;
    }
    return at;
}

/* string : */
static const char *skip_key(const char *at)
{
    at = *at == '"' ? ori_json_skip_string(at) : NULL;
    return at != NULL && *at == ':' ? skip_spaces(at + 1) : NULL;
}

static const char *skip_value(const char *at, int depth_left)
{
    if (*at != '[' && *at != '{') {
        return *at == '"' ? ori_json_skip_string(at) : ori_json_skip_bare_value(at);
    }
    if (depth_left == 0) {
        return NULL;
    }
    char closer = *at == '{' ? '}' : ']';
    if (at[1] == closer) {
        return at + 2;
    }
    do {
        at = skip_spaces(at + 1);
        at = closer == '}' ? skip_key(at) : at;
        at = at != NULL ? skip_value(at, depth_left - 1) : NULL;
        at = at != NULL ? skip_spaces(at) : NULL;
    } while (at != NULL && *at == ',');
    return at != NULL && *at == closer ? at + 1 : NULL;
}

const char *ori_json_skip_container(const char *at)
{
    return skip_value(at, JSON_DEEPEST_SKIPPED);
}
