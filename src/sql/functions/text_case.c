/* Upper and lower case. */
#include <locale.h>
#include <wctype.h>

#include "sql/functions/text_values.h"

/* The variants, each the first letter that the function changes. */
enum {
    TO_LOWER = 'A',
    TO_UPPER = 'a',
};

static bool is_letter_from(char byte, int first)
{
    return byte >= first && byte <= first + ('z' - 'a');
}

static char change_letter(char byte, int first)
{
    return (char)(is_letter_from(byte, first) ? byte ^ ('a' ^ 'A') : byte);
}

static oriel_status change_ascii_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    for (size_t i = 0; i < text.length; i++) {
        out[i] = change_letter(text.bytes[i], call->node->callee->variant);
    }
    return ORIEL_OK;
}

/* Letters that become several, which the C library cannot say. */
static const char *expansion_of(uint32_t code, int direction)
{
    static const struct {
        uint32_t code;
        const char *capitals;
    } expansions[] = {
        {0xdf, "SS"},
        {0x149, "\u02bcN"},
        {0x1f0, "J\u030c"},
        {0x390, "\u0399\u0308\u0301"},
        {0x3b0, "\u03a5\u0308\u0301"},
        {0x587, "\u0535\u0552"},
        {0xfb00, "FF"},
        {0xfb01, "FI"},
        {0xfb02, "FL"},
        {0xfb03, "FFI"},
        {0xfb04, "FFL"},
        {0xfb05, "ST"},
        {0xfb06, "ST"},
    };
    for (size_t i = 0; direction == TO_UPPER && i < ORI_COUNT(expansions); i++) {
        if (expansions[i].code == code) {
            return expansions[i].capitals;
        }
    }
    return direction == TO_LOWER && code == 0x130 ? "i\u0307" : NULL;
}

static bool is_cased(uint32_t code, locale_t unicode)
{
    return iswupper_l(code, unicode) || iswlower_l(code, unicode);
}

static void add_changed(text_builder *out, oriel_text text, int direction, locale_t unicode)
{
    enum {
        CAPITAL_SIGMA = 0x3a3,
        FINAL_SIGMA = 0x3c2,
    };
    uint32_t previous = 0;
    for (size_t offset = 0; offset < text.length;) {
        const uint32_t code = ori_take_code_point(text, &offset);
        const char *expansion = expansion_of(code, direction);
        size_t ahead = offset;
        if (expansion != NULL) {
            ori_add_string(out, expansion);
        } else if (direction == TO_UPPER) {
            ori_add_code_point(out, towupper_l(code, unicode));
        } else if (code == CAPITAL_SIGMA && is_cased(previous, unicode) &&
                   (ahead == text.length ||
                    !is_cased(ori_take_code_point(text, &ahead), unicode))) {
            ori_add_code_point(out, FINAL_SIGMA);
        } else {
            ori_add_code_point(out, towlower_l(code, unicode));
        }
        previous = code;
    }
}

static oriel_status change_case_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    unsigned bits = 0;
    for (size_t i = 0; i < text.length; i++) {
        bits |= (unsigned char)text.bytes[i];
    }
    if (bits < 0x80) {
        return change_ascii_row(call, result);
    }
    locale_t *unicode = call->state;
    if (*unicode == NULL) {
        *unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    }
    if (*unicode == NULL) {
        return ori_call_fail(call, "the locale C.UTF-8, which knows the cases, cannot be loaded");
    }
    text_builder out = ori_start_text(call, text.length);
    add_changed(&out, text, call->node->callee->variant, *unicode);
    return ori_give_built(&out, result);
}

static void release_locale(void *state)
{
    const locale_t *unicode = state;
    if (*unicode != NULL) {
        freelocale(*unicode);
    }
}

/* As in Flink, a word is a run of ASCII letters and digits. */
static oriel_status initcap_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    char *out = ori_call_new_text(call, text.length, result);
    if (out == NULL) {
        return ori_fail_nomem(call->err);
    }
    bool is_in_word = false;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        out[i] = change_letter(byte, is_in_word ? TO_LOWER : TO_UPPER);
        is_in_word =
            is_letter_from(byte, 'a') || is_letter_from(byte, 'A') || (byte >= '0' && byte <= '9');
    }
    return ORIEL_OK;
}

/* clang-format off */
const function ori_text_case_functions[] = {
    {"lower", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, change_ascii_row, .variant = TO_LOWER,
     .dialects = LOOSE_ONLY},
    {"upper", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, change_ascii_row, .variant = TO_UPPER,
     .dialects = LOOSE_ONLY},
    {"lower", 1, 1, {ORIEL_TEXT}, TYPE_FIRST, change_case_row, .variant = TO_LOWER,
     .dialects = FLINK_ONLY, .state_size = sizeof(locale_t), .release = release_locale},
    {"upper", 1, 1, {ORIEL_TEXT}, TYPE_FIRST, change_case_row, .variant = TO_UPPER,
     .dialects = FLINK_ONLY, .state_size = sizeof(locale_t), .release = release_locale},
    {"initcap", 1, 1, {ORIEL_TEXT}, TYPE_FIRST, initcap_row, .dialects = FLINK_ONLY},
    {0},
};
/* clang-format on */
