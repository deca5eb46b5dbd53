#include "io/read/block.h"
#include "io/read/json_walker.h"
#include "plain.h"

/* ---- The grammar of RFC 8259, with valid UTF-8 and paired surrogates ---- */

static bool takes(const char **at, const char *any_of)
{
    bool is_there = **at != '\0' && strchr(any_of, **at) != NULL;
    *at += is_there;
    return is_there;
}

static bool takes_all(const char **at, const char *any_of)
{
    size_t length = strspn(*at, any_of);
    *at += length;
    return length > 0;
}

static bool takes_token(const char **at, const char *token)
{
    (void)takes_all(at, " \t\r");
    bool is_there = strncmp(*at, token, strlen(token)) == 0;
    *at += is_there ? strlen(token) : 0;
    return is_there;
}

static long take_code_unit(const char **at)
{
    if (!takes(at, "u") || strspn(*at, "0123456789abcdefABCDEF") < 4) {
        return -1;
    }
    char digits[5] = {0};
    memcpy(digits, *at, 4);
    *at += 4;
    return strtol(digits, NULL, 16);
}

static bool takes_character(const char **at)
{
    if (!takes(at, "\\")) {
        uint32_t code = (unsigned char)**at;
        size_t length = code < 0x80 ? code >= ' ' : ori_decode_utf8(*at, 4, &code);
        *at += length;
        return length > 0;
    }
    if (takes(at, "\"\\/bfnrt")) {
        return true;
    }
    long unit = take_code_unit(at);
    if (unit >= 0 && unit >> 10 == 0xd800 >> 10) {
        return takes(at, "\\") && take_code_unit(at) >> 10 == 0xdc00 >> 10;
    }
    return unit >= 0 && unit >> 10 != 0xdc00 >> 10;
}

static bool takes_rest_of_string(const char **at)
{
    while (!takes(at, "\"")) {
        if (!takes_character(at)) {
            return false;
        }
    }
    return true;
}

static bool takes_number(const char **at)
{
    const char *digits = "0123456789";
    (void)takes(at, "-");
    if ((!takes(at, "0") && !takes_all(at, digits)) || (takes(at, ".") && !takes_all(at, digits))) {
        return false;
    }
    return !takes(at, "eE") || ((void)takes(at, "+-"), takes_all(at, digits));
}

static bool takes_value(const char **at)
{
    bool is_object = takes_token(at, "{");
    if (!is_object && !takes_token(at, "[")) {
        return takes_token(at, "\"") ? takes_rest_of_string(at)
                                     : takes_token(at, "null") || takes_token(at, "true") ||
                                           takes_token(at, "false") || takes_number(at);
    }
    const char *closer = is_object ? "}" : "]";
    if (takes_token(at, closer)) {
        return true;
    }
    do {
        bool has_key = !is_object ||
                       (takes_token(at, "\"") && takes_rest_of_string(at) && takes_token(at, ":"));
        if (!has_key || !takes_value(at)) {
            return false;
        }
    } while (takes_token(at, ","));
    return takes_token(at, closer);
}

static bool is_valid_line(const char *line)
{
    const char *start = line;
    return takes_token(&start, "{") && takes_value(&line) && takes_token(&line, "\n");
}

/* ---- The walker alone, checked against the grammar ---- */

const reading JSON_READING = {.options = {.format = INPUT_JSONL, .keeps_raw_rows = true},
                              .requests = {{.name = "a"}, {.name = "b.c"}, {.name = "c.a"}}};

static bool note_member(void *user, const json_member *member)
{
    buffer *cells = user;
    for (size_t i = 0; i < 3; i++) {
        if (ori_text_equals(member->name, ori_text_of(JSON_READING.requests[i].name))) {
            bool is_null = ori_text_equals(member->source, BYTES("null"));
            cells[i].length = 0;
            transcribe_value(
                &cells[i], (oriel_value){is_null ? ORIEL_NULL : ORIEL_TEXT, .text = member->text});
        }
    }
    return true;
}

buffer read_json_plainly(const char *at, uint64_t seed)
{
    json_walker *walker = ori_json_walker_new();
    buffer transcript = {0};
    for (int line = 1; *at != '\0'; line++, at = strchr(at, '\n') + 1) {
        oriel_text raw = ori_line_text(at, strchr(at, '\n'));
        buffer cells[3] = {0};
        const char *cause;
        bool is_valid = ori_json_walk(walker, raw, note_member, cells, &cause) == ORIEL_OK;
        if (is_valid != is_valid_line(at)) {
            fail_msg("seed %d: valid is not %d for %.*s", (int)seed, is_valid, (int)raw.length, at);
        }
        add(&transcript, "%d:%s", line, is_valid ? "" : " bad");
        for (size_t i = 0; i < 3; i++) {
            if (is_valid) {
                add_bytes(&transcript, cells[i].length > 0 ? contents(&cells[i]) : BYTES(" null"));
            }
            free(cells[i].bytes);
        }
        add(&transcript, " <");
        add_bytes(&transcript, raw);
        add(&transcript, ">\n");
    }
    ori_json_walker_free(walker);
    return transcript;
}
