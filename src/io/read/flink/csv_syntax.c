#include "io/read/flink/csv_syntax.h"

#include "io/text.h"

enum {
    STRIDE = 64 /* a fixed count, so that the compiler makes vector code */
};

static csv_role step_in_quotes(const csv_dialect *dialect, csv_cursor *cursor, int byte)
{
    if (byte == dialect->quote) {
        cursor->phase = AFTER_QUOTE;
        return CSV_MARKUP;
    }
    cursor->is_escaping = byte == dialect->escape;
    return cursor->is_escaping ? CSV_MARKUP : CSV_CONTENT;
}

static csv_role step_in_field(const csv_dialect *dialect, csv_cursor *cursor, int byte)
{
    const csv_phase phase = cursor->phase;
    const bool is_closed = phase == AFTER_QUOTE || phase == AFTER_QUOTE_AND_SPACE;
    if (byte == dialect->quote && phase != IN_BARE_FIELD && phase != AFTER_QUOTE_AND_SPACE) {
        cursor->phase = IN_QUOTES;
        return is_closed ? CSV_CONTENT : CSV_MARKUP;
    }
    if (is_closed && byte <= ' ') {
        cursor->phase = AFTER_QUOTE_AND_SPACE;
        return CSV_MARKUP;
    }
    cursor->phase = IN_BARE_FIELD;
    cursor->is_escaping = !is_closed && byte == dialect->escape;
    return is_closed ? CSV_JUNK : cursor->is_escaping ? CSV_MARKUP : CSV_CONTENT;
}

csv_role ori_csv_step(const csv_dialect *dialect, csv_cursor *cursor, char byte)
{
    const size_t matched = cursor->delimiter_bytes;
    const csv_phase phase = cursor->phase;
    cursor->delimiter_bytes = 0;
    cursor->is_after_return = false;
    if (cursor->is_escaping) {
        cursor->is_escaping = false;
        return CSV_ESCAPED;
    }
    if (phase == IN_QUOTES) {
        return step_in_quotes(dialect, cursor, (unsigned char)byte);
    }
    if (byte == '\r') {
        cursor->is_after_return = true;
        return CSV_MARKUP;
    }
    const bool is_skipping = phase == IN_COMMENT || (phase == AT_ROW && dialect->allows_comments);
    if (byte == '\n') {
        cursor->phase = AT_ROW;
        return is_skipping ? CSV_NO_ROW : CSV_ROW_END;
    }
    if (is_skipping && (phase == IN_COMMENT || byte == '#' || byte == ' ')) {
        cursor->phase = byte == '#' ? IN_COMMENT : phase;
        return CSV_MARKUP;
    }
    if (byte != dialect->delimiter[matched]) {
        return step_in_field(dialect, cursor, (unsigned char)byte);
    }
    if (matched + 1 < dialect->delimiter_length) {
        cursor->delimiter_bytes = matched + 1;
        cursor->phase = phase <= AT_FIELD ? IN_BARE_FIELD : phase;
        return CSV_CONTENT;
    }
    cursor->phase = AT_FIELD;
    return CSV_DELIMITER;
}

static bool has_comment_or_indent(oriel_text text)
{
    const char *end = text.bytes + text.length;
    for (const char *line = text.bytes; line < end; line++) {
        if (*line == '#' || *line == ' ') {
            return true;
        }
        if ((line = memchr(line, '\n', (size_t)(end - line))) == NULL) {
            break;
        }
    }
    return false;
}

bool ori_csv_is_standard(const csv_dialect *dialect, oriel_text text)
{
    return dialect->delimiter_length == 1 && dialect->delimiter[0] != '"' &&
           !ori_has_mark(text, dialect->escape) &&
           (dialect->quote == '"' ||
            !(ori_has_mark(text, '"') || ori_has_mark(text, dialect->quote))) &&
           !(dialect->allows_comments && has_comment_or_indent(text));
}

/* The last byte is not judged. */
static bool has_lone_return(oriel_text text)
{
    if (!ori_has_mark(text, '\r')) {
        return false;
    }
    const char *at = text.bytes;
    const char *last = at + text.length - 1;
    uint8_t found = 0;
    for (; last - at >= STRIDE; at += STRIDE) {
        for (size_t i = 0; i < STRIDE; i++) {
            found |= (at[i] == '\r') & (at[i + 1] != '\n');
        }
    }
    for (; at < last; at++) {
        found |= (at[0] == '\r') & (at[1] != '\n');
    }
    return found != 0;
}

row_survey ori_csv_survey(const csv_dialect *dialect, csv_cursor *cursor, char *bytes, size_t from,
                          size_t to)
{
    const oriel_text all = {bytes, to};
    /* The scanner starts again from the row's start, unless that would more than double its work.
     */
    if (from <= to - from && ori_csv_is_standard(dialect, all) && !has_lone_return(all)) {
        scan_state state = {.delimiter = dialect->delimiter[0], .has_quoting = true};
        row_survey quick = ori_scanner(ori_instruction_set())->survey(&state, all);
        /* Otherwise the cursor has to be moved, for the bytes to come. */
        if (quick.whole_length > 0) {
            quick.line_feeds -= ori_count_line_feeds((oriel_text){bytes, from});
            return quick;
        }
    }
    row_survey survey = {0};
    for (size_t at = from; at < to; at++) {
        if (cursor->is_after_return && bytes[at] != '\n') {
            bytes[--at] = '\n';
        }
        const csv_role role = ori_csv_step(dialect, cursor, bytes[at]);
        survey.whole_length =
            role == CSV_ROW_END || role == CSV_NO_ROW ? at + 1 : survey.whole_length;
        survey.line_feeds += bytes[at] == '\n';
    }
    return survey;
}
