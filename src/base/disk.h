/* Getting bytes onto a disk for good. Each returns false with errno set. */
#ifndef ORIEL_BASE_DISK_H
#define ORIEL_BASE_DISK_H

#include "base/error.h"

bool ori_write_whole(int descriptor, oriel_text bytes);

/* A file that ends too soon is EIO. */
bool ori_read_whole(int descriptor, void *out, size_t length, int64_t offset);

/* Makes the name of this file or folder last, by syncing the folder that it is in. */
bool ori_sync_name(const char *path);

/* With those above it that are missing, and so that they last. */
bool ori_make_folder(const char *path);

#endif
