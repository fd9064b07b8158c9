/* Facts about the host. */
#ifndef PITH_CORE_MACHINE_H
#define PITH_CORE_MACHINE_H

#include <pith/scalars.h>
#include <stddef.h>

/* Both respect a container's limit. */
pith_index pith_host_memory_bytes(void);
pith_index pith_host_available_bytes(void);

pith_index pith_host_cache_bytes(void);
void pith_host_model(char *model, size_t size);

/* From a clock that never goes back. */
int64_t pith_nanoseconds(void);

#endif
