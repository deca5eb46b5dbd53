/* The files that a log has been rotated into, by their names and times. It reads none of them. */
#ifndef ORIEL_IO_BYTES_ROTATIONS_H
#define ORIEL_IO_BYTES_ROTATIONS_H

#include <sys/stat.h>

#include "base/arena.h"

typedef struct file_facts {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t modified_ns;
} file_facts;

file_facts ori_file_facts(const struct stat *given);

static inline bool ori_is_same_file(file_facts a, file_facts b)
{
    return a.device == b.device && a.inode == b.inode;
}

typedef struct rotation {
    const char *path;
    file_facts facts;
    oriel_text suffix; /* after the log's name and a separator, and before any .gz or .zst */
    bool is_compressed;
} rotation;

/* Zeroed, it is empty. */
typedef struct rotations {
    arena store;
    ORI_ARRAY(rotation) files; /* oldest first; then the live file, if it is there */
    size_t rotated_count;
    uint64_t signature; /* of the names, and of which file has each */
} rotations;

/* Whether `name` is `log`, one of . - _, then digits among those three, and perhaps .gz or .zst. */
bool ori_is_rotation_of(const char *name, const char *log);

/* They are beside `path`. If it has none, they are beside `target`, which is where it leads. */
oriel_status ori_list_rotations(memory *mem, const char *path, const char *target, rotations *out,
                                oriel_error *err);

void ori_rotations_free(rotations *all, memory *mem);

#endif
