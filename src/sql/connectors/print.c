/* The print connector. */
#include "sql/connectors/console.h"

static oriel_status configure(option_reader *options, bool is_written, const void **settings,
                              oriel_error *err)
{
    console_settings *to = ori_pool_alloc(options->store, sizeof *to);
    if (to == NULL) {
        return ori_fail_nomem(err);
    }
    *settings = to;
    const option_syntax *label = ori_ask_option(options, "print-identifier");
    *to = (console_settings){
        options->table, .label = label != NULL && label->value[0] != '\0' ? label->value : NULL};
    (void)ori_ask_option(options, "sink.parallelism");
    ORI_TRY(
        ori_option_flag(ori_ask_option(options, "standard-error"), &to->is_standard_error, err));
    return ori_refuse_metadata(options->table, is_written, err);
}

const connector ORI_PRINT = {"print", configure, .open_writer = ori_open_console};
