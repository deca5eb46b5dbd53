#include "io/read/totals.h"

#include "base/error.h"
#include "io/column_names.h"
#include "io/read/csv_fields.h"

static bool is_label_of_totals(oriel_text cell)
{
    static const char *const labels[] = {"total", "totals", "grand total", "sum"};
    cell.length -= cell.bytes[cell.length - 1] == ':';
    bool is_one = false;
    for (size_t i = 0; i < ORI_COUNT(labels); i++) {
        is_one |= ori_names_are_alike(cell, ori_text_of(labels[i]));
    }
    return is_one;
}

void ori_note_totals(const row_block *block, char delimiter, bool *has_totals)
{
    const char *first = block->rows.bytes;
    for (const char *end = first + block->rows.length; end > first;) {
        const char *start = end - 1;
        while (start > first && start[-1] != '\n') {
            start--;
        }
        field_cursor fields = {ori_text_between(start, end), .delimiter = delimiter};
        while (!fields.has_ended) {
            const oriel_text cell = ori_field_contents(ori_take_field(&fields));
            if (cell.length > 0) {
                *has_totals = !fields.has_ended && is_label_of_totals(cell);
                return;
            }
        }
        end = start;
    }
}
