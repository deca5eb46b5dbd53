/* The first half of parsing a block: from its rows to the text of the wanted fields. */
#ifndef ORIEL_IO_READ_SPLITTER_H
#define ORIEL_IO_READ_SPLITTER_H

#include "base/vector.h"
#include "io/flink_format.h"
#include "io/read/block.h"

typedef ORI_ARRAY(const char *) name_array;

/* Each text is followed by TEXT_PADDING bytes that can be read. */
typedef struct field_cells {
    const char *name;
    field_path path; /* in place of the name, if the columns are declared */
    bool was_seen;
    oriel_text texts[CHUNK_ROWS];
    uint8_t nulls[CHUNK_ROWS];
} field_cells;

typedef struct cell_table {
    memory *mem;
    field_cells *fields; /* their names differ */
    size_t field_count;
    bool has_messages; /* see reader_options */
    size_t row_count;
    int64_t lines[CHUNK_ROWS];
    oriel_text raw_rows[CHUNK_ROWS];
    bool lacks_raw_rows;  /* a splitter may leave them until they are asked for */
    arena unescaped;      /* the texts that are not in the block as they stand */
    int64_t tail_count;   /* of lines with more after the JSON that was read */
    int64_t absent_count; /* of declared cells that a flaw in their row has left NULL */
} cell_table;

/* For the rows from `first` to just before `end`, which are on one line each with none between. */
static inline void ori_number_lines(cell_table *table, size_t first, size_t end, int64_t first_line)
{
    for (size_t row = first; row < end; row++) {
        table->lines[row] = first_line++;
    }
}

/* To follow "a JSON object" in a message. */
static inline const char *ori_extent_of_row(const cell_table *table)
{
    return table->has_messages ? "" : " on one line";
}

/* Room for a text that has to be unescaped, or NULL. */
static inline char *ori_cell_room(cell_table *table, size_t length)
{
    return ori_arena_zeroed(&table->unescaped, table->mem, length + TEXT_PADDING);
}

/* These two go around a splitter that sets only the cells that are there. */
static inline void ori_make_cells_null(cell_table *table)
{
    for (size_t i = 0; i < table->field_count; i++) {
        memset(table->fields[i].nulls, 1, CHUNK_ROWS);
    }
}

static inline void ori_empty_null_cells(cell_table *table)
{
    static const char nothing[TEXT_PADDING + 1];
    const size_t count = table->row_count;
    for (size_t i = 0; i < table->field_count; i++) {
        field_cells *field = &table->fields[i];
        if (memchr(field->nulls, 1, count) == NULL) {
            continue;
        }
        for (size_t row = 0; row < count; row++) {
            field->texts[row] = field->nulls[row] ? (oriel_text){nothing, 0} : field->texts[row];
        }
    }
}

/* The first member of each format's own struct. It fills the table that it was made for. */
typedef struct splitter splitter;
struct splitter {
    /* The block is borrowed until the next start. */
    oriel_status (*start)(splitter *self, const row_block *rows, oriel_error *err);
    /* Fills the table with the next rows, or with none at the end of the block. It stops after a
     * malformed row with ORIEL_ERR_BAD_ROW, and puts its line and raw text at `row_count`. */
    oriel_status (*split)(splitter *self, oriel_error *err);
    void (*free)(splitter *self);
    /* Only for a table that lacks them. */
    void (*list_raw_rows)(splitter *self);
};

#endif
