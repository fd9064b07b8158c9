#include "core/tasks.h"

void pith_run_tasks(int threads, pith_index count, void (*task)(void *context, pith_index k), void *context)
{
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(threads) if (threads > 1 && count > 1)
    for (pith_index k = 0; k < count; ++k)
        task(context, k);
}

int pith_task_threads(const pith_device *device)
{
    const pith_device_info *info = pith_device_describe(device);
    return (info->host_memory ? info : pith_device_describe(pith_host()))->compute_units;
}
