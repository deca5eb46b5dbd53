/*
 * PCRE2's match limit starts again at each position of the text, and leaves out the time spent in
 * simple repeats. So the plain code runs under a limit that is safe even if every position uses it
 * up on whole scans of the text. A text that needs more goes to a second code, whose callouts count
 * all the work against one budget.
 */
#include "sql/functions/regex_matcher.h"

#include "sql/functions/regex_syntax.h"

enum {
    PLAIN_STEPS = 1000000,    /* for all positions together */
    PLAIN_BYTES = 1000000000, /* the same, if each step scans the whole text */
    BYTES_IN_A_STEP = 16,
    COUNTED_STEPS = 20000000,
    COUNTED_STEPS_FOR_A_BYTE = 100,
    LEAST_STACK = 32 << 10,
    MOST_STACK = 8 << 20,
};

static void forget_pattern(matcher *self)
{
    pcre2_code_free(self->code);
    pcre2_code_free(self->counted);
    pcre2_match_data_free(self->groups);
    self->code = self->counted = NULL;
    self->groups = NULL;
    self->pattern = (oriel_text){0};
    ori_arena_reset(&self->store.blocks, &self->store.mem);
}

void ori_matcher_release(matcher *self)
{
    forget_pattern(self);
    pcre2_match_context_free(self->context);
    pcre2_jit_stack_free(self->stack);
    ori_pool_free(&self->store);
}

static int count_work(pcre2_callout_block *callout, void *user)
{
    matcher *self = user;
    const size_t position = callout->current_position;
    self->work_left -= BYTES_IN_A_STEP;
    self->work_left -=
        position > self->last_position ? (int64_t)(position - self->last_position) : 0;
    self->last_position = position;
    return self->work_left < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static pcre2_code *compile(oriel_text pattern, uint32_t options, int *error)
{
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (context == NULL) {
        *error = PCRE2_ERROR_HEAP_FAILED;
        return NULL;
    }
    (void)pcre2_set_newline(context, PCRE2_NEWLINE_ANY);
    size_t offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length,
                      options | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, error, &offset, context);
    pcre2_compile_context_free(context);
    if (code != NULL) {
        (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE); /* without it, PCRE2 interprets */
    }
    return code;
}

/* What Java may well accept. Any other error is the pattern's. */
static const char *limit_of_pcre2(int error)
{
    switch (error) {
    case PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH:
    case PCRE2_ERROR_LOOKBEHIND_TOO_COMPLICATED:
        return "a look-behind of varying length";
    case PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY:
        return "this \\p property";
    case PCRE2_ERROR_BAD_SUBPATTERN_REFERENCE:
        return "a reference to a group that does not exist";
    case PCRE2_ERROR_CLASS_INVALID_RANGE:
        return "a range that ends in a class";
    case PCRE2_ERROR_QUANTIFIER_TOO_BIG:
    case PCRE2_ERROR_PATTERN_TOO_LARGE:
    case PCRE2_ERROR_PATTERN_TOO_COMPLICATED:
    case PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP:
    case PCRE2_ERROR_SUBPATTERN_NAME_TOO_LONG:
        return "such a size";
    default:
        return NULL;
    }
}

static bool prepare_to_match(matcher *self)
{
    if (self->context == NULL) {
        self->context = pcre2_match_context_create(NULL);
        if (self->context == NULL) {
            return false;
        }
        self->stack = pcre2_jit_stack_create(LEAST_STACK, MOST_STACK, NULL);
        pcre2_jit_stack_assign(self->context, NULL, self->stack);
        (void)pcre2_set_heap_limit(self->context, MOST_STACK >> 10);
        (void)pcre2_set_callout(self->context, count_work, self);
    }
    self->groups = pcre2_match_data_create_from_pattern(self->code, NULL);
    return self->groups != NULL;
}

static bool keep(matcher *self, oriel_text text, oriel_text *copy)
{
    *copy = (oriel_text){ori_pool_string(&self->store, text), text.length};
    return copy->bytes != NULL;
}

oriel_status ori_matcher_compile(matcher *self, const row_call *call, oriel_text pattern)
{
    if (self->pattern.bytes != NULL && ori_text_equals(pattern, self->pattern)) {
        return ORIEL_OK;
    }
    forget_pattern(self);
    text_builder rewritten = ori_start_text(call, pattern.length);
    rewriting outcome = ori_rewrite_java_regex(pattern, &rewritten);
    ORI_TRY(rewritten.status);
    int error = 0;
    if (!outcome.is_invalid && outcome.unsupported == NULL) {
        self->code = compile(ori_built_text(&rewritten), 0, &error);
        outcome.unsupported = limit_of_pcre2(error);
    }
    if (!outcome.is_invalid && outcome.unsupported != NULL) {
        return ori_fail_row(call->err, call->row, "oriel does not support %s in the pattern %s",
                            outcome.unsupported, ori_quote(pattern).text);
    }
    if (error == PCRE2_ERROR_HEAP_FAILED || (self->code != NULL && !prepare_to_match(self)) ||
        !keep(self, ori_built_text(&rewritten), &self->rewritten) ||
        !keep(self, pattern, &self->pattern)) {
        return ori_fail_nomem(call->err);
    }
    return ORIEL_OK;
}

void ori_matcher_start(matcher *self, oriel_text subject)
{
    const size_t positions = subject.length + 1;
    const size_t limit = ori_min_size(PLAIN_STEPS, PLAIN_BYTES / positions) / positions;
    (void)pcre2_set_match_limit(self->context, (uint32_t)limit);
    self->subject = subject;
    self->next = 0;
    self->is_counting = limit == 0;
    self->last_position = 0;
    self->work_left =
        BYTES_IN_A_STEP * (COUNTED_STEPS + COUNTED_STEPS_FOR_A_BYTE * (int64_t)subject.length);
}

static int search(const matcher *self, const pcre2_code *code)
{
    return pcre2_match(code, (PCRE2_SPTR)self->subject.bytes, self->subject.length, self->next, 0,
                       self->groups, self->context);
}

static int search_counting(matcher *self)
{
    int error = 0;
    if (self->counted == NULL) {
        self->counted = compile(self->rewritten, PCRE2_AUTO_CALLOUT, &error);
    }
    if (self->counted == NULL) {
        return error == PCRE2_ERROR_HEAP_FAILED ? PCRE2_ERROR_NOMEMORY : PCRE2_ERROR_MATCHLIMIT;
    }
    (void)pcre2_set_match_limit(self->context, UINT32_MAX);
    return search(self, self->counted);
}

oriel_status ori_matcher_find(matcher *self, const row_call *call, bool *is_found)
{
    *is_found = false;
    if (self->next > self->subject.length) {
        return ORIEL_OK;
    }
    int outcome = self->is_counting ? PCRE2_ERROR_MATCHLIMIT : search(self, self->code);
    if (outcome == PCRE2_ERROR_MATCHLIMIT) {
        self->is_counting = true;
        outcome = search_counting(self);
    }
    if (outcome == PCRE2_ERROR_NOMATCH) {
        return ORIEL_OK;
    }
    if (outcome == PCRE2_ERROR_NOMEMORY) {
        return ori_fail_nomem(call->err);
    }
    if (outcome < 0) {
        return ori_fail_row(call->err, call->row,
                            "the pattern %s backtracks too much on %s; avoid a repeat within a "
                            "repeat, or make one possessive, as in a++",
                            ori_quote(self->pattern).text, ori_quote(self->subject).text);
    }
    const size_t *match = pcre2_get_ovector_pointer(self->groups);
    self->next = match[1] > match[0] ? match[1] : ori_utf8_next(self->subject, match[1]);
    *is_found = true;
    return ORIEL_OK;
}

int64_t ori_matcher_group_count(const matcher *self)
{
    return (int64_t)pcre2_get_ovector_count(self->groups) - 1;
}

oriel_value ori_matcher_group(const matcher *self, int64_t group)
{
    const size_t *bounds = pcre2_get_ovector_pointer(self->groups);
    if (group < 0 || group > ori_matcher_group_count(self) || bounds[2 * group] == PCRE2_UNSET) {
        return (oriel_value){0};
    }
    return oriel_text_value(self->subject.bytes + bounds[2 * group],
                            bounds[2 * group + 1] - bounds[2 * group]);
}
