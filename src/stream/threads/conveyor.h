/*
 * Runs a stream's chain on any thread, a chunk a task, and delivers what reaches the chain's ends
 * in the order of the chunks. Only the driving thread calls these. A full conveyor makes it wait.
 */
#ifndef ORIEL_STREAM_THREADS_CONVEYOR_H
#define ORIEL_STREAM_THREADS_CONVEYOR_H

#include "stream/stage.h"

typedef struct conveyor conveyor;

/* It lives as long as the graph. NULL if that has failed. */
conveyor *ori_conveyor_new(stream *from);

/* As ori_stream_send. A failure may be that of an earlier chunk; the chunks after it are dropped.
 */
oriel_status ori_conveyor_put(conveyor *belt, const chunk *rows, parcel *keeper, oriel_error *err);

/* Delivers all that was put. Accepts NULL. */
oriel_status ori_conveyor_drain(conveyor *belt, oriel_error *err);

#endif
