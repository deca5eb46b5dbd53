#include "memory_limit.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/time_math.h"
#include "stream/figures.h"

enum {
    LEAST_LIMIT = 1 << 20,
    /* Open windows that are larger than this on average are large through what they hold. */
    HEAVY_WINDOW_BYTES = 2048,
    /* Windows are said to wait long if they wait for this many of their own lengths. */
    LONG_WAIT = 2,
};

static const char prefixes[] = "KMGT";

/* ---- Sizes. All units are powers of 1,024, as in Flink and systemd. ---- */

/* 0 if it is no size. */
static double parse_size(const char *text)
{
    static const char digits[] = "0123456789";
    const char *unit = text + strspn(text, digits);
    if (unit > text && *unit == '.' && isdigit((unsigned char)unit[1])) {
        unit += 1 + strspn(unit + 1, digits);
    }
    double size = unit == text ? 0 : strtod(text, NULL);
    unit += *unit == ' ';
    const char *prefix = *unit == '\0' ? NULL : strchr(prefixes, toupper((unsigned char)*unit));
    if (prefix != NULL) {
        size *= (double)(UINT64_C(1024) << 10 * (prefix - prefixes));
        unit += strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    return *unit == '\0' || strcasecmp(unit, "B") == 0 ? size : 0;
}

oriel_status memory_limit_read(const argument *given, budget *limit, oriel_error *err)
{
    if (!is_given(given)) {
        return ORIEL_OK;
    }
    const double size = parse_size(given->text.bytes);
    if (size < LEAST_LIMIT || size > (double)(SIZE_MAX / 4)) {
        return ori_fail_at(err, whole_of(given),
                           "expected a size of 1M or more, such as 500M or 1.5G, found %s",
                           ori_quote(given->text).text);
    }
    limit->limit = (size_t)size;
#ifdef __GLIBC__
    /* Left alone, glibc learns to keep freed blocks of up to 32 MiB, which would stay resident. */
    (void)mallopt(M_MMAP_THRESHOLD, 1 << 20);
    (void)mallopt(M_TRIM_THRESHOLD, 4 << 20);
#endif
    return ORIEL_OK;
}

/* ---- The evidence ---- */

static const operator_figures *largest_operator(const job_figures *figures)
{
    const operator_figures *largest = NULL;
    for (size_t i = 0; i < figures->operators.count; i++) {
        const operator_figures *one = &figures->operators.items[i];
        largest = largest == NULL || one->state_bytes > largest->state_bytes ? one : largest;
    }
    return largest;
}

static bool is_long_wait(int64_t wait_ms, const operator_figures *op)
{
    return wait_ms > 0 && wait_ms / LONG_WAIT >= op->window_ms;
}

typedef struct input_evidence {
    bool lacks_watermarks;
    int64_t longest_delay_ms;
    const partition_figures *laggard; /* is quiet, and far behind another; or NULL */
} input_evidence;

static input_evidence examine_inputs(const job_figures *figures, const operator_figures *op)
{
    input_evidence found = {0};
    const partition_figures *last = NULL;
    int64_t lead_ms = ORIEL_TIME_MIN;
    for (size_t i = 0; i < figures->partitions.count; i++) {
        const partition_figures *p = &figures->partitions.items[i];
        lead_ms = ori_max(lead_ms, p->watermark_ms);
        found.lacks_watermarks |= p->lacks_watermarks;
        found.longest_delay_ms = ori_max(found.longest_delay_ms, p->time.delay_ms);
        if (!p->has_ended && !p->is_idle) {
            last = last == NULL || p->watermark_ms < last->watermark_ms ? p : last;
        }
    }
    if (last != NULL && last->is_quiet &&
        is_long_wait(ori_subtract_saturating(lead_ms, last->watermark_ms), op)) {
        found.laggard = last;
    }
    return found;
}

/* ---- The advice. Each is a sentence that the last words of the message complete. ---- */

#define advise(advice, ...) (ori_error_set(advice, ORIEL_OK, 0, __VA_ARGS__), true)

static bool advise_on_contents(const operator_figures *op, job_language language,
                               oriel_error *advice)
{
    if (op->form == DISTINCT_VALUES) {
        return advise(advice, "%s keeps every different value: use %s, or",
                      language == IN_SQL ? "COUNT(DISTINCT)" : "count(distinct)",
                      language == IN_SQL ? "shorter windows" : "approx_count_distinct");
    }
    return op->form == STORED_ROWS &&
           advise(advice, "%s, or",
                  language == IN_SQL ? "This step keeps rows until their window closes: use "
                                       "shorter windows or fewer columns"
                                     : "With --evict, windows keep their rows: keep fewer");
}

static bool advise_on_waiting(const operator_figures *op, const input_evidence *inputs,
                              job_language language, oriel_error *advice)
{
    if (!op->waits_for_watermarks) {
        return false;
    }
    if (inputs->lacks_watermarks && language == IN_OPTIONS) {
        return advise(advice, "With no --delay, no window closes before the input ends: say with "
                              "--delay how far out of order rows come, or");
    }
    if (inputs->laggard != NULL) {
        return advise(advice,
                      "%s is quiet, and holds the watermark back: stop waiting for it with "
                      "--idle, or",
                      ori_quote_string(inputs->laggard->name).text);
    }
    if (op->has_timed_windows && is_long_wait(op->lateness_ms, op) &&
        op->lateness_ms >= inputs->longest_delay_ms) {
        return advise(advice, "Windows are kept for all of --allowed-lateness: shorten that, or");
    }
    return op->has_timed_windows && is_long_wait(inputs->longest_delay_ms, op) &&
           advise(advice, "Windows stay open for all of %s: shorten that, or",
                  language == IN_SQL ? "the WATERMARK's interval" : "--delay");
}

static bool advise_on_keys(const operator_figures *op, oriel_error *advice)
{
    if (op->form == KEYED_STATE) {
        return advise(advice,
                      "A join holds rows while they can match, and LAG remembers every key: "
                      "bound the join's time or use fewer keys, or");
    }
    return op->has_timed_windows
               ? advise(advice, "Use shorter windows or fewer keys, or")
               : advise(advice, "Count and global windows remember every key: use fewer keys, or");
}

/* ---- The message ---- */

static void choose_advice(const job_figures *figures, const operator_figures *op,
                          job_language language, oriel_error *advice)
{
    const input_evidence inputs = examine_inputs(figures, op);
    const bool is_heavy =
        op->open_windows > 0 && op->state_bytes / (size_t)op->open_windows >= HEAVY_WINDOW_BYTES;
    (void)((is_heavy && advise_on_contents(op, language, advice)) ||
           advise_on_waiting(op, &inputs, language, advice) ||
           advise_on_contents(op, language, advice) || advise_on_keys(op, advice));
}

/* From its end to its start. An operator has no count in its last firing, or without windows. */
static void explain_operator(const job_figures *figures, const operator_figures *op,
                             size_t bytes_in_transit, job_language language, oriel_error *cause)
{
    choose_advice(figures, op, language, cause);
    ori_error_prefix(cause, ". ");
    if (bytes_in_transit > op->state_bytes) {
        ori_error_prefix(cause, ", and rows on their way take about %s",
                         spell_size(bytes_in_transit).text);
    }
    if (figures->capture_bytes >= op->state_bytes / 10) {
        ori_error_prefix(cause, ", and the copy for checkpoints takes %s",
                         spell_size(figures->capture_bytes).text);
    }
    if (op->open_windows > 0) {
        ori_error_prefix(cause, " for %" PRId64 " open window%s", op->open_windows,
                         op->open_windows == 1 ? "" : "s");
    }
    ori_error_prefix(cause, " holds %s", spell_size(op->state_bytes).text);
    if (language == IN_SQL) {
        ori_error_prefix(cause, "the step %s", ori_quote_string(op->name).text);
    } else {
        ori_error_prefix(cause, "the window operator");
    }
}

void memory_limit_explain(const budget *limit, const graph *job, job_language language,
                          oriel_error *err)
{
    job_figures figures = {0};
    const operator_figures *op =
        job != NULL && ori_figures_read(job, &figures) ? largest_operator(&figures) : NULL;
    size_t state_bytes = figures.capture_bytes;
    for (size_t i = 0; i < figures.operators.count; i++) {
        state_bytes += figures.operators.items[i].state_bytes;
    }
    oriel_error cause;
    const size_t used = limit->used;
    if (op != NULL && op->state_bytes >= LEAST_LIMIT / 2 && state_bytes >= used / 8) {
        explain_operator(&figures, op, used - ori_min_size(state_bytes, used), language, &cause);
    } else {
        (void)advise(&cause, "most of it is room for rows on their way through the job. Use "
                             "fewer --threads or inputs, or");
    }
    (void)ori_fail(err, ORIEL_ERR_NOMEM,
                   "the job needs at least %s, and --memory-limit is %s: %s raise the limit.%s",
                   spell_size(limit->wanted).text, spell_size(limit->limit).text, cause.message,
                   figures.checkpoints.number > 0
                       ? " With a higher limit, the same job resumes from its last checkpoint."
                       : "");
    ori_figures_free(&figures);
}

void memory_limit_explain_resuming(const budget *limit, oriel_error *err)
{
    (void)ori_fail(err, ORIEL_ERR_NOMEM,
                   "resuming from the checkpoint needs at least %s, and --memory-limit is %s: "
                   "raise the limit. The checkpoint stays as it is.",
                   spell_size(limit->wanted).text, spell_size(limit->limit).text);
}
