/* Lines are cut at every delimiter, quoted or not, since equal names then give equal pieces. */
#include "io/read/header_likeness.h"

/* Takes a piece from `rest`, whose bytes become NULL with the last. */
static oriel_text take_piece(oriel_text *rest, char delimiter)
{
    const char *end = rest->bytes + rest->length;
    const char *cut = memchr(rest->bytes, delimiter, rest->length);
    oriel_text piece = ori_text_between(rest->bytes, cut != NULL ? cut : end);
    *rest = cut != NULL ? ori_text_between(cut + 1, end) : (oriel_text){NULL, 0};
    if (piece.length > 0 && piece.bytes[0] == '"') {
        piece = (oriel_text){piece.bytes + 1, piece.length - 1};
    }
    piece.length -= piece.length > 0 && piece.bytes[piece.length - 1] == '"';
    return piece;
}

static bool has_piece(oriel_text line, oriel_text piece, char delimiter)
{
    bool has = false;
    while (!has && line.bytes != NULL) {
        has = ori_text_equals(take_piece(&line, delimiter), piece);
    }
    return has;
}

header_likeness ori_compare_with_header(oriel_text line, oriel_text header, char delimiter)
{
    oriel_text fields = line;
    oriel_text names = header;
    bool is_same = true;
    while (is_same && fields.bytes != NULL && names.bytes != NULL) {
        is_same = ori_text_equals(take_piece(&fields, delimiter), take_piece(&names, delimiter));
    }
    if (is_same && fields.bytes == NULL && names.bytes == NULL) {
        return SAME_HEADER;
    }
    size_t name_count = 0;
    size_t shared_count = 0;
    for (names = header; names.bytes != NULL; name_count++) {
        const oriel_text name = take_piece(&names, delimiter);
        shared_count += name.length > 0 && has_piece(line, name, delimiter);
    }
    size_t field_count = 0;
    for (fields = line; fields.bytes != NULL; field_count++) {
        (void)take_piece(&fields, delimiter);
    }
    return 2 * shared_count >= ori_min_size(name_count, field_count) ? CHANGED_HEADER : NO_HEADER;
}
