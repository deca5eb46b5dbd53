/*
 * Finds one's way among a log's files, the live one and those that it was rotated into.
 *
 * Files are renamed, copied and compressed, so only their text tells them apart. Under two lines it
 * does not, since that may be a header. Such a short file is known by a landmark: the nearest file
 * before it that has more.
 */
#ifndef ORIEL_IO_BYTES_LOG_FILES_H
#define ORIEL_IO_BYTES_LOG_FILES_H

#include "io/bytes/text_file.h"

typedef struct landmark {
    uint32_t head_hash;
    uint16_t head_length;  /* 0 if there is no such file */
    uint8_t files_between; /* which are short, and not empty */
    int64_t modified_ns;
} landmark;

/* How much of a file's text has been read, and what that was. */
typedef struct text_place {
    int64_t length;
    uint64_t digest;
    bool is_in_log; /* it was followed */
    bool is_short;  /* and so is known by `before` */
    landmark before;
} text_place;

/* Set the first four members and zero the rest. */
typedef struct log_files {
    memory *mem;
    const char *path;
    const text_form *form;
    const char *target; /* where the path last led, or NULL */

    rotations listed;
    size_t unfinished_copy; /* among them, or SIZE_MAX */
    bool is_stale;          /* a file has moved since */
} log_files;

/* What a search has opened. */
typedef struct log_file {
    text_file *text;  /* the caller's to free; NULL if nothing was found */
    const char *path; /* until the next search */
    landmark before;
    bool is_live;
    bool may_follow_gap; /* files between it and what was looked for may be gone */
} log_file;

void ori_log_files_free(log_files *log);

bool ori_is_short_text(oriel_text head);

/* Changes whenever a file comes, goes, moves or gets its first byte. */
oriel_status ori_log_signature(log_files *log, uint64_t *signature, oriel_error *err);

/* The landmark of a file that is open. */
oriel_status ori_log_landmark(log_files *log, const text_file *of, landmark *out, oriel_error *err);

/* The file that has this place, read up to there. Its last `kept_length` bytes replace those in
 * `kept`, unless that is NULL. */
typedef struct place_request {
    text_place place;
    bool skips_live;
    byte_array *kept;
    int64_t kept_length;
} place_request;

oriel_status ori_log_find_place(log_files *log, const place_request *wanted, log_file *out,
                                oriel_error *err);

/* Reads a newly opened file up to the place, and says whether it has it. */
oriel_status ori_reach_place(text_file *file, const place_request *wanted, bool *is_there,
                             oriel_error *err);

/*
 * What comes after a file that has been read as far as it goes: the next that has any bytes, or
 * after a truncation the live file even if it has none. A live file that has replaced it, and
 * starts with all its text, comes read up to there.
 */
oriel_status ori_log_find_next(log_files *log, const text_file *after, landmark before,
                               log_file *out, oriel_error *err);

#endif
