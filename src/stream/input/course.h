/* The course of a partition's times in this run, as far as is needed to explain a job. */
#ifndef ORIEL_STREAM_INPUT_COURSE_H
#define ORIEL_STREAM_INPUT_COURSE_H

#include "base/chunk.h"

enum {
    KEPT_LEAPS = 4
};

/* A rise of the watermark, and the line of the row that caused it. */
typedef struct leap {
    int64_t from_ms;
    int64_t to_ms;
    int64_t line;
} leap;

/* Zeroed, it has seen no row. */
typedef struct time_course {
    bool has_rows;
    int64_t first_ms; /* the times of the first row and the last */
    int64_t last_ms;
    bool has_risen;         /* from some row to the next */
    leap leaps[KEPT_LEAPS]; /* the longest, from the longest down; zeros where there is none */
} time_course;

static inline uint64_t ori_leap_length(leap one)
{
    return one.to_ms > one.from_ms ? (uint64_t)one.to_ms - (uint64_t)one.from_ms : 0;
}

/* A leap must be longer than this to be kept. */
static inline uint64_t ori_course_bar(const time_course *course)
{
    return ori_leap_length(course->leaps[KEPT_LEAPS - 1]);
}

void ori_course_add_times(time_course *course, const int64_t *times_ms, size_t count);
void ori_course_add_leap(time_course *course, leap one);

/* For watermarks that follow rows, and rise from `from_ms`. It leaves out leaps of no more than
 * `least_ms`. `lines` is optional. */
void ori_course_add_marks(time_course *course, int64_t from_ms, const oriel_watermark *marks,
                          size_t count, const int64_t *lines, int64_t least_ms);

/* Appends a course that did not know that the watermark had reached `watermark_ms` before it. */
void ori_course_append(time_course *course, const time_course *next, int64_t watermark_ms);

#endif
