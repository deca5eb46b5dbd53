#include "io/read/csv_fields.h"

#include "io/read/block.h"
#include "io/spaces.h"

oriel_text ori_take_field(field_cursor *row)
{
    const char *start = row->rest.bytes;
    const char *end = start + row->rest.length;
    const char *at = start;
    /* A doubled quote reads as one that closes and one that opens. */
    while (at < end && *at == '"') {
        const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
        at = closing != NULL ? closing + 1 : end;
    }
    while (at < end && *at != row->delimiter && *at != '\n') {
        at++;
    }
    row->has_line_feed = at < end && *at == '\n';
    row->has_ended = at == end || row->has_line_feed;
    row->rest = ori_text_between(at + (at < end), end);
    return row->has_line_feed ? ori_line_text(start, at) : ori_text_between(start, at);
}

oriel_text ori_field_contents(oriel_text field)
{
    field = ori_trim_spaces(field);
    return ori_is_quoted_field(field) ? (oriel_text){field.bytes + 1, field.length - 2} : field;
}

bool ori_is_padded_header(oriel_text line, char delimiter)
{
    field_cursor row = {line, .delimiter = delimiter};
    bool has_space = false;
    for ((void)ori_take_field(&row); !row.has_ended;) {
        const oriel_text field = ori_take_field(&row);
        if (field.length > 0 && field.bytes[0] != ' ') {
            return false;
        }
        has_space |= ori_trim_blanks(field).length > 0;
    }
    return has_space;
}

bool ori_has_trailing_delimiter(oriel_text row, char delimiter, size_t name_count)
{
    field_cursor fields = {row, .delimiter = delimiter};
    oriel_text last;
    size_t count = 0;
    do {
        last = ori_take_field(&fields);
        count++;
    } while (!fields.has_ended);
    return count == name_count + 1 && ori_trim_blanks(last).length == 0;
}

static bool looks_like_json(oriel_text line)
{
    line = ori_trim_blanks(line);
    if (line.length == 0 || (line.bytes[0] != '{' && line.bytes[0] != '[')) {
        return false;
    }
    const oriel_text rest = ori_trim_blanks((oriel_text){line.bytes + 1, line.length - 1});
    return rest.length == 0 || rest.bytes[0] == (line.bytes[0] == '{' ? '"' : '{');
}

const char *ori_other_kind_of_file(oriel_text line)
{
    if (looks_like_json(line)) {
        return "this looks like JSON, but is read as CSV; add --format jsonl";
    }
    return memchr(line.bytes, '\0', line.length) == NULL
               ? NULL
               : "the header has zero bytes; save a workbook as CSV, unpack an archive, or add "
                 "--encoding utf-16le or utf-16be";
}
