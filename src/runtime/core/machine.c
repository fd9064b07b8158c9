#include "runtime/core/machine.h"

#include "runtime/core/cgroup.h"
#include "runtime/core/integers.h"
#include "runtime/core/system_files.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pith_index physical_bytes(void)
{
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

pith_index pith_host_memory_bytes(void)
{
    return pith_smaller(physical_bytes(), pith_cgroup_memory("").bytes);
}

pith_index pith_host_available_bytes(void)
{
    const pith_index in_machine = 1024 * pith_read_number("/proc", "meminfo", "MemAvailable");
    return pith_smaller(in_machine > 0 ? in_machine : physical_bytes(), pith_cgroup_memory("").unused_bytes);
}

void pith_add_place(int place, cpu_set_t *cpus)
{
    int members[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE)
        return;
    omp_get_place_proc_ids(place, members);
    for (int k = 0; k < count; ++k)
        CPU_SET((size_t)members[k], cpus);
}

void pith_host_cpus(cpu_set_t *cpus)
{
    CPU_ZERO(cpus);
    for (int place = 0; omp_get_proc_bind() != omp_proc_bind_false && place < omp_get_num_places(); ++place)
        pith_add_place(place, cpus);
    if (CPU_COUNT(cpus) > 0 || sched_getaffinity(0, sizeof *cpus, cpus) == 0)
        return;
    for (int cpu = 0; cpu < omp_get_num_procs(); ++cpu) /* there are more than a cpu_set_t holds */
        CPU_SET((size_t)cpu, cpus);
}

int pith_host_quota(void)
{
    return pith_cgroup_cpu("").cores;
}

/* `list` is such as "0-7,64-71". */
static void remove_listed(char *list, cpu_set_t *cpus)
{
    for (char *at = list; at; at = *at == ',' ? at + 1 : NULL) {
        const size_t first = strtoul(at, &at, 10), last = *at == '-' ? strtoul(at + 1, &at, 10) : first;
        for (size_t cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu)
            CPU_CLR(cpu, cpus);
    }
}

/* The size of a processor's last-level cache. Removes all that share it from `cpus`. */
static pith_index take_cache(const char *root, size_t cpu, cpu_set_t *cpus)
{
    enum { LAST_INDEX = 3 };
    char folder[PITH_LINE_BYTES], line[PITH_LINE_BYTES];
    pith_index kibibytes = 0;
    for (int index = LAST_INDEX; index >= 0 && kibibytes == 0; --index) {
        snprintf(folder, sizeof folder, "%s/sys/devices/system/cpu/cpu%zu/cache/index%d", root, cpu, index);
        kibibytes = pith_read_number(folder, "size", "");
    }
    remove_listed(pith_read_field(folder, "shared_cpu_list", "", line), cpus);
    return 1024 * kibibytes;
}

pith_index pith_host_cache_bytes(const char *root, const cpu_set_t *cpus, int threads)
{
    cpu_set_t left = *cpus;
    pith_index bytes = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE && threads > 0; ++cpu) {
        if (CPU_ISSET(cpu, &left)) {
            bytes += take_cache(root, cpu, &left);
            threads -= 1;
        }
    }
    return bytes;
}

void pith_host_model(char *model, size_t size)
{
    char line[PITH_LINE_BYTES];
    const char *field = pith_read_field("/proc", "cpuinfo", "model name", line);
    snprintf(model, size, "%s", field ? field : "CPU");
}

int64_t pith_read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t pith_nanoseconds(void)
{
    return pith_read_clock(CLOCK_MONOTONIC);
}
