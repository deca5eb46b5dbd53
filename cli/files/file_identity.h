/* Tells whether two paths lead to one file, without opening or creating either. */
#ifndef ORIEL_CLI_FILES_FILE_IDENTITY_H
#define ORIEL_CLI_FILES_FILE_IDENTITY_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct file_identity {
    struct stat status;          /* of the file or, if it does not exist yet, of its folder */
    char new_name[NAME_MAX + 1]; /* empty if the file exists */
} file_identity;

/* "-" stands for `standard_descriptor`. False, with errno set, if there is not even the folder. */
bool identify_file(const char *path, int standard_descriptor, file_identity *identity);

/* A device such as a terminal or /dev/null may be used twice, so it never counts; nor does a
 * socket, whose two directions are apart. */
bool is_same_file(const file_identity *a, const file_identity *b);

/* Whether the file, which need not exist, is anywhere below the folder. */
bool lies_in_folder(const char *path, const char *folder);
bool is_or_lies_in_folder(const char *path, const char *folder);

#endif
