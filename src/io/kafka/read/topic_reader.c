/* A reader joins the parts: fetcher -> batch -> decoder -> chunks. */
#include "io/kafka/read/topic_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/kafka/read/committer.h"
#include "io/kafka/read/decoder.h"
#include "io/kafka/read/discovery.h"

enum {
    NUMBER_ROOM = 16
};

enum {
    MARK_NEXT,
    MARK_STOP,
    MARK_WITNESS,
    MARK_FINGERPRINT,
};

typedef struct topic_partition {
    topic_reader *all;
    struct topic_partition *next;
    const char *name;
    rd_kafka_topic_partition_t id;
    extent bounds;
    witness last;           /* before the start */
    partition_fetch *fetch; /* NULL until reading begins */
    record_decoder *decoder;
    record_batch *batch; /* that the decoder has */
    bookmark mark;       /* the last that was given */
} topic_partition;

struct topic_reader {
    memory mem;
    arena store;
    const kafka_scan *scan;
    const record_layout *layout;
    listener warnings;

    kafka_client *asker; /* for the first questions, and then only for a group */
    partition_list *listed;
    fetcher *fetches;
    discovery *search;
    committer commits;

    source *sources;
    topic_partition *partitions;
    topic_partition **last_link;
    topic_partition **first_unbegun;
};

static bookmark bookmark_at(const topic_partition *p, read_position at)
{
    return (bookmark){{[MARK_NEXT] = at.next,
                       [MARK_STOP] = p->bounds.stop,
                       [MARK_WITNESS] = at.last.offset,
                       [MARK_FINGERPRINT] = (int64_t)at.last.fingerprint}};
}

static bookmark first_bookmark(const topic_partition *p)
{
    return bookmark_at(p, (read_position){p->bounds.start, p->last});
}

/* ---- Reading ---- */

static bool has_headers(const record_layout *layout)
{
    bool has = false;
    for (size_t i = 0; i < layout->column_count; i++) {
        has |= layout->columns[i].field == FIELD_HEADERS;
    }
    return has;
}

/* All begin together, because the job asks the next only when the first has answered. */
static oriel_status begin_all(topic_reader *self, oriel_error *err)
{
    for (topic_partition *p; (p = *self->first_unbegun) != NULL; self->first_unbegun = &p->next) {
        ORI_TRY(ori_check_extent(&p->bounds, p->name, self->scan, self->warnings, err));
        const fetch_request request = {p->name,   p->id.topic, p->id.partition,
                                       p->bounds, p->last,     has_headers(self->layout)};
        ORI_TRY(ori_fetcher_add(self->fetches, &request, &p->fetch, err));
        p->mark = first_bookmark(p);
    }
    return ORIEL_OK;
}

static oriel_status take_batch(topic_partition *p, source_event *event, oriel_error *err)
{
    ORI_TRY(ori_fetch_take(p->fetch, event, &p->batch, err));
    if (p->batch == NULL) {
        return ORIEL_OK;
    }
    if (p->decoder == NULL) {
        ORI_TRY(
            ori_record_decoder_new(p->all->layout, p->id.topic, p->id.partition, &p->decoder, err));
    }
    return ori_record_decoder_start(p->decoder, p->batch, err);
}

/* The chunks of a batch have the bookmark before it, and one with no rows follows them. */
static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    topic_partition *p = self;
    ORI_TRY(begin_all(p->all, err));
    ori_committer_send(&p->all->commits);
    ORI_TRY(p->batch == NULL ? take_batch(p, event, err) : ORIEL_OK);
    if (p->batch != NULL) {
        ORI_TRY(ori_record_decoder_next(p->decoder, event, rows, err));
        if (*event != SOURCE_END) {
            rows->bookmark = &p->mark;
            return ORIEL_OK;
        }
        free(p->batch);
        p->batch = NULL;
    }
    const read_position now = ori_fetch_position(p->fetch);
    if (now.next != p->mark.numbers[MARK_NEXT]) {
        p->mark = bookmark_at(p, now);
        *event = SOURCE_ROWS;
        *rows = (chunk){.bookmark = &p->mark};
    }
    return ORIEL_OK;
}

static int descriptor_of(void *self)
{
    const topic_partition *p = self;
    return p->fetch != NULL ? ori_fetch_descriptor(p->fetch) : -1;
}

/* ---- Checkpoints ---- */

static void return_to(topic_partition *p, const source_place *place)
{
    const int64_t *numbers = place->mark.numbers;
    if (numbers[MARK_NEXT] >= 0) {
        /* The message of the last row is read again, as it may have more rows. */
        p->bounds.start = place->line > numbers[MARK_NEXT] ? place->line - 1 : numbers[MARK_NEXT];
        p->bounds.forsaken = NO_OFFSET;
        p->last = (witness){numbers[MARK_WITNESS], (uint64_t)numbers[MARK_FINGERPRINT]};
    }
    if (p->bounds.stop != NO_STOP && numbers[MARK_STOP] != NO_STOP && numbers[MARK_STOP] >= 0) {
        p->bounds.stop = numbers[MARK_STOP];
    }
}

static oriel_status resume(void *self, resumption how, source_place *place, oriel_error *err)
{
    topic_partition *p = self;
    extent *bounds = &p->bounds;
    if (how == RESUME_OPEN) {
        return_to(p, place);
        return ori_check_extent(bounds, p->name, p->all->scan, (listener){0}, err);
    }
    bounds->start = bounds->earliest;
    bounds->forsaken = NO_OFFSET;
    if (how == RESUME_ENDED || bounds->stop != NO_STOP) {
        bounds->stop = bounds->start;
    }
    if (how == RESUME_NEW) {
        place->mark = first_bookmark(p);
    }
    return ORIEL_OK;
}

static int64_t offset_after(const source_place *place)
{
    const int64_t marked = place->mark.numbers[MARK_NEXT];
    return place->line > marked && place->line > 0 ? place->line : marked;
}

static void acknowledge(void *self, const source_place *place)
{
    topic_partition *p = self;
    if (p->all->asker != NULL && offset_after(place) >= 0) {
        ori_committer_note(&p->all->commits, &p->id, offset_after(place));
        ori_fetcher_wake(p->all->fetches);
    }
}

static int64_t backlog(void *self, const source_place *place)
{
    const topic_partition *p = self;
    const int64_t latest = p->fetch != NULL ? ori_fetch_latest(p->fetch) : p->bounds.latest;
    const int64_t end = latest < p->bounds.stop ? latest : p->bounds.stop;
    return end > offset_after(place) ? end - offset_after(place) : 0;
}

/* ---- Partitions ---- */

static oriel_status add_partition(topic_reader *self, rd_kafka_topic_partition_t id, extent bounds,
                                  source *out, oriel_error *err)
{
    const size_t name_size = strlen(id.topic) + NUMBER_ROOM;
    char *name = ori_arena_alloc(&self->store, &self->mem, name_size);
    topic_partition *p = ori_arena_alloc(&self->store, &self->mem, sizeof *p);
    if (name == NULL || p == NULL) {
        return ori_fail_nomem(err);
    }
    (void)snprintf(name, name_size, "%s[%" PRId32 "]", ori_kafka_plain(id.topic).text,
                   id.partition);
    *p = (topic_partition){self, .name = name, .id = id, .bounds = bounds, .last = {NO_OFFSET, 0}};
    *self->last_link = p;
    self->last_link = &p->next;
    *out = (source){name,
                    p,
                    next_rows,
                    descriptor_of,
                    .again = {.self = p,
                              .start = first_bookmark(p),
                              .resume = resume,
                              .acknowledge = acknowledge,
                              .backlog = backlog},
                    .is_endless = self->scan->stop.kind == BOUND_NONE,
                    .counts_offsets = true};
    return ORIEL_OK;
}

static oriel_status find_partition(void *user, source *found, oriel_error *err)
{
    topic_reader *self = user;
    rd_kafka_topic_partition_t id;
    if (!ori_discovery_take(self->search, &id)) {
        return ORIEL_OK;
    }
    return add_partition(self, id, (extent){id.offset, id.offset, id.offset, NO_STOP, NO_OFFSET},
                         found, err);
}

partition_finder ori_topic_reader_finder(topic_reader *self)
{
    return self->search != NULL ? (partition_finder){self, find_partition} : (partition_finder){0};
}

const source *ori_topic_reader_sources(const topic_reader *self, size_t *count)
{
    *count = (size_t)self->listed->cnt;
    return self->sources;
}

bool ori_topic_reader_has_seen(const topic_reader *self, size_t column)
{
    bool has_seen = false;
    for (const topic_partition *p = self->partitions; p != NULL; p = p->next) {
        has_seen |= p->decoder != NULL && ori_record_decoder_has_seen(p->decoder, column);
    }
    return has_seen;
}

ignored_counts ori_topic_reader_ignored(const topic_reader *self)
{
    ignored_counts all = {0};
    for (const topic_partition *p = self->partitions; p != NULL; p = p->next) {
        if (p->decoder != NULL) {
            ori_record_decoder_count_ignored(p->decoder, &all);
        }
    }
    return all;
}

/* ---- Life ---- */

static oriel_status open_asker(topic_reader *self, oriel_error *err)
{
    const kafka_property defaults[] = {JAVAS_ISOLATION, {"socket.timeout.ms", "10000"}};
    static const kafka_property fixed[] = {
        /* No group is joined. This is how long a commit waits for a broker, and the end for that.
         */
        {"session.timeout.ms", "2000"},
    };
    const kafka_client_spec spec = {RD_KAFKA_CONSUMER,
                                    {defaults, ORI_COUNT(defaults)},
                                    self->scan->properties,
                                    {fixed, ORI_COUNT(fixed)},
                                    .warnings = self->warnings};
    return ori_kafka_client_open(&spec, &self->asker, err);
}

static oriel_status add_listed_partitions(topic_reader *self, oriel_error *err)
{
    ORI_TRY(ori_list_partitions(self->asker, &self->scan->topics, self->listed, err));
    const size_t count = (size_t)self->listed->cnt;
    extent *extents = ori_arena_alloc(&self->store, &self->mem, count * sizeof *extents);
    self->sources = ori_arena_alloc(&self->store, &self->mem, count * sizeof *self->sources);
    if (extents == NULL || self->sources == NULL) {
        return ori_fail_nomem(err);
    }
    ORI_TRY(ori_find_extents(self->asker, self->scan, self->listed, extents, err));
    for (size_t i = 0; i < count; i++) {
        ORI_TRY(add_partition(self, self->listed->elems[i], extents[i], &self->sources[i], err));
    }
    return ORIEL_OK;
}

static oriel_status set_up(topic_reader *self, oriel_error *err)
{
    const kafka_scan *scan = self->scan;
    ORI_TRY(open_asker(self, err));
    ORI_TRY(add_listed_partitions(self, err));
    if (ori_group_of(scan) != NULL && !scan->leaves_group_alone) {
        ori_committer_init(&self->commits, self->asker, self->warnings);
    } else {
        ori_kafka_client_free(self->asker);
        self->asker = NULL;
    }
    ORI_TRY(ori_fetcher_open(scan->properties, (size_t)self->listed->cnt, self->warnings,
                             &self->fetches, err));
    return scan->stop.kind == BOUND_NONE && scan->discovery_ms > 0
               ? ori_discovery_start(scan, self->fetches, self->listed, &self->search, err)
               : ORIEL_OK;
}

oriel_status ori_topic_reader_open(const kafka_scan *scan, const record_layout *layout,
                                   listener warnings, topic_reader **out, oriel_error *err)
{
    *out = NULL;
    topic_reader *self = malloc(sizeof *self);
    if (self == NULL) {
        return ori_fail_nomem(err);
    }
    *self = (topic_reader){.scan = scan,
                           .layout = layout,
                           .warnings = warnings,
                           .listed = rd_kafka_topic_partition_list_new(0),
                           .last_link = &self->partitions,
                           .first_unbegun = &self->partitions};
    const oriel_status status = set_up(self, err);
    if (status != ORIEL_OK) {
        ori_topic_reader_free(self);
        return status;
    }
    *out = self;
    return ORIEL_OK;
}

void ori_topic_reader_free(topic_reader *self)
{
    if (self == NULL) {
        return;
    }
    ori_committer_close(&self->commits);
    for (topic_partition *p = self->partitions; p != NULL; p = p->next) {
        ori_record_decoder_free(p->decoder);
        free(p->batch);
    }
    ori_discovery_free(self->search);
    ori_fetcher_free(self->fetches);
    rd_kafka_topic_partition_list_destroy(self->listed);
    ori_kafka_client_free(self->asker);
    ori_arena_free(&self->store, &self->mem);
    free(self);
}
