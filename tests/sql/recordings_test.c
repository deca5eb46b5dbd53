/* Checks expressions against what Flink gave for them. See expressions/README.md. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sql/typed_table.h"

enum {
    LINE_SIZE = 16384
};

static char **chosen_files;

/* Ends `text` at the mark, and returns what follows it, or NULL. */
static char *split(char *text, const char *mark)
{
    char *found = strstr(text, mark);
    if (found == NULL) {
        return NULL;
    }
    *found = '\0';
    return found + strlen(mark);
}

static void add_column(typed_table *table, char *line)
{
    char *cells = split(line, ": ");
    char *type = split(line, " ");
    assert_non_null(type);
    typed_column *column = table_add_column(table, line, type);
    for (char *next; cells != NULL; cells = next) {
        next = split(cells, " | ");
        char text[LINE_SIZE];
        (void)snprintf(text, sizeof text, "CAST(%s AS %s)", cells, type);
        const expression *cell = table_bind(table, text);
        if (cell == NULL || cell->kind != EXPRESSION_CONSTANT) {
            fail_msg("%s is no constant: %s", text, table->err.message);
            return;
        }
        table_append(table, column, cell->values[0]);
    }
}

static void show_row(FILE *out, typed_table *table, const expression *root, evaluator *machine,
                     size_t row)
{
    vector result;
    if (table_evaluate(table, machine, row, 1, &result) != ORIEL_OK) {
        (void)fputs("fails", out);
    } else {
        assert_int_equal(result.storage, ori_data_storage(root->type));
        show_value(out, root->type, ori_vector_value(&result, 0));
    }
}

/* The caller frees it. */
static char *outcome_of(typed_table *table, const char *text)
{
    const expression *root = table_bind(table, text);
    if (root == NULL) {
        return strdup("refused");
    }
    evaluator *machine;
    assert_int_equal(ori_evaluator_new(&root, 1, &machine, NULL), ORIEL_OK);
    char *outcome;
    size_t length;
    FILE *out = open_memstream(&outcome, &length);
    assert_non_null(out);
    const size_t start = (size_t)fprintf(out, "%s: ", ori_data_type_name(root->type).text);
    size_t first_length = 0;
    bool are_alike = true;
    for (size_t row = 0; row < ori_max_size(table->row_count, 1); row++) {
        (void)fputs(row == 0 ? "" : " | ", out);
        const size_t from = (size_t)ftell(out);
        show_row(out, table, root, machine, row);
        (void)fflush(out);
        first_length = row == 0 ? length - start : first_length;
        are_alike = are_alike && length - from == first_length &&
                    memcmp(outcome + from, outcome + start, first_length) == 0;
    }
    (void)fclose(out);
    ori_evaluator_free(machine);
    outcome[are_alike ? start + first_length : length] = '\0';
    return outcome;
}

static bool agree(const char *ours, const char *theirs)
{
    const bool is_double = strncmp(ours, "DOUBLE: ", strlen("DOUBLE: ")) == 0;
    while (*ours != '\0' && *theirs != '\0') {
        char *our_end;
        char *their_end;
        const double a = strtod(ours, &our_end);
        const double b = strtod(theirs, &their_end);
        if (is_double && *ours == ' ' && isnormal(a) && isnormal(b) && nextafter(a, b) == b) {
            ours = our_end;
            theirs = their_end;
        } else if (*ours++ != *theirs++) {
            return false;
        }
    }
    return *ours == *theirs;
}

static bool check_expression(typed_table *table, char *line, const char *path, int number)
{
    const char *difference = split(line, " ~~> ");
    const char *recorded = split(line, " ==> ");
    const char *expected = difference != NULL ? difference : recorded;
    table->err.message[0] = '\0';
    char *outcome = outcome_of(table, line);
    const bool is_right = recorded != NULL && agree(outcome, expected) &&
                          (difference == NULL || strcmp(difference, recorded) != 0);
    if (!is_right) {
        (void)printf("%s:%d: %s\n  expected %s\n       got %s\n", path, number, line,
                     expected != NULL ? expected : "a recording", outcome);
        if (strcmp(outcome, "refused") == 0) {
            (void)printf("           %.*s\n", (int)strcspn(table->err.message, "\n"),
                         table->err.message);
        }
    }
    free(outcome);
    return is_right;
}

static int count_mistakes(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    typed_table table = {0};
    int mistakes = 0;
    char line[LINE_SIZE];
    for (int number = 1; fgets(line, sizeof line, file) != NULL; number++) {
        (void)split(line, "\n");
        if (strncmp(line, "column ", strlen("column ")) == 0) {
            add_column(&table, line + strlen("column "));
        } else if (strncmp(line, "zone ", strlen("zone ")) == 0) {
            assert_int_equal(ori_time_zone_find(line + strlen("zone "), &table.zone, NULL),
                             ORIEL_OK);
        } else if (strcmp(line, "table") == 0) {
            table_clear(&table);
        } else if (line[0] != '\0' && line[0] != '#') {
            mistakes += !check_expression(
                &table, line, strrchr(path, '/') ? strrchr(path, '/') + 1 : path, number);
        }
    }
    table_clear(&table);
    (void)fclose(file);
    return mistakes;
}

static void expressions_give_what_flink_gave(void **state)
{
    (void)state;
    glob_t all;
    assert_int_equal(glob(RECORDINGS "/*.txt", 0, NULL, &all), 0);
    int mistakes = 0;
    for (char **path = *chosen_files != NULL ? chosen_files : all.gl_pathv; *path != NULL; path++) {
        mistakes += count_mistakes(*path);
    }
    globfree(&all);
    assert_int_equal(mistakes, 0);
}

int main(int argc, char **argv)
{
    chosen_files = argv + (argc > 0);
    const struct CMUnitTest tests[] = {cmocka_unit_test(expressions_give_what_flink_gave)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
