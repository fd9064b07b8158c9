/* The kernel cache: compiled kernels on disk, one file each. It is only ever a short cut, so nothing here
 * fails: an entry that is missing, damaged or another user's is a miss, and a folder that cannot be written
 * stays empty. */
#ifndef PITH_CORE_CACHE_H
#define PITH_CORE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From malloc. */
typedef struct pith_binary {
    void *bytes;
    size_t size;
} pith_binary;

typedef struct pith_cache_key {
    uint64_t high, low;
} pith_cache_key;

/* `texts`, which end with NULL, must say everything that the binary depends on. */
pith_cache_key pith_cache_key_of(const char *const *texts);

bool pith_cache_load(pith_cache_key key, pith_binary *binary);
void pith_cache_store(pith_cache_key key, pith_binary binary);

/* Waits, for a minute at most, until no other process has claimed the key, and claims it. The claim ends with
 * the release, which takes what this returns, or with the process. */
int pith_cache_claim(pith_cache_key key);
void pith_cache_release(int claim);

#endif
