/* Turns the start and the stop of a scan into offsets, and checks that they can be read. */
#ifndef ORIEL_IO_KAFKA_READ_EXTENTS_H
#define ORIEL_IO_KAFKA_READ_EXTENTS_H

#include "io/kafka/read/lookup.h"

#define NO_STOP INT64_MAX

enum {
    NO_OFFSET = -1
};

typedef struct extent {
    int64_t earliest, latest; /* as the broker had them */
    /* Each is NO_OFFSET if the group should have given it. That is no failure yet, because a
     * checkpoint may have it. */
    int64_t start, stop;
    int64_t
        forsaken; /* the group's offset, if that is gone and the start was reset; or NO_OFFSET */
} extent;

/* Fills in one for each partition. */
oriel_status ori_find_extents(kafka_client *client, const kafka_scan *scan,
                              const partition_list *list, extent *out, oriel_error *err);

/* Just before a partition is read. `name` is for messages. */
oriel_status ori_check_extent(const extent *of, const char *name, const kafka_scan *scan,
                              listener warnings, oriel_error *err);

/* Says that `offset` is not between the partition's earliest and latest. */
oriel_status ori_fail_offset_gone(const char *name, int64_t offset, int64_t earliest,
                                  int64_t latest, oriel_error *err);

#endif
