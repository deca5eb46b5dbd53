/* Warnings with a format. */
#ifndef ORIEL_IO_WARNING_H
#define ORIEL_IO_WARNING_H

#include "base/error.h"
#include "stream/listener.h"

/* It has room for as much as the message of an error. */
void ori_tell_that(listener to, const char *format, ...) ORI_PRINTF(2);

#endif
