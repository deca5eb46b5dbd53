/* Filling in errors. Each function returns the status, and accepts a NULL `err`. */
#ifndef ORIEL_BASE_ERROR_H
#define ORIEL_BASE_ERROR_H

#include <oriel/batch.h>

#define ORI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define ORI_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define ORI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ORI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function if `call` fails. */
#define ORI_TRY(call)                          \
    do {                                       \
        oriel_status tried = (call);           \
        if (ORI_UNLIKELY(tried != ORIEL_OK)) { \
            return tried;                      \
        }                                      \
    } while (0)

void ori_error_set(oriel_error *err, oriel_status status, size_t row, const char *format, ...)
    ORI_PRINTF(4);

/* Macros, so that the compiler and the analyser see which status comes back. */
#define ori_fail(err, status, ...) (ori_error_set(err, status, 0, __VA_ARGS__), (status))
#define ori_fail_row(err, row, ...) \
    (ori_error_set(err, ORIEL_ERR_BAD_ROW, row, __VA_ARGS__), ORIEL_ERR_BAD_ROW)
#define ori_fail_nomem(err) ori_fail(err, ORIEL_ERR_NOMEM, "out of memory")

/* Puts a layer's own context, with its own punctuation, in front of the message. */
void ori_error_prefix(oriel_error *err, const char *format, ...) ORI_PRINTF(2);

/* The length of the printable UTF-8 character that starts the text, which is not empty, or 0. */
size_t ori_printable_length(oriel_text text);

typedef struct quoted {
    char text[168];
} quoted;

/* A user's text for a message: in single quotes, cut if long, with control bytes escaped. */
quoted ori_quote(oriel_text text);
quoted ori_quote_string(const char *string);

typedef struct failure_cause {
    char text[128];
} failure_cause;

/* The words for a value of errno, or for errno itself, on any thread. */
failure_cause ori_cause_of(int code);
failure_cause ori_errno_cause(void);

#endif
