/* Text encodings through iconv. */
#include <errno.h>
#include <iconv.h>

#include "base/error.h"
#include "io/bytes/decoder.h"

typedef struct text_decoder {
    decoder base;
    iconv_t converter;
    const char *encoding;
} text_decoder;

static oriel_status decode(decoder *self, transfer *bytes, oriel_error *err)
{
    text_decoder *text = (text_decoder *)self;
    size_t result =
        iconv(text->converter, &bytes->in, &bytes->in_left, &bytes->out, &bytes->out_left);
    if (result == (size_t)-1 && errno == EILSEQ) {
        return ori_fail(err, ORIEL_ERR_IO, "the text is not valid in the encoding %s",
                        ori_quote_string(text->encoding).text);
    }
    return ORIEL_OK;
}

static oriel_status finish(decoder *self, transfer *bytes, oriel_error *err)
{
    text_decoder *text = (text_decoder *)self;
    if (bytes->in_left > 0) {
        return ori_fail(err, ORIEL_ERR_IO, "the text ends within a character of the encoding %s",
                        ori_quote_string(text->encoding).text);
    }
    /* Some converters hold a letter back in case an accent follows. */
    (void)iconv(text->converter, NULL, NULL, &bytes->out, &bytes->out_left);
    return ORIEL_OK;
}

static void free_decoder(decoder *self, memory *mem)
{
    (void)iconv_close(((text_decoder *)self)->converter);
    ori_free(mem, self, sizeof(text_decoder));
}

static oriel_status fail_unknown(const char *encoding, oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_INVALID, "unknown encoding %s; `iconv --list` shows the names",
                    ori_quote_string(encoding).text);
}

oriel_status ori_text_decoder_new(memory *mem, const char *encoding, decoder **out,
                                  oriel_error *err)
{
    /* To iconv, an empty name is the locale's encoding. */
    if (encoding[0] == '\0') {
        return fail_unknown(encoding, err);
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return errno == EINVAL ? fail_unknown(encoding, err) : ori_fail_nomem(err);
    }
    text_decoder *text = ori_alloc(mem, sizeof *text);
    if (text == NULL) {
        (void)iconv_close(converter);
        return ori_memory_fail(mem, err);
    }
    *text = (text_decoder){{decode, finish, .free = free_decoder}, converter, encoding};
    *out = &text->base;
    return ORIEL_OK;
}
