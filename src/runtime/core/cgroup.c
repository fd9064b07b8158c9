#include "runtime/core/cgroup.h"

#include "runtime/core/integers.h"
#include "runtime/core/system_files.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 1024 };

typedef struct {
    char folder[2 * PATH_BYTES];
    size_t top; /* the length of the part that names the hierarchy */
    bool is_version_1;
} group;

static bool lists(const char *names, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); ++at)
        if ((at == names || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

/* A line is "number:controllers:path". Version 2 lists no controller, and has those that version 1 lacks. The
 * hierarchies are where systemd and the container engines mount them. */
static group find_group(const char *root, const char *controller)
{
    group found = {0};
    char line[PATH_BYTES];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    while (file && !found.is_version_1 && fgets(line, sizeof line, file)) {
        char *path = line;
        strsep(&path, ":");
        const char *controllers = strsep(&path, ":");
        if (!path || (*controllers && !lists(controllers, controller)))
            continue;
        found.is_version_1 = *controllers;
        found.top = (size_t)snprintf(found.folder, PATH_BYTES, "%s/sys/fs/cgroup/%s", root, controllers);
        snprintf(found.folder + found.top, PATH_BYTES, "%.*s", (int)strcspn(path, "\n"), path);
    }
    if (file)
        fclose(file);
    return found;
}

/* In a container the lower groups' folders may be missing, and the top one is then its own. */
static bool go_up(group *at)
{
    char *last = strrchr(at->folder + at->top, '/');
    if (last)
        *last = '\0';
    return last != NULL;
}

/* The page cache counts against a limit too, but gives way. */
pith_memory_limit pith_cgroup_memory(const char *root)
{
    pith_memory_limit least = {PITH_INDEX_MAX, PITH_INDEX_MAX};
    group at = find_group(root, "memory");
    for (bool more = at.top > 0; more; more = go_up(&at)) {
        const pith_index bytes =
            pith_read_number(at.folder, at.is_version_1 ? "memory.limit_in_bytes" : "memory.max", "");
        if (bytes <= 0)
            continue;
        const pith_index used =
            pith_read_number(at.folder, "memory.stat", at.is_version_1 ? "total_rss " : "anon ");
        least = (pith_memory_limit){pith_smaller(least.bytes, bytes),
                                    pith_smaller(least.unused_bytes, pith_larger(bytes - used, 0))};
    }
    return least;
}

static pith_cpu_quota read_quota(const group *at)
{
    char line[PITH_LINE_BYTES], *rest;
    const char *text =
        pith_read_field(at->folder, at->is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", "", line);
    const pith_index quota = text ? strtol(text, &rest, 10) : 0;
    if (quota <= 0)
        return (pith_cpu_quota){INT_MAX, 0};
    const pith_index period = pith_larger(
        at->is_version_1 ? pith_read_number(at->folder, "cpu.cfs_period_us", "") : strtol(rest, NULL, 10), 1);
    return (pith_cpu_quota){(int)pith_smaller(pith_larger((quota + period / 2) / period, 1), INT_MAX),
                            at->is_version_1
                                ? pith_read_number(at->folder, "cpu.stat", "throttled_time")
                                : 1000 * pith_read_number(at->folder, "cpu.stat", "throttled_usec")};
}

pith_cpu_quota pith_cgroup_cpu(const char *root)
{
    pith_cpu_quota least = {INT_MAX, 0};
    group at = find_group(root, "cpu");
    for (bool more = at.top > 0; more; more = go_up(&at)) {
        const pith_cpu_quota here = read_quota(&at);
        least =
            (pith_cpu_quota){(int)pith_smaller(least.cores, here.cores), least.throttled + here.throttled};
    }
    return least;
}
