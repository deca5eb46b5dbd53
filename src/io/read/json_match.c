/*
 * Lines go through the tree of layouts in groups, each step for all of a group before the next. So
 * no line waits for another, and which way a line goes is never a branch to mispredict.
 */
#include "base/error.h"
#include "io/read/json_layouts.h"
#include "io/read/json_spans.h"
#include "io/read/json_tokens.h"
#include "io/read/scan.h"

enum {
    SMALLEST_GROUP = 8, /* fewer lines are matched one by one */
    /* A miss wastes the work on the lines after it. So after one this few lines are tried at once,
     * and then twice as many each time. */
    REACH_AFTER_MISS = 4,
};

/* How far a line has been matched. */
typedef struct cursor {
    uint32_t offset;
    uint32_t row;
} cursor;

typedef struct context {
    oriel_text text;
    cell_table *table;
} context;

/* The lines that are tried at once. */
typedef struct attempt {
    context in;
    size_t first_miss; /* a row, or the one after the last */
    cursor cursors[CHUNK_ROWS];
} attempt;

/* Lines that are at the same step. */
typedef struct group {
    const layout_step *step;
    cursor *cursors;
    size_t count;
} group;

/* ---- Values. Each function returns the end of a valid one, or NULL. ---- */

static inline const char *keep(field_cells *field, size_t row, oriel_text text, bool is_null,
                               const char *end)
{
    if (field != NULL) {
        field->texts[row] = text;
        field->nulls[row] = is_null;
    }
    return end;
}

static ORI_ALWAYS_INLINE const char *skip_plain(span_counters use, const char *at)
{
    size_t length;
    do {
        length = use.count_plain(at);
        at += length;
    } while (length == SPAN);
    return at;
}

static const char *take_unusual_string(const char *at, field_cells *field, cell_table *table,
                                       size_t row)
{
    const char *end = ori_json_skip_string(at);
    if (end == NULL || field == NULL) {
        return end;
    }
    oriel_text text = ori_text_between(at + 1, end - 1);
    if (memchr(text.bytes, '\\', text.length) != NULL) {
        char *room = ori_cell_room(table, text.length + 1);
        if (room == NULL) {
            return NULL;
        }
        /* The opening quote is copied too: it tells a string from other values. */
        text = ori_text_between(room + 1, ori_json_unescape(at, end - 1, room));
    }
    return keep(field, row, text, false, end);
}

static ORI_ALWAYS_INLINE const char *take_value(span_counters use, const char *at,
                                                const layout_step *step, cell_table *table,
                                                size_t row)
{
    field_cells *field = step->field;
    if (*at == '"') {
        const char *end = skip_plain(use, at + 1);
        return ORI_LIKELY(*end == '"')
                   ? keep(field, row, ori_text_between(at + 1, end), false, end + 1)
                   : take_unusual_string(at, field, table, row);
    }
    bool is_container = *at == '[' || (*at == '{' && step->takes_object);
    const char *end = is_container ? ori_json_skip_container(at) : ori_json_skip_bare_value(at);
    return end == NULL ? NULL : keep(field, row, ori_text_between(at, end), *at == 'n', end);
}

/* ---- One line ---- */

/* `fitting` is what the step's pattern counted at the offset. */
static ORI_ALWAYS_INLINE bool has_literal(oriel_text literal, size_t fitting, oriel_text text,
                                          size_t offset)
{
    if (ORI_LIKELY(literal.length <= SPAN)) {
        return fitting >= literal.length;
    }
    return fitting == SPAN && literal.length <= text.length - offset &&
           memcmp(text.bytes + offset, literal.bytes, literal.length) == 0;
}

/* Each of these takes a step's literal and its value if it can, and moves the cursor past them. */
typedef bool (*take_fn)(span_counters use, const layout_step *step, const context *in,
                        cursor *line);

static ORI_ALWAYS_INLINE bool take_integer(span_counters use, const layout_step *step,
                                           const context *in, cursor *line)
{
    const char *at = in->text.bytes + line->offset;
    const size_t length = use.count_fitting(at, &step->pattern);
    if (length <= step->literal.length || at[length] != (step->ends_object ? '}' : ',')) {
        return false;
    }
    keep(step->field, line->row, ori_text_between(at + step->literal.length, at + length), false,
         NULL);
    line->offset += (uint32_t)length;
    return true;
}

static ORI_ALWAYS_INLINE bool take_plain_string(span_counters use, const layout_step *step,
                                                const context *in, cursor *line)
{
    const char *at = in->text.bytes + line->offset;
    const char *quote = at + step->literal.length;
    if (use.count_fitting(at, &step->pattern) != step->literal.length || *quote != '"') {
        return false;
    }
    const char *end = skip_plain(use, quote + 1);
    if (*end != '"') {
        return false;
    }
    keep(step->field, line->row, ori_text_between(quote + 1, end), false, NULL);
    line->offset += (uint32_t)(end + 1 - at);
    return true;
}

static ORI_ALWAYS_INLINE bool take_any(span_counters use, const layout_step *step,
                                       const context *in, cursor *line)
{
    const char *at = in->text.bytes + line->offset;
    if (!has_literal(step->literal, use.count_fitting(at, &step->pattern), in->text,
                     line->offset)) {
        return false;
    }
    const char *end = step->ends_line
                          ? at
                          : take_value(use, at + step->literal.length, step, in->table, line->row);
    line->offset += end != NULL ? (uint32_t)(end - at) : 0;
    return end != NULL;
}

/* No value or literal has a line feed inside it, so a match cannot run on into another line. */
static ORI_ALWAYS_INLINE bool match_line(span_counters use, const layout_step *step,
                                         const context *in, cursor line)
{
    while (step != NULL) {
        const bool has_integer = !step->ends_line && take_integer(use, step, in, &line);
        if (!has_integer && !take_any(use, step, in, &line)) {
            step = step->alternative;
        } else if (step->ends_line) {
            return true;
        } else {
            step = step->next;
        }
    }
    return false;
}

/* ---- Groups ---- */

/* Leaves the lines that have the step's literal in the group, and returns the others. */
static ORI_ALWAYS_INLINE group split_group(span_counters use, oriel_text text, group *lines)
{
    const layout_step step = *lines->step;
    cursor *cursors = lines->cursors;
    const size_t count = lines->count;
    cursor others[CHUNK_ROWS];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t offset = cursors[i].offset;
        cursors[kept] = others[i - kept] = cursors[i];
        kept += has_literal(step.literal, use.count_fitting(text.bytes + offset, &step.pattern),
                            text, offset);
    }
    memcpy(cursors + kept, others, (count - kept) * sizeof(cursor));
    lines->count = kept;
    return (group){step.alternative, cursors + kept, count - kept};
}

static ORI_ALWAYS_INLINE cursor *take_while(take_fn take, span_counters use,
                                            const layout_step *step, const context *in,
                                            cursor *line, const cursor *end)
{
    while (line < end && ORI_LIKELY(take(use, step, in, line))) {
        line++;
    }
    return line;
}

/* Moves the lines past their value and to the next step. It returns those that have none. */
static ORI_ALWAYS_INLINE group take_values(span_counters use, context in, group *lines)
{
    const layout_step step = *lines->step;
    cursor *line = lines->cursors;
    cursor *end = line + lines->count;
    while (line < end) {
        line = take_while(take_integer, use, &step, &in, line, end);
        line = take_while(take_plain_string, use, &step, &in, line, end);
        if (line == end) {
            break;
        }
        if (take_any(use, &step, &in, line)) {
            line++;
        } else {
            const cursor failed = *line;
            *line = *--end;
            *end = failed;
        }
    }
    const size_t kept = (size_t)(end - lines->cursors);
    const group others = {step.alternative, end, lines->count - kept};
    *lines = (group){step.next, lines->cursors, kept};
    return others;
}

static ORI_ALWAYS_INLINE void match_with(span_counters use, group lines, attempt *all)
{
    group waiting[CHUNK_ROWS]; /* none is empty, and no line is in two */
    size_t waiting_count = 0;
    for (;;) {
        while (lines.step != NULL && lines.count >= SMALLEST_GROUP) {
            const layout_step *step = lines.step;
            if (step->alternative != NULL || step->ends_line) {
                waiting[waiting_count] = split_group(use, all->in.text, &lines);
                waiting_count += waiting[waiting_count].count > 0;
            }
            if (step->ends_line) {
                lines.count = 0;
                break;
            }
            const group others = take_values(use, all->in, &lines);
            if (others.count > 0) {
                waiting[waiting_count++] = others;
            }
        }
        for (size_t i = 0; i < lines.count; i++) {
            const cursor line = lines.cursors[i];
            if (line.row < all->first_miss && !match_line(use, lines.step, &all->in, line)) {
                all->first_miss = line.row;
            }
        }
        if (waiting_count == 0) {
            return;
        }
        lines = waiting[--waiting_count];
    }
}

/* ---- For each instruction set ---- */

static void match_portably(group lines, attempt *all)
{
    const span_counters portable = {count_fitting_portably, count_plain_portably};
    match_with(portable, lines, all);
}

#ifdef ORI_HAS_AVX2_CODE
ORI_WITH_AVX2 static void match_with_avx2(group lines, attempt *all)
{
    const span_counters avx2 = {count_fitting_with_avx2, count_plain_with_avx2};
    match_with(avx2, lines, all);
}
#endif

#ifdef ORI_HAS_NEON_CODE
static void match_with_neon(group lines, attempt *all)
{
    const span_counters neon = {count_fitting_with_neon, count_plain_with_neon};
    match_with(neon, lines, all);
}
#endif

static void match(instruction_set use, group lines, attempt *all)
{
    switch (use) {
#ifdef ORI_HAS_AVX2_CODE
    case INSTRUCTIONS_AVX2:
        match_with_avx2(lines, all);
        break;
#endif
#ifdef ORI_HAS_NEON_CODE
    case INSTRUCTIONS_NEON:
        match_with_neon(lines, all);
        break;
#endif
    default:
        match_portably(lines, all);
    }
}

/* ---- The table ---- */

static void add_rows(cell_table *table, row_block *rows, const uint32_t *line_ends, size_t count)
{
    const char *text = rows->rows.bytes;
    const char *start = text;
    oriel_text *raw_rows = table->raw_rows + table->row_count;
    for (size_t i = 0; i < count; i++) {
        const char *end = text + line_ends[i];
        raw_rows[i] = ori_text_between(start, end - (end[-1] == '\r'));
        start = end + 1;
    }
    ori_number_lines(table, table->row_count, table->row_count + count, rows->first_line);
    rows->first_line += (int64_t)count;
    rows->rows = ori_text_between(start, text + rows->rows.length);
    table->row_count += count;
}

/* Returns whether all of the next `most` lines, or as many as there are, have matched. */
static bool try_lines(instruction_set use, json_layouts *layouts, row_block *rows,
                      cell_table *table, size_t most)
{
    uint32_t line_ends[CHUNK_ROWS + SCAN_PADDING];
    const size_t count = ori_scanner(use)->list_line_feeds(rows->rows, most, line_ends);
    const size_t first = table->row_count;
    attempt all; /* its cursors are too many to zero */
    all.in = (context){rows->rows, table};
    all.first_miss = first + count;
    all.cursors[0] = (cursor){0, (uint32_t)first};
    for (uint32_t i = 1; i < count; i++) {
        all.cursors[i] = (cursor){line_ends[i - 1] + 1, (uint32_t)first + i};
    }
    match(use, (group){layouts->first, all.cursors, count}, &all);

    add_rows(table, rows, line_ends, all.first_miss - first);
    const size_t left = first + count - all.first_miss;
    for (size_t i = 0; left > 1 && i < table->field_count; i++) {
        memset(table->fields[i].nulls + all.first_miss, 1, left);
    }
    layouts->streak = left == 0 ? layouts->streak + count : 0;
    return left == 0;
}

void ori_json_layouts_match(instruction_set use, json_layouts *layouts, row_block *rows,
                            cell_table *table)
{
    for (bool goes_on = true; goes_on && table->row_count < CHUNK_ROWS && rows->rows.length > 0;) {
        const size_t reach = REACH_AFTER_MISS + layouts->streak;
        goes_on = try_lines(use, layouts, rows, table,
                            ori_min_size(reach, CHUNK_ROWS - table->row_count));
    }
}
