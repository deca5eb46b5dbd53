/* What the user gave to `oriel inspect`. */
#ifndef ORIEL_CLI_INSPECT_ARGUMENTS_H
#define ORIEL_CLI_INSPECT_ARGUMENTS_H

#include "files/inputs.h"

typedef struct inspect_arguments {
    input_arguments input;
    argument time;
    argument time_format;
    argument time_zone;
    argument tumble;
} inspect_arguments;

#endif
