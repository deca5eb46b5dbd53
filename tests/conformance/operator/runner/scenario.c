#include "scenario.h"

#include <stdlib.h>
#include <string.h>

static const char *const header_keywords[] = {
    "scenario", "stream", "assigner", "trigger", "evictor", "lateness", "late-output", "function",
};
enum {
    HEADER_LINES = sizeof header_keywords / sizeof *header_keywords
};

static void parse_header(scenario_line *line, size_t number, scenario_header *h)
{
    words *parts[HEADER_LINES] = {&h->name,    &h->stream,   &h->assigner,    &h->trigger,
                                  &h->evictor, &h->lateness, &h->late_output, &h->function};
    *parts[number] = words_of(line->text);
    if (!words_take(parts[number], header_keywords[number])) {
        die("expected a \"%s\" line, and not: %s", header_keywords[number], line->text);
    }
    line->kind = number + 1 == HEADER_LINES ? LINE_LAST_HEADER : LINE_HEADER;
}

static void parse_step(scenario_line *line)
{
    words w = words_of(line->text);
    if (words_take(&w, "e")) {
        line->kind = LINE_ELEMENT;
        line->element.key = words_number(&w);
        line->element.time_ms = words_number(&w);
        line->element.value = words_number(&w);
        line->element.gap_ms = words_remain(&w) ? words_number(&w) : 0;
    } else if (words_take(&w, "w")) {
        line->kind = LINE_WATERMARK;
        line->time_ms = words_number(&w);
    } else if (words_take(&w, "c")) {
        line->kind = LINE_CLOCK;
        line->time_ms = words_number(&w);
    } else {
        line->kind = words_either(&w, "restart", "end") ? LINE_RESTART : LINE_END;
    }
    if (words_remain(&w)) {
        words_malformed(&w);
    }
}

/* Returns NULL at the end of the file. */
static scenario_line *read_line(FILE *file, scenario *s)
{
    char *text = NULL;
    size_t capacity = 0;
    do {
        if (getline(&text, &capacity, file) < 0) {
            free(text);
            return NULL;
        }
    } while (text[0] == '>');
    text[strcspn(text, "\n")] = '\0';

    s->lines = resize_or_die(s->lines, s->line_count + 1, sizeof *s->lines);
    scenario_line *line = &s->lines[s->line_count];
    *line = (scenario_line){.text = text, .element.line = (int64_t)s->line_count++};
    return line;
}

bool scenario_read(FILE *file, scenario *s)
{
    *s = (scenario){0};
    size_t header_lines = 0;
    for (scenario_line *line; (line = read_line(file, s)) != NULL;) {
        if (line->text[0] == '#' || line->text[strspn(line->text, " \t")] == '\0') {
            line->kind = LINE_COMMENT;
        } else if (header_lines < HEADER_LINES) {
            parse_header(line, header_lines++, &s->header);
        } else {
            parse_step(line);
        }
        if (line->kind == LINE_END) {
            return true;
        }
    }
    if (header_lines > 0) {
        die("scenario %s has no end", s->header.name.rest);
    }
    return false;
}

void scenario_free(scenario *s)
{
    for (size_t i = 0; i < s->line_count; i++) {
        free(s->lines[i].text);
    }
    free(s->lines);
}
