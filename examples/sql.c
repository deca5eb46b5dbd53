/* Runs a Flink SQL script, and receives its results as batches. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <oriel/sql.h>

static const char script[] =
    "CREATE TABLE readings (n INT, ts AS TO_TIMESTAMP_LTZ(n * 20, 0), WATERMARK FOR ts AS ts)"
    "WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',"
    "      'fields.n.start' = '1', 'fields.n.end' = '8');"
    "SELECT DATE_FORMAT(window_start, 'HH:mm') AS starts, SUM(n) AS total "
    "FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE) "
    "GROUP BY window_start, window_end";

static oriel_status print_rows(void *user, const oriel_batch *rows)
{
    (void)user;
    for (size_t row = 0; row < rows->row_count; row++) {
        oriel_text starts = oriel_batch_value(rows, 0, row).text;
        printf("%.*s %" PRId64 "\n", (int)starts.length, starts.bytes,
               oriel_batch_value(rows, 1, row).integer);
    }
    return ORIEL_OK;
}

int main(void)
{
    oriel_sql_options options = {.size = sizeof options, .on_rows = print_rows};
    oriel_error err;
    if (oriel_sql_run(script, strlen(script), &options, &err) != ORIEL_OK) {
        (void)fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    return 0;
}
