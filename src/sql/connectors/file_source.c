/*
 * Each file is a partition. Its reader is opened when the job first asks for rows and freed at
 * their end, so a job that takes its files in turn holds one at a time.
 */

#include "io/bytes/rotations.h"
#include "io/read/block_place.h"
#include "io/text.h"
#include "sql/connectors/format_options.h"
#include "sql/connectors/listing.h"
#include "sql/connectors/partition_folders.h"

enum {
    /* A job that merges its files by time reads them all at once, and descriptors are few. */
    MOST_KEPT_OPEN = 16
};

typedef struct file_partition {
    const struct file_source *all;
    const listed_file *file;
    const column_request *requests;
    reader *input;
    source inner;
    bool was_followed; /* by the run that made the checkpoint */
    bool has_ended;
    ignored_counts ignored; /* once it has */
    oriel_text header;      /* likewise, for late rows; its bytes are NULL without memory */
} file_partition;

typedef struct file_source {
    const file_settings *files;
    pool *store;
    const job_context *context;
    wanted_columns wanted;
    bool *were_seen; /* each of the wanted columns, in the files that have ended */
    file_partition *partitions;
    size_t count;
} file_source;

static oriel_status open_partition(file_partition *p, oriel_error *err)
{
    if (p->input != NULL || p->has_ended) {
        return ORIEL_OK;
    }
    const file_source *all = p->all;
    const job_context *context = all->context;
    const reader_options options = {.keeps_raw_rows = context->keeps_raw_rows,
                                    .spares_descriptor = all->count > MOST_KEPT_OPEN,
                                    .keeps_bookmarks = context->keeps_checkpoints,
                                    .follows = context->follows_files,
                                    .defers_header = context->is_live,
                                    .resumes = p->file->is_absent,
                                    .warnings = context->warnings,
                                    .flink = &all->files->format};
    ORI_TRY(ori_reader_open(p->file->path, &options, &p->input, err));
    p->inner = ori_reader_source(p->input);
    return ori_reader_select(p->input, p->requests, all->wanted.count, err);
}

static void end_partition(void *self)
{
    file_partition *p = self;
    if (p->input != NULL) {
        p->ignored = ori_reader_ignored(p->input);
        const oriel_text header = ori_reader_known_header(p->input);
        if (header.length > 0 && p->all->context->keeps_raw_rows) {
            p->header = (oriel_text){ori_pool_string(p->all->store, header), header.length};
        }
        for (size_t i = 0; i < p->all->wanted.count; i++) {
            p->all->were_seen[i] |= ori_reader_has_seen(p->input, i);
        }
        ori_reader_free(p->input);
    }
    p->input = NULL;
    p->has_ended = true;
}

static oriel_status next_rows(void *self, source_event *event, chunk *rows, oriel_error *err)
{
    file_partition *p = self;
    *event = SOURCE_END;
    ORI_TRY(open_partition(p, err));
    ORI_TRY(p->has_ended ? ORIEL_OK : p->inner.next(p->inner.self, event, rows, err));
    if (*event == SOURCE_END) {
        end_partition(p);
    }
    return ORIEL_OK;
}

static oriel_status cut_block(void *self, void **hand, source_event *event, size_t *most_rows,
                              oriel_error *err)
{
    file_partition *p = self;
    *event = SOURCE_END;
    ORI_TRY(open_partition(p, err));
    return p->has_ended ? ORIEL_OK
                        : p->inner.blocks->cut(p->inner.self, hand, event, most_rows, err);
}

static oriel_status parse_block(void *self, void *hand, source_event *event, chunk *rows,
                                oriel_error *err)
{
    const file_partition *p = self;
    return p->inner.blocks->parse(p->inner.self, hand, event, rows, err);
}

static int descriptor_of(void *self)
{
    const file_partition *p = self;
    return p->input != NULL ? p->inner.descriptor(p->inner.self) : -1;
}

static bool is_rotation_of(const listed_file *file, const listed_file *log)
{
    return file->is_regular && log->is_regular && ori_is_rotation_of(file->path, log->path);
}

/* A log's name sorts before those of its rotated files, so it has been resumed already. */
static bool belongs_to_followed_log(const file_partition *p)
{
    bool belongs = false;
    for (const file_partition *log = p->all->partitions; log < p; log++) {
        belongs |= log->was_followed && is_rotation_of(p->file, log->file);
    }
    return belongs;
}

static oriel_status resume(void *self, resumption how, source_place *taken, oriel_error *err)
{
    /* Of a file whose rows its log's partition reads. */
    static const bookmark passed_over = {{-1}};
    static const bookmark start = {{0}};
    file_partition *p = self;
    if (p->file == NULL || memcmp(&taken->mark, &passed_over, sizeof passed_over) == 0 ||
        (how == RESUME_NEW && belongs_to_followed_log(p))) {
        taken->mark = passed_over;
        end_partition(p);
        return ORIEL_OK;
    }
    if (how == RESUME_OPEN && p->input == NULL && memcmp(&taken->mark, &start, sizeof start) == 0) {
        return ORIEL_OK;
    }
    p->was_followed = ori_block_place_of(taken->mark).read.is_in_log;
    ORI_TRY(open_partition(p, err));
    if (p->inner.again.resume == NULL) {
        return ori_fail(err, ORIEL_ERR_IO, "%s is no longer a regular file",
                        ori_quote_string(p->file->path).text);
    }
    ORI_TRY(p->inner.again.resume(p->inner.again.self, how, taken, err));
    if (how == RESUME_ENDED) {
        end_partition(p);
    }
    return ORIEL_OK;
}

static oriel_text preface_of(void *self)
{
    const file_partition *p = self;
    const replay *inner = &p->inner.again;
    return p->input != NULL && inner->preface != NULL ? inner->preface(inner->self)
           : p->header.bytes != NULL                  ? p->header
                                                      : ori_text_of("");
}

static oriel_status read_header(void *self, oriel_text *line, oriel_error *err)
{
    file_source *all = self;
    file_partition *p = all->partitions;
    for (; all->files->format.skips_header && line->length == 0 && p < all->partitions + all->count;
         p++) {
        input_header header = {.line = p->header};
        ORI_TRY(open_partition(p, err));
        ORI_TRY(p->has_ended ? ORIEL_OK : ori_reader_header(p->input, &header, err));
        if (header.line.bytes == NULL ||
            (line->bytes = ori_pool_string(all->store, header.line)) == NULL) {
            return ori_fail_nomem(err);
        }
        line->length = header.line.length;
    }
    return ORIEL_OK;
}

static ignored_counts count_ignored(const void *self)
{
    const file_source *all = self;
    ignored_counts sum = {0};
    for (const file_partition *p = all->partitions; p < all->partitions + all->count; p++) {
        const ignored_counts own = p->input != NULL ? ori_reader_ignored(p->input) : p->ignored;
        sum = (ignored_counts){sum.fields + own.fields, sum.rows + own.rows,
                               .tails = sum.tails + own.tails};
    }
    return sum;
}

static bool has_seen(const void *self, size_t wanted)
{
    const file_source *all = self;
    bool is_seen = all->were_seen[wanted];
    for (const file_partition *p = all->partitions; p < all->partitions + all->count; p++) {
        is_seen |= p->input != NULL && ori_reader_has_seen(p->input, wanted);
    }
    return is_seen;
}

static void close_all(void *self)
{
    file_source *all = self;
    for (size_t i = 0; i < all->count; i++) {
        end_partition(&all->partitions[i]);
    }
}

/* ---- Opening ---- */

static oriel_value metadata_of(const listed_file *file, const stored_column *column, time_zone zone)
{
    const char *slash = strrchr(file->absolute_path, '/');
    const char *text = file->absolute_path;
    switch (ori_file_metadata(column->metadata_key)) {
    case METADATA_SIZE:
        return oriel_int64_value(ori_wrap_integer(file->size, ori_integer_bits(column->type)));
    case METADATA_TIME: {
        const bool is_wall = column->type.kind == ORIEL_TIMESTAMP;
        const int64_t time_ms =
            is_wall ? ori_time_zone_to_wall(&zone, file->modified_ms) : file->modified_ms;
        return oriel_int64_value(time_ms * ori_ticks_per_ms(column->type));
    }
    case METADATA_NAME:
        text = slash != NULL ? slash + 1 : text;
        break;
    default:
        break;
    }
    return oriel_text_value(text, strlen(text));
}

static oriel_status make_request(const file_source *all, const listed_file *file, column_path path,
                                 column_request *request, oriel_error *err)
{
    const stored_table *table = all->files->table;
    const stored_column *column = &table->columns[path.steps[0]];
    if (!ori_is_in_file(column)) {
        *request =
            (column_request){.as = CONVERT_CONSTANT, .storage = ori_data_storage(column->type)};
        if (column->metadata_key == NULL) {
            return ori_read_partition(all->files, column, file->absolute_path, all->store,
                                      &request->constant, err);
        }
        request->constant = metadata_of(file, column, table->zone);
        return ORIEL_OK;
    }
    size_t *steps = ori_arena_copy(&all->store->blocks, &all->store->mem, path.steps,
                                   path.step_count * sizeof *steps);
    if (steps == NULL) {
        return ori_fail_nomem(err);
    }
    for (const stored_column *before = table->columns; before < column; before++) {
        steps[0] -= !ori_is_in_file(before);
    }
    *request = (column_request){.as = CONVERT_DECLARED, .path = {steps, path.step_count}};
    return ORIEL_OK;
}

/* Flink knows these by the name's end. The reader would take their bytes for text. */
static oriel_status check_compression(const char *path, oriel_error *err)
{
    static const char *const unsupported[] = {".bz2", ".xz", ".deflate"};
    const char *end = strrchr(path, '.');
    for (size_t i = 0; end != NULL && i < ORI_COUNT(unsupported); i++) {
        if (strcmp(end, unsupported[i]) == 0) {
            return ori_fail(err, ORIEL_ERR_IO,
                            "cannot read %s: %s is not supported; gzip and zstd are",
                            ori_quote_string(path).text, end + 1);
        }
    }
    return ORIEL_OK;
}

static oriel_status add_partition(file_source *all, const listed_file *file, source *out,
                                  oriel_error *err)
{
    static const block_source in_blocks = {cut_block, parse_block, end_partition};
    ORI_TRY(check_compression(file->path, err));
    column_request *requests = ori_pool_alloc(all->store, all->wanted.count * sizeof *requests);
    if (requests == NULL) {
        return ori_fail_nomem(err);
    }
    for (size_t i = 0; i < all->wanted.count; i++) {
        ORI_TRY(make_request(all, file, all->wanted.paths[i], &requests[i], err));
    }
    file_partition *p = &all->partitions[all->count++];
    *p = (file_partition){all, file, .requests = requests, .header = {"", 0}};
    *out = (source){strcmp(file->path, "-") == 0 ? "standard input" : file->path, p, next_rows,
                    descriptor_of, .blocks = &in_blocks};
    if (all->context->keeps_checkpoints && file->is_regular) {
        out->again = (replay){p, .resume = resume, .preface = preface_of};
    }
    /* A followed file is held from the start, before it can be rotated. */
    if (all->context->follows_files) {
        ORI_TRY(open_partition(p, err));
        out->again.start = p->inner.again.start;
        out->is_endless = p->inner.is_endless;
    }
    return ORIEL_OK;
}

/* A followed log reads its own rotated files when it has to, so they are no partitions. */
static bool is_left_to_its_log(const file_source *all, const listed_file *file)
{
    for (size_t i = 0; all->context->follows_files && i < all->count; i++) {
        if (is_rotation_of(file, all->partitions[i].file)) {
            return true;
        }
    }
    return false;
}

static oriel_status add_partitions(file_source *all, listing found, source *sources,
                                   oriel_error *err)
{
    const listed_file *left_out = NULL;
    for (const listed_file *file = found.first; file != NULL; file = file->next) {
        if (is_left_to_its_log(all, file)) {
            left_out = left_out != NULL ? left_out : file;
        } else {
            ORI_TRY(add_partition(all, file, &sources[all->count], err));
        }
    }
    if (left_out != NULL) {
        ori_tell_that(all->context->warnings,
                      "rotated files such as %s are read only for rows that came after the job's "
                      "first start",
                      ori_quote_string(left_out->path).text);
    }
    return open_partition(all->partitions, err);
}

oriel_status ori_open_file_source(const void *settings, wanted_columns wanted, table_reader *input,
                                  oriel_error *err)
{
    const file_settings *files = settings;
    pool *store = &input->store;
    listing found;
    /* A log may have been rotated away, and its writer not yet have made the next. */
    ORI_TRY(
        ori_list_files(files->path, files->pattern, input->context.resumes, store, &found, err));
    const size_t count = ori_max_size(found.count, 1);
    file_source *all = ori_pool_alloc(store, sizeof *all);
    file_partition *partitions = ori_pool_alloc(store, count * sizeof *partitions);
    source *sources = ori_pool_alloc(store, count * sizeof *sources);
    bool *were_seen = ori_pool_alloc(store, wanted.count * sizeof *were_seen);
    if (all == NULL || were_seen == NULL || partitions == NULL || sources == NULL) {
        return ori_fail_nomem(err);
    }
    *all =
        (file_source){files, store, &input->context, wanted, were_seen, .partitions = partitions};
    *input = (table_reader){*store,   input->context, {sources, .count = count},
                            all,      read_header,    count_ignored,
                            has_seen, close_all};
    if (found.count == 0) {
        partitions->has_ended = true;
        *sources = (source){files->path, partitions, .next = next_rows};
        sources->again =
            input->context.keeps_checkpoints ? (replay){partitions, .resume = resume} : (replay){0};
        return ORIEL_OK;
    }
    ORI_TRY(add_partitions(all, found, sources, err));
    input->partitions.count = all->count;
    return ORIEL_OK;
}
