#include "query.h"

#include <stdio.h>

#include "io/number.h"
#include "sql/syntax/parser.h"

enum {
    COLUMNS = 3,
    MOST_USES = 3 * COLUMNS,
};

oriel_status query_compile(query *q, const char *text, oriel_type type)
{
    *q = (query){.source = {"test", {text, strlen(text)}}};
    const syntax *tree;
    ORI_TRY(ori_parse_expression(&q->store, &q->source, &tree, &q->err));
    return ori_bind(&(binding){&q->store, &q->columns, NULL}, tree, type, &q->root, &q->err);
}

void query_free(query *q)
{
    ori_scope_free(&q->columns, &q->store);
    ori_pool_free(&q->store);
    assert_int_equal(q->store.mem.used, 0);
}

oriel_value read_cell(const char *cell, conversion as)
{
    oriel_value text = oriel_text_value(cell, strlen(cell));
    oriel_value number = ori_parse_number(text.text);
    return cell[0] == '\0'                                   ? (oriel_value){0}
           : as == CONVERT_TEXT || number.type == ORIEL_NULL ? text
                                                             : number;
}

static void evaluate_row(query *q, const char *row, char *shown, size_t size)
{
    char cells[COLUMNS][64] = {""};
    for (size_t i = 0; i < COLUMNS && *row != '\0'; i++) {
        size_t length = strcspn(row, ",");
        (void)snprintf(cells[i], sizeof cells[i], "%.*s", (int)length, row);
        row += length + (row[length] == ',');
    }
    vector_buffer rooms[MOST_USES];
    vector columns[MOST_USES];
    size_t count = q->columns.uses.count;
    assert_in_range(count, 0, MOST_USES);
    for (size_t i = 0; i < count; i++) {
        const column_use *use = &q->columns.uses.items[i];
        oriel_type type = use->as == CONVERT_TEXT ? ORIEL_TEXT : TYPE_ANY;
        assert_true(ori_vector_buffer_init(&rooms[i], &q->store.mem, type));
        ori_vector_buffer_set(&rooms[i], 0, read_cell(cells[use->name[0] - 'a'], use->as));
        columns[i] = ori_vector_buffer_view(&rooms[i]);
    }
    evaluator *machine;
    assert_int_equal(ori_evaluator_new(&q->root, 1, &machine, NULL), ORIEL_OK);
    vector result;
    const chunk one = {.row_count = 1, .columns = columns, .column_count = count};
    if (ori_evaluator_map(machine, &one, &result, &q->err) == ORIEL_OK) {
        oriel_value value = ori_vector_value(&result, 0);
        bool is_truth = q->root->type.kind == ORIEL_BOOLEAN && value.type != ORIEL_NULL;
        (void)snprintf(shown, size, "%s",
                       !is_truth       ? ori_quote_value(&value).text
                       : value.integer ? "true"
                                       : "false");
    } else {
        (void)snprintf(shown, size, "bad row: %s", q->err.message);
    }
    ori_evaluator_free(machine);
    for (size_t i = 0; i < count; i++) {
        ori_vector_buffer_free(&rooms[i], &q->store.mem);
    }
}

const char *outcome(const char *text, const char *row)
{
    static char shown[2 * sizeof(oriel_error)];
    query q;
    if (query_compile(&q, text, TYPE_ANY) == ORIEL_OK) {
        evaluate_row(&q, row, shown, sizeof shown);
    } else {
        (void)snprintf(shown, sizeof shown, "%s", q.err.message);
    }
    query_free(&q);
    return shown;
}

static void check(const example *examples, size_t count, bool wants_whole)
{
    size_t wrong = 0;
    for (const example *e = examples; e < examples + count; e++) {
        const char *found = outcome(e->text, e->row);
        if (wants_whole ? strcmp(found, e->expected) != 0 : strstr(found, e->expected) == NULL) {
            print_error("%s on [%s]: expected %s, found %s\n", e->text, e->row, e->expected, found);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

void check_values(const example *examples, size_t count)
{
    check(examples, count, true);
}

void check_failures(const example *examples, size_t count)
{
    check(examples, count, false);
}
