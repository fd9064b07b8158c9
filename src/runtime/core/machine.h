/* Facts about the host. */
#ifndef PITH_CORE_MACHINE_H
#define PITH_CORE_MACHINE_H

#include "runtime/core/status.h"

#include <pith/scalars.h>
#include <sched.h>
#include <stddef.h>
#include <time.h>

/* Both respect a control group's limit. */
pith_index pith_host_memory_bytes(void);
pith_index pith_host_available_bytes(void);

/* The processors that the calling thread's launches may use. With OMP_PROC_BIND or OMP_PLACES these are
 * OpenMP's places, since it has bound the thread itself to the first. */
void pith_host_cpus(cpu_set_t *cpus);

/* Adds those of one of OpenMP's places. */
void pith_add_place(int place, cpu_set_t *cpus);

/* How many cores the control group pays for; INT_MAX if it sets no quota. */
int pith_host_quota(void);

/* The sum of the last-level caches of those `cpus`, or of as many as `threads` threads could reach; 0 if
 * unknown. `root` stands before /sys: "", except in tests. */
pith_index pith_host_cache_bytes(const char *root, const cpu_set_t *cpus, int threads);

void pith_host_model(char *model, size_t size);

/* In nanoseconds. */
int64_t pith_read_clock(clockid_t clock);

/* From a clock that never goes back. */
int64_t pith_nanoseconds(void);

/* One turn of a loop that waits for another core. */
static inline void pith_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* From a clock that is quicker to read. A tick is a third of a nanosecond to one. */
static inline int64_t pith_ticks(void)
{
#if defined(__x86_64__)
    return (int64_t)__builtin_ia32_rdtsc();
#else
    return pith_nanoseconds();
#endif
}

#endif
