#include "stream/input/course.h"

#include "base/time_math.h"

void ori_course_add_times(time_course *course, const int64_t *times_ms, size_t count)
{
    if (count > 0) {
        course->has_risen |= course->has_rows && times_ms[0] > course->last_ms;
        for (size_t i = 1; !course->has_risen && i < count; i++) {
            course->has_risen = times_ms[i] > times_ms[i - 1];
        }
        course->first_ms = course->has_rows ? course->first_ms : times_ms[0];
        course->last_ms = times_ms[count - 1];
        course->has_rows = true;
    }
}

void ori_course_add_leap(time_course *course, leap one)
{
    for (size_t i = 0; i < KEPT_LEAPS; i++) {
        if (ori_leap_length(one) > ori_leap_length(course->leaps[i])) {
            const leap shorter = course->leaps[i];
            course->leaps[i] = one;
            one = shorter;
        }
    }
}

void ori_course_add_marks(time_course *course, int64_t from_ms, const oriel_watermark *marks,
                          size_t count, const int64_t *lines, int64_t least_ms)
{
    uint64_t bar = (uint64_t)least_ms;
    for (size_t i = 0; i < count; i++) {
        const leap one = {from_ms, marks[i].time_ms,
                          lines == NULL ? 0 : lines[marks[i].before_row - 1]};
        if (ori_leap_length(one) > bar) {
            ori_course_add_leap(course, one);
            bar = ori_course_bar(course) > bar ? ori_course_bar(course) : bar;
        }
        from_ms = one.to_ms;
        /* As a rule, all that is left rises by less. */
        if (i == 0 && ori_leap_length((leap){from_ms, marks[count - 1].time_ms, 0}) <= bar) {
            return;
        }
    }
}

void ori_course_append(time_course *course, const time_course *next, int64_t watermark_ms)
{
    ori_course_add_times(course, (const int64_t[]){next->first_ms, next->last_ms},
                         next->has_rows ? 2 : 0);
    course->has_risen |= next->has_risen;
    for (size_t i = 0; i < KEPT_LEAPS && ori_leap_length(next->leaps[i]) > 0; i++) {
        leap one = next->leaps[i];
        one.from_ms = ori_max(one.from_ms, watermark_ms);
        ori_course_add_leap(course, one);
    }
}
