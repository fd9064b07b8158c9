/* The limits that a container or a batch system sets through control groups, of version 1 or 2. The process's
 * own group and each one above it may have a limit, and the tightest counts. */
#ifndef PITH_CORE_CGROUP_H
#define PITH_CORE_CGROUP_H

#include <pith/scalars.h>

typedef struct pith_memory_limit {
    pith_index bytes, unused_bytes; /* PITH_INDEX_MAX if there is none */
} pith_memory_limit;

typedef struct pith_cpu_quota {
    int cores;         /* to the nearest, and at least 1; INT_MAX if there is none */
    int64_t throttled; /* nanoseconds for which threads have been stopped for passing it */
} pith_cpu_quota;

/* `root` stands before /proc and /sys: "", except in tests. */
pith_memory_limit pith_cgroup_memory(const char *root);
pith_cpu_quota pith_cgroup_cpu(const char *root);

#endif
