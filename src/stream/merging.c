#include "stream/merging.h"

chunk ori_with_origins(const chunk *rows, origins kept)
{
    static const int64_t no_numbers[CHUNK_ROWS];
    static const oriel_text no_texts[CHUNK_ROWS];
    chunk bare = *rows;
    if (kept == NO_ORIGINS || bare.lines == NULL) {
        bare.partitions = bare.lines = kept == NO_ORIGINS ? NULL : no_numbers;
    }
    if (kept != LINES_AND_RAW_ROWS || bare.raw_rows == NULL) {
        bare.raw_rows = kept != LINES_AND_RAW_ROWS ? NULL : no_texts;
    }
    bare.firings = NULL;
    return bare;
}
