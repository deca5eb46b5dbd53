/* The edge between the public oriel_batch, in its many layouts, and the engine's chunks. */
#ifndef ORIEL_BASE_BATCH_H
#define ORIEL_BASE_BATCH_H

#include "base/chunk.h"

/* Turns the batches of one schema into chunks. Packed columns are not copied. */
typedef struct batch_importer {
    memory *mem;
    const oriel_field *fields;
    size_t field_count;
    vector *vectors;
    vector_buffer *buffers; /* each is allocated when first needed */
    ORI_ARRAY(oriel_watermark) watermarks;
    int64_t sequences[CHUNK_ROWS];
} batch_importer;

/* A batch that is being cut into chunks. */
typedef struct batch_cursor {
    oriel_batch batch;
    size_t row;
    size_t watermark;
} batch_cursor;

/* False without memory. The importer can be freed either way, as can a zeroed one. */
bool ori_importer_init(batch_importer *importer, memory *mem, const oriel_field *fields,
                       size_t field_count);
void ori_importer_free(batch_importer *importer);

/* Checks the whole batch against the schema, before any of it is used. */
oriel_status ori_importer_start(const batch_importer *importer, const oriel_batch *batch,
                                batch_cursor *cursor, oriel_error *err);

static inline bool ori_cursor_at_end(const batch_cursor *cursor)
{
    return cursor->row == cursor->batch.row_count &&
           cursor->watermark == cursor->batch.watermark_count;
}

/*
 * The next chunk, whose rows are numbered from `sequence` unless the batch has numbers. With
 * ORIEL_ERR_BAD_ROW the chunk is still good: it ends before the bad row, at cursor->row.
 */
oriel_status ori_importer_next(batch_importer *importer, batch_cursor *cursor, int64_t sequence,
                               chunk *out, oriel_error *err);

/* Room for showing a chunk as a batch. */
typedef struct batch_exporter {
    oriel_column *columns;
    uint8_t (*bitmaps)[CHUNK_ROWS / 8];
    size_t capacity;
} batch_exporter;

bool ori_exporter_init(batch_exporter *exporter, memory *mem, size_t most_columns);
void ori_exporter_free(batch_exporter *exporter, memory *mem);

/* Borrows the chunk's cells. */
oriel_batch ori_export_chunk(batch_exporter *exporter, const chunk *rows);

#endif
