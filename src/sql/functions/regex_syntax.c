#include "sql/functions/regex_syntax.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/time/time_parts.h"

typedef struct rewriter {
    time_cursor rest;
    text_builder *out;
    rewriting outcome;
    int class_depth;
} rewriter;

static oriel_text rest_of(const time_cursor *text)
{
    return ori_text_between(text->at, text->end);
}

static bool take(time_cursor *text, const char *string)
{
    const bool is_there = ori_text_has_at(rest_of(text), 0, ori_text_of(string));
    text->at += is_there ? strlen(string) : 0;
    return is_there;
}

static void copy_through(rewriter *state, const char *last)
{
    const oriel_text rest = rest_of(&state->rest);
    const size_t length =
        ori_min_size(ori_text_find(rest, 0, ori_text_of(last)) + strlen(last), rest.length);
    ori_add_text(state->out, ori_text_slice(rest, 0, length));
    state->rest.at += length;
}

/* ---- Java's escapes ---- */

static bool take_code_unit(time_cursor *text, uint32_t *unit)
{
    char digits[5] = "";
    for (size_t i = 0; i < 4; i++) {
        if (text->at == text->end || !isxdigit((unsigned char)*text->at)) {
            return false;
        }
        digits[i] = *text->at++;
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static void rewrite_code_point(rewriter *state)
{
    uint32_t code = 0;
    uint32_t low;
    state->outcome.is_invalid |= !take_code_unit(&state->rest, &code);
    time_cursor ahead = state->rest;
    if (code >> 10 == 0x36 && take(&ahead, "\\u") && take_code_unit(&ahead, &low) &&
        low >> 10 == 0x37) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
        state->rest = ahead;
    } else if (code >> 11 == 0x1b) {
        state->outcome.unsupported = "half of a surrogate pair";
    }
    char escape[16];
    (void)snprintf(escape, sizeof escape, "\\x{%x}", code);
    ori_add_string(state->out, escape);
}

static void rewrite_property(rewriter *state, bool is_negated)
{
    static const char *const ascii_classes[][2] = {
        {"{Lower}", "lower"}, {"{Upper}", "upper"}, {"{ASCII}", "ascii"},   {"{Alpha}", "alpha"},
        {"{Digit}", "digit"}, {"{Alnum}", "alnum"}, {"{Punct}", "punct"},   {"{Graph}", "graph"},
        {"{Print}", "print"}, {"{Blank}", "blank"}, {"{XDigit}", "xdigit"}, {"{Cntrl}", "cntrl"},
        {"{Space}", "space"},
    };
    for (size_t i = 0; i < ORI_COUNT(ascii_classes); i++) {
        if (take(&state->rest, ascii_classes[i][0])) {
            ori_add_string(state->out, state->class_depth > 0 ? "[:" : "[[:");
            ori_add_string(state->out, is_negated ? "^" : "");
            ori_add_string(state->out, ascii_classes[i][1]);
            ori_add_string(state->out, state->class_depth > 0 ? ":]" : ":]]");
            return;
        }
    }
    ori_add_string(state->out, is_negated ? "\\P" : "\\p");
    if (take(&state->rest, "{")) {
        (void)take(&state->rest, "Is");
        ori_add_byte(state->out, '{');
        copy_through(state, "}");
    }
}

/* Java's \b, unlike its \w, knows the letters and digits of every script. */
#define WORD "[\\p{L}\\p{Nd}_]"
#define BOUNDARY "(?:(?<=" WORD ")(?!" WORD ")|(?<!" WORD ")(?=" WORD "))"

static void rewrite_escape(rewriter *state)
{
    if (state->rest.at == state->rest.end) {
        state->outcome.is_invalid = true;
        return;
    }
    const char letter = *state->rest.at++;
    if (letter == 'u') {
        rewrite_code_point(state);
    } else if (letter == 'p' || letter == 'P') {
        rewrite_property(state, letter == 'P');
    } else if (letter == 'b' || letter == 'B') {
        state->outcome.is_invalid |= state->class_depth > 0;
        ori_add_string(state->out, letter == 'b' ? BOUNDARY : "(?!" BOUNDARY ")");
    } else if (letter == 'N' || letter == '0') {
        state->outcome.unsupported = letter == 'N' ? "\\N" : "an octal escape";
    } else {
        state->outcome.is_invalid |= ori_is_among(letter, "CEFIJKLMOTUYgijlmoqy");
        ori_add_byte(state->out, '\\');
        ori_add_byte(state->out, letter);
        if (letter == 'Q') {
            copy_through(state, "\\E");
        } else if (letter == 'x' && ori_text_has_at(rest_of(&state->rest), 0, ori_text_of("{"))) {
            copy_through(state, "}");
        }
    }
    /* After a set such as \w, Java takes a hyphen for itself, where PCRE2 sees a bad range. */
    if (state->class_depth > 0 && ori_is_among(letter, "dDsSwWhHvVpP")) {
        ori_add_string(state->out, take(&state->rest, "-") ? "\\-" : "");
    }
}

/* ---- Java's classes and groups ---- */

static void open_class(rewriter *state)
{
    const bool is_negated = take(&state->rest, "^");
    if (state->class_depth++ == 0) {
        ori_add_string(state->out, is_negated ? "[^" : "[");
    } else if (is_negated) {
        state->outcome.unsupported = "a negated class within a class";
    }
    /* The escapes keep PCRE2 from seeing a POSIX class. */
    if (state->rest.at < state->rest.end && ori_is_among(*state->rest.at, "]:.=-")) {
        ori_add_byte(state->out, '\\');
        ori_add_byte(state->out, *state->rest.at++);
    }
}

/* A class within a class adds its members to it. */
static void rewrite_in_class(rewriter *state, char byte)
{
    if (byte == '&' && take(&state->rest, "&")) {
        state->outcome.unsupported = "&& in a class";
    } else if (byte != ']' || --state->class_depth == 0) {
        ori_add_byte(state->out, byte);
    }
}

static void rewrite_group(rewriter *state)
{
    ori_add_byte(state->out, '(');
    state->outcome.is_invalid |= take(&state->rest, "*");
    if (!take(&state->rest, "?")) {
        return;
    }
    ori_add_byte(state->out, '?');
    const char *flags = state->rest.at;
    for (; state->rest.at < state->rest.end && ori_is_among(*state->rest.at, "idmsuxU-");
         state->rest.at++) {
        if (ori_is_among(*state->rest.at, "dU")) {
            state->outcome.unsupported = "the flag d or U";
        } else if (*state->rest.at != 'u') {
            ori_add_byte(state->out, *state->rest.at);
        }
    }
    state->outcome.is_invalid |=
        state->rest.at == state->rest.end ||
        !ori_is_among(*state->rest.at, state->rest.at > flags ? ":)" : ":)=!<>");
}

/* PCRE2 would take a brace that starts no count for itself. */
static void check_count(rewriter *state)
{
    time_cursor ahead = state->rest;
    uint32_t count;
    const bool has_least = ori_take_number(&ahead, 1, 9, &count);
    (void)(take(&ahead, ",") && ori_take_number(&ahead, 0, 9, &count));
    state->outcome.is_invalid |= !has_least || !take(&ahead, "}");
}

static void rewrite_plain(rewriter *state, char byte, char previous)
{
    if (byte == '{') {
        check_count(state);
    }
    if (ori_is_among(byte, "*+?{") && ori_is_among(previous, byte == '{' ? "^$|(*+?}" : "^$")) {
        state->outcome.unsupported = "a repeat of nothing, of an anchor or of a repeat";
    }
    ori_add_byte(state->out, byte);
}

rewriting ori_rewrite_java_regex(oriel_text pattern, text_builder *out)
{
    rewriter state = {{pattern.bytes, pattern.bytes + pattern.length}, .out = out};
    char previous = '|'; /* a letter after an escape */
    while (state.rest.at < state.rest.end) {
        const char byte = *state.rest.at++;
        if (byte == '\\') {
            rewrite_escape(&state);
        } else if (byte == '[') {
            open_class(&state);
        } else if (state.class_depth > 0) {
            rewrite_in_class(&state, byte);
        } else if (byte == '(') {
            rewrite_group(&state);
        } else {
            rewrite_plain(&state, byte, previous);
        }
        previous = (char)(byte == '\\' || byte == '[' ? 'a' : byte);
    }
    state.outcome.is_invalid |= state.class_depth > 0;
    return state.outcome;
}

/* ---- SIMILAR TO ---- */

static bool take_named_class(time_cursor *rest, text_builder *out)
{
    static const char *const classes[][3] = {
        {"[:ALPHA:]", "[:alpha:]", "a-zA-Z"},        {"[:UPPER:]", "[:upper:]", "A-Z"},
        {"[:LOWER:]", "[:lower:]", "a-z"},           {"[:DIGIT:]", "[:digit:]", "0-9"},
        {"[:ALNUM:]", "[:alnum:]", "a-zA-Z0-9"},     {"[:SPACE:]", "[:space:]", " "},
        {"[:WHITESPACE:]", "[:whitespace:]", "\\s"},
    };
    for (size_t i = 0; i < ORI_COUNT(classes); i++) {
        if (take(rest, classes[i][0]) || take(rest, classes[i][1])) {
            ori_add_string(out, classes[i][2]);
            return true;
        }
    }
    return false;
}

/* As in Flink, a full stop stays a wildcard. */
bool ori_rewrite_similar(oriel_text pattern, oriel_text escape, text_builder *out)
{
    static const char specials[] = "[]()|^-+*_%?{}";
    time_cursor rest = {pattern.bytes, pattern.bytes + pattern.length};
    bool is_in_class = false;
    ori_add_string(out, "\\A(?:");
    while (rest.at < rest.end) {
        if (escape.length > 0 && ori_text_has_at(rest_of(&rest), 0, escape)) {
            rest.at += escape.length;
            const bool is_special = rest.at < rest.end && ori_is_among(*rest.at, specials);
            if (!is_special && !ori_text_has_at(rest_of(&rest), 0, escape)) {
                return false;
            }
            const oriel_text character = ori_character_at(rest_of(&rest), 0);
            ori_add_string(out, ispunct((unsigned char)*rest.at) ? "\\" : "");
            ori_add_text(out, character);
            rest.at += character.length;
            continue;
        }
        if (is_in_class && take_named_class(&rest, out)) {
            continue;
        }
        const char byte = *rest.at++;
        if (is_in_class ? ori_is_among(byte, "[()|+*_%?{}") : byte == ']') {
            return false;
        }
        if (byte == '%' || byte == '_') {
            ori_add_string(out, byte == '%' ? "(?s:.*)" : ".");
        } else {
            ori_add_string(out, !is_in_class && ori_is_among(byte, "\\$") ? "\\" : "");
            ori_add_byte(out, byte);
        }
        is_in_class = byte == '[' || (is_in_class && byte != ']');
    }
    ori_add_string(out, ")\\z");
    return !is_in_class;
}
