/* The blackhole connector. */
#include "sql/connectors/kinds.h"

static oriel_status configure(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err)
{
    *settings = NULL;
    return ori_refuse_metadata(options->table, is_written, err);
}

static oriel_status swallow(void *self, const chunk *rows, oriel_error *err)
{
    (void)self, (void)rows, (void)err;
    return ORIEL_OK;
}

static oriel_status open_writer(const void *settings, table_writer *output, oriel_error *err)
{
    (void)settings, (void)err;
    output->sink = (stream_sink){.write = swallow};
    return ORIEL_OK;
}

const connector ORI_BLACKHOLE = {"blackhole", configure, .open_writer = open_writer};
