/* Reading the small text files of /proc and /sys. */
#ifndef PITH_CORE_SYSTEM_FILES_H
#define PITH_CORE_SYSTEM_FILES_H

#include <pith/scalars.h>

enum { PITH_LINE_BYTES = 256 };

/* What follows `key` and any separators on the first line of folder/name that starts with it; NULL if none
 * does. */
char *pith_read_field(const char *folder, const char *name, const char *key, char line[PITH_LINE_BYTES]);

/* 0 if it is missing or not a number. */
pith_index pith_read_number(const char *folder, const char *name, const char *key);

#endif
