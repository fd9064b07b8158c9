/* The kernel cache: compiled kernels on disk, one file each. It is only ever a short cut: an entry that is
 * missing, damaged or open to another user is a miss, and a folder that cannot be trusted is not used. */
#ifndef PITH_CORE_CACHE_H
#define PITH_CORE_CACHE_H

#include <pith/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From malloc. */
typedef struct pith_binary {
    void *bytes;
    size_t size;
} pith_binary;

/* The place of one binary. */
typedef struct pith_cache_slot {
    uint64_t key[2];
    int64_t limit;      /* of the whole cache, in bytes */
    int folder, ledger; /* descriptors, or -1 */
} pith_cache_slot;

/* `texts`, which end with NULL, must say everything that the binary depends on. It fails, with nothing to
 * close, only if PITH_CACHE_MAX_MIB is malformed. */
pith_status pith_cache_open(const char *const *texts, pith_cache_slot *slot);

/* If another process has claimed the slot, waits for its binary, for a minute at most. A miss claims the slot
 * until it is closed or the process ends. */
bool pith_cache_load(pith_cache_slot *slot, pith_binary *binary);

/* False if a store is sure to do nothing. */
bool pith_cache_can_store(pith_cache_slot *slot);
void pith_cache_store(pith_cache_slot *slot, pith_binary binary);

void pith_cache_close(const pith_cache_slot *slot);

#endif
