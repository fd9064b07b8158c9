#include "core/machine.h"

#include "core/integers.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LINE_BYTES = 256 };

/* What follows `key` and any separators on the first line that starts with it; NULL if none does. */
static char *find_field(const char *path, const char *key, char line[LINE_BYTES])
{
    FILE *file = fopen(path, "re");
    bool found = false;
    while (file && !found && fgets(line, LINE_BYTES, file))
        found = strncmp(line, key, strlen(key)) == 0;
    if (file)
        fclose(file);
    if (!found)
        return NULL;
    line[strcspn(line, "\n")] = '\0';
    return line + strlen(key) + strspn(line + strlen(key), " \t:");
}

/* 0 if it is missing or not a number. */
static pith_index read_number(const char *path, const char *key)
{
    char line[LINE_BYTES];
    const char *field = find_field(path, key, line);
    return field ? strtol(field, NULL, 10) : 0;
}

pith_index pith_host_memory_bytes(void)
{
    const pith_index physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const pith_index limit = read_number("/sys/fs/cgroup/memory.max", "");
    return limit > 0 ? pith_smaller(limit, physical) : physical;
}

pith_index pith_host_available_bytes(void)
{
    const pith_index in_container =
        pith_host_memory_bytes() - read_number("/sys/fs/cgroup/memory.stat", "anon ");
    const pith_index in_machine = 1024 * read_number("/proc/meminfo", "MemAvailable");
    return pith_larger(0, in_machine > 0 ? pith_smaller(in_machine, in_container) : in_container);
}

pith_index pith_host_cache_bytes(void)
{
    return 1024 * pith_larger(read_number("/sys/devices/system/cpu/cpu0/cache/index3/size", ""),
                              read_number("/sys/devices/system/cpu/cpu0/cache/index2/size", ""));
}

void pith_host_model(char *model, size_t size)
{
    char line[LINE_BYTES];
    const char *field = find_field("/proc/cpuinfo", "model name", line);
    snprintf(model, size, "%s", field ? field : "CPU");
}

int64_t pith_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}
