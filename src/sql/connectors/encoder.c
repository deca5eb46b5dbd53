#include "sql/connectors/encoder.h"

#include "sql/connectors/format_options.h"

size_t ori_written_index(const stored_table *table, size_t column)
{
    size_t index = 0;
    for (size_t i = 0; i < column; i++) {
        index += !table->columns[i].is_virtual;
    }
    return index;
}

static bool make_rooms(encoder *lines, size_t thread_count, pool *store)
{
    const size_t size = lines->row.part_count * sizeof(oriel_value) + CACHE_LINE;
    lines->rooms = ori_pool_alloc(store, thread_count * sizeof(encoder_room));
    for (; lines->rooms != NULL && lines->room_count < thread_count; lines->room_count++) {
        if ((lines->rooms[lines->room_count].values = ori_pool_alloc(store, size)) == NULL) {
            return false;
        }
    }
    return lines->rooms != NULL;
}

bool ori_encoder_init(encoder *lines, const stored_table *table, const flink_format *format,
                      size_t thread_count, pool *store)
{
    const size_t most = table->column_count;
    data_field *fields = ori_pool_alloc(store, most * sizeof *fields);
    *lines = (encoder){format,
                       {TYPE_ROW, .parts = fields},
                       .columns = ori_pool_alloc(store, most * sizeof(size_t))};
    if (fields == NULL || lines->columns == NULL) {
        return false;
    }
    for (size_t i = 0; i < most; i++) {
        const stored_column *column = &table->columns[i];
        if (format != NULL ? ori_is_in_file(column) : !column->is_virtual) {
            lines->columns[lines->row.part_count] = ori_written_index(table, i);
            fields[lines->row.part_count++] = (data_field){column->name, column->type};
        }
    }
    return make_rooms(lines, thread_count, store);
}

bool ori_encoder_init_part(encoder *lines, const stored_table *table, const flink_format *format,
                           const size_t *columns, size_t thread_count, pool *store)
{
    const size_t count = format->row.part_count;
    *lines =
        (encoder){format, format->row, .columns = ori_pool_alloc(store, count * sizeof(size_t))};
    for (size_t i = 0; lines->columns != NULL && i < count; i++) {
        lines->columns[i] = ori_written_index(table, columns[i]);
    }
    return lines->columns != NULL && make_rooms(lines, thread_count, store);
}

void ori_encoder_free(encoder *lines)
{
    for (encoder_room *room = lines->rooms; lines->room_count > 0; lines->room_count--, room++) {
        ori_array_free(&room->mem, &room->bytes);
    }
}

spelling ori_encoder_begin(const encoder *lines, size_t thread)
{
    encoder_room *room = &lines->rooms[thread];
    room->bytes.count = 0;
    return (spelling){&room->bytes, &room->mem, .format = lines->format};
}

void ori_encode_row(const encoder *lines, size_t thread, const chunk *rows, size_t row,
                    spelling *text)
{
    oriel_value *values = lines->rooms[thread].values;
    for (size_t i = 0; i < lines->row.part_count; i++) {
        ori_vector_read(&rows->columns[lines->columns[i]], row, &values[i]);
    }
    if (lines->format == NULL) {
        ori_spell_java_row(text, lines->row, values);
    } else {
        (lines->format->is_json ? ori_spell_json_row : ori_spell_csv_row)(text, lines->row, values);
    }
    ori_spell(text, "\n");
}

oriel_status ori_encoder_end(const spelling *text, oriel_text *bytes, oriel_error *err)
{
    *bytes = (oriel_text){text->out->items, text->out->count};
    if (text->has_refused_null_key) {
        return ori_fail(
            err, ORIEL_ERR_IO,
            "a MAP has a NULL key, which JSON cannot hold (set 'json.map-null-key.mode' "
            "to 'DROP' or 'LITERAL')");
    }
    return text->lacks_memory ? ori_fail_nomem(err) : ORIEL_OK;
}
