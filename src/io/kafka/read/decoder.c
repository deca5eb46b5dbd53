/*
 * The keys of a batch are parsed first, and kept by record. The values then go to their parser in
 * runs, each of which ends before a record that is known to be bad.
 */
#include "io/kafka/read/decoder.h"

#include "base/error.h"
#include "io/kafka/read/framing.h"
#include "io/read/parser.h"

typedef struct part_parser {
    framer lines;
    row_block block;
    block_parser *parser; /* NULL for a part that is not parsed */
} part_parser;

typedef struct column_room {
    vector_buffer by_row;
    vector_buffer by_record; /* of a column in the key */
} column_room;

struct record_decoder {
    memory mem;
    arena store; /* of everything that has a fixed size */
    const record_layout *layout;
    part_parser key;
    part_parser value;
    field_reader fields;
    column_room *rooms;
    vector *vectors;
    ignored_counts ignored; /* beside what the parsers count */

    const record_batch *batch;
    arena batch_texts;
    size_t next_record; /* the first after the run */
    bool is_in_run;
    bool has_key[CHUNK_ROWS];
    const char *flaws[CHUNK_ROWS]; /* NULL for a record that is not known to be bad */

    uint16_t owners[CHUNK_ROWS]; /* the record of each row of the chunk */
    int64_t lines[CHUNK_ROWS];
    oriel_text raw_rows[CHUNK_ROWS];
};

/* ---- Life ---- */

static oriel_status open_part(record_decoder *self, part_parser *part, parsed_part wanted,
                              oriel_error *err)
{
    if (wanted.format == NULL) {
        return ORIEL_OK;
    }
    part->lines = (framer){wanted.format, .mem = &self->mem};
    reader_options format = *wanted.format;
    format.has_messages = true;
    return ori_block_parser_new(&format, wanted.requests, wanted.request_count, &part->parser, err);
}

static bool make_rooms(record_decoder *self)
{
    const size_t count = self->layout->column_count;
    self->rooms = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->rooms);
    self->vectors = ori_arena_zeroed(&self->store, &self->mem, count * sizeof *self->vectors);
    bool has_memory = self->rooms != NULL && self->vectors != NULL;
    for (size_t i = 0; has_memory && i < count; i++) {
        const record_column *column = &self->layout->columns[i];
        const oriel_type storage = ori_data_storage(column->type);
        has_memory = (column->field == FIELD_IN_VALUE ||
                      ori_vector_buffer_init(&self->rooms[i].by_row, &self->mem, storage)) &&
                     (column->field != FIELD_IN_KEY ||
                      ori_vector_buffer_init(&self->rooms[i].by_record, &self->mem, storage));
    }
    return has_memory;
}

static oriel_status set_up(record_decoder *self, oriel_error *err)
{
    ORI_TRY(open_part(self, &self->key, self->layout->key, err));
    ORI_TRY(open_part(self, &self->value, self->layout->value, err));
    return make_rooms(self) ? ORIEL_OK : ori_memory_fail(&self->mem, err);
}

oriel_status ori_record_decoder_new(const record_layout *layout, const char *topic,
                                    int32_t partition, record_decoder **out, oriel_error *err)
{
    *out = NULL;
    memory mem = {0};
    record_decoder *self = ori_alloc_zeroed(&mem, sizeof *self);
    if (self == NULL) {
        return ori_memory_fail(&mem, err);
    }
    self->mem = mem;
    self->layout = layout;
    self->fields = (field_reader){topic, partition, layout->zone, .mem = &self->mem};
    const oriel_status status = set_up(self, err);
    if (status != ORIEL_OK) {
        ori_record_decoder_free(self);
        return status;
    }
    *out = self;
    return ORIEL_OK;
}

void ori_record_decoder_free(record_decoder *self)
{
    if (self == NULL) {
        return;
    }
    for (size_t i = 0; self->rooms != NULL && i < self->layout->column_count; i++) {
        ori_vector_buffer_free(&self->rooms[i].by_row, &self->mem);
        ori_vector_buffer_free(&self->rooms[i].by_record, &self->mem);
    }
    ori_block_parser_free(self->key.parser);
    ori_block_parser_free(self->value.parser);
    ori_framer_free(&self->key.lines);
    ori_framer_free(&self->value.lines);
    ori_field_reader_free(&self->fields);
    ori_arena_free(&self->batch_texts, &self->mem);
    ori_arena_free(&self->store, &self->mem);
    ori_free(&self->mem, self, sizeof *self);
}

/* ---- Either part ---- */

/* `err` has the flaw, and keeps it unless this fails. */
static oriel_status note_flaw(record_decoder *self, const part_parser *part, size_t record,
                              oriel_error *err)
{
    if (part == &self->key) {
        ori_error_prefix(err, "in the key, ");
    }
    self->flaws[record] =
        ori_arena_string(&self->batch_texts, &self->mem, ori_text_of(err->message));
    return self->flaws[record] != NULL ? ORIEL_OK : ori_memory_fail(&self->mem, err);
}

static oriel_status frame(record_decoder *self, part_parser *part, oriel_text message,
                          size_t record, oriel_error *err)
{
    const oriel_status status = ori_framer_add(&part->lines, message, (uint16_t)record, err);
    if (status != ORIEL_ERR_BAD_ROW) {
        return status;
    }
    const flink_format *flink = part->lines.format->flink;
    if (flink != NULL && flink->ignores_errors) {
        self->ignored.rows++;
        return ORIEL_OK;
    }
    return note_flaw(self, part, record, err);
}

static oriel_status start_parsing(part_parser *part, oriel_error *err)
{
    ORI_TRY(ori_framer_block(&part->lines, &part->block, err));
    return ori_block_parser_start(part->parser, &part->block, err);
}

/* ---- Keys ---- */

static bool keep_key(record_decoder *self, const chunk *keys, size_t row, size_t record)
{
    for (size_t i = 0; i < self->layout->column_count; i++) {
        const record_column *column = &self->layout->columns[i];
        if (column->field != FIELD_IN_KEY) {
            continue;
        }
        oriel_value value = ori_vector_value(&keys->columns[column->request], row);
        if (value.type == ORIEL_TEXT && (value.text.bytes = ori_arena_string(
                                             &self->batch_texts, &self->mem, value.text)) == NULL) {
            return false;
        }
        ori_vector_buffer_set(&self->rooms[i].by_record, record, value);
    }
    return true;
}

static oriel_status keep_keys(record_decoder *self, const chunk *keys, oriel_error *err)
{
    for (size_t row = 0; row < keys->row_count; row++) {
        const size_t record = ori_owner_of_line(&self->key.lines, keys->lines[row]);
        if (self->has_key[record] && self->flaws[record] == NULL) {
            (void)ori_fail_row(err, 0, "an array of several rows is not supported");
            ORI_TRY(note_flaw(self, &self->key, record, err));
        }
        if (!self->has_key[record] && !keep_key(self, keys, row, record)) {
            return ori_memory_fail(&self->mem, err);
        }
        self->has_key[record] = true;
    }
    return ORIEL_OK;
}

static oriel_status parse_keys(record_decoder *self, oriel_error *err)
{
    part_parser *key = &self->key;
    ori_framer_clear(&key->lines);
    for (size_t i = 0; i < self->batch->count; i++) {
        const fetched_record *record = &self->batch->records[i];
        self->ignored.keyless += ori_is_void(&key->lines, record->key) && record->value.length > 0;
        ORI_TRY(frame(self, key, record->key, i, err));
    }
    ORI_TRY(start_parsing(key, err));
    for (;;) {
        source_event event;
        chunk keys;
        ORI_TRY(ori_block_parser_next(key->parser, &event, &keys, err));
        if (event == SOURCE_END) {
            return ORIEL_OK;
        }
        ORI_TRY(event == SOURCE_ROWS
                    ? keep_keys(self, &keys, err)
                    : note_flaw(self, key, ori_owner_of_line(&key->lines, keys.lines[0]), err));
    }
}

oriel_status ori_record_decoder_start(record_decoder *self, const record_batch *batch,
                                      oriel_error *err)
{
    self->batch = batch;
    self->next_record = 0;
    ori_arena_reset(&self->batch_texts, &self->mem);
    for (size_t i = 0; i < batch->count; i++) {
        self->flaws[i] = NULL;
        self->has_key[i] = self->key.parser == NULL;
    }
    return self->key.parser != NULL ? parse_keys(self, err) : ORIEL_OK;
}

/* ---- Rows ---- */

static bool fill_column(record_decoder *self, size_t index, const chunk *parsed)
{
    const record_column *column = &self->layout->columns[index];
    column_room *room = &self->rooms[index];
    if (column->field == FIELD_IN_KEY) {
        const vector keys = ori_vector_buffer_view(&room->by_record);
        self->vectors[index] =
            ori_vector_gather(&keys, self->owners, parsed->row_count, &room->by_row);
        return true;
    }
    if (column->field == FIELD_IN_VALUE) {
        self->vectors[index] = parsed->columns[column->request];
        return true;
    }
    room->by_row.has_nulls = false;
    for (size_t row = 0; row < parsed->row_count; row++) {
        oriel_value value;
        if (!ori_read_record_field(&self->fields, &self->batch->records[self->owners[row]], column,
                                   &value)) {
            return false;
        }
        ori_vector_buffer_set(&room->by_row, row, value);
    }
    self->vectors[index] = ori_vector_buffer_view(&room->by_row);
    return true;
}

/* Gives rows, whose `owners` are set, their lines and all their columns. */
static oriel_status complete_rows(record_decoder *self, chunk *rows, oriel_error *err)
{
    ori_arena_reset(&self->fields.texts, &self->mem);
    for (size_t i = 0; i < self->layout->column_count; i++) {
        if (!fill_column(self, i, rows)) {
            return ori_memory_fail(&self->mem, err);
        }
    }
    for (size_t row = 0; row < rows->row_count; row++) {
        self->lines[row] = self->batch->records[self->owners[row]].offset + 1;
    }
    rows->columns = self->vectors;
    rows->column_count = self->layout->column_count;
    rows->lines = self->lines;
    return ORIEL_OK;
}

static oriel_text raw_row_of(const fetched_record *record)
{
    return record->value.bytes != NULL ? record->value : ori_text_of("");
}

static chunk bad_row_of(record_decoder *self, size_t record)
{
    self->lines[0] = self->batch->records[record].offset + 1;
    self->raw_rows[0] = raw_row_of(&self->batch->records[record]);
    return (chunk){.row_count = 1, .lines = self->lines, .raw_rows = self->raw_rows};
}

static bool has_good_record(const record_decoder *self)
{
    return self->next_record < self->batch->count && self->flaws[self->next_record] == NULL;
}

static oriel_status start_run(record_decoder *self, oriel_error *err)
{
    ori_framer_clear(&self->value.lines);
    while (has_good_record(self)) {
        const size_t record = self->next_record;
        if (self->has_key[record]) {
            ORI_TRY(frame(self, &self->value, self->batch->records[record].value, record, err));
        }
        self->next_record += self->flaws[record] == NULL;
    }
    self->is_in_run = true;
    return start_parsing(&self->value, err);
}

static oriel_status continue_run(record_decoder *self, source_event *event, chunk *rows,
                                 oriel_error *err)
{
    ORI_TRY(ori_block_parser_next(self->value.parser, event, rows, err));
    self->is_in_run = *event != SOURCE_END;
    for (size_t row = 0; self->is_in_run && row < rows->row_count; row++) {
        self->owners[row] = ori_owner_of_line(&self->value.lines, rows->lines[row]);
    }
    if (*event == SOURCE_BAD_ROW) {
        *rows = bad_row_of(self, self->owners[0]);
    }
    return *event == SOURCE_ROWS ? complete_rows(self, rows, err) : ORIEL_OK;
}

static oriel_status take_unparsed_run(record_decoder *self, source_event *event, chunk *rows,
                                      oriel_error *err)
{
    size_t count = 0;
    for (; has_good_record(self); self->next_record++) {
        self->owners[count] = (uint16_t)self->next_record;
        self->raw_rows[count] = raw_row_of(&self->batch->records[self->next_record]);
        count += self->has_key[self->next_record];
    }
    *event = count > 0 ? SOURCE_ROWS : SOURCE_END;
    *rows = (chunk){count, .columns = self->vectors,
                    .raw_rows = self->layout->keeps_raw_rows ? self->raw_rows : NULL};
    return complete_rows(self, rows, err);
}

oriel_status ori_record_decoder_next(record_decoder *self, source_event *event, chunk *rows,
                                     oriel_error *err)
{
    *event = SOURCE_END;
    while (*event == SOURCE_END && (self->is_in_run || self->next_record < self->batch->count)) {
        if (self->is_in_run) {
            ORI_TRY(continue_run(self, event, rows, err));
        } else if (has_good_record(self)) {
            ORI_TRY(self->value.parser != NULL ? start_run(self, err)
                                               : take_unparsed_run(self, event, rows, err));
        } else {
            *event = SOURCE_BAD_ROW;
            (void)ori_fail_row(err, 0, "%s", self->flaws[self->next_record]);
            *rows = bad_row_of(self, self->next_record++);
        }
    }
    return ORIEL_OK;
}

bool ori_record_decoder_has_seen(const record_decoder *self, size_t column)
{
    const record_column *one = &self->layout->columns[column];
    const block_parser *parser = one->field == FIELD_IN_VALUE ? self->value.parser
                                 : one->field == FIELD_IN_KEY ? self->key.parser
                                                              : NULL;
    return parser == NULL || ori_block_parser_has_seen(parser, one->request);
}

static void count_part(const part_parser *part, ignored_counts *all)
{
    ignored_counts parsed = {0};
    if (part->parser != NULL) {
        ori_block_parser_count_ignored(part->parser, &parsed);
    }
    all->fields += parsed.fields;
    all->rows += parsed.rows;
    all->overfull += parsed.tails + part->lines.tail_count;
}

void ori_record_decoder_count_ignored(const record_decoder *self, ignored_counts *all)
{
    all->rows += self->ignored.rows;
    all->keyless += self->ignored.keyless;
    count_part(&self->key, all);
    count_part(&self->value, all);
}
