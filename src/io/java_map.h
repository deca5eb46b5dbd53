/* The maps of Flink are Java's, whose order shows in results. `pairs` has each key, then its value.
 */
#ifndef ORIEL_IO_JAVA_MAP_H
#define ORIEL_IO_JAVA_MAP_H

#include "base/memory.h"
#include "io/data_type.h"

/* Of equal keys the first keeps its place and gets the last value. False without memory. */
bool ori_merge_equal_keys(memory *mem, oriel_value *pairs, size_t *pair_count);

/* These put distinct keys in the order of a HashMap that was given them, and fail without memory.
 */

/* Of Java's own objects. Keys other than strings, integers, doubles and booleans stay as they are.
 */
bool ori_order_as_java_map(memory *mem, data_type key, oriel_value *pairs, size_t pair_count);

/* Of strings, in a map that was made with room for `expected` of them. */
bool ori_order_as_sized_map(memory *mem, size_t expected, oriel_value *pairs, size_t pair_count);

/* Of strings as Flink holds them, which hash otherwise. */
bool ori_order_as_flink_map(memory *mem, oriel_value *pairs, size_t pair_count);

#endif
