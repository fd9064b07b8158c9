/* Timing OpenCL's commands by their own events. */
#ifndef PITH_BACKENDS_OPENCL_STOPWATCH_H
#define PITH_BACKENDS_OPENCL_STOPWATCH_H

#include "runtime/backends/opencl/platform.h"
#include "runtime/core/hooks.h"

/* The last argument for a command that is about to be queued: where the stopwatch wants its event. NULL for a
 * NULL stopwatch. */
cl_event *pith_opencl_event(pith_stopwatch *watch);

bool pith_opencl_read_stopwatch(pith_queue *queue, pith_stopwatch *watch, bool wait);

#endif
