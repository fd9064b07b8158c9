#include "runtime/backends/opencl/stopwatch.h"

cl_event *pith_opencl_event(pith_stopwatch *watch)
{
    if (!watch)
        return NULL;
    if (watch->last)
        pith_cl.clReleaseEvent(watch->last);
    watch->last = NULL;
    return (cl_event *)(watch->first ? &watch->last : &watch->first);
}

static cl_int read_clock(cl_event event, cl_profiling_info moment, int64_t *nanoseconds)
{
    return pith_cl.clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL);
}

/* The moment when the first command was queued is known by both the device's clock and the host's. */
bool pith_opencl_read_stopwatch(pith_queue *queue, pith_stopwatch *watch, bool wait)
{
    (void)queue;
    cl_event last = watch->last ? watch->last : watch->first;
    cl_int progress = CL_COMPLETE;
    if (wait)
        pith_cl.clWaitForEvents(1, &last);
    else
        pith_cl.clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    if (progress > CL_COMPLETE)
        return false;

    int64_t queued, start, stop;
    if (!read_clock(watch->first, CL_PROFILING_COMMAND_QUEUED, &queued) &&
        !read_clock(watch->first, CL_PROFILING_COMMAND_START, &start) &&
        !read_clock(last, CL_PROFILING_COMMAND_END, &stop)) {
        watch->stop = watch->start + (stop - queued);
        watch->start += start - queued;
    }
    pith_cl.clReleaseEvent(watch->first);
    if (watch->last)
        pith_cl.clReleaseEvent(watch->last);
    return true;
}
