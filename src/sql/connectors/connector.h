/* Connectors: what the options of a table mean, and how its rows are read and written. */
#ifndef ORIEL_SQL_CONNECTORS_CONNECTOR_H
#define ORIEL_SQL_CONNECTORS_CONNECTOR_H

#include "io/reader.h"
#include "sql/pool.h"
#include "sql/syntax/script.h"
#include "stream/checkpoint/participant.h"
#include "stream/graph.h"

/* A column that is not computed. */
typedef struct stored_column {
    const char *name;
    data_type type;
    place where;
    const char *metadata_key; /* NULL for a physical column */
    bool is_virtual;          /* so it is not written */
    bool is_partition;
} stored_column;

/* It outlives whatever is opened for it. */
typedef struct stored_table {
    const char *name;
    place where;
    const stored_column *columns;
    size_t column_count;
    const size_t *partition_columns; /* in the order of PARTITIONED BY */
    size_t partition_column_count;
    const option_syntax *options; /* of two with one key, the later counts */
    time_zone zone;               /* of the session */
} stored_table;

/* Checks the connector's name, options and columns, with a caret. It touches no file. It may fill
 * in `warning`, which starts as zeros. */
oriel_status ori_connector_check(const stored_table *table, bool is_written, oriel_error *warning,
                                 oriel_error *err);

/* The file or folder that the table reads or writes, or NULL. "-" is standard input. */
const char *ori_connector_path(const stored_table *table);

/* How the job runs that a table is opened for. */
typedef struct job_context {
    size_t thread_count;
    bool keeps_raw_rows;
    bool keeps_checkpoints;
    bool resumes; /* from one of them */
    bool follows_files;
    bool is_live; /* so nothing may wait for a header */
    listener warnings;
} job_context;

/* ---- Reading ---- */

/* A column, or a field of a ROW in it: the column's index, then that of a field at each level. */
typedef field_path column_path;

typedef struct table_reader table_reader;

/* For a checked table. Its chunks have a column for each of `wanted`, of which there may be none,
 * held as io/data_type.h says. It waits for no input. */
oriel_status ori_table_reader_open(const stored_table *table, const column_path *wanted,
                                   size_t wanted_count, const job_context *context,
                                   table_reader **out, oriel_error *err);

/* Accepts NULL. */
void ori_table_reader_free(table_reader *input);

typedef struct table_partitions {
    const source *sources; /* at least one; they live as long as the reader */
    size_t count;
    partition_finder finder;
} table_partitions;

table_partitions ori_table_reader_partitions(const table_reader *input);

/* The header line that the table's option has skipped, as read; otherwise empty. It may wait. */
oriel_status ori_table_reader_header(table_reader *input, oriel_text *line, oriel_error *err);

/* The fields and rows that ignore-parse-errors has made NULL or dropped. For a job at rest. */
ignored_counts ori_table_reader_ignored(const table_reader *input);

/* Whether any row had this one of the wanted columns, even as a null. For a job at rest. */
bool ori_table_reader_has_seen(const table_reader *input, size_t wanted);

/* ---- Writing ---- */

typedef struct table_writer table_writer;

/* For a checked table. `sink` takes chunks with a column for each stored one that is not virtual,
 * of that column's type. */
oriel_status ori_table_writer_open(const stored_table *table, const job_context *context,
                                   table_writer **out, stream_sink *sink, oriel_error *err);

/* Its part in the job's checkpoints. */
const participant *ori_table_writer_participant(const table_writer *output);

/* For a job with no checkpoints that has ended or was stopped: makes the rows final. */
oriel_status ori_table_writer_commit(table_writer *output, oriel_error *err);

/* Accepts NULL. It leaves no file that looks finished unless it is. */
void ori_table_writer_free(table_writer *output);

#endif
