/* Numbers, durations and times as a person reads them. */
#ifndef ORIEL_CLI_WORDS_SPELLING_H
#define ORIEL_CLI_WORDS_SPELLING_H

#include <stddef.h>
#include <stdint.h>

typedef struct spelled {
    char text[48];
} spelled;

/* Exactly, as an option takes it: 0s, 250ms, 1h30m. */
spelled spell_duration(int64_t duration_ms);

/* To its two largest units, for reading: 3d 4h. */
spelled spell_about(int64_t duration_ms);

/* Exactly, as Flink SQL takes it: INTERVAL '90' MINUTE. It is not negative. */
spelled spell_interval(int64_t duration_ms);

/* 1.5 MiB */
spelled spell_size(size_t bytes);

/* 1,234,567 */
spelled spell_count(int64_t count);

/* 80.3%. It says 0% and 100% only where they are exact. */
spelled spell_share(int64_t part, int64_t whole);

/* 2026-01-31 23:59:59, with milliseconds if there are any. */
spelled spell_time(int64_t time_ms);

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
