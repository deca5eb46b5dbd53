#include "sql/functions/date_pattern.h"

#include "sql/functions/text_values.h"

static bool is_strict(pattern_use use)
{
    return use == STRICT_PRINTING || use == STRICT_PARSING;
}

bool ori_pattern_item_is_number(pattern_item item)
{
    return ori_is_among(item.letter, "yYuwWDdFHkKhmsSAnN") ||
           (ori_is_among(item.letter, "MLQqec") && item.count <= 2);
}

oriel_text ori_pattern_word(char letter, size_t count, int64_t value)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                           "Thursday", "Friday", "Saturday"};
    static const char *const quarters[][4] = {
        {"Q1", "Q2", "Q3", "Q4"},
        {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"},
        {"1", "2", "3", "4"}};
    static const char *const eras[][2] = {
        {"BC", "AD"}, {"Before Christ", "Anno Domini"}, {"B", "A"}};
    const size_t style = count <= 3 ? 0 : count - 3;
    if (letter == 'a') {
        return ori_text_of(value ? "PM" : "AM");
    }
    if (letter == 'G' || letter == 'Q' || letter == 'q') {
        return ori_text_of(letter == 'G' ? eras[style][value] : quarters[style][value - 1]);
    }
    const char *name = letter == 'M' || letter == 'L' ? months[value - 1] : weekdays[value];
    return (oriel_text){name, style == 0 ? 3 : style == 1 ? strlen(name) : 1};
}

/* How often Java lets the letter be repeated; 0 if it is none of its letters. */
static size_t most_repeats(char letter, pattern_use use)
{
    if (!is_strict(use)) {
        return letter == 'X'                                    ? 3
               : ori_is_among(letter, "GyYMLwWDdFEuaHkKhmsSzZ") ? LONGEST_DATE_PATTERN
                                                                : 0;
    }
    return ori_is_among(letter, "aWF")            ? 1
           : ori_is_among(letter, "dHkKhmswV")    ? 2
           : letter == 'D'                        ? 3
           : ori_is_among(letter, "zvO")          ? 4
           : ori_is_among(letter, "GMLQqEecBXxZ") ? 5
           : letter == 'S'                        ? 9
           : ori_is_among(letter, "yuYAnNgp")     ? 19
                                                  : 0;
}

static bool is_supported(pattern_item item, pattern_use use)
{
    static const char *const letters[] = {
        [STRICT_PRINTING] = "GyuYMLQqwWDdEecaHkKhmsSAnN",
        [STRICT_PARSING] = "yuYMLDdEaHkKhmsSnXxZ",
        [LENIENT_PRINTING] = "GyYMLwWDdFEuaHkKhmsSZX",
        [LENIENT_PARSING] = "yYMLDdEaHkKhmsSzZX",
    };
    const bool is_localised_offset = item.letter == 'Z' && item.count == 4;
    const bool is_one_letter_word = ori_is_among(item.letter, "MLE") && item.count == 5;
    return ori_is_among(item.letter, letters[use]) &&
           !(use == STRICT_PARSING && (is_localised_offset || is_one_letter_word));
}

static oriel_status check_letter(date_pattern *pattern, pattern_item item, oriel_error *err)
{
    const size_t most = most_repeats(item.letter, pattern->use);
    if (item.count > most) {
        pattern->is_invalid = true;
        return most == 0 ? ori_fail(err, ORIEL_ERR_INVALID,
                                    "%c is no letter of a date pattern; to keep it as it is, put "
                                    "it in quotes: ''%c''",
                                    item.letter, item.letter)
                         : ori_fail(err, ORIEL_ERR_INVALID,
                                    "a date pattern can have at most %zu of the letter %c in a row",
                                    most, item.letter);
    }
    if (pattern->use == STRICT_PRINTING && ori_is_among(item.letter, "VzvOXxZ")) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "the pattern letter %c needs a zone, but Flink formats a timestamp "
                        "without one; FROM_UNIXTIME can write an offset",
                        item.letter);
    }
    if (!is_supported(item, pattern->use)) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "oriel does not support the pattern letter %c in this function",
                        item.letter);
    }
    return ORIEL_OK;
}

static oriel_status refuse_syntax(date_pattern *pattern, const char *what, oriel_error *err)
{
    pattern->is_invalid = true;
    return ori_fail(err, ORIEL_ERR_INVALID, "the date pattern has %s", what);
}

static bool has_letter(const date_pattern *pattern, char letter)
{
    for (size_t i = 0; i < pattern->count; i++) {
        if (pattern->items[i].letter == letter) {
            return true;
        }
    }
    return false;
}

oriel_status ori_date_pattern_compile(oriel_text text, pattern_use use, date_pattern *pattern,
                                      oriel_error *err)
{
    pattern->use = use;
    pattern->is_invalid = false;
    pattern->count = 0;
    if (text.length > LONGEST_DATE_PATTERN) {
        return ori_fail(err, ORIEL_ERR_INVALID, "a date pattern can have at most %d bytes",
                        LONGEST_DATE_PATTERN);
    }
    time_cursor rest = {text.bytes, text.bytes + text.length};
    bool is_quoted = false;
    int depth = 0;
    while (rest.at < rest.end) {
        const char byte = *rest.at++;
        pattern_item item = {0, (uint8_t)byte};
        if (byte == '\'' && !ori_take_byte(&rest, '\'')) {
            is_quoted = !is_quoted;
            continue;
        }
        if (!is_quoted && (byte | ('a' - 'A')) >= 'a' && (byte | ('a' - 'A')) <= 'z') {
            for (item = (pattern_item){byte, 1}; ori_take_byte(&rest, byte);) {
                item.count++;
            }
            ORI_TRY(check_letter(pattern, item, err));
        } else if (!is_quoted && is_strict(use) && ori_is_among(byte, "[]{}#")) {
            depth += byte == '[' ? 1 : -1;
            if (depth < 0 || !ori_is_among(byte, "[]")) {
                return refuse_syntax(pattern, "a bracket or # that needs quotes", err);
            }
            item.letter = byte;
        }
        pattern->items[pattern->count++] = item;
    }
    if (use == LENIENT_PARSING && has_letter(pattern, 'E') &&
        (!has_letter(pattern, 'd') || has_letter(pattern, 'Y'))) {
        return ori_fail(err, ORIEL_ERR_INVALID,
                        "oriel reads the pattern letter E only along with d, and not with Y");
    }
    return is_quoted ? refuse_syntax(pattern, "a quote that is not closed", err) : ORIEL_OK;
}
