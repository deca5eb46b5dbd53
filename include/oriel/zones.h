/*
 * The system's time zones, for oriel_spec_time_zone. This is in liboriel-sql, so that the core
 * needs no zone data.
 */
#ifndef ORIEL_ZONES_H
#define ORIEL_ZONES_H

#include <oriel/window.h>

/*
 * Fills as much of `zone` as its `size` has room for. The name is UTC, an offset such as +08:00, or
 * one from tzdata such as Europe/Paris; any other is ORIEL_ERR_INVALID. The zone borrows it, and
 * its rules last as long as the process. Any thread may call this.
 */
ORIEL_API oriel_status oriel_zone_find(const char *name, oriel_zone *zone, oriel_error *err);

#endif
