/* Codes of characters, Base64 and digests. */
#include <sys/types.h>

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#include "sql/functions/text_values.h"

/* As in Flink, this is the first byte, with a sign. */
static oriel_status ascii_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    return ori_give_integer(result, text.length == 0 ? 0 : ori_wrap_integer(text.bytes[0], 8));
}

static oriel_status chr_row(const row_call *call, oriel_value *result)
{
    text_builder out = ori_start_text(call, 0);
    if (call->arguments[0].integer >= 0) {
        ori_add_code_point(&out, (uint8_t)call->arguments[0].integer);
    }
    return ori_give_built(&out, result);
}

/* ---- Base64 ---- */

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static oriel_status to_base64_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    text_builder out = ori_start_text(call, text.length / 3 * 4);
    for (size_t offset = 0; offset < text.length; offset += 3) {
        const size_t count = ori_min_size(text.length - offset, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)(unsigned char)text.bytes[offset + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i < 4; i++) {
            ori_add_byte(&out, (char)(i > count ? '=' : base64_digits[bits >> (18 - 6 * i) & 63]));
        }
    }
    return ori_give_built(&out, result);
}

/* As in Java, the padding is either right or absent. */
static oriel_status from_base64_row(const row_call *call, oriel_value *result)
{
    const oriel_text text = call->arguments[0].text;
    text_builder out = ori_start_text(call, text.length);
    uint32_t bits = 0;
    size_t count = 0;
    for (; count < text.length && ori_is_among(text.bytes[count], base64_digits); count++) {
        bits = bits << 6 | (uint32_t)(strchr(base64_digits, text.bytes[count]) - base64_digits);
        if (count % 4 != 0) {
            ori_add_byte(&out, (char)(bits >> (6 - 2 * (count % 4))));
        }
    }
    const oriel_text padding = {"===", (4 - count % 4) % 4};
    if (count % 4 == 1 || (count < text.length &&
                           !ori_text_equals(ori_text_slice(text, count, text.length), padding))) {
        return ori_call_fail(call, "this is not Base64");
    }
    return ori_give_built(&out, result);
}

/* ---- Digests. The variant is the number of bits. ---- */

static oriel_status digest_row(const row_call *call, oriel_value *result)
{
    const int variant = call->node->callee->variant;
    const int64_t bits = variant != 0 ? variant : call->arguments[1].integer;
    char *(*digest)(const uint8_t *, size_t, char *) = variant == 128   ? MD5Data
                                                       : variant == 160 ? SHA1Data
                                                       : bits == 256    ? SHA256Data
                                                       : bits == 384    ? SHA384Data
                                                       : bits == 512    ? SHA512Data
                                                                        : NULL;
    if (digest == NULL) {
        return ori_call_fail(call, "oriel supports the lengths 256, 384 and 512");
    }
    const oriel_text text = call->arguments[0].text;
    char digits[SHA512_DIGEST_STRING_LENGTH];
    (void)digest((const uint8_t *)text.bytes, text.length, digits);
    return ori_give_copy(call, ori_text_of(digits), result);
}

static oriel_status settle_digest(const typing *context, expression **call)
{
    (void)context;
    const int bits = (*call)->callee->variant;
    (*call)->type = bits != 0 ? (data_type){TYPE_CHAR, .precision = bits / 4}
                              : (data_type){ORIEL_TEXT, .precision = 128};
    return ORIEL_OK;
}

#define DIGEST(name, count, bits)                                              \
    {                                                                          \
        name, count, count, {ORIEL_TEXT, TYPE_INT}, TYPE_ANY, digest_row,      \
            .variant = (bits), .dialects = FLINK_ONLY, .settle = settle_digest \
    }

/* clang-format off */
const function ori_text_code_functions[] = {
    {"ascii", 1, 1, {ORIEL_TEXT}, TYPE_INT, ascii_row, .dialects = FLINK_ONLY},
    {"chr", 1, 1, {ORIEL_INT64}, ORIEL_TEXT, chr_row, .dialects = FLINK_ONLY},
    {"to_base64", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, to_base64_row, .dialects = FLINK_ONLY},
    {"from_base64", 1, 1, {ORIEL_TEXT}, ORIEL_TEXT, from_base64_row, .dialects = FLINK_ONLY},
    DIGEST("md5", 1, 128),
    DIGEST("sha1", 1, 160),
    DIGEST("sha256", 1, 256),
    DIGEST("sha384", 1, 384),
    DIGEST("sha512", 1, 512),
    DIGEST("sha2", 2, 0),
    {0},
};
/* clang-format on */
