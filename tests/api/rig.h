/* An operator over rows of (key, time, value), driven by short scripts, with its output as text. */
#ifndef ORIEL_TESTS_API_RIG_H
#define ORIEL_TESTS_API_RIG_H

#include <oriel/window.h>

#include "support/test.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    KEY,
    TIME,
    VALUE,
    COLUMN_COUNT
};

extern const oriel_field rig_fields[COLUMN_COUNT];

typedef struct rig {
    oriel_spec *spec;
    oriel_window *window;
    oriel_error err;
    char output[1 << 15];
} rig;

typedef struct saved {
    size_t length;
    size_t section_count;
    size_t section_ends[128];
    char bytes[1 << 16];
} saved;

/* Keyed by "key" and timed by "time". */
oriel_spec *keyed_spec(void);

/* Writes cells with spaces between them, and rows with "; ". */
oriel_window_sink rig_sink(rig *r);

/* The rig takes the spec over. */
void rig_open(rig *r, oriel_spec *spec);
oriel_status rig_restore(rig *r, oriel_spec *spec, const oriel_text *pieces, size_t count);
void rig_close(rig *r);

oriel_status rig_push(rig *r, const char *key, int64_t time_ms, int64_t value);
void rig_save(rig *r, saved *out);
oriel_window_stats rig_stats(const rig *r);

/*
 * Runs steps, separated by semicolons, up to the first that fails: "KEY TIME VALUE",
 * "watermark TIME", "clock TIME", "end" and "restart".
 */
oriel_status rig_play(rig *r, const char *script);

/* The script succeeds, and this is all the output since the last check. */
#define assert_plays(r, script, expected)           \
    do {                                            \
        if (rig_play(r, script) != ORIEL_OK) {      \
            fail_msg("%s", (r)->err.message);       \
        }                                           \
        assert_string_equal((r)->output, expected); \
        (r)->output[0] = '\0';                      \
    } while (0)

#define assert_fails(r, call, expected_status, part)        \
    do {                                                    \
        assert_int_equal(call, expected_status);            \
        assert_int_equal((r)->err.status, expected_status); \
        assert_contains((r)->err.message, part);            \
    } while (0)

/* Adds a process function that gives a window's values in order, such as "1,2,3". */
void list_values(oriel_spec *spec);

/* Sums "value" in windows that suit the strategy of this name. */
extern const char *const strategies[4];
oriel_spec *spec_for_strategy(const char *strategy);

#endif
