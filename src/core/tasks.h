/* Work for the host's threads that no kernel can do, such as reading text. */
#ifndef PITH_CORE_TASKS_H
#define PITH_CORE_TASKS_H

#include <pith/device.h>

/* Calls task(context, k) once for each k in [0, count), starting them in ascending order, and waits. A
 * failure's message belongs to its thread, so a task leaves what went wrong in the context. */
void pith_run_tasks(int threads, pith_index count, void (*task)(void *context, pith_index k), void *context);

/* The threads for such work on behalf of a device: its own if it is a CPU, else those of pith_host(). */
int pith_task_threads(const pith_device *device);

#endif
