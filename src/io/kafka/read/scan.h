/* Which of Kafka's messages a job reads. Everything is borrowed. */
#ifndef ORIEL_IO_KAFKA_READ_SCAN_H
#define ORIEL_IO_KAFKA_READ_SCAN_H

#include "io/kafka/properties.h"

typedef struct topic_choice {
    const char *const *names;
    size_t name_count;
    /* With no names. Any thread may call it, one at a time. */
    bool (*matches)(void *user, const char *topic);
    void *user;
    const char *pattern; /* for messages */
} topic_choice;

typedef enum bound_kind {
    BOUND_EARLIEST,
    BOUND_LATEST,
    BOUND_GROUP,   /* what the property group.id has committed */
    BOUND_TIME,    /* the first message at or after it; failing that, the latest offset */
    BOUND_OFFSETS, /* for a partition that has none: the group's; failing that, the earliest */
    BOUND_NONE,    /* only for the stop */
} bound_kind;

typedef struct given_offset {
    int32_t partition;
    int64_t offset;
} given_offset;

/* Where reading starts, or before which offset it stops. */
typedef struct kafka_bound {
    bound_kind kind;
    int64_t time_ms; /* not negative */
    const given_offset *offsets;
    size_t offset_count;
} kafka_bound;

typedef struct kafka_scan {
    kafka_properties properties;
    topic_choice topics;
    kafka_bound start;
    kafka_bound stop;
    int64_t discovery_ms; /* between searches for new partitions, if there is no stop; 0 for none */
    bool leaves_group_alone; /* so checkpoints commit no offsets to it */
} kafka_scan;

enum {
    USUAL_DISCOVERY_MS = 5 * 60 * 1000
};

/* NULL if there is none. */
static inline const char *ori_group_of(const kafka_scan *scan)
{
    const char *group = ori_kafka_property(scan->properties, "group.id");
    return group != NULL && group[0] != '\0' ? group : NULL;
}

#endif
