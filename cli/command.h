/* The subcommands of oriel. */
#ifndef ORIEL_CLI_COMMAND_H
#define ORIEL_CLI_COMMAND_H

#include <oriel/base.h>

/* Each gets the words from its own name on. ORIEL_ERR_INVALID means a wrong call, and that no
 * output file was touched. */
oriel_status window_command(int argc, char **argv, oriel_error *err);
oriel_status sql_command(int argc, char **argv, oriel_error *err);
oriel_status inspect_command(int argc, char **argv, oriel_error *err);

#endif
