/* Times as people, spreadsheets and logs write them, where that is not ISO 8601. */
#ifndef ORIEL_IO_TIME_WRITTEN_TIME_H
#define ORIEL_IO_TIME_WRITTEN_TIME_H

#include "io/time/time_parts.h"
#include "io/time_format.h"

/* False unless the text is a time that is the same under all those of `orders` that it can have.
 * Only ori_instant_of_parts checks that the time exists. */
bool ori_read_written_time(oriel_text text, date_orders orders, time_parts *parts);

#endif
