/* Turns the batches of one partition into chunks, whose `lines` are offsets plus one. */
#ifndef ORIEL_IO_KAFKA_READ_DECODER_H
#define ORIEL_IO_KAFKA_READ_DECODER_H

#include "io/kafka/read/columns.h"

typedef struct record_decoder record_decoder;

/* The layout and the topic's name outlive it. */
oriel_status ori_record_decoder_new(const record_layout *layout, const char *topic,
                                    int32_t partition, record_decoder **out, oriel_error *err);

/* Accepts NULL. */
void ori_record_decoder_free(record_decoder *self);

/* The batch is borrowed until the decoder comes to its end. */
oriel_status ori_record_decoder_start(record_decoder *self, const record_batch *batch,
                                      oriel_error *err);

/* As a source's `next`, where SOURCE_END is the end of the batch. */
oriel_status ori_record_decoder_next(record_decoder *self, source_event *event, chunk *rows,
                                     oriel_error *err);

bool ori_record_decoder_has_seen(const record_decoder *self, size_t column);

/* Adds its own to `all`. */
void ori_record_decoder_count_ignored(const record_decoder *self, ignored_counts *all);

#endif
