/* What the two gzip decoders share. A build has one of them. */
#ifndef ORIEL_IO_BYTES_GZIP_H
#define ORIEL_IO_BYTES_GZIP_H

#include "base/error.h"
#include "io/bytes/decoder.h"

/* Skips the zeros that may pad a member, as gzip does, and says whether another one follows. */
static inline bool ori_gzip_has_member(transfer *bytes)
{
    while (bytes->in_left > 0 && *bytes->in == 0) {
        ori_transfer_advance(bytes, 1, 0);
    }
    return bytes->in_left > 0;
}

static inline oriel_status ori_gzip_check_end(bool is_in_member, oriel_error *err)
{
    return is_in_member ? ori_fail(err, ORIEL_ERR_IO, "the gzip data is truncated") : ORIEL_OK;
}

static inline oriel_status ori_gzip_fail(const char *cause, oriel_error *err)
{
    return ori_fail(err, ORIEL_ERR_IO, "the gzip data is corrupt: %s", cause);
}

#endif
