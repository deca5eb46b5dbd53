#include "sql/typed_table.h"

#include "io/calendar.h"
#include "io/number.h"
#include "io/packed.h"
#include "io/scaled.h"
#include "sql/syntax/parser.h"

void table_clear(typed_table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        ori_vector_buffer_free(&table->columns[i].cells, &table->store.mem);
    }
    ori_pool_free(&table->store);
    *table = (typed_table){.zone = table->zone};
}

static const char *keep(typed_table *table, const char *text)
{
    const char *kept = ori_pool_string(&table->store, (oriel_text){text, strlen(text)});
    assert_non_null(kept);
    return kept;
}

typed_column *table_add_column(typed_table *table, const char *name, const char *type)
{
    char text[512];
    (void)snprintf(text, sizeof text, "CAST(NULL AS %s)", type);
    const expression *null = table_bind(table, text);
    assert_non_null(null);
    assert_true(table->column_count < MOST_TEST_COLUMNS);
    typed_column *column = &table->columns[table->column_count++];
    *column = (typed_column){keep(table, name), .type = null->type};
    assert_true(
        ori_vector_buffer_init(&column->cells, &table->store.mem, ori_data_storage(null->type)));
    for (size_t row = 0; row < CHUNK_ROWS; row++) {
        ori_vector_buffer_set(&column->cells, row, (oriel_value){0});
    }
    return column;
}

void table_append(typed_table *table, typed_column *column, oriel_value value)
{
    assert_true(column->length < CHUNK_ROWS);
    ori_vector_buffer_set(&column->cells, column->length++, value);
    table->row_count = ori_max_size(table->row_count, column->length);
}

static binding binding_of(typed_table *table, resolver *names);

static oriel_status select_fields(typed_table *table, const name_part *part, expression **node,
                                  oriel_error *err)
{
    resolver names;
    const binding context = binding_of(table, &names);
    for (; part != NULL; part = part->next) {
        const data_type row = (*node)->type;
        size_t field = 0;
        while (field < row.part_count && strcmp(row.parts[field].name, part->text) != 0) {
            field++;
        }
        if (field == row.part_count) {
            return ori_fail_at(err, part->where, "there is no such field");
        }
        ORI_TRY(ori_bind_field(&context, (const expression **)node, field, part->where, err));
    }
    return ORIEL_OK;
}

static oriel_status resolve(void *user, const syntax *tree, expression **out, oriel_error *err)
{
    typed_table *table = user;
    for (size_t i = 0; tree->kind == SYNTAX_NAME && i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, tree->parts->text) == 0) {
            *out = ori_expression_new(&table->store, EXPRESSION_COLUMN, tree->where, 0);
            assert_non_null(*out);
            (*out)->type = table->columns[i].type;
            (*out)->column = i;
            (*out)->column_name = table->columns[i].name;
            return select_fields(table, tree->parts->next, out, err);
        }
    }
    return ORIEL_OK;
}

static binding binding_of(typed_table *table, resolver *names)
{
    *names = (resolver){.zone = &table->zone, .resolve = resolve, .user = table};
    return (binding){&table->store, .flink = names};
}

const expression *table_bind(typed_table *table, const char *text)
{
    sql_text *source = ori_pool_alloc(&table->store, sizeof *source);
    assert_non_null(source);
    *source = (sql_text){"test", {keep(table, text), strlen(text)}};
    resolver names;
    const binding context = binding_of(table, &names);
    const syntax *tree;
    const expression *root;
    bool is_bound =
        ori_parse_flink_expression(&table->store, source, &tree, &table->err) == ORIEL_OK &&
        ori_bind(&context, tree, TYPE_ANY, &root, &table->err) == ORIEL_OK;
    return is_bound ? root : NULL;
}

oriel_status table_evaluate(typed_table *table, evaluator *machine, size_t first_row, size_t count,
                            vector *result)
{
    vector columns[MOST_TEST_COLUMNS];
    for (size_t i = 0; i < table->column_count; i++) {
        const vector whole = ori_vector_buffer_view(&table->columns[i].cells);
        columns[i] = ori_vector_from(&whole, first_row);
    }
    const chunk rows = {.row_count = count, .columns = columns};
    return ori_evaluator_map(machine, &rows, result, &table->err);
}

static void show_text(FILE *out, oriel_text text)
{
    static const char special[] = "\n\r\t";
    (void)fputc('\'', out);
    for (size_t i = 0; i < text.length; i++) {
        const char *found = strchr(special, text.bytes[i]);
        (void)fputs(found != NULL ? "\\" : "", out);
        (void)fputc(found != NULL ? "nrt0"[found - special] : text.bytes[i], out);
    }
    (void)fputc('\'', out);
}

static void show_parts(FILE *out, data_type type, oriel_text rest)
{
    const char *brackets = type.kind == TYPE_ROW ? "()" : type.kind == TYPE_MAP ? "{}" : "[]";
    (void)fputc(brackets[0], out);
    for (size_t i = 0; rest.length > 0; i++) {
        (void)fputs(i == 0 ? "" : type.kind == TYPE_MAP && i % 2 == 1 ? "=" : ", ", out);
        show_value(out, type.parts[i % type.part_count].type, ori_unpack(&rest));
    }
    (void)fputc(brackets[1], out);
}

static char *print_timestamp(char *out, data_type type, int64_t ticks)
{
    const int64_t per_ms = ori_ticks_per_ms(type);
    const int64_t ms = ori_floor_div(ticks, per_ms);
    const int nanoseconds = (int)((ticks % per_ms + per_ms) % per_ms * (1000000 / per_ms));
    out = ori_print_timestamp(out, ms);
    return nanoseconds == 0 ? out : out + snprintf(out, NUMBER_TEXT_SIZE, "%06d", nanoseconds);
}

static char *print_scalar(char *out, data_type type, oriel_value value)
{
    switch (type.kind) {
    case ORIEL_BOOLEAN:
        return stpcpy(out, value.integer == 1 ? "true" : value.integer == 0 ? "false" : "neither");
    case TYPE_FLOAT:
        return ori_print_float(out, value.real);
    case ORIEL_DOUBLE:
        return ori_print_double(out, value.real);
    case TYPE_DECIMAL:
        return ori_print_scaled(out, ori_unscaled(&value), type.scale);
    case TYPE_DATE:
        return ori_print_timestamp(out, value.integer * DAY_MS) - TIME_OF_DAY_LENGTH - 1;
    case TYPE_TIME:
        return ori_print_time_of_day(out, (uint32_t)((value.integer % DAY_MS + DAY_MS) % DAY_MS));
    case ORIEL_TIMESTAMP:
    case TYPE_TIMESTAMP_LTZ:
        return print_timestamp(out, type, value.integer);
    default:
        return ori_print_integer(out, value.integer);
    }
}

void show_value(FILE *out, data_type type, oriel_value value)
{
    if (value.type == ORIEL_NULL) {
        (void)fputs("NULL", out);
        return;
    }
    assert_int_equal(value.type, ori_data_storage(type));
    if (ori_is_string(type)) {
        show_text(out, value.text);
    } else if (ori_is_composite(type)) {
        show_parts(out, type, value.text);
    } else {
        char text[TIMESTAMP_TEXT_SIZE + SCALED_TEXT_SIZE];
        *print_scalar(text, type, value) = '\0';
        (void)fputs(text, out);
    }
}
