#include "io/read/evidence.h"

#include "io/read/csv_fields.h"

/* A set of decimal marks. */
enum {
    HAS_POINT = 1 << MARK_POINT,
    HAS_COMMA = 1 << MARK_COMMA,
};

bool ori_has_semicolons(const reader_options *options)
{
    return options->format == INPUT_CSV && options->delimiter == ';';
}

number_style ori_style_by_rows(const reader_options *options, unsigned row_marks)
{
    if (row_marks == HAS_COMMA && options->delimiter != ',') {
        return NUMBERS_WITH_COMMA;
    }
    if (row_marks == HAS_POINT) {
        return ori_has_semicolons(options) ? NUMBERS_LIKELY_POINT : NUMBERS_WITH_POINT;
    }
    return row_marks != 0 || ori_has_semicolons(options) ? NUMBERS_UNSURE : NUMBERS_LIKELY_POINT;
}

number_style ori_style_of_mark(decimal_mark mark)
{
    return mark == MARK_POINT   ? NUMBERS_WITH_POINT
           : mark == MARK_COMMA ? NUMBERS_WITH_COMMA
                                : NUMBERS_OPEN;
}

void ori_note_marks_in_row(const reader_options *options, oriel_text row, unsigned *marks)
{
    field_cursor fields = {row, .delimiter = options->delimiter};
    while (options->format == INPUT_CSV && !fields.has_ended) {
        const oriel_text text = ori_take_field(&fields);
        if (((*marks & HAS_POINT) == 0 && memchr(text.bytes, '.', text.length) != NULL) ||
            ((*marks & HAS_COMMA) == 0 && memchr(text.bytes, ',', text.length) != NULL)) {
            const written_number number = ori_read_written_number(ori_field_contents(text));
            const decimal_mark mark = ori_evident_mark(&number);
            *marks |= number.has_fraction && mark != MARK_UNKNOWN ? 1U << mark : 0;
        }
    }
}

void ori_narrow_orders(date_orders *possible, oriel_text text)
{
    const date_orders left = *possible & ori_date_orders_of(text);
    *possible = left != 0 ? left : *possible;
}

static void weigh_date(finding *found, oriel_text text)
{
    ori_narrow_orders(&found->column.orders, text);
    found->is_over = ori_is_one_order(found->column.orders);
}

static void weigh_number(finding *found, oriel_text text, oriel_text row)
{
    number_style *style = &found->column.numbers;
    const written_number number = ori_read_written_number(text);
    const decimal_mark mark = number.may_be_address ? MARK_UNKNOWN : ori_evident_mark(&number);
    found->has_likely_point |= mark == MARK_UNKNOWN &&
                               memchr(text.bytes, '.', text.length) != NULL &&
                               number.with_comma.type != ORIEL_NULL;
    found->has_comma |= mark == MARK_COMMA;
    ori_note_marks_in_row(found->options, row, &found->row_marks);
    found->is_over = mark == MARK_POINT || (mark == MARK_COMMA && *style == NUMBERS_UNSURE);
    if (found->is_over && !(found->has_comma && mark == MARK_POINT)) {
        *style = ori_style_of_mark(mark);
    }
}

void ori_weigh_rows(finding *found, const chunk *rows, size_t column)
{
    const oriel_text *texts = rows->columns[column].texts;
    for (size_t row = 0; row < rows->row_count && !found->is_over; row++) {
        if (found->is_time) {
            weigh_date(found, texts[row]);
        } else {
            weigh_number(found, texts[row], rows->raw_rows[row]);
        }
    }
}

void ori_conclude_finding(finding *found)
{
    found->is_over = true;
    if (found->is_time) {
        return;
    }
    number_style *style = &found->column.numbers;
    const number_style by_rows =
        found->has_comma ? NUMBERS_WITH_COMMA : ori_style_by_rows(found->options, found->row_marks);
    const bool contradicts =
        *style == NUMBERS_LIKELY_POINT &&
        (by_rows == NUMBERS_UNSURE || (by_rows == NUMBERS_WITH_COMMA && found->has_likely_point));
    *style = contradicts ? *style : by_rows;
}
