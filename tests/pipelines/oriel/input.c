#include "input.h"

#include <string.h>

#include "support.h"

static const char *next_cell(char **rest)
{
    const char *cell = strsep(rest, ",");
    if (cell == NULL) {
        die("a line of the input has too few cells");
    }
    return cell;
}

static int64_t next_integer(char **rest)
{
    return strtoll(next_cell(rest), NULL, 10);
}

input_row *input_read(const char *path, size_t *count)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        die("cannot open the input");
    }
    input_row *rows = NULL;
    size_t capacity = 0;
    char line[256];
    for (*count = 0; fgets(line, sizeof line, file) != NULL; ++*count) {
        if (*count == capacity) {
            capacity = 2 * capacity + 256;
            rows = must_have(realloc(rows, capacity * sizeof *rows));
        }
        char *rest = line;
        input_row *row = &rows[*count];
        row->time_ms = next_integer(&rest);
        snprintf(row->user, sizeof row->user, "%s", next_cell(&rest));
        row->item = next_integer(&rest);
        row->amount = next_integer(&rest);
        row->partition = next_integer(&rest);
        row->pauses = next_integer(&rest) != 0;
        row->line = *count;
    }
    fclose(file);
    return rows;
}
