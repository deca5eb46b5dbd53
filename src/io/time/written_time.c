/*
 *     time  = [weekday] date [clock [zone]] | [weekday] month day clock [zone] year [zone]
 *     date  = n/n/n | day month year | month day year | year month day | n年n月n日
 *     clock = h:mm[:ss[.fff]] [AM | PM] | h.mm.ss[.fff] | h AM | h PM
 *
 * The whole may stand in square brackets, as in Apache's logs.
 */
#include "io/time/written_time.h"

#include "io/spaces.h"

typedef struct numeral {
    uint32_t value;
    size_t digits;
} numeral;

typedef struct time_reading {
    time_cursor text;
    time_parts parts;
    bool needs_order; /* so the date is still in `numerals` */
    numeral numerals[3];
    bool is_mail_date; /* 31 Jan 2026 */
} time_reading;

static bool is_at_digit(const time_cursor *text)
{
    return text->at < text->end && ori_is_digit(*text->at);
}

static bool is_at_letter(const time_cursor *text)
{
    return text->at < text->end && (unsigned char)((*text->at | ' ') - 'a') < 26;
}

static bool take_spaces(time_cursor *text)
{
    const char *start = text->at;
    size_t length;
    while (text->at < text->end && !ori_is_visible_ascii(*text->at) &&
           (length = ori_length_of_first(ori_text_between(text->at, text->end), ori_spaces())) >
               0) {
        text->at += length;
    }
    return text->at > start;
}

/* One of the bytes, with any spaces around it, or only spaces. */
static bool take_gap(time_cursor *text, const char *bytes)
{
    bool is_there = take_spaces(text);
    if (text->at < text->end && *text->at != '\0' && strchr(bytes, *text->at) != NULL) {
        text->at++;
        is_there = true;
    }
    return take_spaces(text) || is_there;
}

static bool take_word(time_cursor *text, const char *word)
{
    time_cursor rest = *text;
    const bool is_there = ori_take_letters(&rest, word, strlen(word)) && !is_at_letter(&rest);
    *text = is_there ? rest : *text;
    return is_there;
}

static bool take_numeral(time_cursor *text, numeral *number)
{
    const char *start = text->at;
    const bool is_there = ori_take_number(text, 1, 4, &number->value);
    number->digits = (size_t)(text->at - start);
    return is_there && number->digits != 3 && !is_at_digit(text);
}

/* ---- Dates ---- */

static bool make_date(numeral year, numeral month, numeral day, date *out)
{
    *out = (date){ori_full_year(year.value, year.digits), month.value, day.value};
    return year.digits >= 2 && month.digits <= 2 && day.digits <= 2 && ori_date_exists(*out);
}

static bool make_date_in_order(const numeral *n, date_orders order, date *out)
{
    return order == ORDER_DMY   ? make_date(n[2], n[1], n[0], out)
           : order == ORDER_MDY ? make_date(n[2], n[0], n[1], out)
                                : make_date(n[0], n[1], n[2], out);
}

static bool take_month(time_cursor *text, numeral *month)
{
    month->digits = 2;
    if (!ori_take_month_name(text, &month->value)) {
        return false;
    }
    (void)(month->value == 9 && ori_take_letters(text, "t", 1));
    (void)ori_take_byte(text, '.');
    return true;
}

static void skip_ordinal_ending(time_cursor *text)
{
    (void)(take_word(text, "st") || take_word(text, "nd") || take_word(text, "rd") ||
           take_word(text, "th"));
}

/* The year of 31.01.2026 may end with a point, and its parts may have spaces between them. */
static bool take_numeric_date(time_reading *found)
{
    time_cursor *text = &found->text;
    numeral *n = found->numerals;
    const char separator = text->at < text->end ? *text->at : '\0';
    if (separator != '/' && separator != '-' && separator != '.') {
        return false;
    }
    for (size_t i = 1; i < 3; i++) {
        if (!ori_take_byte(text, separator)) {
            return false;
        }
        (void)(separator == '.' && take_spaces(text));
        if (!take_numeral(text, &n[i])) {
            return false;
        }
    }
    (void)(separator == '.' && ori_take_byte(text, '.'));
    found->needs_order = n[0].digits <= 2;
    return found->needs_order || make_date_in_order(n, ORDER_YMD, &found->parts.day);
}

static bool take_sign(time_cursor *text, const char *const *signs)
{
    const size_t length = ori_length_of_first(ori_text_between(text->at, text->end), signs);
    text->at += length;
    return length > 0;
}

/* After the year's numeral, in Chinese, Japanese or Korean. */
static bool take_east_asian_date(time_reading *found)
{
    static const char *const signs[][3] = {{"年", "년"}, {"月", "월"}, {"日", "일"}};
    time_cursor *text = &found->text;
    numeral *n = found->numerals;
    for (size_t i = 1; i < 3; i++) {
        if (!take_sign(text, signs[i - 1])) {
            return false;
        }
        (void)take_spaces(text);
        if (!take_numeral(text, &n[i])) {
            return false;
        }
    }
    return take_sign(text, signs[2]) && make_date_in_order(n, ORDER_YMD, &found->parts.day);
}

static bool take_date_from_number(time_reading *found)
{
    time_cursor *text = &found->text;
    numeral *n = found->numerals;
    if (!take_numeral(text, &n[0])) {
        return false;
    }
    const time_cursor after_first = *text;
    skip_ordinal_ending(text);
    found->is_mail_date = ori_take_byte(text, ' ');
    (void)take_gap(text, "-/.");
    if (!is_at_letter(text)) {
        *text = after_first;
        found->is_mail_date = false;
        const bool is_ascii = text->at == text->end || ori_is_visible_ascii(*text->at);
        return is_ascii ? take_numeric_date(found) : take_east_asian_date(found);
    }
    if (!take_month(text, &n[1])) {
        return false;
    }
    (void)take_gap(text, "-/,");
    return take_numeral(text, &n[2]) &&
           make_date_in_order(n, n[0].digits == 4 ? ORDER_YMD : ORDER_DMY, &found->parts.day);
}

/* ---- Clocks and zones ---- */

/* AM, pm or a.m. */
static bool take_half_of_day(time_cursor *text, bool *is_afternoon)
{
    time_cursor rest = *text;
    (void)take_spaces(&rest);
    *is_afternoon = ori_take_letters(&rest, "p", 1);
    if (!*is_afternoon && !ori_take_letters(&rest, "a", 1)) {
        return false;
    }
    (void)ori_take_byte(&rest, '.');
    if (!take_word(&rest, "m")) {
        return false;
    }
    (void)ori_take_byte(&rest, '.');
    *text = rest;
    return true;
}

static bool take_clock(time_cursor *text, time_parts *parts)
{
    if (!ori_take_number(text, 1, 2, &parts->hour)) {
        return false;
    }
    /* Without seconds, 9.30 may as well be a fraction of an hour. */
    const char joint =
        text->end - text->at >= 6 && text->at[0] == '.' && text->at[3] == '.' ? '.' : ':';
    const bool has_minutes = ori_take_byte(text, joint);
    if (has_minutes && !ori_take_number(text, 2, 2, &parts->minute)) {
        return false;
    }
    if (has_minutes && ori_take_byte(text, joint)) {
        if (!ori_take_number(text, 2, 2, &parts->second) ||
            ((ori_take_byte(text, '.') || ori_take_byte(text, ',')) &&
             !ori_take_fraction(text, &parts->millisecond))) {
            return false;
        }
    }
    bool is_afternoon;
    if (!take_half_of_day(text, &is_afternoon)) {
        return has_minutes && !is_at_digit(text);
    }
    const bool is_of_twelve = parts->hour >= 1 && parts->hour <= 12;
    parts->hour = parts->hour % 12 + (is_afternoon ? 12 : 0);
    return is_of_twelve;
}

/* RFC 2822 gives these their American meanings. Elsewhere CST may as well be China's. */
static bool take_mail_zone(time_cursor *text, int64_t *offset_ms)
{
    static const struct {
        const char *name;
        int hours;
    } zones[] = {{"ut", 0},   {"edt", -4}, {"est", -5}, {"cdt", -5}, {"cst", -6},
                 {"mdt", -6}, {"mst", -7}, {"pdt", -7}, {"pst", -8}};
    for (size_t i = 0; i < ORI_COUNT(zones); i++) {
        if (take_word(text, zones[i].name)) {
            *offset_ms = zones[i].hours * HOUR_MS;
            return true;
        }
    }
    return false;
}

/* What only names an offset that was given: CET, (Central European Time), [Europe/Paris]. */
static void skip_zone_name(time_cursor *text)
{
    (void)take_spaces(text);
    const char closing = ori_take_byte(text, '(') ? ')' : ori_take_byte(text, '[') ? ']' : '\0';
    if (closing != '\0') {
        const char *end = memchr(text->at, closing, (size_t)(text->end - text->at));
        text->at = end != NULL ? end + 1 : text->at - 1;
        return;
    }
    bool is_afternoon;
    if (!take_half_of_day(&(time_cursor){text->at, text->end}, &is_afternoon)) {
        while (is_at_letter(text)) {
            text->at++;
        }
    }
}

static void take_any_zone(time_reading *found)
{
    time_cursor rest = found->text;
    int64_t offset_ms;
    (void)take_spaces(&rest);
    if (!found->parts.has_offset &&
        ((found->is_mail_date && take_mail_zone(&rest, &offset_ms)) ||
         (ori_take_offset(&rest, &offset_ms) && !is_at_letter(&rest)))) {
        found->parts.has_offset = true;
        found->parts.offset_ms = offset_ms;
        skip_zone_name(&rest);
        found->text = rest;
    }
}

static bool take_rest_after_date(time_reading *found)
{
    time_cursor *text = &found->text;
    if (text->at == text->end) {
        return true;
    }
    /* Without the year, 31 Jan 10:05:30 would pass for a time in 2010. */
    const char *gaps = found->numerals[2].digits == 4 ? ",_:" : ",_";
    if (!ori_take_letters(text, "t", 1) && !take_gap(text, gaps)) {
        return false;
    }
    /* With no space after it, a hyphen would be the sign of an offset. */
    if (ori_take_byte(text, '-') && !take_spaces(text)) {
        return false;
    }
    (void)(take_word(text, "at") && take_spaces(text));
    if (!take_clock(text, &found->parts)) {
        return false;
    }
    take_any_zone(found);
    return true;
}

/* ---- The whole ---- */

static bool take_time_from_month(time_reading *found)
{
    time_cursor *text = &found->text;
    numeral *n = found->numerals;
    if (!take_month(text, &n[0])) {
        return false;
    }
    (void)take_gap(text, "-/");
    if (!take_numeral(text, &n[1])) {
        return false;
    }
    skip_ordinal_ending(text);
    (void)take_gap(text, "-/,");
    const bool has_year_last = take_clock(&(time_cursor){text->at, text->end}, &(time_parts){0});
    if (has_year_last) {
        (void)take_clock(text, &found->parts);
        take_any_zone(found);
        (void)take_spaces(text);
    }
    if (!take_numeral(text, &n[2]) || !make_date_in_order(n, ORDER_MDY, &found->parts.day)) {
        return false;
    }
    if (!has_year_last) {
        return take_rest_after_date(found);
    }
    take_any_zone(found);
    return n[2].digits == 4;
}

static bool read_time(oriel_text written, time_reading *found)
{
    written = ori_trim_spaces(written);
    *found = (time_reading){.text = {written.bytes, written.bytes + written.length}};
    time_cursor *text = &found->text;
    if (written.length > 2 && text->end[-1] == ']' && ori_take_byte(text, '[')) {
        text->end--;
    }
    if (is_at_letter(text) && ori_take_weekday_name(text)) {
        (void)ori_take_byte(text, '.');
        (void)take_gap(text, ",");
    }
    const bool is_read = is_at_letter(text)
                             ? take_time_from_month(found)
                             : take_date_from_number(found) && take_rest_after_date(found);
    return is_read && text->at == text->end;
}

/* Those of `orders` under which the date exists, and whether they all give the same one. */
static date_orders try_orders(time_reading *found, date_orders orders, bool *do_agree)
{
    date_orders possible = 0;
    *do_agree = true;
    for (date_orders order = ORDER_DMY; order <= ORDER_YMD; order *= 2) {
        date day;
        if ((orders & order) != 0 && make_date_in_order(found->numerals, order, &day)) {
            *do_agree &= possible == 0 || memcmp(&day, &found->parts.day, sizeof day) == 0;
            found->parts.day = day;
            possible |= order;
        }
    }
    return possible;
}

bool ori_read_written_time(oriel_text text, date_orders orders, time_parts *parts)
{
    time_reading found;
    bool is_read = read_time(text, &found);
    if (is_read && found.needs_order) {
        bool do_agree;
        is_read = try_orders(&found, orders != 0 ? orders : ANY_ORDER, &do_agree) != 0 && do_agree;
    }
    *parts = found.parts;
    return is_read;
}

date_orders ori_date_orders_of(oriel_text text)
{
    time_reading found;
    bool do_agree;
    return read_time(text, &found) && found.needs_order ? try_orders(&found, ANY_ORDER, &do_agree)
                                                        : 0;
}
