#include "io/kafka/read/extents.h"

#include <inttypes.h>
#include <strings.h>

#include "stream/listener.h"

static bool is_one_of(const char *word, const char *one, const char *another, const char *third)
{
    return word != NULL && (strcasecmp(word, one) == 0 || strcasecmp(word, another) == 0 ||
                            strcasecmp(word, third) == 0);
}

/* As in Flink, the default of auto.offset.reset is none. */
static int64_t reset_offset(const kafka_scan *scan, const extent *of)
{
    const char *reset = ori_kafka_property(scan->properties, "auto.offset.reset");
    return is_one_of(reset, "earliest", "smallest", "beginning") ? of->earliest
           : is_one_of(reset, "latest", "largest", "end")        ? of->latest
                                                                 : NO_OFFSET;
}

/* Of two for one partition, the later counts. */
static int64_t given_for(const kafka_bound *bound, int32_t partition)
{
    int64_t offset = NO_OFFSET;
    for (size_t i = 0; i < bound->offset_count; i++) {
        offset = bound->offsets[i].partition == partition ? bound->offsets[i].offset : offset;
    }
    return offset;
}

static oriel_status ask_for_bound(kafka_client *client, const kafka_scan *scan,
                                  const kafka_bound *bound, partition_list *list, oriel_error *err)
{
    if (bound->kind == BOUND_TIME) {
        return ori_look_up_offsets(client, list, bound->time_ms, err);
    }
    bool needs_group = bound->kind == BOUND_GROUP;
    for (int i = 0; i < list->cnt; i++) {
        needs_group |=
            bound->kind == BOUND_OFFSETS && given_for(bound, list->elems[i].partition) == NO_OFFSET;
        list->elems[i].offset = NO_OFFSET;
    }
    return needs_group && ori_group_of(scan) != NULL ? ori_look_up_committed(client, list, err)
                                                     : ORIEL_OK;
}

static int64_t offset_of_bound(const kafka_scan *scan, const kafka_bound *bound,
                               const rd_kafka_topic_partition_t *answer, const extent *of)
{
    const int64_t given = given_for(bound, answer->partition);
    const int64_t known = given != NO_OFFSET ? given : answer->offset;
    if (known >= 0) {
        return known;
    }
    switch (bound->kind) {
    case BOUND_EARLIEST:
        return of->earliest;
    case BOUND_LATEST:
    case BOUND_TIME:
        return of->latest;
    case BOUND_OFFSETS:
        return ori_group_of(scan) != NULL ? of->earliest : NO_OFFSET;
    case BOUND_GROUP:
        return NO_OFFSET;
    default:
        return NO_STOP;
    }
}

static bool has_offset(const extent *of, int64_t offset)
{
    return offset >= of->earliest && offset <= of->latest;
}

static void reset_start(const kafka_scan *scan, extent *of)
{
    const int64_t reset = reset_offset(scan, of);
    if (scan->start.kind == BOUND_GROUP && !has_offset(of, of->start) && reset != NO_OFFSET) {
        of->forsaken = of->start;
        of->start = reset;
    }
}

static oriel_status ask_for_latest(kafka_client *client, partition_list *list, extent *out,
                                   oriel_error *err)
{
    ORI_TRY(ori_look_up_offsets(client, list, RD_KAFKA_OFFSET_END, err));
    for (int i = 0; i < list->cnt; i++) {
        out[i].latest = list->elems[i].offset;
    }
    return ORIEL_OK;
}

/* The latest offsets are asked for before any time, so that no message slips between the two, and
 * again after the start, which may have come to lie beyond them. */
static oriel_status ask_for_extents(kafka_client *client, const kafka_scan *scan,
                                    partition_list *list, extent *out, oriel_error *err)
{
    ORI_TRY(ori_look_up_offsets(client, list, RD_KAFKA_OFFSET_BEGINNING, err));
    for (int i = 0; i < list->cnt; i++) {
        out[i] = (extent){.earliest = list->elems[i].offset, .forsaken = NO_OFFSET};
    }
    ORI_TRY(ask_for_latest(client, list, out, err));
    ORI_TRY(ask_for_bound(client, scan, &scan->start, list, err));
    for (int i = 0; i < list->cnt; i++) {
        out[i].start = offset_of_bound(scan, &scan->start, &list->elems[i], &out[i]);
    }
    ORI_TRY(ask_for_latest(client, list, out, err));
    for (int i = 0; i < list->cnt; i++) {
        reset_start(scan, &out[i]);
    }
    ORI_TRY(ask_for_bound(client, scan, &scan->stop, list, err));
    for (int i = 0; i < list->cnt; i++) {
        out[i].stop = offset_of_bound(scan, &scan->stop, &list->elems[i], &out[i]);
    }
    return ORIEL_OK;
}

oriel_status ori_find_extents(kafka_client *client, const kafka_scan *scan,
                              const partition_list *list, extent *out, oriel_error *err)
{
    /* A list that has been asked about may refer to the client, and must not outlive it. */
    partition_list *answers = rd_kafka_topic_partition_list_copy(list);
    const oriel_status status = ask_for_extents(client, scan, answers, out, err);
    rd_kafka_topic_partition_list_destroy(answers);
    return status;
}

oriel_status ori_fail_offset_gone(const char *name, int64_t offset, int64_t earliest,
                                  int64_t latest, oriel_error *err)
{
    if (offset < earliest) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s: offsets %" PRId64 " to %" PRId64
                        " are gone, by retention or deletion, and were not read; to go on without "
                        "them, start afresh from offset %" PRId64 " or later",
                        name, offset, earliest - 1, earliest);
    }
    return ori_fail(err, ORIEL_ERR_IO,
                    "%s: offset %" PRId64 " is next, but the partition ends before %" PRId64
                    "; if the topic was made anew or has lost messages, start afresh",
                    name, offset, latest);
}

static oriel_status fail_without_offset(const char *name, const kafka_scan *scan, bool is_start,
                                        oriel_error *err)
{
    const char *group = ori_group_of(scan);
    const char *verb = is_start ? "start" : "stop";
    if (group == NULL) {
        return ori_fail(err, ORIEL_ERR_IO,
                        "%s: no offset is given to %s at, and there is no property group.id to "
                        "take one from",
                        name, verb);
    }
    return ori_fail(err, ORIEL_ERR_IO, "%s: the group %s has committed no offset to %s at%s", name,
                    ori_quote_string(group).text, verb,
                    is_start ? "; set the property auto.offset.reset to earliest or latest" : "");
}

oriel_status ori_check_extent(const extent *of, const char *name, const kafka_scan *scan,
                              listener warnings, oriel_error *err)
{
    if (of->start == NO_OFFSET || of->stop == NO_OFFSET) {
        return fail_without_offset(name, scan, of->start == NO_OFFSET, err);
    }
    if (of->forsaken != NO_OFFSET) {
        ori_tell_that(warnings,
                      "%s: the group's offset %" PRId64
                      " is gone, so by auto.offset.reset reading starts at %" PRId64,
                      name, of->forsaken, of->start);
    }
    return of->start >= of->stop || has_offset(of, of->start)
               ? ORIEL_OK
               : ori_fail_offset_gone(name, of->start, of->earliest, of->latest, err);
}
