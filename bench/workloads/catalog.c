#include "workloads/catalog.h"

#include "support/text.h"

#define ADDRESS_OF_WORKLOAD(name) &name##_workload,
const workload *const catalog[WORKLOAD_COUNT] = {WORKLOADS(ADDRESS_OF_WORKLOAD)};

outcome find_workload(const char *name, const workload **found)
{
    const char *names[WORKLOAD_COUNT];
    for (int k = 0; k < WORKLOAD_COUNT; k++)
        names[k] = catalog[k]->name;
    int index;
    if (find_name("workload", name, names, WORKLOAD_COUNT, &index))
        return REFUSED;
    *found = catalog[index];
    return DONE;
}
