#include "io/bytes/text_input.h"

#include <strings.h>

#include "base/error.h"
#include "io/bytes/decoder.h"
#include "io/text.h"

enum {
    FIRST_READ = 16 * 1024,
    DECODER_READ = 32 * 1024,
};

/* First bytes that call for a decoder. Where one starts another, the longer comes first. */
typedef struct signature {
    oriel_text bytes;
    oriel_status (*decompress)(memory *mem, decoder **out, oriel_error *err);
    const char *encoding; /* if it is a byte order mark */
} signature;

static const signature COMPRESSIONS[] = {
    {{"\x1f\x8b", 2}, .decompress = ori_gzip_decoder_new},
    {{"\x28\xb5\x2f\xfd", 4}, .decompress = ori_zstd_decoder_new},
    {{"\x50\x2a\x4d\x18", 4}, .decompress = ori_zstd_decoder_new}, /* pzstd's skippable frame */
};

static const signature BYTE_ORDER_MARKS[] = {
    {{"\xef\xbb\xbf", 3}, .encoding = "UTF-8"},    {{"\xff\xfe\0\0", 4}, .encoding = "UTF-32LE"},
    {{"\0\0\xfe\xff", 4}, .encoding = "UTF-32BE"}, {{"\xff\xfe", 2}, .encoding = "UTF-16LE"},
    {{"\xfe\xff", 2}, .encoding = "UTF-16BE"},
};

typedef struct layer {
    struct layer *below; /* NULL if that is the file */
    /* Chooses the decoder and clears itself, unless it needs more of the first bytes. */
    oriel_status (*judge)(text_input *input, struct layer *self, oriel_error *err);
    const signature *signatures;
    size_t signature_count;
    decoder *codec; /* NULL if bytes pass through */
    byte_array held;
    size_t used; /* of `held` */
    bool has_all_input;
    bool is_finished;
    oriel_error failure; /* of the decoder, kept until the bytes before it have been read */
} layer;

struct text_input {
    memory *mem;
    input_file file;
    layer compression;
    layer encoding;
    layer lines;
    text_findings *found;
    text_findings unwanted;
};

static oriel_status read_layer(text_input *input, layer *from, char *out, size_t capacity,
                               arrival *got, oriel_error *err);

static oriel_status read_below(text_input *input, layer *self, char *out, size_t capacity,
                               arrival *got, oriel_error *err)
{
    if (self->has_all_input) {
        *got = (arrival){.is_end = true};
        return ORIEL_OK;
    }
    ORI_TRY(self->below != NULL ? read_layer(input, self->below, out, capacity, got, err)
                                : ori_input_file_read(&input->file, out, capacity, got, err));
    self->has_all_input = got->is_end;
    return ORIEL_OK;
}

/* Adds up to `wanted` bytes to those that the layer holds. */
static oriel_status hold_more(text_input *input, layer *self, size_t wanted, bool *is_pending,
                              oriel_error *err)
{
    byte_array *held = &self->held;
    if (!ori_array_reserve(input->mem, held, held->count - self->used + wanted)) {
        return ori_memory_fail(input->mem, err);
    }
    held->count -= self->used;
    memmove(held->items, held->items + self->used, held->count);
    self->used = 0;
    arrival got;
    ORI_TRY(read_below(input, self, held->items + held->count, wanted, &got, err));
    held->count += got.length;
    *is_pending = got.length == 0 && !got.is_end;
    return ORIEL_OK;
}

static void drop_decoder(text_input *input, layer *self)
{
    if (self->codec != NULL) {
        self->codec->free(self->codec, input->mem);
        self->codec = NULL;
    }
}

static oriel_status use_encoding(text_input *input, const char *encoding, oriel_error *err)
{
    drop_decoder(input, &input->encoding);
    if (encoding == NULL || strcasecmp(encoding, "UTF-8") == 0 ||
        strcasecmp(encoding, "UTF8") == 0) {
        return ORIEL_OK;
    }
    return ori_text_decoder_new(input->mem, encoding, &input->encoding.codec, err);
}

static oriel_status judge_signature(text_input *input, layer *self, oriel_error *err)
{
    for (size_t i = 0; i < self->signature_count; i++) {
        const signature *known = &self->signatures[i];
        size_t common = ori_min_size(known->bytes.length, self->held.count);
        if (memcmp(self->held.items, known->bytes.bytes, common) != 0) {
            continue;
        }
        if (common == known->bytes.length) {
            self->judge = NULL;
            self->used = known->encoding != NULL ? common : 0;
            input->found->marked_encoding = known->encoding;
            return known->encoding != NULL ? use_encoding(input, known->encoding, err)
                                           : known->decompress(input->mem, &self->codec, err);
        }
        if (!self->has_all_input) {
            return ORIEL_OK;
        }
    }
    self->judge = NULL;
    return ORIEL_OK;
}

static oriel_status judge_json(text_input *input, layer *self, oriel_error *err)
{
    const json_shape shape =
        ori_json_shape_of((oriel_text){self->held.items, self->held.count}, self->has_all_input);
    self->judge = shape == JSON_SHAPE_UNKNOWN ? judge_json : NULL;
    input->found->spans_lines = shape == JSON_ACROSS_LINES;
    if (shape != JSON_ACROSS_LINES) {
        return ORIEL_OK;
    }
    drop_decoder(input, self);
    return ori_json_lines_decoder_new(input->mem, &self->codec, err);
}

static oriel_status pass_through(text_input *input, layer *self, char *out, size_t capacity,
                                 arrival *got, oriel_error *err)
{
    if (self->used == self->held.count) {
        return read_below(input, self, out, capacity, got, err);
    }
    got->length = ori_min_size(capacity, self->held.count - self->used);
    memcpy(out, self->held.items + self->used, got->length);
    self->used += got->length;
    return ORIEL_OK;
}

/* Runs the decoder once, and returns whether it did anything. A failure is kept for later. */
static bool run_decoder(layer *self, char *out, size_t capacity, arrival *got)
{
    size_t available = self->held.count - self->used;
    transfer bytes = {available > 0 ? self->held.items + self->used : "", available, out, capacity};
    oriel_status status = self->codec->decode(self->codec, &bytes, &self->failure);
    bool is_stuck = status == ORIEL_OK && bytes.in_left == available && bytes.out == out;
    if (is_stuck && self->has_all_input) {
        (void)self->codec->finish(self->codec, &bytes, &self->failure);
        self->is_finished = true;
    }
    self->used += available - bytes.in_left;
    got->length = capacity - bytes.out_left;
    return !is_stuck || self->is_finished;
}

static oriel_status decode(text_input *input, layer *self, char *out, size_t capacity, arrival *got,
                           oriel_error *err)
{
    bool is_pending = false;
    while (got->length == 0 && !is_pending) {
        if (self->failure.status != ORIEL_OK) {
            return ori_fail(err, self->failure.status, "%s", self->failure.message);
        }
        if (self->is_finished) {
            got->is_end = true;
            break;
        }
        const bool has_moved = run_decoder(self, out, capacity, got);
        if (self->codec->is_needless) {
            drop_decoder(input, self);
            const size_t length = got->length;
            got->length = 0;
            ORI_TRY(pass_through(input, self, out + length, capacity - length, got, err));
            got->length += length;
            break;
        }
        if (!has_moved) {
            ORI_TRY(hold_more(input, self, DECODER_READ, &is_pending, err));
        }
    }
    return ORIEL_OK;
}

static oriel_status read_layer(text_input *input, layer *from, char *out, size_t capacity,
                               arrival *got, oriel_error *err)
{
    *got = (arrival){0};
    while (from->judge != NULL) {
        bool is_pending = false;
        ORI_TRY(hold_more(input, from, FIRST_READ, &is_pending, err));
        if (is_pending) {
            return ORIEL_OK;
        }
        ORI_TRY(from->judge(input, from, err));
    }
    return from->codec == NULL ? pass_through(input, from, out, capacity, got, err)
                               : decode(input, from, out, capacity, got, err);
}

oriel_status ori_text_input_open(memory *mem, const char *path, const text_form *form,
                                 text_input **out, oriel_error *err)
{
    static const text_form plain = {0};
    form = form != NULL ? form : &plain;
    *out = NULL;
    text_input *input = ori_alloc(mem, sizeof *input);
    if (input == NULL) {
        return ori_memory_fail(mem, err);
    }
    *input = (text_input){
        .mem = mem,
        .file.descriptor = -1,
        .compression = {NULL, judge_signature, COMPRESSIONS,
                        .signature_count = ORI_COUNT(COMPRESSIONS)},
        .encoding = {&input->compression, judge_signature, BYTE_ORDER_MARKS,
                     .signature_count = ORI_COUNT(BYTE_ORDER_MARKS)},
        .lines = {&input->encoding, .judge = form->lines == LINES_OF_JSON ? judge_json : NULL},
        .found = form->found != NULL ? form->found : &input->unwanted,
    };
    oriel_status status = use_encoding(input, form->encoding, err);
    if (status == ORIEL_OK && form->lines != LINES_AS_THEY_ARE) {
        status =
            ori_line_end_decoder_new(mem, &input->found->has_cr_ends, &input->lines.codec, err);
    }
    if (status == ORIEL_OK) {
        status = ori_input_file_open(&input->file, path, err);
    }
    if (status != ORIEL_OK) {
        ori_text_input_free(input);
        return status;
    }
    *out = input;
    return ORIEL_OK;
}

void ori_text_input_free(text_input *input)
{
    if (input == NULL) {
        return;
    }
    for (layer *one = &input->lines; one != NULL; one = one->below) {
        drop_decoder(input, one);
        ori_array_free(input->mem, &one->held);
    }
    ori_input_file_close(&input->file);
    ori_free(input->mem, input, sizeof *input);
}

oriel_status ori_text_input_read(text_input *input, char *out, size_t capacity, arrival *got,
                                 oriel_error *err)
{
    return read_layer(input, &input->lines, out, capacity, got, err);
}

input_file *ori_text_input_file(text_input *input)
{
    return &input->file;
}
