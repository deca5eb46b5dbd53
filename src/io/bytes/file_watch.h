/*
 * A descriptor that becomes readable when a followed file may have changed: at once through
 * inotify, and once a second anyway, because network file systems send no events.
 *
 * A user may have few inotify instances, so all the watches of a process share one.
 */
#ifndef ORIEL_IO_BYTES_FILE_WATCH_H
#define ORIEL_IO_BYTES_FILE_WATCH_H

#include "base/memory.h"

typedef struct file_watch file_watch;

typedef enum watched {
    WATCHED_OPEN_FILE,
    WATCHED_LIVE_FILE,
    /* Only for new names, so that writing a file beside the followed one wakes nobody. */
    WATCHED_FOLDER,
    WATCHED_TARGET_FOLDER,
    WATCHED_COUNT,
} watched;

/* Messages give the cause, and not the file. */
oriel_status ori_file_watch_new(memory *mem, file_watch **out, oriel_error *err);

/* Accepts NULL. */
void ori_file_watch_free(file_watch *watch, memory *mem);

/* Watches what is at the path now, in place of what it watched in that role. It may be absent. */
void ori_file_watch_set(file_watch *watch, watched role, const char *path);

int ori_file_watch_descriptor(const file_watch *watch);

/* Whether there may have been a change since the last call. */
bool ori_file_watch_take_news(file_watch *watch);

#endif
