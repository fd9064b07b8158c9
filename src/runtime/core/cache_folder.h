/* The kernel cache's folder: where it is, whether it can be trusted, and keeping it within its limit. */
#ifndef PITH_CORE_CACHE_FOLDER_H
#define PITH_CORE_CACHE_FOLDER_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* The files that Pith makes there are named by this many hexadecimal digits and one of these endings. */
enum { PITH_CACHE_NAME_DIGITS = 32 };
#define PITH_CACHE_ENTRY ".kernel"
#define PITH_CACHE_PARTIAL ".partial"

/* Makes the folder if it must. Returns a descriptor, or -1 if there is none that the user alone can write. */
int pith_cache_open_folder(void);

/* A regular file there that the user alone can write, or -1. It never follows a link, or waits on a pipe. */
int pith_cache_open_file(int folder, const char *name, int flags, struct stat *facts);

/* The ledger holds the folder's size. A lock on a byte past its contents is a claim on a key. */
int pith_cache_open_ledger(int folder);

/* False only if another process holds the byte; a file system without locks grants them all. */
bool pith_cache_try_lock(int ledger, uint64_t byte);
void pith_cache_unlock(int ledger, uint64_t byte);

/* Sleeps a little longer each time. False, at once, when the pauses so far come to `most_seconds`. */
bool pith_cache_pause(int64_t *microseconds_so_far, int most_seconds);

/* Accounts for a file that is about to be written, and removes others if the folder would pass `limit` bytes.
 * False if the file must not be written. Otherwise other writers wait until pith_cache_end_writing. */
bool pith_cache_make_room(int folder, int ledger, int64_t bytes, int64_t limit);
void pith_cache_end_writing(int ledger);

#endif
