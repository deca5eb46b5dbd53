/* A sink of lines on standard output or standard error. */
#ifndef ORIEL_SQL_CONNECTORS_CONSOLE_H
#define ORIEL_SQL_CONNECTORS_CONSOLE_H

#include "sql/connectors/kinds.h"

typedef struct console_settings {
    const stored_table *table;
    const flink_format *format; /* NULL for Java's spelling */
    const char *label;          /* that starts each line, or NULL */
    bool is_standard_error;
} console_settings;

oriel_status ori_open_console(const void *settings, table_writer *output, oriel_error *err);

#endif
