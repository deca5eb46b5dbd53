/* The settings of a Kafka client, as users give them: by the Java client's names or librdkafka's.
 * Any value may be a secret, so none is shown or stored. */
#ifndef ORIEL_IO_KAFKA_PROPERTIES_H
#define ORIEL_IO_KAFKA_PROPERTIES_H

#include "base/arena.h"
#include "base/error.h"
#include "io/text.h"

typedef struct kafka_property {
    const char *name;
    const char *value;
} kafka_property;

/* Borrowed. Of two with one name, the later counts. */
typedef struct kafka_properties {
    const kafka_property *items;
    size_t count;
} kafka_properties;

/* NULL if it is not there. */
const char *ori_kafka_property(kafka_properties list, const char *name);

/* Properties that own their text. Zeroed, it is empty. */
typedef struct property_store {
    memory mem;
    arena text;
    ORI_ARRAY(kafka_property) list;
} property_store;

/* Copies both. False without memory. */
bool ori_property_store_add(property_store *store, oriel_text name, oriel_text value);

/* Adds those of a file in the form of Java's .properties. */
oriel_status ori_property_store_read(property_store *store, const char *path, oriel_error *err);

void ori_property_store_free(property_store *store);

static inline kafka_properties ori_stored_properties(const property_store *store)
{
    return (kafka_properties){store->list.items, store->list.count};
}

/* Appends all of a file of settings or keys, and a terminator that is not counted. */
oriel_status ori_read_small_file(const char *path, memory *mem, byte_array *out, oriel_error *err);

#endif
