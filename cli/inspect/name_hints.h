/* What a column's name suggests that it holds. The words are English. */
#ifndef ORIEL_CLI_INSPECT_NAME_HINTS_H
#define ORIEL_CLI_INSPECT_NAME_HINTS_H

#include <oriel/batch.h>

typedef enum name_hint {
    HINTS_AT_EVENT_TIME,
    HINTS_AT_TIME,      /* of any kind, though it may be a duration or a day of the month too */
    HINTS_AT_ONLY_TIME, /* as timestamp does, and response_time does not */
    HINTS_AT_CODE,
    HINTS_AT_MEASURE,
} name_hint;

/* By its words: event_time, eventTime and `Event time` all have the word time. */
bool name_has_hint(oriel_text name, name_hint hint);

#endif
